package link

import (
	"slices"
	"strings"

	"github.com/cowl-lang/cowl/lang"
	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/value"
)

// A change is one thing that a typed patch does: an item of its body or, if it has no such items, all of it.
type change struct {
	patch *lang.Patch
	item  lang.Item
	key   string // the same for changes that replace one another
}

func (c change) isWhole() bool { return c.item == c.patch.Change }

// name is the key under which a saved game keeps the digest of the text that this change replaces.
func (c change) name() string {
	return subjectOf(c.patch) + " " + strings.TrimSuffix(changeKey(c.item), "\x00")
}

func changeKey(item lang.Item) string {
	if patch, ok := item.(*lang.Patch); ok {
		item = patch.Change
	}
	if key := keyOf(item); key != "" {
		return key
	}
	return normalize(item.Source())
}

func changesOf(item lang.Item) (changes []change) {
	patch, ok := item.(*lang.Patch)
	if !ok {
		return nil
	}
	decl, ok := patch.Change.(*lang.Decl)
	if !ok || decl.Value != nil || decl.Noun.Text == "table" {
		return []change{{patch, patch.Change, ""}}
	}
	for _, item := range decl.Body {
		changes = append(changes, change{patch, item, changeKey(item)})
	}
	return changes
}

// Patched returns a digest of each part of the program that one of the typed items patches.
func (p *Program) Patched(typed []*Typed) map[string]string {
	digests := map[string]string{}
	for _, t := range typed {
		for _, c := range changesOf(t.Item) {
			text, _ := p.replacedText(c)
			digests[c.name()] = shortDigest(withoutLayout(text))
		}
	}
	return digests
}

// patchedDecl returns the declaration that a patch changes, or nil.
func (p *Program) patchedDecl(patch *lang.Patch) (found *Decl) {
	noun, name, _ := strings.Cut(Title(patch.Change), " ")
	noun = value.Fold(noun)
	name = value.Fold(name)
	for _, decl := range p.Decls {
		if foldsTo(decl.Name, name) && foldsTo(decl.Noun, noun) && (found == nil || decl.Layer > found.Layer) {
			found = decl
		}
	}
	return found
}

// replacedText returns the text that a change would replace, and its node. The node is nil if there is no such text.
func (p *Program) replacedText(c change) (text string, at lang.Node) {
	if hook, ok := c.item.(*lang.Hook); ok && c.isWhole() {
		if i := slices.IndexFunc(p.Ons, func(on On) bool { return keyOf(on.Hook) == keyOf(hook) }); i >= 0 {
			return p.Ons[i].Source(), p.Ons[i].Hook
		}
		return "", nil
	}
	decl := p.patchedDecl(c.patch)
	switch {
	case decl == nil:
	case decl.Table != nil:
		return tableText(decl), lang.NameFrom(decl.Pos, decl.Name)
	case c.isWhole() && decl.Value != nil:
		return decl.Value.Source(), decl.Value
	default:
		if item := counterpart(decl.Body, c.item); item != nil {
			return Text(item), item
		}
	}
	return "", nil
}

func tableText(decl *Decl) string {
	var text strings.Builder
	for _, row := range decl.Table.Rows {
		text.WriteString("\n|" + row.Key.Text + "|")
		for _, cell := range row.Cells {
			text.WriteString(cell.Text + "|")
		}
	}
	return text.String()
}

// counterpart returns the item of a body that a change would act on, or nil. If several have its key, one that is the
// same as the change comes first.
func counterpart(body []lang.Item, change lang.Item) (found lang.Item) {
	for _, item := range withNested(body) {
		matches := changeKey(item) == changeKey(change)
		switch change := change.(type) {
		case *lang.Drop:
			matches = matchesWords(item, change.Words.Text)
		case *lang.If:
			oldIf, ok := item.(*lang.If)
			matches = ok && sourceOf(oldIf.Cond) == sourceOf(change.Cond)
		}
		if matches && (found == nil || sameText(Text(item), Text(change))) {
			found = item
		}
	}
	return found
}

// withNested returns the items of a body, and those in its ifs and fors.
func withNested(body []lang.Item) (items []lang.Item) {
	for _, item := range body {
		items = append(items, item)
		switch item := item.(type) {
		case *lang.If:
			items = append(items, withNested(slices.Concat(item.Then, item.Else))...)
		case *lang.For:
			items = append(items, withNested(item.Body)...)
		}
	}
	return items
}

// bodyHas reports whether some changes would add nothing to a body.
func bodyHas(body []lang.Item, changes ...lang.Item) bool {
	return !slices.ContainsFunc(changes, func(change lang.Item) bool { return !itemHas(counterpart(body, change), change) })
}

