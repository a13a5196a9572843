package resolve

import (
	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime/internal/model"
	"github.com/cowl-lang/cowl/runtime/internal/state"
)

// CallSteadily calls a define for the host. It is a fault if that rolls, asks or changes anything.
func (r *Resolver) CallSteadily(define *model.Define, args ...value.Value) value.Value {
	forbidden := r.Forbidden
	r.Forbidden |= model.Unsteady
	result := r.Call(define, args, nil)
	r.Forbidden = forbidden
	return result
}

// IsMove reports whether a value is a move.
func IsMove(v value.Value) bool {
	_, isMove := v.Thing().(*move)
	return isMove
}

// WorthOf returns a move's worth, or none if it has none that can be known before it is made.
func (r *Resolver) WorthOf(v value.Value) value.Value {
	m, _ := v.Thing().(*move)
	slot := m.action.Slot(model.WorthStep)
	if slot < 0 || !r.action(m.action).ahead().Known.Has(slot) {
		return value.Value{}
	}
	return r.stepAhead(m, slot, &m.action.Pos)
}

// SetFightAside makes the game as if no fight were under way, with no event. It is for work that will be rolled back.
func (r *Resolver) SetFightAside() {
	if !r.Fighting() {
		return
	}
	fight := &r.Fight
	for _, v := range fight.Units.Items() {
		for _, slot := range [...]int{state.UnitSide, state.UnitAway, state.UnitGroup, state.UnitWaiting} {
			r.Set(&state.AsUnit(v).Slots[slot], value.Value{})
		}
	}
	for _, slot := range []*state.Slot{&fight.Phase, &fight.Scene, &fight.Units, &fight.Turn, &fight.Queue} {
		r.Set(slot, value.Value{})
	}
	r.Units.Changed()
}
