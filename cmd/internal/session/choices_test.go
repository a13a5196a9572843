package session_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/cowl-lang/cowl/cmd/internal/session"
	"github.com/cowl-lang/cowl/lang/diag"
)

func TestSeveralChoicesInOneAnswer(t *testing.T) {
	b := newBot(t, ":play Bout")
	const ask = `ask("Declare what?", ["aim"], from = ["aim", "full power", "shout"], several = true)`
	b.expect(ask, "<: Declare what? any of 1 to 3, or none [aim]>")
	b.refuses("1 4", "does not answer")
	b.send(":undo")
	for typed, want := range map[string]string{
		"":                  `["aim"]`,
		"3 1":               `["aim", "shout"]`,
		"shout, full power": `["full power", "shout"]`,
		"full sh":           `["full power", "shout"]`,
		"all":               `["aim", "full power", "shout"]`,
		"none":              "[]",
		"0":                 "[]",
	} {
		b.send(ask)
		b.expect(typed, want)
	}
}

func TestAQuestionWithOneAnswerIsNotPut(t *testing.T) {
	b := newBot(t, ":play Bout")
	b.expect(`[ask("Which?", 2, from = [2]), ask("Which?", [], from = [], several = true)]`, "[2, []]")
}

func TestAnAnswerStandsForTheScene(t *testing.T) {
	b := newBot(t, `define guard(n, open) = ask("Guard against {n}?", open[1], from = open, who = Ann)
define lit(room) = ask("Is the {room} lit?", true, stands = true)`, ":play Bout")
	b.send(`guard(1, ["high", "low"])`)
	b.expect("2!", "low")
	b.expect(`guard(2, ["back", "high", "low"])`, "low")
	b.send(`guard(3, ["back", "lower"])`)
	b.expect("", "back")

	b.send(`[lit("hall"), lit("hall"), lit("attic")]`)
	b.expect("no", "<: Is the attic lit? yes or no [yes]>")
	b.expect("", "[false, false, true]")

	b = b.reopened()
	b.expect(`[lit("hall"), guard(4, ["high", "low"])]`, `[false, "low"]`)
	b.send(":end fight")
	b.send(":play Bout")
	b.expect(`lit("hall")`, "<: Is the hall lit? yes or no [yes]>")
}

func TestAnAnswerInTheUsersOwnWordsKeepsItsMark(t *testing.T) {
	b := newBot(t, ":play Bout", `ask("Your cry?", "none")`)
	b.expect("Charge!", "Charge!")
}

const melee = `
boxer Cy { Body = 2 }
boxer Di { }
action wild_swing(actor, target, force in 1..3) { move = true, worth = 10 * force - target.Body, target.Body -= force }
action side_step(actor) { move = true, require actor.pledge == 0, worth = 1, keeps_turn = true, actor.pledge = 1 }`

func (b bot) expectMenu(input, want string) {
	b.Helper()
	events, err := b.Enter(b.Context(), input)
	if err != nil {
		b.Fatalf("%s: %v", input, err)
	}
	menu, _ := events[len(events)-1].(session.Menu)
	var rows []string
	for _, move := range menu.Moves {
		rows = append(rows, move.Name+strings.Repeat("+", move.Others))
	}
	if got := fmt.Sprintf("%s %s: %s", menu.Unit, menu.Picked, strings.Join(rows, ", ")); got != want {
		b.Fatalf("%s\n got %s\nwant %s", input, got, want)
	}
}

func TestAMenuListsActionsThenTargetsThenChoices(t *testing.T) {
	b := newBot(t, melee)
	const first = "Ann : wild swing → Cy, force 3+++, side step, jab → Bob+++"
	b.expectMenu(":play Ann vs Bob, Cy, Di, Di", first)
	b.expectMenu("1", "Ann wild swing: Cy, force 3++, Bob, force 3++, Di, force 3++, Di 2, force 3++")
	b.expectMenu("5", first)
	b.send("1")
	b.expectMenu(":undo", first)
	b.send("1+")
	b.expectMenu("2", "Ann wild swing → Bob: force 1, force 2, force 3")
	b.refuses("4", "not one of the choices")
	b.expectMenu("2", first)
	b.expect("Bob.Body", "4")

	b.refuses("1 Eve", "does not name one target")
	b.expect("1 in [1]", "true")
	b.expect("2 -1", "1")
	b.expectMenu("1 di 2", "Ann wild swing → Di 2: force 1, force 2, force 3")
	b.send("1")
	if b.Turn() != "Bob" {
		t.Errorf("it is the turn of %s", b.Turn())
	}
}

