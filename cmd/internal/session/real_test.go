package session_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/cowl-lang/cowl/cmd/internal/session"
)

func (b bot) refuses(input, words string) {
	b.Helper()
	pending := b.Pending()
	_, err := b.Enter(b.Context(), input)
	if err == nil || !strings.Contains(err.Error(), words) {
		b.Fatalf("%s: got %v, want %q", input, err, words)
	}
	if pending != nil && (b.Pending() == nil || b.Pending().Text != pending.Text) {
		b.Fatalf("%s: %v is pending, in place of %v", input, b.Pending(), pending)
	}
}

// reopened returns a new session that goes on from a save of this one.
func (b bot) reopened() bot {
	b.Helper()
	data, err := b.Save(b.Context(), session.Origin{})
	if err != nil {
		b.Fatal(err)
	}
	next := newBot(b.T)
	_, err = next.Do(b.Context(), "open", func(step *session.Step) error {
		_, err := step.Open(b.Context(), data, false)
		return err
	})
	if err != nil {
		b.Fatal(err)
	}
	return next
}

func TestWhatARealRollTakes(t *testing.T) {
	for _, c := range []struct{ code, answers, want string }{
		{"3d6 + 1", "6 4 1", "12"},
		{"3d6 + 1", "6,4, 1", "12"},
		{"3d6 + 1", "11", "12"},
		{"4d6kh3", "1 2 6 6", "14"},
		{"4d6kh3", "14", "14"},
		{"d6!", "6|6|2", "14"},
		{"d6!", "9", "9"},
		{"2d6!", "6 3 4", "13"},
		{"2d6rr1", "1 3|1|5", "8"},
		{"d66", "3 5", "35"},
		{"d66", "35", "35"},
		{"4dF", "+ - 0 +", "1"},
		{"pool(3, 6)", "2 6 4", "[6, 4, 2]"},
		{"pool(1, 6)", "5", "[5]"},
		{"0d6 + d4", "3", "3"},
		{`roll("2d6 + d4")`, "7|4", "11"},
		{"fix_dice(6); 3d6", "1 2", "9"},
		{"deck cards { jokers = 2 }\n[draw(cards), draw(cards), draw(cards)]", "qh|joker|joker", "[Q♥, Joker, Joker]"},
		{"deck cards { }\n[draw(cards), draw(cards), draw(cards), d6, draw(cards)]", "2c, 3c 4c 5c|1|ace of spades", "[2♣, 3♣, 4♣, 1, A♠]"},
	} {
		b := newBot(t, ":dice ask", c.code)
		var got string
		for answer := range strings.SplitSeq(c.answers, "|") {
			if b.Pending() == nil {
				t.Fatalf("%s did not ask for %s", c.code, answer)
			}
			got = b.send(answer)
		}
		if !strings.HasSuffix(got, c.want) || b.Pending() != nil || b.Game().Rolled() {
			t.Errorf("%s with %s gave %s", c.code, c.answers, got)
		}
	}
}

func TestAnImpossibleRollIsAskedForAgain(t *testing.T) {
	b := newBot(t, ":dice ask", "3d6")
	b.refuses("7 1 1", "a face of 7 is impossible")
	b.refuses("19", "cannot come to 19")
	b.refuses("2", "cannot come to 2")
	b.refuses("3 4", "too few")
	b.refuses("1 2 3 4", "too many")
	b.refuses("ten", "not a whole number")
	b.expect("3", "3")

	b.send("pool(3, 6)")
	b.refuses("11", "a total will not do")
	b.send(":undo")

	b.send("deck cards { }\n[draw(cards), draw(cards)]")
	b.refuses("joker", "not in the deck")
	b.refuses("2C 2c", "drawn twice")
	b.send("2C")
	b.refuses("2 of clubs", "not in the deck")
	b.refuses("1X", "is not a card")
}

func TestHooksFireOnARealRoll(t *testing.T) {
	b := newBot(t, `action shove(actor) { push = 2d6, result = push }
boxer Lucky { after shove.push when push < 5 { redo(push) }, modify shove.push += 10 when false }`, ":dice ask")
	b.expect("shove(Lucky).result", "<Lucky: Roll 2d6 (Lucky's shove: push) 2 faces or their total [Cowl rolls]>")
	b.send("3")
	if got := b.send("4 5"); !strings.HasSuffix(got, " / 9") {
		t.Errorf("the second roll gave %s", got)
	}
}

