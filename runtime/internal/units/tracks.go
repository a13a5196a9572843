package units

import (
	"slices"

	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime/internal/derived"
	"github.com/cowl-lang/cowl/runtime/internal/memo"
	"github.com/cowl-lang/cowl/runtime/internal/model"
	"github.com/cowl-lang/cowl/runtime/internal/state"
	"github.com/cowl-lang/cowl/runtime/internal/trace"
)

// Update is an effect on a track or state: "=" with model.Becomes, "+=" with model.Plus, and so on.
func (k *Keeper) Update(kept *derived.Kept, op model.Operator, v value.Value, pos *diag.Pos) {
	if op != model.Becomes {
		v = k.Operate(op, k.Stats.Held(kept), v, pos)
	}
	k.Allow(model.Changes, *pos)
	if kept.IsTrack() {
		v = k.Stats.ForTrack(kept, v, *pos)
	}
	v = k.Stats.Clamped(kept, v)
	if k.OnLoss != nil && kept.Stat != nil && kept.IsTrack() && k.Explorer == nil {
		k.noteLoss(kept, v)
	}
	k.store(kept, v, false)
	k.Changed()
}

func (k *Keeper) store(kept *derived.Kept, v value.Value, isReset bool) {
	if old := kept.Slot.Value; k.Trace != nil && !value.Identical(v, old) {
		k.Trace.Add(&trace.Node{Kind: trace.Effect, Label: kept.Label(), Value: v, Detail: old.Quoted(), Hidden: isReset || kept.Spec.Hidden})
	}
	k.Set(kept.Slot, v)
}

// noteLoss tells OnLoss if a unit's track is about to go down to v.
func (k *Keeper) noteLoss(track *derived.Kept, v value.Value) {
	if left, _ := v.AsInt(); left < track.Slot.Int() {
		k.OnLoss(track.Unit, track.Stat, track.Slot.Int()-left, k.culprit(track.Unit))
	}
}

// culprit returns who is behind what is happening to a unit: the nearest other unit whose rule or action is running.
func (k *Keeper) culprit(victim *state.Unit) *state.Unit {
	isOther := func(u *state.Unit) bool { return u != nil && u != victim }
	for _, f := range slices.Backward(k.Frames()) {
		if isOther(f.Self) {
			return f.Self
		}
		if f.This != nil {
			if source := state.AsUnit(f.This.Slots[state.HeldSource].Value); isOther(source) {
				return source
			}
		}
		if f.Run != nil && isOther(f.Run.Actor) {
			return f.Run.Actor
		}
	}
	return nil
}

// Reset gives a track or state of a profile, or of the game, the value that it starts with.
func (k *Keeper) Reset(kept *derived.Kept) {
	if kept.Start == nil {
		kept.Start = memo.NewCell(nil, func() value.Value { return k.Stats.Start(kept) })
	}
	if start := k.Cached(kept.Start); kept.Slot.Value != start {
		k.store(kept, start, true)
		k.Changed()
	}
}

// IsAtStart reports whether a track or state holds what it would be reset to.
func (k *Keeper) IsAtStart(kept derived.Kept) bool {
	kept.HasFixedBounds = false // they are for the unit's present profile
	if !k.holdsItsStart(&kept) {
		return false
	}
	if kept.Unit == nil || len(derived.Of(kept.Unit).Overruled) == 0 {
		return true
	}
	// Switches are settled from the profile with none overruled, so one that is left to start afresh is first read there.
	defer k.Rollback(k.Mark())
	k.setProfile(kept.Unit, nil)
	return k.holdsItsStart(&kept)
}

func (k *Keeper) holdsItsStart(kept *derived.Kept) bool {
	var start value.Value
	fault := k.Try(func() { start = k.Stats.Start(kept) })
	return fault == nil && value.Identical(start, kept.Slot.Value)
}
