package session

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/cowl-lang/cowl/runtime"
	"github.com/cowl-lang/cowl/runtime/present"
	"github.com/cowl-lang/cowl/stdlib/card"
)

// Real says what the user is asked for as it comes up, since they have it on the table. It is a stored format.
type Real struct {
	Dice  bool `json:"dice,omitempty"`
	Cards bool `json:"cards,omitempty"`
}

// UseRealDice makes the session ask for every roll and card from here on.
func (st *Step) UseRealDice() { st.session.real = Real{Dice: true, Cards: true} }

func (r Real) covers(q Question) bool { return q.Dice != "" && r.Dice || q.Deck != "" && r.Cards }

// switchedOff returns what is left after an input of ":dice auto" or ":cards auto".
func (r Real) switchedOff(input string) (left Real, isSwitch bool) {
	name, rest, _ := SplitCommand(strings.ToLower(input))
	switch {
	case strings.TrimSpace(rest) != "auto":
	case name == "dice":
		return Real{}, true
	case name == "cards":
		return Real{Dice: r.Dice}, true
	}
	return r, false
}

func (r Real) String() string {
	const how = " An empty answer leaves one to Cowl."
	switch {
	case r.Dice && r.Cards:
		return "Cowl asks for each roll and card: type the faces or their total." + how
	case r.Dice:
		return "Cowl asks for each roll: type the faces or their total." + how
	case r.Cards:
		return "Cowl asks for each card." + how
	}
	return "Cowl rolls and draws by itself."
}

// orAsking adds "ask" and "auto" to the arguments of :dice or :cards.
func orAsking(name string, script func(context.Context, *Step, string) error) func(context.Context, *Step, string) error {
	return func(ctx context.Context, st *Step, argument string) error {
		s := st.session
		left, isSwitch := s.real.switchedOff(":" + name + " " + argument)
		switch {
		case isSwitch:
			s.real = left
		case !strings.EqualFold(argument, "ask"):
			return script(ctx, st, argument)
		case name == "cards":
			s.real.Cards = true
		default:
			st.UseRealDice()
		}
		st.notify("%s", s.real)
		return nil
	}
}

// roll asks the user for a real roll or card.
func (st *Step) roll(roll runtime.RealRoll) (typed string, err error) {
	question := describeRoll(roll)
	if !st.dialogue.real.covers(question) {
		return "", nil
	}
	typed, err = st.obtain(query{
		question: question, soFar: roll.SoFar, status: roll.Status,
		topic: strings.Join([]string{roll.Deck, roll.Action, roll.Step}, "/"),
		read:  func(typed string) (string, error) { return typed, checkRoll(roll, typed) },
	})
	if cards := cardsIn(roll, typed); len(cards) > 1 {
		typed, st.dialogue.cardsAhead = cards[0], cards[1:]
	}
	return typed, err
}

func checkRoll(roll runtime.RealRoll, typed string) error {
	cards := cardsIn(roll, typed)
	switch {
	case typed == "":
		return nil
	case len(cards) < 2:
		return roll.Check(typed)
	}
	var drawn []card.Card
	for _, name := range cards {
		if err := roll.Check(name); err != nil {
			return err
		}
		next, _ := card.Parse(name)
		if slices.Contains(drawn, next) && !next.Joker() {
			return refusal(next.Name() + " cannot be drawn twice").WithFix("type each card once")
		}
		drawn = append(drawn, next)
	}
	return nil
}

// cardsIn returns the cards of an answer that gives several, like "QH 6C", and otherwise nil.
func cardsIn(roll runtime.RealRoll, typed string) []string {
	if _, err := card.Parse(typed); roll.Deck == "" || err == nil {
		return nil
	}
	return Items(typed)
}

// nextCardAhead returns a card that was typed ahead, if the query is for one. Any other query forgets them.
func (d *dialogue) nextCardAhead(q query) (next string, found bool) {
	ahead := d.cardsAhead
	d.cardsAhead = nil
	if len(ahead) == 0 || q.question.Deck == "" {
		return "", false
	}
	if _, err := q.read(ahead[0]); err != nil {
		return "", false
	}
	d.cardsAhead = ahead[1:]
	return ahead[0], true
}

func describeRoll(roll runtime.RealRoll) Question {
	q := Question{Who: roll.Actor, Dice: roll.Dice, Deck: roll.Deck, Default: "Cowl rolls"}
	switch {
	case roll.Deck != "":
		q.Text = fmt.Sprintf("Draw from the %d cards of the %s", roll.CardsLeft, present.Words(roll.Deck))
		if roll.IsWholeDeck {
			q.Text = fmt.Sprintf("Shuffle the whole %s, and draw", present.Words(roll.Deck))
		}
		q.Expected, q.Default = "one card or more, like QH 6C", "Cowl draws"
	case len(roll.Shown) > 0:
		q.Text = fmt.Sprintf("Roll %d more of %s, after %s", roll.Faces, roll.Dice, strings.Trim(fmt.Sprint(roll.Shown), "[]"))
		q.Expected = facesWanted(roll)
	default:
		q.Text = "Roll " + roll.Dice
		q.Expected = facesWanted(roll)
	}
	if purpose := purposeOf(roll); purpose != "" {
		q.Text += " (" + purpose + ")"
	}
	return q
}

func facesWanted(roll runtime.RealRoll) string {
	switch {
	case roll.Faces == 1:
		return "the face"
	case roll.TotalWillDo:
		return fmt.Sprintf("%d faces or their total", roll.Faces)
	}
	return fmt.Sprintf("%d faces", roll.Faces)
}

// bareSteps are names that say no more than that something is rolled.
var bareSteps = []string{"", "dice", "die", "roll", "rolled", "faces", "shown", "result", "total"}

// purposeOf says what a roll is for, like "Ace's attack → Brick: defense dice".
func purposeOf(roll runtime.RealRoll) string {
	purpose := present.Words(roll.Action)
	if roll.Actor != "" {
		purpose = roll.Actor + "'s " + purpose
	}
	if roll.Using != "" {
		purpose += " with " + present.Words(roll.Using)
	}
	if roll.Target != "" && roll.Target != roll.Actor {
		purpose += " → " + roll.Target
	}
	if roll.Deck == "" && !slices.Contains(bareSteps, roll.Step) {
		purpose += ": " + present.Words(roll.Step)
	}
	return purpose
}
