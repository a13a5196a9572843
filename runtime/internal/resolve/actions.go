package resolve

import (
	"strings"

	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime/internal/bind"
	"github.com/cowl-lang/cowl/runtime/internal/state"
	"github.com/cowl-lang/cowl/runtime/internal/trace"
)

// An action is a compiled bind.Action.
type action struct {
	*bind.Action
	body      stmt
	defaults  []expr    // in the order of Defaults
	bounds    [][2]expr // by slot: min and max
	hooked    []stmt    // set the parameters that rules reach
	foresight *foresight
}

// A run is one taking of an action.
type run struct {
	*action
	frame         *frame
	outer         *run
	steps         []value.Value
	pins          []value.Value // by slot, Unset where there is none; nil if there are none at all
	unmodified    []value.Value // the parameters before rules reached them; nil if none do
	actor, target *state.Unit
	wanted        bind.SlotSet // the steps that the caller reads; nil for all
	redo          func(*frame) value.Value
	told          []*trace.Node // by slot, while tracing
	foreseen      bind.SlotSet  // not nil if this is only a look ahead, which can know just these steps
}

func (r *run) stopped() bool       { return !r.steps[bind.StoppedSlot].IsNone() }
func (r *run) wants(slot int) bool { return r.wanted == nil || r.wanted.Has(slot) }

func (r *run) isPinned(slot int) bool { return r.pins != nil && r.pins[slot] != state.Unset }

func (c *compiler) action(bound *bind.Action) *action {
	if a := c.actions[bound.ID]; a != nil {
		return a
	}
	a := &action{Action: bound, bounds: make([][2]expr, len(bound.Steps))}
	c.actions[bound.ID] = a
	for _, param := range bound.Defaults {
		a.defaults = append(a.defaults, c.expr(param.Default))
	}
	for _, param := range bound.Params {
		if step := bound.Steps[param.Slot]; step.Before != nil || step.Modify != nil || step.After != nil {
			given := &bind.Node{Op: bind.StepValue, Slot: param.Slot}
			a.hooked = append(a.hooked, c.step(&bind.Node{Op: bind.SetStep, Slot: param.Slot, Kids: []*bind.Node{given}, Pos: bound.Pos}, bound))
		}
	}
	for slot, step := range bound.Steps {
		for side, bound := range []*bind.Node{step.Min, step.Max} {
			if bound != nil {
				a.bounds[slot][side] = c.m.plain.expr(bound)
			}
		}
	}
	live := &liveness{action: bound}
	if bound.After != nil {
		live.ahead = []*bind.Point{bound.After}
	}
	a.body = c.statement(bound.Body.Body, live)
	return a
}

// begin starts a run. The caller gives it its arguments and performs it, and leaves its frame once it has read the steps.
func (m *Machine) begin(a *action, at *diag.Pos) *run {
	f := m.enter(a.Body.Locals, nil, nil, at)
	r := &f.ownRun
	r.action, r.frame, r.steps = a, f, f.locals
	if r.pins != nil || r.told != nil || r.foreseen != nil || r.unmodified != nil {
		r.pins, r.told, r.foreseen, r.unmodified = nil, nil, nil, nil
	}
	f.run, f.steps = r, f.locals
	for i := range a.Defaults {
		r.steps[a.Defaults[i].Slot] = state.Unset
	}
	return r
}

// give sets a parameter, or pins a step.
func (m *Machine) give(r *run, slot int, v value.Value) {
	if r.Steps[slot].IsParam || slot == bind.ViaSlot {
		if r.steps[slot] = v; slot != bind.ViaSlot {
			return
		}
	}
	if r.pins == nil {
		r.pins = m.reserve(len(r.Steps))
		for i := range r.pins {
			r.pins[i] = state.Unset
		}
	}
	r.pins[slot] = v
}

// cast works out who takes part, and fills in the parameters that were left out.
func (m *Machine) cast(r *run, at *diag.Pos) {
	r.outer, m.run, m.touched = m.run, r, true // any unit may come to have a rule on it
	m.castUnits(r, at)
	if r.Holder != nil || r.ActorNoun != nil {
		m.qualify(r, *at)
	}
	for i, formula := range r.defaults {
		if slot := r.Defaults[i].Slot; r.steps[slot] == state.Unset {
			if r.steps[slot] = (value.Value{}); r.foreseen == nil || r.foreseen.Has(slot) {
				r.steps[slot] = formula(r.frame)
			}
			if slot <= bind.TargetSlot {
				m.castUnits(r, at)
			}
		}
	}
}

func (m *Machine) castUnits(r *run, at *diag.Pos) {
	actor, target := &r.steps[bind.ActorSlot], &r.steps[bind.TargetSlot]
	if r.actor = state.AsUnit(*actor); r.actor == nil && !actor.IsNone() && *actor != state.Unset {
		r.actor = m.AsUnit(*actor, *at)
		*actor = r.actor.Value
	}
	if r.target = state.AsUnit(*target); r.target == nil && target.Kind() == value.KindText {
		r.target = m.AsUnit(*target, *at)
		*target = r.target.Value
	}
}

