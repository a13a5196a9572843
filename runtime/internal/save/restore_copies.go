package save

import (
	"slices"

	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime/internal/model"
	"github.com/cowl-lang/cowl/runtime/internal/state"
)

// indexCopies checks how the saved copies point to their holders and parents, and lists them by those.
func (r *restorer) indexCopies() {
	depths := make([]int, len(r.Copies)+1)
	for i, saved := range r.Copies {
		ref := Ref(i + 1)
		r.require(0 < saved.Holder && int(saved.Holder) <= len(r.Units) && 0 <= saved.Parent && saved.Parent < ref)
		r.require(saved.Entry >= 0 && (saved.Mark == "" || saved.Entry == 0))
		depths[ref] = depths[saved.Parent] + 1
		r.require(depths[ref] <= r.game.Meter.Limits.Units)
		if saved.Parent != 0 {
			r.inside[saved.Parent] = append(r.inside[saved.Parent], ref)
		}
		if saved.Entry > 0 {
			r.groups[groupOf(saved)] = append(r.groups[groupOf(saved)], ref)
		}
	}
}

// placeRemains reports whether the unit, the form and the parent that a copy was in are all still there.
func (r *restorer) placeRemains(saved Copy) bool {
	u := r.unit(saved.Holder)
	return u != nil && (saved.Parent == 0 || r.held(saved.Parent) != nil) && (!saved.OfNewSheet || transformation(u) != nil)
}

// find looks for the copy that a sheet has made already, or makes one that was applied.
func (r *restorer) find(ref Ref) {
	saved := r.Copies[ref-1]
	if !r.placeRemains(saved) {
		return
	}
	u, parent := r.unit(saved.Holder), r.held(saved.Parent)
	if saved.Mark != "" {
		r.copies[ref-1] = r.mark(u, saved.Mark)
		return
	}
	r.require(parent == nil || parent.Holder == u && parent.Trait != nil)
	trait, ok := declared[*model.Trait](r.game.Rules, saved.Trait)
	if !ok {
		return
	}
	r.require(trait.Of != nil)
	if saved.Entry == 0 {
		r.copies[ref-1] = r.game.Units.Attach(u, parent, trait, nil)
	} else if entries := r.groups[groupOf(saved)]; entries[0] == ref {
		r.matchEntries(entries, entriesOf(trait, u, parent, saved.OfNewSheet))
	}
}

// entriesOf returns the copies of a trait that a unit's sheet or, if there is a parent, that copy lists.
func entriesOf(trait *model.Trait, u *state.Unit, parent *state.Held, ofNewSheet bool) (copies []*state.Held) {
	own, _ := ownForm(u)
	among, _ := own[2].AsList()
	if parent != nil {
		among = parent.Slots[state.HeldInside].Items()
	} else if ofNewSheet {
		among = u.Slots[state.UnitBought].Items()
	}
	for _, v := range among {
		if h := state.AsHeld(v); h.Trait == trait && h.Entry != nil {
			copies = append(copies, h)
		}
	}
	return copies
}

func (r *restorer) mark(u *state.Unit, name string) *state.Held {
	for kind, kindName := range markNames {
		if kindName == name && kind != state.Transformed {
			return r.game.Units.AddMark(u, kind)
		}
	}
	r.require(name == markNames[state.Transformed])
	// It was made with the unit, and now takes its place among the other marks.
	mark := transformation(u)
	if mark != nil {
		r.game.Remove(&u.Slots[state.UnitMarks], mark.Value)
		r.game.Append(&u.Slots[state.UnitMarks], mark.Value)
	}
	return mark
}

func (r *restorer) fillCopy(h *state.Held, ref Ref) {
	game, saved := r.game, r.Copies[ref-1]
	at := place{r.copyName(ref), h.Holder}
	if saved.Gone {
		at = place{}
	}
	game.Set(&h.Slots[state.HeldOff], flag(saved.Off))
	game.Set(&h.Slots[state.HeldSource], r.value(saved.Source, at.member("source", Value{})))
	game.Set(&h.Slots[state.HeldEnds], r.value(saved.Ends, at.member("ends", Value{})))
	r.fillDependants(h, saved)
	if saved.Rounds > 0 {
		game.Set(&h.Slots[state.HeldRounds], value.Int(saved.Rounds))
	}
	r.require(!saved.Gone || h.Mark != state.Transformed)
	if saved.Gone {
		game.Units.Detach(h)
		game.Set(&h.Slots[state.HeldGone], flag(!saved.Shed))
	}
	if h.Trait != nil {
		r.fillOwn(h, saved, at)
	}
}

func (r *restorer) fillDependants(h *state.Held, saved Copy) {
	if r.Revision == 0 {
		// The order in which they were applied is not known.
		if anchor := state.AsHeld(h.Slots[state.HeldEnds].Value); anchor != nil {
			r.game.Append(&anchor.Slots[state.HeldDependants], h.Value)
		}
		return
	}
	var dependants []value.Value
	for _, ref := range saved.Dependants {
		if dependant := r.held(ref); dependant != nil {
			dependants = append(dependants, dependant.Value)
		}
	}
	if dependants != nil {
		r.game.Set(&h.Slots[state.HeldDependants], value.List(dependants...))
	}
}

func (r *restorer) fillOwn(h *state.Held, saved Copy, owner place) {
	for _, spec := range h.Trait.Specs {
		if spec.Slot >= 0 {
			r.game.Set(h.Own(spec.Slot), state.Unset)
		}
	}
	for _, name := range sortedNames(saved.Own) {
		at, spec := owner.member(name, saved.Own[name]), declaredValue(r.game.Rules, h.Trait, name)
		switch {
		case spec == nil || spec.Slot < 0:
			r.report(Misfit, at, notKept)
		case r.changedKind(saved, name, spec):
			r.report(Misfit, at, otherKind)
		default:
			r.fill(h.Own(spec.Slot), spec, saved.Own[name], at)
		}
	}
}

// changedKind reports whether an option has become a track or state, or one of those an option.
func (r *restorer) changedKind(saved Copy, name string, spec *model.Spec) bool {
	if r.Revision == 0 && saved.Entry == 0 {
		return false // an older save does not say which values apply gave
	}
	return slices.Contains(saved.Given, name) == spec.Kept()
}
