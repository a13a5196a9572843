package resolve

import (
	"slices"
	"strings"

	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/limit"
	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime/internal/model"
	"github.com/cowl-lang/cowl/runtime/internal/state"
)

// The forms of compiled code.
type (
	expr func(*frame) value.Value
	cond func(*frame) bool
	// A stmt reports whether the action that it is part of has been stopped.
	stmt func(*frame) bool
)

// A compiler makes and keeps one machine's closures. The one for odds makes the same closures as the one for play,
// and wraps those that may roll as parts for the Explorer.
type compiler struct {
	m         *Machine
	forOdds   bool
	routines  []*routine
	actions   []*action
	inlining  int  // how many defines deep
	ownsSteps bool // see inOwnFrame
}

func newCompiler(m *Machine, forOdds bool) *compiler {
	return &compiler{m: m, forOdds: forOdds, routines: make([]*routine, m.Rules.Routines), actions: make([]*action, len(m.Rules.Actions))}
}

// A routine is a compiled formula, or a hook's statements.
type routine struct {
	*model.Routine
	frames
	value  expr
	block  stmt
	opaque bool

	runs     heat // of a handler that is nobody's
	tailored *seam
}

func (c *compiler) routine(bound *model.Routine) *routine {
	if bound.ID >= 0 && c.routines[bound.ID] != nil {
		return c.routines[bound.ID]
	}
	return c.newRoutine(bound)
}

func (c *compiler) newRoutine(bound *model.Routine) *routine {
	body := bound.Body
	r := &routine{Routine: bound, frames: frames{locals: bound.Locals}, opaque: body.Effects&model.Opaque != 0}
	if body.Op == model.Block {
		r.block = c.statement(body, &liveness{})
	} else {
		r.value = c.expr(body)
	}
	if bound.ID >= 0 {
		c.routines[bound.ID] = r
	}
	return r
}

// work runs a formula that may have only the allowed effects. under is the action that it reads the steps of, or nil.
func (m *Machine) work(bound *model.Routine, allowed model.Effects, self *state.Unit, this *state.Held, under *run) value.Value {
	if bound.Body.Op == model.Const {
		return bound.Body.Value
	}
	code := m.code
	if allowed == 0 {
		// What is steady may be cached, and so must leave no choices on the Explorer's path.
		code = m.plain
	}
	r := code.routine(bound)
	f := m.enter(&r.frames, &r.Body.Pos)
	if f.self, f.this, f.run = self, this, under; under != nil {
		f.steps = under.steps
	}
	var v value.Value
	if r.opaque {
		forbidden, outer := m.forbidden, m.code
		m.forbidden, m.code = forbidden|anyEffect&^allowed, code
		v = r.value(f)
		m.forbidden, m.code = forbidden, outer
	} else {
		v = r.value(f)
	}
	m.leave()
	return v
}

const anyEffect = model.Rolls | model.Asks | model.Changes

// anyChange marks code that changes the state, or that may.
const anyChange = model.Changes | model.Opaque

// Steady works out a formula that never rolls, asks or changes anything. A nil formula is none.
func (m *Machine) Steady(bound *model.Routine, self *state.Unit, this *state.Held) value.Value {
	if bound == nil {
		return value.Value{}
	}
	return m.work(bound, 0, self, this, nil)
}

// Free works out a formula that belongs to no unit and may do anything.
func (m *Machine) Free(bound *model.Routine) value.Value {
	return m.work(bound, anyEffect, nil, nil, nil)
}

func (c *compiler) exprs(nodes []*model.Node) []expr {
	exprs := make([]expr, len(nodes))
	for i, n := range nodes {
		exprs[i] = c.expr(n)
	}
	return exprs
}

func (c *compiler) expr(n *model.Node) expr { return c.merging(n, c.bare(n)) }

