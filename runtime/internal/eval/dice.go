package eval

import (
	"slices"
	"strings"

	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime/internal/chance"
	"github.com/cowl-lang/cowl/runtime/internal/model"
	"github.com/cowl-lang/cowl/runtime/internal/trace"
	"github.com/cowl-lang/cowl/stdlib/dice"
)

// diceState is what a thread keeps for rolling.
type diceState struct {
	roller dice.Roller
	thrown chance.Thrown
	texts  map[string]*textRoll
}

func (c *Compiler) dice(n *model.Node) Expr {
	t, term, holes := c.t, n.Dice().Term, c.exprs(n.Kids)
	if len(holes) > 0 {
		return func(f *Frame) value.Value {
			values := make([]int64, 0, 4)
			for i, hole := range holes {
				values = append(values, t.Whole(hole(f), n.Kids[i].Pos))
			}
			filled, err := term.Fill(values)
			t.CheckAt(n.Pos, err)
			return t.roll(filled, n.Pos)
		}
	}
	few, isHandful := chance.HandfulOf(term)
	if !isHandful || few.Count() > int64(t.Meter.Limits.Dice) || c.isForOdds {
		return func(*Frame) value.Value { return t.roll(n.Dice().Term, n.Pos) }
	}
	return func(*Frame) value.Value {
		if t.Trace != nil || t.Forbidden != 0 || !t.Chance.IsUnscripted() {
			return t.roll(n.Dice().Term, n.Pos)
		}
		return value.Int(t.Chance.Sum(&few))
	}
}

func (t *Thread) roll(term dice.Term, pos diag.Pos) value.Value {
	t.Allow(model.Rolls, pos)
	if t.Explorer != nil {
		return t.Explorer.Roll(term)
	}
	if t.Chance.Real != nil {
		return t.rollReal(term, pos)
	}
	roller := &t.dice.roller
	if few, ok := chance.HandfulOf(term); ok && t.Chance.IsUnscripted() {
		t.dice.thrown = t.Chance.Throw(&few)
		roller.Source = &t.dice.thrown
	}
	total, err := roller.Roll(term)
	roller.Source = t.Chance
	t.CheckAt(pos, err)
	if t.Trace != nil && !t.Trace.Full() {
		t.Trace.Add(&trace.Node{Kind: trace.Roll, Label: term.String(), Value: value.Int(total), Detail: roller.Faces(), Pos: pos})
	}
	return value.Int(total)
}

// rollReal has people roll. A total that they give stands in for the faces too, since rules show those.
func (t *Thread) rollReal(term dice.Term, pos diag.Pos) value.Value {
	total, hasFaces, err := t.Chance.RollReal(&t.dice.roller, chance.Request{Dice: term})
	t.CheckAt(pos, err)
	result := value.Int(total)
	faces := result.String()
	if hasFaces {
		faces = t.dice.roller.Faces()
	}
	if t.Trace != nil {
		t.Trace.Add(&trace.Node{Kind: trace.Roll, Label: term.String(), Value: result, Detail: faces, Pos: pos})
	}
	return result
}

// Face rolls a number that is not a die of the rules. It can be scripted as if it were.
func (t *Thread) Face(low, high int64, pos diag.Pos) int64 {
	t.Allow(model.Rolls, pos)
	if t.Explorer != nil {
		return low + t.Explorer.Index(high-low+1)
	}
	face, err := t.Chance.Face(low, high)
	t.CheckAt(pos, err)
	return face
}

func pool(t *Thread, c Call) value.Value {
	pos, roller := *c.At, &t.dice.roller
	term := PoolTerm(t, c)
	if t.Explorer != nil {
		if count, sides, isPlain := term.Plain(); isPlain {
			return t.Explorer.Pool(count, sides)
		}
		return t.Explorer.Kept(term)
	}
	var err error
	if t.Chance.Real != nil {
		_, _, err = t.Chance.RollReal(roller, chance.Request{Dice: term, NeedsFaces: true})
	} else {
		_, err = roller.Roll(term)
	}
	t.CheckAt(pos, err)
	faces := make([]value.Value, 0, len(roller.Dice()))
	for _, die := range roller.Dice() {
		if !die.Dropped {
			faces = append(faces, value.Int(die.Face))
		}
	}
	slices.SortFunc(faces, func(a, b value.Value) int { return value.Order(b, a) })
	list := t.NewList(faces, pos)
	if t.Trace != nil {
		t.Trace.Add(&trace.Node{Kind: trace.Roll, Label: "pool of " + term.String(), Value: list, Detail: roller.Faces(), Pos: pos})
	}
	return list
}

