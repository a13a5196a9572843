package session_test

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	goruntime "runtime"
	"strings"
	"testing"

	"github.com/cowl-lang/cowl/cmd/internal/session"
	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime"
	"github.com/cowl-lang/cowl/runtime/present"
)

const arena = `
unit boxer { track Body = 6, state pledge = 0, stat out = self.Body == 0 }
boxer Ann { }
boxer Bob { }
scene Bout { side red = [Ann], side blue = [Bob] }
action jab(actor, target) {
  move = true
  hit = d6 >= 3
  if hit {
    damage = if ask("Duck?", false, who = target) then d2 - 1 else 2
    target.Body -= damage
  }
}
action prepare(actor) {
  pledged = ask("Pledge?", 0, who = actor, secret = true)
  actor.pledge = pledged
  stance = ask("Which stance?", "high", from = ["high", "low"], who = actor)
}
action initiative(actor) { order = 1 }
action turn(actor) { if actor.pledge < 0 { prepare(actor) } else { jab(actor, foes(actor)[1]) } }`

// A bot is a chat bot's use of a session: one message in, one reply out.
type bot struct {
	*testing.T
	*session.Session
}

func loadArena(t *testing.T) *runtime.Ruleset {
	t.Helper()
	rules, err := runtime.Loader{}.Load(t.Context(), runtime.Text("arena", arena))
	if err != nil {
		t.Fatal(err)
	}
	return rules
}

func newBot(t *testing.T, inputs ...string) bot {
	t.Helper()
	b := bot{t, session.New(loadArena(t), session.Options{Seed: 1, AnswersShown: true})}
	for _, input := range inputs {
		b.send(input)
	}
	return b
}

// send gives each input a context of its own, which has ended by the time of the next.
func (b bot) send(input string) string {
	b.Helper()
	ctx, cancel := context.WithCancel(b.Context())
	defer cancel()
	events, err := b.Enter(ctx, input)
	if err != nil {
		b.Fatalf("%s: %v", input, err)
	}
	return replyTo(events)
}

func (b bot) expect(input, want string) {
	b.Helper()
	if got := b.send(input); got != want {
		b.Fatalf("%s\n got %s\nwant %s", input, got, want)
	}
}

func (b bot) save() string {
	b.Helper()
	data, err := b.Game().Save(b.Context())
	if err != nil {
		b.Fatal(err)
	}
	return string(data)
}

func replyTo(events []session.Event) string {
	var parts []string
	narrate := func(lines present.Narration) {
		for _, line := range lines {
			parts = append(parts, line.Text)
		}
	}
	for _, event := range events {
		switch event := event.(type) {
		case session.Notice:
			parts = append(parts, event.Text)
		case session.Narrated:
			narrate(event.Lines)
		case session.FightOver:
			narrate(event.Ending)
		case session.Evaluated:
			if event.Result.HasValue {
				parts = append(parts, event.Result.Value.String())
			}
		case session.Menu:
			parts = append(parts, "<menu for "+event.Unit+">")
		case session.Question:
			parts = append(parts, fmt.Sprintf("<%s: %s %s [%s]>", event.Who, event.Text, event.Expected, event.Default))
		default:
			parts = append(parts, "<"+strings.TrimPrefix(fmt.Sprintf("%T", event), "session.")+">")
		}
	}
	return strings.Join(parts, " / ")
}

const annsJabAndBobsQuestion = "jab(Ann, Bob) / hit [3], damage 2 / Bob.Body: 6 → 4 / jab(Bob, Ann) / hit [4] / <Ann: Duck? yes or no [no]>"

func TestAQuestionWaitsBetweenTwoInputs(t *testing.T) {
	b := newBot(t, "fix_dice(3, 4, 2)")
	b.expect(":play Bout as red", "<Standings> / Round 1 / <menu for Ann>")
	b.expect("1", annsJabAndBobsQuestion)

	events, err := b.Enter(t.Context(), "perhaps")
	if err == nil || len(events) > 0 || b.Pending() == nil || b.Pending().Text != "Duck?" {
		t.Fatalf("a wrong answer gave %v and %v, and left %v pending", events, err, b.Pending())
	}
	if _, err := b.Do(t.Context(), "other", func(*session.Step) error { return nil }); err == nil {
		t.Error("another step ran in the middle of this one")
	}

	b.expect("yes", "damage 1 [2] / Ann.Body: 6 → 5 / <Standings> / Round 2 / <menu for Ann>")
	b.expect("[Ann.Body, Bob.Body]", "[5, 4]")
	b.expect(":undo", "Took back: jab → Bob / <menu for Ann>")
	b.expect("[Ann.Body, Bob.Body]", "[6, 6]")
}

