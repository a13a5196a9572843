package table

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/stdlib/dice"
)

// A Roll is what a table is rolled with: the sum of some dice and a number.
type Roll struct {
	Terms []dice.Term
	Plus  int64
	// Keys finds the row for a total. It is the table itself or, if that is keyed by words, its rows under other keys.
	Keys *Table
}

// A mention is dice that a heading or a caption names.
type mention struct {
	Roll
	text string
	// isPartial says that something else is added, as in "2d6 + Wits", so the dice alone are not the roll.
	isPartial bool
}

// looseTerm is a dice term as books print it. German ones write W for d.
const looseTerm = `\d*[dw](?:\d+|%|f\b)(?:(?:k[hl]?|d[hl]|!)\d*)*`

// foreignDice matches the 2k6 of Polish and Czech, the 2T6 of Swedish and the 2к6 or 2д6 of Russian.
// It needs a count and a usual die, since K4 or T6 may be a name, and 5k3 keeps three dice of five.
var foreignDice = lazyRegexp(`(^|[^\pL\pN])([1-4])[ktкд](4|6|8|10|12|20|100)\b`)

// diceInText has groups for a sign before the dice, the dice, a number added to them, and a sign after.
var diceInText = lazyRegexp(`(\+ ?|^|[^\pL\pN])(` + looseTerm + `(?: ?\+ ?` + looseTerm + `)*)` +
	`( ?\+ ?\d{1,9}\b|-\d{1,9}\b| - \d{1,9}$)?( ?[+*×]| ?x ?\d| ?- ?\d*d\d|\pL)?`)

// mentionsIn returns the different rolls that a text names.
func mentionsIn(text string) (found []mention) {
	const mostMentions = 50
	text = foreignDice().ReplaceAllString(plainKey(withoutEmphasis(text)), "${1}${2}d${3}")
	for _, parts := range diceInText().FindAllStringSubmatch(text, mostMentions) {
		before, terms, plus, after := parts[1], parts[2], parts[3], parts[4]
		m := mention{text: terms + plus, isPartial: strings.HasPrefix(before, "+") || after != ""}
		m.Plus, _ = strconv.ParseInt(strings.ReplaceAll(plus, " ", ""), 10, 64)
		for notation := range strings.SplitSeq(strings.NewReplacer(" ", "", "w", "d", "d00", "d100").Replace(terms), "+") {
			term, err := dice.Parse(notation)
			m.isPartial = m.isPartial || err != nil
			m.Terms = append(m.Terms, term)
		}
		if !slices.ContainsFunc(found, m.sameAs) {
			found = append(found, m)
		}
	}
	return found
}

func (m mention) sameAs(other mention) bool { return plainDie(m.text) == plainDie(other.text) }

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

// Roll works out what to roll on a table that is not Weighted: the dice in its first heading, or else those in a caption
// that fit its keys, or else the one die that its keys leave no doubt of. It does not check that every total has a row.
// Its error is a [diag.Diagnostic] that says why the table cannot be rolled.
func (t *Table) Roll() (Roll, error) {
	keys := t
	if len(t.spans) == 0 && !namesDice(t.KeyHeading) && !isWeightHeading(t.KeyHeading) {
		var err error
		keys, err = t.withNumberKeys()
		if err != nil {
			return Roll{}, err
		}
	}
	roll, err := keys.diceForKeys()
	roll.Keys = keys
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
		return roll, nil
	}
	if named := t.rollsInProse(); len(named) == 1 && !named[0].isPartial {
		return named[0].Roll, nil
	}
	return roll, err
}

// rollsInProse returns the dice that the page's earlier text says to roll, and that make just the totals that the keys run over.
func (t *Table) rollsInProse() (fitting []mention) {
	first, last := t.spans[0].low, t.spans[len(t.spans)-1].high
	for _, line := range t.prose {
		if !strings.Contains(strings.ToLower(line.Text), "roll") {
			continue
		}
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
	isD66 := low == 11 && high == 66 && t.findNumber(17, 17) == noRow
	for i, s := range t.spans[1:] {
		last := t.spans[i].high
		isNext := s.low == last+1 || isD66 && follows(last, s.low)
		if !isNext {
			return Roll{}, notRolled(t.Rows[s.row].Key.Pos, "it names no dice, and has no row for %s", rangeText(last+1, s.low-1)).
				WithFix("add the row or widen a range; if the dice cannot roll that, head the first column with them")
		}
	}
	switch {
	case isD66:
		term, err := dice.Parse("d66")
		return Roll{Terms: []dice.Term{term}}, err
	case low == openLow || high == openHigh:
		return Roll{}, notRolled(t.KeyHeading.Pos, "it names no dice, and its keys have an open end")
	case low == 1 || low == 0 && (high == 99 || high == 999 || high == 9999):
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

func signed(n int64) string {
	if n < 0 {
		return strconv.FormatInt(n, 10)
	}
	return "+" + strconv.FormatInt(n, 10)
}
