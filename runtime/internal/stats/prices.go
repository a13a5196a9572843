package stats

import (
	"slices"

	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime/internal/derived"
	"github.com/cowl-lang/cowl/runtime/internal/eval"
	"github.com/cowl-lang/cowl/runtime/internal/model"
	"github.com/cowl-lang/cowl/runtime/internal/state"
	"github.com/cowl-lang/cowl/runtime/internal/trace"
)

// A price follows from the sheet, and not from play. While one is worked out, stats have no modifiers, tracks are full,
// states have their first values, every copy is switched on, and no fight is under way.

func pricingOf(h *state.Held) eval.Pricing {
	for ; h != nil; h = h.Parent {
		if h.Entry == nil {
			return eval.PricingApplied
		}
	}
	return eval.PricingBought
}

// sees reports whether a copy counts among those inside its parent.
func (r *Reader) sees(inner *state.Held) bool {
	if r.Pricing == eval.PricingBought {
		return inner.Entry != nil
	}
	return !inner.Slots[state.HeldGone].True()
}

// copiesSeen returns the copies that count as a unit's, inner ones too.
func (r *Reader) copiesSeen(u *state.Unit) []*state.Held {
	if u == nil {
		return nil
	}
	p := r.ProfileOf(u)
	if r.Pricing == eval.PricingBought {
		return r.appendSeen(nil, u.Slots[state.UnitBought].Items())
	}
	return p.Copies
}

func (r *Reader) appendSeen(seen []*state.Held, copies []value.Value) []*state.Held {
	for _, v := range copies {
		if h := state.AsHeld(v); r.sees(h) {
			seen = r.appendSeen(append(seen, h), h.Slots[state.HeldInside].Items())
		}
	}
	return seen
}

// gatherForPrice gathers the modifiers of a copy's value that count towards a price: its own, and those of what is
// inside it. None counts for a level, which is priced as it was bought.
func (r *Reader) gatherForPrice(h *state.Held, index int) {
	if index == model.LevelSpec {
		return
	}
	start := len(r.Pending)
	gather := func(from *state.Held) {
		for _, rule := range from.Trait.Rules {
			a := derived.Attachment{Rule: rule, Holder: h.Holder, Held: from}
			if rule.Kind == model.ModifyValue && a.Modifies(h, index) {
				r.Pending = append(r.Pending, a)
			}
		}
	}
	gather(h)
	for _, v := range h.Slots[state.HeldInside].Items() {
		if inner := state.AsHeld(v); r.sees(inner) {
			gather(inner)
		}
	}
	slices.SortStableFunc(r.Pending[start:], func(a, b derived.Attachment) int { return a.Order - b.Order })
}

// Subtotal returns what the word means to h: for a facet, its trait's cost up to its own stage;
// for anything else, its cost with all of its facets.
func (r *Reader) Subtotal(h *state.Held, pos diag.Pos) value.Value {
	switch {
	case !h.Trait.IsFacet || h.Parent == nil:
		return r.stages(h, nil, pos, r.tellsOfPrices() && r.Pricing == eval.NotPricing)
	case r.Staging != nil && r.Staging.Held == h.Parent:
		return r.Staging.Subtotal
	}
	return r.stages(h.Parent, h, pos, false)
}

// Price returns what a held copy costs in the end.
func (r *Reader) Price(h *state.Held) value.Value {
	if r.tellsOfPrices() {
		return r.tellPrice(h)
	}
	if h.Trait.IsFacet && !h.Trait.Specs[model.PriceSpec].IsDeclared() {
		return r.stages(h, nil, h.Trait.Pos, false)
	}
	return r.Value(h, model.PriceSpec)
}

// PricedFacets returns the facets that a copy pays for, by rising stage. Those granted, or applied to a bought copy, are free.
func (r *Reader) PricedFacets(h *state.Held) []*state.Held {
	var facets []*state.Held
	for _, v := range h.Slots[state.HeldInside].Items() {
		inner := state.AsHeld(v)
		isPaidFor := inner.Entry == nil && h.Entry == nil || inner.Entry != nil && !inner.Entry.Granted
		if inner.Trait.IsFacet && isPaidFor {
			facets = append(facets, inner)
		}
	}
	slices.SortStableFunc(facets, r.compareStages)
	return facets
}

