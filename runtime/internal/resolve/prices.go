package resolve

import (
	"slices"

	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime/internal/model"
	"github.com/cowl-lang/cowl/runtime/internal/state"
)

// A staging is a trait whose facets are being priced, and the subtotal that they see.
type staging struct {
	held     *state.Held
	subtotal value.Value
}

// subtotal returns what the word means to h: for a facet, its trait's cost up to its own stage;
// for anything else, its cost with all of its facets.
func (m *Machine) subtotal(h *state.Held, pos diag.Pos) value.Value {
	if !h.Trait.IsFacet || h.Parent == nil {
		return m.stages(h, nil, pos)
	}
	if m.staging != nil && m.staging.held == h.Parent {
		return m.staging.subtotal
	}
	return m.stages(h.Parent, h, pos)
}

// Price returns what a held copy costs in the end.
func (m *Machine) Price(h *state.Held) value.Value {
	if h.Trait.IsFacet && !h.Trait.Specs[model.PriceSpec].Pos.Known() {
		return m.stages(h, nil, h.Trait.Pos)
	}
	return m.HeldValue(h, model.PriceSpec)
}

// PricedFacets returns the facets that a copy pays for, by rising stage. Those granted, or applied to a bought copy, are free.
func (m *Machine) PricedFacets(h *state.Held) []*state.Held {
	var facets []*state.Held
	for _, v := range h.Slots[state.HeldInside].Items() {
		if inner := state.AsHeld(v); inner.Trait.IsFacet && (inner.Entry == nil && h.Entry == nil || inner.Entry != nil && !inner.Entry.Granted) {
			facets = append(facets, inner)
		}
	}
	slices.SortStableFunc(facets, m.compareStages)
	return facets
}

func (m *Machine) compareStages(a, b *state.Held) int {
	order, err := value.Compare(m.HeldValue(a, model.StageSpec), m.HeldValue(b, model.StageSpec))
	m.checkAt(a.Trait.Pos, err)
	return order
}

// stages adds up a copy's cost, its options' and its facets', stopping short of the stage of until if that is not nil.
func (m *Machine) stages(h, until *state.Held, pos diag.Pos) value.Value {
	m.nest(&pos)
	pricing, outer := m.pricing, m.staging
	m.pricing = pricingOf(h)
	total := m.add(value.Int(0), m.HeldValue(h, model.CostSpec), &h.Trait.Specs[model.CostSpec].Pos)
	for index, spec := range h.Trait.Specs {
		if spec.Cost != nil {
			total = m.add(total, m.costOf(spec, m.HeldBase(h, index), h.Holder, h), &spec.Pos)
		}
	}
	facets := m.PricedFacets(h)
	for i, facet := range facets {
		if until != nil && m.compareStages(facet, until) >= 0 {
			break
		}
		if i == 0 || m.compareStages(facets[i-1], facet) != 0 {
			m.staging = &staging{held: h, subtotal: total}
		}
		total = m.add(total, m.Price(facet), &facet.Trait.Pos)
	}
	m.pricing, m.staging = pricing, outer
	m.leave()
	return total
}

// costOf works out the cost attribute of a stat or option that has this unmodified value.
func (m *Machine) costOf(spec *model.Spec, v value.Value, self *state.Unit, this *state.Held) value.Value {
	r := m.plain.routine(spec.Cost)
	f := m.enter(&r.frames, &spec.Pos)
	f.self, f.this = self, this
	forbidden, code := m.forbidden, m.code
	f.locals[0], m.forbidden, m.code = v, forbidden|anyEffect, m.plain
	cost := r.value(f)
	m.forbidden, m.code = forbidden, code
	m.leave()
	return cost
}

// StatCost returns the points that a unit pays for a stat; none if its noun gives it no cost.
func (m *Machine) StatCost(u *state.Unit, stat *model.Stat) value.Value {
	spec := outfitOf(u).specs[stat.ID]
	if spec.Cost == nil {
		return value.Value{}
	}
	pricing := m.pricing
	m.pricing = pricingBought
	cost := m.costOf(spec, m.Base(u, stat, spec.Pos), u, nil)
	m.pricing = pricing
	return cost
}

// Bought returns the copies that a unit's sheet lists, and so pays for.
func Bought(u *state.Unit) []*state.Held {
	var bought []*state.Held
	for _, v := range u.Slots[state.UnitBought].Items() {
		if h := state.AsHeld(v); !h.Entry.Granted {
			bought = append(bought, h)
		}
	}
	return bought
}

// Spent returns the points that a unit pays for its stats and traits.
func (m *Machine) Spent(u *state.Unit) value.Value {
	total := value.Int(0)
	for _, stat := range u.Sheet().Of.Stats {
		total = m.add(total, m.StatCost(u, stat), &stat.Pos)
	}
	for _, h := range Bought(u) {
		total = m.add(total, m.Price(h), &h.Entry.Pos)
	}
	return total
}
