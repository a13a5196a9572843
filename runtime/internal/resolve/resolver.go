// Package resolve is the core resolver. It takes actions, lists moves, fires events, and joins the language to the units.
package resolve

import (
	"context"
	"fmt"
	"math"

	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime/internal/blame"
	"github.com/cowl-lang/cowl/runtime/internal/chance"
	"github.com/cowl-lang/cowl/runtime/internal/dealing"
	"github.com/cowl-lang/cowl/runtime/internal/eval"
	"github.com/cowl-lang/cowl/runtime/internal/lazy"
	"github.com/cowl-lang/cowl/runtime/internal/luahook"
	"github.com/cowl-lang/cowl/runtime/internal/memo"
	"github.com/cowl-lang/cowl/runtime/internal/model"
	"github.com/cowl-lang/cowl/runtime/internal/state"
	"github.com/cowl-lang/cowl/runtime/internal/stats"
	"github.com/cowl-lang/cowl/runtime/internal/units"
)

// A Resolver runs one game. It belongs to one goroutine.
type Resolver struct {
	*eval.Thread
	Stats *stats.Reader
	Units *units.Keeper
	// Ask answers a choice. If it is nil, the default stands.
	Ask func(Question) (value.Value, error)
	// Steer, if it is set, is shown each list of moves that the rules' turn makes, and returns those to choose from.
	Steer func(u *state.Unit, moves value.Value) value.Value
	// SpecialisesQuestions has specialised code keep its questions, so that it can run though they are answered.
	// It must be set before anything is specialised.
	SpecialisesQuestions bool

	tuning  Tuning
	actions []*action // by ID, each made when first needed
	specialiser
	members    map[string]*model.Member // that texts have named
	sandbox    *luahook.Sandbox
	topics     map[diag.Pos]string // of each ask whose question is written out there
	spendings  map[*model.Rule]*spending
	round      *memo.Cell
	roundReads int // how often game.round has been read
}

// Tuning changes how quickly a game runs, and never what comes of it. Only tests change it.
type Tuning struct {
	// IsPlain caches nothing and specialises nothing. Such a game is the oracle that the tests compare all others with.
	IsPlain bool
	// HasPlainOdds finds odds by going through every roll, with none of the methods that save work.
	HasPlainOdds bool
	// SpecialiseAfter is how often two profiles must take an action before it is specialised for them.
	SpecialiseAfter int
}

// DefaultTuning specialises an action once running it has taken about as long as specialising will.
var DefaultTuning = Tuning{SpecialiseAfter: 40}

// New returns a resolver at the start of a game.
func New(rules *model.Rules, source *chance.Source, tuning Tuning) *Resolver {
	r := &Resolver{
		tuning:    tuning,
		actions:   make([]*action, len(rules.Actions)),
		topics:    map[diag.Pos]string{},
		spendings: map[*model.Rule]*spending{},
	}
	r.Thread = eval.NewThread(rules, source, host{r})
	r.Cache.IsOff, r.Profiles.ReusesNone = tuning.IsPlain, tuning.IsPlain
	r.Blame = func(fault *diag.Diagnostic) { blame.Fault(r.Thread, fault) }
	r.HasPlainOdds = tuning.HasPlainOdds
	dealing.Install(r.Thread)
	lazy.Install(r.Thread)
	r.Stats = stats.NewReader(r.Thread)
	r.Units = units.NewKeeper(r.Stats)
	provide := func(id model.BuiltInID, builtin func(*Resolver, eval.Call) value.Value) {
		r.Builtins[id] = func(c eval.Call) value.Value { return builtin(r, c) }
	}
	provide(model.FnIs, is)
	provide(model.FnSpend, spend)
	provide(model.FnAsk, ask)
	provide(model.FnFire, fire)
	provide(model.FnMoves, moves)
	provide(model.FnTake, take)
	provide(model.FnAgain, again)
	provide(model.FnExtra, extra)
	provide(model.FnThisMove, thisMove)
	r.Forms[model.FnAsk] = r.compileAsk
	r.Forms[model.FnCan] = r.compileCan
	return r
}

// Evaluate runs one whole evaluation, with a fresh budget. If it fails, the game is as it was.
func (r *Resolver) Evaluate(ctx context.Context, do func()) error {
	return r.Thread.Evaluate(ctx, func() {
		r.Units.Start(ctx)
		do()
	})
}

// host is the resolver as its thread sees it.
type host struct{ *Resolver }

func (h host) Expr(c *eval.Compiler, n *model.Node) eval.Expr {
	r := h.Resolver
	switch n.Op {
	case model.Field:
		return r.compileField(c, n)
	case model.Index:
		return r.compileIndex(c, n)
	case model.Lua:
		return r.compileLua(c, n)
	case model.Setting:
		global := n.Global()
		return func(*eval.Frame) value.Value { return r.Stats.Setting(global) }
	case model.GameState:
		global := n.Global()
		return func(*eval.Frame) value.Value { return r.Stats.GameState(global) }
	case model.NamedUnit:
		sheet := n.Sheet()
		return func(*eval.Frame) value.Value { return r.Units.Unit(sheet).Value }
	case model.SideUnits:
		return func(*eval.Frame) value.Value { return r.Units.Side(n.Value) }
	case model.Subtotal:
		return func(f *eval.Frame) value.Value { return r.Stats.Subtotal(f.This, n.Pos) }
	}
	panic(fmt.Sprintf("op %d is not an expression that the resolver compiles", n.Op))
}

func (h host) Stmt(c *eval.Compiler, n *model.Node) eval.Stmt {
	if n.Op == model.Assign {
		return h.compileAssign(c, n)
	}
	return func(f *eval.Frame) bool {
		h.findUnits(f.Run)
		return false
	}
}

func (h host) Call(c *eval.Compiler, n *model.Node, args []eval.Operand, isUsed bool) eval.Expr {
	switch {
	case n.Action() == nil:
		return h.compileBuild(n, args)
	case isUsed:
		return h.compileActionCall(c, n, args, wholeRecord)
	}
	return h.compileActionCall(c, n, args, noResult)
}

func (h host) Changed()                          { h.Units.Changed() }
func (h host) Admit(v value.Value, pos diag.Pos) { h.admit(v, pos) }

// compileBuild compiles a call of a sheet, which builds a fresh unit.
func (r *Resolver) compileBuild(n *model.Node, operands []eval.Operand) eval.Expr {
	sheet, _ := n.Site().Callee.(*model.Sheet)
	args := eval.ArgumentsOf(n, operands)
	return func(f *eval.Frame) value.Value {
		var name value.Value
		var given []value.Value
		for i := range args {
			if arg := &args[i]; arg.Place == model.Open {
				name = value.Text(arg.In(f).Filled())
			} else {
				given = append(given, r.Rules.Stats[arg.Place].Value, arg.In(f))
			}
		}
		return r.Units.Build(sheet, name, given, n.Pos).Value
	}
}

// NeverSpecialise has a game that has not begun run all of its actions as they are written.
func (r *Resolver) NeverSpecialise() { r.tuning.SpecialiseAfter = math.MaxInt }
