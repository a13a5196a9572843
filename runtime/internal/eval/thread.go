// Package eval runs code. It compiles each node to a closure, the first time that a game needs it, and has the frames
// that those run in. It knows the language, dice, tables and rules; a Host gives it the nodes that read or change units.
package eval

import (
	"context"
	"slices"
	"strings"

	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/limit"
	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime/internal/chance"
	"github.com/cowl-lang/cowl/runtime/internal/derived"
	"github.com/cowl-lang/cowl/runtime/internal/memo"
	"github.com/cowl-lang/cowl/runtime/internal/model"
	"github.com/cowl-lang/cowl/runtime/internal/odds"
	"github.com/cowl-lang/cowl/runtime/internal/state"
	"github.com/cowl-lang/cowl/runtime/internal/trace"
)

// A Thread runs the code of one game. It belongs to one goroutine.
type Thread struct {
	state.World
	Mode
	Cache    memo.Cache
	Profiles derived.Maker

	Rules  *model.Rules
	Meter  *limit.Meter
	Chance *chance.Source

	// Play compiles ordinary code. The compiler for odds is made when it is first needed.
	Play    *Compiler
	forOdds *Compiler
	// Builtins and Forms carry out the built-ins that need a game. Each package adds its own.
	Builtins [model.BuiltInCount]Builtin
	Forms    [model.BuiltInCount]Form
	Host     Host
	// Blame is given each fault as it is raised, while the calls that led to it are still under way. It may reword it.
	Blame func(*diag.Diagnostic)

	// Watcher is nil unless someone is counting how often each rule applies.
	Watcher Watcher

	stacks
	Warnings Warnings
	// RewriteForOdds is given each body before the odds compile it. HasPlainOdds turns that off, with every other method.
	RewriteForOdds func(Body) *model.Node
	HasPlainOdds   bool
	// OddsUsage counts the uses of each method of the odds, in all questions.
	OddsUsage odds.Usage
	dice      diceState
	texts     map[string]value.Value
	shapes    map[string]*value.Shape // of the records that the rules make

	// Where is the typed statement being run.
	Where     diag.Pos
	startMark int // of the journal, when the evaluation began
	// forgotAt is what Profiles.ReadsGrown was when the odds first cleared a step, or -1.
	forgotAt    int
	cellsFilled int // how many table cells with formulas have been worked out
}

// A Mode is how code is being run. A fault puts it back as it was, so code that changes it need not allow for one.
type Mode struct {
	// Compiler is the one whose code is running.
	Compiler *Compiler
	// Trace is nil unless someone is listening.
	Trace *trace.Recorder
	// Explorer is nil unless odds are being worked out.
	Explorer *odds.Explorer
	// Run is the innermost action under way, or nil.
	Run *Run
	// Forbidden are the effects that would be a fault. Forbidding Opaque rules out all that should not be done
	// on a guess: Lua, the host's functions, odds, and making a unit.
	Forbidden model.Effects

	Pricing Pricing
	Staging *Staging
	// IsBuilding is set while a unit is being made, when no other can have changed.
	IsBuilding bool
	// IsRehearsing is set while a move is being tried out. Every way that it can go is explored by EveryWay, if need be.
	IsRehearsing bool
	EveryWay     *odds.Explorer

	// Plan is nil unless odds are being worked out, here or further out.
	Plan *odds.Plan
}

// A Pricing says what kind of price is being worked out.
type Pricing uint8

// The kinds of price.
const (
	NotPricing Pricing = iota
	// PricingBought is for what a sheet pays for. It sees the copies that came with the sheet, removed or not.
	PricingBought
	// PricingApplied is for a copy that play has given. It sees the copies that are held, and their tracks and states.
	PricingApplied
)

// A Staging is a copy whose facets are being priced, and the subtotal that they see.
type Staging struct {
	Held     *state.Held
	Subtotal value.Value
}

