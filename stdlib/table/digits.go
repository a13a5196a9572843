package table

import (
	"slices"
	"strconv"

	"github.com/cowl-lang/cowl/stdlib/dice"
)

// withZeroAsTop returns the keys for a roll. A d10 or a d100 shows its highest face as zero, and some tables count from there.
func (t *Table) withZeroAsTop(roll Roll) *Table {
	low, high := roll.bounds()
	top := int64(high)
	isDecimal := roll.isOneDie() && low == 1 && slices.Contains([]int64{10, 100, 1000, 10000}, top)
	if !isDecimal || len(t.spans) == 0 || t.spans[0].low != 0 || t.spans[len(t.spans)-1].high != top-1 {
		return t
	}
	return t.withSpans(append(slices.Clone(t.spans), span{top, top, t.spans[0].row}))
}

func (t *Table) withSpans(spans []span) *Table {
	return &Table{KeyHeading: t.KeyHeading, Headings: t.Headings, Rows: t.Rows, spans: spans}
}

// rollByDigits returns the roll for keys that take each digit from its own die, as those of a d66 or a d666 do.
// The highest key shows how many sides each die has.
func (t *Table) rollByDigits() (roll Roll, ok bool) {
	if len(t.spans) < len(t.Rows) || len(t.spans) == 0 {
		return Roll{}, false
	}
	low, high := t.spans[0].low, t.spans[len(t.spans)-1].high
	sides := strconv.FormatInt(high, 10)
	if !slices.Contains([]int64{11, 111, 1111}, low) || len(sides) != len(strconv.FormatInt(low, 10)) || t.firstGap() < 0 {
		return Roll{}, false
	}
	var spans []span
	isRolled := make([]bool, len(t.Rows))
	for total := low; total <= high; total++ {
		if !isShownBy(sides, total) {
			continue
		}
		row := t.findNumber(total, total)
		if row == noRow {
			return Roll{}, false
		}
		isRolled[row] = true
		place := int64(len(spans) + 1)
		spans = append(spans, span{place, place, row})
	}
	if slices.Contains(isRolled, false) {
		return Roll{}, false
	}
	if sides == "66" {
		term, err := dice.Parse("d66")
		return Roll{Terms: []dice.Term{term}, Keys: t}, err == nil
	}
	term, err := dice.Sum(1, int64(len(spans)))
	return Roll{Terms: []dice.Term{term}, Keys: t.withSpans(spans)}, err == nil
}

// isShownBy reports whether each digit of a total is a face of its own die.
func isShownBy(sides string, total int64) bool {
	for i, digit := range []byte(strconv.FormatInt(total, 10)) {
		if digit == '0' || digit > sides[i] {
			return false
		}
	}
	return true
}
