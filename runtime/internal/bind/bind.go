// Package bind resolves every name of a linked program, checks what can be checked without running it,
// and gives each value a slot.
package bind

import (
	"iter"
	"slices"

	"github.com/cowl-lang/cowl/lang"
	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime/internal/link"
	"github.com/cowl-lang/cowl/runtime/internal/luahook"
	"github.com/cowl-lang/cowl/runtime/internal/model"
)

// Bound is finished rules, with what it takes to bind more code against them. It is immutable.
type Bound struct {
	*model.Rules

	withDropped *link.Names[model.Declared] // Things and the dropped traits; nil if there are none
	fields      link.Names[string]          // every name that may follow a dot
	declared    map[*link.Decl]model.Declared
	layouts     []layout // by the ID of an action
	ordered     int      // how many rules there are
	traitTracks map[string]bool
	usersThings []model.Declared
	mentions
}

// A binder makes rules, or binds typed code against finished ones, which it then only reads.
type binder struct {
	*Bound
	mentions
	faults diag.List
	// warnings are kept apart from faults until the end, since a new fault tells much of the binder that something went wrong.
	warnings diag.List
	// incomplete is set when something was left unbound without a fault, because an earlier stage has reported it.
	incomplete bool
	forTyped   bool

	namesIn     map[*link.Decl]map[*lang.Name]bool
	formulas    map[lang.Expr]*boundOnce
	members     map[string]*model.Member
	prepared    map[string]field
	selfReaders map[*lang.Value]bool
	helpers     map[*model.Define]*luahook.Chunk
	facetNoun   *model.Trait
	statsByName map[string]*model.Stat
	budget      link.Budget

	firstRoutine int // the ID that its first has
	routines     []*model.Routine
	rules        []*model.Rule
	restrictions []restriction
	looseFields  []*lang.Name
	addedSteps   []addedStep
}

// Bind resolves a program. hosted are functions that the embedding program adds.
// The rules may be run only if the diagnostics are all warnings.
func Bind(program *link.Program, budget link.Budget, hosted []*model.BuiltIn) (*Bound, diag.List) {
	rules := &Bound{Rules: &model.Rules{Program: program, Limits: budget.Limits}, declared: map[*link.Decl]model.Declared{}, traitTracks: map[string]bool{}}
	b := newBinder(rules, budget)
	rules.mentions = b.mentions
	b.declareAll(hosted)
	b.bindAll()
	b.settleEffects()
	b.orderRules()
	b.attachRules()
	b.checkLooseFields()
	b.checkGrants()
	b.checkCycles()
	b.checkFightRules()
	if !b.faults.Failed() && !b.incomplete {
		b.checkUnread()
		b.checkSuspects(b.Sheets, b.Traits)
		b.findEagerSheets(b.Sheets)
	}
	return rules, append(b.faults, b.warnings...)
}

func newBinder(rules *Bound, budget link.Budget) *binder {
	return &binder{Bound: rules, budget: budget, firstRoutine: rules.Routines, mentions: newMentions(), members: map[string]*model.Member{},
		prepared: map[string]field{}, selfReaders: map[*lang.Value]bool{},
		namesIn: map[*link.Decl]map[*lang.Name]bool{}, formulas: map[lang.Expr]*boundOnce{}, helpers: map[*model.Define]*luahook.Chunk{}}
}

func (b *binder) errorf(pos diag.Pos, code diag.Code, format string, args ...any) *diag.Diagnostic {
	fault := diag.New(pos, code, format, args...)
	b.faults = append(b.faults, fault)
	return fault
}

func (b *binder) reportAt(err error, pos diag.Pos) {
	for _, fault := range diag.All(err) {
		b.faults = append(b.faults, diag.From(fault, pos))
	}
}

// missing reports an unknown name. It returns the fault to be improved on, even one that is not reported.
func (b *binder) missing(name *lang.Name, what string, candidates iter.Seq[string]) *diag.Diagnostic {
	fault := b.Program.Missing(name, what)
	if fault == nil {
		b.incomplete = true
		return &diag.Diagnostic{}
	}
	if fault.Code == diag.Unknown && len(b.faults) < link.MostSuggestions {
		fault.Suggest(name.Text, candidates)
	}
	b.faults = append(b.faults, fault)
	return fault
}

func (b *binder) misplaced(item lang.Item, where string) *diag.Diagnostic {
	if _, isBad := item.(*lang.Bad); isBad {
		b.incomplete = true
		return &diag.Diagnostic{}
	}
	return b.errorf(item.Pos(), diag.Misplaced, "this does not belong %s", where)
}

