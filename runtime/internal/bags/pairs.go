package bags

import (
	"slices"

	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime/internal/odds"
)

// A pairs reads two sorted lists side by side. It has an entry for each turn and each two levels.
// The dice of the list that is ahead wait, a byte for the level of each, until the other list has a die for them.
type pairs struct {
	skips  [2]int // the dice of each list before the first turn
	turns  int
	levels int
}

func (r pairs) entry(turn, input, own, other int) int {
	if input == 1 {
		own, other = other, own
	}
	return (turn*r.levels+own)*r.levels + other
}

// turnOf returns how many turns an input has a die for.
func (r pairs) turnOf(p progress, input int) int { return max(0, int(p.counts[input])-r.skips[input]) }

func (r pairs) add(p progress, f *fold, input, level, count int) progress {
	for range min(count, r.skips[input]+r.turns-int(p.counts[input])) {
		turn, isSkipped := r.turnOf(p, input), int(p.counts[input]) < r.skips[input]
		p.counts[input]++
		switch {
		case isSkipped:
		case turn < r.turnOf(p, 1-input):
			p = f.add(p, r.entry(turn, input, level, int(p.waiting[0])), 1)
			p.waiting = p.waiting[1:]
		default:
			p.waiting += string([]byte{byte(level)})
		}
	}
	return p
}

// endLevel forgets the difference between waiting dice that would come to the same with any die that is still to come.
func (r pairs) endLevel(p progress, f *fold, level int) progress {
	if p.waiting == "" {
		return p
	}
	ahead := 0
	if r.turnOf(p, 1) > r.turnOf(p, 0) {
		ahead = 1
	}
	waiting := []byte(p.waiting)
	for i, own := range waiting {
		waiting[i] = r.firstAlike(f, r.turnOf(p, 1-ahead)+i, ahead, int(own), level)
	}
	p.waiting = string(waiting)
	return p
}

// firstAlike returns the first level that gives the same as own does, with any level after ended.
func (r pairs) firstAlike(f *fold, turn, input, own, ended int) byte {
	key := [4]int{turn, input, own, ended}
	if alike, isKnown := f.alike[key]; isKnown {
		return alike
	}
	isAlike := func(level int) bool {
		for other := ended + 1; other < r.levels; other++ {
			if f.amounts[r.entry(turn, input, level, other)] != f.amounts[r.entry(turn, input, own, other)] {
				return false
			}
		}
		return true
	}
	first := 0
	for !isAlike(first) {
		first++
	}
	f.alike[key] = byte(first)
	return byte(first)
}

func (r pairs) choices() int      { return r.levels * r.levels }
func (pairs) method() odds.Method { return odds.MethodPairs }

func (r pairs) appendKey(key []byte) []byte {
	return appendInts(append(key, 'p'), r.skips[0], r.skips[1], r.turns)
}

// Pairs returns what a comprehension gives whose rule reads two lists at the places from first to last, counting from 1.
// It returns nil unless both are sorted the same way, and surely have those places.
func (s *Solver) Pairs(lists [2]*Bag, first, last int, rule func(place int, a, b value.Value) []value.Value) *Bag {
	reader := pairs{turns: last - first + 1}
	var groups [2][]rolled
	for input, list := range lists {
		list, before := list.diceBefore([]int{first, last})
		if list == nil || list.order != lists[0].order || !areRanked(slices.Concat(list.items...)) {
			return nil
		}
		reader.skips[input] = slices.Min(before)
		groups[input] = list.rolled()
	}
	firsts, seconds := lists[0].Items(), lists[1].Items()
	scale := s.scaleOf(slices.Concat(firsts, seconds))
	reader.levels = len(scale.items)
	const mostLevels = 256
	if reader.levels > mostLevels || reader.turns*reader.choices() > mostEntries || !areRanked(scale.items) {
		return nil
	}
	result := &Bag{solver: s, levels: reader.levels, reader: reader, order: lists[0].order}
	result.inputs = [][]term{scale.terms(groups[0]), scale.terms(groups[1])}
	result.items = make([][]value.Value, reader.turns*reader.choices())
	for turn := range reader.turns {
		place := first + turn
		if result.order == reversed {
			place = last - turn
		}
		for _, a := range firsts {
			for _, b := range seconds {
				result.items[reader.entry(turn, 0, scale.levelOf(a), scale.levelOf(b))] = result.inEntryOrder(rule(place, a, b))
			}
		}
	}
	return result
}
