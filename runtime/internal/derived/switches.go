package derived

import (
	"slices"

	"github.com/cowl-lang/cowl/runtime/internal/model"
	"github.com/cowl-lang/cowl/runtime/internal/state"
)

// Each copy has a switch, which activate and deactivate set and a save keeps. A modifier of its active overrules that.

// IsOn reports whether a copy is held and on, and so is all that it is inside. A nil copy is on.
func IsOn(h *state.Held) bool {
	if h != nil && h.Holder != nil {
		if p := Of(h.Holder); p != nil && len(p.Overruled) > 0 {
			return slices.Contains(p.On, h)
		}
	}
	return h.On()
}

// IsOnByItself reports whether a copy is on, if what it is inside is.
func (p *Profile) IsOnByItself(h *state.Held) bool {
	isSwitchedOn := !h.Slots[state.HeldOff].True()
	return isSwitchedOn != slices.Contains(p.Overruled, h)
}

// noteSwitches keeps a copy's modifiers of active. They work while the copy that they control is off, or else
// they would undo themselves.
func (p *Profile) noteSwitches(h *state.Held) {
	for _, rule := range h.Trait.Rules {
		if rule.Switches() && (!rule.OnParent || h.Parent != nil) {
			p.Switches = append(p.Switches, Attachment{rule, h.Holder, h})
		}
	}
}

// SwitchesOf returns the modifiers of a copy's active, but for those of facets that are themselves off.
func (p *Profile) SwitchesOf(h *state.Held) []Attachment {
	var modifiers []Attachment
	for _, a := range p.Switches {
		if a.Modifies(h, model.ActiveSpec) && (a.Held == h || p.IsOnByItself(a.Held)) {
			modifiers = append(modifiers, a)
		}
	}
	return modifiers
}
