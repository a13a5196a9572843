package minmax

import (
	"context"
	"slices"
)

// Changing one thing at a time never finds two purchases that are worthless apart. So before the search, a middling
// build is lent purchases whatever they cost: each alone, and then many at once.

const (
	// clearGain is the change of score that stands out from luck in so few fights.
	clearGain = 0.15
	// mostVariants is how many ways of buying one trait are tried alone.
	mostVariants = 8
	// mostCombined is the size past which a bundle gains by many small things, and not by a few that need each other.
	mostCombined = 4
)

// secondLook returns how many fights a probe has in all if it stands out, which may be by luck.
func (s *search) secondLook() int { return s.probeFights * 8 / 3 }

// The weights of a ware, by what it did alone.
const (
	idleWeight    = 0.2
	activeWeight  = 1
	refundWeight  = 2
	helpfulWeight = 3
)

// A probe is a purchase that was lent to the middling build, and what came of it.
type probe struct {
	line
	gain float64
	// isIdle says that every fight went just as it does without it.
	isIdle bool
}

// probeSingly tries each ware on a base, and weighs it by what it did. It also returns the purchases that failed.
func (s *search) probeSingly(ctx context.Context, base *contender) (probes []probe, faulty []line) {
	var lines []line
	var builds []build
	for _, w := range s.wares {
		w.weight = idleWeight
		for _, l := range s.variantsOf(w) {
			lines = append(lines, l)
			builds = append(builds, base.build.with(l))
		}
	}
	lent := contendersOf(builds...)
	s.fight(ctx, []*contender{base}, s.choosing, s.secondLook())
	s.fightUnlessIdle(ctx, lent, base)
	isPlain := func(c *contender) bool { return isSlight(c.gainOver(base)) }
	s.fight(ctx, slices.DeleteFunc(slices.Clone(lent), isPlain), s.choosing, s.secondLook())
	for i, l := range lines {
		p := probe{l, lent[i].gainOver(base), foughtAlike(lent[i], base, len(lent[i].results))}
		w := l.ware
		w.weight = max(w.weight, weightOf(p))
		// What the base has already may do nothing more for it, and still be worth having.
		if base.build.index(w) >= 0 {
			w.weight = max(w.weight, activeWeight)
		}
		if lent[i].hasFaulted() && !base.hasFaulted() {
			faulty = append(faulty, l)
		} else {
			probes = append(probes, p)
		}
	}
	return probes, faulty
}

// fightUnlessIdle gives contenders a probe's fights, but stops early for those whose first few go just as the base's do.
func (s *search) fightUnlessIdle(ctx context.Context, contenders []*contender, base *contender) {
	const firstFights = 8
	s.fight(ctx, contenders, s.choosing, firstFights)
	isIdle := func(c *contender) bool { return foughtAlike(c, base, firstFights) }
	s.fight(ctx, slices.DeleteFunc(slices.Clone(contenders), isIdle), s.choosing, s.probeFights)
}

// gainOver compares a contender's score with another's in the same fights.
func (c *contender) gainOver(base *contender) float64 {
	return c.mean(len(c.results)) - base.mean(len(c.results))
}

// isSlight reports whether a gain is neither a clear help nor a great harm.
func isSlight(gain float64) bool { return -2*clearGain <= gain && gain <= clearGain }

func weightOf(p probe) float64 {
	switch {
	case p.gain > clearGain:
		return helpfulWeight
	case len(p.ware.prices) > 0 && p.ware.prices[0] < 0:
		return refundWeight
	case p.isIdle:
		return idleWeight
	}
	return activeWeight
}

// variantsOf returns a stat at its best, or a trait at a fair level with each of its options and its own facets in turn.
func (s *search) variantsOf(w *ware) []line {
	if w.isHeld {
		return []line{plainLine(w, min(w.home+openSteps/2, len(w.steps)-1))}
	}
	plain := plainLine(w, 0)
	for step, price := range w.prices {
		if price <= float64(s.Budget)/3 {
			plain.step = step
		}
	}
	variants := []line{plain}
	for _, facet := range w.facets {
		if facet.isOwnFacet {
			variant := plain
			variant.facets = []line{plainLine(facet, 0)}
			variants = append(variants, variant)
		}
	}
	for i, o := range w.options {
		for chosen := range o.choices {
			if chosen != plain.options[i] {
				variant := plain
				variant.options = slices.Clone(plain.options)
				variant.options[i] = chosen
				variants = append(variants, variant)
			}
		}
	}
	return variants[:min(len(variants), mostVariants)]
}

// A bundle is several purchases that are lent at once.
type bundle struct {
	*contender
	lines build
	// alone is the most that any of them gained by itself.
	alone float64
}

