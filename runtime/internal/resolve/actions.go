package resolve

import (
	"strings"

	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime/internal/model"
	"github.com/cowl-lang/cowl/runtime/internal/state"
	"github.com/cowl-lang/cowl/runtime/internal/trace"
)

// An action is a compiled model.Action.
type action struct {
	*model.Action
	frames    frames
	blank     []value.Value // a frame before any argument is given
	given     int           // how many slots it takes to cover the parameters
	body      stmt
	defaults  []operand     // in the order of Defaults
	bounds    [][2]expr     // by slot: min and max
	hooked    []*model.Node // these set the parameters that rules reach
	setHooked stmt          // runs them; nil if there are none
	// isPlain is set if nothing comes between its casting and its body.
	isPlain   bool
	foresight *foresight
	asWritten map[*model.Node]stmt // single statements, for tailored code to fall back on
}

// A run is one taking of an action. It belongs to a frame, and serves again each time that the frame does.
type run struct {
	*action
	frame         *frame
	outer         *run
	at            *diag.Pos // of the call
	steps         []value.Value
	actor, target *state.Unit
	careful       slotMask // the steps that may be pinned or, while tracing, all
	pins          []pin
	unmodified    []value.Value // the steps before rules reached the parameters; empty if none do
	wanted        model.SlotSet // for odds, the steps that the caller reads; nil for all
	redo          expr
	told          []*trace.Node // by slot, while tracing
	foreseen      model.SlotSet // not nil if this is only a look ahead, which can know just these steps
	last          *fitting      // the last that it ran
	checked       int           // the machine's changes when its tailored code was last seen to fit, or strayed
}

// A pin is a step that the caller has given.
type pin struct {
	slot  int
	value value.Value
}

func (r *run) stopped() bool       { return !r.steps[model.StoppedSlot].IsNone() }
func (r *run) wants(slot int) bool { return r.wanted == nil || r.wanted.Has(slot) }

// canKnow reports whether a step can be worked out, as it always can but in a look ahead.
func (r *run) canKnow(slot int) bool { return r.foreseen == nil || r.foreseen.Has(slot) }

func (r *run) pinned(slot int) (v value.Value, ok bool) {
	for i := len(r.pins) - 1; i >= 0; i-- {
		if r.pins[i].slot == slot {
			return r.pins[i].value, true
		}
	}
	return v, false
}

func (r *run) isPinned(slot int) bool {
	_, ok := r.pinned(slot)
	return ok
}

// give sets a parameter, or pins a step.
func (r *run) give(slot int, v value.Value) {
	if r.Steps[slot].IsParam || slot == model.ViaSlot {
		if r.steps[slot] = v; slot != model.ViaSlot {
			return
		}
	}
	r.pins, r.careful = append(r.pins, pin{slot, v}), r.careful|maskOf(slot)
}

func (c *compiler) action(bound *model.Action) *action {
	if c.actions[bound.ID] == nil {
		c.addAction(bound)
	}
	return c.actions[bound.ID]
}

func (c *compiler) addAction(bound *model.Action) {
	a := &action{Action: bound, hooked: hookedParams(bound), asWritten: map[*model.Node]stmt{},
		frames: frames{locals: bound.Body.Locals}, bounds: make([][2]expr, len(bound.Steps))}
	a.blank = make([]value.Value, bound.Body.Locals)
	for _, param := range bound.Params {
		if a.given = max(a.given, param.Slot+1); param.Default != nil {
			a.blank[param.Slot] = state.Unset
		}
	}
	for slot, step := range bound.Steps {
		for side, bound := range []*model.Node{step.Min, step.Max} {
			if bound != nil {
				a.bounds[slot][side] = c.m.plain.expr(bound)
			}
		}
	}
	c.inOwnFrame(func() {
		for _, param := range bound.Defaults {
			a.defaults = append(a.defaults, c.operand(param.Default))
		}
		a.setHooked = c.setParams(bound, a.hooked)
		live := &liveness{action: bound}
		if bound.After != nil {
			live.ahead = []*model.Point{bound.After}
		}
		a.body = c.statement(bound.Body.Body, live)
	})
	a.isPlain = a.defaults == nil && a.setHooked == nil && bound.Before == nil
	c.actions[bound.ID] = a
}

func (c *compiler) setParams(bound *model.Action, hooked []*model.Node) stmt {
	var lines []line
	for _, n := range hooked {
		lines = append(lines, c.step(n, bound))
	}
	if lines == nil {
		return nil
	}
	return c.m.inOrder(lines)
}

// hookedParams returns a statement for each parameter that rules reach, which sets it to what it was given.
func hookedParams(bound *model.Action) (settings []*model.Node) {
	for _, param := range bound.Params {
		if bound.Steps[param.Slot].IsReached() {
			given := &model.Node{Op: model.StepValue, Slot: param.Slot}
			settings = append(settings, &model.Node{Op: model.SetStep, Slot: param.Slot, Kids: []*model.Node{given}, Pos: bound.Pos})
		}
	}
	return settings
}

// begin starts a run. The caller gives it its arguments and performs it, and leaves its frame once it has read the steps.
func (m *Machine) begin(a *action, at *diag.Pos) *run {
	f := m.push(&a.frames, at)
	if f.run == nil {
		f.run = &run{action: a, frame: f, steps: f.steps, last: noFitting()}
	}
	f.run.restart(a.blank)
	return f.run
}

