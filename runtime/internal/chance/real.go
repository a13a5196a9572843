package chance

import (
	"context"
	"errors"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/limit"
	"github.com/cowl-lang/cowl/stdlib/card"
	"github.com/cowl-lang/cowl/stdlib/dice"
)

// A Request is a roll or a draw for people to make with real dice or cards.
type Request struct {
	Dice       dice.Term
	Shown      []int64 // the faces so far, of a roll that needs more
	NeedsFaces bool    // a total will not do

	Deck    string // "" for a roll
	Left    uint64 // the cards in it, as bits
	IsWhole bool   // none has been drawn since it was shuffled
}

// Check returns why some typed text cannot be what came up, or nil if it can.
func (r Request) Check(typed string) (err error) {
	if r.Deck != "" {
		_, err = r.readCard(typed)
	} else {
		_, err = r.readRoll(typed)
	}
	return err
}

// Wanted returns how many faces are needed now. Dice that are rolled again are asked for one at a time.
func (r Request) Wanted() int {
	first := int(r.Dice.Count())
	for lowest := range r.Dice.Faces() {
		if lowest > 1 { // a d66 is two dice
			first *= 2
		}
		break
	}
	return max(1, first-len(r.Shown))
}

func (r Request) readCard(typed string) (card.Card, error) {
	named, err := card.Parse(strings.TrimSpace(typed))
	if err != nil {
		return 0, err
	}
	drawn, isLeft := among(r.Left, named)
	if !isLeft {
		return 0, impossible("%s is not in the deck now", named.Name()).WithFix("draw another card")
	}
	return drawn, nil
}

// A reading is what people have rolled: some faces, or else a total.
type reading struct {
	faces []int64
	total int64
}

// fudgeFaces are the signs on a Fudge die.
var fudgeFaces = map[string]int64{"+": 1, "-": -1}

func (r Request) readRoll(typed string) (reading, error) {
	var numbers []int64
	for _, word := range strings.FieldsFunc(typed, func(c rune) bool { return c == ',' || unicode.IsSpace(c) }) {
		number, err := strconv.ParseInt(word, 10, 64)
		if sign, isSign := fudgeFaces[word]; isSign && strings.Contains(r.Dice.String(), "dF") {
			number = sign
		} else if err != nil {
			return reading{}, r.refuse("%q is not a whole number", word)
		}
		numbers = append(numbers, number)
	}
	fault := r.checkFaces(numbers)
	switch {
	case fault == nil:
		return reading{faces: numbers}, nil
	case len(numbers) != 1 || len(r.Shown) > 0:
		return reading{}, fault
	case r.NeedsFaces && r.Wanted() > 1:
		return reading{}, r.refuse("the rules look at each die of this roll, so a total will not do")
	case r.NeedsFaces:
		return reading{}, fault
	case r.Dice.RulesOut(numbers[0]):
		return reading{}, r.refuse("%s cannot come to %d", r.Dice, numbers[0])
	}
	return reading{total: numbers[0]}, nil
}

// checkFaces rolls the dice with some faces, to see that each is possible and that none is left over.
func (r Request) checkFaces(faces []int64) error {
	if len(faces) < r.Wanted() {
		return r.refuse("that is too few faces for %s", r.Dice)
	}
	trial := &listedFaces{slices.Concat(r.Shown, faces)}
	roller := dice.Roller{Source: trial, Meter: limit.NewMeter(context.Background(), limit.Limits{}.OrDefaults())}
	_, err := roller.Roll(r.Dice)
	switch {
	case errors.Is(err, errNoMoreFaces):
		return nil // they will be asked for
	case err != nil:
		return r.refuse("%s", diag.All(err)[0].Message)
	case len(trial.left) > 0:
		return r.refuse("that is too many faces for %s", r.Dice)
	}
	return nil
}

// refuse returns the error for a wrong answer, which says what a right one is.
func (r Request) refuse(format string, args ...any) error {
	fix := "type the face"
	if wanted := r.Wanted(); wanted > 1 {
		fix = "type the " + strconv.Itoa(wanted) + " faces with spaces between them"
		if !r.NeedsFaces && len(r.Shown) == 0 {
			fix += ", or what they come to with no bonus"
		}
	}
	return impossible(format, args...).WithFix("%s", fix)
}

func impossible(format string, args ...any) *diag.Diagnostic {
	return diag.New(diag.Pos{}, diag.Scripted, format, args...)
}

var errNoMoreFaces = errors.New("there are no more faces")

type listedFaces struct{ left []int64 }

func (l *listedFaces) Face(low, high int64) (face int64, err error) {
	if len(l.left) == 0 {
		return 0, errNoMoreFaces
	}
	face, l.left = l.left[0], l.left[1:]
	return face, checkFace(face, low, high)
}

// errTotalGiven stops a roll whose faces are not known.
var errTotalGiven = errors.New("a total was given")

// realDice gives one roll its faces: any that are scripted, and then those that people roll.
type realDice struct {
	source       *Source
	request      Request
	typed        reading // what is left of the latest answer
	leftToChance bool
}

func (d *realDice) Face(low, high int64) (face int64, err error) {
	if len(d.source.faces) == 0 && len(d.typed.faces) == 0 && !d.leftToChance {
		if err := d.ask(); err != nil {
			return 0, err
		}
	}
	if len(d.typed.faces) > 0 {
		face, d.typed.faces = d.typed.faces[0], d.typed.faces[1:]
	} else {
		face, err = d.source.Face(low, high)
	}
	d.request.Shown = append(d.request.Shown, face)
	return face, err
}

func (d *realDice) ask() error {
	typed, err := d.source.Real(d.request)
	if err != nil || typed == "" {
		d.leftToChance = true
		return err
	}
	d.typed, err = d.request.readRoll(typed)
	if err == nil && len(d.typed.faces) == 0 {
		return errTotalGiven
	}
	return err
}

// RollReal has people roll some dice. If they give only the total, hasFaces is false and the roller holds nothing of use.
func (c *Source) RollReal(roller *dice.Roller, request Request) (total int64, hasFaces bool, err error) {
	people := &realDice{source: c, request: request}
	roller.Source = people
	total, err = roller.Roll(request.Dice)
	roller.Source = c
	if errors.Is(err, errTotalGiven) {
		return people.typed.total, false, nil
	}
	return total, true, err
}

// DrawReal has people draw a card. isDrawn is false if they are not asked to, or leave it to chance.
func (c *Source) DrawReal(request Request) (drawn card.Card, isDrawn bool, err error) {
	if c.Real == nil || len(c.cards) > 0 {
		return 0, false, nil
	}
	typed, err := c.Real(request)
	if err != nil || typed == "" {
		return 0, false, err
	}
	drawn, err = request.readCard(typed)
	return drawn, true, err
}