func (r *Reader) compareStages(a, b *state.Held) int {
	order, err := value.Compare(r.Value(a, model.StageSpec), r.Value(b, model.StageSpec))
	r.CheckAt(a.Trait.Pos, err)
	return order
}

// stages adds up a copy's cost, its options' and its facets', stopping short of the stage of until if that is not nil.
// It adds to the trace only if it is told to, since one price may read a subtotal several times.
func (r *Reader) stages(h, until *state.Held, pos diag.Pos, isTold bool) value.Value {
	r.Enter(0, &pos) // a price that depends on itself must meet the limit on calls
	pricing, staging, recorder := r.Pricing, r.Staging, r.Trace
	r.Pricing = pricingOf(h)
	if !isTold {
		r.Trace = nil
	}
	total := r.ownCost(h)
	var stage *trace.Node
	facets := eval.Quietly(r.Thread, func() []*state.Held { return r.PricedFacets(h) })
	for i, facet := range facets {
		if until != nil && r.compareStages(facet, until) >= 0 {
			break
		}
		if i == 0 || r.compareStages(facets[i-1], facet) != 0 {
			r.Staging = &eval.Staging{Held: h, Subtotal: total}
			r.closeLine(stage, total)
			stage = r.openStage(facet, total)
		}
		total = r.Add(total, r.Price(facet), facet.Trait.Pos)
	}
	r.closeLine(stage, total)
	r.Pricing, r.Staging, r.Trace = pricing, staging, recorder
	r.Leave()
	return total
}

// ownCost returns a copy's cost with those of its options.
func (r *Reader) ownCost(h *state.Held) value.Value {
	costSpec := h.Trait.Specs[model.CostSpec]
	line := r.openLine("cost", costSpec.Default)
	total := r.Add(value.Int(0), r.Value(h, model.CostSpec), costSpec.Pos)
	r.closeLine(line, total)
	for index, spec := range h.Trait.Specs {
		if spec.Cost != nil {
			line := r.openLine("cost of "+spec.Name, spec.Cost)
			cost := r.Steady(spec.Cost, h.Holder, h, r.BaseValue(h, index))
			r.closeLine(line, cost)
			total = r.Add(total, cost, spec.Pos)
		}
	}
	return total
}

// StatCost returns the points that a unit pays for a stat; none if its noun gives it no cost.
func (r *Reader) StatCost(u *state.Unit, stat *model.Stat) value.Value {
	spec := r.SpecOf(u, stat, stat.Pos)
	if spec.Cost == nil {
		return value.Value{}
	}
	pricing := r.Pricing
	r.Pricing = eval.PricingBought
	cost := r.Steady(spec.Cost, u, nil, r.Base(u, stat, spec.Pos))
	r.Pricing = pricing
	return cost
}

// Spent returns the points that a unit pays for its stats and traits.
func (r *Reader) Spent(u *state.Unit) value.Value {
	var told *trace.Node
	if r.tellsOfPrices() {
		told = r.Trace.Open(&trace.Node{Kind: trace.Stat, Label: u.Name() + ".spent"})
	}
	total := value.Int(0)
	for _, stat := range r.ProfileOf(u).Sheet.Of.Stats {
		cost := eval.Quietly(r.Thread, func() value.Value { return r.StatCost(u, stat) })
		if told != nil {
			r.tellStatCost(u, stat, cost)
		}
		total = r.Add(total, cost, stat.Pos)
	}
	for _, v := range u.Slots[state.UnitBought].Items() {
		if h := state.AsHeld(v); !h.Entry.Granted {
			total = r.Add(total, r.Price(h), h.Entry.Pos)
		}
	}
	r.closeLine(told, total)
	return total
}
