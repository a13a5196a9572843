package workbench

import (
	"math"
	"strings"
	"testing"

	"github.com/cowl-lang/cowl/runtime"
)

// In this game the higher d20 wins, so the true rates can be counted.
const contest = `
trait perk { }
perk Nudge { cost = 1, modify self.skill += 1 }
perk Shove { cost = 2, modify self.skill += 2 }
perk Heave { cost = 3, modify self.skill += 3 }
perk Gift { cost = 1, modify self.skill += 5 }
unit player { stat skill = 0, track Body = 1, stat out = self.Body == 0 }
player Kid { }
action initiative(actor) { order = 1 }
action turn(actor) {
  foe = foes(actor)[1]
  margin = d20 + actor.skill - d20 - foe.skill
  if margin >= 0 { foe.Body = 0 } else { actor.Body = 0 }
}`

func TestTheEstimatesAgreeWithExactOdds(t *testing.T) {
	rules, err := runtime.Loader{}.Load(t.Context(), runtime.Text("contest", contest))
	if err != nil {
		t.Fatal(err)
	}
	exact := func(bonus float64) float64 { return 1 - (20-bonus)*(20-bonus)/800 }
	wantWins, wantWorth := exact(5), logOdds(exact(5))/(logOdds(exact(2))/2)
	const seeds, mostMisses = 20, 4 // 95% intervals miss more often than this about one time in 400
	var winsMissed, worthMissed int
	for seed := range uint64(seeds) {
		a, err := Appraise(t.Context(), rules, "Gift", AppraiseOptions{Trials: 4000, Seed: seed})
		if err != nil {
			t.Fatal(err)
		}
		f := a.Purchases[0]
		if !strings.HasSuffix(f.Verdict, bargain) || math.Abs(f.Worth.Value-wantWorth) > 3 {
			t.Fatalf("seed %d: %s at %+v, want a bargain at %.1f", seed, f.Verdict, f.Worth, wantWorth)
		}
		if wantWins < f.WinRate.Low || wantWins > f.WinRate.High {
			winsMissed++
		}
		if wantWorth < f.Worth.Low || wantWorth > f.Worth.High {
			worthMissed++
		}
	}
	if winsMissed > mostMisses || worthMissed > mostMisses {
		t.Errorf("of %d intervals, %d missed the true rate and %d the true worth", seeds, winsMissed, worthMissed)
	}
}
