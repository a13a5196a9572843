package link

import (
	"slices"
	"strings"

	"github.com/cowl-lang/cowl/lang"
	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/value"
)

func (l *linker) declare(item lang.Item, layer *Layer) {
	switch item := item.(type) {
	case *lang.Use, *lang.Drop, *lang.Patch, *lang.Bad:
		return
	case *lang.Decl:
		l.declareNamed(item, layer)
		return
	case *lang.Value:
		if item.Keyword == "setting" || item.Keyword == "state" {
			l.add(&Decl{Noun: item.Keyword, Name: item.Name.Text, Pos: item.Name.Pos(), Value: item.Value, Body: item.Attrs})
			return
		}
	case *lang.Hook:
		if item.Keyword == "on" {
			l.declareOn(item, layer)
			return
		}
	case *lang.Eval:
		if block, ok := item.Expr.(*lang.Lua); ok {
			l.Helpers = append(l.Helpers, Helpers{block.Body, block.BodyPos, layer.Typed})
			return
		}
	}
	fault := diag.New(item.Pos(), diag.Misplaced, "this cannot stand at the top of a file").
		WithFix("move it inside the trait, unit, action or test that it belongs to")
	if v, ok := item.(*lang.Value); ok && v.Keyword == "" {
		fault.WithFix("write setting %s", v.Source()).WithEdit(v.Name.Pos(), v.Name.Source(), "setting "+v.Name.Source())
	}
	l.report(fault)
}

func (l *linker) declareOn(hook *lang.Hook, layer *Layer) {
	if layer.Typed {
		l.Ons = slices.DeleteFunc(l.Ons, func(on On) bool {
			return on.Layer != l.index && l.layers[on.Layer].Typed && keyOf(on.Hook) == keyOf(hook)
		})
	}
	l.Ons = append(l.Ons, On{Hook: hook, Layer: l.index})
}

func (l *linker) declareNamed(item *lang.Decl, layer *Layer) {
	if item.Noun.Text == "test" {
		l.Tests = append(l.Tests, Test{item, layer})
		return
	}
	decl := l.newDecl(item)
	if decl != nil {
		decl.Table = layer.tables[item]
		l.add(decl)
	}
}

// noun returns the declared spelling of an item's noun, or "" after a fault.
func (l *linker) noun(word *lang.Name) string {
	noun, ok := l.nouns.One(word.Text)
	if !ok {
		if fault := l.Missing(word, "kind of thing"); fault != nil {
			fault.Fix = "start the file with use and the ruleset that has it, or declare it with unit or trait"
			if nouns := slices.Sorted(l.nouns.Spellings(nil)); len(nouns) > 1 { // every ruleset has facet
				fault.WithFix("use one of %s; or make the kind yourself, with a line like trait %s { }", strings.Join(nouns, ", "), word.Text)
			}
			l.report(fault.Suggest(word.Text, l.nouns.Spellings(nil)))
		}
	}
	return noun
}

func (l *linker) newDecl(item *lang.Decl) *Decl {
	noun := l.noun(item.Noun)
	if noun == "" {
		l.Unreadable[value.Fold(item.Name.Text)] = true
		return nil
	}
	if item.Level != nil {
		l.report(diag.New(item.Level.Pos(), diag.Syntax, "a declaration has no level; levels go on a sheet").
			WithFix(`take the number out, or quote the whole name: %s "%s %s"`, noun, item.Name.Text, item.Level.Source()))
	}
	if value.Fold(item.Name.Text) == "" {
		l.report(diag.New(item.Name.Pos(), diag.Syntax, "a name needs a letter or a digit"))
	}
	return &Decl{Noun: noun, Name: item.Name.Text, Pos: item.Name.Pos(), Params: item.Params,
		Value: item.Value, Body: item.Body, extends: item.Extends}
}

func (l *linker) add(decl *Decl) {
	l.setClaim(decl)
	l.warnOfDie(decl)
	isRival := func(d *Decl) bool {
		return !d.dropped && family(d.Noun) == family(decl.Noun) && (d.Noun != "facet" || d.Owner == decl.Owner)
	}
	isBuiltIn := l.IsBuiltInText(decl.Pos)
	sameAuthor := func(d *Decl) bool { return l.IsBuiltInText(d.Pos) == isBuiltIn }
	rivals, exact := l.decls.Find(decl.Name, func(d *Decl) bool { return isRival(d) && sameAuthor(d) })
	for _, rival := range rivals {
		switch {
		case rival.Typed && decl.Typed && rival.Layer != decl.Layer && decl.Owner == nil:
			rival.dropped = true
		case exact:
			l.report(diag.New(decl.Pos, diag.Duplicate, "%s %s is declared twice", decl.Noun, decl.Name).
				WithFix("to change the first, write patch %s %s; otherwise choose another name", rival.Noun, rival.Name).
				WithNote(rival.Pos, "first declared here"))
			return
		default:
			l.warnOfSpelling(decl, rival)
		}
	}
	others, exact := l.decls.Find(decl.Name, func(d *Decl) bool { return isRival(d) && !sameAuthor(d) })
	for _, other := range others {
		users, builtIn := decl, other
		if isBuiltIn {
			users, builtIn = other, decl
		}
		if exact || builtIn.Origin == Added {
			l.hide(users, builtIn)
		} else {
			l.warnOfSpelling(users, builtIn)
		}
	}
	replaced, _ := l.decls.Find(decl.Name, func(d *Decl) bool { return d.dropped && family(d.Noun) == family(decl.Noun) })
	for _, old := range replaced {
		decl.Since = min(decl.Since, old.Since)
		if !decl.Hides {
			decl.Origin = min(decl.Origin, old.Origin) // so built-in text refers to the replacement
		}
	}
	l.budget.Charge(1+len(rivals)+len(others)+len(replaced), 0, decl.Pos)
	l.noteInner(decl, decl.Body)
	l.decls.Add(decl.Name, decl)
	l.Decls = append(l.Decls, decl)
}

// setClaim sets a new declaration's layer and origin.
func (l *linker) setClaim(decl *Decl) {
	owner := decl.Owner
	if owner == nil {
		decl.Layer = l.index
		decl.Since = l.index
		decl.Typed = l.layers[l.index].Typed
	}
	switch {
	case l.IsBuiltInText(decl.Pos):
		decl.Origin = l.history.originOf(decl.Noun, decl.Name)
		decl.released = l.history.itemsOf(decl.Noun, decl.Name)
	case owner != nil && owner.Origin != User && !owner.Own.Has(decl.Noun+decl.Name):
		decl.Origin = Original // it has replaced a built-in one
	default:
		decl.Origin = User
	}
}

func (l *linker) warnOfSpelling(decl, rival *Decl) {
	warning := diag.New(decl.Pos, diag.Duplicate, "%s differs from %s only in case or punctuation", decl.Name, rival.Name).
		WithFix("to change the first, write patch %s %s", rival.Noun, rival.Name).WithNote(rival.Pos, "the first")
	warning.Warning = true
	l.report(warning)
}

func (l *linker) hide(users, builtIn *Decl) {
	users.Origin = User
	users.Hides = true
	users.HidesOriginal = users.HidesOriginal || builtIn.Origin == Original
	builtIn.hiddenBy = append(builtIn.hiddenBy, users)
	l.report(Hides(users.Pos, builtIn.Pos, users.Noun+" "+users.Name, "the "+builtIn.Noun+" "+builtIn.Name).
		WithFix("to change that one for everybody, write patch %s %s; otherwise choose another name", builtIn.Noun, builtIn.Name))
}
