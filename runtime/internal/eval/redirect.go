package eval

import (
	"slices"

	"github.com/cowl-lang/cowl/runtime/internal/lower"
	"github.com/cowl-lang/cowl/runtime/internal/model"
	"github.com/cowl-lang/cowl/runtime/internal/state"
	"github.com/cowl-lang/cowl/runtime/internal/trace"
)

// redirect runs a before hook that may change the action's target. If the action would be refused at the new target,
// the hook is undone, and the action goes on at the old one: whoever took it could not know of the change.
func (c *Compiler) redirect(n *model.Node) Stmt {
	t, owner, hook := c.t, lower.UseOf(n).Owner, c.runHook(n)
	return func(f *Frame) bool {
		steps := f.Run.Frame.Locals
		given, mark := slices.Clone(steps), t.Mark()
		var told trace.Mark
		if t.Trace != nil {
			told = t.Trace.Mark()
		}
		isStopped := hook(f)
		target := state.AsUnit(steps[model.TargetSlot])
		if isStopped || target == nil || target.Value == given[model.TargetSlot] || !t.Host.WouldRefuse(f.Run) {
			return isStopped
		}
		t.Rollback(mark)
		copy(steps, given)
		if t.Trace != nil {
			t.Trace.Rollback(told)
			t.Announce(owner, "is passed over: this", f.Run.Name(), "cannot be aimed at", target.Name())
		}
		return false
	}
}
