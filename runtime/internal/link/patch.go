package link

import (
	"slices"
	"strings"

	"github.com/cowl-lang/cowl/lang"
	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/value"
)

// An itemEdit records that a layer changed one item of a declaration.
type itemEdit struct {
	key   string
	layer int
	pos   diag.Pos
}

// wholeDecl is the key of a change to everything. An inner item's key starts with its outer item's.
const wholeDecl = ""

// recordEdit records a change, and reports a clash if a layer that this one does not use has changed the same item.
func (l *linker) recordEdit(decl *Decl, key string, pos diag.Pos) {
	layer := l.layers[l.index]
	l.budget.Charge(len(decl.edits)/4, 0, pos)
	for _, earlier := range decl.edits {
		overlaps := strings.HasPrefix(key, earlier.key) || strings.HasPrefix(earlier.key, key)
		if !overlaps || earlier.pos.Source == pos.Source && layer.Typed || layer.uses(l.layers[earlier.layer]) {
			continue
		}
		fault := diag.New(pos, diag.Clash, "two layers change the same part of %s %s, and neither uses the other", decl.Noun, decl.Name).
			WithFix("to let this one win, add a use of the other at its top")
		if earlier.layer == l.index {
			fault.Message = "this layer changes the same part of " + decl.Noun + " " + decl.Name + " twice"
			fault.Fix = "keep one of them"
		}
		l.report(fault.WithNote(earlier.pos, "the other change"))
		return
	}
	decl.edits = append(decl.edits, itemEdit{key, l.index, pos})
}

func (l *linker) patch(change lang.Item) {
	switch change := change.(type) {
	case *lang.Decl:
		l.patchNamed(change)
	case *lang.Hook:
		l.patchOn(change)
	case *lang.Value:
		if change.Keyword != "setting" && change.Keyword != "state" {
			l.report(diag.New(change.Pos(), diag.Misplaced, "a patch starts with the kind of thing that it changes").
				WithFix("write it like patch setting cap = 3, or patch unit character { stat Move = 5 }"))
			return
		}
		decl := l.find(change.Name, change.Keyword, ofNoun(change.Keyword))
		if decl != nil {
			l.recordEdit(decl, wholeDecl, change.Pos())
			if change.Value != nil {
				decl.Value = change.Value
			}
			decl.Body = l.merge(decl.Body, change.Attrs)
		}
	case *lang.Bad:
	default:
		l.report(diag.New(change.Pos(), diag.Misplaced, "this cannot be patched by itself").
			WithFix("patch the declaration that holds it, like patch noun Name { … }"))
	}
}

func (l *linker) patchOn(hook *lang.Hook) {
	var matches []int
	for i, on := range l.Ons {
		if keyOf(on.Hook) == keyOf(hook) {
			matches = append(matches, i)
		}
	}
	switch {
	case len(matches) == 0:
		l.report(diag.New(hook.Pos(), diag.Unknown, "no lower layer has this header").WithFix("leave out patch to add it"))
	case len(matches) > 1:
		l.report(diag.New(hook.Pos(), diag.Ambiguous, "several handlers have this header").
			WithFix("drop them, and write the ones to keep").WithNote(l.Ons[matches[0]].Pos(), "one of them"))
	default:
		on := &l.Ons[matches[0]]
		if on.patches == nil {
			on.patches = &Decl{Noun: hook.Keyword, Name: hook.Target.Text}
		}
		l.recordEdit(on.patches, wholeDecl, hook.Pos())
		on.Hook = hook
	}
}

func (l *linker) patchNamed(change *lang.Decl) {
	noun := l.noun(change.Noun)
	if noun == "" {
		return
	}
	owner := l.ownerOf(noun, change.Name)
	if owner != nil {
		l.patchBody(owner, nil, []lang.Item{&lang.Patch{Change: change}})
		return
	}
	decl := l.find(change.Name, noun, ofNoun(noun))
	if decl == nil {
		return
	}
	if change.Level != nil {
		l.report(diag.New(change.Level.Pos(), diag.Syntax, "a patch changes every level at once").WithFix("take the number out"))
	}
	if change.Extends != nil {
		l.recordEdit(decl, "extends\x00", change.Pos())
		decl.extends = change.Extends
	}
	switch noun {
	case "table":
		l.patchTable(decl, change)
	case "define":
		l.recordEdit(decl, wholeDecl, change.Pos())
		decl.Value = change.Value
		if change.HasParams {
			// Built-in rules may pass a parameter that the function has gained since the patch was written.
			decl.Params = slices.Concat(change.Params, l.laterParams(decl.released, decl.Params))
		}
	default:
		l.patchBody(decl, change.Params, change.Body)
	}
}

