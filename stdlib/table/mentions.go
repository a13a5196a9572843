package table

import (
	"slices"
	"strconv"
	"strings"

	"github.com/cowl-lang/cowl/stdlib/dice"
)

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

func (m mention) isSeveralDice() bool { return !m.isOneDie() }
