package derived

import (
	"slices"

	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime/internal/memo"
	"github.com/cowl-lang/cowl/runtime/internal/model"
	"github.com/cowl-lang/cowl/runtime/internal/state"
)

// A History is what is kept for one unit from profile to profile. Conditions come and go, and so the same few profiles
// come round again, each with all that was worked out for it.
type History struct {
	profiles []pastProfile
	uses     uint64 // how often one has been added or reused

	// Spares are copies that were made in simulated trials. Once its trial is undone, each is as new.
	Spares []Spare
	// Foes and Allies are made when first needed.
	Foes, Allies *memo.Cell
	CopyLists    memo.RecentLists
}

// A pastProfile has beside it all that is needed to pass it over.
type pastProfile struct {
	*Profile
	hash    uint64 // of its key
	lastUse uint64
}

// A Spare is a copy or a list of them, and the last trial that used it.
type Spare struct {
	Need
	Value value.Value
	Trial int
}

// A Need says which copies are wanted: one of a trait, a mark, or all those of a sheet.
type Need struct {
	Trait  *model.Trait
	Parent *state.Held
	Mark   state.Mark
	Sheet  *model.Sheet
}

const (
	mostProfiles = 128 // of one unit
	longestKey   = 1024
)

// A key lists all that can change about a unit and that its profile follows from.
type key struct {
	values []value.Value
	hash   uint64 // of the copies, their flags and their numbers, which spares comparing most keys
}

func (k *key) describe(u *state.Unit, overruled []*state.Held) {
	k.values, k.hash = k.values[:0], 0
	for _, slot := range [...]int{state.UnitName, state.UnitSheet, state.UnitGiven, state.UnitBought} {
		k.values = append(k.values, u.Slots[slot].Value)
	}
	k.addCopies(&u.Slots[state.UnitMarks])
	k.addCopies(&u.Slots[state.UnitHeld])
	for _, h := range overruled {
		k.values = append(k.values, h.Value)
	}
}

func (k *key) addCopies(copies *state.Slot) {
	for _, v := range copies.Items() {
		h := state.AsHeld(v)
		flags := flagsOf(h)
		k.values = append(k.values, v, value.Int(flags))
		k.mix(h.Slots[0].ID<<8 + uint64(flags))
		if h.Trait == nil {
			continue
		}
		for slot := range h.Trait.Slots {
			if option := h.Own(slot).Value; option != state.Unset && isOption(h.Trait, slot) {
				k.values = append(k.values, value.Int(int64(slot)), option)
				if number, isNumber := option.AsInt(); isNumber {
					k.mix(uint64(number))
				}
			}
		}
		k.addCopies(&h.Slots[state.HeldInside])
	}
}

func (k *key) mix(n uint64) {
	const oddMultiplier = 0x9e3779b97f4a7c15
	k.hash = (k.hash + n) * oddMultiplier
}

func isOption(trait *model.Trait, slot int) bool {
	return slices.ContainsFunc(trait.Specs, func(spec *model.Spec) bool { return spec.Slot == slot && spec.Kind == model.Option })
}

// flagsOf packs whether a copy is off or gone, and how it ends.
func flagsOf(h *state.Held) int64 {
	event, hasRounds := ExpiryOf(h)
	var flags int64
	if event != nil {
		flags = int64(event.ID) + 1
	}
	for _, flag := range [...]bool{h.Slots[state.HeldOff].True(), h.Slots[state.HeldGone].True(), hasRounds} {
		flags <<= 1
		if flag {
			flags++
		}
	}
	return flags
}

// A Maker gives the units of one game their profiles.
type Maker struct {
	Rules *model.Rules
	Reach
	// ReusesNone makes every profile a new one.
	ReusesNone bool

	key key
}

// NewMaker returns a Maker for a game that has no units yet.
func NewMaker(rules *model.Rules) Maker { return Maker{Rules: rules, Reach: newReach(rules)} }

// Profile returns the profile that a unit's sheet and traits call for, with the switches of some copies overruled.
// work is about how many steps that took.
func (m *Maker) Profile(u *state.Unit, overruled []*state.Held) (p *Profile, isNew bool, work int) {
	history := &History{}
	if last := Of(u); last != nil {
		history = last.History
	}
	m.key.describe(u, overruled)
	work = len(m.key.values) / 4
	p = history.reuse(&m.key)
	if p != nil {
		return p, false, work
	}
	p = newProfile(m.Rules, u, overruled)
	p.History = history
	m.add(p)
	if len(m.key.values) <= longestKey && !m.ReusesNone {
		history.add(p, &m.key)
	}
	return p, true, work + len(p.Copies) + len(p.actionRules)
}

// reuse returns the profile that has a key, or nil.
func (h *History) reuse(k *key) *Profile {
	for i := range h.profiles {
		if past := &h.profiles[i]; past.hash == k.hash && slices.EqualFunc(past.key, k.values, value.Identical) {
			h.uses++
			past.lastUse = h.uses
			return past.Profile
		}
	}
	return nil
}

// add keeps a new profile, if need be in place of the one that has gone unused the longest.
func (h *History) add(p *Profile, k *key) {
	p.key = slices.Clone(k.values)
	h.uses++
	added := pastProfile{p, k.hash, h.uses}
	if len(h.profiles) < mostProfiles {
		h.profiles = append(h.profiles, added)
		return
	}
	oldest := 0
	for i := range h.profiles {
		if h.profiles[i].lastUse < h.profiles[oldest].lastUse {
			oldest = i
		}
	}
	h.profiles[oldest] = added
}