func (l *linker) patchTable(decl *Decl, change *lang.Decl) {
	l.recordEdit(decl, wholeDecl, change.Pos())
	rows := l.layers[l.index].tables[change]
	if rows == nil || decl.Table == nil || change.From != nil {
		decl.Table = rows
		return
	}
	var err error
	decl.Table, err = decl.Table.Patched(rows)
	for _, fault := range diag.All(err) {
		l.report(diag.From(fault, change.Pos()))
	}
}

// ownerOf returns the one declaration that holds this action or facet, unless the name means one at the top level.
func (l *linker) ownerOf(noun string, name *lang.Name) *Decl {
	if noun != "action" && noun != "facet" {
		return nil
	}
	key := declKey(noun, name.Text, "")
	var owners, users []*Decl
	l.budget.Charge(len(l.owners[key]), 0, name.Pos())
	for _, decl := range l.owners[key] {
		if decl.dropped || decl.isUnitSheet(l) || slices.Contains(owners, decl) {
			continue
		}
		for _, item := range decl.Body {
			if keyOf(item) != key {
				continue
			}
			owners = append(owners, decl)
			if !l.IsBuiltInText(item.Pos()) {
				users = append(users, decl)
			}
		}
	}
	owners = slices.Compact(owners)
	users = slices.Compact(users)
	if top := l.known(name.Text, name.Pos(), ofNoun(noun)); len(top) > 0 {
		// Facets of one name may stand side by side, so a user's hides only one that was added later.
		isHidden := len(users) > 0 && (top[0].Origin == Added || top[0].Origin == Original && noun == "action")
		if !isHidden {
			return nil
		}
	}
	if len(users) > 0 {
		owners = users
	}
	if len(owners) > 1 {
		l.report(diag.New(name.Pos(), diag.Ambiguous, "both %s and %s have %s %s", owners[0].Name, owners[1].Name, noun, name.Text).
			WithFix("put this inside patch %s %s { … }", owners[0].Noun, owners[0].Name))
	}
	if len(owners) == 0 {
		return nil
	}
	return owners[0]
}

// isInner reports whether a declaration is of a kind that may stand inside a trait or a noun.
func isInner(decl *lang.Decl) bool { return decl.Noun.Text == "action" || decl.Noun.Text == "facet" }

func (l *linker) noteInner(owner *Decl, items []lang.Item) {
	for _, item := range items {
		if inner, ok := item.(*lang.Decl); ok && isInner(inner) {
			key := keyOf(inner)
			if owners := l.owners[key]; len(owners) == 0 || owners[len(owners)-1] != owner {
				l.owners[key] = append(owners, owner)
			}
		}
	}
}

func (d *Decl) isUnitSheet(l *linker) bool {
	nouns := l.known(d.Noun, d.Pos, func(noun *Decl) bool { return !noun.dropped && isNoun(noun.Noun) })
	return len(nouns) > 0 && nouns[0].Noun == "unit"
}

// patchBody changes the items of a declaration. What it inherits is not there yet, so its drops may have to wait.
func (l *linker) patchBody(decl *Decl, params []lang.Named, changes []lang.Item) {
	l.noteInner(decl, changes)
	l.recordItemEdits(decl, wholeDecl, decl.Body, changes)
	if decl.isUnitSheet(l) {
		decl.released = l.sheetItems()
	}
	// The steps of an heir are placed once it has its parent's.
	m := merger{linker: l, isAction: decl.Noun == "action" && decl.extends == nil, inheritsLater: true}
	decl.Params, decl.Body = m.patch(decl, params, changes)
}

// patch returns the parameters and the body of a declaration with some changes.
func (m merger) patch(decl *Decl, params []lang.Named, changes []lang.Item) ([]lang.Named, []lang.Item) {
	m.own = m.ownNames(decl, slices.Concat(decl.Params, params), decl.Body, changes)
	params, changes = m.patchDefaults(m.mergeParams(decl.released, decl.Params, params), changes)
	return params, m.merge(decl.Body, changes)
}

func (l *linker) recordItemEdits(decl *Decl, outer string, body, changes []lang.Item) {
	touched := map[string]bool{}
	for _, change := range changes {
		keys := []string{keyOf(change)}
		pos := change.Pos()
		switch change := change.(type) {
		case *lang.Patch:
			if inner, ok := change.Change.(*lang.Decl); ok {
				l.recordItemEdits(decl, outer+keyOf(inner), nil, inner.Body)
			} else {
				keys = []string{keyOf(change.Change)}
			}
		case *lang.If:
			l.recordItemEdits(decl, outer, body, slices.Concat(change.Then, change.Else))
		case *lang.Drop:
			keys = []string{"value " + value.Fold(change.Words.Text) + "\x00"}
			for _, item := range body {
				if matchesWords(item, change.Words.Text) {
					keys = append(keys, keyOf(item))
				}
			}
		}
		for _, key := range keys {
			if key != "" && !touched[key] {
				touched[key] = true
				l.recordEdit(decl, outer+key, pos)
			}
		}
	}
}
