package resolve

import (
	"slices"

	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime/internal/model"
	"github.com/cowl-lang/cowl/runtime/internal/state"
)

// A wardrobe is what one unit has worn. Conditions come and go, and so the same few outfits come round again,
// each with all that was worked out and tailored for it.
type wardrobe struct {
	outfits []*outfit // the latest last
	spares  []spare
}

// A spare is a copy that was applied in a trial. Once that trial is undone, it is as new.
type spare struct {
	held  *state.Held
	trial int
}

const (
	mostOutfits  = 48
	mostSpares   = 64
	longestBasis = 1024
)

// refit gives a unit the outfit that its sheet and traits call for, with the switches of some copies overruled.
func (m *Machine) refit(u *state.Unit, overruled []*state.Held) *outfit {
	w := &wardrobe{}
	if old := outfitOf(u); old != nil {
		w = old.wardrobe
	}
	start := len(m.gathered)
	m.gathered = appendBasis(m.gathered, u)
	for _, h := range overruled {
		m.gathered = append(m.gathered, h.Value)
	}
	basis := m.gathered[start:]
	m.gathered = m.gathered[:start]
	m.Check(m.Meter.Spend(len(basis) / 4))
	o := w.take(basis)
	if o == nil {
		o = m.newOutfit(u, overruled)
		if o.wardrobe = w; len(basis) <= longestBasis {
			o.basis = slices.Clone(basis)
		}
	}
	if o.basis != nil {
		w.outfits = append(slices.Delete(w.outfits, 0, max(0, len(w.outfits)+1-mostOutfits)), o)
	}
	m.Set(&u.Outfit, o.value)
	m.changes++
	return o
}

// take takes out the outfit that has this basis, or returns nil.
func (w *wardrobe) take(basis []value.Value) *outfit {
	for i, o := range slices.Backward(w.outfits) {
		if slices.EqualFunc(o.basis, basis, value.Identical) {
			w.outfits = slices.Delete(w.outfits, i, i+1)
			return o
		}
	}
	return nil
}

// appendBasis lists all that can change about a unit, and that is read with no note but one of its outfit.
func appendBasis(basis []value.Value, u *state.Unit) []value.Value {
	for _, slot := range [...]int{state.UnitName, state.UnitSheet, state.UnitGiven, state.UnitBought} {
		basis = append(basis, u.Slots[slot].Value)
	}
	return appendCopies(appendCopies(basis, &u.Slots[state.UnitMarks]), &u.Slots[state.UnitHeld])
}

func appendCopies(basis []value.Value, copies *state.Slot) []value.Value {
	for _, v := range copies.Items() {
		h := state.AsHeld(v)
		event, hasRounds := expiryOf(h)
		var flags int64
		for _, flag := range [...]bool{h.Slots[state.HeldOff].True(), h.Slots[state.HeldGone].True(), hasRounds} {
			if flags <<= 1; flag {
				flags++
			}
		}
		if basis = append(basis, v, value.Int(flags)); event != nil {
			basis = append(basis, event.Value)
		}
		if h.Trait == nil {
			continue
		}
		for _, spec := range h.Trait.Specs {
			if spec.Kind == model.Option && h.Own(spec.Slot).Value != state.Unset {
				basis = append(basis, value.Int(int64(spec.Slot)), h.Own(spec.Slot).Value)
			}
		}
		basis = appendCopies(basis, &h.Slots[state.HeldInside])
	}
	return basis
}

// Rewind undoes a trial: all that has happened since the journal was last empty. Nothing may use what the trial made,
// since later ones are given its copies again, and with them the outfits that they were part of.
func (m *Machine) Rewind() {
	m.Rollback(0)
	m.trials++
}

// unusedCopy returns a copy of a trait that the unit has never held.
func (m *Machine) unusedCopy(u *state.Unit, parent *state.Held, trait *model.Trait) *state.Held {
	create := func() *state.Held { return m.newCopy(&state.Held{Trait: trait, Holder: u, Parent: parent}, false) }
	// What the first trial makes may be kept as the opening of them all.
	if m.trials == 0 || m.Explorer != nil || m.building {
		return made(m, create)
	}
	w := outfitOf(u).wardrobe
	for i := range w.spares {
		if s := &w.spares[i]; s.trial != m.trials && s.held.Trait == trait && s.held.Parent == parent {
			s.trial = m.trials
			return s.held
		}
	}
	h := made(m, create)
	if len(w.spares) < mostSpares {
		w.spares = append(w.spares, spare{h, m.trials})
	}
	return h
}
