package appraise

import (
	"math/rand/v2"
	"testing"

	"github.com/cowl-lang/cowl/cmd/cowl/internal/estimate"
)

func fought(random *rand.Rand, chance float64, testers, fights int) (m measurement) {
	for range testers {
		b := bout{price: 1, fights: fights, active: true}
		for range fights {
			if random.Float64() < chance {
				b.wins++
			}
		}
		m.bouts = append(m.bouts, b)
	}
	return m
}

func covers(e estimate.Estimate, truth float64) int {
	if e.Low <= truth && truth <= e.High {
		return 1
	}
	return 0
}

func TestIntervalsHoldTheTruthAfterFewFights(t *testing.T) {
	const repeats = 200
	random := rand.New(rand.NewPCG(1, 2))
	mk := market{giving(1, 1)}
	for _, testers := range []int{1, 4} {
		for _, fights := range []int{2, 10, 100} {
			for _, chance := range []float64{0.5, 0.8, 0.98} {
				var rates, worths int
				for range repeats {
					m := fought(random, chance, testers, fights)
					rates += covers(m.winRate(), chance)
					worths += covers(mk.worth(m, false), edge(chance))
				}
				if min(rates, worths) < 0.9*repeats {
					t.Errorf("%d testers, %d fights, chance %v: of %d intervals, %d hold the rate and %d the worth",
						testers, fights, chance, repeats, rates, worths)
				}
			}
		}
	}
}

func TestWhatNeverCameIntoPlayMayStillMatter(t *testing.T) {
	idle := measurement{bouts: []bout{{wins: 50, fights: 100}}}
	if rate := idle.winRate(); rate.Value != 0.5 || rate.Low > 0.48 || rate.High < 0.52 {
		t.Errorf("got %+v", rate)
	}
}
