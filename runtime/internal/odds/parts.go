package odds

import (
	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime/internal/dist"
)

// Merge runs an expression as a part.
func (x *Explorer) Merge(run func() value.Value) value.Value {
	return x.choose(func() *Spread { return x.spreadOf(run) }).Value
}

func (x *Explorer) spreadOf(run func() value.Value) *Spread { return &x.tallyOf(run).Spread }

func (x *Explorer) tallyOf(run func() value.Value) *tally {
	t := x.newTally()
	t.LeftOut = x.each(x.one, run, func(v value.Value, weight dist.Weight) { t.add(v, Locals{}, weight) })
	return t
}

// MergeOnce is Merge with a cache. After the part is explored, isFixed reports whether it was independent of the state.
// If so, its outcomes are kept under key and used from then on.
func (x *Explorer) MergeOnce(key any, run func() value.Value, isFixed func() bool) value.Value {
	return x.choose(func() *Spread {
		spread := x.fixed[key]
		if spread == nil {
			// Outcomes with some left out are not cached, since what is left out depends on the chance of getting here.
			spread = x.spreadOf(run)
			if spread.LeftOut.IsZero() && isFixed() {
				x.fixed[key] = spread
			}
		}
		return spread
	}).Value
}

// Sequence runs the stages of a block as a part, and merges after each. A stage reports whether it stopped the block,
// and so does Sequence. The more locals a stage clears once they are no longer needed, the more outcomes merge.
func (x *Explorer) Sequence(locals Locals, stages int, stage func(int) bool) bool {
	outcome := x.choose(func() *Spread {
		start := x.newTally()
		worlds := Spread{Outcomes: []Outcome{{Value: value.Bool(false), Weight: x.one, locals: savedLocals{usual: locals.all()}}}}
		for i := range stages {
			t := start.again()
			t.LeftOut = worlds.LeftOut
			task := x.startTask(nil)
			for done, world := range worlds.Outcomes {
				x.tasks[task].started, x.tasks[task].pieces = done+1, len(worlds.Outcomes)
				x.apply(world.writes)
				run := func() value.Value {
					locals.restore(world.locals)
					if world.Value != value.Bool(false) {
						return world.Value // it has been stopped or refused
					}
					return value.Bool(stage(i))
				}
				leftOut := x.each(world.Weight, run, func(v value.Value, weight dist.Weight) { t.add(v, locals, weight) })
				t.LeftOut = t.LeftOut.Add(leftOut)
				x.world.Rollback(t.mark)
			}
			x.endTask(task)
			worlds = t.Spread
		}
		return &worlds
	})
	locals.restore(outcome.locals)
	return outcome.Value == value.Bool(true)
}
