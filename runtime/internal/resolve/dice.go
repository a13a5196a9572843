package resolve

import (
	"fmt"
	"math/bits"
	"slices"
	"strings"

	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime/internal/model"
	"github.com/cowl-lang/cowl/runtime/internal/trace"
	"github.com/cowl-lang/cowl/stdlib/card"
	"github.com/cowl-lang/cowl/stdlib/dice"
)

func (c *compiler) dice(n *model.Node) expr {
	m, holes := c.m, c.exprs(n.Kids)
	term := n.Dice().Term
	if len(holes) > 0 {
		return func(f *frame) value.Value {
			values := make([]int64, 0, 4)
			for i, hole := range holes {
				values = append(values, m.whole(hole(f), n.Kids[i].Pos))
			}
			filled, err := term.Fill(values)
			m.checkAt(n.Pos, err)
			return m.roll(filled, &n.Pos)
		}
	}
	inFull := func(*frame) value.Value { return m.roll(term, &n.Pos) }
	if few, ok := handfulOf(term); ok && few.count <= int64(m.Meter.Limits.Dice) && !c.forOdds {
		return (&summed{few, m, inFull}).code()
	}
	return inFull
}

func (m *Machine) roll(term dice.Term, pos *diag.Pos) value.Value {
	m.allow(model.Rolls, *pos)
	if m.Explorer != nil {
		return m.Explorer.Roll(term)
	}
	if few, ok := handfulOf(term); ok && m.Chance.unscripted() {
		m.thrown.rest, m.roller.Source = m.Chance.throw(&few), &m.thrown
	}
	total, err := m.roller.Roll(term)
	m.roller.Source = m.Chance
	m.checkAt(*pos, err)
	if m.Trace != nil && !m.Trace.Full() {
		m.Trace.Add(&trace.Node{Kind: trace.Roll, Label: term.String(), Value: value.Int(total), Detail: m.roller.Faces(), Pos: *pos})
	}
	return value.Int(total)
}

// face rolls a number that is not a die of the rules. It can be scripted as if it were.
func (m *Machine) face(low, high int64, pos diag.Pos) int64 {
	m.allow(model.Rolls, pos)
	if m.Explorer != nil {
		return low + m.Explorer.Index(high-low+1)
	}
	face, err := m.Chance.Face(low, high)
	m.checkAt(pos, err)
	return face
}

func (m *Machine) poolTerm(count, sides value.Value, pos diag.Pos) dice.Term {
	term, err := dice.Sum(m.whole(count, pos), m.whole(sides, pos))
	m.checkAt(pos, err)
	return term
}

func pool(m *Machine, c Call) value.Value {
	term := m.poolTerm(c.Args[0], c.Args[1], c.Pos)
	if count, sides, _ := term.Plain(); m.Explorer != nil {
		return m.Explorer.Pool(count, sides)
	}
	_, err := m.roller.Roll(term)
	m.checkAt(c.Pos, err)
	faces := make([]value.Value, len(m.roller.Dice()))
	for i, die := range m.roller.Dice() {
		faces[i] = value.Int(die.Face)
	}
	slices.SortFunc(faces, func(a, b value.Value) int {
		order, _ := value.Compare(b, a) // both are numbers
		return order
	})
	list := m.newList(faces, c.Pos)
	if m.Trace != nil {
		m.Trace.Add(&trace.Node{Kind: trace.Roll, Label: "pool of " + term.String(), Value: list, Detail: m.roller.Faces(), Pos: c.Pos})
	}
	return list
}

