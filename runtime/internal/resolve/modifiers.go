package resolve

import (
	"slices"
	"strings"

	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime/internal/model"
	"github.com/cowl-lang/cowl/runtime/internal/state"
	"github.com/cowl-lang/cowl/runtime/internal/trace"
)

// An attachment is a rule as one unit has it.
type attachment struct {
	*model.Rule
	holder *state.Unit
	held   *state.Held // nil for a rule of the unit's noun or sheet
}

// A reach is the roles in which some unit has had a rule at a point.
type reach = model.Role

// reachOf returns where the reach of a point is kept. A nil point has the last place, which stays empty.
func (m *Machine) reachOf(point *model.Point) *reach {
	if point == nil {
		return &m.reached[len(m.reached)-1]
	}
	return &m.reached[point.ID]
}

// gather adds the rules at a point to m.pending: the actor's, the target's, then the others' in scene order.
func (m *Machine) gather(point *model.Point, r *run) []attachment {
	start, reached := len(m.pending), m.reached[point.ID]
	if r.actor == r.target {
		m.gatherFrom(r.actor, model.AsActor|model.AsTarget, point, r)
	} else {
		if reached&model.AsActor != 0 {
			m.gatherFrom(r.actor, model.AsActor, point, r)
		}
		if reached&model.AsTarget != 0 {
			m.gatherFrom(r.target, model.AsTarget, point, r)
		}
	}
	if reached&model.AsBystander != 0 {
		m.gatherFromOthers(point, r)
	}
	return m.pending[start:]
}

func (m *Machine) gatherFromOthers(point *model.Point, r *run) {
	for _, v := range m.Scene() {
		if u := state.AsUnit(v); u != r.actor && u != r.target && !u.Slots[state.UnitAway].True() {
			m.gatherFrom(u, model.AsBystander, point, r)
		}
	}
}

// reachedByOthers reports whether any bystander has a rule at a point.
func (m *Machine) reachedByOthers(point *model.Point, r *run) bool {
	start := len(m.pending)
	m.gatherFromOthers(point, r)
	found := len(m.pending) > start
	m.pending = m.pending[:start]
	return found
}

func (m *Machine) gatherFrom(u *state.Unit, role model.Role, point *model.Point, r *run) {
	if u == nil {
		return
	}
	o := outfitOf(u)
	if o.someAt&maskOf(point.ID) == 0 {
		return
	}
	i := 0
	for end := len(o.points); i < end; { // spelled out, since the search in slices is not inlined
		if middle := (i + end) >> 1; int(o.points[middle]) < point.ID {
			i = middle + 1
		} else {
			end = middle
		}
	}
	for ; i < len(o.points) && int(o.points[i]) == point.ID; i++ {
		if a := &o.onActions[i]; a.Roles&role != 0 && r.Is(a.Action) &&
			(r.foreseen == nil || a.Effects&anyEffect == 0 && r.foreseen.Covers(a.Reads)) {
			m.pending = append(m.pending, *a)
		}
	}
}

func (m *Machine) modifiedStep(point *model.Point, f *frame, formula expr) value.Value {
	if point == nil || m.reached[point.ID] == 0 {
		return formula(f)
	}
	start := len(m.pending)
	modifiers := m.gather(point, f.run)
	if len(modifiers) == 0 {
		return formula(f)
	}
	v, settled := m.settled(modifiers, f.run)
	if !settled {
		v = m.changed(formula(f), modifiers, f.run)
	}
	m.pending = m.pending[:start]
	return v
}

// applies works out a rule's when, which the trace leaves out: it is told only if it fails.
func (m *Machine) applies(a *attachment, r *run) bool {
	if a.When == nil {
		return true
	}
	recorder := m.Trace
	if recorder == nil {
		return m.Truth(m.work(a.When, 0, a.holder, a.held, r), a.When.Body.Pos)
	}
	m.Trace = nil
	holds := m.applies(a, r)
	if m.Trace = recorder; !holds {
		m.skip(a, strings.Join(strings.Fields(a.When.Body.Source()), " ")+" is false")
	}
	return holds
}

func (m *Machine) skip(a *attachment, why string) {
	m.Trace.Add(&trace.Node{Kind: trace.Skipped, Label: a.Owner, Detail: why, Pos: a.Pos})
}

