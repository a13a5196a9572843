package workbench

import (
	"encoding/json"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/cowl-lang/cowl/runtime"
)

// A source is some dice whose true mean is known.
type source struct {
	name string
	mean float64
	roll func(*rand.Rand) int
}

func oneIn(sides, prize int) func(*rand.Rand) int {
	return func(r *rand.Rand) int {
		if r.IntN(sides) == 0 {
			return prize
		}
		return 0
	}
}

func exploding(r *rand.Rand) int {
	face := 1 + r.IntN(6)
	if face == 6 {
		return face + exploding(r)
	}
	return face
}

func rollsUntilASix(r *rand.Rand) int {
	rolls := 1
	for r.IntN(6) != 0 {
		rolls++
	}
	return rolls
}

var sources = []source{
	{"1d6", 3.5, func(r *rand.Rand) int { return 1 + r.IntN(6) }},
	{"3d6", 10.5, func(r *rand.Rand) int { return 3 + r.IntN(6) + r.IntN(6) + r.IntN(6) }},
	{"1d100", 50.5, func(r *rand.Rand) int { return 1 + r.IntN(100) }},
	{"1d6!", 4.2, exploding},
	{"rolls until a six", 6, rollsUntilASix},
	{"1d6! on one hit in five", 0.84, func(r *rand.Rand) int { return oneIn(5, 1)(r) * exploding(r) }},
	{"1 in 20", 0.05, oneIn(20, 1)},
	{"100, once in 1000", 0.1, oneIn(1000, 100)},
}

func (s source) sample(r *rand.Rand, trials int) summary {
	sample, squares := summary{trials: trials, least: math.Inf(1)}, 0.0
	for range trials {
		x := float64(s.roll(r))
		sample.mean += x / float64(trials)
		squares += x * x / float64(trials)
		sample.least, sample.most = min(sample.least, x), max(sample.most, x)
	}
	sample.deviation = math.Sqrt(max(squares-sample.mean*sample.mean, 0))
	return sample
}

// coverage returns how often an interval holds the truth.
func coverage(truth float64, estimate func() Estimate) float64 {
	const repeats = 2000
	covered := 0
	for range repeats {
		if e := estimate(); e.Low <= truth && truth <= e.High {
			covered++
		}
	}
	return float64(covered) / repeats
}

func TestIntervalsHoldTheTrueMean(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, s := range sources {
		for _, trials := range []int{1, 2, 3, 5, 10, 30, 100, 500} {
			alone := coverage(s.mean, func() Estimate { return s.sample(random, trials).estimate() })
			unchanged := coverage(0, func() Estimate {
				before, after := estimateBoth(s.sample(random, trials), s.sample(random, trials))
				return after.minus(before)
			})
			t.Logf("%s, %d trials: %.3f, and %.3f for a change", s.name, trials, alone, unchanged)
			least := 0.93
			if trials < 100 {
				least = 0.91 // so few trials may show nothing of a long tail
			}
			tooWide := trials == 500 && s.mean > 1 && alone > 0.98
			if alone < least || unchanged < 0.93 || tooWide {
				t.Errorf("%s, %d trials: %.3f hold the mean, and %.3f the change", s.name, trials, alone, unchanged)
			}
		}
	}
}

func TestStudentsTAgreesWithTheTables(t *testing.T) {
	for freedom, want := range map[int]float64{1: 12.706205, 2: 4.302653, 9: 2.262157, 30: 2.042272, 31: 2.039513, 100: 1.983972, 1e9: 1.959964} {
		if got := studentT(freedom); math.Abs(got-want) > 1e-6 {
			t.Errorf("%v degrees of freedom: got %v, want %v", freedom, got, want)
		}
	}
}

func TestTrialsThatAllAgreeGiveNoInterval(t *testing.T) {
	data, err := json.Marshal(summary{trials: 100}.estimate())
	if string(data) != `{"value":0,"interval":null}` {
		t.Errorf("got %s, %v", data, err)
	}
	before, after := estimateBoth(summary{100, 3, 0, 3, 3}, summary{100, 5, 0, 5, 5})
	if change := after.minus(before); !change.excludesZero() {
		t.Errorf("always 3 and then always 5 gives %v", change)
	}
}

// This adds up the binomial chances, so it needs no luck.
func TestIntervalsHoldTheTrueRate(t *testing.T) {
	for _, trials := range []int{1, 2, 3, 5, 10, 30, 100, 500} {
		intervals := make([]Estimate, trials+1)
		for count := range intervals {
			intervals[count] = EstimateRate(runtime.Rate{Count: count, Of: trials})
		}
		worst := 1.0
		for p := 1e-5; p <= 0.5; p *= 1.02 {
			covered, chance := 0.0, math.Pow(1-p, float64(trials))
			for count, e := range intervals {
				if e.Low <= p && p <= e.High {
					covered += chance
				}
				chance *= float64(trials-count) / float64(count+1) * p / (1 - p)
			}
			worst = min(worst, covered)
		}
		if worst < 0.91 {
			t.Errorf("%d trials: for some rate, only %.3f of the intervals hold it", trials, worst)
		}
	}
}
