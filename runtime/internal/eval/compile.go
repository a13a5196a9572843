package eval

import (
	"fmt"

	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime/internal/lower"
	"github.com/cowl-lang/cowl/runtime/internal/model"
	"github.com/cowl-lang/cowl/runtime/internal/state"
)

// The forms of compiled code.
type (
	// An Expr gives a value.
	Expr func(*Frame) value.Value
	// A Cond is an Expr that must be true or false.
	Cond func(*Frame) bool
	// A Stmt reports whether the action that it is part of has been stopped.
	Stmt func(*Frame) bool
)

// A Host compiles the nodes that need units.
type Host interface {
	// Expr compiles a Field, Index, Setting, GameState, NamedUnit, SideUnits, Subtotal or Lua.
	Expr(c *Compiler, n *model.Node) Expr
	// Stmt compiles an Assign or a Recast.
	Stmt(c *Compiler, n *model.Node) Stmt
	// Call compiles a call of an action or a sheet.
	Call(c *Compiler, n *model.Node, args []Operand, isUsed bool) Expr
	// WouldRefuse reports whether an action that has yet to start on its body will be refused before any dice.
	WouldRefuse(run *Run) bool
	// Changed is told of each change of state.
	Changed()
	// Admit fails if a value from the embedding program holds anything of another game.
	Admit(v value.Value, pos diag.Pos)
}

// A Compiler makes one thread's closures. The one for odds makes the same closures as the one for play,
// and wraps those that may roll as parts for the Explorer.
type Compiler struct {
	*compiled
	// localsAreSteps is set in a frame whose Steps are its Locals, where an Operand can read either.
	localsAreSteps bool
}

// compiled is the code that a compiler keeps.
type compiled struct {
	t          *Thread
	isForOdds  bool
	routines   []*routine
	defines    map[defineKey]*define
	expansions []*expansion // by the Order of their first rule
	bounds     map[*model.Step][]bound
	fallbacks  map[*model.Node]Stmt
}

func newCompiler(t *Thread, isForOdds bool) *Compiler {
	return &Compiler{compiled: &compiled{
		t: t, isForOdds: isForOdds,
		routines:  make([]*routine, t.Rules.Routines),
		defines:   map[defineKey]*define{},
		bounds:    map[*model.Step][]bound{},
		fallbacks: map[*model.Node]Stmt{},
	}}
}

// IsForOdds reports whether the code runs under an Explorer.
func (c *Compiler) IsForOdds() bool { return c.isForOdds }

// ForPlay returns the compiler of ordinary code for the same frame.
func (c *Compiler) ForPlay() *Compiler { return &Compiler{c.t.Play.compiled, c.localsAreSteps} }

func (c *Compiler) inFrame(localsAreSteps bool) *Compiler {
	return &Compiler{c.compiled, localsAreSteps}
}

// Action compiles an action, or part of one, as package lower or specialize gives it. Only the odds have a use.
func (c *Compiler) Action(action *model.Action, lowered *model.Node, use *model.Use) Stmt {
	return c.inFrame(true).statement(c.rewritten(Body{Node: lowered, Action: action, Use: use}), &liveness{action: action})
}

// Expr compiles an expression.
func (c *Compiler) Expr(n *model.Node) Expr { return c.merging(n, c.unmerged(n)) }

func (c *Compiler) exprs(nodes []*model.Node) []Expr {
	exprs := make([]Expr, len(nodes))
	for i, n := range nodes {
		exprs[i] = c.Expr(n)
	}
	return exprs
}