func TestUndoTakesBackOneRealRoll(t *testing.T) {
	b := newBot(t, ":dice ask", ":play Bout as red", "1", "3", "4")
	const duck = "<Ann: Duck? yes or no [no]>"
	const bobsRoll = "<Bob: Roll d6 (Bob's jab → Ann: hit) the face [Cowl rolls]>"
	b.expect(":undo", "Took back: 4 / "+bobsRoll)
	b.send("1")
	b.expect("[Ann.Body, Bob.Body]", "[6, 4]")

	// The step is finished, and its answers can still be taken back.
	b.expect(":undo", "Took back: 1 / "+bobsRoll)
	if got := b.send("5"); !strings.HasSuffix(got, duck) {
		t.Fatalf("got %s", got)
	}
	b.send("no")
	b.expect("[Ann.Body, Bob.Body]", "[4, 4]")
	b.expect(":undo step", "Took back: jab → Bob / <menu for Ann>")
	b.expect("[Ann.Body, Bob.Body]", "[6, 6]")
}

func TestRollsCanBeLeftToCowl(t *testing.T) {
	b := newBot(t, ":dice ask", "[d6, d8, d10]", "2")
	if got := b.send(":dice auto"); !strings.Contains(got, "[2, ") || b.Pending() != nil {
		t.Errorf("got %s", got)
	}
	if b.send("d6"); b.Pending() != nil {
		t.Error("it still asks")
	}

	b = newBot(t, ":dice ask", ":play Bout as red", "1", "1", "!")
	for b.Playing() {
		switch q := b.Pending(); {
		case q == nil:
			b.send("1")
		case q.IsRoll() && q.Who == "Bob":
			t.Fatalf("it asked %s", q.Text)
		case q.IsRoll():
			b.send("6")
		default:
			b.send("no")
		}
	}
}

func TestStatusWhileAQuestionIsPending(t *testing.T) {
	b := newBot(t, "patch action turn { actor.Body -= 1 }\non round_start { Ann.Body -= 2, Bob.pledge = d6 }", ":dice ask", ":play Bout")
	events, err := b.Enter(t.Context(), ":status")
	if err != nil || b.Pending() == nil {
		t.Fatal(err)
	}
	if left := events[0].(session.Overview).Status.Units[0].Tracks[0].Left; left != 4 {
		t.Errorf("Ann has %d Body", left)
	}
	b.refuses(":reset", "waiting")
}

// The oracle is the same fight with no slips, saves or undos.
func TestSlipsAndSavesChangeNoRealFight(t *testing.T) {
	detours := 0
	for seed := range uint64(12) {
		random := rand.New(rand.NewPCG(seed, 1))
		answerFor := func(q *session.Question) string {
			switch {
			case q == nil:
				return []string{"1", ":auto"}[random.IntN(2)]
			case q.Dice == "d6":
				return []string{"", "1", "3", "6"}[random.IntN(4)]
			case q.IsRoll():
				return fmt.Sprint(1 + random.IntN(2))
			}
			return []string{"yes", "no", "yes", "no", "y!"}[random.IntN(5)]
		}
		oracle := newBot(t, ":dice ask", ":play Bout as red")
		b := newBot(t, ":dice ask", ":play Bout as red")
		for oracle.Playing() {
			switch random.IntN(4) {
			case 0:
				b.send(answerFor(b.Pending()))
				b.send(":undo")
				detours++
			case 1:
				b = b.reopened()
				detours++
			}
			if got, want := fmt.Sprint(b.Pending()), fmt.Sprint(oracle.Pending()); got != want {
				t.Fatalf("seed %d: it asks %s, and not %s", seed, got, want)
			}
			answer := answerFor(oracle.Pending())
			oracle.send(answer)
			b.send(answer)
		}
		if b.save() != oracle.save() {
			t.Errorf("seed %d: the games differ", seed)
		}
	}
	if detours < 100 {
		t.Errorf("there were only %d detours", detours)
	}
}