// PoolTerm returns the dice that a call of pool rolls: a count and sides, or the one term in a text.
func PoolTerm(t *Thread, c Call) dice.Term {
	pos := *c.At
	if len(c.Args) > 1 {
		term, err := dice.Sum(t.Whole(c.Args[0], pos), t.Whole(c.Args[1], pos))
		t.CheckAt(pos, err)
		return term
	}
	if c.Args[0].Kind() != value.KindText {
		t.Fail(pos, c.Args[0].Mismatch("dice in a text, or a count and sides,"))
	}
	meaning := meaningOf(t, c.Args[0].Filled(), pos)
	if len(meaning.terms) != 1 || meaning.terms[0].sign != model.Plus || meaning.plus != value.Int(0) {
		t.Fail(pos, diag.New(pos, diag.Dice, "a pool is one dice term, and %s is not", c.Args[0].Quoted()).
			WithFix(`join two pools with +, like pool("2d6") + pool("1d8"), and add a bonus to their sum`))
	}
	return meaning.terms[0].Term
}

func roll(t *Thread, c Call) value.Value {
	pos := *c.At
	if table, ok := c.Args[0].Thing().(*model.Table); ok {
		return rollTable(t, table, pos)
	}
	if c.Args[0].Kind() != value.KindText {
		t.Fail(pos, c.Args[0].Mismatch("a table, or dice in a text,"))
	}
	meaning := meaningOf(t, t.Rules.NameIn(c.Args[0]), pos)
	if meaning.table != nil {
		return rollTable(t, meaning.table, pos)
	}
	total := meaning.plus
	for _, term := range meaning.terms {
		total = t.Operate(term.sign, total, t.roll(term.Term, pos), &pos)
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

func meaningOf(t *Thread, text string, pos diag.Pos) *textRoll {
	const mostKept = 4096
	if t.dice.texts == nil || len(t.dice.texts) > mostKept {
		t.dice.texts = map[string]*textRoll{}
	}
	if t.dice.texts[text] == nil {
		t.dice.texts[text] = readRoll(t, text, pos)
	}
	return t.dice.texts[text]
}

var plainSigns = strings.NewReplacer(" ", "", "−", "+-", "–", "+-", "-", "+-")

func readRoll(t *Thread, text string, pos diag.Pos) *textRoll {
	meaning := &textRoll{plus: value.Int(0)}
	if found := t.Rules.Lookup(text, model.OfNoun("table")); len(found) == 1 {
		meaning.table, _ = found[0].(*model.Table)
		return meaning
	}
	for part := range strings.SplitSeq(strings.TrimPrefix(plainSigns.Replace(model.PlainName(text)), "+"), "+") {
		const longestNumber = 18
		if len(part) <= longestNumber {
			if number, ok := value.ParseNumber(part); ok {
				meaning.plus = t.Add(meaning.plus, number, pos)
				continue
			}
		}
		sign := model.Plus
		notation, isNegative := strings.CutPrefix(part, "-")
		if isNegative {
			sign = model.Minus
		}
		term, err := dice.Parse(notation)
		if err == nil && term.Holes() > 0 {
			err = diag.New(pos, diag.Dice, "dice in a text cannot have brackets").WithFix(`fill the number in, like "{n}d6"`)
		}
		t.CheckAt(pos, err)
		meaning.terms = append(meaning.terms, signedTerm{term, sign})
	}
	return meaning
}

// Scripted returns the arguments of fix_dice or fix_cards, which may be one list.
func Scripted(t *Thread, c Call) []value.Value {
	if t.Explorer != nil {
		t.Failf(*c.At, diag.Scripted, "odds weigh every roll, so none can be scripted; pin the step instead")
	}
	if len(c.Args) == 1 && c.Args[0].Kind() == value.KindList {
		return t.Items(c.Args[0], *c.At)
	}
	return c.Args
}

func fixDice(t *Thread, c Call) value.Value {
	var faces []int64
	for _, face := range Scripted(t, c) {
		faces = append(faces, t.Whole(face, *c.At))
	}
	waiting, _ := t.Chance.Waiting()
	t.CheckAt(*c.At, t.Meter.MakeList(len(waiting)+len(faces)))
	t.Chance.FixDice(faces...)
	return value.Value{}
}

// ItemsPerStep is how many items or rows are gone through for one step of the meter.
const ItemsPerStep = 4

// WeightedIndex chooses among weights. It rolls from 1 to their total, and each takes that many faces in its turn.
func WeightedIndex(t *Thread, weights []int64, pos diag.Pos) int {
	t.Allow(model.Rolls, pos)
	t.Spend(len(weights)/ItemsPerStep, pos)
	total := SumOf(weights)
	if total == 0 {
		t.Failf(pos, diag.Range, "there is nothing left to pick that has a weight above 0")
	}
	if t.Explorer != nil {
		return t.Explorer.Weighted(weights, total)
	}
	face := int64(1)
	if total > 1 {
		face = t.Face(1, total, pos)
	}
	index := 0
	for face > weights[index] {
		face -= weights[index]
		index++
	}
	return index
}

// SumOf adds up some numbers.
func SumOf(numbers []int64) (sum int64) {
	for _, n := range numbers {
		sum += n
	}
	return sum
}
