package link

import (
	"cmp"
	"slices"
	"strings"

	"github.com/cowl-lang/cowl/lang"
	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/value"
)

type linker struct {
	*Program
	budget Budget
	owners map[string][]*Decl // by key, the declarations that have ever held an action or facet
	faults diag.List
	layers []*Layer
	index  int // of the layer being applied

	nouns     Names[string]
	decls     Names[*Decl]
	reads     map[lang.Item][]string
	nested    map[*lang.Decl]*Decl
	doneDrops map[*lang.Drop]bool // whether a drop that waits for inherited items has already removed something
	depth     int                 // of extends
	maxDepth  int

	hasUsersLayer bool
}

// Link applies the stack's layers in order.
func Link(stack *Stack, budget Budget) (*Program, diag.List) {
	l := &linker{
		Program: &Program{Added: map[*lang.Name]bool{}, Replaced: map[diag.Pos]*lang.Decl{}, Unreadable: map[string]bool{}},
		budget:  budget, owners: map[string][]*Decl{}, layers: stack.Layers, nested: map[*lang.Decl]*Decl{}, reads: map[lang.Item][]string{},
		doneDrops: map[*lang.Drop]bool{}, maxDepth: stack.Limits.Nesting,
	}
	l.linker = l
	l.hasUsersLayer = slices.ContainsFunc(stack.Layers, func(layer *Layer) bool { return !stack.IsBuiltIn(layer) })
	l.noteSights(stack)
	l.survey(len(stack.Faults) > 0)
	for l.index = range l.layers {
		l.apply(l.layers[l.index])
	}
	l.Decls = slices.DeleteFunc(l.Decls, func(d *Decl) bool { return d.dropped })
	l.complete()
	l.noteHiddenItems()
	l.sort()
	return l.Program, l.faults
}

func (l *linker) report(fault *diag.Diagnostic) {
	if fault != nil {
		l.faults = append(l.faults, fault)
	}
}

// survey finds the nouns, which any layer may use before the one that declares them is applied.
func (l *linker) survey(hasFaults bool) {
	for _, keyword := range Keywords {
		if keyword.Uses&Declares != 0 {
			l.nouns.Add(keyword.Word, keyword.Word)
		}
	}
	for _, layer := range l.layers {
		for _, item := range layer.Items {
			if decl, ok := item.(*lang.Decl); ok && isNoun(decl.Noun.Text) {
				if _, known := l.nouns.Find(decl.Name.Text, nil); !known {
					l.nouns.Add(decl.Name.Text, decl.Name.Text)
				}
			}
			if hasFaults {
				lang.Inspect(item, l.noteUnreadable)
			}
		}
	}
}

func (l *linker) noteUnreadable(node lang.Node) bool {
	if bad, ok := node.(*lang.Bad); ok {
		for _, name := range bad.Names {
			l.Unreadable[name] = true
		}
	}
	return true
}

// apply takes drops first, so that a layer can replace a thing by dropping it and declaring it again.
func (l *linker) apply(layer *Layer) {
	for _, item := range layer.Items {
		if drop, ok := item.(*lang.Drop); ok {
			l.drop(drop)
		}
	}
	for _, item := range layer.Items {
		l.declare(item, layer)
	}
	for _, source := range layer.Lua {
		l.Helpers = append(l.Helpers, Helpers{Body: source.Text, Pos: source.At(0)})
	}
	for _, patch := range patchesOf(layer) {
		l.patch(patch.Change)
	}
}

// patchesOf returns a layer's patches in order of their text, so that where they are written changes nothing.
// What is typed keeps its order, since a later line replaces an earlier one.
func patchesOf(layer *Layer) (patches []*lang.Patch) {
	for _, item := range layer.Items {
		if patch, ok := item.(*lang.Patch); ok {
			patches = append(patches, patch)
		}
	}
	if !layer.Typed {
		texts := make(map[*lang.Patch]string, len(patches))
		for _, patch := range patches {
			texts[patch] = squeeze(patch.Source())
		}
		slices.SortStableFunc(patches, func(a, b *lang.Patch) int { return cmp.Compare(texts[a], texts[b]) })
	}
	return patches
}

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
		fault.Fix = "write setting " + v.Source()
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
	if decl := l.newDecl(item); decl != nil {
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
	l.stakeClaim(decl)
	isRival := func(d *Decl) bool {
		return !d.dropped && family(d.Noun) == family(decl.Noun) && (d.Noun != "facet" || d.Owner == decl.Owner)
	}
	isBuiltIn := l.SightOf(decl.Pos).BuiltIn
	sameAuthor := func(d *Decl) bool { return l.SightOf(d.Pos).BuiltIn == isBuiltIn }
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
			decl.Origin = min(decl.Origin, old.Origin) // built-in text means the thing that took the place of its own
		}
	}
	l.budget.Charge(1+len(rivals)+len(others)+len(replaced), 0, decl.Pos)
	l.noteInner(decl, decl.Body)
	l.decls.Add(decl.Name, decl)
	l.Decls = append(l.Decls, decl)
}

