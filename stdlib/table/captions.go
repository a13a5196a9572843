package table

import (
	"math"
	"slices"

	"github.com/cowl-lang/cowl/lang/diag"
)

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