// NewThread returns a thread at the start of a game.
func NewThread(rules *model.Rules, source *chance.Source, host Host) *Thread {
	t := &Thread{
		World:    *state.NewWorld(rules),
		Profiles: derived.NewMaker(rules),
		Rules:    rules,
		Meter:    limit.NewMeter(context.Background(), rules.Limits),
		Chance:   source,
		Host:     host,
		texts:    map[string]value.Value{},
		forgotAt: -1,
	}
	t.Cache = memo.New(&t.Journal)
	t.Play = newCompiler(t, false)
	t.Compiler = t.Play
	t.dice.roller.Source, t.dice.roller.Meter = source, t.Meter
	const bytesPerWrite = 64 // with the room that the journal takes to grow
	t.Meter.Held = func() int { return bytesPerWrite * (t.Mark() - t.startMark) }
	provideBuiltins(t)
	return t
}

// UsesCache reports whether steady values may come from the cache. A trace shows their working, and a price sees others.
func (t *Thread) UsesCache() bool { return t.Trace == nil && t.Pricing == NotPricing }

// Cached returns a cell's value, in any mode. The cell, and those that it depends on, are worked out as in play, untraced.
func (t *Thread) Cached(cell *memo.Cell) value.Value {
	if t.UsesCache() {
		return t.Cache.Get(cell)
	}
	recorder, pricing := t.Trace, t.Pricing
	t.Trace, t.Pricing = nil, NotPricing
	v := t.Cache.Get(cell)
	t.Trace, t.Pricing = recorder, pricing
	return v
}

// ProfileOf returns a unit's profile, and notes that the value being cached depends on it.
func (t *Thread) ProfileOf(u *state.Unit) *derived.Profile {
	p, _ := t.Cache.Read(&u.Profile).Thing().(*derived.Profile)
	return p
}

// Intern returns the one value that stands for a text in this game, so that equal ones compare as quickly as numbers.
func (t *Thread) Intern(v value.Value) value.Value {
	text := v.Filled()
	known, ok := t.texts[text]
	if !ok {
		known = value.Text(text)
		t.texts[text] = known
	}
	return known
}

// Scene returns the units of the fight, dismissed ones too. Outside a fight, it is those of the actions under way.
func (t *Thread) Scene() []value.Value {
	units, _ := t.Cache.Read(&t.Fight.Units).AsList()
	if t.Fighting() {
		return units
	}
	t.Cache.Volatile()
	var scene []value.Value
	for r := t.Run; r != nil; r = r.Outer {
		for _, u := range []*state.Unit{r.Target, r.Actor} {
			if u != nil {
				others := slices.DeleteFunc(scene, func(v value.Value) bool { return v == u.Value })
				scene = slices.Insert(others, 0, u.Value)
			}
		}
	}
	return scene
}

// FirstAttacker returns the actor of the outermost action under way that has a target, or nil.
func (t *Thread) FirstAttacker() *state.Unit {
	var first *state.Unit
	for r := t.Run; r != nil; r = r.Outer {
		if r.Actor != nil && r.Target != nil {
			first = r.Actor
		}
	}
	return first
}

// IsAway reports whether a unit has been dismissed.
func (t *Thread) IsAway(u *state.Unit) bool {
	return t.Cache.Read(&u.Slots[state.UnitAway]) == value.Bool(true)
}

// NewRecorder returns a recorder whose work counts against the evaluation.
func (t *Thread) NewRecorder() *trace.Recorder {
	return &trace.Recorder{Spend: func(steps int) { t.Check(t.Meter.Spend(steps)) }}
}

// Note adds words to the trace, if there is one.
func (t *Thread) Note(words ...string) {
	if t.Trace != nil {
		t.Trace.Add(&trace.Node{Kind: trace.Note, Label: strings.Join(words, " ")})
	}
}

// Announce adds a sentence to the trace, if there is one, that every telling includes.
func (t *Thread) Announce(words ...string) {
	if t.Trace != nil {
		t.Trace.Add(&trace.Node{Kind: trace.News, Label: strings.Join(words, " ") + "."})
	}
}

// Quietly runs do with the trace off.
func Quietly[T any](t *Thread, do func() T) T {
	recorder := t.Trace
	t.Trace = nil
	result := do()
	t.Trace = recorder
	return result
}