// laterRoutine returns a routine that may be called before its body is bound.
func (b *binder) laterRoutine() *model.Routine { return b.newRoutine(&model.Node{}) }

func (b *binder) newRoutine(body *model.Node) *model.Routine {
	routine := &model.Routine{ID: -1, Body: body}
	if !b.forTyped {
		routine.ID, b.Routines = b.Routines, b.Routines+1
	}
	b.routines = append(b.routines, routine)
	return routine
}

func (s *scope) finish(routine *model.Routine, body *model.Node) {
	routine.Body, routine.Locals = body, s.size
}

func (s *scope) routine(body *model.Node) *model.Routine {
	routine := s.newRoutine(body)
	s.finish(routine, body)
	return routine
}

// formula binds a steady expression as a routine of its own. It returns nil if there is no expression.
func (s *scope) formula(e lang.Expr, what string, allowed ...model.Sort) *model.Routine {
	if e == nil {
		return nil
	}
	inner := s.fresh()
	body := inner.steady(inner.expr(e), what)
	if len(allowed) > 0 {
		inner.need(body, allowed...)
	}
	return inner.routine(body)
}

func (b *binder) register(thing model.Declared) {
	if header := thing.Header(); header.Value.IsNone() {
		header.Value = value.Of(thing)
	}
	if thing.Header().Origin == link.User {
		b.usersThings = append(b.usersThings, thing)
	}
	b.Things.Add(thing.Name(), thing)
}

