package minmax

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/cowl-lang/cowl/runtime"
)

// A Purchase is part of a finalist, with how often the finalist wins without it.
type Purchase struct {
	Name    string
	Without runtime.Rate
}

// A Pair is two purchases that add more together than they do apart.
type Pair struct {
	Purchases [2]Purchase
	Neither   runtime.Rate
}

// A part is all of a build's lines of one ware or, if facet is set, all of that facet on them.
type part struct{ ware, facet *ware }

func (b build) parts() []part {
	var parts []part
	add := func(p part) {
		if !slices.Contains(parts, p) {
			parts = append(parts, p)
		}
	}
	for _, l := range b {
		add(part{ware: l.ware})
		for _, facet := range l.facets {
			add(part{l.ware, facet.ware})
		}
	}
	return parts
}

func (b build) lacking(p part) build {
	b = b.clone()
	if p.facet == nil {
		return slices.DeleteFunc(b, func(l line) bool { return l.ware == p.ware })
	}
	for i, l := range b {
		if l.ware == p.ware {
			b[i].facets = build(l.facets).lacking(part{ware: p.facet})
		}
	}
	return b
}

// nameOf returns "Strength 4", "Armor 2", "Weapon ×3" or "Keen on Weapon".
func (b build) nameOf(p part) string {
	w := p.ware
	copies := len(b) - len(b.lacking(part{ware: w}))
	switch {
	case p.facet != nil:
		return p.facet.name + " on " + w.name
	case copies > 1:
		return fmt.Sprintf("%s ×%d", w.name, copies)
	case len(w.steps) > 1:
		return w.name + " " + w.steps[b[b.index(w)].step].text
	}
	return w.name
}

// standardErrors is how far a difference must be from nothing. The bar is high, since many are tried.
const standardErrors = 2.5

// likelyCarriers returns the few parts of a build whose loss lowers its score most in a few fights.
func (s *search) likelyCarriers(ctx context.Context, b build) []part {
	parts := b.parts()
	if len(parts) <= s.carriers {
		return parts
	}
	var builds []build
	for _, p := range parts {
		builds = append(builds, b.lacking(p))
	}
	lacking := contendersOf(builds...)
	s.fight(ctx, lacking, s.choosing, s.probeFights)
	losses := map[part]float64{}
	for i, c := range lacking {
		losses[parts[i]] = -c.mean(s.probeFights)
	}
	rankBy(parts, func(p part) float64 { return losses[p] })
	return parts[:s.carriers]
}

// carriersOf takes parts of a finalist away, and returns those that it clearly misses, the most missed first.
// It also returns the pairs among them. If ctx is canceled, it returns none.
func (s *search) carriersOf(ctx context.Context, c *contender) (purchases []Purchase, pairs []Pair) {
	fights := s.fresh.evenly(len(c.results) / s.carrierShare)
	whole := c.wins(fights)
	parts := s.likelyCarriers(ctx, c.build)
	var builds []build
	for _, p := range parts {
		builds = append(builds, c.build.lacking(p))
	}
	without := map[part]runtime.Rate{}
	for i, rate := range s.freshWins(ctx, builds, fights) {
		without[parts[i]] = rate
	}
	parts = slices.DeleteFunc(parts, func(p part) bool {
		return !isClear(whole.Value()-without[p].Value(), whole, without[p])
	})
	rankBy(parts, func(p part) float64 { return -without[p].Value() })
	for _, p := range parts {
		purchases = append(purchases, Purchase{c.build.nameOf(p), without[p]})
	}

	builds = nil
	for i, p := range parts {
		for j, other := range parts[:i] {
			// A facet always needs the trait that it is on.
			if p.ware != other.ware || p.facet != nil && other.facet != nil {
				pairs = append(pairs, Pair{Purchases: [2]Purchase{purchases[j], purchases[i]}})
				builds = append(builds, c.build.lacking(p).lacking(other))
			}
		}
	}
	for i, rate := range s.freshWins(ctx, builds, fights) {
		pairs[i].Neither = rate
	}
	if ctx.Err() != nil {
		return nil, nil
	}
	return purchases, slices.DeleteFunc(pairs, func(p Pair) bool { return !p.addsMoreTogether(whole) })
}

// freshWins returns how often each build wins. One that meets a fault has no rate, since its losses would mislead.
func (s *search) freshWins(ctx context.Context, builds []build, fights int) []runtime.Rate {
	contenders := contendersOf(builds...)
	s.fight(ctx, contenders, s.fresh, fights)
	rates := make([]runtime.Rate, len(builds))
	for i, c := range contenders {
		if !c.hasFaulted() {
			rates[i] = c.wins(fights)
		}
	}
	return rates
}

// addsMoreTogether reports whether the two clearly add more than the sum of what each adds alone, and by a good share.
func (p Pair) addsMoreTogether(both runtime.Rate) bool {
	const leastShare = 0.4
	first, second := p.Purchases[0].Without, p.Purchases[1].Without
	// If the second is not missed at all once the first is gone, nor the first once the second is, luck has no part in it.
	if first == p.Neither && second == p.Neither {
		return true
	}
	together := both.Value() - p.Neither.Value()
	surplus := together - (first.Value() - p.Neither.Value()) - (second.Value() - p.Neither.Value())
	return surplus > leastShare*together && isClear(surplus, both, first, second, p.Neither)
}

// isClear reports whether a figure that adds and subtracts some rates is above nothing by more than luck explains.
func isClear(figure float64, rates ...runtime.Rate) bool {
	variance := 0.0
	for _, rate := range rates {
		if rate.Of == 0 {
			return false
		}
		// A win and a loss are added, so that a clean sweep still has some variance.
		p := float64(rate.Count+1) / float64(rate.Of+2)
		variance += p * (1 - p) / float64(rate.Of)
	}
	return figure > standardErrors*math.Sqrt(variance)
}
