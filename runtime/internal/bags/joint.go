package bags

import (
	"encoding/binary"
	"math/big"
	"slices"

	"github.com/cowl-lang/cowl/lang/limit"
	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime/internal/dist"
	"github.com/cowl-lang/cowl/runtime/internal/odds"
)

// A joint has the outcomes of a problem's last observation, by the IDs of the answers to the others.
type joint map[string]*odds.Spread

// A partial is one way that the faces so far can have fallen. Its weight is in proportion to its chance.
type partial struct {
	left     []int32 // the dice of each group that have no face yet
	dealt    int64   // the cards of the present class that are in a hand
	progress []progress
	weight   dist.Weight
}

// A layer gathers partials, and adds up those that have the same future.
type layer struct {
	*problem
	partials []partial
	places   map[string]int
	key      []byte
	bytes    int
}

func (p *problem) newLayer(size int) *layer {
	return &layer{problem: p, places: make(map[string]int, size)}
}

// add copies whatever it keeps.
func (l *layer) add(next *partial) {
	if next.weight.IsZero() {
		return
	}
	key := binary.AppendUvarint(l.key[:0], uint64(next.dealt))
	for _, left := range next.left {
		key = binary.AppendUvarint(key, uint64(left))
	}
	for i := range next.progress {
		p := &next.progress[i]
		key = appendInts(key, int(p.counts[0]), int(p.counts[1]), int(p.counts[2]), int(p.total), len(p.waiting), len(p.runs))
		key = append(append(key, p.waiting...), p.runs...)
	}
	l.key = key
	const stepsPerPartial, bytesPerPartial, bytesPerWatch = 4, 160, 64
	l.Spend(stepsPerPartial + len(key)/bytesPerStep + next.weight.Cost())
	if place, isKnown := l.places[string(key)]; isKnown {
		l.partials[place].weight = l.partials[place].weight.Add(next.weight)
		return
	}
	l.places[string(key)] = len(l.partials)
	l.partials = append(l.partials, partial{slices.Clone(next.left), next.dealt, slices.Clone(next.progress), next.weight})
	l.bytes += bytesPerPartial + 2*len(key) + bytesPerWatch*len(next.progress)
	if len(l.partials) == l.enough {
		l.rollAtOnce()
	}
	l.Spend(5 * stepsPerPartial)
	l.CheckSize(len(l.partials), 2*l.bytes) // the layer before is held too
}

// A step gives the dice of one group their share of one class.
type step struct {
	*class
	group int
	// rest is the weight of this class and the source's later ones. isLast is set if there are no later ones.
	rest   dist.Weight
	isLast bool
	// isLastTaker is set if no later group takes from this class.
	isLastTaker bool
	// ended has, for each watch, the levels that end with this step.
	ended [][2]int
}

// mostAtOnce is how many dice can take their share of a class at once, before the number of ways overflows a float.
const mostAtOnce = 600

func (p *problem) solve() joint {
	start := partial{progress: make([]progress, len(p.watches)), weight: p.One()}
	for _, g := range p.groups {
		start.left = append(start.left, int32(g.count))
	}
	partials, classes := []partial{start}, p.classes()
	for number := range p.groups {
		own := slices.DeleteFunc(slices.Clone(classes), func(c *class) bool { return c.source != number })
		if p.isQuickerByDie(number, own) {
			partials = p.rollByDie(partials, number, own)
			classes = slices.DeleteFunc(classes, func(c *class) bool { return c.source == number })
		}
	}
	next := p.nextLevels(classes)
	ended := func(from, to []int) [][2]int {
		spans := make([][2]int, len(p.watches))
		for i, w := range p.watches {
			spans[i] = [2]int{min(from[i], w.levels), min(to[i], w.levels)}
		}
		return spans
	}
	for i := range partials {
		p.endLevels(&partials[i], ended(make([]int, len(p.watches)), next[0]))
	}
	for i, c := range classes {
		s := step{class: c, isLast: true}
		for _, later := range classes[i:] {
			if later.source == c.source {
				s.rest = s.rest.Add(later.weight)
				s.isLast = later == c
			}
		}
		for number, source := range p.sources {
			if source != c.source {
				continue
			}
			s.group, s.isLastTaker = number, !slices.Contains(p.sources[number+1:], source)
			if s.isLastTaker {
				s.ended = ended(next[i], next[i+1])
			}
			partials = p.take(partials, s)
		}
	}
	return p.gather(partials)
}

