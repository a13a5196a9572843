package eval

import (
	"slices"

	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime/internal/lower"
	"github.com/cowl-lang/cowl/runtime/internal/model"
	"github.com/cowl-lang/cowl/runtime/internal/odds"
)

// liveness is what a statement is compiled within. For odds, it says which locals the rest of the routine reads.
type liveness struct {
	action  *model.Action // if this is an action's own body
	isTyped bool          // this is the top of typed code or a test
	yield   func(item Operand) Stmt

	after model.SlotSet
	ahead []*model.Point // where rules may yet read steps
	// isMerged is set inside a stage, whose outcomes merge when it ends. The last part of a block or a loop there needs no merge of its own.
	isMerged bool
	keepsAll bool // inside an expression, where what follows is not known

	needed   model.SlotSet // after, and what the rules ahead read
	neededAt int           // the ReadsGrown that it is for
}

func (l *liveness) inner() *liveness {
	inner := *l
	inner.isTyped, inner.needed = false, nil
	return &inner
}

func (l *liveness) inStage() *liveness {
	inner := l.inner()
	inner.isMerged = true
	return inner
}

// inStages runs some stages, and merges the outcomes after each.
func (l *liveness) inStages(t *Thread, f *Frame, stages int, stage func(int) bool) (isStopped bool) {
	if !l.isMerged || stages == 0 {
		return t.Explorer.Sequence(l.of(f), stages, stage)
	}
	if stages > 1 {
		isStopped = t.Explorer.Sequence(l.of(f), stages-1, stage)
	}
	return isStopped || stage(stages-1)
}

// before returns the liveness ahead of a statement. It is that inside a loop too, whose next turn may read all that it does.
func (l *liveness) before(n *model.Node) *liveness {
	before := l.inner()
	before.after = model.Reads(n, model.Local)
	before.after.AddAll(l.after)
	if l.action == nil {
		return before
	}
	before.after.AddAll(model.Reads(n, model.StepValue))
	n.Walk(func(inner *model.Node) {
		if point := lower.PointOf(inner); point != nil {
			before.ahead = append(slices.Clip(before.ahead), point.Point)
		}
	})
	return before
}

// livesAfter returns the liveness after each of some statements. Only the odds need them to differ.
func (c *Compiler) livesAfter(nodes []*model.Node, end *liveness) []*liveness {
	lives := make([]*liveness, len(nodes))
	live := end.inner()
	for i, n := range slices.Backward(nodes) {
		lives[i] = live
		if c.isForOdds && i > 0 {
			live = live.before(n)
		}
	}
	return lives
}

// of returns what a block may change: its locals and, in a hook, its action's steps.
func (l *liveness) of(f *Frame) odds.Locals {
	if l.action == nil && f.Run != nil && !l.keepsAll {
		return odds.Locals{f.Locals, f.Run.Frame.Locals}
	}
	return odds.Locals{f.Locals}
}

// forget clears the locals that nothing will read, so that outcomes which differ only in those can merge.
// It counts only the rules that some unit in this game has had. If one with more reads turns up, the question starts over.
func (l *liveness) forget(t *Thread, f *Frame) {
	if l.keepsAll {
		return
	}
	t.checkNothingForgotten()
	reach := &t.Profiles.Reach
	t.forgotAt = reach.ReadsGrown
	if l.needed == nil || l.neededAt != reach.ReadsGrown {
		l.needed, l.neededAt = append(model.SlotSet{}, l.after...), reach.ReadsGrown
		for _, point := range l.ahead {
			l.needed.AddAll(reach.Reads[point.ID])
		}
	}
	for slot := range f.Locals {
		isCallers := l.action != nil && (l.action.IsGiven(slot) || f.Run.wants(slot))
		if !isCallers && !l.needed.Has(slot) {
			f.Locals[slot] = value.Value{}
		}
	}
}

// forgotTooSoon reports whether a rule has turned up that may read a step which the odds have cleared.
func (t *Thread) forgotTooSoon() bool { return t.forgotAt >= 0 && t.forgotAt != t.Profiles.ReadsGrown }

func (t *Thread) checkNothingForgotten() {
	if t.forgotTooSoon() {
		t.Failf(diag.Pos{}, diag.Internal, "a step was forgotten too soon")
	}
}

// staged compiles a block for odds. A stage is a statement that may roll, and those after it that cannot.
func (c *Compiler) staged(nodes []*model.Node, live *liveness) Stmt {
	if !slices.ContainsFunc(nodes, mayRoll) {
		return c.sequence(nodes, live)
	}
	type stage struct {
		run  Stmt
		live *liveness
		at   diag.Pos
	}
	var stages []stage
	var lines []line
	lives := c.livesAfter(nodes, live.inStage())
	var at diag.Pos
	for i, n := range nodes {
		if lines == nil {
			at = startOf(n)
		}
		lines = c.appendLine(lines, n, lives[i], live.isTyped)
		if i == len(nodes)-1 || mayRoll(nodes[i+1]) {
			stages = append(stages, stage{inOrder(lines), lives[i], at})
			lines = nil
		}
	}
	t := c.t
	return func(f *Frame) bool {
		return live.inStages(t, f, len(stages), func(i int) bool {
			t.Explorer.At(&stages[i].at)
			stopped := stages[i].run(f)
			stages[i].live.forget(t, f)
			return stopped
		})
	}
}
