package bags

import (
	"slices"

	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime/internal/odds"
)

// A places reads some places of one sorted list. It has an entry for each turn and each level.
type places struct {
	dice   []int // for each turn, how many dice come before its own
	levels int
}

func (r places) add(p progress, f *fold, _, level, count int) progress {
	before := int(p.counts[0])
	for turn, place := range r.dice {
		if before <= place && place < before+count {
			p = f.add(p, turn*r.levels+level, 1)
		}
	}
	p.counts[0] = int32(min(before+count, slices.Max(r.dice)+1))
	return p
}

func (places) endLevel(p progress, _ *fold, _ int) progress { return p }
func (r places) choices() int                               { return r.levels }
func (places) method() odds.Method                          { return odds.MethodSorted }

func (r places) appendKey(key []byte) []byte {
	return appendInts(appendInts(append(key, 'l'), len(r.dice)), r.dice...)
}

// diceBefore returns the list as one of levels, and how many dice come before each of some places, which count from 1.
// It returns nil unless the list is in order and surely has those places.
func (b *Bag) diceBefore(wanted []int) (list *Bag, before []int) {
	list = b.positioned()
	if list == nil {
		return nil, nil
	}
	w, _ := list.reader.(window)
	length, isFixed := lengthOf(list.inputs[0])
	end := min(length, w.to)
	for _, place := range wanted {
		switch {
		case !isFixed || place < 1 || place > end-w.from:
			return nil, nil
		case list.order == reversed:
			before = append(before, end-place)
		default:
			before = append(before, w.from+place-1)
		}
	}
	return list, before
}

// AtPlaces returns what a comprehension gives whose rule reads the list at one place in each turn, or nil as for diceBefore.
func (b *Bag) AtPlaces(wanted []int, rule func(place int, item value.Value) []value.Value) *Bag {
	list, before := b.diceBefore(wanted)
	if list == nil || len(wanted)*list.levels > mostEntries {
		return nil
	}
	result := &Bag{solver: b.solver, inputs: list.inputs, levels: list.levels, reader: places{before, list.levels}, order: byEntry}
	for _, place := range wanted {
		for _, items := range list.items {
			result.items = append(result.items, rule(place, items[0]))
		}
	}
	return result
}