// isQuickerByDie reports whether to roll a group's dice one by one, which is possible if no watch needs them in order.
func (p *problem) isQuickerByDie(number int, classes []*class) bool {
	g, isListed := p.groups[number], false
	for _, c := range classes {
		for _, f := range c.feeds {
			w := p.watches[f.watch]
			if w.needsOrder() {
				return false
			}
			isListed = isListed || w.isLate || w.fold.kind == listingFold
		}
	}
	return g.die.copies == nil && (len(classes) > 2 && !isListed || len(classes) > 1 && g.count > mostAtOnce)
}

func (p *problem) rollByDie(partials []partial, number int, classes []*class) []partial {
	var next partial
	for range p.groups[number].count {
		l := p.newLayer(len(partials))
		for _, from := range partials {
			for _, c := range classes {
				p.advance(&next, &from, c, number, 1)
				next.weight = from.weight.Mul(c.weight)
				l.add(&next)
			}
		}
		partials = l.partials
	}
	return partials
}

// advance makes next what from becomes once some dice of a group show a class.
func (p *problem) advance(next, from *partial, c *class, number, count int) {
	next.left = append(next.left[:0], from.left...)
	next.progress = append(next.progress[:0], from.progress...)
	next.left[number] -= int32(count)
	for _, f := range c.feeds {
		if f.group != number || count == 0 {
			continue
		}
		w, progress := p.watches[f.watch], &next.progress[f.watch]
		if w.isLate {
			progress.runs = progress.runs.with(f.level*mostInputs+f.input, count)
		} else {
			*progress = w.reader.add(*progress, w.fold, f.input, f.level, count)
		}
	}
}

func (p *problem) endLevels(next *partial, ended [][2]int) {
	for i, span := range ended {
		w := p.watches[i]
		for level := span[0]; level < span[1] && w.needsOrder(); level++ {
			next.progress[i] = w.reader.endLevel(next.progress[i], w.fold, level)
		}
	}
}

func (p *problem) take(partials []partial, s step) []partial {
	l := p.newLayer(len(partials))
	powers, restPowers := []dist.Weight{p.One()}, []dist.Weight{p.One()}
	isDeck := p.groups[s.group].die.copies != nil
	var next partial
	for _, from := range partials {
		left := int(from.left[s.group])
		fewest, most := 0, left
		isDone := !isDeck && p.isDone(&from)
		if s.isLast || isDone {
			fewest = left
		}
		if isDeck {
			most = min(most, int(s.copies-from.dealt))
		}
		for count := fewest; count <= most; count++ {
			p.advance(&next, &from, s.class, s.group, count)
			switch {
			case isDeck:
				next.weight = p.waysToDeal(s, from.dealt, count)
			case isDone: // the rest of the dice may show anything that is left
				next.weight = power(&restPowers, s.rest, count)
			default:
				next.weight = power(&powers, s.weight, count)
			}
			next.weight = from.weight.Mul(next.weight).Mul(p.waysToChoose(left, count))
			next.dealt = from.dealt + int64(count)
			if s.isLastTaker {
				next.dealt = 0
				p.endLevels(&next, s.ended)
			}
			l.add(&next)
		}
	}
	return l.partials
}

// isDone reports whether every watch has read all that it will.
func (p *problem) isDone(from *partial) bool {
	for i, w := range p.watches {
		if window, isWindow := w.reader.(window); !isWindow || !w.needsOrder() || int(from.progress[i].counts[0]) < window.to {
			return false
		}
	}
	return true
}

// power returns a power of base, and keeps those up to it.
func power(powers *[]dist.Weight, base dist.Weight, times int) dist.Weight {
	for len(*powers) <= times {
		*powers = append(*powers, (*powers)[len(*powers)-1].Mul(base))
	}
	return (*powers)[times]
}