// poolSummary compiles sum, max, min or count of a pool for odds as the dice term that means the same,
// whose odds do not need every pool to be listed. It returns nil for other functions.
func (c *compiler) poolSummary(n *model.Node, function model.BuiltInID) expr {
	parts, known := map[model.BuiltInID]string{model.FnSum: "", model.FnMax: "kh1", model.FnMin: "kl1", model.FnCount: "cs=()"}[function]
	site := n.Kids[0].Site()
	if !known || len(n.Kids) != 1+strings.Count(parts, "(") || site.Places[0] != 0 || len(n.Kids) > 1 && n.Kids[1].Effects != 0 {
		return nil
	}
	m, args := c.m, c.exprs(slices.Concat(n.Kids[0].Kids, n.Kids[1:]))
	term, err := dice.Parse("()d()" + parts)
	m.checkAt(n.Pos, err)
	inFull := m.implementation(n.BuiltIn())
	return func(f *frame) value.Value {
		values, holes := make([]value.Value, len(args)), make([]int64, len(args))
		allWhole := true
		for i, arg := range args {
			var whole bool
			values[i] = arg(f)
			holes[i], whole = values[i].AsInt()
			allWhole = allWhole && whole
		}
		if filled, err := term.Fill(holes); allWhole && err == nil && holes[0] > 0 {
			return m.Explorer.Roll(filled)
		}
		return inFull(m, Call{Args: append([]value.Value{pool(m, Call{Args: values, Pos: n.Pos})}, values[2:]...), Pos: n.Pos})
	}
}

func roll(m *Machine, c Call) value.Value {
	if table, ok := c.Args[0].Thing().(*model.Table); ok {
		return m.rollTable(table, c.Pos)
	}
	if c.Args[0].Kind() != value.KindText {
		m.Fail(c.Pos, c.Args[0].Mismatch("a table, or dice in a text,"))
	}
	text := m.Rules.NameIn(c.Args[0])
	if m.rolls[text] == nil {
		m.compileRoll(text, c.Pos)
	}
	if table := m.rolls[text].table; table != nil {
		return m.rollTable(table, c.Pos)
	}
	total := m.rolls[text].plus
	for _, term := range m.rolls[text].terms {
		total = m.operate(term.sign, total, m.roll(term.Term, &c.Pos), &c.Pos)
	}
	return total
}

// A textRoll is what a text given to roll means: a table, or dice and numbers added and taken away.
type textRoll struct {
	table *model.Table
	terms []signedTerm
	plus  value.Value
}

type signedTerm struct {
	dice.Term
	sign model.Operator
}

var plainSigns = strings.NewReplacer(" ", "", "−", "+-", "–", "+-", "-", "+-")

func (m *Machine) compileRoll(text string, pos diag.Pos) {
	const mostKept = 4096
	if m.rolls == nil || len(m.rolls) > mostKept {
		m.rolls = map[string]*textRoll{}
	}
	meaning := &textRoll{plus: value.Int(0)}
	if found := m.Rules.Lookup(text, model.OfNoun("table")); len(found) == 1 {
		meaning.table, _ = found[0].(*model.Table)
		m.rolls[text] = meaning
		return
	}
	for part := range strings.SplitSeq(strings.TrimPrefix(plainSigns.Replace(text), "+"), "+") {
		const longestNumber = 18
		if number, ok := value.ParseNumber(part[:min(len(part), longestNumber+1)]); ok && len(part) <= longestNumber {
			meaning.plus = m.add(meaning.plus, number, &pos)
			continue
		}
		notation, negative := strings.CutPrefix(part, "-")
		term, err := dice.Parse(notation)
		if err == nil && term.Holes() > 0 {
			err = diag.New(pos, diag.Dice, "dice in a text cannot have brackets").WithFix(`fill the number in, like "{n}d6"`)
		}
		m.checkAt(pos, err)
		meaning.terms = append(meaning.terms, signedTerm{term, map[bool]model.Operator{false: model.Plus, true: model.Minus}[negative]})
	}
	m.rolls[text] = meaning
}

func pick(m *Machine, c Call) value.Value {
	items := m.items(c.Args[0], c.Pos)
	if len(items) == 0 {
		m.failf(c.Pos, diag.Range, "there is nothing to pick from an empty list")
	}
	picked := items[0]
	if len(items) > 1 {
		picked = items[m.face(1, int64(len(items)), c.Pos)-1]
	}
	if m.Trace != nil {
		m.Trace.Add(&trace.Node{Kind: trace.Roll, Label: fmt.Sprintf("pick of %d", len(items)), Value: picked, Pos: c.Pos})
	}
	return picked
}

