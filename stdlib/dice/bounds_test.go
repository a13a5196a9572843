package dice_test

import (
	"context"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/cowl-lang/cowl/lang/limit"
	"github.com/cowl-lang/cowl/stdlib/dice"
)

type seededFaces struct{ *rand.Rand }

func (s seededFaces) Face(low, high int64) (int64, error) { return low + s.Int64N(high-low+1), nil }

func TestBoundsHoldEveryRoll(t *testing.T) {
	endless := math.Inf(1)
	for notation, want := range map[string][2]float64{
		"3d6": {3, 18}, "0d6": {0, 0}, "4dF": {-4, 4}, "d66": {11, 66}, "4d6kh3": {3, 18}, "4d6dl1": {3, 18},
		"2d6rr1": {4, 12}, "2d6min3": {6, 12}, "5d10cs>=8": {0, 5}, "3d6cs>0": {3, 3}, "3d6cs7": {0, 0},
		"d6!": {1, endless}, "d6!!": {1, endless}, "d6!>=5": {1, endless}, "3d6!kh1": {1, 6}, "2dF!": {-endless, endless},
	} {
		term, err := dice.Parse(notation)
		if err != nil {
			t.Fatal(err)
		}
		if low, high := term.Bounds(); [2]float64{low, high} != want {
			t.Errorf("%s is from %v to %v, want %v", notation, low, high, want)
		}
		meter := limit.NewMeter(context.Background(), limit.Limits{}.OrDefaults())
		roller := dice.Roller{Source: seededFaces{rand.New(rand.NewPCG(1, 2))}, Meter: meter}
		for range 500 {
			if total, err := roller.Roll(term); err != nil || term.RulesOut(total) {
				t.Fatalf("%s rolled %d, which it rules out (%v)", notation, total, err)
			}
		}
	}
}

func TestRulesOutWhatOneDieSkips(t *testing.T) {
	for notation, skipped := range map[string]int64{"d66": 17, "d6!": 12, "d6!!": 6, "d6rr3": 3} {
		if term, err := dice.Parse(notation); err != nil || !term.RulesOut(skipped) {
			t.Errorf("%s does not rule out %d (%v)", notation, skipped, err)
		}
	}
}