// merging makes a part of an expression that may roll, unless it is a single roll already, or changes a step as redo does:
// the outcomes of an expression have no room for steps.
func (c *compiler) merging(n *model.Node, code expr) expr {
	if !c.merges(n) {
		return code
	}
	m := c.m
	if onlyRolls(n) {
		return func(f *frame) value.Value {
			cells := m.cellsFilled
			return m.Explorer.MergeOnce(n, func() value.Value { return code(f) }, func() bool { return m.cellsFilled == cells })
		}
	}
	return func(f *frame) value.Value { return m.Explorer.Merge(func() value.Value { return code(f) }) }
}

func (c *compiler) merges(n *model.Node) bool {
	return c.forOdds && n.Effects&model.Rolls != 0 && (n.Op != model.Dice || len(n.Kids) > 0) && !n.Calls(model.FnPool, model.FnPick, model.FnDraw, model.FnRedo)
}

func (c *compiler) bare(n *model.Node) expr {
	if code := c.byTwos(n); code != nil {
		return code
	}
	m, slot := c.m, n.Slot
	switch n.Op {
	case model.Const:
		v := c.constant(n.Value)
		return func(*frame) value.Value { return v }
	case model.Local:
		return func(f *frame) value.Value { return f.locals[slot] }
	case model.StepValue:
		return func(f *frame) value.Value { return f.steps[slot] }
	case model.Self:
		return func(f *frame) value.Value { return f.self.OrNone() }
	case model.This:
		return func(f *frame) value.Value { return f.this.OrNone() }
	case model.Subtotal:
		return func(f *frame) value.Value { return m.subtotal(f.this, n.Pos) }
	case model.Setting:
		return c.setting(n)
	case model.GameState:
		global := n.Global()
		return func(*frame) value.Value { return m.GameState(global) }
	case model.NamedUnit:
		sheet := n.Sheet()
		return func(*frame) value.Value { return m.Unit(sheet).Value }
	case model.SideUnits:
		return func(*frame) value.Value { return m.side(n.Value) }
	case model.Field:
		return c.field(n)
	case model.Index:
		return c.index(n)
	case model.List:
		return c.list(n)
	case model.Template:
		return c.template(n)
	case model.Collect:
		return c.collect(n)
	case model.Not, model.And, model.Or, model.Comparison, model.Contains:
		holds := c.bareCond(n)
		return func(f *frame) value.Value { return value.Bool(holds(f)) }
	case model.Arithmetic:
		return c.arithmetic(n)
	case model.Range:
		return c.numbers(n)
	case model.Conditional:
		return c.conditional(n)
	case model.Dice:
		return c.dice(n)
	case model.Lua:
		return c.lua(n)
	case model.Compiled:
		return c.operand(n).asExpr()
	default:
		return c.call(n, true)
	}
}

// constant returns the same value for each text of one spelling, so that equal ones compare as quickly as numbers.
func (c *compiler) constant(v value.Value) value.Value {
	if v.Kind() == value.KindText && c.m.Rules.NameIn(v) == v.Filled() {
		return c.m.Intern(v)
	}
	return v
}

// Intern returns the one value that stands for a text in this game.
func (m *Machine) Intern(v value.Value) value.Value {
	text := v.Filled()
	known, ok := m.texts[text]
	if !ok {
		known = value.Text(text)
		m.texts[text] = known
	}
	return known
}

func (c *compiler) setting(n *model.Node) expr {
	m := c.m
	global := n.Global()
	if body := global.Default.Body; body.Op == model.Const && global.Min == nil && global.Max == nil {
		return c.bare(body)
	}
	return func(*frame) value.Value { return m.Setting(global) }
}

func (c *compiler) list(n *model.Node) expr {
	m, items := c.m, c.operands(n.Kids)
	var last value.Value
	return func(f *frame) value.Value {
		start := len(m.gathered)
		for i := range items {
			v := items[i].in(f)
			m.gathered = append(m.gathered, v)
		}
		return m.takeList(start, &last, &n.Pos)
	}
}