func TestUndoWhileAQuestionIsPending(t *testing.T) {
	b := newBot(t, "fix_dice(3, 4, 2)", ":play Bout as red")
	before := b.save()
	b.expect("1", annsJabAndBobsQuestion)
	b.expect(":undo", "Took back: jab → Bob / <menu for Ann>")
	if b.Pending() != nil || b.save() != before {
		t.Fatalf("the game is not as it was, and %v is pending", b.Pending())
	}

	// The same dice come up again, and the history has neither gained nor lost a step.
	b.expect("1", annsJabAndBobsQuestion)
	b.send(":undo")
	b.expect(":undo", "Took back: :play Bout as red")
}

func TestASecretAnswerIsInNoEvent(t *testing.T) {
	b := newBot(t, ":play Bout as red", "Ann.pledge = -1", "fix_dice(1)")
	var all []session.Event
	for i, input := range []string{":auto", "4711", "low"} {
		if isSecret := b.Pending() != nil && b.Pending().Secret; isSecret != (i == 1) {
			t.Fatalf("before %q, %+v is pending", input, b.Pending())
		}
		events, err := b.Enter(t.Context(), input)
		if err != nil {
			t.Fatal(err)
		}
		all = append(all, events...)
	}
	if shown := fmt.Sprintf("%+v", all); strings.Contains(shown, "4711") {
		t.Errorf("the secret is in %s", shown)
	}
	if reply := replyTo(all); !strings.Contains(reply, "<Ann: Pledge? a number []>") {
		t.Errorf("the secret question, with no default, is not in %s", reply)
	}
	b.expect("Ann.pledge", "4711")
}

func TestAChoiceAmongUnitsThatTheCallBuilds(t *testing.T) {
	b := newBot(t, ":play Bout")
	b.send(`pair = [Bob(Body = 2), Bob(Body = 3)], chosen = ask("Whom?", pair[1], from = pair), [chosen.Body, chosen == pair[2]]`)
	b.expect("2", "[3, true]")
}

func TestADeclinedQuestionTakesItsStepBack(t *testing.T) {
	b := newBot(t, "fix_dice(3, 4)", ":play Bout as red")
	before := b.save()
	b.send("1")
	events, err := b.Decline(t.Context(), diag.New(diag.Pos{}, diag.Canceled, "the player has left"))
	if err == nil || diag.All(err)[0].Pos.FileLine() != "arena:10" || replyTo(events) != "<RolledBack>" {
		t.Errorf("got %q and %v", replyTo(events), err)
	}
	if b.Pending() != nil || b.save() != before {
		t.Errorf("the game is not as it was, and %v is pending", b.Pending())
	}
}

func TestAnUnansweredQuestionLeavesNoGoroutine(t *testing.T) {
	const sessions = 20
	before := goruntime.NumGoroutine()
	for range sessions {
		if b := newBot(t, "fix_dice(3, 4)", ":play Bout as red", "1"); b.Pending() == nil {
			t.Fatal("no question is pending")
		}
	}
	// A timer's goroutine may be passing through.
	if gained := goruntime.NumGoroutine() - before; gained >= sessions/2 {
		t.Errorf("%d sessions left %d goroutines", sessions, gained)
	}
}