// waysToDeal is in proportion to the ways to deal some cards of a class, in order, when others of it have been dealt.
func (p *problem) waysToDeal(s step, dealt int64, count int) dist.Weight {
	var size int64 // dividing by it keeps a float small
	for _, copies := range p.groups[s.group].die.copies {
		size += copies
	}
	ways := p.One()
	for i := range int64(count) {
		ways = ways.Mul(dist.Ratio(s.copies-dealt-i, size, p.Exact))
	}
	return ways
}

// waysToChoose returns a binomial coefficient.
func (s *Solver) waysToChoose(among, chosen int) dist.Weight {
	if chosen == 0 || chosen == among {
		return s.One()
	}
	if s.ways[among] == nil {
		if among > mostAtOnce {
			s.Check(limit.Exceeded(mostAtOnce, "dice or cards that are sorted or matched"))
		}
		ways := big.NewInt(1)
		for k := range int64(among) {
			s.ways[among] = append(s.ways[among], dist.Whole(ways, s.Exact))
			ways = new(big.Int).Mul(ways, big.NewInt(int64(among)-k))
			ways.Quo(ways, big.NewInt(k+1))
		}
		s.Spend(among * (1 + among/16))
	}
	return s.ways[among][chosen]
}

// gather sorts the ways that all the faces can fall by their answers, and makes each set of outcomes add up to 1.
func (p *problem) gather(partials []partial) joint {
	type place struct {
		given  string
		answer int
	}
	outcomes, places := joint{}, map[place]int{}
	last := len(p.watches) - 1
	for _, from := range partials {
		var given []byte
		for i, w := range p.watches[:last] {
			given = appendInts(given, p.answer(w, from.progress[i]).id)
		}
		answer := p.answer(p.watches[last], from.progress[last])
		at := place{string(given), answer.id}
		if outcomes[at.given] == nil {
			outcomes[at.given] = &odds.Spread{}
		}
		spread := outcomes[at.given]
		if _, isKnown := places[at]; !isKnown {
			places[at] = len(spread.Outcomes)
			spread.Outcomes = append(spread.Outcomes, odds.Outcome{Value: answer.Value})
		}
		outcome := &spread.Outcomes[places[at]]
		outcome.Weight = outcome.Weight.Add(from.weight)
	}
	p.jointSize += len(places)
	if last > 0 || slices.ContainsFunc(p.groups, func(g group) bool { return g.die.copies != nil }) {
		for _, spread := range outcomes {
			p.normalise(spread)
		}
	}
	return outcomes
}

func (p *problem) normalise(spread *odds.Spread) {
	var total dist.Weight
	for _, outcome := range spread.Outcomes {
		total = total.Add(outcome.Weight)
	}
	p.Spend(len(spread.Outcomes) * (1 + 4*total.Cost()))
	for i := range spread.Outcomes {
		spread.Outcomes[i].Weight = spread.Outcomes[i].Weight.Div(total)
	}
}

type answer struct {
	value.Value
	id int
}

// answer returns what a watch has come to.
func (p *problem) answer(w *watch, reached progress) answer {
	const stepsPerAnswer = 2
	p.Spend(stepsPerAnswer)
	known, isKnown := w.answers[reached]
	if !isKnown {
		v := w.result(reached)
		items, _ := v.Extent()
		p.Spend(4*stepsPerAnswer + 2*items)
		known = answer{v, p.ID(v)}
		w.answers[reached] = known
	}
	return known
}

func (w *watch) result(reached progress) value.Value {
	if !w.isLate {
		return w.fold.result(reached)
	}
	var p progress
	ended := 0
	endBefore := func(level int) {
		for ; ended < level; ended++ {
			p = w.reader.endLevel(p, w.fold, ended)
		}
	}
	for number, count := range reached.runs.all {
		endBefore(number / mostInputs)
		p = w.reader.add(p, w.fold, number%mostInputs, number/mostInputs, count)
	}
	endBefore(w.levels)
	return w.fold.result(p)
}
