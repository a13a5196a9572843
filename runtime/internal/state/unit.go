package state

import (
	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime/internal/model"
)

// The slots of every unit. Its tracks and states follow.
const (
	UnitName    = iota // none while it goes by its first sheet's name
	UnitSheet          // the one that it has now
	UnitGiven          // the values of the call that built it, as a list of stat, value, stat, value
	UnitBought         // the held copies that came with the sheet, removed ones too
	UnitHeld           // the copies that it holds, but for those inside others
	UnitMarks          // the Held marks of a summon, dismiss or become
	UnitSide           // none outside a fight
	UnitAway           // true while it is dismissed or has yet to arrive
	UnitHolding        // true while it holds a turn
	UnitSource         // who summoned it
	UnitGroup          // the name of the reinforcements that it is one of, or none
	UnitWaiting        // true while it is away because it has yet to arrive
	UnitSlots
)

// A Unit is one being in a game.
type Unit struct {
	Value   value.Value
	Origin  *model.Sheet
	IsNamed bool
	Slots   []Slot
	// Profile holds what package derived works out from the unit's sheet and traits whenever they change.
	Profile Slot
	Place   int         // in the fight, when it was last looked for
	Alone   value.Value // a list of just this unit

	retiredBy Slot // the identity of its world, while it is retired
}

// NewUnit returns a unit with nothing in its slots but its sheet.
func (w *World) NewUnit(rules *model.Rules, sheet *model.Sheet, named bool) *Unit {
	u := &Unit{Origin: sheet, IsNamed: named, Slots: w.newSlots(UnitSlots+rules.UnitSlots, UnitSlots, named)}
	u.Value, u.Slots[UnitSheet].Value = value.Of(u), sheet.Value
	u.Alone = value.List(u.Value)
	return u
}

// Name returns what the unit is called.
func (u *Unit) Name() string {
	if name := u.Slots[UnitName].Value; !name.IsNone() {
		return name.String()
	}
	return u.Origin.Name()
}

// Sort returns the unit's noun.
func (u *Unit) Sort() string { return u.Sheet().Sort() }

// Sheet returns the sheet that the unit has now.
func (u *Unit) Sheet() *model.Sheet {
	sheet, _ := u.Slots[UnitSheet].Value.Thing().(*model.Sheet)
	return sheet
}

// Kept returns the slot of a track or state.
func (u *Unit) Kept(stat *model.Stat) *Slot { return &u.Slots[UnitSlots+stat.Slot] }

// Side returns the name of the unit's side, or "" outside a fight.
func (u *Unit) Side() string { return u.Slots[UnitSide].Value.Filled() }

// InScene reports whether the unit is present in the fight, out or not.
func (u *Unit) InScene() bool { return !u.Slots[UnitSide].Value.IsNone() && !u.Slots[UnitAway].True() }

// Makeup makes a Unit an Object.
func (u *Unit) Makeup() (fixed [4]value.Value, slots []Slot) {
	return [4]value.Value{u.Origin.Value}, u.Slots
}

// AsUnit returns the unit that v is, or nil.
func AsUnit(v value.Value) *Unit {
	u, _ := v.Thing().(*Unit)
	return u
}

// The slots of every held copy. Its options, states and tracks follow.
const (
	HeldOff        = iota // true while it is switched off
	HeldGone              // true once it is removed
	HeldInside            // its facets, parts and grants; those from an entry stay when they are removed
	HeldEnds              // an event, or another held copy
	HeldRounds            // how many are left
	HeldDue               // true during the event that will end it, unless it is refreshed first
	HeldSource            // who applied it
	HeldDependants        // the copies that end with it
	HeldSlots
)

// A Mark is a Held that stands for something other than a trait, so that it can end in the same ways.
type Mark uint8

// The marks.
const (
	NoMark Mark = iota
	Summoned
	Dismissed
	Transformed // its one own slot has the sheet, given values and bought copies to go back to
)

// A Held is one copy of a trait that a unit holds.
type Held struct {
	Value  value.Value
	Trait  *model.Trait // nil for a mark
	Mark   Mark
	Entry  *model.Entry // nil if it was applied
	Holder *Unit        // nil for a trait that is only being looked at
	Parent *Held
	// Granter is what this means in the values of Entry; nil on a sheet.
	Granter *Held
	Slots   []Slot
	Place   int // among its holder's copies, when it was last looked for
}

// NewHeld gives a held copy its slots.
func (w *World) NewHeld(h *Held, lasting bool) *Held {
	own := 1
	if h.Trait != nil {
		own = h.Trait.Slots
	}
	h.Value, h.Slots = value.Of(h), w.newSlots(HeldSlots+own, HeldSlots, lasting)
	return h
}

// Name returns the name of the trait.
func (h *Held) Name() string {
	if h.Trait == nil {
		return "mark"
	}
	return h.Trait.Name()
}

// Sort returns the trait's noun.
func (h *Held) Sort() string {
	if h.Trait == nil {
		return "a mark"
	}
	return "a held " + h.Trait.Noun
}

// Matches makes a held copy equal its trait, and its name.
func (h *Held) Matches(other value.Value) bool { return h.Trait != nil && h.Trait.Matches(other) }

// Own returns one of the slots that the trait's Specs number.
func (h *Held) Own(slot int) *Slot { return &h.Slots[HeldSlots+slot] }

// Inside yields the facets, parts and grants that the copy still has.
func (h *Held) Inside(yield func(*Held) bool) {
	for _, v := range h.Slots[HeldInside].Items() {
		if inner := AsHeld(v); !inner.Slots[HeldGone].True() && !yield(inner) {
			return
		}
	}
}

// Dependants returns the copies, not yet removed, that have ever been set to end with this one, in that order.
func (h *Held) Dependants() (copies []*Held) {
	seen := map[*Held]bool{}
	for _, v := range h.Slots[HeldDependants].Items() {
		if dependant := AsHeld(v); !seen[dependant] && !dependant.Slots[HeldGone].True() {
			seen[dependant] = true
			copies = append(copies, dependant)
		}
	}
	return copies
}

// On reports whether the copy is held and switched on, and so is all that it is inside.
func (h *Held) On() bool {
	for ; h != nil; h = h.Parent {
		if h.Slots[HeldOff].True() || h.Slots[HeldGone].True() {
			return false
		}
	}
	return true
}

// Makeup makes a Held an Object.
func (h *Held) Makeup() (fixed [4]value.Value, slots []Slot) {
	fixed[0], fixed[1] = value.Int(int64(h.Mark)), h.Holder.OrNone()
	if h.Trait != nil {
		fixed[0] = h.Trait.Value
	}
	fixed[2] = h.Parent.OrNone()
	if h.Entry != nil {
		fixed[3] = value.Int(int64(h.Entry.Pos.Offset))
	}
	return fixed, h.Slots
}

// AsHeld returns the held copy that v is, or nil.
func AsHeld(v value.Value) *Held {
	h, _ := v.Thing().(*Held)
	return h
}

// OrNone returns the unit as a value; a nil unit is none.
func (u *Unit) OrNone() value.Value {
	if u == nil {
		return value.Value{}
	}
	return u.Value
}

// OrNone returns the held copy as a value; a nil copy is none.
func (h *Held) OrNone() value.Value {
	if h == nil {
		return value.Value{}
	}
	return h.Value
}
