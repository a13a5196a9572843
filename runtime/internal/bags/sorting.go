package bags

import (
	"math"
	"slices"

	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime/internal/odds"
)

// A reader turns the counts of dice at each level into entries. Unless it is whole, it must be given the levels in order.
type reader interface {
	// add takes some dice of one input that are at a level.
	add(p progress, f *fold, input, level, count int) progress
	// endLevel comes after all the dice at a level.
	endLevel(p progress, f *fold, level int) progress
	// choices returns how many neighbouring entries stand for one place in the list.
	choices() int
	appendKey(key []byte) []byte
	method() odds.Method
}

// progress is how far the reading of one observation has got. Equal ones have the same future.
type progress struct {
	counts  [mostInputs]int32 // of dice, as the reader needs
	waiting string            // of a pairs reader
	total   int64
	runs    runs
}

const mostInputs = 3

// A window reads the dice from one place up to another, counting from the first level. Each level is an entry.
type window struct{ from, to int }

var whole = window{0, math.MaxInt32}

func (w window) add(p progress, f *fold, _, level, count int) progress {
	if w == whole {
		return f.add(p, level, count)
	}
	before := int(p.counts[0])
	after := min(before+count, w.to)
	p.counts[0] = int32(after)
	return f.add(p, level, max(0, after-max(before, w.from)))
}

func (window) endLevel(p progress, _ *fold, _ int) progress { return p }
func (window) choices() int                                 { return 1 }
func (w window) appendKey(key []byte) []byte                { return appendInts(append(key, 'w'), w.from, w.to) }

func (w window) method() odds.Method {
	if w == whole {
		return odds.MethodFold
	}
	return odds.MethodSorted
}

// Sorted returns the list from lowest to highest, or nil if that cannot be done without looking at it.
func (b *Bag) Sorted() *Bag {
	var sorted *Bag
	if b.isWhole() {
		sorted = b.solver.bagOf(b.rolled())
	} else if _, isWindow := b.reader.(window); isWindow && b.hasOneItemEach() {
		sorted = b.copied()
	}
	if sorted == nil || !areRanked(slices.Concat(sorted.items...)) {
		return nil
	}
	sorted.order = reversed
	return sorted
}

func (b *Bag) hasOneItemEach() bool {
	return !slices.ContainsFunc(b.items, func(items []value.Value) bool { return len(items) != 1 })
}

// Slice returns at most take items, after passing over some at the front or at the back. It returns nil if that cannot be
// done without looking at the list.
func (b *Bag) Slice(isFromFront bool, skip, take int) *Bag {
	if b.isApart {
		return b.someDice(isFromFront, skip, take)
	}
	slice := b.positioned()
	if slice == nil {
		return nil
	}
	w, _ := slice.reader.(window)
	length, isFixed := lengthOf(slice.inputs[0])
	skip, take = min(skip, whole.to/4), min(take, whole.to/4)
	switch {
	case isFromFront == (b.order == byEntry):
		w.from = min(w.from+skip, w.to)
		w.to = min(w.from+take, w.to)
	case isFixed:
		w.to = max(w.from, min(w.to, length)-skip)
		w.from = max(w.from, w.to-take)
	case w == whole:
		slice = slice.flipped()
		w = window{skip, skip + take}
	default:
		return nil
	}
	slice.reader = w
	return slice
}

// someDice is Slice for a bag whose dice are apart.
func (b *Bag) someDice(isFromFront bool, skip, take int) *Bag {
	terms := b.inputs[0]
	for _, t := range terms {
		if length, isFixed := lengthOf([]term{t}); length != 1 || !isFixed || !b.hasOneItemEach() {
			return nil
		}
	}
	from := min(skip, len(terms))
	to := min(from+take, len(terms))
	if !isFromFront {
		from, to = len(terms)-to, len(terms)-from
	}
	slice := b.copied()
	slice.inputs = [][]term{terms[from:to]}
	return slice
}

// positioned returns the bag in a form where each level of each die is one item of the list, in a known order, or nil.
func (b *Bag) positioned() *Bag {
	_, isWindow := b.reader.(window)
	switch {
	case !isWindow || b.order == unknown:
		return nil
	case b.hasOneItemEach():
		return b.copied()
	case !b.isWhole() || slices.ContainsFunc(b.items, func(items []value.Value) bool { return len(items) > 1 }):
		return nil
	}
	levels := make([]int, b.levels)
	result := b.copied()
	result.items = nil
	for level, items := range b.items {
		levels[level] = -1
		if len(items) == 1 {
			levels[level] = len(result.items)
			result.items = append(result.items, items)
		}
	}
	result.inputs, result.levels = [][]term{renumbered(b.inputs[0], levels)}, len(result.items)
	return result
}

// flipped returns a whole bag with its levels the other way up.
func (b *Bag) flipped() *Bag {
	levels := make([]int, b.levels)
	for level := range levels {
		levels[level] = b.levels - 1 - level
	}
	result := b.Reversed()
	result.inputs, result.items = [][]term{renumbered(b.inputs[0], levels)}, backwards(b.items)
	return result
}

// renumbered gives terms new levels, and drops those whose new level is -1.
func renumbered(terms []term, newLevels []int) []term {
	result := make([]term, len(terms))
	for i, t := range terms {
		result[i] = term{t.group, make([][]int, len(t.levels))}
		for face, levels := range t.levels {
			for _, level := range levels {
				if newLevels[level] >= 0 {
					result[i].levels[face] = append(result[i].levels[face], newLevels[level])
				}
			}
		}
	}
	return result
}

// lengthOf returns the most levels that some dice can be at, together, and whether they are always at just that many.
func lengthOf(terms []term) (most int, isFixed bool) {
	isFixed = true
	for _, t := range terms {
		shortest, longest := math.MaxInt, 0
		for face, levels := range t.levels {
			if t.die.copies == nil || t.die.copies[face] > 0 {
				shortest, longest = min(shortest, len(levels)), max(longest, len(levels))
			}
		}
		most += longest * t.count
		isFixed = isFixed && shortest == longest
	}
	return most, isFixed
}
