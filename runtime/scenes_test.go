package runtime_test

import (
	"slices"
	"testing"

	"github.com/cowl-lang/cowl/runtime"
)

const heist = `
	state kept = none
	action jab(actor, target, force in 1..2) { move = true; target.Body -= force }
	character Child { power Armor { active = false } }
	scene Heist {
	  side heroes = [Ace, Brick] { holds_out = 5 }
	  side robbers = [Thugs(size = 1)]
	  side backup = [DrVolt, Thugs(size = 2)] { joins = robbers, arrives = 3 }
	  side crowd = [Child] { bystanders = true }
	  on round_start { if game.round == 3 { game.kept = [count(backup), game.kept] } }
	}`

func TestASceneWithTermsGoesOnFromASaveAsItWouldHave(t *testing.T) {
	t.Parallel()
	rules := load(t, brawl, heist)
	const ending = "[fight(), text(game.kept), Child.Body, has(Child, Armor), DrVolt.Body]"
	for steps := range 8 {
		g := rules.NewGame(runtime.Options{Seed: 3})
		must(g.Eval(t.Context(), "begin(Heist); game.kept = last(moves(Ace)); activate(Child, Armor)"))(t)
		for range steps {
			must(g.Advance(t.Context()))(t)
		}
		opened, _, err := rules.Open(t.Context(), must(g.Save(t.Context()))(t), runtime.OpenOptions{})
		if err != nil {
			t.Fatal(err)
		}
		want := must(g.Eval(t.Context(), ending))(t).Value.String()
		if got := must(opened.Eval(t.Context(), ending))(t).Value.String(); got != want {
			t.Errorf("saved after %d steps, it ends in %s and not %s", steps, got, want)
		}
	}
}

func TestASimulationLeavesBystandersOutOfTheSides(t *testing.T) {
	t.Parallel()
	rules := load(t, brawl, heist)
	result := must(rules.NewGame(runtime.Options{}).Simulate(t.Context(), "Heist", runtime.Trials{Count: 50}))(t)
	if len(result.Sides) != 2 || result.Sides[0].Name != "heroes" || result.Sides[1].Name != "robbers" {
		t.Errorf("the sides are %+v", result.Sides)
	}
	checkTrials(t, rules, "Heist", 20)
}

func TestAGameListsEachChoiceAndWhoIsYetToArrive(t *testing.T) {
	t.Parallel()
	g := load(t, brawl, heist).NewGame(runtime.Options{})
	must(g.Begin(t.Context(), "Heist"))(t)
	must(g.Advance(t.Context()))(t)
	must(g.StartTurn(t.Context()))(t)
	var choices, waiting []string
	for _, move := range must(g.Moves(t.Context()))(t) {
		choices = append(choices, move.Target+": "+move.Choice)
	}
	for _, unit := range must(g.Status(t.Context()))(t).Units {
		if unit.Waiting {
			waiting = append(waiting, unit.Name)
		}
	}
	if !slices.Equal(choices, []string{"Thugs: force = 1", "Thugs: force = 2"}) || !slices.Equal(waiting, []string{"Dr. Volt", "Thugs 2"}) {
		t.Errorf("the choices are %q, and %q are waiting", choices, waiting)
	}
}
