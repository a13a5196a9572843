// Package bags works out the odds of lists of rolls without listing them.
//
// A Bag stands for a list whose dice have not been looked at. Sorting it, slicing it or working something out for each item
// only gives another Bag. Asking for its sum, its highest or its items is an observation: the outcomes of that one question
// are worked out face by face, given what has been observed of the same dice before. The method follows Liu, "Icepool:
// Efficient Computation of Dice Pool Probabilities", AIIDE 2022.
//
// The package knows no rules. Whatever they say about an item is run by the ordinary code, once for each face.
package bags

import (
	"encoding/binary"
	"slices"
	"strconv"

	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime/internal/odds"
)

// A Bag is a list of rolls that are yet to be made. It never changes.
//
// Each face of its dice stands at one or more levels. A reader goes down the levels, is told how many dice show each,
// and names entries. Each entry has items, and those make up the list.
type Bag struct {
	solver *Solver
	inputs [][]term // a reader may look at several lists at once
	levels int
	reader reader
	items  [][]value.Value // by entry

	order order
	// Site is the code that made the list, if its order is unknown. Where the order matters, that code must roll at once.
	Site any

	// isApart is set if each term is one die, and they are in the order of the list.
	isApart bool
	// uniqueOf is the bag that this has each item of once, if it was made that way.
	uniqueOf *Bag

	parts   []value.Value // made when first needed, as is listing
	listing *observation
}

// A term is some of a list's dice.
type term struct {
	group
	levels [][]int // by face
}

// An order says how a list's items follow from its entries.
type order uint8

const (
	unknown order = iota
	byEntry
	reversed
)

// Of returns the bag that v is, or nil.
func Of(v value.Value) *Bag {
	bag, _ := v.Thing().(*Bag)
	return bag
}

// Name makes a Bag a thing that a value can hold.
func (*Bag) Name() string { return "rolls" }

// Sort makes a Bag a thing that a value can hold.
func (*Bag) Sort() string { return "a list of rolls" }

// Parts lets outcomes with equal bags merge.
func (b *Bag) Parts() []value.Value {
	if b.parts == nil {
		key := strconv.AppendBool(append(b.appendShape(nil), byte(b.order)), b.isApart)
		for _, items := range b.items {
			key = binary.AppendUvarint(key, uint64(b.solver.ID(value.List(items...))))
		}
		b.parts = appendGroups([]value.Value{value.Text("bag"), value.Int(int64(b.solver.ID(value.Text(string(key)))))}, b.groups())
	}
	return b.parts
}

// appendShape appends a key for how entries come from dice.
func (b *Bag) appendShape(key []byte) []byte {
	key = appendInts(b.reader.appendKey(key), b.levels, len(b.inputs))
	for _, terms := range b.inputs {
		key = appendInts(key, len(terms))
		for _, t := range terms {
			key = appendInts(key, t.die.id, t.count)
			for _, levels := range t.levels {
				key = appendInts(appendInts(key, len(levels)), levels...)
			}
		}
	}
	b.solver.Spend(len(key) / bytesPerStep)
	return key
}

func appendInts(key []byte, numbers ...int) []byte {
	for _, n := range numbers {
		key = binary.AppendVarint(key, int64(n))
	}
	return key
}

func (b *Bag) groups() []group {
	var groups []group
	for _, terms := range b.inputs {
		for _, t := range terms {
			groups = append(groups, t.group)
		}
	}
	return groups
}

// copied returns a bag to be changed into another.
func (b *Bag) copied() *Bag {
	copied := *b
	copied.uniqueOf, copied.parts, copied.listing = nil, nil, nil
	return &copied
}

// HasOrder reports whether the order of the items is known.
func (b *Bag) HasOrder() bool { return b.order != unknown }

// IsSingle reports whether the list has at most one item, and so needs no order.
func (b *Bag) IsSingle() bool {
	most, _ := lengthOf(b.inputs[0])
	return b.isWhole() && most <= 1 && !slices.ContainsFunc(b.items, func(items []value.Value) bool { return len(items) > 1 })
}

// Shared returns the bag for code that reads it more than once. What is observed of its dice is then noted.
func (b *Bag) Shared() *Bag {
	if !slices.ContainsFunc(b.groups(), group.needsNote) {
		return b
	}
	if b.uniqueOf != nil {
		return b.uniqueOf.Shared().Unique()
	}
	note := b.solver.NewNote()
	return odds.Remember(b.solver.Explorer, func() *Bag {
		shared, index := b.copied(), 0
		shared.inputs = make([][]term, len(b.inputs))
		for i, terms := range b.inputs {
			shared.inputs[i] = slices.Clone(terms)
			for j := range terms {
				if t := &shared.inputs[i][j]; t.needsNote() {
					t.note, t.index = note, index
					index++
				}
			}
		}
		return shared
	})
}

// Items returns every item that the list may have, each once.
func (b *Bag) Items() []value.Value {
	var distinct []value.Value
	seen := map[int]bool{}
	for _, items := range b.items {
		for _, item := range items {
			if id := b.solver.ID(item); !seen[id] {
				seen[id] = true
				distinct = append(distinct, item)
			}
		}
	}
	return distinct
}

// Map returns the list in which each item is replaced by any number of others. It calls with once for each possible item.
func (b *Bag) Map(with func(value.Value) []value.Value) *Bag {
	results := map[int][]value.Value{}
	mapped := b.copied()
	mapped.items = make([][]value.Value, len(b.items))
	for entry, items := range b.items {
		for _, item := range items {
			id := b.solver.ID(item)
			if _, isKnown := results[id]; !isKnown {
				results[id] = b.inEntryOrder(with(item))
			}
			mapped.items[entry] = append(mapped.items[entry], results[id]...)
		}
		b.solver.Spend(len(mapped.items[entry]))
	}
	return mapped
}

func (b *Bag) inEntryOrder(items []value.Value) []value.Value {
	if b.order != reversed {
		return items
	}
	return backwards(items)
}

func backwards[T any](items []T) []T {
	items = slices.Clone(items)
	slices.Reverse(items)
	return items
}

// Reversed returns the list backwards.
func (b *Bag) Reversed() *Bag {
	result := b.copied()
	switch b.order {
	case byEntry:
		result.order = reversed
	case reversed:
		result.order = byEntry
	default:
		if b.isApart {
			result.inputs = [][]term{backwards(b.inputs[0])}
		}
	}
	return result
}
