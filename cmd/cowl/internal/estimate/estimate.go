// Package estimate says how far a figure from a simulation can be trusted.
package estimate

import (
	"encoding/json"
	"math"

	"gonum.org/v1/gonum/mathext"

	"github.com/cowl-lang/cowl/runtime"
)

// Z is how many standard errors a 95% interval reaches to each side.
const Z = 1.959963984540054

// An Estimate is a figure and its 95% interval. The ends are infinite if the trials give no interval.
type Estimate struct{ Value, Low, High float64 }

// Bounded reports whether there is an interval.
func (e Estimate) Bounded() bool { return e.High-e.Low < math.Inf(1) }

// Interval returns the pair that all of Cowl's JSON gives, or nil if there is none.
func (e Estimate) Interval() []float64 {
	if !e.Bounded() {
		return nil
	}
	return []float64{e.Low, e.High}
}

// MarshalJSON gives the value and the interval.
func (e Estimate) MarshalJSON() ([]byte, error) {
	return json.Marshal(struct {
		Value    float64   `json:"value"`
		Interval []float64 `json:"interval"`
	}{e.Value, e.Interval()})
}

// Exact returns a figure that chance had no part in.
func Exact(x float64) Estimate { return Estimate{x, x, x} }

// OfRate returns a rate with its interval. That is Wilson's, with the change that Brown, Cai and DasGupta (2001) give
// for an outcome that came up only a few times, where Wilson's own holds the truth as seldom as 84 times in 100.
func OfRate(r runtime.Rate) Estimate {
	low, high := r.Interval()
	low = min(low, r.Value(), leastRate(r.Count, r.Of))
	high = max(high, r.Value(), 1-leastRate(r.Of-r.Count, r.Of))
	return Estimate{r.Value(), low, high}
}

// leastRate returns Poisson's lower bound on the rate of an outcome that came up one to three times, and otherwise 1.
func leastRate(count, trials int) float64 {
	if count < 1 || count > 3 {
		return 1
	}
	return mathext.GammaIncRegInv(float64(count), 0.05) / float64(trials)
}

// WidestReach returns the furthest that the interval of any rate from so many trials goes from that rate.
func WidestReach(trials int) (widest float64) {
	for count := range trials + 1 {
		rate := OfRate(runtime.Rate{Count: count, Of: trials})
		widest = max(widest, rate.High-rate.Value)
	}
	return widest
}

// Average returns the mean of independent estimates, by the same method as Minus.
func Average(all []Estimate) Estimate {
	var sum, below, above float64
	for _, e := range all {
		sum += e.Value
		below = math.Hypot(below, e.Value-e.Low)
		above = math.Hypot(above, e.High-e.Value)
	}
	count := float64(len(all))
	return Estimate{sum / count, (sum - below) / count, (sum + above) / count}
}

// Shifted returns the value moved by some standard errors, which may be longer on one side than on the other.
func (e Estimate) Shifted(standardErrors float64) float64 {
	reach := e.High - e.Value
	if standardErrors < 0 {
		reach = e.Value - e.Low
	}
	return e.Value + standardErrors*reach/Z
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
