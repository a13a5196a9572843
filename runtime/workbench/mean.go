package workbench

import (
	"math"
	"slices"

	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime"
)

// EstimateMean returns the mean of a distribution that came from so many trials or, if trials is 0, of exact odds.
// It has no interval if all the trials agree. ok is false unless every outcome is a number that a float can hold.
func EstimateMean(d runtime.Distribution, trials int) (mean Estimate, ok bool) {
	s, ok := summarize(d, trials)
	if !ok || trials == 0 {
		return exactly(s.mean), ok
	}
	return s.estimate(), true
}

// A summary sums up the numbers that some trials gave.
type summary struct {
	trials      int
	mean        float64
	deviation   float64 // of the trials themselves, with no allowance for there being few
	least, most float64
}

func summarize(d runtime.Distribution, trials int) (s summary, ok bool) {
	mean, deviation, ok := d.Moments()
	if !ok || !allOfKind(d, value.KindNumber) || math.IsInf(deviation, 0) || math.IsNaN(deviation) {
		return summary{}, false
	}
	least, _ := d.Outcomes[0].Value.AsFloat()
	most, _ := d.Outcomes[len(d.Outcomes)-1].Value.AsFloat()
	return summary{trials: trials, mean: mean, deviation: deviation, least: least, most: most}, true
}

func allOfKind(d runtime.Distribution, kind value.Kind) bool {
	return !slices.ContainsFunc(d.Outcomes, func(o runtime.Outcome) bool { return o.Value.Kind() != kind })
}

// summarizeRounds sums up the lengths of a simulation's fights.
func summarizeRounds(simulation runtime.Simulation) summary {
	s := summary{trials: simulation.Trials, mean: simulation.MeanRounds(), least: math.Inf(1)}
	squares := 0.0
	for rounds, fights := range simulation.Rounds {
		if fights > 0 {
			length := float64(rounds)
			squares += (length - s.mean) * (length - s.mean) * float64(fights)
			s.least = min(s.least, length)
			s.most = length
		}
	}
	s.deviation = math.Sqrt(squares / float64(max(s.trials, 1)))
	return s
}

// estimate returns the mean that the trials point to. Its interval is unbounded if they all agree, since they then
// say nothing of how far off a rarer result may be.
//
// Student's interval allows for few trials, but falls short on the side of a long tail or a rare result. A score
// interval allows for those, given how far the results can go, which is taken to be Student's margin past any that was
// seen. Each end is the further of the two.
func (s summary) estimate() Estimate {
	if s.trials < 2 || s.least >= s.most {
		return Estimate{s.mean, math.Inf(-1), math.Inf(1)}
	}
	freedom := s.trials - 1
	t := studentT(freedom)
	studentMargin := t * s.deviation / math.Sqrt(float64(freedom))
	marginToward := func(extreme float64) float64 {
		return max(studentMargin, s.scoreMargin(math.Abs(extreme-s.mean)+studentMargin, t))
	}
	return Estimate{s.mean, s.mean - marginToward(s.least), s.mean + marginToward(s.most)}
}

// estimateBoth estimates two means that are to be compared. One whose trials all agree is allowed rarer results as
// far off as any in the other.
func estimateBoth(a, b summary) (Estimate, Estimate) {
	spread := max(a.most, b.most) - min(a.least, b.least)
	estimate := func(s summary) Estimate {
		if s.least == s.most {
			s.least -= spread
			s.most += spread
		}
		return s.estimate()
	}
	return estimate(a), estimate(b)
}

// scoreMargin returns how far the true mean may lie toward an extreme result that is gap away from the trials' mean.
//
// If that result is commoner than it seemed, by enough to move the mean by margin, the variance becomes
// variance + margin*(gap - variance/gap) - margin². This solves for the margin that is t standard errors under that
// variance. It is Wilson's interval, for results other than 0 and 1.
func (s summary) scoreMargin(gap, t float64) float64 {
	if gap <= 0 {
		return 0
	}
	a := float64(s.trials)/(t*t) + 1
	b := gap - s.deviation*(s.deviation/gap)
	return (b + math.Hypot(b, 2*math.Sqrt(a)*s.deviation)) / (2 * a)
}

// studentTable is Student's t for a 95% interval, at 1 to 30 degrees of freedom.
var studentTable = []float64{
	12.7062047, 4.3026527, 3.1824463, 2.7764451, 2.5705818, 2.4469119,
	2.3646243, 2.3060041, 2.2621572, 2.2281389, 2.2009852, 2.1788128,
	2.1603687, 2.1447867, 2.1314495, 2.1199053, 2.1098156, 2.1009220,
	2.0930241, 2.0859634, 2.0796138, 2.0738731, 2.0686576, 2.0638986,
	2.0595386, 2.0555294, 2.0518305, 2.0484071, 2.0452296, 2.0422725,
}

// studentT returns how many standard errors a 95% interval reaches, given the degrees of freedom.
// Past the table it uses the Cornish-Fisher series, which is then right to seven places.
func studentT(freedom int) float64 {
	if freedom <= len(studentTable) {
		return studentTable[freedom-1]
	}
	const (
		z  = z95
		zz = z * z
		g1 = (zz + 1) * z / 4
		g2 = ((5*zz+16)*zz + 3) * z / 96
		g3 = (((3*zz+19)*zz+17)*zz - 15) * z / 384
		g4 = ((((79*zz+776)*zz+1482)*zz-1920)*zz - 945) * z / 92160
	)
	n := float64(freedom)
	return z + (g1+(g2+(g3+g4/n)/n)/n)/n
}