// settled returns the value of the last "=" modifier that applies, which overrules everything else.
func (m *Machine) settled(modifiers []attachment, r *run) (v value.Value, ok bool) {
	for i := len(modifiers) - 1; i >= 0; i-- {
		a := &modifiers[i]
		if a.Change != model.Settle || !m.applies(a, r) {
			continue
		}
		v = m.modify(v, a, r)
		for j := range modifiers {
			if other := &modifiers[j]; m.Trace != nil && (j < i || other.Change != model.Settle) {
				m.skip(other, a.Owner+" settles it")
			}
		}
		return v, true
	}
	return v, false
}

// changed applies the other modifiers, one kind of change after another.
func (m *Machine) changed(v value.Value, modifiers []attachment, r *run) value.Value {
	for change, more := model.Add, true; more; change++ {
		more = false
		for i := range modifiers {
			a := &modifiers[i]
			if more = more || a.Change > change; a.Change == change && m.applies(a, r) {
				v = m.modify(v, a, r)
			}
		}
	}
	return v
}

func (m *Machine) modify(v value.Value, a *attachment, r *run) value.Value {
	var told *trace.Node
	if m.Trace != nil {
		told = m.Trace.Open(&trace.Node{Kind: trace.Modifier, Label: a.Owner, Pos: a.Pos})
	}
	var allowed model.Effects
	if r != nil {
		allowed = model.Rolls
	}
	by := m.amount(a, allowed, r)
	if v = m.changedBy(a.Rule, v, by); told != nil {
		told.Value, told.Detail = v, m.describeChange(a, by)
		m.Trace.Close()
	}
	return v
}

func (m *Machine) changedBy(modifier *model.Rule, v, by value.Value) value.Value {
	switch modifier.Change {
	case model.Settle:
		return by
	case model.AtLeast:
		return m.limited(v, by, -1, &modifier.Pos)
	case model.AtMost:
		return m.limited(v, by, 1, &modifier.Pos)
	}
	return m.operate(modifier.Operator, v, by, &modifier.Pos)
}

// amount works out what a modifier changes its value by. Very many are only their own copy's level, which needs no frame.
func (m *Machine) amount(a *attachment, allowed model.Effects, r *run) value.Value {
	if a.IsLevel {
		return m.heldFull(a.held, model.LevelSpec)
	}
	return m.work(a.Body, allowed, a.holder, a.held, r)
}

func (m *Machine) describeChange(a *attachment, by value.Value) string {
	switch a.Change {
	case model.Multiply:
		return "×" + by.Quoted()
	case model.Add:
		if by.Kind() <= value.KindNumber {
			by = m.operate(a.Operator, value.Int(0), by, &a.Pos)
		}
		return trace.Signed(by)
	default:
		return a.Operator.String() + " " + by.Quoted()
	}
}

// hooks runs the hooks at a point, and reports whether one stopped the action.
func (m *Machine) hooks(point *model.Point, r *run) (stopped bool) {
	if m.reached[point.ID] == 0 {
		return false
	}
	start := len(m.pending)
	hooks := m.gather(point, r)
	for i := 0; i < len(hooks) && !stopped; i++ {
		if a := &hooks[i]; !a.Adjusts || !r.isPinned(a.Slot) {
			stopped = m.fire(a, r)
		} else if m.Trace != nil {
			m.skip(a, r.Steps[a.Slot].Name+" was given")
		}
	}
	m.pending = m.pending[:start]
	return stopped
}

// fire runs a hook or an event handler, unless an earlier one has switched it off or it is running already.
func (m *Machine) fire(a *attachment, r *run) (stopped bool) {
	return (a.Event == model.Removed || IsOn(a.held)) && !slices.Contains(m.firing, *a) && m.applies(a, r) && m.runHook(a, r)
}

func (m *Machine) runHook(a *attachment, r *run) (stopped bool) {
	if m.Trace != nil {
		m.Trace.Open(&trace.Node{Kind: trace.Hook, Label: a.Owner, Detail: a.Header, Pos: a.Pos})
	}
	body := m.code.routine(a.Body)
	f := m.enter(&body.frames, &a.Pos)
	if f.self, f.this, f.run = a.holder, a.held, r; r != nil {
		f.steps = r.steps
	}
	m.firing = append(m.firing, *a)
	if a.holder == nil && m.isTailored(body, f) {
		body.tailored.run()
	} else {
		stopped = body.block(f)
	}
	m.firing = m.firing[:len(m.firing)-1]
	m.leave()
	if m.Trace != nil {
		m.Trace.Close()
	}
	return stopped
}
