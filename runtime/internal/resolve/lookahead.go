package resolve

import (
	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime/internal/eval"
	"github.com/cowl-lang/cowl/runtime/internal/lower"
	"github.com/cowl-lang/cowl/runtime/internal/memo"
	"github.com/cowl-lang/cowl/runtime/internal/model"
)

func (a *action) ahead() *lower.LookAhead {
	if a.lookAhead == nil {
		a.lookAhead = lower.NewLookAhead(a.Action)
	}
	return a.lookAhead
}

// lookAhead starts an action only to look at it, as far as a goal. give gives it its arguments. see is called unless it
// is refused, and is told whether it was stopped. Nothing is traced, and nothing happens.
func (r *Resolver) lookAhead(a *action, goal int, at *diag.Pos, give func(*eval.Run), see func(run *eval.Run, isStopped bool)) {
	if r.IsInSteadyHook() {
		r.Cache.Volatile()
	}
	mode := r.Mode
	r.Trace, r.Compiler = nil, r.Play
	r.Forbidden |= model.Unsteady
	_ = r.Refusal(func() { // a refusal shows in see not being called
		run := r.Begin(a.Action, a.blank, at)
		run.Known = &a.ahead().Known
		give(run)
		r.cast(run)
		see(run, r.formFor(a, run, goal).code(run.Frame))
		r.Leave()
	})
	r.Mode = mode
}

// remembered returns the value of a cell that looks ahead, which is never traced.
func (r *Resolver) remembered(cell *memo.Cell) value.Value {
	if r.Pricing != eval.NotPricing || r.IsInSteadyHook() {
		return cell.Compute()
	}
	return r.Cached(cell)
}

// isAllowed reports whether an action would be allowed, as far as can be told before any dice.
func (r *Resolver) isAllowed(a *action, at *diag.Pos, give func(*eval.Run)) bool {
	isAllowed, maySpend := false, false
	r.lookAhead(a, model.StoppedSlot, at, give, func(run *eval.Run, isStopped bool) {
		isAllowed = !isStopped
		maySpend = isAllowed && r.maySpend(a, run)
	})
	if maySpend {
		return !r.mustBeRefused(a, at, give)
	}
	return isAllowed
}

func (r *Resolver) compileCan(c *eval.Compiler, n *model.Node) eval.Expr {
	call := n.Kids[0]
	a, args := r.action(call.Action()), eval.ArgumentsOf(call, c.ForPlay().Operands(call.Kids))
	return func(f *eval.Frame) value.Value {
		return value.Bool(r.isAllowed(a, &call.Pos, func(run *eval.Run) { giveAll(run, args, f) }))
	}
}

// WouldRefuse looks ahead from the parameters that a run has now. A stop that gives a reason is no refusal.
func (h host) WouldRefuse(run *eval.Run) bool {
	give := func(ahead *eval.Run) {
		ahead.IsOpened = true
		for _, param := range run.Params {
			ahead.Give(param.Slot, run.Frame.Locals[param.Slot])
		}
		for _, pin := range run.Pins {
			ahead.Give(pin.Slot, pin.Value)
		}
	}
	isRefused := true
	h.lookAhead(h.action(run.Action), model.StoppedSlot, run.At, give, func(ahead *eval.Run, _ bool) {
		isRefused = ahead.Frame.Locals[model.StoppedSlot] == value.Bool(true)
	})
	return isRefused
}
