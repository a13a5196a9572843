package runtime_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime"
)

const shownRules = `
state alarm = 2
unit hero {
  stat Aim = 1
  stat out = self.Body == 0
  track Body = 5
  state place = 0
}
trait power { }
power Scope { modify shoot.bonus += 2 }
power Wings { modify sheet_rows.rows += [record(movement = "fly", speed = 20, ceiling = 9)] }
hero Ace { Aim = 3, power Scope, power Wings }
hero Brick { }
action shoot(actor, target) {
  move = true
  require actor.Body > 1 else "too hurt"
  bonus = actor.Aim - abs(actor.place - target.place)
  target.Body -= 1
}
action initiative(actor) { order = actor.Aim }
action turn(actor) { }
action sheet_rows(actor, target = Brick()) {
  target.place = actor.place
  rows = [record(attack = m.name, to_hit = m.bonus) for m in moves(actor, target, legal = false)] +
    [record(movement = "run", speed = 6), record(movement = "run", speed = 6)]
}
define unit_status(unit) = record(at_place = unit.place, hurt = unit.Body < 5, note = none)
define game_status() = record(alarm = game.alarm)
define status_distance(one, other) = abs(one.place - other.place)
`

func shownGame(t *testing.T, options runtime.Options) *runtime.Game {
	t.Helper()
	g := must(runtime.Loader{}.Load(t.Context()))(t).NewGame(options)
	eval(t, g, shownRules)
	return g
}

func TestASheetHasTheRulesFigures(t *testing.T) {
	const want = "[{[attack to hit] [[shoot 5]]} {[movement speed ceiling] [[run 6 none] [fly 20 9]]}]"
	g := shownGame(t, runtime.Options{})
	for _, code := range []string{"1", "begin(Ace, [Brick, Brick])", "Ace.place = 4; Ace.Body = 1"} {
		eval(t, g, code)
		sheet := must(g.Sheet(t.Context(), "Ace"))(t)
		if got := fmt.Sprint(sheet.Tables); got != want {
			t.Errorf("after %s: %s (%v)", code, got, sheet.TablesFault)
		}
	}
	expectValue(t, g, "[count(foes(Ace)), count(moves(Brick))]", "[2, 1]")
}

func TestASheetOutlivesAFaultInItsFigures(t *testing.T) {
	g := shownGame(t, runtime.Options{})
	eval(t, g, "patch power Wings { modify sheet_rows.rows += [3] }")
	sheet := must(g.Sheet(t.Context(), "Ace"))(t)
	if len(sheet.Stats) == 0 || sheet.Tables != nil || len(sheet.Problems) > 0 {
		t.Errorf("the sheet is %v", sheet)
	}
	expectFault(t, sheet.TablesFault, diag.Type, "a record")
}

func TestAStatusHasTheRulesValues(t *testing.T) {
	g := shownGame(t, runtime.Options{})
	eval(t, g, "begin(Ace, Brick); Brick.place = 7; Brick.Body = 2")
	must(g.Advance(t.Context()))(t)
	status := must(g.Status(t.Context()))(t)
	ace, brick := status.Units[0], status.Units[1]
	got := fmt.Sprint(status.Values, ace.Values, ace.Distance, brick.Values, brick.Distance)
	if want := "[{alarm 2}] [{at place 0}] none [{at place 7} {hurt true}] 7"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestAStatusThatRollsIsAWarning(t *testing.T) {
	g := shownGame(t, runtime.Options{})
	eval(t, g, "define game_status() = record(alarm = d6)\nbegin(Ace, Brick)")
	if status := must(g.Status(t.Context()))(t); status.Values != nil || g.Rolled() {
		t.Errorf("it shows %v", status.Values)
	}
	if warnings := must(g.Advance(t.Context()))(t).Warnings; len(warnings) != 1 || !strings.Contains(warnings[0].Message, "roll") {
		t.Errorf("the warnings are %v", warnings)
	}
}

func TestSeveralAnswersComeInTheOrderOfTheChoices(t *testing.T) {
	answer := value.List(value.Text("c"), value.Text("a"), value.Text("c"))
	g := shownGame(t, runtime.Options{Ask: func(runtime.Question) (value.Value, error) { return answer, nil }})
	expectValue(t, g, `ask("Which?", [], from = ["a", "b", "c"], several = true)`, `["a", "c"]`)
	answer = value.Text("c")
	expectValue(t, g, `ask("Which?", [], from = ["a", "c"], several = true)`, `["c"]`)
	_, err := g.Eval(t.Context(), `ask("Which?", [], from = ["a", "b"], several = true)`)
	expectFault(t, err, diag.Range, "not one of the choices")
	_, err = g.Eval(t.Context(), `ask("Which?", "a", from = ["a", "b"], several = true)`)
	expectFault(t, err, diag.Type, "a list")
}

func TestAUsersNameHidesSessionEnd(t *testing.T) {
	g := shownGame(t, runtime.Options{})
	eval(t, g, "on session_end { game.alarm = 0 }")
	expectValue(t, g, "fire(session_end); game.alarm", "0")
	eval(t, g, "setting session_end = 4")
	expectValue(t, g, "session_end + 1", "5")
}

func TestAnUnlistedTraitIsNotInTheStatus(t *testing.T) {
	g := shownGame(t, runtime.Options{})
	result := must(g.Eval(t.Context(), "power Marker { unlisted = true }\nbegin(Ace, Brick); apply(Brick, Marker); apply(Brick, Scope)"))(t)
	if applied := must(g.Status(t.Context()))(t).Units[1].Applied; fmt.Sprint(applied) != "[Scope]" || len(result.Warnings) > 0 {
		t.Errorf("Brick has %v, and the warnings are %v", applied, result.Warnings)
	}
}
