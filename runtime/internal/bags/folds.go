package bags

import (
	"encoding/binary"
	"math/big"
	"slices"

	"github.com/cowl-lang/cowl/lang/value"
)

// A fold sums up entries, in any order. Each entry has an amount, and one whose amount is 0 makes no difference.
type fold struct {
	kind    foldKind
	amounts []int64 // by entry
	// A total is divided by divisor. Any other fold's amounts number its results, from 1.
	divisor int64
	results [][]value.Value
	order   order // of a listing's items; they are highest first if it is unknown

	alike map[[4]int]byte // for a pairs reader
}

type foldKind uint8

const (
	totalFold   foldKind = iota // adds up the amounts
	bestFold                    // keeps the highest amount
	listingFold                 // counts each amount
)

func (f *fold) add(p progress, entry, count int) progress {
	amount := f.amounts[entry]
	switch {
	case amount == 0 || count == 0:
	case f.kind == totalFold:
		p.total += amount * int64(count)
	case f.kind == bestFold:
		p.total = max(p.total, amount)
	default:
		p.runs = p.runs.with(int(amount), count)
	}
	return p
}

func (f *fold) result(p progress) value.Value {
	switch {
	case f.kind == totalFold && f.divisor == 1:
		return value.Int(p.total)
	case f.kind == totalFold:
		return value.Rat(big.NewRat(p.total, f.divisor))
	case f.kind == bestFold && p.total > 0:
		return value.List(f.results[p.total-1]...)
	}
	var items []value.Value
	for amount, count := range p.runs.all {
		for range count {
			items = append(items, f.results[amount-1]...)
		}
	}
	switch f.order {
	case reversed:
		slices.Reverse(items)
	case unknown:
		slices.SortStableFunc(items, func(a, b value.Value) int { return value.Order(b, a) })
	}
	return value.List(items...)
}

// runs counts some numbers: it is each of them, rising, and then how many there are. As a string it can be compared.
type runs string

func (r runs) all(yield func(number, count int) bool) {
	for rest := []byte(r); len(rest) > 0; {
		number, numberSize := binary.Uvarint(rest)
		count, countSize := binary.Uvarint(rest[numberSize:])
		rest = rest[numberSize+countSize:]
		if !yield(int(number), int(count)) {
			return
		}
	}
}

// with adds to the count of a number.
func (r runs) with(number, count int) runs {
	const usual = 64
	result := make([]byte, 0, usual)
	put := func(number, count int) {
		result = binary.AppendUvarint(binary.AppendUvarint(result, uint64(number)), uint64(count))
	}
	for old, oldCount := range r.all {
		if old == number {
			oldCount, count = oldCount+count, 0
		} else if old > number && count > 0 {
			put(number, count)
			count = 0
		}
		put(old, oldCount)
	}
	if count > 0 {
		put(number, count)
	}
	return runs(result)
}

// Count observes how many items pass a test.
func (b *Bag) Count(passes func(value.Value) bool) value.Value {
	return b.observe(&fold{kind: totalFold, amounts: b.passing(passes), divisor: 1})
}

// Has observes whether any item passes a test.
func (b *Bag) Has(passes func(value.Value) bool) bool {
	amounts := b.passing(passes)
	for entry, amount := range amounts {
		amounts[entry] = min(amount, 1)
	}
	found, _ := b.observe(&fold{kind: bestFold, amounts: amounts, results: [][]value.Value{{value.Bool(true)}}}).AsList()
	return len(found) > 0
}

func (b *Bag) passing(passes func(value.Value) bool) []int64 {
	amounts := make([]int64, len(b.items))
	for entry, items := range b.items {
		for _, item := range items {
			if passes(item) {
				amounts[entry]++
			}
		}
	}
	return amounts
}

// Sum observes the total. It reports false, and observes nothing, unless the items are all everyday numbers.
func (b *Bag) Sum() (total value.Value, ok bool) {
	const mostBits = 20 // of the common denominator; a numerator may have twice as many, and a million of those still add up
	divisor := big.NewInt(1)
	for _, item := range b.Items() {
		number, isNumber := item.AsRat()
		if !isNumber || number.Num().BitLen() > mostBits {
			return total, false
		}
		common := new(big.Int).GCD(nil, nil, divisor, number.Denom())
		divisor.Mul(divisor, common.Quo(number.Denom(), common))
		if divisor.BitLen() > mostBits {
			return total, false
		}
	}
	f := &fold{kind: totalFold, amounts: make([]int64, len(b.items)), divisor: divisor.Int64()}
	for entry, items := range b.items {
		for _, item := range items {
			if n, isWhole := item.AsInt(); isWhole {
				f.amounts[entry] += n * f.divisor
			} else {
				number, _ := item.AsRat()
				f.amounts[entry] += number.Num().Int64() * (f.divisor / number.Denom().Int64())
			}
		}
	}
	return b.observe(f), true
}

// Best observes the highest or the lowest item, and returns a list of just that, or an empty one.
// It reports false, and observes nothing, if the order of the items could matter.
func (b *Bag) Best(isHighest bool) (best value.Value, ok bool) {
	scale := b.solver.scaleOf(b.Items())
	if !areRanked(scale.items) {
		return best, false
	}
	f := &fold{kind: bestFold, amounts: make([]int64, len(b.items)), results: make([][]value.Value, len(scale.items))}
	for entry, items := range b.items {
		for i, item := range items {
			amount := scale.levelOf(item) + 1
			if isHighest {
				amount = len(scale.items) + 1 - amount
			}
			f.amounts[entry] = max(f.amounts[entry], int64(amount))
			f.results[amount-1] = items[i : i+1]
		}
	}
	return b.observe(f), true
}

// List observes the whole list, whose order must be known.
func (b *Bag) List() value.Value {
	if b.listing == nil {
		b.listing = b.observation(b.listingFold(b.order))
	}
	return b.solver.observe(b.listing)
}

// Unordered observes the items, and returns them highest first.
func (b *Bag) Unordered() value.Value { return b.observe(b.listingFold(unknown)) }

// listingFold gives one amount to the entries that have the same items and, if order matters, could stand at the same place.
func (b *Bag) listingFold(order order) *fold {
	f := &fold{kind: listingFold, amounts: make([]int64, len(b.items)), order: order}
	amounts := map[int]int64{} // by the ID of the items
	place := 0
	for entry, items := range b.items {
		if len(items) == 0 {
			continue
		}
		id := b.solver.ID(value.List(items...))
		continuesRun := b.reader.choices() == 1 && amounts[id] != 0
		if order != unknown && entry/b.reader.choices() != place && !continuesRun {
			clear(amounts)
		}
		place = entry / b.reader.choices()
		if amounts[id] == 0 {
			f.results = append(f.results, items)
			amounts[id] = int64(len(f.results))
		}
		f.amounts[entry] = amounts[id]
	}
	return f
}
