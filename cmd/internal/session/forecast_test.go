package session

import (
	"math"
	"testing"

	"github.com/cowl-lang/cowl/runtime"
)

const sparring = `
unit boxer { track Body = 6, track Wind = 3, stat out = self.Body == 0 }
boxer Ann { }
boxer Bob { }
boxer Cy { Body = 2 }
action hook(actor, target) { move = true, target.Body -= d8 - 1, if d4 == 1 { actor.Wind -= 1 } }
action rest(actor) { move = true, actor.Body -= d2 }
action brace(actor, target) { move = true, targets = [actor], target.Body -= 3 * d2 }
action initiative(actor) { order = 1 }
action turn(actor) { }`

func TestAnEstimatedForecastIsNearTheExactOne(t *testing.T) {
	ctx := t.Context()
	must := func(_ any, err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	rules, err := runtime.Loader{}.Load(ctx, runtime.Text("sparring", sparring))
	must(rules, err)
	s := New(rules, Options{})
	must(s.Enter(ctx, "fix_dice(1, 1, 1)")) // an estimate neither uses these nor uses them up
	must(s.Enter(ctx, ":play Ann vs Bob, Cy"))
	moves, err := s.Game().Moves(ctx)
	must(moves, err)
	if len(moves) != 4 {
		t.Fatalf("got the moves %v", moves)
	}
	all := []int{0, 1, 2, 3}
	exact, estimated := unforecast(moves), unforecast(moves)
	s.forecast(ctx, exact, all)
	s.estimate(ctx, estimated, all)
	if faces, _ := s.Game().Scripted(); len(faces) != 3 || s.Game().Rolled() {
		t.Errorf("estimating has used the game's own dice, and left %v", faces)
	}
	for i := range exact {
		move, got, want := exact[i].Move, estimated[i].Forecast, exact[i].Forecast
		near := exact[i].Accuracy == Exact && estimated[i].Accuracy == Estimated
		near = near && len(got.Changes) == len(want.Changes) && math.Abs(got.TakesOut-want.TakesOut) < 0.08
		for j := 0; near && j < len(want.Changes); j++ {
			g, w := got.Changes[j], want.Changes[j]
			near = g.Unit == w.Unit && g.Track == w.Track && math.Abs(g.Chance-w.Chance) < 0.08 && math.Abs(g.Mean-w.Mean) < 0.35
		}
		if !near {
			t.Errorf("%s at %q: got %+v, want about %+v", move.Action, move.Target, got, want)
		}
	}
}
