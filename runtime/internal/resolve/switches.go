package resolve

import (
	"slices"

	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime/internal/model"
	"github.com/cowl-lang/cowl/runtime/internal/state"
	"github.com/cowl-lang/cowl/runtime/internal/trace"
)

// Each copy has a switch, which activate and deactivate set and a save keeps. A modifier of its active overrules that.
// Which copies are overruled follows from the state, so it is part of the outfit, and is settled again after each change.

// IsOn reports whether a copy is held and on, and so is all that it is inside.
func IsOn(h *state.Held) bool {
	if h != nil && h.Holder != nil {
		if o := outfitOf(h.Holder); o != nil && len(o.overruled) > 0 {
			return slices.Contains(o.on, h)
		}
	}
	return h.On()
}

// isOnByItself reports whether a copy is on, if what it is inside is.
func (o *outfit) isOnByItself(h *state.Held) bool {
	isSwitchedOn := !h.Slots[state.HeldOff].True()
	return isSwitchedOn != slices.Contains(o.overruled, h)
}

// noteSwitches keeps a copy's modifiers of active. They work while the copy that they control is off, or else
// they would undo themselves.
func (o *outfit) noteSwitches(h *state.Held) {
	for _, rule := range h.Trait.Rules {
		if rule.Switches() && (!rule.OnParent || h.Parent != nil) {
			o.switches = append(o.switches, attachment{rule, h.Holder, h})
		}
	}
}

// switchesOf returns the modifiers of a copy's active, but for those of facets that are themselves off.
func (o *outfit) switchesOf(h *state.Held) []attachment {
	var modifiers []attachment
	for _, a := range o.switches {
		if a.modifies(h, model.ActiveSpec) && (a.held == h || o.isOnByItself(a.held)) {
			modifiers = append(modifiers, a)
		}
	}
	return modifiers
}

// fitAndSettle gives a unit the outfit that its sheet, its traits and their modifiers of active call for.
func (m *Machine) fitAndSettle(u *state.Unit) *outfit {
	o := m.refit(u, nil)
	if len(o.switches) == 0 {
		return o
	}
	recorder, outer := m.Trace, m.startWatch(u)
	m.Trace = nil
	o = m.refit(u, m.settleSwitches(u, o))
	m.endWatch(outer, &o.settled, value.Value{})
	m.Trace = recorder
	return o
}

// settleSwitches returns the copies that are overruled. One modifier's when may read what another switches, so it tries
// until nothing changes. It always starts from the outfit with none overruled, so that the past has no say.
func (m *Machine) settleSwitches(u *state.Unit, plain *outfit) []*state.Held {
	var overruled []*state.Held
	for tries := 0; ; tries++ {
		mark := m.Mark()
		found := m.findOverruled(m.refit(u, overruled))
		m.Rollback(mark) // a new track that was read has been filled, perhaps from the wrong outfit
		if slices.Equal(found, overruled) {
			return overruled
		}
		if tries > len(plain.switches) {
			m.failToSettle(plain, overruled, found)
		}
		overruled = found
	}
}

func (m *Machine) findOverruled(o *outfit) []*state.Held {
	var overruled []*state.Held
	for _, h := range o.copies {
		modifiers := o.switchesOf(h)
		v, isSettled := m.settled(modifiers, nil)
		if isSettled && m.Truth(v, modifiers[0].Pos) == h.Slots[state.HeldOff].True() {
			overruled = append(overruled, h)
		}
	}
	return overruled
}

func (m *Machine) failToSettle(o *outfit, before, after []*state.Held) {
	for _, a := range o.switches {
		if h := a.modified(); slices.Contains(before, h) != slices.Contains(after, h) {
			fault := diag.New(a.Pos, diag.Cycle, "%s's %s would switch on and off for ever, since whether it is active depends on itself",
				h.Holder.Name(), h.Name())
			m.Fail(a.Pos, fault.WithFix("make this read nothing that %s changes; self.base has the stats without modifiers", h.Name()))
		}
	}
}

// resettle redresses a unit if something has changed that its modifiers of active read.
func (m *Machine) resettle(u *state.Unit) {
	o := outfitOf(u)
	if len(o.switches) == 0 || o.settled.Holds(m.Version) {
		return
	}
	mark := m.Mark()
	isSame := slices.Equal(m.fitAndSettle(u).overruled, o.overruled)
	if m.Rollback(mark); isSame {
		return
	}
	m.nest(&o.switches[0].Pos) // units that switch one another's traits without end count as calls
	m.Redress(u)
	m.leave()
}

// tellSwitches notes the copies that modifiers have switched since an older outfit.
func (m *Machine) tellSwitches(old, o *outfit) {
	for _, h := range o.copies {
		wasOverruled, isOverruled := slices.Contains(old.overruled, h), slices.Contains(o.overruled, h)
		if wasOverruled == isOverruled {
			continue
		}
		position := " is off"
		if o.isOnByItself(h) {
			position = " is on"
		}
		m.note(h.Holder.Name() + "'s " + h.Name() + position)
	}
}

// active returns whether a copy is on, and tells which modifiers have a say in that.
func (m *Machine) active(h *state.Held) value.Value {
	isOn := value.Bool(m.countsAsOn(h))
	if m.Trace == nil || h.Holder == nil || m.pricing != notPricing {
		return isOn
	}
	if modifiers := outfitOf(h.Holder).switchesOf(h); modifiers != nil {
		m.Trace.Open(&trace.Node{Kind: trace.Stat, Label: h.Name() + ".active", Value: isOn})
		m.settled(modifiers, nil)
		m.Trace.Close()
	}
	return isOn
}

func (o *outfit) maySwitch() bool { return o != nil && len(o.switches) > 0 }
