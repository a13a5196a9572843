package resolve

import (
	"strings"

	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime/internal/model"
	"github.com/cowl-lang/cowl/runtime/internal/trace"
)

// step compiles the setting of a step.
func (c *compiler) step(n *model.Node, of *model.Action) line {
	m, slot, step := c.m, n.Slot, &of.Steps[n.Slot]
	plain, work := c.stepValue(n, step)
	if step.After != nil && n.Effects&anyChange != 0 {
		plain = nil // its own formula may bring in the first unit to have a hook on it
	}
	before, after, mask := m.reachOf(step.Before), m.reachOf(step.After), maskOf(slot)
	run := func(f *frame) bool {
		if *before != 0 || f.run.careful&mask != 0 {
			return m.stepInFull(f.run, n, work)
		}
		f.steps[slot] = work(f)
		return *after != 0 && m.afterStep(f.run, step, work)
	}
	return line{run, plain, slot, mask, step}
}

// stepValue compiles what a step is set to, within its bounds: with no modifiers, and with them.
func (c *compiler) stepValue(n *model.Node, step *model.Step) (plain, work expr) {
	m, slot, formula := c.m, n.Slot, c.expr(n.Kids[0])
	plain, work = formula, formula
	if step.Min != nil || step.Max != nil {
		plain = func(f *frame) value.Value { return m.bounded(f.run, slot, formula(f)) }
		work = func(f *frame) value.Value { return m.bounded(f.run, slot, m.modifiedStep(step.Modify, f, formula)) }
	} else if step.Modify != nil {
		work = func(f *frame) value.Value { return m.modifiedStep(step.Modify, f, formula) }
	}
	return plain, work
}

func (m *Machine) afterStep(r *run, step *model.Step, work expr) (stopped bool) {
	r.redo = work
	return m.hooks(step.After, r)
}

func (m *Machine) stepInFull(r *run, n *model.Node, work expr) (stopped bool) {
	step := &r.Steps[n.Slot]
	if step.Before != nil && m.hooks(step.Before, r) {
		return true
	}
	var told *trace.Node
	if m.Trace != nil {
		told = m.Trace.Open(&trace.Node{Kind: trace.Step, Label: step.Name, Detail: formulaOf(n.Kids[0]), Pos: n.Pos})
		r.told[n.Slot] = told
	}
	if given, isPinned := r.pinned(n.Slot); !isPinned {
		r.steps[n.Slot] = work(r.frame)
	} else if r.steps[n.Slot] = given; told != nil {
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
func formulaOf(n *model.Node) string {
	const longest = 90
	formula := strings.Join(strings.Fields(n.Source()), " ")
	if n.Op == model.Const || n.Op == model.Dice || len(formula) > longest {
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
	x, vFits := wholeIn(v)
	if y, boundFits := wholeIn(bound); vFits && boundFits && (x == y || (x > y) == (side == 0)) || bound.IsNone() {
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
	c.frame.steps[model.StoppedSlot] = reason
	return value.Value{}
}