// qualify makes sure that the actor is one who may take the action, and finds the copy that it is taken through.
func (m *Machine) qualify(r *run, at diag.Pos) {
	actor := m.AsUnit(r.steps[bind.ActorSlot], at)
	if r.ActorNoun != nil && !actor.Sheet().Of.Is(r.ActorNoun) {
		m.failf(at, diag.Refused, "%s is not a %s, and so cannot take %s", actor.Name(), r.ActorNoun.Name(), r.Name())
	}
	if r.frame.self = actor; r.Holder == nil {
		return
	}
	via := state.AsHeld(r.steps[bind.ViaSlot])
	if given := r.steps[bind.ViaSlot]; given.IsNone() || given == state.Unset {
		via = m.best(actor, nil, r.Holder)
	} else if via == nil {
		via = m.best(actor, nil, m.asTrait(given, at))
	}
	if via == nil || !via.On() || via.Holder != actor || !via.Trait.Is(r.Holder) {
		m.failf(at, diag.Refused, "%s needs %s to take %s", actor.Name(), r.Holder.Name(), r.Name())
	}
	r.frame.this = via
	m.give(r, bind.ViaSlot, via.Value)
}

// perform runs the hooks and the body.
func (m *Machine) perform(r *run, at *diag.Pos) {
	m.cast(r, at)
	var told *trace.Node
	if m.Trace != nil {
		told, r.told = m.Trace.Open(&trace.Node{Kind: trace.Action, Label: r.describe(), Pos: r.Pos}), make([]*trace.Node, len(r.Steps))
	}
	if !m.open(r, at) && !r.body(r.frame) && r.After != nil {
		m.hooks(r.After, r)
	}
	if told != nil {
		told.Detail = r.steps[bind.StoppedSlot].Filled()
		m.Trace.Close()
	}
	m.run = r.outer
}

// open runs what comes before the body, and reports whether that stopped the action.
func (m *Machine) open(r *run, at *diag.Pos) bool {
	if r.Before != nil && m.reached[r.Before.ID] != 0 {
		if m.hooks(r.Before, r) {
			return true
		}
		m.castUnits(r, at)
	}
	if len(r.hooked) > 0 {
		r.unmodified = m.reserve(len(r.Params))
		for i, param := range r.Params {
			r.unmodified[i] = r.steps[param.Slot]
		}
	}
	for _, set := range r.hooked {
		if set(r.frame) {
			return true
		}
	}
	if len(r.hooked) > 0 {
		m.castUnits(r, at)
	}
	return false
}

func (r *run) describe() string {
	args := make([]string, len(r.Params))
	for i, param := range r.Params {
		args[i] = r.steps[param.Slot].Quoted()
	}
	return r.Name() + "(" + strings.Join(args, ", ") + ")"
}

func (m *Machine) record(r *run, at diag.Pos) value.Value {
	m.checkAt(at, m.Meter.MakeList(len(r.Shown)))
	values := make([]value.Value, len(r.Shown))
	for i, slot := range r.Shown {
		values[i] = r.steps[slot]
	}
	return m.sized(value.Record(r.Shape, values), at)
}

// What the caller of an action takes from it, if not the slot of one step.
const (
	wholeRecord = -1
	nothing     = -2
)

func (c *compiler) callAction(n *bind.Node, site *bind.CallSite, bound *bind.Action, taken int) expr {
	return c.callActionWith(n, site, bound, c.exprs(n.Kids), taken)
}

func (c *compiler) callActionWith(n *bind.Node, site *bind.CallSite, bound *bind.Action, args []expr, taken int) expr {
	m := c.m
	var wanted bind.SlotSet
	if taken != wholeRecord {
		wanted.Add(max(taken, bind.StoppedSlot))
	}
	var a *action
	return func(f *frame) value.Value {
		if a == nil {
			a = c.action(bound)
		}
		r := m.begin(a, &n.Pos)
		for i, arg := range args {
			m.give(r, site.Places[i], arg(f))
		}
		r.wanted = wanted
		m.perform(r, &n.Pos)
		var result value.Value
		if taken >= 0 {
			result = r.steps[taken]
		} else if taken == wholeRecord {
			result = m.record(r, n.Pos)
		}
		m.leave(r.frame)
		return result
	}
}

// Act has a unit take an action of one parameter, and gives the values of the steps in slots.
// wanted must hold those slots, and must not be nil.
func (m *Machine) Act(bound *bind.Action, u *state.Unit, wanted bind.SlotSet, slots [2]int) (first, second value.Value) {
	r := m.begin(m.code.action(bound), &bound.Pos)
	r.steps[bound.Params[0].Slot], r.wanted = u.Value, wanted
	m.perform(r, &bound.Pos)
	first, second = r.steps[slots[0]], r.steps[slots[1]]
	m.leave(r.frame)
	return first, second
}

