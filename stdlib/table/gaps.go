package table

import (
	"slices"

	"github.com/cowl-lang/cowl/stdlib/dice"
)

// firstGap returns the place of the first span that the next does not follow at once, or -1.
func (t *Table) firstGap() int {
	for i := range len(t.spans) - 1 {
		if t.spans[i+1].low != t.spans[i].high+1 {
			return i
		}
	}
	return -1
}

func (t *Table) hasRanges() bool {
	return slices.ContainsFunc(t.spans, func(s span) bool { return s.low != s.high })
}

// rollOverGaps takes each row alike, if a list that names no dice only skips a few numbers.
func (t *Table) rollOverGaps(gap int) (Roll, error) {
	before, after := t.spans[gap], t.spans[gap+1]
	pos := t.Rows[after.row].Key.Pos
	missing := rangeText(before.high+1, after.low-1)
	rows := int64(len(t.Rows))
	skipped := t.spans[len(t.spans)-1].high - rows
	if !t.forgivesSlips() || t.spans[0].low != 1 || t.hasRanges() || skipped > rows/longTable {
		return Roll{}, notRolled(pos, "it names no dice, and has no row for %s", missing).
			WithFix("add the row or widen a range; if the dice cannot roll that, head the first column with them")
	}
	roll, err := t.rollEvenly()
	roll.Warning = guess(pos, "this table has no row for %s, so each of its %d rows is taken to be as likely", missing, rows).
		WithFix("add the row, or correct the numbers")
	return roll, err
}

// rollByThresholds returns the roll for a file whose keys give only one end of each range, as in 1, 26, 71 or 25, 70, 100.
// The die is the one in its heading, or else a d100. Keys that start at 1 and also end at the die's top could be either end.
func (t *Table) rollByThresholds() (roll Roll, ok bool) {
	const fewestRows, percentile = 3, 100
	if t.origin == inRules || len(t.spans) < fewestRows || len(t.spans) < len(t.Rows) || t.hasRanges() {
		return Roll{}, false
	}
	low, high := t.spans[0].low, t.spans[len(t.spans)-1].high
	sides := int64(percentile)
	if named := mentionsIn(t.KeyHeading.Text); len(named) == 1 && named[0].isOneDie() && !named[0].isPartial {
		_, top := named[0].bounds()
		sides = int64(top)
	} else if !isPlainKeyHeading(t.KeyHeading) || 2*high <= percentile {
		return Roll{}, false
	}
	startsRanges, endsRanges := low == 1, high == sides
	mostlySkips := 2*int64(len(t.spans)) <= high-low+1
	if !mostlySkips || startsRanges == endsRanges || low < 1 || high > sides {
		return Roll{}, false
	}
	spans := slices.Clone(t.spans)
	end := "lowest"
	if startsRanges {
		for i := range spans[1:] {
			spans[i].high = spans[i+1].low - 1
		}
		spans[len(spans)-1].high = sides
	} else {
		end = "highest"
		spans[0].low = 1
		for i := range spans[1:] {
			spans[i+1].low = spans[i].high + 1
		}
	}
	die, err := dice.Sum(1, sides)
	warning := guess(t.KeyHeading.Pos, "each key is taken as the %s roll on a d%d that gives its row", end, sides).
		WithFix("write each key as a range, like %s", rangeText(spans[1].low, spans[1].high))
	return Roll{Terms: []dice.Term{die}, Keys: t.withSpans(spans), Warning: warning}, err == nil
}