func itemHas(item, change lang.Item) bool {
	switch change := change.(type) {
	case *lang.Drop:
		return item == nil
	case *lang.Value:
		v, ok := item.(*lang.Value)
		return ok && formulaHas(v.Value, change.Value) && bodyHas(v.Attrs, change.Attrs...)
	case *lang.If:
		oldIf, ok := item.(*lang.If)
		return ok && bodyHas(oldIf.Then, change.Then...) && bodyHas(oldIf.Else, change.Else...)
	case *lang.Patch:
		inner, isDecl := item.(*lang.Decl)
		patch, patchesDecl := change.Change.(*lang.Decl)
		return isDecl && patchesDecl && bodyHas(inner.Body, patch.Body...)
	}
	return item != nil && sameText(Text(item), Text(change))
}

func formulaHas(formula, change lang.Expr) bool {
	return change == nil || formula != nil && sameText(formula.Source(), change.Source())
}

// has reports whether the program already says what a change says.
func (p *Program) has(c change) bool {
	decl := p.patchedDecl(c.patch)
	if !c.isWhole() {
		return decl != nil && bodyHas(decl.Body, c.item)
	}
	text, _ := p.replacedText(c)
	switch item := c.item.(type) {
	case *lang.Value:
		return decl != nil && formulaHas(decl.Value, item.Value) && bodyHas(decl.Body, item.Attrs...)
	case *lang.Decl:
		if item.Value != nil {
			return decl != nil && formulaHas(decl.Value, item.Value)
		}
		rows := withoutLayout(text)
		lacks := func(row lang.Item) bool {
			cells := withoutLayout(row.Source()) // the dashes under a heading come to one bar
			return !strings.Contains(rows, cells)
		}
		return len(item.Body) > 1 && !slices.ContainsFunc(item.Body[1:], lacks)
	}
	return sameText(text, c.item.Source())
}

// isOverwritten reports whether a later change with the same key leaves nothing of this one.
func (c change) isOverwritten() bool {
	switch item := c.item.(type) {
	case *lang.Value:
		return len(item.Attrs) == 0
	case *lang.Decl:
		return item.Noun.Text != "table"
	}
	return !isPatch(c.item)
}

// reconcilePatches takes out of one subject's typed patches the changes that the files have too,
// and warns of those that hide an edit.
func (e Edit) reconcilePatches(patches []*Typed) (warnings diag.List) {
	var changes []change
	for _, t := range patches {
		changes = append(changes, changesOf(t.Item)...)
	}
	needless := map[lang.Item]bool{}
	for _, series := range inSeries(changes) {
		last := series[len(series)-1]
		stillMatters := func(c change) bool { return !c.isOverwritten() && !e.Program.has(c) }
		if e.Program.has(last) && !slices.ContainsFunc(series, stillMatters) {
			for _, c := range series {
				needless[c.item] = true
			}
		} else if at := e.hiddenBy(last); at != nil {
			warnings = append(warnings, hidingWarning(at, last))
		}
	}
	for _, t := range patches {
		t.Text = textWithout(t.Item, needless)
	}
	return warnings
}

// inSeries groups the changes that act on the same item, each group in the order typed.
func inSeries(changes []change) (all [][]change) {
	drops := func(a, b change) bool {
		drop, ok := a.item.(*lang.Drop)
		return ok && matchesWords(b.item, drop.Words.Text)
	}
	for _, c := range changes {
		isRelated := func(other change) bool { return other.key == c.key || drops(c, other) || drops(other, c) }
		if i := slices.IndexFunc(all, func(series []change) bool { return slices.ContainsFunc(series, isRelated) }); i >= 0 {
			all[i] = append(all[i], c)
		} else {
			all = append(all, []change{c})
		}
	}
	return all
}

// hiddenBy returns the text in the files that a change replaces, if that has been edited, and otherwise nil.
func (e Edit) hiddenBy(c change) lang.Node {
	text, at := e.Program.replacedText(c)
	if at == nil || e.OldPatched[c.name()] == shortDigest(withoutLayout(text)) {
		return nil
	}
	if _, isTable := at.(*lang.Name); !isTable && e.Stack.IsBuiltInSource(at.Pos().Source) {
		return nil
	}
	return at
}

func hidingWarning(at lang.Node, c change) *diag.Diagnostic {
	typed := "patch " + headerOf(c.item)
	if !c.isWhole() {
		typed = headerOf(c.patch) + " { " + headerOf(c.item) + " }"
	}
	return typedWarning(at, "this is hidden by a patch that was typed in this game: %s", strings.Join(strings.Fields(typed), " ")).
		WithFix("to follow the file, type a patch that says what it says")
}

// textWithout returns the text of a patch without some of its changes, or "" if it would then do nothing.
func textWithout(patch lang.Item, needless map[lang.Item]bool) string {
	changes := changesOf(patch)
	left := slices.DeleteFunc(slices.Clone(changes), func(c change) bool { return needless[c.item] })
	if len(left) == len(changes) {
		return patch.Source()
	}
	decl, _ := changes[0].patch.Change.(*lang.Decl)
	if changes[0].isWhole() || len(left) == 0 && !decl.HasParams && decl.Extends == nil {
		return ""
	}
	var body []lang.Item
	for _, c := range left {
		body = append(body, c.item)
	}
	return headerOf(patch) + " " + blockText(body)
}
