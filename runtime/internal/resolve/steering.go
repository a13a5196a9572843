package resolve

import (
	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime/internal/eval"
	"github.com/cowl-lang/cowl/runtime/internal/model"
	"github.com/cowl-lang/cowl/runtime/internal/state"
)

// MoveParts are what a move is made of.
type MoveParts struct {
	Action *model.Action
	Target value.Value
	Via    *state.Held
}

// PartsOf returns the parts of a move.
func PartsOf(v value.Value) MoveParts {
	m, _ := v.Thing().(*move)
	return MoveParts{m.action, m.target, m.via}
}

// MayAct reports whether a unit would be allowed an action of one parameter, as far as can be told before any dice.
func (r *Resolver) MayAct(bound *model.Action, u *state.Unit) bool {
	isAllowed := false
	give := func(run *eval.Run) { run.Frame.Locals[bound.Params[0].Slot] = u.Value }
	r.lookAhead(r.action(bound), model.StoppedSlot, &bound.Pos, give, func(_ *eval.Run, isStopped bool) { isAllowed = !isStopped })
	return isAllowed
}

// steered returns a unit's moves as the running code is to see them.
func (r *Resolver) steered(u *state.Unit, list value.Value) value.Value {
	if r.Steer == nil {
		return list
	}
	r.Cache.Volatile()
	if !r.isChoosingMove() {
		return list
	}
	return r.Steer(u, list)
}

// isChoosingMove reports whether the running code is the rules' turn, in earnest, and not a move that it has made.
func (r *Resolver) isChoosingMove() bool {
	if r.Forbidden != 0 || r.Explorer != nil || r.IsRehearsing {
		return false
	}
	for run := r.Run; run != nil && run.Move == nil; run = run.Outer {
		if run.Action == r.Rules.Turn {
			return true
		}
	}
	return false
}
