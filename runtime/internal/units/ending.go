package units

import (
	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime/internal/derived"
	"github.com/cowl-lang/cowl/runtime/internal/eval"
	"github.com/cowl-lang/cowl/runtime/internal/model"
	"github.com/cowl-lang/cowl/runtime/internal/state"
	"github.com/cowl-lang/cowl/runtime/internal/trace"
)

// setEnd says when a copy or a mark ends: at an event or with another copy, and after some rounds. Either may be none.
func (k *Keeper) setEnd(h *state.Held, ends, rounds value.Value, pos diag.Pos) {
	if anchor := state.AsHeld(ends); anchor != nil {
		if anchor.Slots[state.HeldGone].True() {
			k.Failf(pos, diag.Range, "%s has ended already, so nothing can end with it", anchor.Name())
		}
		if h.Slots[state.HeldEnds].Value != ends {
			k.Append(&anchor.Slots[state.HeldDependants], h.Value)
		}
	} else if !ends.IsNone() {
		ends = eval.AsEvent(k.Thread, ends, pos).Value
	}
	if !rounds.IsNone() && k.Whole(rounds, pos) < 1 {
		k.Failf(pos, diag.Range, "something must last at least 1 round, not %s", rounds)
	}
	k.Set(&h.Slots[state.HeldEnds], ends)
	k.Set(&h.Slots[state.HeldRounds], rounds)
	k.Set(&h.Slots[state.HeldDue], value.Value{})
}

func remove(k *Keeper, c eval.Call) value.Value {
	for _, h := range k.chosen(c) {
		k.End(h)
	}
	return value.Value{}
}

// Detach takes a copy from its unit, with none of what follows from that. A bought copy stays inside its parent,
// which is still priced with it.
func (k *Keeper) Detach(h *state.Held) {
	k.Set(&h.Slots[state.HeldGone], value.Bool(true))
	if h.Entry == nil || h.Parent == nil {
		k.Remove(placeOf(h), h.Value)
	}
}

// End removes a copy or a mark, and all that ends with it.
func (k *Keeper) End(h *state.Held) {
	if h.Slots[state.HeldGone].True() {
		return
	}
	k.Enter(0, &k.Where) // a chain of copies that end together counts as calls
	wasOn := derived.IsOn(h)
	k.Detach(h)
	if h.Mark != state.NoMark {
		k.unmark(h)
	} else {
		k.noteHolding(h.Holder, "loses", h.Trait)
		k.Refresh(h.Holder)
		if wasOn {
			k.tell(h, model.Removed)
		}
	}
	k.endDependants(h)
	k.Leave()
}

func (k *Keeper) endDependants(h *state.Held) {
	for _, v := range h.Slots[state.HeldDependants].Items() {
		if dependant := state.AsHeld(v); dependant.Slots[state.HeldEnds].Value == h.Value {
			k.End(dependant)
		}
	}
	for inner := range h.Inside {
		k.endDependants(inner)
	}
}

// noteHolding tells the trace that a unit gains or loses a trait.
func (k *Keeper) noteHolding(u *state.Unit, verb string, trait *model.Trait) {
	if k.Trace != nil {
		k.Trace.Add(&trace.Node{Kind: trace.Note, Label: u.Name() + " " + verb + " " + trait.Name(), Hidden: trait.IsUnlisted()})
	}
}