// stakeClaim says where a new declaration stands among the layers, and who gave it its name.
func (l *linker) stakeClaim(decl *Decl) {
	owner := decl.Owner
	if owner == nil {
		decl.Layer, decl.Since, decl.Typed = l.index, l.index, l.layers[l.index].Typed
	}
	switch {
	case l.SightOf(decl.Pos).BuiltIn:
		decl.Origin, decl.released = l.history.originOf(decl.Noun, decl.Name), l.history.itemsOf(decl.Noun, decl.Name)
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
	users.Origin, users.Hides = User, true
	users.HidesOriginal = users.HidesOriginal || builtIn.Origin == Original
	builtIn.hiddenBy = append(builtIn.hiddenBy, users)
	l.report(Hides(users.Pos, builtIn.Pos, users.Noun+" "+users.Name, "the "+builtIn.Noun+" "+builtIn.Name).
		WithFix("to change that one for everybody, write patch %s %s; otherwise choose another name", builtIn.Noun, builtIn.Name))
}

// known returns what a word may mean among the declarations that keep accepts.
func (l *linker) known(name string, at diag.Pos, keep func(*Decl) bool) []*Decl {
	found, _ := l.decls.FindFrom(name, l.SightOf(at), declClaim, keep)
	return Strongest(found, declClaim)
}

func ofNoun(noun string) func(*Decl) bool {
	return func(d *Decl) bool { return !d.dropped && d.Noun == noun }
}

// find returns the one declaration that name means among those that keep accepts, or nil after a fault.
func (l *linker) find(name *lang.Name, what string, keep func(*Decl) bool) *Decl {
	found := l.known(name.Text, name.Pos(), keep)
	switch len(found) {
	case 1:
		return found[0]
	case 0:
		fault := l.Missing(name, what)
		if fault != nil && len(l.faults) < MostSuggestions {
			fault.Suggest(name.Text, l.decls.Spellings(keep))
		}
		l.report(fault)
	default:
		l.report(diag.New(name.Pos(), diag.Ambiguous, "%s could be %s %s or %s %s", name.Text,
			found[0].Noun, found[0].Name, found[1].Noun, found[1].Name).WithFix("spell it exactly"))
	}
	return nil
}

func (l *linker) drop(drop *lang.Drop) {
	first, rest, _ := strings.Cut(drop.Words.Text, " ")
	if strings.EqualFold(first, "on") {
		l.dropOn(drop)
		return
	}
	word, name := *drop.Words, *drop.Words
	word.Text, name.Text = first, strings.Trim(rest, `"“”`)
	noun := l.noun(&word)
	if noun == "" {
		return
	}
	if owner := l.ownerOf(noun, &name); owner != nil {
		l.patchBody(owner, nil, []lang.Item{drop})
		return
	}
	// Two house rules may well drop the same thing.
	if earlier, _ := l.Dropped.Find(name.Text, func(r Removal) bool { return r.Noun == noun }); len(earlier) > 0 {
		if left, _ := l.decls.Find(name.Text, ofNoun(noun)); len(left) == 0 {
			return
		}
	}
	if decl := l.find(&name, noun, ofNoun(noun)); decl != nil {
		l.touch(decl, wholeDecl, drop.Pos())
		decl.dropped = true
		l.noteGone(decl, drop.Pos())
	}
}

// noteGone records a dropped declaration, and the facets and actions that go with it.
func (l *linker) noteGone(decl *Decl, at diag.Pos) {
	l.Gone = append(l.Gone, decl)
	l.Dropped.Add(decl.Name, Removal{decl.Noun, at})
	for _, item := range decl.Body {
		if inner, ok := item.(*lang.Decl); ok && isInner(inner) && !decl.isUnitSheet(l) {
			l.noteGone(&Decl{Noun: inner.Noun.Text, Name: inner.Name.Text, Pos: inner.Name.Pos(), Claim: decl.Claim, Owner: decl, Body: inner.Body}, at)
		}
	}
}

func (l *linker) dropOn(drop *lang.Drop) {
	before := len(l.Ons)
	l.Ons = slices.DeleteFunc(l.Ons, func(on On) bool { return answersTo(on.Hook, drop.Words.Text) })
	if len(l.Ons) == before {
		l.report(diag.New(drop.Words.Pos(), diag.Unknown, "no lower layer has %s", drop.Words.Text))
	}
}
