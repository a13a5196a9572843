package link

import (
	"slices"

	"github.com/cowl-lang/cowl/lang"
	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/limit"
	"github.com/cowl-lang/cowl/lang/value"
)

type progress int

const (
	waiting progress = iota
	extending
	extended
)

// complete gives each declaration its noun and what it inherits, and hoists the actions and facets inside it.
func (l *linker) complete() {
	l.Decls = slices.DeleteFunc(l.Decls, func(d *Decl) bool {
		d.dropped = !l.findNoun(d)
		return d.dropped
	})
	// Actions go last, since one may extend an action that is declared inside a trait.
	for _, actions := range []bool{false, true} {
		for i := 0; i < len(l.Decls); i++ {
			if decl := l.Decls[i]; (decl.Noun == "action") == actions {
				l.extend(decl)
			}
		}
	}
}

func (l *linker) findNoun(decl *Decl) bool {
	nouns := l.known(decl.Noun, decl.Pos, func(d *Decl) bool { return !d.dropped && isNoun(d.Noun) })
	switch isKeyword := IsKeyword(decl.Noun, Declares); {
	case isNoun(decl.Noun) && IsKeyword(value.Fold(decl.Name), Reserved) && (decl.Noun != "trait" || decl.Name != "facet"):
		l.report(diag.New(decl.Pos, diag.Duplicate, "%s is one of the language's own words", decl.Name).
			WithFix("choose another name"))
		return false
	case len(nouns) > 0 && (!isKeyword || decl.Noun == "facet"):
		decl.Of = nouns[0]
	case !isKeyword:
		fault := diag.New(decl.Pos, diag.Dropped, "%s is a %s, and that noun is gone", decl.Name, decl.Noun)
		if removals, _ := l.Dropped.Find(decl.Noun, nil); len(removals) > 0 {
			l.report(fault.WithNote(removals[0].Pos, "dropped here"))
		}
		return false
	}
	return true
}

func (l *linker) extend(decl *Decl) {
	if decl.progress != waiting {
		return
	}
	decl.progress = extending
	l.depth++
	var noun, parent Decl // each stays empty if decl has none
	if decl.Of != nil && decl.IsTrait() {
		l.extend(decl.Of)
		noun = *decl.Of
	}
	decl.Parent = l.parentOf(decl)
	if decl.Parent != nil {
		parent = *decl.Parent
	}
	l.depth--
	if decl.IsSheet() {
		decl.released = l.sheetItems()
	} else if !l.IsBuiltInText(decl.Pos) && (noun.released != nil || parent.released != nil) {
		decl.released = slices.Concat(noun.released, parent.released)
	}
	decl.Own = l.ownNames(decl, slices.Concat(parent.Params, decl.Params), noun.Body, parent.Body, decl.Body)
	m := merger{linker: l, own: decl.Own}
	inherited := noun.Body
	if decl.Parent != nil {
		if parent.Of == decl.Of {
			inherited = nil
		}
		inherited = m.merge(inherited, parent.Body)
		decl.Own.inheritParams(decl)
		decl.Params, decl.Body = l.patchDefaults(decl.Params, decl.Body)
	}
	if decl.Noun != "table" {
		m.isAction = decl.Noun == "action" && decl.Parent != nil
		decl.Body = m.merge(inherited, decl.Body)
	}
	decl.progress = extended
	if decl.IsTrait() || isNoun(decl.Noun) {
		l.hoistInner(decl)
	}
}

// parentOf returns what decl extends, itself extended, or nil.
func (l *linker) parentOf(decl *Decl) *Decl {
	if decl.extends == nil {
		return nil
	}
	if decl.Of == nil && !IsKeyword(decl.Noun, Extends) {
		l.report(diag.New(decl.extends.Pos(), diag.Misplaced, "a %s cannot extend another", decl.Noun))
		return nil
	}
	keep := func(d *Decl) bool { return d != decl && ofNoun(decl.Noun)(d) }
	if same, _ := l.decls.Find(decl.extends.Text, keep); len(same) == 0 && decl.Of != nil {
		keep = func(d *Decl) bool { return d != decl && !d.dropped && d.Of != nil && d.Of.Noun == decl.Of.Noun }
	}
	parent := l.find(decl.extends, "other "+decl.Noun, keep)
	switch {
	case parent == nil:
		return nil
	case parent.progress == extending:
		l.report(diag.New(decl.extends.Pos(), diag.Cycle, "%s and %s extend each other", decl.Name, parent.Name).
			WithNote(parent.Pos, "the other"))
		return nil
	case l.depth > l.maxDepth || parent.generation() >= l.maxDepth:
		l.report(diag.From(limit.Exceeded(l.maxDepth, "things that extend one another"), decl.extends.Pos()))
		return nil
	}
	l.extend(parent)
	return parent
}

func (d *Decl) generation() int {
	if d.Parent == nil {
		return 0
	}
	return 1 + d.Parent.generation()
}

// hoistInner makes top-level declarations of the actions and facets inside owner.
// An inherited one belongs to the ancestor that declared it.
func (l *linker) hoistInner(owner *Decl) {
	for _, item := range owner.Body {
		inner, ok := item.(*lang.Decl)
		if !ok || !isInner(inner) {
			continue
		}
		decl := l.nested[inner]
		if decl == nil {
			decl = l.newDecl(inner)
			decl.Owner = owner
			decl.Layer = owner.Layer
			decl.Since = owner.Since
			l.nested[inner] = decl
			l.findNoun(decl)
			l.add(decl)
		}
		if decl.Noun == "facet" {
			owner.Facets = append(owner.Facets, decl)
		}
	}
}