// restart forgets the last time that a run served, and gives it its first steps.
func (r *run) restart(steps []value.Value) {
	const fewest = model.TargetSlot + 1
	if len(steps) == fewest {
		to, from := (*[fewest]value.Value)(r.steps), (*[fewest]value.Value)(steps)
		to[0], to[1], to[2], to[3] = from[0], from[1], from[2], from[3]
	} else {
		copy(r.steps, steps)
	}
	if r.actor, r.unmodified = nil, r.unmodified[:0]; r.careful != 0 || r.foreseen != nil || r.frame.self != nil {
		r.careful, r.pins, r.told, r.foreseen, r.frame.self, r.frame.this = 0, r.pins[:0], nil, nil, nil, nil
	}
}

// cast works out who takes part.
func (m *Machine) cast(r *run, at *diag.Pos) {
	r.outer, r.at, m.run, m.touched = m.run, at, r, m.touched || r.IsReached
	if m.castUnits(r); r.Holder != nil || r.ActorNoun != nil {
		m.qualify(r, *at)
	}
}

// fillDefaults fills in the parameters that were left out.
func (m *Machine) fillDefaults(r *run) {
	for i := range r.defaults {
		m.fillDefault(r, i)
	}
}

func (m *Machine) fillDefault(r *run, i int) {
	slot := r.Defaults[i].Slot
	if r.steps[slot] != state.Unset {
		return
	}
	if r.steps[slot] = (value.Value{}); r.canKnow(slot) {
		r.steps[slot] = r.defaults[i].in(r.frame)
	}
	if slot == model.ActorSlot || slot == model.TargetSlot {
		m.recast(r)
	}
}

func (m *Machine) castUnits(r *run) {
	given := (*[model.TargetSlot + 1]value.Value)(r.steps)
	actor, target := state.AsUnit(given[model.ActorSlot]), state.AsUnit(given[model.TargetSlot])
	if r.actor, r.target = actor, target; actor == nil || target == nil && !given[model.TargetSlot].IsNone() {
		m.castByName(r, r.at)
	}
}

func (m *Machine) castByName(r *run, at *diag.Pos) {
	actor, target := &r.steps[model.ActorSlot], &r.steps[model.TargetSlot]
	if r.actor == nil && !actor.IsNone() && *actor != state.Unset {
		r.actor = m.AsUnit(*actor, *at)
		*actor = r.actor.Value
	}
	if target.Kind() == value.KindText {
		r.target = m.AsUnit(*target, *at)
		*target = r.target.Value
	}
}

// qualify makes sure that the actor is one who may take the action, and finds the copy that it is taken through.
func (m *Machine) qualify(r *run, at diag.Pos) {
	actor := m.AsUnit(r.steps[model.ActorSlot], at)
	if r.ActorNoun != nil && !actor.Sheet().Of.Is(r.ActorNoun) {
		m.failf(at, diag.Refused, "%s is not a %s, and so cannot take %s", actor.Name(), r.ActorNoun.Name(), r.Name())
	}
	if r.frame.self = actor; r.Holder == nil {
		return
	}
	via := state.AsHeld(r.steps[model.ViaSlot])
	if given := r.steps[model.ViaSlot]; given.IsNone() || given == state.Unset {
		via = m.best(actor, nil, r.Holder)
	} else if via == nil {
		via = m.best(actor, nil, m.asTrait(given, at))
	}
	if via == nil || !IsOn(via) || via.Holder != actor || !via.Trait.Is(r.Holder) {
		m.failf(at, diag.Refused, "%s needs %s to take %s", actor.Name(), r.Holder.Name(), r.Name())
	}
	r.frame.this = via
	r.give(model.ViaSlot, via.Value)
}

// perform runs the hooks and the body.
func (m *Machine) perform(r *run, at *diag.Pos) {
	if tailored := m.castAsExpected(r, wholeAction, at); tailored != nil {
		tailored.run()
	} else if m.cast(r, at); m.Trace != nil {
		m.performTold(r)
	} else if tailored = m.tailored(r, wholeAction); tailored != nil {
		tailored.run()
	} else if r.isPlain {
		m.runBody(r)
	} else if m.fillDefaults(r); !m.open(r) {
		m.runBody(r)
	}
	m.run = r.outer
}

func (m *Machine) performTold(r *run) {
	m.fillDefaults(r)
	told := m.Trace.Open(&trace.Node{Kind: trace.Action, Label: r.describe(), Pos: r.Pos})
	if r.told, r.careful = make([]*trace.Node, len(r.Steps)), ^slotMask(0); !m.open(r) {
		m.runBody(r)
	}
	told.Detail = r.steps[model.StoppedSlot].Filled()
	m.Trace.Close()
}

func (m *Machine) runBody(r *run) {
	if !r.body(r.frame) && r.After != nil {
		m.hooks(r.After, r)
	}
}

// open runs what comes before the body, and reports whether that stopped the action.
func (m *Machine) open(r *run) bool {
	if r.Before != nil {
		if m.hooks(r.Before, r) {
			return true
		}
		m.recast(r)
	}
	if r.setHooked == nil {
		return false
	}
	if r.noteUnmodified(); r.setHooked(r.frame) {
		return true
	}
	m.recast(r)
	return false
}

func (r *run) noteUnmodified() { r.unmodified = append(r.unmodified, r.steps[:r.given]...) }

// recast follows a rule that may have changed the actor or the target.
func (m *Machine) recast(r *run) {
	if r.steps[model.ActorSlot] != r.actor.OrNone() || r.steps[model.TargetSlot] != r.target.OrNone() {
		m.castUnits(r)
		m.changes++
	}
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
