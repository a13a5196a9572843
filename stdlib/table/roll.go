package table

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/stdlib/dice"
)

// A Roll is what a table is rolled with: the sum of some dice and a number, or else a weight for each row.
type Roll struct {
	Terms []dice.Term
	Plus  int64
	// Keys finds the row for a total. It is the table itself, or its rows under other keys.
	Keys *Table
	// Weights, if not nil, says how likely each row is, and the fields above are unset.
	Weights []value.Value
	// Warning names a guess that the roll rests on, if there was one.
	Warning *diag.Diagnostic
}

func (r Roll) bounds() (low, high float64) {
	low, high = float64(r.Plus), float64(r.Plus)
	for _, term := range r.Terms {
		least, most := term.Bounds()
		low += least
		high += most
	}
	return low, high
}

func (r Roll) isOneDie() bool { return len(r.Terms) == 1 && r.Terms[0].Count() == 1 }

// Roll works out what to roll on a table: its weights, or the dice in its first heading, or else those in a caption
// that fit its keys, or else the one die that its keys leave no doubt of. It does not check that every total has a row.
// Its error is a [diag.Diagnostic] that says why the table cannot be rolled.
func (t *Table) Roll() (Roll, error) {
	if t.Weighted {
		weights := make([]value.Value, len(t.Rows))
		for i, row := range t.Rows {
			weights[i] = row.Key.Value
		}
		return Roll{Weights: weights}, nil
	}
	if len(t.spans) == 0 && !namesDice(t.KeyHeading) && !isWeightHeading(t.KeyHeading) {
		return t.rollForWords()
	}
	if roll, ok := t.rollByDigits(); ok {
		return roll, nil
	}
	if roll, ok := t.rollByThresholds(); ok {
		return roll, nil
	}
	roll, err := t.rollOnKeys()
	if err == nil || namesDice(t.KeyHeading) {
		return roll, err
	}
	if heading, rolls := t.grid().rollsBetweenBounds(); rolls != nil {
		return t.rollOn(heading, rolls)
	}
	return roll, err
}

// rollOnKeys returns the roll whose totals are a table's own keys.
func (t *Table) rollOnKeys() (Roll, error) {
	roll, err := t.diceForKeys()
	if err == nil && roll.Keys == nil && roll.Weights == nil {
		roll.Keys = t.withZeroAsTop(roll)
	}
	return roll, err
}

func (t *Table) diceForKeys() (Roll, error) {
	if notation, plus, ok := t.Dice(); ok {
		term, err := dice.Parse(notation)
		return Roll{Terms: []dice.Term{term}, Plus: plus}, err
	}
	heading := t.KeyHeading
	named := mentionsIn(heading.Text)
	switch {
	case isWeightHeading(heading):
		return Roll{}, notRolled(heading.Pos, "its weights are not all numbers of 0 or more")
	case len(t.spans) < len(t.Rows) && len(named) == 0:
		word := t.Rows[slices.IndexFunc(t.Rows, func(row Row) bool { return row.Key.Word })].Key
		return Roll{}, notRolled(word.Pos, "it names no dice, and among its numbers the key %s is a word", word.shown())
	case len(named) > 1 || len(named) == 1 && named[0].isPartial:
		return Roll{}, notRolled(heading.Pos, "its heading %s is more than a sum of dice and numbers", heading.shown())
	case len(named) == 1:
		return named[0].Roll, nil
	}
	roll, err := t.rollFromCaptions()
	if roll.Terms != nil || err != nil {
		return roll, err
	}
	roll, err = t.rollFromKeys()
	if err == nil {
		roll.Warning = cmp.Or(roll.Warning, t.unusedDice())
		return roll, nil
	}
	if named := t.rollsInProse(); len(named) == 1 && !named[0].isPartial {
		return named[0].Roll, nil
	}
	return roll, err
}

func notRolled(pos diag.Pos, format string, args ...any) *diag.Diagnostic {
	return diag.New(pos, diag.Table, format, args...)
}

func (t *Table) rollFromKeys() (Roll, error) {
	low, high := t.spans[0].low, t.spans[len(t.spans)-1].high
	if gap := t.firstGap(); gap >= 0 {
		return t.rollOverGaps(gap)
	}
	isOneEach := high-low+1 == int64(len(t.spans))
	switch {
	case strings.EqualFold(t.KeyHeading.Text, "id") && isOneEach && low != 1:
		return t.rollEvenly()
	case low == openLow || high == openHigh:
		return Roll{}, notRolled(t.KeyHeading.Pos, "it names no dice, and its keys have an open end")
	case low == 1 || low == 0 && slices.Contains([]int64{9, 99, 999, 9999}, high):
		term, err := dice.Sum(1, high-low+1)
		return Roll{Terms: []dice.Term{term}, Plus: low - 1}, err
	}
	fault := notRolled(t.KeyHeading.Pos, "it names no dice, and keys from %d to %d are ambiguous: different dice make them", low, high)
	even := fmt.Sprintf("d%d%+d", uint64(high-low)+1, low-1)
	if low > 1 && high%low == 0 && high > low {
		return Roll{}, fault.WithFix("head its first column %dd%d, or %s to make every number as likely", low, high/low, even)
	}
	return Roll{}, fault.WithFix("head its first column with dice, such as %s", even)
}

func guess(pos diag.Pos, format string, args ...any) *diag.Diagnostic {
	warning := diag.New(pos, diag.Table, format, args...)
	warning.Warning = true
	return warning
}
