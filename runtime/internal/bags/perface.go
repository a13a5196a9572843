package bags

import (
	"slices"

	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime/internal/odds"
)

// mostEntries is where working out a rule for every entry would take longer than most lists do to go through.
const mostEntries = 100_000

// A perFace reads how many dice of each input are at a level. It has an entry for each level and each such set of counts.
type perFace struct {
	sizes [mostInputs]int // one more than the most of each
}

func (perFace) add(p progress, _ *fold, input, _, count int) progress {
	p.counts[input] += int32(count)
	return p
}

func (r perFace) endLevel(p progress, f *fold, level int) progress {
	entry := level
	for input, size := range r.sizes {
		entry = entry*size + int(p.counts[input])
		p.counts[input] = 0
	}
	return f.add(p, entry, 1)
}

func (r perFace) choices() int {
	choices := 1
	for _, size := range r.sizes {
		choices *= size
	}
	return choices
}

func (r perFace) appendKey(key []byte) []byte { return appendInts(append(key, 'f'), r.sizes[:]...) }
func (perFace) method() odds.Method           { return odds.MethodPerFace }

// faces says what a comprehension goes through.
type faces struct {
	// listed are its items, if they are known. Otherwise it goes through the first of the counted bags.
	listed []value.Value
	// isUnique is set if it then takes each face just once.
	isUnique bool
}

// A FaceRule gives the items for a face, from how many of it each counted bag has.
type FaceRule func(face value.Value, counts []int) []value.Value

// Unique returns the list with each item once, or nil if that cannot be done without looking at it.
func (b *Bag) Unique() *Bag {
	itself := func(face value.Value, _ []int) []value.Value { return []value.Value{face} }
	unique := b.solver.perFace(faces{isUnique: true}, []*Bag{b}, b.Site, itself)
	if unique == nil || b.HasOrder() && !unique.HasOrder() {
		return nil
	}
	unique.uniqueOf = b
	return unique
}

// PerFace returns what a comprehension gives that goes through a list or a bag, and whose rule reads only its item
// and how many of that some bags have. It returns nil if that cannot be done without looking at the bags.
func (s *Solver) PerFace(over value.Value, counted []*Bag, site any, rule FaceRule) *Bag {
	source := Of(over)
	if source == nil {
		listed, isList := over.AsList()
		if !isList {
			return nil
		}
		return s.perFace(faces{listed: append([]value.Value{}, listed...)}, counted, site, rule)
	}
	isUnique := source.uniqueOf != nil
	if isUnique {
		source = source.uniqueOf
	}
	// The source comes first, and is counted only once if the rule counts it too.
	inputs, places := []*Bag{source}, make([]int, len(counted))
	for i, b := range counted {
		if !slices.ContainsFunc(inputs, b.isSameRolls) {
			inputs = append(inputs, b)
		}
		places[i] = slices.IndexFunc(inputs, b.isSameRolls)
	}
	counts := make([]int, len(counted))
	return s.perFace(faces{isUnique: isUnique}, inputs, site, func(face value.Value, all []int) []value.Value {
		for i, place := range places {
			counts[i] = all[place]
		}
		return rule(face, counts)
	})
}

// isSameRolls reports whether two bags are one list of the very same dice.
func (b *Bag) isSameRolls(other *Bag) bool {
	return b == other || slices.Equal(b.Parts()[1:], other.Parts()[1:]) && !slices.ContainsFunc(b.groups(), group.needsNote)
}

func (s *Solver) perFace(over faces, counted []*Bag, site any, rule FaceRule) *Bag {
	if len(counted) > mostInputs || slices.ContainsFunc(counted, func(b *Bag) bool { return !b.isWhole() }) {
		return nil
	}
	items := slices.Clone(over.listed)
	for _, b := range counted {
		items = append(items, b.Items()...)
	}
	scale := s.scaleOf(items)
	result := &Bag{solver: s, levels: len(scale.items), Site: site}
	reader := perFace{[mostInputs]int{1, 1, 1}}
	for input, b := range counted {
		result.inputs = append(result.inputs, scale.terms(b.rolled()))
		reader.sizes[input] = 1 + mostAtOneLevel(result.inputs[input])
	}
	if reader.choices()*result.levels > mostEntries || !s.areUnequal(scale.items) {
		return nil
	}
	result.reader = reader
	result.order = over.order(scale, counted[0])
	times := make([]int, result.levels)
	for _, face := range over.listed {
		times[scale.levelOf(face)]++
	}
	result.items = make([][]value.Value, reader.choices()*result.levels)
	counts := make([]int, mostInputs)
	for entry := range result.items {
		level := entry
		for input, size := range slices.Backward(reader.sizes[:]) {
			level, counts[input] = level/size, level%size
		}
		turns := times[level]
		if over.listed == nil && over.isUnique {
			turns = min(counts[0], 1)
		} else if over.listed == nil {
			turns = counts[0]
		}
		if turns > 0 {
			result.items[entry] = slices.Repeat(result.inEntryOrder(rule(scale.items[level], counts)), turns)
		}
		s.Spend(1 + len(result.items[entry]))
	}
	return result
}

// order returns how the faces come, by their levels on a scale.
func (f faces) order(sc scale, first *Bag) order {
	faces := f.listed
	switch {
	case faces != nil:
	case first.order == unknown:
		return unknown
	default:
		faces = first.inEntryOrder(slices.Concat(first.items...))
		if slices.ContainsFunc(first.items, func(items []value.Value) bool { return len(items) > 1 }) {
			return unknown
		}
	}
	levels := make([]int, len(faces))
	for i, face := range faces {
		levels[i] = sc.levelOf(face)
	}
	switch {
	case slices.IsSorted(levels):
		return byEntry
	case slices.IsSorted(backwards(levels)):
		return reversed
	}
	return unknown
}

// mostAtOneLevel returns a bound on how often some dice can be at any one level.
func mostAtOneLevel(terms []term) int {
	total := 0
	for _, t := range terms {
		most := t.count * len(slices.MaxFunc(t.levels, func(a, b []int) int { return len(a) - len(b) }))
		if t.die.copies != nil {
			most = min(most, mostCopies(t))
		}
		total += most
	}
	return total
}

// mostCopies returns the most cards that a hand's deck has at one level.
func mostCopies(t term) int {
	most, byLevel := 0, map[int]int{}
	for face, levels := range t.levels {
		for _, level := range levels {
			byLevel[level] += int(t.die.copies[face])
			most = max(most, byLevel[level])
		}
	}
	return most
}
