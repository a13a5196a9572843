package resolve

import (
	"slices"
	"strings"

	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime/internal/model"
	"github.com/cowl-lang/cowl/runtime/internal/state"
)

// Redress refits a unit, gives any new tracks and states their first values, and clamps the old ones.
func (m *Machine) Redress(u *state.Unit) {
	old := outfitOf(u)
	o := m.fitAndSettle(u)
	if m.Trace != nil && old != nil {
		m.tellSwitches(old, o)
	}
	recorder, dressing := m.Trace, m.dressing
	m.Trace, m.dressing = nil, true
	for i := range o.kept {
		if k := &o.kept[i]; k.slot.Value == state.Unset {
			m.read(*k)
		}
	}
	if !o.isDressed {
		m.findTracks(u, o)
	}
	m.Trace, m.dressing = recorder, dressing
	if o.isRestless || len(o.switches) > 0 {
		if m.watching = true; u.IsNamed && !slices.Contains(m.watched, u) {
			m.watch(u)
		}
	}
	m.clamp(o, true)
	m.Changed()
}

// watch keeps named units in the order of their names. The order in which they were first needed is not state, so a copy
// of the game would have another. The list is made anew, since followChange may be going through it.
func (m *Machine) watch(u *state.Unit) {
	at, _ := slices.BinarySearchFunc(m.watched, u, func(a, b *state.Unit) int { return strings.Compare(a.Origin.Name(), b.Origin.Name()) })
	m.watched = slices.Insert(slices.Clip(m.watched), at, u)
}

func (m *Machine) findTracks(u *state.Unit, o *outfit) {
	var tracks []track
	isRestless := false
	for _, k := range o.kept {
		if k.spec.Kind == model.Track {
			var bounds state.Cached
			outer := m.startWatch(u)
			m.boundsOf(k)
			m.endWatch(outer, &bounds, value.Value{})
			tracks = append(tracks, track{kept: k, isRestless: bounds.Until != state.Forever})
			isRestless = isRestless || bounds.Until != state.Forever
		}
	}
	o.tracks, o.isRestless, o.isDressed = tracks, isRestless, true
}

// RedressAll is Redress for several units that have all changed.
func (m *Machine) RedressAll(units []*state.Unit) {
	for _, u := range units {
		m.refit(u, nil)
	}
	// A switch may depend on another unit's, so all of them are settled before any track is clamped.
	for range units {
		isSettled := true
		for _, u := range units {
			old := outfitOf(u)
			if len(old.switches) > 0 && !slices.Equal(m.fitAndSettle(u).overruled, old.overruled) {
				isSettled = false
			}
		}
		if isSettled {
			break
		}
	}
	for _, u := range units {
		m.Redress(u)
	}
}

// clamp brings an outfit's tracks within their bounds: all of them, or only the restless.
func (m *Machine) clamp(o *outfit, all bool) {
	for i := range o.tracks {
		t := &o.tracks[i]
		if !all && !t.isRestless {
			continue
		}
		if !t.confined.Holds(m.Version) {
			outer := m.startWatch(t.unit)
			m.endWatch(outer, &t.confined, m.confined(t.kept, m.read(t.kept)))
		}
		if t.confined.Value != t.slot.Value {
			m.store(t.kept, t.confined.Value, false)
		}
	}
}

// Changed must follow every change of state. It may have switched a trait, or lowered a full value, and raising that
// again must not heal.
func (m *Machine) Changed() {
	if m.watching && !m.building {
		m.followChange()
	}
}

func (m *Machine) followChange() {
	for _, u := range m.watched {
		m.keepUp(u)
	}
	for _, v := range m.Fresh.Items() {
		m.keepUp(state.AsUnit(v))
	}
}

func (m *Machine) keepUp(u *state.Unit) {
	m.resettle(u)
	if o := outfitOf(u); o.isRestless {
		m.clamp(o, false)
	}
}
