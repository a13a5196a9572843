package runtime_test

import (
	"math"
	"testing"

	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime"
)

// switching has traits that go on and off in a fight, and a move that runs out.
const switching = `
unit hero { stat Might = 0, stat out = self.HP == 0, track HP = 8, track Slots = 2 }
trait perk { }
perk Strong { modify self.Might += 1, modify incoming hit.damage -= 1 }
facet Fragile { modify parent.active = false when self.HP <= 5 }
perk Late { modify this.active = game.round > 2, modify self.Might += 1 }
hero A { perk Strong { facet Fragile } }
hero B { HP = 12, perk Late }
action initiative(actor) { order = 1 }
action blast(actor, target) { move = true, target.HP -= d3, spend(actor, Slots) }
action hit(actor, target) { move = true, target.HP -= d2 - 1, damage = d2 + actor.Might, target.HP -= damage }
action turn(actor) { take(first(moves(actor))) }
scene Duel { side a = [A], side b = [B] }
`

func loadText(t *testing.T, text string) *runtime.Ruleset {
	t.Helper()
	return must(runtime.Loader{}.Load(t.Context(), runtime.Text("rules", text)))(t)
}

func TestSwitchesAndSpendsAgreeInOddsAndSimulation(t *testing.T) {
	rules := loadText(t, switching)
	g := rules.NewGame(runtime.Options{})
	exact := chanceOf(must(g.Odds(t.Context(), `fight(Duel).winner == "a"`))(t), value.Bool(true))
	if math.Abs(exact-0.5) > 0.49 {
		t.Fatalf("a chance of %v is too lopsided to test anything", exact)
	}
	wins := must(g.Simulate(t.Context(), "Duel", runtime.Trials{Count: 8000, Seed: 1}))(t).Sides[0].Wins
	if !near(wins, exact) {
		t.Errorf("the odds say %v, and the simulation %v", exact, wins.Value())
	}
	checkTrials(t, rules, "Duel", 200)
}

func TestSwitchesSurviveSavesAndUndo(t *testing.T) {
	rules := loadText(t, switching)
	g := rules.NewGame(runtime.Options{Undo: true})
	eval(t, g, "A.HP = 5")
	restored := rules.NewGame(runtime.Options{})
	if err := restored.Restore(t.Context(), must(g.Save(t.Context()))(t)); err != nil {
		t.Fatal(err)
	}
	expectValue(t, restored, "A.Might", "0")
	expectValue(t, restored, "A.HP += 1; A.Might", "1")
	if sheet := must(g.Sheet(t.Context(), "A"))(t); !sheet.Entries[0].Off {
		t.Error("the sheet shows Strong as on")
	}
	g.Undo()
	expectValue(t, g, "A.Might", "1")
}

func TestSaveDoesNotHealATrackWhoseFullValueIsSwitchedOff(t *testing.T) {
	rules := loadText(t, switching+`
perk Tough { modify self.full.HP += 4, modify this.active = self.HP > 8 }
hero C { perk Tough }`)
	g, restored := rules.NewGame(runtime.Options{}), rules.NewGame(runtime.Options{})
	expectValue(t, g, "C.HP -= 4; [C.HP, C.full.HP]", "[8, 8]")
	if err := restored.Restore(t.Context(), must(g.Save(t.Context()))(t)); err != nil {
		t.Fatal(err)
	}
	expectValue(t, restored, "[C.HP, has(C, Tough)]", "[8, false]")
}

func TestSwitchThatDependsOnItself(t *testing.T) {
	g := loadText(t, switching+`
facet Shy { modify parent.active = false when self.Might > 0 and self.HP < 8 }
hero C { perk Strong { facet Shy } }`).NewGame(runtime.Options{})
	_, err := g.Eval(t.Context(), "C.HP -= 1")
	expectFault(t, err, diag.Cycle, "C's Strong would switch on and off for ever")
	expectValue(t, g, "[C.HP, C.Might]", "[8, 1]")
}

func TestLookingAtMovesAsksAndRollsNothing(t *testing.T) {
	g := loadText(t, switching+`action wild(actor) { loud = ask("Loud?", true), roll = d6, spend(actor, Slots, 3) }`).NewGame(runtime.Options{
		Dice: func(low, _ int64) (int64, error) {
			t.Error("the host's dice were rolled")
			return low, nil
		},
		Ask: func(q runtime.Question) (value.Value, error) {
			t.Error("the player was asked")
			return q.Default, nil
		},
	})
	expectValue(t, g, "[can(wild(A)), can(blast(A, B))]", "[false, true]")
}
