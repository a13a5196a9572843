package link

import (
	"slices"

	"github.com/cowl-lang/cowl/lang"
	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/value"
)

// A merger merges the changes of a patch or an heir into a body. Syntax trees are shared, so it copies what it changes.
type merger struct {
	*linker
	own      OwnNames
	isAction bool
	// inheritsLater is set if the body has yet to inherit its items. Drops and inner patches then stay in it, to act on those.
	inheritsLater bool
}

func (l *linker) merge(body, changes []lang.Item) []lang.Item {
	return merger{linker: l}.merge(body, changes)
}

func (m merger) merge(body, changes []lang.Item) []lang.Item {
	if len(changes) == 0 {
		return body
	}
	// Each change may be compared with each old item and, in an action, with each other change.
	rivals := len(body)
	if m.isAction {
		rivals += len(changes)
	}
	const bytesPerItem = 64
	m.budget.Charge((1+rivals)*len(changes), bytesPerItem*len(body), changes[0].Pos())
	old := m.dropAll(slices.Clone(body), changes)
	var added []lang.Item
	claims := m.newClaims(old, changes)
	for _, change := range changes {
		var replaced bool
		switch change := change.(type) {
		case *lang.Drop:
			continue
		case *lang.Patch:
			replaced = m.patchInner(old, change)
		case *lang.Value:
			replaced = m.replaceValue(old, change, claims)
		case *lang.If:
			replaced = m.mergeIf(old, change)
		default:
			replaced = m.replaceItem(old, change, claims)
		}
		if !replaced {
			added = append(added, change)
		}
	}
	if m.isAction {
		return m.place(old, added)
	}
	return append(old, added...)
}

func (m merger) dropAll(body, changes []lang.Item) []lang.Item {
	for _, change := range changes {
		drop, ok := change.(*lang.Drop)
		if !ok {
			continue
		}
		var found bool
		body, found = m.without(body, drop, func(item lang.Item) bool { return m.isOtherAuthors(item, drop) })
		if !found && m.own.keys != nil {
			body, found = m.without(body, drop, nil)
		}
		switch {
		case m.inheritsLater:
			body = append(body, drop)
			m.doneDrops[drop] = found
		case !found && !m.doneDrops[drop]:
			items := slices.Concat(body, changes)
			fault := diag.New(drop.Words.Pos(), diag.Unknown, "there is no %s here to drop", drop.Words.Text).
				Suggest(drop.Words.Text, slices.Values(m.own.stepsSet(items...)))
			m.reportMissing(fault, drop, slices.ContainsFunc(items, func(item lang.Item) bool { return m.IsBuiltInText(item.Pos()) }))
		}
	}
	return body
}

// isOtherAuthors reports whether a drop should spare an item: both a user and the built-in rules may have given
// its name, and the item is not by the drop's author.
func (m merger) isOtherAuthors(item lang.Item, drop *lang.Drop) bool {
	var name *lang.Name
	var key string
	switch item := item.(type) {
	case *lang.Value:
		name, key = item.Name, value.Fold(item.Name.Text)
	case *lang.Decl:
		name, key = item.Name, innerKey(item)
	}
	return m.own.keys[key] && m.IsBuiltInText(name.Pos()) != m.IsBuiltInText(drop.Words.Pos())
}

// without removes from a body the items that a drop names. If spare is not nil, the items that it accepts stay.
func (m merger) without(body []lang.Item, drop *lang.Drop, spare func(lang.Item) bool) (kept []lang.Item, found bool) {
	for _, item := range body {
		if !matchesWords(item, drop.Words.Text) || spare != nil && spare(item) {
			kept = append(kept, withBlocks(item, func(block []lang.Item) []lang.Item {
				block, inside := m.without(block, drop, spare)
				found = found || inside
				return block
			}))
			continue
		}
		found = true
		switch item := item.(type) {
		case *lang.Value:
			m.Dropped.Add(item.Name.Text, Removal{Pos: drop.Pos()})
		case *lang.Decl:
			if noun := item.Noun.Text; noun == "facet" || noun == "action" {
				m.Dropped.Add(item.Name.Text, Removal{noun, drop.Pos()})
			}
		}
	}
	return kept, found
}

// withBlocks returns a copy of an if or a for with its blocks changed, and any other item as it is.
func withBlocks(item lang.Item, change func([]lang.Item) []lang.Item) lang.Item {
	switch item := item.(type) {
	case *lang.If:
		copied := *item
		copied.Then = change(item.Then)
		copied.Else = change(item.Else)
		return &copied
	case *lang.For:
		copied := *item
		copied.Body = change(item.Body)
		return &copied
	}
	return item
}