func TestAShortMenuHasARowForEachTarget(t *testing.T) {
	b := newBot(t, melee+`
action walk_to(actor, to in -2..2) { move = true, keeps_turn = true, require actor.pledge == 0, actor.pledge = to }`)
	const attacks = "wild swing → Cy, force 3++, wild swing → Bob, force 3++"
	const first = "Ann : " + attacks + ", side step, jab → Bob, jab → Cy, walk to -2++++"
	b.expectMenu(":play Ann vs Bob, Cy", first)
	b.expectMenu("1 bob", "Ann wild swing → Bob: force 1, force 2, force 3")
	b.send(":moves")
	b.refuses("6 7", "not a choice")
	for _, inputs := range [][]string{{"6 -1"}, {"6", "-1"}} {
		for _, input := range inputs[:len(inputs)-1] {
			b.send(input)
		}
		b.expectMenu(inputs[len(inputs)-1], "Ann : "+attacks+", jab → Bob, jab → Cy")
		b.expect("Ann.pledge", "-1")
		b.expectMenu(":undo", first)
	}
}

func TestMovesWithNoWorthGoByTheirOdds(t *testing.T) {
	b := newBot(t, `action tap(actor, target) { move = true, target.Body -= d2 - 1 }
action uppercut(actor, target) { move = true, target.Body -= d8 }`)
	b.expectMenu(":play Bout", "Ann : uppercut → Bob, jab → Bob, tap → Bob")
}

func TestPlayingAllPassesOverBystanders(t *testing.T) {
	b := newBot(t, "boxer Cy { }\nscene Street { side crowd = [Cy] { bystanders = true }, side red = [Ann], side blue = [Bob] }")
	b.expect(":play Street", "<Standings> / Round 1 / <menu for Ann>")
}

func TestATypedActionIsToldOnce(t *testing.T) {
	b := newBot(t, `action taunt(actor) { jeer = 3, say("Boo!"), again_too = ask("More?", false), say("Done.") }`, ":play Bout")
	b.expect("taunt(Ann)", "Boo! / <Ann: More? yes or no [no]>")
	b.expect("", "Done.")
	b.send("taunt(Ann).jeer")
	b.expect("", "Done. / 3")
}

func TestEndingASession(t *testing.T) {
	b := newBot(t, `state log = []
on scene_end { game.log += ["scene"] }
on session_end { game.log += ["end"] }
on session_start { game.log += ["start"] }`, ":play Bout")
	b.send(":end session")
	b.expect("game.log", `["start", "scene", "end", "start"]`)
	b.expect(":undo", "Took back: :end session / <menu for Ann>")
	b.send(":end fight")
	b.refuses(":end fight", "no fight")
	b.send(":end issue")
	b.send(":play Bout")
	b.expect("game.log", `["start", "scene", "end", "start"]`)
}

func TestARefusalInPlayLeavesItsRuleToWhy(t *testing.T) {
	b := newBot(t, `action leap(actor) { require actor.Body > 9 else "{actor} is too tired" }`, ":play Bout")
	_, err := b.Enter(t.Context(), "leap(Ann)")
	if fault := diag.All(err)[0]; fault.Code != diag.Refused || fault.Message != "Ann is too tired" || fault.Pos.Known() {
		t.Errorf("got %s", fault.Render())
	}
	events, _ := b.Enter(t.Context(), ":why")
	if refused, _ := events[0].(session.Refused); !strings.Contains(refused.Fault.Render(), "require actor.Body > 9") {
		t.Errorf(":why gave %v", events)
	}
}

func TestWhatRunsOutIsToldAmongTheRulesWords(t *testing.T) {
	b := newBot(t, `trait condition { }
condition Dizzy { }
condition Marked { unlisted = true }
condition Cut { on removed { say("It heals.") } }
action turn(actor) {
  for each in [Dizzy, Marked, Cut] { apply(actor, each, ends = turn_end) }
  say("Ouch.")
}`)
	b.expect(":play Bout as blue", "<Standings> / Round 1 / Ouch. / Ann loses Dizzy. / It heals. / <menu for Bob>")
}

func TestChoicesReadAsOnASheetOrAMenu(t *testing.T) {
	b := newBot(t, `trait power { }
power Glove { levels = 1..3 }
patch boxer Ann { power Glove 2 { label = "left" }, power Glove 3 { label = "right" } }
action low_blow(actor, target) { move = true }`, ":play Bout")
	b.send(`ask("Which?", none, from = traits(Ann, power) + moves(Ann)).level`)
	const want = "Glove 2 (left), Glove 3 (right), jab → Bob, low blow → Bob"
	if got := strings.Join(b.Pending().Choices, ", "); got != want {
		t.Fatalf("got %s", got)
	}
	b.expect("right", "3")
}
