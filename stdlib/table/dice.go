package table

import (
	"slices"
	"strconv"
	"strings"
)

// diceHeading matches one dice term and a number added to it, among words such as "Roll".
var diceHeading = lazyRegexp(`^(?:(?:roll|dice|die|result)[ :]+)*\(? ?` +
	`(\d*d(?:\d+|%|f)(?:(?:k[hl]?|d[hl]|!|r[or]?|min|max|cs)[<>=]*\d*)*)` +
	`(?: ?([-+]) ?(\d{1,9}))? ?\)?(?: (?:roll|dice|die|result))*:?$`)

// Dice returns the first heading as a dice term in lower case and the whole number added to it:
// "Roll (2D6 + 1)" gives "2d6" and 1. If the heading is anything else, ok is false, though [Table.Roll] may find dice.
func (t *Table) Dice() (term string, plus int64, ok bool) { return readDice(t.KeyHeading.Text) }

func readDice(heading string) (term string, plus int64, ok bool) {
	words := strings.Fields(strings.ReplaceAll(plainKey(strings.Trim(heading, "*_`")), "(", " ("))
	parts := diceHeading().FindStringSubmatch(strings.Join(words, " "))
	if parts == nil {
		return "", 0, false
	}
	plus, _ = strconv.ParseInt(parts[2]+"0"+parts[3], 10, 64)
	return parts[1], plus, true
}

func namesDice(cell Cell) bool {
	_, _, ok := readDice(cell.Text)
	return ok
}

// plainDie gives 1d100, d100 and d% one spelling.
func plainDie(term string) string {
	if strings.HasPrefix(term, "1d") {
		term = term[1:]
	}
	return strings.Replace(term, "%", "100", 1)
}

// Covers returns a [diag.List] that names the rolls that have no row, or nil if there are none.
// totals is every total that the table's dice can make, rising.
func (t *Table) Covers(totals []int64) error {
	gaps := t.gaps(totals)
	if len(gaps) == 0 {
		return nil
	}
	const mostShown = 10
	var names []string
	for _, gap := range gaps[:min(len(gaps), mostShown)] {
		names = append(names, rangeText(gap.low, gap.high))
	}
	if len(gaps) > mostShown {
		names = append(names, "and more")
	}
	var f faults
	d := f.add(t.KeyHeading.Pos, "this table has a gap: %s can roll %s, but no row has that key",
		t.KeyHeading.Text, strings.Join(names, ", ")).
		fix("add a row, or widen a range")
	top := totals[len(totals)-1]
	if (top == 10 || top == 100) && totals[0] == 1 && gaps[0].low == top && t.findNumber(0, 0) != noRow {
		d.fix("this die rolls 1 to %d, never 0: "+
			"write %[1]d in place of 0, or make the heading d%[1]d-1 to count from 0", top)
	}
	return f.err()
}

// gaps returns the runs of totals that have no row.
func (t *Table) gaps(totals []int64) (gaps []span) {
	inGap := false
	for _, total := range totals {
		missing := t.findNumber(total, total) == noRow
		if missing && inGap {
			gaps[len(gaps)-1].high = total
		} else if missing {
			gaps = append(gaps, span{total, total, noRow})
		}
		inGap = missing
	}
	return gaps
}

// checkPercentileDice warns of a table of 1 to 100 whose heading is 2d10, as some books call percentile dice.
func (f *faults) checkPercentileDice(t *Table) {
	term, plus, _ := t.Dice()
	if term == "2d10" && plus == 0 && slices.ContainsFunc(t.Rows, func(row Row) bool { return row.Key.High == 100 }) {
		f.warn(t.KeyHeading.Pos, "2d10 adds two dice up, to at most 20, but this table's keys go to 100").
			fix("to read them as tens and units, write d100")
	}
}

// isPlainKeyHeading reports whether a first heading leaves its keys to be rolls, and not levels or the like.
func isPlainKeyHeading(heading Cell) bool {
	return heading.Text == placeName(0) || heading.Text == "#" || strings.EqualFold(heading.Text, "roll")
}