// claims makes sure that one set of changes replaces each old item at most once.
type claims struct {
	places map[string][]int // of the old items not yet replaced, but for values, by key
	seen   map[string]bool  // the values that the changes have set
}

func (m merger) newClaims(old, changes []lang.Item) claims {
	c := claims{map[string][]int{}, make(map[string]bool, len(changes))}
	for i, item := range old {
		if _, isValue := item.(*lang.Value); isValue {
			continue
		}
		if key := m.keyOf(item); key != "" {
			c.places[key] = append(c.places[key], i)
		}
	}
	return c
}

// keyOf keeps a built-in facet or action apart from a user's own.
func (m merger) keyOf(item lang.Item) string {
	if m.own.hidesInner(item) {
		return AsBuiltIn(keyOf(item))
	}
	return keyOf(item)
}

func (m merger) replaceItem(old []lang.Item, change lang.Item, c claims) bool {
	key := m.keyOf(change)
	places := c.places[key]
	if len(places) == 0 {
		return slices.Contains(old, change)
	}
	choice := 0
	if modify, ok := change.(*lang.Modify); ok && len(places) > 1 {
		choice = slices.IndexFunc(places, func(i int) bool {
			rival, _ := old[i].(*lang.Modify)
			return sourceOf(rival.When) == sourceOf(modify.When)
		})
		if choice < 0 {
			m.report(diag.New(change.Pos(), diag.Ambiguous, "this could replace any of %d modifiers", len(places)).
				WithFix("give it the same when as the one that it replaces, or drop them first").
				WithNote(old[places[0]].Pos(), "one of them"))
			return true
		}
	}
	m.noteReplaced(old[places[choice]], change)
	old[places[choice]] = m.withAttributes(old[places[choice]], change)
	c.places[key] = slices.Delete(places, choice, choice+1)
	return true
}

// withAttributes gives a modifier the attributes of the one that it replaces, but for those that it has itself.
func (m merger) withAttributes(old, change lang.Item) lang.Item {
	before, isModifier := old.(*lang.Modify)
	if !isModifier || len(before.Attrs) == 0 {
		return change
	}
	after, _ := change.(*lang.Modify)
	merged := *after
	merged.Attrs = m.linker.merge(before.Attrs, after.Attrs)
	return &merged
}

// noteReplaced records an entry that another replaces, so that the binder can warn of any options that are lost.
func (m merger) noteReplaced(old, change lang.Item) {
	before, after := entryOf(old), entryOf(change)
	if before != nil && after != nil && before != after {
		m.Replaced[after.Pos()] = before
	}
}

// entryOf returns the entry that an item may be or grant, or nil.
func entryOf(item lang.Item) *lang.Decl {
	if grant, ok := item.(*lang.Grant); ok {
		return grant.Entry
	}
	entry, _ := item.(*lang.Decl)
	return entry
}

func (m merger) replaceValue(old []lang.Item, change *lang.Value, c claims) bool {
	key := value.Fold(m.own.Spelling(change.Name))
	if c.seen[key] {
		return false
	}
	c.seen[key] = true
	return m.replaceFirst(old, change, key)
}

// replaceFirst replaces a value where it is first set, which may be in both branches of an if.
func (m merger) replaceFirst(body []lang.Item, change *lang.Value, key string) (found bool) {
	for i, item := range body {
		if old, ok := item.(*lang.Value); ok && foldsTo(m.own.Spelling(old.Name), key) {
			body[i] = m.changedValue(old, change)
			return true
		}
		if !m.setsFolded(item, key) {
			continue
		}
		body[i] = withBlocks(item, func(block []lang.Item) []lang.Item {
			block = slices.Clone(block)
			found = m.replaceFirst(block, change, key) || found
			return block
		})
	}
	return found
}

// setsFolded reports whether an item is, or has in its blocks, a value with this folded name.
func (m merger) setsFolded(item lang.Item, key string) bool {
	sets := func(inner lang.Item) bool { return m.setsFolded(inner, key) }
	switch item := item.(type) {
	case *lang.Value:
		return foldsTo(m.own.Spelling(item.Name), key)
	case *lang.If:
		return slices.ContainsFunc(item.Then, sets) || slices.ContainsFunc(item.Else, sets)
	case *lang.For:
		return slices.ContainsFunc(item.Body, sets)
	}
	return false
}

