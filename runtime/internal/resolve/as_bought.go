package resolve

import (
	"slices"

	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime/internal/model"
	"github.com/cowl-lang/cowl/runtime/internal/state"
)

// A price follows from the sheet, and not from play. While one is worked out, stats have no modifiers, tracks are full,
// states have their first values, every copy is switched on, and no fight is under way.
// None of that is cached, since the caches hold what play sees.

// A pricing says what kind of price is being worked out.
type pricing uint8

const (
	notPricing pricing = iota
	// pricingBought is for what a sheet pays for. It sees the copies that came with the sheet, removed or not, and no others.
	pricingBought
	// pricingApplied is for a copy that play has given. It sees the copies that are held, and their tracks and states.
	pricingApplied
)

func pricingOf(h *state.Held) pricing {
	for ; h != nil; h = h.Parent {
		if h.Entry == nil {
			return pricingApplied
		}
	}
	return pricingBought
}

// sees reports whether a copy counts among those inside its parent.
func (m *Machine) sees(inner *state.Held) bool {
	if m.pricing == pricingBought {
		return inner.Entry != nil
	}
	return !inner.Slots[state.HeldGone].True()
}

// copiesSeen returns the copies that count as a unit's, inner ones too.
func (m *Machine) copiesSeen(u *state.Unit) []*state.Held {
	if m.pricing == pricingBought {
		return m.appendSeen(nil, u.Slots[state.UnitBought].Items())
	}
	return outfitOf(u).copies
}

func (m *Machine) appendSeen(seen []*state.Held, copies []value.Value) []*state.Held {
	for _, v := range copies {
		if h := state.AsHeld(v); m.sees(h) {
			seen = m.appendSeen(append(seen, h), h.Slots[state.HeldInside].Items())
		}
	}
	return seen
}

// countsAsOn is IsOn, but for a price, which no switch changes.
func (m *Machine) countsAsOn(h *state.Held) bool { return m.pricing != notPricing || IsOn(h) }

// gatherForPrice gathers the modifiers of a copy's value that count towards a price: its own, and those of what is
// inside it. None counts for a level, which is priced as it was bought.
func (m *Machine) gatherForPrice(h *state.Held, index int) {
	if index == model.LevelSpec {
		return
	}
	start := len(m.pending)
	gather := func(from *state.Held) {
		for _, rule := range from.Trait.Rules {
			if a := (attachment{rule, h.Holder, from}); rule.Kind == model.ModifyValue && a.modifies(h, index) {
				m.pending = append(m.pending, a)
			}
		}
	}
	gather(h)
	for _, v := range h.Slots[state.HeldInside].Items() {
		if inner := state.AsHeld(v); m.sees(inner) {
			gather(inner)
		}
	}
	slices.SortStableFunc(m.pending[start:], func(a, b attachment) int { return a.Order - b.Order })
}

// outsideAFight has the game's properties as a price sees them.
var outsideAFight = map[model.Property]value.Value{
	model.PropRound: value.Int(0), model.PropScene: {}, model.PropTurn: {}, model.PropUnits: value.List(), model.PropOrder: value.List(),
}
