package derived

import (
	"github.com/cowl-lang/cowl/runtime/internal/memo"
	"github.com/cowl-lang/cowl/runtime/internal/model"
	"github.com/cowl-lang/cowl/runtime/internal/state"
)

// A Kept is one track or state: of a unit, of a held copy, or of the game.
type Kept struct {
	Spec  *model.Spec
	Slot  *state.Slot
	Unit  *state.Unit
	Stat  *model.Stat // if it is a unit's
	Held  *state.Held // if it is a copy's, at Index
	Index int

	// The rest is filled in only for those of a profile, and of the game.

	// HasFixedBounds is set for a track whose bounds follow from the profile alone. They are then Least and Most.
	HasFixedBounds bool
	Least, Most    int64
	// Start is what it is reset to, and Clamped is its value within its bounds. Each is made when first needed.
	Start, Clamped *memo.Cell
}

// KeptValue returns a track or state of a held copy.
func KeptValue(h *state.Held, index int) Kept {
	spec := h.Trait.Specs[index]
	return Kept{Spec: spec, Slot: h.Own(spec.Slot), Unit: h.Holder, Held: h, Index: index}
}

// KeptOf is KeptValue, with all that the profile of the copy's holder knows of it.
func KeptOf(h *state.Held, index int) *Kept {
	if h.Holder != nil {
		kept := Of(h.Holder).Kept
		for i := range kept {
			if kept[i].Held == h && kept[i].Index == index {
				return &kept[i]
			}
		}
	}
	return new(KeptValue(h, index))
}

// KeptStat returns a track or state of the unit, or nil if the stat is neither for its noun.
func (p *Profile) KeptStat(stat *model.Stat) *Kept {
	if stat.Slot < 0 {
		return nil
	}
	return p.KeptStats[stat.Slot]
}

// IsTrack reports whether it is a track rather than a state.
func (k *Kept) IsTrack() bool { return k.Spec.Kind == model.Track }

// Label returns its name with its owner's, such as "Ace.Body".
func (k *Kept) Label() string {
	switch {
	case k.Held != nil:
		return k.Held.Name() + "." + k.Spec.Name
	case k.Unit != nil:
		return k.Unit.Name() + "." + k.Spec.Name
	}
	return "game." + k.Spec.Name
}
