package table

import (
	"cmp"
	"math"
	"slices"
	"strconv"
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
		return Roll{Weights: weightsIn(t.grid().column(0))}, nil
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

// unusedDice returns a warning if a list has no numbers, and the text above it names dice that are not what it is rolled with.
func (t *Table) unusedDice() *diag.Diagnostic {
	for _, caption := range t.captions {
		if named := mentionsIn(caption.Text); t.isUnnumbered && named != nil {
			return guess(caption.Pos, "this names %s, but the list has no numbers, so each of its %d entries is as likely", named[0].text, len(t.Rows)).
				WithFix("start each entry with the roll that gives it, like 1-3")
		}
	}
	return nil
}

// rollsInProse returns the dice that a file's name or its earlier text names, and that make just the totals that the keys run over.
func (t *Table) rollsInProse() (fitting []mention) {
	first, last := t.spans[0].low, t.spans[len(t.spans)-1].high
	for _, line := range t.prose {
		for _, m := range mentionsIn(line.Text) {
			low, high := m.bounds()
			if low == float64(first) && high == float64(last) && (m.isPartial || !slices.ContainsFunc(fitting, m.sameAs)) {
				fitting = append(fitting, m)
			}
		}
	}
	return fitting
}

func notRolled(pos diag.Pos, format string, args ...any) *diag.Diagnostic {
	return diag.New(pos, diag.Table, format, args...)
}

// rollFromCaptions returns no terms and no error if the captions say nothing of the roll.
// They may name other dice too, such as those for how many times to roll.
func (t *Table) rollFromCaptions() (Roll, error) {
	first, last := t.spans[0], t.spans[len(t.spans)-1]
	var fitting []mention
	var doubt error
	for _, caption := range t.captions {
		for _, m := range mentionsIn(caption.Text) {
			low, high := m.bounds()
			reachesTop := high == float64(last.high) || last.high == openHigh && high >= float64(last.low)
			fits := reachesTop && float64(first.low) <= low && low <= float64(first.high)
			switch {
			case m.isPartial && high <= float64(last.high):
				doubt = notRolled(caption.Pos, "%s adds something to the roll", caption.shown())
			case fits && !slices.ContainsFunc(fitting, m.sameAs):
				fitting = append(fitting, m)
			case !fits && namesDice(caption):
				doubt = notRolled(caption.Pos, "its title is %s, but its rows are not numbered as that rolls", caption.shown()).
					WithFix("give it rows from %.0f to %.0f, or change the title", low, high)
			case !fits && !m.isOneDie() && (high-low+1 == float64(len(t.Rows)) || math.IsInf(high, 1)):
				doubt = notRolled(caption.Pos, "%s names dice, but its rows are not numbered as those roll", caption.shown()).
					WithFix("number its rows from %.0f", low)
			}
		}
	}
	switch {
	case len(fitting) > 1:
		return Roll{}, notRolled(t.KeyHeading.Pos, "the text above it names both %s and %s", fitting[0].text, fitting[1].text)
	case len(fitting) == 1:
		return fitting[0].Roll, nil
	}
	return Roll{}, doubt
}

func (t *Table) rollFromKeys() (Roll, error) {
	low, high := t.spans[0].low, t.spans[len(t.spans)-1].high
	if gap := t.firstGap(); gap >= 0 {
		return t.rollOverGaps(gap)
	}
	isOneEach := high-low+1 == int64(len(t.spans))
	switch {
	case strings.EqualFold(t.KeyHeading.Text, "id") && isOneEach && low > 1:
		return t.rollEvenly()
	case low == openLow || high == openHigh:
		return Roll{}, notRolled(t.KeyHeading.Pos, "it names no dice, and its keys have an open end")
	case low == 1 || low == 0 && (isOneEach || high == 9 || high == 99 || high == 999 || high == 9999):
		term, err := dice.Sum(1, high-low+1)
		return Roll{Terms: []dice.Term{term}, Plus: low - 1}, err
	}
	fault := notRolled(t.KeyHeading.Pos, "it names no dice, and keys from %d to %d are ambiguous: different dice make them", low, high)
	even := "d" + strconv.FormatUint(uint64(high-low)+1, 10) + signed(low-1)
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

func signed(n int64) string {
	if n < 0 {
		return strconv.FormatInt(n, 10)
	}
	return "+" + strconv.FormatInt(n, 10)
}
