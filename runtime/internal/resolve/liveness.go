package resolve

import (
	"slices"

	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime/internal/model"
	"github.com/cowl-lang/cowl/runtime/internal/odds"
)

// liveness is what a statement is compiled within. For odds, it says which locals the rest of the routine reads.
type liveness struct {
	action *model.Action // if this is an action's own body
	typed  bool          // this is the top of typed code or a test
	yield  func(item expr) stmt

	after   model.SlotSet
	ahead   []*model.Point // where rules may yet read steps
	keepAll bool           // inside an expression, where what follows is not known

	needed   model.SlotSet // after, and what the rules ahead read
	neededAt int
}

func (l *liveness) inner() *liveness {
	inner := *l
	inner.typed, inner.needed = false, nil
	return &inner
}

// around returns the liveness inside a loop, whose next turn may read anything that it reads.
func (l *liveness) around(loop *model.Node) *liveness {
	inner := l.inner()
	if inner.after = model.Reads(loop, model.Local); l.action != nil {
		inner.after.AddAll(model.Reads(loop, model.StepValue))
	}
	inner.after.AddAll(l.after)
	l.points(loop, func(point *model.Point) { inner.ahead = append(slices.Clip(inner.ahead), point) })
	return inner
}

// of returns what a block may change: its locals and, in a hook, its action's steps.
func (l *liveness) of(f *frame) odds.Locals {
	if l.action == nil && f.run != nil && !l.keepAll {
		return odds.Locals{f.locals, f.steps}
	}
	return odds.Locals{f.locals}
}

// points calls visit for each point of the action that running n may pass.
func (l *liveness) points(n *model.Node, visit func(*model.Point)) {
	if l.action == nil {
		return
	}
	n.Walk(func(inner *model.Node) {
		if inner.Op != model.SetStep {
			return
		}
		step := &l.action.Steps[inner.Slot]
		for _, point := range []*model.Point{step.Before, step.Modify, step.After} {
			if point != nil {
				visit(point)
			}
		}
	})
}

// reads returns all that running a statement of an action may read, whatever traits are held.
func (l *liveness) reads(n *model.Node) model.SlotSet {
	reads := model.Reads(n, model.Local, model.StepValue)
	l.points(n, func(point *model.Point) { reads.AddAll(point.Reads) })
	return reads
}

func (l *liveness) mayRoll(n *model.Node) bool {
	effects := n.Effects
	l.points(n, func(point *model.Point) { effects |= point.Effects })
	return effects&(model.Rolls|model.Opaque) != 0
}

// forget clears the locals that nothing will read, so that outcomes which differ only in those can merge.
// It counts only the rules that some unit in this game has had. If one with more reads turns up, the question starts over.
func (l *liveness) forget(m *Machine, f *frame) {
	if l.keepAll {
		return
	}
	m.checkNotStale()
	if m.forgot = true; l.needed == nil || l.neededAt != m.readsGrown {
		l.needed, l.neededAt = append(model.SlotSet{}, l.after...), m.readsGrown
		for _, point := range l.ahead {
			l.needed.AddAll(m.readAt[point.ID])
		}
	}
	for slot := range f.locals {
		if !l.needed.Has(slot) && (l.action == nil || !l.action.IsGiven(slot) && !f.run.wants(slot)) {
			f.locals[slot] = value.Value{}
		}
	}
}

// noteReads records the steps that a rule which some unit now has will read.
func (m *Machine) noteReads(rule *model.Rule) {
	if reads := &m.readAt[rule.Point]; !reads.Covers(rule.Reads) {
		reads.AddAll(rule.Reads)
		m.readsGrown++
		m.stale = m.stale || m.forgot
	}
}

func (m *Machine) checkNotStale() {
	if m.stale {
		m.Fail(diag.Pos{}, diag.New(diag.Pos{}, diag.Internal, "a step was forgotten too soon"))
	}
}

// staged compiles a block for odds. A stage is a statement that may roll, and those after it that cannot.
func (c *compiler) staged(nodes []*model.Node, live *liveness) stmt {
	type stage struct {
		run  stmt
		live *liveness
	}
	var stages []stage
	var lines []line
	rolls, after := false, live.inner()
	end := after
	for i := len(nodes) - 1; i >= 0; i-- {
		next := c.line(nodes[i], after)
		next.run = c.located(nodes[i], next.run, live)
		lines = append([]line{next}, lines...)
		before := after.around(nodes[i])
		mayRoll := live.mayRoll(nodes[i])
		if rolls = rolls || mayRoll; mayRoll || i == 0 {
			stages, lines, end = append([]stage{{c.m.inOrder(lines), end}}, stages...), nil, before
		}
		after = before
	}
	if !rolls {
		if len(stages) == 0 {
			return c.m.inOrder(nil)
		}
		return stages[0].run
	}
	m := c.m
	return func(f *frame) bool {
		return m.Explorer.Sequence(live.of(f), len(stages), func(i int) bool {
			stopped := stages[i].run(f)
			stages[i].live.forget(m, f)
			return stopped
		})
	}
}
