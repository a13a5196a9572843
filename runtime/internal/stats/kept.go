package stats

import (
	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime/internal/blame"
	"github.com/cowl-lang/cowl/runtime/internal/derived"
	"github.com/cowl-lang/cowl/runtime/internal/eval"
	"github.com/cowl-lang/cowl/runtime/internal/model"
	"github.com/cowl-lang/cowl/runtime/internal/state"
	"github.com/cowl-lang/cowl/runtime/internal/trace"
)

// KeptByGame returns one of the game's states.
func (r *Reader) KeptByGame(global *model.Global) *derived.Kept { return &r.states[global.ID] }

// GameState returns what the game remembers under a name.
func (r *Reader) GameState(global *model.Global) value.Value {
	if r.Pricing != eval.NotPricing {
		return r.Start(r.KeptByGame(global))
	}
	return r.Held(r.KeptByGame(global))
}

// Kept is Held, with a line in the trace.
func (r *Reader) Kept(k *derived.Kept) value.Value {
	v := r.Held(k)
	if r.Trace != nil {
		r.Trace.Add(&trace.Node{Kind: trace.Stat, Label: k.Label(), Value: v})
	}
	return v
}

// Held returns what is in a track or state. While a unit is being made, one may be needed before its turn to be filled.
func (r *Reader) Held(k *derived.Kept) value.Value {
	if k.Slot.Value == state.Unset {
		if k.Held != nil && k.Unit == nil {
			return r.Start(k) // nobody holds it, so it is never filled
		}
		r.Set(k.Slot, r.Start(k))
	}
	return r.Cache.Read(k.Slot)
}

// Start returns what a track or state begins as, and is reset to.
func (r *Reader) Start(k *derived.Kept) value.Value {
	return eval.Quietly(r.Thread, func() value.Value { return r.Clamped(k, r.fullOf(k)) })
}

func (r *Reader) fullOf(k *derived.Kept) value.Value {
	switch {
	case k.Held != nil:
		return r.FullValue(k.Held, k.Index)
	case k.Unit != nil:
		return r.Full(k.Unit, k.Stat, &k.Spec.Pos)
	}
	return r.Steady(k.Spec.Default, nil, nil)
}

// Bounds returns the least and most that a track or state may hold; none is no bound.
func (r *Reader) Bounds(k *derived.Kept) (least, most value.Value) {
	spec := k.Spec
	if spec.Min != nil {
		least = r.Steady(spec.Min, k.Unit, k.Held)
	} else if k.IsTrack() && !spec.NoMin {
		least = value.Int(0)
	}
	if spec.Max != nil {
		most = r.Steady(spec.Max, k.Unit, k.Held)
	} else if k.IsTrack() && !spec.NoMax {
		most = r.ForTrack(k, r.fullOf(k), spec.Pos)
	}
	return least, most
}

// ForTrack returns a value that must be a whole number, since a track is to hold it.
func (r *Reader) ForTrack(k *derived.Kept, v value.Value, pos diag.Pos) value.Value {
	n, ok := r.Round(k.Spec.Rounding, v, &k.Spec.Pos).AsInt()
	if !ok {
		fault := eval.NotWhole(v)
		fault.Message = k.Label() + " is a track, so " + fault.Message
		if pos == k.Spec.Pos {
			blame.FullValue(r.Thread, k, fault)
		}
		r.Fail(pos, fault)
	}
	return value.Int(n)
}

// Clamped returns v within the bounds of a track or state. Where they cross, the least wins.
func (r *Reader) Clamped(k *derived.Kept, v value.Value) value.Value {
	if n, isSmall := eval.Small(v); isSmall && k.HasFixedBounds {
		return value.Int(max(k.Least, min(n, k.Most)))
	}
	if !k.IsTrack() && k.Spec.Min == nil && k.Spec.Max == nil {
		return r.Round(k.Spec.Rounding, v, &k.Spec.Pos)
	}
	recorder, pos := r.Trace, &k.Spec.Pos
	r.Trace = nil
	least, most := r.Bounds(k)
	v = r.Within(model.NoLessThan, r.Within(model.NoMoreThan, v, most, pos), least, pos)
	r.Trace = recorder
	if k.IsTrack() {
		return r.ForTrack(k, v, *pos)
	}
	return r.Round(k.Spec.Rounding, v, pos)
}
