package workbench

import (
	"math/rand/v2"
	"testing"

	"github.com/cowl-lang/cowl/runtime"
)

func TestADifferenceIsInsideItsInterval95TimesIn100(t *testing.T) {
	const repeats, trials = 2000, 300
	random := rand.New(rand.NewPCG(1, 2))
	draw := func(p float64) Estimate {
		rate := runtime.Rate{Of: trials}
		for range trials {
			if random.Float64() < p {
				rate.Count++
			}
		}
		return EstimateRate(rate)
	}
	for _, chances := range [][2]float64{{0.5, 0.5}, {0.7, 0.6}, {0.02, 0.1}} {
		covered, truth := 0, chances[0]-chances[1]
		for range repeats {
			if change := draw(chances[0]).minus(draw(chances[1])); change.Low <= truth && truth <= change.High {
				covered++
			}
		}
		if share := float64(covered) / repeats; share < 0.93 || share > 0.97 {
			t.Errorf("for %v, %.3f of the intervals hold the truth", chances, share)
		}
	}
}
