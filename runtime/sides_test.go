package runtime_test

import (
	"strings"
	"testing"

	"github.com/cowl-lang/cowl/runtime"
)

func TestSimulateSidesTakesAnyName(t *testing.T) {
	rules, err := runtime.Loader{}.Load(t.Context(), runtime.Text("rules", `
unit fighter { track Body = 5, stat out = self.Body <= 0 }
fighter Ace { }
fighter "Spy vs Spy" { }
fighter "Smith, John" { }
action turn(actor) { actor.Body -= 1d6 }`))
	if err != nil {
		t.Fatal(err)
	}
	game := rules.NewGame(runtime.Options{})
	trials := runtime.Trials{Count: 5}
	result, err := game.SimulateSides(t.Context(), []string{"Spy vs Spy", "Smith, John", "Ace() for n in 1..3"}, trials)
	if err != nil || len(result.Sides) != 3 || len(result.Units) != 5 {
		t.Errorf("got %+v and the error %v", result, err)
	}
	for want, sides := range map[string][]string{"two sides": {"Ace"}, "Nobody": {"Ace", "Nobody() for n in 1..3"}} {
		if _, err := game.SimulateSides(t.Context(), sides, trials); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want an error about %s", sides, err, want)
		}
	}
}
