package workbench

import (
	"math/rand/v2"
	"testing"
)

func fought(random *rand.Rand, chance float64, subjects, fights int) (m measurement) {
	for range subjects {
		b := tally{price: 1, fights: fights, cameIntoPlay: true}
		for range fights {
			if random.Float64() < chance {
				b.wins++
			}
		}
		m.tallies = append(m.tallies, b)
	}
	return m
}

func covers(e Estimate, truth float64) int {
	if e.Low <= truth && truth <= e.High {
		return 1
	}
	return 0
}

func TestIntervalsHoldTheTruthAfterFewFights(t *testing.T) {
	const repeats = 200
	random := rand.New(rand.NewPCG(1, 2))
	mk := market{helpful: []measurement{giving(1, 1)}}
	for _, subjects := range []int{1, 4} {
		for _, fights := range []int{2, 10, 100} {
			for _, chance := range []float64{0.5, 0.8, 0.98} {
				var rates, worths int
				for range repeats {
					m := fought(random, chance, subjects, fights)
					rates += covers(m.winRate(), chance)
					worths += covers(mk.worth(m), logOdds(chance))
				}
				if min(rates, worths) < 0.9*repeats {
					t.Errorf("%d subjects, %d fights, chance %v: of %d intervals, %d hold the rate and %d the worth",
						subjects, fights, chance, repeats, rates, worths)
				}
			}
		}
	}
}

func TestWhatNeverCameIntoPlayMayStillMatter(t *testing.T) {
	idle := measurement{tallies: []tally{{wins: 50, fights: 100}}}
	if rate := idle.winRate(); rate.Value != 0.5 || rate.Low > 0.48 || rate.High < 0.52 {
		t.Errorf("got %+v", rate)
	}
}
