package workbench

import (
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/cowl-lang/cowl/rulesets"
	"github.com/cowl-lang/cowl/runtime"
)

const skirmish = `
trait power { }
trait condition { }
unit hero {
  stat Might = 6 { allowed = [4, 6, 8, 10], cost = value }
  stat Guard = 0 { cost = 2 * value }
  track HP = 12
  stat out = self.HP == 0
}
unit goon extends hero { stat Might = 4 { cost = 0 }, track HP = 3 }
action initiative(actor) { order = d1000 }
action turn(actor) { jab(actor, foes(actor)[1]) }
action jab(actor, target) {
  damage = d(actor.Might) - target.Guard { min = 0 }
  target.HP -= damage
}
power Hardy { cost = 2, modify self.full.HP += 3 }
hero Ash { }
hero Birch { Might = 4 }
goon Rat { }
`

func appraised(t *testing.T, entry string, layers ...string) Appraisal {
	t.Helper()
	sources := []runtime.Source{runtime.Text("skirmish", skirmish)}
	for _, layer := range layers {
		sources = append(sources, runtime.Text("homebrew", layer))
	}
	rules, err := runtime.Loader{}.Load(t.Context(), sources...)
	if err != nil {
		t.Fatal(err)
	}
	result, err := Appraise(t.Context(), rules, entry, AppraiseOptions{Trials: 1200, Seed: 1})
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func TestAPowerIsPricedWhereItShines(t *testing.T) {
	cases := []struct{ name, body, fights, tactic string }{
		{"armor", "modify self.Guard += 1", "duel", ""},
		{"a boost", `action focus(actor) { move = true, apply(actor, Keen) } }
			condition Keen { modify jab.damage += 8`, "duel team mob", "Ash uses focus"},
		{"a question", `after jab.damage { if ask("Press on?", false) { damage += 2 } }`, "duel", `"Press on?" with yes`},
		{"an aura", "on scene_start { for ally in allies(self) { apply(ally, Keen) } } }\ncondition Keen { modify jab.damage += 2", "team mob", ""},
		{"healing", "action mend(actor, target) { move = true, targets = allies(actor), target.HP += 10 }", "team", "uses mend"},
		{"an area", "action burst(actor) { move = true, for foe in foes(actor) { foe.HP -= 2 } }", "team mob", "uses burst"},
	}
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			p := appraised(t, "Knack", "power Knack { cost = 2\n"+c.body+" }").Purchases[0]
			isUsed := strings.Contains(strings.Join(p.Tactics, "\n"), c.tactic) && (c.tactic != "" || p.Tactics == nil)
			if !strings.Contains(c.fights, p.Fight) || p.WinRate.Low < 0.55 || p.Worth == nil || p.Worth.Low <= 0 || !isUsed {
				t.Errorf("got %+v, worth %v", p, p.Worth)
			}
		})
	}
}

func TestTheSearchGivesAPowerNoCreditForOtherMoves(t *testing.T) {
	p := appraised(t, "Knack", `power Knack { cost = 2 }
		action slay(actor, target) { move = true, target.HP = 0 }`).Purchases[0]
	if p.Verdict != neverUsed {
		t.Errorf("got %+v", p)
	}
}

func TestAStatStepsToItsNextAllowedValue(t *testing.T) {
	if from := appraised(t, "Hardy").GoingRate.From; !slices.Contains(from, "Might +1 step") || !slices.Contains(from, "Guard +1") {
		t.Errorf("the going rate is from %v", from)
	}
}

func TestScratchCharactersLeaveAnAppraisalAlone(t *testing.T) {
	with := appraised(t, "Hardy", "hero Dummy { Might = 10, Guard = 3 }\nhero Post { Might = 4, HP = 1 }")
	if without := appraised(t, "Hardy"); !reflect.DeepEqual(with, without) {
		t.Errorf("with them it is %+v, and without %+v", with, without)
	}
}

// BenchmarkAppraiseArmor is to take no more than 10 s of processor time.
func BenchmarkAppraiseArmor(b *testing.B) {
	rules, err := rulesets.Load(b.Context(), "supers3d6")
	if err != nil {
		b.Fatal(err)
	}
	for b.Loop() {
		if _, err := Appraise(b.Context(), rules, "Armor", AppraiseOptions{Seed: 1}); err != nil {
			b.Fatal(err)
		}
	}
}
