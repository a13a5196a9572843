package workbench

import (
	"encoding/json"
	"math"

	"github.com/cowl-lang/cowl/runtime"
)

// z95 is how many standard errors a 95% interval reaches to each side.
const z95 = 1.959963984540054

// An Estimate is a figure and its 95% interval. The ends are infinite if the trials give no interval,
// and equal to the figure if it is exact.
type Estimate struct{ Value, Low, High float64 }

// Interval returns the two ends, or nil if there is no interval.
func (e Estimate) Interval() []float64 {
	if e.High-e.Low < math.Inf(1) {
		return []float64{e.Low, e.High}
	}
	return nil
}

// MarshalJSON writes {"value": 0.7, "interval": [0.68, 0.72]}, with null for no interval.
func (e Estimate) MarshalJSON() ([]byte, error) {
	return json.Marshal(struct {
		Value    float64   `json:"value"`
		Interval []float64 `json:"interval"`
	}{e.Value, e.Interval()})
}

func exactly(x float64) Estimate { return Estimate{x, x, x} }

// EstimateRate returns a rate with its interval. That is Wilson's, with the change that Brown, Cai and DasGupta (2001)
// give for an outcome that came up only a few times, where Wilson's own holds the truth as seldom as 84 times in 100.
func EstimateRate(r runtime.Rate) Estimate {
	low, high := r.Interval()
	low = min(low, r.Value(), leastRate(r.Count, r.Of))
	high = max(high, r.Value(), 1-leastRate(r.Of-r.Count, r.Of))
	return Estimate{r.Value(), low, high}
}

// poissonBounds are the one-sided 95% lower bounds on the mean of a Poisson count, for counts of 1, 2 and 3.
var poissonBounds = []float64{0.05129329438755055, 0.3553615106986621, 0.8176914471639531}

// leastRate returns Poisson's lower bound on the rate of an outcome that came up one to three times, and otherwise 1.
func leastRate(count, trials int) float64 {
	if count < 1 || count > len(poissonBounds) {
		return 1
	}
	return poissonBounds[count-1] / float64(trials)
}

// average returns the mean of independent estimates, by the same method as minus.
func average(all []Estimate) Estimate {
	var sum, below, above float64
	for _, e := range all {
		sum += e.Value
		below = math.Hypot(below, e.Value-e.Low)
		above = math.Hypot(above, e.High-e.Value)
	}
	count := float64(len(all))
	return Estimate{sum / count, (sum - below) / count, (sum + above) / count}
}

// shifted returns the value moved by some standard errors, which may be longer on one side than on the other.
func (e Estimate) shifted(standardErrors float64) float64 {
	margin := e.High - e.Value
	if standardErrors < 0 {
		margin = e.Value - e.Low
	}
	return e.Value + standardErrors*margin/z95
}

// minus returns the difference of two estimates, by Newcombe's method. It takes them to be independent,
// which errs on the wide side for runs that share their seeds.
func (e Estimate) minus(other Estimate) Estimate {
	change := e.Value - other.Value
	return Estimate{
		Value: change,
		Low:   change - math.Hypot(e.Value-e.Low, other.High-other.Value),
		High:  change + math.Hypot(e.High-e.Value, other.Value-other.Low),
	}
}

// excludesZero reports whether the interval leaves out zero, by more than floats are rounded.
func (e Estimate) excludesZero() bool {
	const rounding = 1e-11
	return e.Low > rounding || e.High < -rounding
}
