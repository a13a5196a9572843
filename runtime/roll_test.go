package runtime_test

import (
	"bytes"
	"testing"

	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/runtime"
)

const rollable = `
	state gold = 0
	deck cards { }
	unit hero { stat Might = 2; track Body = 5 }
	trait perk { }
	perk Thorns { after incoming stare { actor.Body -= 1 } }
	hero Ace { }; hero Boss { perk Thorns }
	action check(actor) { total = 3d6 + actor.Might }
	action stare(actor, target) { total = d6 }
	action punch(actor, target) { if d6 > 3 { target.Body -= 1 } }
	define cheat() = lua { fix_dice(6); return 1 }`

func TestARollRollsAndReads(t *testing.T) {
	g := load(t, "", rollable).NewGame(runtime.Options{Trace: true})
	must(g.Eval(t.Context(), "bonus = 10"))(t)
	for text, want := range map[string]string{"3d6 + Ace.Might": "8", "check(Ace).total + bonus": "18", "sum(pool(3, 6))": "6"} {
		g.FixDice(1, 2, 3)
		result := must(g.Roll(t.Context(), text))(t)
		if result.Value.String() != want || !result.HasValue || len(result.Trace) == 0 {
			t.Errorf("%s gives %+v, not %s with a trace", text, result, want)
		}
	}
}

func TestARollChangesNothing(t *testing.T) {
	rules := load(t, "", rollable)
	for text, want := range map[string]diag.Code{
		"fix_dice(6, 6, 6)":            diag.Impure,
		"[fix_dice(6), d6][2]":         diag.Impure,
		"cheat()":                      diag.Impure,
		"lua { Boss.Body = 0 }":        diag.Impure,
		"apply(Ace, Thorns)":           diag.Impure,
		"draw(cards)":                  diag.Impure,
		"punch(Ace, Boss)":             diag.Impure,
		"stare(Ace, Boss)":             diag.Impure,
		"fight(Ace, Boss)":             diag.Impure,
		"Boss.Body = 0":                diag.Misplaced,
		"game.gold += 1":               diag.Misplaced,
		"x = 3d6":                      diag.Misplaced,
		"d6; Boss.Body = 0":            diag.Misplaced,
		"patch hero Ace { Might = 9 }": diag.Misplaced,
		"":                             diag.Misplaced,
	} {
		for seed := range uint64(4) {
			g := rules.NewGame(runtime.Options{Seed: seed})
			must(g.Eval(t.Context(), "[Ace, Boss]"))(t)
			before := must(g.Save(t.Context()))(t)
			_, err := g.Roll(t.Context(), text)
			if faults := diag.All(err); len(faults) == 0 || faults[0].Code != want {
				t.Fatalf("%q gives %v, not a fault of the kind %s", text, err, want)
			}
			g.Seed(seed)
			if !bytes.Equal(before, must(g.Save(t.Context()))(t)) {
				t.Fatalf("%q has changed the game", text)
			}
		}
	}
}

func TestAFailedRollDoesNotGiveAwayTheNext(t *testing.T) {
	g := load(t, "", rollable).NewGame(runtime.Options{})
	g.FixDice(3, 17)
	if _, err := g.Roll(t.Context(), "if d20 < 10 then 1 / 0 else 0"); err == nil {
		t.Fatal("the roll did not fail")
	}
	if got := must(g.Roll(t.Context(), "d20"))(t).Value.String(); got != "17" {
		t.Errorf("the next roll is %s, not 17", got)
	}
}