func bundleOf(base *contender, probes []probe) *bundle {
	b := new(bundle)
	for _, p := range probes {
		b.lines = append(b.lines, p.line)
		b.alone = max(b.alone, p.gain)
	}
	b.contender = &contender{build: base.build.with(b.lines...)}
	return b
}

// bundlesOf returns bundles in which every two purchases meet that did not clearly help or harm alone, and a bundle for
// each two that the rules' text relates.
func (s *search) bundlesOf(base *contender, probes []probe) []*bundle {
	const (
		idleGroups, activeGroups = 3, 6
		mostRelated              = 100
	)
	var idle, active []probe
	for _, p := range probes {
		switch {
		case p.isIdle:
			idle = append(idle, p)
		case isSlight(p.gain):
			active = append(active, p)
		}
	}
	// What does nothing cannot hide another's effect, so its groups may be larger.
	groups := slices.Concat(s.dealt(idle, idleGroups), s.dealt(active, activeGroups))
	var bundles []*bundle
	for i, group := range groups {
		for _, other := range groups[:i] {
			bundles = append(bundles, bundleOf(base, slices.Concat(group, other)))
		}
	}

	var related [][]probe
	firsts := slices.CompactFunc(slices.Clone(probes), func(x, y probe) bool { return x.ware == y.ware })
	for i, p := range firsts {
		for _, other := range firsts[:i] {
			if slices.Contains(p.ware.related, other.ware) || slices.Contains(other.ware.related, p.ware) {
				related = append(related, []probe{p, other})
			}
		}
	}
	s.random.Shuffle(len(related), func(i, j int) { related[i], related[j] = related[j], related[i] })
	for _, pair := range related[:min(len(related), mostRelated)] {
		bundles = append(bundles, bundleOf(base, pair))
	}
	return bundles
}

// dealt deals probes into as many groups as it can, up to a number.
func (s *search) dealt(probes []probe, most int) [][]probe {
	groups := make([][]probe, min(most, len(probes)))
	for place, i := range s.random.Perm(len(probes)) {
		groups[place%most] = append(groups[place%most], probes[i])
	}
	return groups
}

// findCombinations keeps the bundles that gain more than any of their parts, each cut down to what it needs.
func (s *search) findCombinations(ctx context.Context, base *contender, probes []probe) {
	const mostTried = 4
	bundles := s.bundlesOf(base, probes)
	s.fightUnlessIdle(ctx, contendersIn(bundles), base)
	bundles = promising(bundles, base)
	s.fight(ctx, contendersIn(bundles), s.choosing, s.secondLook())
	tried := 0
	for _, b := range promising(bundles, base) {
		isIn := func(found build) bool {
			return !slices.ContainsFunc(found, func(l line) bool { return b.lines.index(l.ware) < 0 })
		}
		if tried == mostTried || ctx.Err() != nil || slices.ContainsFunc(s.combinations, isIn) {
			continue
		}
		tried++
		if lines := s.essentials(ctx, base, b); len(lines) <= mostCombined {
			s.combinations = append(s.combinations, lines)
		}
	}
}

func contendersIn(bundles []*bundle) (contenders []*contender) {
	for _, b := range bundles {
		contenders = append(contenders, b.contender)
	}
	return contenders
}

// promising returns the few bundles that gain most over what any of their parts gains alone.
func promising(bundles []*bundle, base *contender) []*bundle {
	const most = 12
	surplus := func(b *bundle) float64 { return b.gainOver(base) - b.alone }
	bundles = slices.DeleteFunc(bundles, func(b *bundle) bool { return surplus(b) < clearGain/2 })
	rankBy(bundles, surplus)
	return bundles[:min(len(bundles), most)]
}

// essentials drops from a bundle all that it can while keeping most of its gain: large runs first, then smaller ones.
func (s *search) essentials(ctx context.Context, base *contender, b *bundle) build {
	const keptShare = 0.65
	fights := s.secondLook()
	enough := base.mean(fights) + keptShare*(b.mean(fights)-base.mean(fights))
	lines := b.lines
	for run := max(len(lines)/2, 1); run > 0; run /= 2 {
		if run < len(b.lines)/4 && len(lines) > 3*run*mostCombined {
			break // it does not come down to a few
		}
		for start := 0; start < len(lines) && len(lines) > 2; {
			fewer := slices.Delete(lines.clone(), start, min(start+run, len(lines)))
			tried := contendersOf(base.build.with(fewer...))
			s.fight(ctx, tried, s.choosing, s.probeFights)
			if !foughtAlike(tried[0], base, s.probeFights) {
				s.fight(ctx, tried, s.choosing, fights)
			}
			if len(tried[0].results) == fights && tried[0].mean(fights) >= enough {
				lines = fewer
			} else {
				start += run
			}
		}
	}
	return lines
}