// undrawn returns the cards that are still in a deck, as bits.
func (m *Machine) undrawn(deck *model.Deck, pos diag.Pos) uint64 {
	jokers := m.whole(m.Steady(deck.Jokers, nil, nil), pos)
	if jokers < 0 || jokers > card.MaxJokers {
		m.failf(deck.Pos, diag.Range, "a deck has from 0 to %d jokers, not %d", card.MaxJokers, jokers)
	}
	m.touched = true
	return (1<<(card.Suited+jokers) - 1) &^ uint64(m.Decks[deck.ID].Int())
}

func (m *Machine) cardsLeft(deck *model.Deck, pos diag.Pos) int {
	return bits.OnesCount64(m.undrawn(deck, pos))
}

func draw(m *Machine, c Call) value.Value {
	deck := As[*model.Deck](m, c.Args[0], "deck", c.Pos)
	left := m.undrawn(deck, c.Pos)
	if left == 0 {
		m.Fail(c.Pos, diag.New(c.Pos, diag.Range, "%s has no cards left", deck.Name()).WithFix("shuffle it when its .left is 0"))
	}
	var drawn card.Card
	if m.Explorer != nil {
		drawn = nthCard(left, m.Explorer.Index(int64(bits.OnesCount64(left))))
	} else {
		var err error
		drawn, err = m.Chance.card(left)
		m.checkAt(c.Pos, err)
	}
	slot := &m.Decks[deck.ID]
	m.Set(slot, value.Int(slot.Int()|1<<drawn))
	if m.Trace != nil {
		m.Trace.Add(&trace.Node{Kind: trace.Roll, Label: "draw from " + deck.Name(), Value: drawn.Value(), Pos: c.Pos})
	}
	m.Changed()
	return drawn.Value()
}

func shuffle(m *Machine, c Call) value.Value {
	deck := As[*model.Deck](m, c.Args[0], "deck", c.Pos)
	var inUse int64
	for _, v := range m.items(c.Arg(1), c.Pos) {
		if !v.IsNone() {
			inUse |= 1 << m.asCard(v, c.Pos)
		}
	}
	slot := &m.Decks[deck.ID]
	if drawn := slot.Int() & inUse; drawn != 0 {
		m.Set(slot, value.Int(drawn))
	} else {
		m.Set(slot, value.Value{})
	}
	if m.Trace != nil {
		m.note("shuffle " + deck.Name())
	}
	m.Changed()
	return value.Value{}
}

func (m *Machine) asCard(v value.Value, pos diag.Pos) card.Card {
	c, ok := v.Thing().(card.Card)
	if !ok {
		var err error
		c, err = card.Parse(v.Filled())
		m.checkAt(pos, err)
	}
	return c
}

func cardNamed(m *Machine, c Call) value.Value { return m.asCard(c.Args[0], c.Pos).Value() }

// scripted returns the arguments of fix_dice or fix_cards, which may be one list.
func (m *Machine) scripted(c Call) []value.Value {
	if m.Explorer != nil {
		m.failf(c.Pos, diag.Scripted, "odds weigh every roll, so none can be scripted; pin the step instead")
	}
	if c.Args[0].Kind() == value.KindList && len(c.Args) == 1 {
		return m.items(c.Args[0], c.Pos)
	}
	return c.Args
}

func fixDice(m *Machine, c Call) value.Value {
	var faces []int64
	for _, face := range m.scripted(c) {
		faces = append(faces, m.whole(face, c.Pos))
	}
	m.checkAt(c.Pos, m.Meter.MakeList(len(m.Chance.faces)+len(faces)))
	m.Chance.FixDice(faces...)
	return value.Value{}
}

func fixCards(m *Machine, c Call) value.Value {
	var cards []card.Card
	for _, v := range m.scripted(c) {
		cards = append(cards, m.asCard(v, c.Pos))
	}
	m.checkAt(c.Pos, m.Meter.MakeList(len(m.Chance.cards)+len(cards)))
	m.Chance.FixCards(cards...)
	return value.Value{}
}