// unmerged compiles an expression without making it a part for the odds.
func (c *Compiler) unmerged(n *model.Node) Expr {
	if code := c.byTwos(n); code != nil {
		return code
	}
	if n.Op.IsCondition() {
		holds := c.unmergedCond(n)
		return func(f *Frame) value.Value { return value.Bool(holds(f)) }
	}
	slot := n.Slot
	switch n.Op {
	case model.Const, model.Load:
		place := c.Operand(n).place
		return func(*Frame) value.Value { return *place }
	case model.LoadCached:
		cache, cell := &c.t.Cache, lower.PlaceOf(n).Cell
		return func(*Frame) value.Value { return cache.Get(cell) }
	case model.Local:
		return func(f *Frame) value.Value { return f.Locals[slot] }
	case model.StepValue:
		return func(f *Frame) value.Value { return f.Steps[slot] }
	case model.Self:
		return func(f *Frame) value.Value { return f.Self.OrNone() }
	case model.This:
		return func(f *Frame) value.Value { return f.This.OrNone() }
	case model.Pin:
		return func(f *Frame) value.Value { return f.Run.pinAt(slot).Value }
	case model.List:
		return c.list(n)
	case model.Template:
		return c.template(n)
	case model.Collect:
		return c.collect(n)
	case model.Arithmetic:
		return c.arithmetic(n)
	case model.Range:
		return c.numbers(n)
	case model.Conditional:
		return c.conditional(n)
	case model.Let:
		return c.let(n)
	case model.Dice:
		return c.dice(n)
	case model.Call:
		return c.call(n, true)
	case model.Bounded:
		return c.bounded(n)
	case model.Rounded:
		return c.rounded(n)
	case model.Modified:
		return c.modified(n)
	case model.Unmodified:
		return func(f *Frame) value.Value { return f.formula(f) }
	case model.Modifier:
		return c.modifier(n)
	case model.Strongest:
		return c.strongest(n)
	case model.Settled:
		return c.settled(n)
	case model.ForOdds:
		coder, _ := n.Ref.(Coder)
		return coder.Code(c, n)
	case model.InRule:
		return c.watchedAmount(n, c.inRule(n))
	case model.Field, model.Index, model.Setting, model.GameState, model.NamedUnit, model.SideUnits, model.Subtotal, model.Lua:
		return c.t.Host.Expr(c, n)
	}
	panic(fmt.Sprintf("op %d is not an expression that can be compiled", n.Op))
}

func (c *Compiler) conditional(n *model.Node) Expr {
	holds, then, otherwise := c.Cond(n.Kids[0]), c.Operand(n.Kids[1]), c.Operand(n.Kids[2])
	return func(f *Frame) value.Value {
		if holds(f) {
			return then.In(f)
		}
		return otherwise.In(f)
	}
}

func (c *Compiler) let(n *model.Node) Expr {
	last := len(n.Kids) - 1
	set, result := c.sequence(n.Kids[:last], &liveness{keepsAll: true}), c.Operand(n.Kids[last])
	return func(f *Frame) value.Value {
		set(f)
		return result.In(f)
	}
}

// An Operand is an expression that, if it is only a step, a variable or a value in a fixed place, is read without
// a call. Most are.
type Operand struct {
	code  Expr
	place *value.Value
	slot  int
}

// OperandAt returns an operand that reads a fixed place.
func OperandAt(place *value.Value) Operand { return Operand{place: place} }

// Operand compiles an expression.
func (c *Compiler) Operand(n *model.Node) Operand {
	switch {
	case n.Op == model.StepValue || n.Op == model.Local && c.localsAreSteps:
		return Operand{slot: n.Slot}
	case n.Op == model.Const:
		return Operand{place: new(c.constant(n.Value))}
	case n.Op == model.Load:
		return Operand{place: &lower.PlaceOf(n).Slot.Value}
	}
	return Operand{code: c.Expr(n)}
}

// Operands compiles several expressions.
func (c *Compiler) Operands(nodes []*model.Node) []Operand {
	operands := make([]Operand, len(nodes))
	for i, n := range nodes {
		operands[i] = c.Operand(n)
	}
	return operands
}

// In returns the operand's value in a frame.
func (o Operand) In(f *Frame) value.Value { return o.read(o.code, f) }

// read takes the code as a parameter, since Go then counts the call as cheap enough to inline around.
func (o Operand) read(code Expr, f *Frame) value.Value {
	if code != nil {
		return code(f)
	}
	if o.place != nil {
		return *o.place
	}
	return f.Steps[o.slot]
}