// step compiles the setting of a step.
func (c *compiler) step(n *bind.Node, of *bind.Action) stmt {
	m, slot, step, formula := c.m, n.Slot, &of.Steps[n.Slot], c.expr(n.Kids[0])
	work := func(f *frame) value.Value { return m.bounded(f.run, slot, m.modifiedStep(step.Modify, f, formula)) }
	if step.Modify == nil && step.Min == nil && step.Max == nil {
		work = formula
	}
	plain, before, modify, after := work, m.reachOf(step.Before), m.reachOf(step.Modify), m.reachOf(step.After)
	if step.Min == nil && step.Max == nil {
		plain = formula
	}
	return func(f *frame) bool {
		switch r := f.run; {
		case *before|*after != 0 || r.isPinned(slot) || m.Trace != nil:
			return m.stepInFull(r, n, work)
		case *modify != 0:
			f.steps[slot] = work(f)
		default:
			f.steps[slot] = plain(f)
		}
		// Its own formula may have brought in the first unit to have a hook on it.
		return *after != 0 && m.afterStep(f.run, step, work)
	}
}

func (m *Machine) afterStep(r *run, step *bind.Step, work expr) (stopped bool) {
	r.redo = work
	return m.hooks(step.After, r)
}

func (m *Machine) stepInFull(r *run, n *bind.Node, work expr) (stopped bool) {
	step := &r.Steps[n.Slot]
	if step.Before != nil && m.hooks(step.Before, r) {
		return true
	}
	var told *trace.Node
	if m.Trace != nil {
		told = m.Trace.Open(&trace.Node{Kind: trace.Step, Label: step.Name, Detail: formulaOf(n.Kids[0]), Pos: n.Pos})
		r.told[n.Slot] = told
	}
	if !r.isPinned(n.Slot) {
		r.steps[n.Slot] = work(r.frame)
	} else if r.steps[n.Slot] = r.pins[n.Slot]; told != nil {
		told.Detail = "given"
	}
	if told != nil {
		told.Value = r.steps[n.Slot]
	}
	stopped = step.After != nil && m.afterStep(r, step, work)
	if told != nil {
		told.Value = r.steps[n.Slot]
		m.Trace.Close()
	}
	return stopped
}

// formulaOf returns a step's formula for the trace, unless that would only repeat what the trace shows anyway.
func formulaOf(n *bind.Node) string {
	const longest = 90
	formula := strings.Join(strings.Fields(n.Source()), " ")
	if n.Op == bind.Const || n.Op == bind.Dice || len(formula) > longest {
		return ""
	}
	return formula
}

func (m *Machine) bounded(r *run, slot int, v value.Value) value.Value {
	for side, bound := range &r.bounds[slot] {
		if bound != nil {
			v = m.within(v, bound(r.frame), side, &r.Pos)
		}
	}
	return v
}

// within applies a min (side 0) or a max (side 1). A bound of none is no bound.
func (m *Machine) within(v, bound value.Value, side int, pos *diag.Pos) value.Value {
	if bound.IsNone() {
		return v
	}
	kept := m.limited(v, bound, 2*side-1, pos)
	if m.Trace != nil && !value.Equal(kept, v) {
		m.Trace.Add(&trace.Node{Kind: trace.Bound, Label: [...]string{"min", "max"}[side], Value: bound})
	}
	return kept
}

// adjust changes a step that is already set.
func (m *Machine) adjust(r *run, slot int, v value.Value) {
	if r.isPinned(slot) {
		return
	}
	old := r.steps[slot]
	r.steps[slot] = m.bounded(r, slot, v)
	if m.Trace != nil {
		m.Trace.Add(&trace.Node{Kind: trace.Effect, Label: r.Steps[slot].Name, Value: r.steps[slot], Detail: old.Quoted(), Was: old})
	}
}

func redo(m *Machine, c Call) value.Value {
	r, slot := c.frame.run, m.firing[len(m.firing)-1].Slot
	if m.Trace == nil {
		r.steps[slot] = r.redo(r.frame)
		return value.Value{}
	}
	told := m.Trace.Open(&trace.Node{Kind: trace.Step, Label: r.Steps[slot].Name, Detail: "again"})
	r.steps[slot] = r.redo(r.frame)
	told.Value = r.steps[slot]
	m.Trace.Close()
	return value.Value{}
}

func stop(_ *Machine, c Call) value.Value {
	reason := c.Arg(0)
	if reason.IsNone() {
		reason = value.Bool(true)
	}
	c.frame.steps[bind.StoppedSlot] = reason
	return value.Value{}
}
