package table

import (
	"slices"
	"strconv"
)

// recount numbers a file's rows by their places, if each has one number and their author slipped in counting.
// Every row is then as likely, whatever the slip. A table whose dice have another number of sides is left to be refused.
func (f *faults) recount(g *grid) {
	if g.origin == inRules || slices.ContainsFunc(g.rows, isFaulty) || isWeightHeading(g.header[0]) {
		return
	}
	keys := make([]Cell, len(g.rows))
	for i, row := range g.rows {
		keys[i] = row[0]
	}
	slip, repeats := miscount(keys)
	if slip < 0 {
		return
	}
	named := mentionsIn(g.header[0].Text)
	if named == nil && isPlainKeyHeading(g.header[0]) {
		for _, caption := range g.captions {
			named = append(named, mentionsIn(caption.Text)...)
		}
	}
	hasSideForEach := slices.ContainsFunc(named, func(m mention) bool {
		low, high := m.bounds()
		return m.isOneDie() && low == 1 && high == float64(len(keys))
	})
	// With no dice to say otherwise, a skipped number is only a gap, and the keys can still be looked up.
	isSure := hasSideForEach || named == nil && repeats && len(keys) >= longTable
	if !isSure {
		return
	}
	f.warn(keys[slip].Pos, "the key %s follows %s, so the %d rows are numbered afresh from 1", keys[slip].shown(), keys[slip-1].shown(), len(keys)).
		fix("correct the numbers")
	for i, row := range g.rows {
		row[0] = newCell(strconv.Itoa(i+1), row[0].Pos)
	}
}

// miscount returns the place of the first key that is out of turn, among keys that count from 1 with few slips, or else -1.
// repeats says that two keys are the same.
func miscount(keys []Cell) (slip int, repeats bool) {
	var slips []int
	var last, highest int64
	seen := map[int64]bool{}
	for i, key := range keys {
		spans := readSpans(key.Text)
		if len(spans) != 1 || spans[0].low != spans[0].high {
			return -1, false
		}
		n := spans[0].low
		if top, isZeros := zerosAsTop(key.Text); isZeros {
			n = top
		}
		if isStart := n == 1; isStart != (i == 0) {
			return -1, false // it counts from elsewhere, or a second table starts
		}
		if n != last+1 {
			slips = append(slips, i)
		}
		repeats = repeats || seen[n]
		seen[n] = true
		last = n
		highest = max(highest, n)
	}
	isShuffled := !repeats && highest <= int64(len(keys))
	if len(slips) == 0 || isShuffled || len(slips) > max(2, len(keys)/longTable) {
		return -1, false
	}
	return slips[0], repeats
}