// The oracle is a game whose questions are answered at once, so that no call on it is made twice.
func TestWaitingForAnswersChangesNoRoll(t *testing.T) {
	rules := loadArena(t)
	ctx := t.Context()
	questions := 0
	for seed := range uint64(40) {
		b := bot{t, session.New(rules, session.Options{Seed: seed})}
		random := rand.New(rand.NewPCG(seed, 0))
		var answers []bool
		b.send(":play Bout")
		for b.Playing() {
			if b.Pending() == nil {
				b.send(":auto")
				continue
			}
			answer := random.IntN(2) == 0
			answers = append(answers, answer)
			b.send(fmt.Sprint(answer))
		}
		questions += len(answers)

		oracle := rules.NewGame(runtime.Options{Seed: seed, Ask: func(runtime.Question) (value.Value, error) {
			if len(answers) == 0 {
				return value.Value{}, errors.New("the session asked fewer questions")
			}
			answer := answers[0]
			answers = answers[1:]
			return value.Bool(answer), nil
		}})
		const outcome = "[Ann.Body, Bob.Body, d1000000]"
		want, err := oracle.Eval(ctx, "fight(Bout)\n"+outcome)
		if err != nil || len(answers) > 0 {
			t.Fatalf("seed %d: %v, with %d answers left", seed, err, len(answers))
		}
		b.expect(outcome, want.Value.String())
	}
	if questions < 100 {
		t.Errorf("only %d questions were asked", questions)
	}
}

func TestASaveKeepsWhoIsPlayed(t *testing.T) {
	b := newBot(t, "3d6")
	if b.Unsaved() {
		t.Error("a bare roll counts as play")
	}
	b.send(":play Bout as blue")
	b.send("Bob.Body = 1")
	data, err := b.Save(t.Context(), session.Origin{})
	if err != nil || !b.Unsaved() {
		t.Fatalf("got %v; it counts as saved before the host has stored it: %v", err, !b.Unsaved())
	}

	next := newBot(t)
	events, err := next.Do(t.Context(), "open", func(step *session.Step) error {
		_, err := step.Open(t.Context(), data, false)
		return err
	})
	if err != nil || replyTo(events) != "<Overview> / <menu for Bob>" || next.Unsaved() {
		t.Fatalf("got %q and %v; unsaved: %v", replyTo(events), err, next.Unsaved())
	}
	next.expect("Bob.Body", "1")
	next.expect(":reset", "A new game: everyone is fresh.")
	next.expect("Bob.Body", "6")
	next.expect(":undo", "Took back: :reset / <menu for Bob>")
}

func TestAFailedStepTakesBackTheHostsStateToo(t *testing.T) {
	title := "first"
	s := session.New(loadArena(t), session.Options{Checkpoint: func() func() {
		old := title
		return func() { title = old }
	}})
	_, err := s.Do(t.Context(), "rename", func(step *session.Step) error {
		title = "second"
		return step.Enter(t.Context(), "1 / 0")
	})
	if err == nil || title != "first" {
		t.Errorf("got %v, and the title %q", err, title)
	}
}

func TestAStreamThatFailsStopsTheFight(t *testing.T) {
	gone := errors.New("the reader has gone")
	s := session.New(loadArena(t), session.Options{Stream: func(event session.Event) error {
		if _, isOver := event.(session.FightOver); isOver {
			t.Error("the fight was played to its end")
		}
		return gone
	}})
	events, err := s.Enter(t.Context(), ":fight Bout")
	if !errors.Is(err, gone) || events != nil {
		t.Errorf("got %v and %v", events, err)
	}
}

func TestWhyKeepsOnlyTheEndOfALongFight(t *testing.T) {
	b := newBot(t, "setting round_limit = 150\npatch action jab { hit = count([d6 for i in 1..500]) < 0 }", ":fight Bout")
	events, err := b.Enter(t.Context(), ":why")
	if err != nil || !strings.HasPrefix(replyTo(events), "<Explained> / That is only the end") {
		t.Fatalf("got %q and %v", replyTo(events), err)
	}
	size, lastRound := 0, ""
	for happening := range events[0].(session.Explained).Result.Trace.All {
		size++
		if happening.Kind == "round" {
			lastRound = happening.Value.String()
		}
	}
	if size < 90_000 || size > 100_000 || lastRound != "150" {
		t.Errorf("it kept %d happenings, up to round %s", size, lastRound)
	}
}

func TestWrongCommands(t *testing.T) {
	b := newBot(t)
	for input, want := range map[string]string{
		":plya Bout":        "there is no command :plya",
		":undo twice":       "takes no arguments but step",
		":undo":             "nothing to undo",
		":end":              "no turn is being played",
		":fight":            "the scenes are Bout",
		":play Bout as Cyd": "no side or unit called Cyd",
	} {
		_, err := b.Enter(t.Context(), input)
		if err == nil || !strings.Contains(err.Error(), want) || b.Playing() {
			t.Errorf("%s: got %v, want %q", input, err, want)
		}
	}
}
