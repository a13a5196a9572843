package estimate

import (
	"math"

	"gonum.org/v1/gonum/mathext"

	"github.com/cowl-lang/cowl/runtime"
)

// A Sample sums up the numbers that some trials gave.
type Sample struct {
	Trials      int
	Mean        float64
	Deviation   float64 // of the trials themselves, with no allowance for there being few
	Least, Most float64
}

// Rounds returns the sample of a simulation's lengths of fight.
func Rounds(s runtime.Simulation) Sample {
	sample := Sample{Trials: s.Trials, Mean: s.MeanRounds(), Least: math.Inf(1)}
	squares := 0.0
	for rounds, fights := range s.Rounds {
		if fights > 0 {
			length := float64(rounds)
			squares += (length - sample.Mean) * (length - sample.Mean) * float64(fights)
			sample.Least, sample.Most = min(sample.Least, length), length
		}
	}
	sample.Deviation = math.Sqrt(squares / float64(max(s.Trials, 1)))
	return sample
}

// OfMean returns the mean that a sample points to. Its interval is unbounded if all the trials agree, since they then
// say nothing of how far off a rarer result may be.
//
// Student's interval allows for few trials, but falls short on the side of a long tail or a rare result. A score
// interval allows for those, given how far the results can go, which is taken to be Student's reach past any that was
// seen. Each end is the further of the two.
func OfMean(s Sample) Estimate {
	if s.Trials < 2 || s.Least >= s.Most {
		return Estimate{s.Mean, math.Inf(-1), math.Inf(1)}
	}
	freedom := float64(s.Trials - 1)
	t := studentT(freedom)
	student := t * s.Deviation / math.Sqrt(freedom)
	toward := func(extreme float64) float64 {
		return max(student, s.scoreReach(math.Abs(extreme-s.Mean)+student, t))
	}
	return Estimate{s.Mean, s.Mean - toward(s.Least), s.Mean + toward(s.Most)}
}

// OfMeans is OfMean for two samples that are to be compared. One whose trials all agree is allowed rarer results as
// far off as any in the other.
func OfMeans(a, b Sample) (Estimate, Estimate) {
	spread := max(a.Most, b.Most) - min(a.Least, b.Least)
	of := func(s Sample) Estimate {
		if s.Least == s.Most {
			s.Least, s.Most = s.Least-spread, s.Most+spread
		}
		return OfMean(s)
	}
	return of(a), of(b)
}

// studentT returns how many standard errors a 95% interval reaches, given the degrees of freedom.
func studentT(freedom float64) float64 {
	const asGoodAsNormal = 100_000
	if freedom > asGoodAsNormal {
		return Z
	}
	x := mathext.InvRegIncBeta(freedom/2, 0.5, 0.05)
	return math.Sqrt(freedom * (1 - x) / x)
}

// scoreReach returns how far the true mean may lie toward an extreme result that is gap away from the sample's mean.
//
// If that result is commoner than it seemed, by enough to move the mean by reach, the variance becomes
// variance + reach*(gap - variance/gap) - reach². This solves for the reach that is t standard errors under that
// variance. It is Wilson's interval, for results other than 0 and 1.
func (s Sample) scoreReach(gap, t float64) float64 {
	if gap <= 0 {
		return 0
	}
	a := float64(s.Trials)/(t*t) + 1
	b := gap - s.Deviation*(s.Deviation/gap)
	return (b + math.Hypot(b, 2*math.Sqrt(a)*s.Deviation)) / (2 * a)
}