// enlist makes thing the next of its list, and what decl declares.
func enlist[T model.Declared](b *binder, list *[]T, thing T, decl *link.Decl) T {
	*thing.Header() = model.NewHeading(decl.Name, model.Heading{
		ID: len(*list), Noun: decl.Noun, Pos: decl.Pos, Decl: decl, Claim: decl.Claim, Hidden: decl.IsHidden(),
	})
	*list, b.declared[decl] = append(*list, thing), thing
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
		b.facetNoun = &model.Trait{Heading: model.NewHeading("facet", model.Heading{ID: len(b.TraitNouns), Noun: "trait", Claim: model.LanguageClaim})}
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

// declareHosted adds one of the host's functions, unless the rules have its name. It does hide a name that a built-in
// ruleset has gained.
func (b *binder) declareHosted(function *model.BuiltIn) {
	rivals, exact := b.Calls.Find(function.Name(), nil)
	if exact && slices.ContainsFunc(rivals, func(rival model.Callee) bool { return calleeClaim(rival).Origin != link.Added }) {
		return
	}
	own := *function
	if exact {
		own.Flags |= model.Overrides
	}
	b.Calls.Add(function.Name(), &own)
}

func each[T any](things []T, do func(T)) {
	for _, thing := range things {
		do(thing)
	}
}

func (b *binder) declare(decl *link.Decl) {
	switch {
	case decl.IsSheet():
		sheet := enlist(b, &b.Sheets, &model.Sheet{}, decl)
		b.register(sheet)
		b.Calls.Add(decl.Name, sheet)
	case decl.IsTrait():
		b.register(enlist(b, &b.Traits, &model.Trait{}, decl))
	case decl.Noun == "unit":
		b.register(enlist(b, &b.Nouns, &model.Noun{}, decl))
	case decl.Noun == "trait":
		b.register(enlist(b, &b.TraitNouns, &model.Trait{}, decl))
	case decl.Noun == "action":
		action := enlist(b, &b.Actions, &model.Action{Body: b.laterRoutine()}, decl)
		b.register(action)
		b.Calls.Add(decl.Name, action)
	case decl.Noun == "define":
		define := enlist(b, &b.Defines, &model.Define{Body: b.laterRoutine()}, decl)
		for slot, param := range b.paramsOf(decl) {
			define.Params = append(define.Params, b.newParam(decl, param, slot))
		}
		b.Calls.Add(decl.Name, define)
	case decl.Noun == "setting":
		b.register(enlist(b, &b.Settings, &model.Global{}, decl))
	case decl.Noun == "state":
		b.register(enlist(b, &b.States, &model.Global{}, decl))
		b.addField(decl.Name)
	case decl.Noun == "table":
		b.register(enlist(b, &b.Tables, &model.Table{}, decl))
	case decl.Noun == "deck":
		b.register(enlist(b, &b.Decks, &model.Deck{}, decl))
	case decl.Noun == "scene":
		b.register(enlist(b, &b.Scenes, &model.Scene{}, decl))
	case decl.Noun == "ruleset":
		enlist(b, &b.Titles, &model.Title{Values: map[string]string{}}, decl)
	}
}

func (b *binder) bindAll() {
	each(b.Titles, b.bindTitle)
	each(b.Settings, b.bindGlobal)
	each(b.States, b.bindGlobal)
	each(b.Defines, b.bindDefine)
	each(b.Nouns, b.bindNoun)
	each(b.TraitNouns, b.bindTrait)
	// A noun's rules were bound only to check them: each of its traits has its own copy.
	b.rules = slices.DeleteFunc(b.rules, func(rule *model.Rule) bool {
		return slices.ContainsFunc(b.TraitNouns, func(noun *model.Trait) bool { return slices.Contains(noun.Rules, rule) })
	})
	each(b.Traits, b.bindTrait)
	each(b.Sheets, b.bindSheet)
	each(b.Actions, b.bindAction)
	each(b.Tables, b.bindTable)
	each(b.Decks, b.bindDeck)
	each(b.Scenes, b.bindScene)
	for _, on := range b.Program.Ons {
		if rule := b.newScope().hook(on.Hook); rule != nil {
			b.Ons[rule.Event], b.rules = append(b.Ons[rule.Event], rule), append(b.rules, rule)
			b.Heeds[rule.Event] = true
		}
	}
}

func (b *binder) bindTitle(title *model.Title) {
	for _, item := range title.Decl.Body {
		if v, ok := item.(*lang.Value); ok && v.Keyword == "" {
			title.Values[v.Name.Text] = b.plainText(v)
		} else {
			b.misplaced(item, "in a ruleset's heading").WithFix("close the heading's } before it")
		}
	}
	title.About = title.Values["title"]
}

func (b *binder) bindGlobal(global *model.Global) {
	decl := global.Decl
	global.Spec = model.Spec{Name: decl.Name, Pos: decl.Pos, Kind: model.Option}
	allowed := []string{"min", "max", "allowed", "about"}
	if model.IsState(global) {
		global.Kind, allowed = model.State, attributesOf[model.State]
	} else if decl.Value == nil {
		b.errorf(decl.Pos, diag.Syntax, "%s has no value", decl.Name).WithFix("write setting %s = …", decl.Name)
	}
	b.newScope().bindSpec(&global.Spec, decl.Value, decl.Body, model.WithArticle(decl.Noun), allowed)
	if global.Heading.About = global.Spec.About; global.Reset != nil {
		b.Heeds[global.Reset.ID] = true
	}
}

func (b *binder) bindDefine(define *model.Define) {
	if chunk := b.helpers[define]; chunk != nil {
		b.bindHelper(define, chunk)
		return
	}
	s := b.newScope()
	s.size = len(define.Params)
	var defaults []*model.Node
	for slot, param := range b.paramsOf(define.Decl) {
		if param.Value != nil {
			define.Params[slot].Default = s.expr(param.Value)
			defaults = append(defaults, define.Params[slot].Default)
		}
		// A user's formula, patched in, knows nothing of a parameter that the function has gained.
		if b.isBuiltInText(define.Decl.Value.Pos()) || b.Program.ItemOrigin(define.Decl, param.Name) != link.Added {
			s.locals = append(s.locals, &local{name: param.Name, slot: slot, fixed: true})
		}
	}
	body := s.expr(define.Decl.Value)
	body.Extra = append(slices.Clip(body.Extra), defaults...)
	s.finish(define.Body, body)
}

// checkFightRules finds the names that the fight loop calls on.
func (b *binder) checkFightRules() {
	action := func(name string) *model.Action {
		actions := b.Lookup(name, model.Is[*model.Action])
		if len(actions) != 1 {
			return nil
		}
		found, _ := actions[0].(*model.Action)
		if len(found.Params) == 0 || slices.ContainsFunc(found.Params[1:], func(p model.Param) bool { return !p.Optional }) {
			b.errorf(found.Pos, diag.Arguments, "a fight calls %s with one unit", name).WithFix("write action %s(actor)", name)
		}
		return found
	}
	b.Initiative, b.Turn, b.Out = action("initiative"), action("turn"), b.Member("out").Stat
	if b.Initiative != nil && b.Initiative.Slot("order") < 0 && !b.incomplete {
		b.errorf(b.Initiative.Pos, diag.Unknown, "initiative has no step called order").WithFix("add order = …; the highest goes first")
	}
	if found := b.Lookup("round_limit", model.OfNoun("setting")); len(found) == 1 {
		b.RoundLimit, _ = found[0].(*model.Global)
	}
}
