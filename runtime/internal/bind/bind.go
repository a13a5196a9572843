// Package bind resolves every name of a linked program, checks what can be checked without running it,
// and gives each value a slot.
package bind

import (
	"iter"
	"slices"

	"github.com/cowl-lang/cowl/lang"
	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/runtime/internal/analysis"
	"github.com/cowl-lang/cowl/runtime/internal/link"
	"github.com/cowl-lang/cowl/runtime/internal/lint"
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
	ruleCount   int
	traitTracks map[string]bool
	usersThings []model.Declared
	mentions    lint.Mentions
}

// A binder makes rules, or binds typed code against finished ones, which it then only reads.
type binder struct {
	*Bound
	mentions lint.Mentions // of what this binder has bound
	faults   diag.List
	// warnings are kept apart until the end, because the binder detects a failure by comparing len(faults).
	warnings diag.List
	// incomplete is set when something was left unbound without a fault, because an earlier stage has reported it.
	incomplete bool
	forTyped   bool // it binds typed code, whose routines get no ID

	namesIn     map[*link.Decl]map[*lang.Name]bool // caches namesFromOutside
	formulas    map[lang.Expr]*sharedFormula       // caches bindShared
	members     map[string]*model.Member           // caches memberAt
	prepared    map[string]field                   // caches addField
	selfReaders map[*lang.Value]bool               // caches readsItself
	helpers     map[*model.Define]*luahook.Chunk
	facetNoun   *model.Trait
	statsByName map[string]*model.Stat
	budget      link.Budget

	firstRoutine    int // the ID of the first routine that this binder makes
	routines        []*model.Routine
	rules           []*model.Rule
	restrictions    []analysis.Restriction
	uncheckedFields []*lang.Name
	addedSteps      []lint.AddedStep
}

// Bind resolves a program. hosted are functions that the embedding program adds.
// The rules may be run only if the diagnostics are all warnings.
func Bind(program *link.Program, budget link.Budget, hosted []*model.BuiltIn) (*Bound, diag.List) {
	rules := &Bound{
		Rules:       &model.Rules{Program: program, Limits: budget.Limits},
		declared:    map[*link.Decl]model.Declared{},
		traitTracks: map[string]bool{},
	}
	b := newBinder(rules, budget)
	rules.mentions = b.mentions
	b.declareAll(hosted)
	b.bindAll()
	b.report(analysis.InferEffects(b.routines, b.firstRoutine, b.restrictions))
	b.orderRules()
	b.Points = analysis.AttachRules(b.Actions, b.rules, budget)
	b.checkRemainingFields()
	b.report(analysis.CheckGrants(b.Rules))
	b.report(analysis.CheckCycles(b.Rules, budget))
	b.report(analysis.CheckSheetCycles(b.Sheets, budget))
	b.report(analysis.FindCalledOn(b.Rules, b.incomplete))
	if !b.faults.Failed() && !b.incomplete {
		b.report(lint.Unread(b.Rules, b.mentions, b.addedSteps, len(b.faults)))
		b.checkSuspects(b.Sheets, b.Traits)
		b.EagerSheets = analysis.EagerSheets(nil, b.Sheets, budget)
	}
	return rules, append(b.faults, b.warnings...)
}

func newBinder(rules *Bound, budget link.Budget) *binder {
	return &binder{
		Bound:        rules,
		budget:       budget,
		firstRoutine: rules.Routines,
		mentions:     lint.NewMentions(),
		members:      map[string]*model.Member{},
		prepared:     map[string]field{},
		selfReaders:  map[*lang.Value]bool{},
		namesIn:      map[*link.Decl]map[*lang.Name]bool{},
		formulas:     map[lang.Expr]*sharedFormula{},
		helpers:      map[*model.Define]*luahook.Chunk{},
	}
}

// orderRules numbers the rules that this binder has made, after any that there were.
func (b *binder) orderRules() {
	analysis.OrderRules(b.rules, b.ruleCount)
	b.ruleCount += len(b.rules)
}

// checkSuspects lints the routines and rules that this binder has made, and the sheets and traits given.
func (b *binder) checkSuspects(sheets []*model.Sheet, traits []*model.Trait) {
	batch := lint.Batch{Routines: b.routines, Rules: b.rules, Sheets: sheets, Traits: traits, Mentions: b.mentions}
	batch.EarlierTexts = b.Bound.mentions.Texts
	b.report(lint.Suspects(b.Rules, batch, b.budget))
}

func (b *binder) errorf(pos diag.Pos, code diag.Code, format string, args ...any) *diag.Diagnostic {
	fault := diag.New(pos, code, format, args...)
	b.faults = append(b.faults, fault)
	return fault
}

func (b *binder) report(faults diag.List) { b.faults = append(b.faults, faults...) }

func (b *binder) reportAt(err error, pos diag.Pos) {
	for _, fault := range diag.All(err) {
		b.faults = append(b.faults, diag.From(fault, pos))
	}
}

// missing reports an unknown name, unless an earlier error explains it.
// It always returns a diagnostic, so that the caller can add a fix without checking.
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

func each[T any](things []T, do func(T)) {
	for _, thing := range things {
		do(thing)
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
		rule := b.newDeclBinder(surroundings{}).newRuleBinder().hook(on.Hook)
		if rule != nil {
			b.Ons[rule.Event] = append(b.Ons[rule.Event], rule)
			b.rules = append(b.rules, rule)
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
		global.Kind = model.State
		allowed = attributesOf[model.State]
	} else if decl.Value == nil {
		b.errorf(decl.Pos, diag.Syntax, "%s has no value", decl.Name).WithFix("write setting %s = …", decl.Name)
	}
	b.newDeclBinder(surroundings{}).bindSpec(&global.Spec, decl.Value, decl.Body, model.WithArticle(decl.Noun), allowed)
	global.Heading.About = global.Spec.About
	if global.Reset != nil {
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
		// A formula that a user patched in cannot see a parameter that the built-in function gained later.
		if b.Program.IsBuiltInText(define.Decl.Value.Pos()) || b.Program.ItemOrigin(define.Decl, param.Name) != link.Added {
			s.locals = append(s.locals, &local{name: param.Name, slot: slot, fixed: true})
		}
	}
	body := s.expr(define.Decl.Value)
	body.Extra = append(slices.Clip(body.Extra), defaults...)
	s.finish(define.Body, body)
}
