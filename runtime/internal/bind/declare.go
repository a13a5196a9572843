package bind

import (
	"slices"

	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime/internal/link"
	"github.com/cowl-lang/cowl/runtime/internal/model"
)

func (b *binder) register(thing model.Declared) {
	if header := thing.Header(); header.Value.IsNone() {
		header.Value = value.Of(thing)
	}
	if thing.Header().Origin == link.User {
		b.usersThings = append(b.usersThings, thing)
	}
	b.Things.Add(thing.Name(), thing)
}

// appendDeclared appends thing to its list, gives it a heading, and records it as what decl declares.
func appendDeclared[T model.Declared](b *binder, list *[]T, thing T, decl *link.Decl) T {
	*thing.Header() = model.NewHeading(decl.Name, model.Heading{
		ID: len(*list), Noun: decl.Noun, Pos: decl.Pos, Decl: decl, Claim: decl.Claim, Hidden: decl.IsHidden(),
	})
	*list = append(*list, thing)
	b.declared[decl] = thing
	return thing
}

func (b *binder) declareAll(hosted []*model.BuiltIn) {
	b.register(model.Game)
	for _, event := range model.Events {
		b.register(event)
	}
	b.addBuiltInFields()
	for _, decl := range b.Program.Decls {
		b.declare(decl)
	}
	for _, function := range hosted {
		b.declareHosted(function)
	}
	if i := slices.IndexFunc(b.TraitNouns, func(t *model.Trait) bool { return t.Name() == "facet" }); i >= 0 {
		b.facetNoun = b.TraitNouns[i]
	} else {
		heading := model.Heading{ID: len(b.TraitNouns), Noun: "trait", Claim: model.LanguageClaim}
		b.facetNoun = &model.Trait{Heading: model.NewHeading("facet", heading)}
		b.TraitNouns = append(b.TraitNouns, b.facetNoun)
		b.register(b.facetNoun)
	}
	slices.SortStableFunc(b.Titles, func(x, y *model.Title) int { return x.Decl.Layer - y.Decl.Layer })
	b.declareHelpers()
	b.declareStats()
	b.noteSharedNames()
	b.declareTraits()
	each(b.Sheets, b.declareSheet)
	b.layouts = make([]layout, len(b.Actions))
	each(b.Actions, b.declareAction)
	each(b.Tables, b.declareTable)
	each(b.Scenes, b.declareScene)
}

// declareHosted adds one of the host's functions, unless the rules already have its name.
// A name that a built-in ruleset added after its first release does not count: the host's function hides it.
func (b *binder) declareHosted(function *model.BuiltIn) {
	rivals, exact := b.Calls.Find(function.Name(), nil)
	hidesHost := func(rival model.Callee) bool { return model.CalleeClaim(rival).Origin != link.Added }
	if exact && slices.ContainsFunc(rivals, hidesHost) {
		return
	}
	own := *function
	if exact {
		own.Flags |= model.Overrides
	}
	b.Calls.Add(function.Name(), &own)
}

func (b *binder) declare(decl *link.Decl) {
	switch {
	case decl.IsSheet():
		sheet := appendDeclared(b, &b.Sheets, &model.Sheet{}, decl)
		b.register(sheet)
		b.Calls.Add(decl.Name, sheet)
	case decl.IsTrait():
		b.register(appendDeclared(b, &b.Traits, &model.Trait{}, decl))
	case decl.Noun == "unit":
		b.register(appendDeclared(b, &b.Nouns, &model.Noun{}, decl))
	case decl.Noun == "trait":
		b.register(appendDeclared(b, &b.TraitNouns, &model.Trait{}, decl))
	case decl.Noun == "action":
		action := appendDeclared(b, &b.Actions, &model.Action{Body: b.forwardRoutine()}, decl)
		b.register(action)
		b.Calls.Add(decl.Name, action)
	case decl.Noun == "define":
		define := appendDeclared(b, &b.Defines, &model.Define{Body: b.forwardRoutine()}, decl)
		for slot, param := range b.paramsOf(decl) {
			define.Params = append(define.Params, b.newParam(decl, param, slot))
		}
		b.Calls.Add(decl.Name, define)
	case decl.Noun == "setting":
		b.register(appendDeclared(b, &b.Settings, &model.Global{}, decl))
	case decl.Noun == "state":
		b.register(appendDeclared(b, &b.States, &model.Global{}, decl))
		b.addField(decl.Name)
	case decl.Noun == "table":
		b.register(appendDeclared(b, &b.Tables, &model.Table{}, decl))
	case decl.Noun == "deck":
		b.register(appendDeclared(b, &b.Decks, &model.Deck{}, decl))
	case decl.Noun == "scene":
		b.register(appendDeclared(b, &b.Scenes, &model.Scene{}, decl))
	case decl.Noun == "ruleset":
		appendDeclared(b, &b.Titles, &model.Title{Values: map[string]string{}}, decl)
	}
}
