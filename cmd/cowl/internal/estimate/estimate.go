// Package estimate says how far a figure from a simulation can be trusted.
package estimate

import (
	"encoding/json"
	"math"

	"github.com/cowl-lang/cowl/runtime"
)

// Z is how many standard errors a 95% interval reaches to each side.
const Z = 1.959963984540054

// An Estimate is a figure and its 95% interval.
type Estimate struct{ Value, Low, High float64 }

// MarshalJSON gives the interval as a pair, as all of Cowl's JSON does.
func (e Estimate) MarshalJSON() ([]byte, error) {
	return json.Marshal(struct {
		Value    float64    `json:"value"`
		Interval [2]float64 `json:"interval"`
	}{e.Value, [2]float64{e.Low, e.High}})
}

// Exact returns a figure that chance had no part in.
func Exact(x float64) Estimate { return Estimate{x, x, x} }

// Around returns a figure with a standard error.
func Around(x, standardError float64) Estimate {
	return Estimate{x, x - Z*standardError, x + Z*standardError}
}

// OfRate returns a rate with its interval.
func OfRate(r runtime.Rate) Estimate {
	low, high := r.Interval()
	return Estimate{r.Value(), min(low, r.Value()), max(high, r.Value())}
}

// OfMean returns the mean of some trials, given their standard deviation.
func OfMean(mean, deviation float64, trials int) Estimate {
	return Around(mean, deviation/math.Sqrt(float64(max(trials-1, 1))))
}

// OfRounds returns the average length of a fight.
func OfRounds(s runtime.Simulation) Estimate {
	mean, squares := s.MeanRounds(), 0.0
	for rounds, fights := range s.Rounds {
		off := float64(rounds) - mean
		squares += off * off * float64(fights)
	}
	return OfMean(mean, math.Sqrt(squares/float64(max(s.Trials, 1))), s.Trials)
}

// Minus returns the difference of two estimates, by Newcombe's method. It takes them to be independent,
// which errs on the wide side for runs that share their seeds.
func (e Estimate) Minus(other Estimate) Estimate {
	change := e.Value - other.Value
	return Estimate{
		Value: change,
		Low:   change - math.Hypot(e.Value-e.Low, other.High-other.Value),
		High:  change + math.Hypot(e.High-e.Value, other.Value-other.Low),
	}
}

// BeyondChance reports whether the interval leaves out zero, by more than floats are rounded.
func (e Estimate) BeyondChance() bool {
	const rounding = 1e-11
	return e.Low > rounding || e.High < -rounding
}