// takeList makes a list of what has been gathered since start. If that is the same as last, it is last.
func (m *Machine) takeList(start int, last *value.Value, pos *diag.Pos) value.Value {
	items := m.gathered[start:]
	m.gathered = m.gathered[:start]
	old, _ := last.AsList()
	same := len(old) == len(items) && !last.IsNone()
	for i := 0; same && i < len(items); i++ {
		same = old[i] == items[i]
	}
	switch {
	case same:
	case len(items) == 1 && state.AsUnit(items[0]) != nil:
		*last = state.AsUnit(items[0]).Alone
	default:
		*last = m.newList(slices.Clone(items), *pos)
	}
	return *last
}

func (m *Machine) newList(items []value.Value, pos diag.Pos) value.Value {
	m.checkAt(pos, m.Meter.MakeList(len(items)))
	return m.sized(value.List(items...), pos)
}

// sized keeps lists of lists within bounds, which would otherwise double in size with each step.
func (m *Machine) sized(v value.Value, pos diag.Pos) value.Value {
	switch items, depth := v.Extent(); {
	case items > m.Meter.Limits.Items:
		m.Fail(pos, limit.Exceeded(m.Meter.Limits.Items, "items in a list"))
	case depth > m.Meter.Limits.Nesting:
		m.Fail(pos, limit.Exceeded(m.Meter.Limits.Nesting, "lists inside one another"))
	}
	return v
}

func (c *compiler) template(n *model.Node) expr {
	m, parts := c.m, c.exprs(n.Kids)
	return func(f *frame) value.Value {
		var text strings.Builder
		for _, part := range parts {
			v := part(f)
			m.spendOnNumber(v, &n.Pos)
			if text.WriteString(v.Filled()); text.Len() > m.Meter.Limits.Items {
				break
			}
		}
		m.checkAt(n.Pos, m.Meter.MakeText(text.Len()))
		return value.Text(text.String())
	}
}

func (c *compiler) numbers(n *model.Node) expr {
	m, bounds := c.m, c.bounds(n)
	var last value.Value
	var lastFirst int64
	return func(f *frame) value.Value {
		first, count := bounds(f)
		if items, _ := last.AsList(); last.IsNone() || first != lastFirst || int64(len(items)) != count {
			m.checkAt(n.Pos, m.Meter.MakeList(int(min(count, int64(m.Meter.Limits.Items)+1))))
			items = make([]value.Value, count)
			for i := range items {
				items[i] = value.Int(first + int64(i))
			}
			last, lastFirst = value.List(items...), first
		}
		return last
	}
}

// bounds compiles a range to its first number and how many it has.
func (c *compiler) bounds(n *model.Node) func(*frame) (first, count int64) {
	m, from, to := c.m, c.expr(n.Kids[0]), c.expr(n.Kids[1])
	return func(f *frame) (first, count int64) {
		first = m.whole(from(f), n.Kids[0].Pos)
		last := m.whole(to(f), n.Kids[1].Pos)
		if last < first {
			return first, 0
		}
		if count = last - first + 1; count <= 0 {
			m.Fail(n.Pos, limit.Exceeded(m.Meter.Limits.Items, "items in a list"))
		}
		return first, count
	}
}

func (m *Machine) whole(v value.Value, pos diag.Pos) int64 {
	n, ok := v.AsInt()
	if !ok {
		m.Fail(pos, notWhole(v))
	}
	return n
}

func notWhole(v value.Value) *diag.Diagnostic {
	switch {
	case v.IsWhole():
		return limit.Exceeded(18, "digits for a count, a range or a track")
	case v.Kind() == value.KindNumber:
		return v.Mismatch("a whole number").WithFix("round it with floor, ceil or round")
	}
	return v.Mismatch("a whole number")
}

func (m *Machine) items(v value.Value, pos diag.Pos) []value.Value {
	items, ok := v.AsList()
	if !ok {
		m.Fail(pos, v.Mismatch("a list"))
	}
	return items
}