func (m merger) changedValue(old, change *lang.Value) *lang.Value {
	merged := *change
	name := *change.Name
	name.Text = old.Name.Text
	merged.Name = &name
	merged.Attrs = m.linker.merge(old.Attrs, change.Attrs)
	if change.Keyword == "" {
		merged.Keyword = old.Keyword
	}
	if change.Value == nil {
		merged.Value = old.Value
	}
	return &merged
}

// mergeIf merges an if that sets old steps into the old if with the same condition.
// At the end of the body, it would run after those steps had been used.
func (m merger) mergeIf(old []lang.Item, change *lang.If) bool {
	oldSteps := m.own.stepsSet(old...)
	var again *lang.Value
	lang.Inspect(change, func(node lang.Node) bool {
		if v, ok := node.(*lang.Value); ok && again == nil && slices.Contains(oldSteps, m.own.Spelling(v.Name)) {
			again = v
		}
		_, isValue := node.(*lang.Value)
		return !isValue
	})
	if again == nil {
		return false
	}
	for i, item := range old {
		oldIf, ok := item.(*lang.If)
		sameCondition := ok && sourceOf(oldIf.Cond) == sourceOf(change.Cond)
		if sameCondition && slices.Contains(m.own.stepsSet(oldIf), m.own.Spelling(again.Name)) {
			merged := *oldIf
			merged.Then = m.merge(oldIf.Then, change.Then)
			merged.Else = m.merge(oldIf.Else, change.Else)
			old[i] = &merged
			return true
		}
	}
	m.report(diag.New(again.Pos(), diag.Misplaced, "this if would run after the old steps have already used %s", again.Name.Text).
		WithFix("replace the step itself: %s = if … then … else …", again.Name.Text))
	return true
}

// patchInner applies a patch to a facet, action or entry inside a body.
func (m merger) patchInner(old []lang.Item, patch *lang.Patch) bool {
	if v := patchedValue(patch); v != nil {
		return m.patchValue(old, v)
	}
	change, ok := patch.Change.(*lang.Decl)
	if !ok {
		m.report(diag.New(patch.Change.Pos(), diag.Misplaced, "this needs no patch of its own").
			WithFix("leave out the word patch"))
		return true
	}
	for i, item := range old {
		inner, ok := item.(*lang.Decl)
		if ok && matchesWords(inner, change.Noun.Text+change.Name.Text+Label(change)) && !m.own.hidesInner(inner) {
			merged := *inner
			within := merger{
				linker:        m.linker,
				isAction:      inner.Noun.Text == "action" && inner.Extends == nil,
				inheritsLater: inner.Extends != nil,
			}
			merged.Params, merged.Body = within.patch(m.asDecl(inner), change.Params, change.Body)
			if change.Level != nil {
				merged.Level = change.Level
			}
			old[i] = &merged
			return true
		}
	}
	if !m.inheritsLater {
		m.report(diag.New(change.Name.Pos(), diag.Unknown, "there is no %s %s here to patch", change.Noun.Text, change.Name.Text))
	}
	return !m.inheritsLater
}

// asDecl returns as much of a facet, action or entry inside a body as patching it needs.
func (l *linker) asDecl(inner *lang.Decl) *Decl {
	decl := &Decl{Noun: inner.Noun.Text, Pos: inner.Name.Pos(), Params: inner.Params, Body: inner.Body}
	if l.IsBuiltInText(inner.Name.Pos()) {
		decl.released = l.history.itemsOf(inner.Noun.Text, inner.Name.Text)
	}
	return decl
}

// patchValue carries out "patch name = …", which replaces an item even if a later release of the built-in rules added it.
// A built-in item keeps its own name node, so that built-in text still refers to it.
func (m merger) patchValue(old []lang.Item, change *lang.Value) bool {
	items := namedItems(nil, old)
	key := value.Fold(change.Name.Text)
	if builtIn := m.builtInItem(items, key); builtIn != nil {
		renamed := *change
		renamed.Name = builtIn.name
		change = &renamed
	}
	replaced := m.replaceFirst(old, change, value.Fold(m.own.Spelling(change.Name)))
	if replaced {
		return true
	}
	if !m.inheritsLater {
		m.report(diag.New(change.Name.Pos(), diag.Unknown, "there is no %s here to patch", change.Name.Text).
			WithFix("leave out patch to add it"))
	}
	return !m.inheritsLater
}