// constant interns a text, unless it is one whose identity says whose thing it names.
func (c *Compiler) constant(v value.Value) value.Value {
	if v.Kind() == value.KindText && !c.t.Rules.BuiltInTexts[v] {
		return c.t.Intern(v)
	}
	return v
}

// A Pair is an operator or a call with its two operands.
type Pair struct {
	Left, Right Operand
	Node        *model.Node
	*Thread
}

// Pair compiles the first two parts of a node.
func (c *Compiler) Pair(n *model.Node) *Pair {
	return &Pair{c.Operand(n.Kids[0]), c.Operand(n.Kids[1]), n, c.t}
}

// A routine is a compiled formula, or a hook's statements.
type routine struct {
	*model.Routine
	value      Expr
	block      Stmt
	readsSteps bool
}

func (c *Compiler) routine(bound *model.Routine) *routine {
	if bound.ID >= 0 && c.routines[bound.ID] != nil {
		return c.routines[bound.ID]
	}
	r := &routine{Routine: bound, readsSteps: model.Reads(bound.Body, model.StepValue) != nil}
	inner := c.inFrame(!r.readsSteps)
	body := c.rewritten(Body{Node: bound.Body})
	if bound.Body.Op == model.Block {
		r.block = inner.statement(body, &liveness{})
	} else {
		r.value = inner.Expr(body)
	}
	if bound.ID >= 0 {
		c.routines[bound.ID] = r
	}
	return r
}

// enterRoutine starts a frame for a routine of a unit or a copy. run is the action whose steps it sees, or nil.
func (t *Thread) enterRoutine(r *routine, self *state.Unit, this *state.Held, run *Run) *Frame {
	f := t.Enter(r.Locals, &r.Body.Pos)
	f.Self, f.This, f.Run = self, this, run
	if r.readsSteps {
		f.Steps = run.Frame.Locals
	}
	return f
}

// formula works out a routine that may have only the allowed effects. args are its first locals.
func (t *Thread) formula(bound *model.Routine, allowed model.Effects, self *state.Unit, this *state.Held, run *Run, args ...value.Value) value.Value {
	if bound.Body.Op == model.Const {
		return bound.Body.Value
	}
	compiler := t.Compiler
	if allowed == 0 {
		compiler = t.Play // what is steady may be cached, and so must leave no choices on the Explorer's path
	}
	r := compiler.routine(bound)
	f := t.enterRoutine(r, self, this, run)
	copy(f.Locals, args)
	forbidden, outer := t.Forbidden, t.Compiler
	t.Forbidden, t.Compiler = forbidden|model.Unsteady&^allowed, compiler
	v := r.value(f)
	t.Forbidden, t.Compiler = forbidden, outer
	t.Leave()
	return v
}

// Steady works out a formula that never rolls, asks or changes anything. A nil formula is none.
func (t *Thread) Steady(bound *model.Routine, self *state.Unit, this *state.Held, args ...value.Value) value.Value {
	if bound == nil {
		return value.Value{}
	}
	return t.formula(bound, 0, self, this, nil, args...)
}

// Free works out a formula that belongs to no unit and may do anything.
func (t *Thread) Free(bound *model.Routine) value.Value {
	return t.formula(bound, model.Unsteady, nil, nil, nil)
}

// Prepare compiles typed code. The locals that a run returns are good until the thread next runs anything.
func (t *Thread) Prepare(code *model.Code, variables []value.Value) func() (result value.Value, locals []value.Value) {
	live := &liveness{isTyped: true}
	live.after.Add(code.Result)
	body := t.Compiler.inFrame(true).statement(t.Compiler.rewritten(Body{Node: code.Body, Typed: code}), live)
	return func() (value.Value, []value.Value) {
		f := t.Enter(code.Locals, &code.Body.Pos)
		copy(f.Locals, variables)
		body(f)
		t.Leave()
		return f.Locals[code.Result], f.Locals
	}
}
