package appraise

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/cowl-lang/cowl/cmd/cowl/internal/estimate"
	"github.com/cowl-lang/cowl/runtime"
)

// A measurement is how a purchase did on all the testers who could buy it.
type measurement struct {
	purchase
	bouts []bout
	err   error
}

func (m measurement) mean(of func(bout) float64) (mean float64) {
	for _, b := range m.bouts {
		mean += of(b)
	}
	return mean / float64(max(len(m.bouts), 1))
}

func (m measurement) price() float64 { return m.mean(func(b bout) float64 { return b.price }) }

func (m measurement) idle() bool {
	return !slices.ContainsFunc(m.bouts, func(b bout) bool { return b.active })
}

func (m measurement) fights() (fights int) {
	for _, b := range m.bouts {
		fights += b.fights
	}
	return fights
}

// score returns the share of fights won against a twin. Two wins and two losses are added in working out the error, so
// that a clean sweep still has one.
func (m measurement) score() (score, standardError float64) {
	variance := m.mean(func(b bout) float64 {
		if !b.active {
			return 0
		}
		n := float64(b.fights)
		p := (b.wins + 2) / (n + 4)
		return p * (1 - p) / n
	})
	return m.mean(bout.score), math.Sqrt(variance / float64(len(m.bouts)))
}

// winRate returns the score with its interval, which leans away from 0 and 1 as a standard error cannot.
func (m measurement) winRate() estimate.Estimate {
	rates := make([]estimate.Estimate, len(m.bouts))
	for i, b := range m.bouts {
		rates[i] = b.winRate()
	}
	return estimate.Average(rates)
}

func (b bout) winRate() estimate.Estimate {
	if !b.active {
		// It changed no fight, but may yet decide a few either way.
		unseen := estimate.OfRate(runtime.Rate{Of: b.fights / seats}).High // the seats share their seeds
		return estimate.Estimate{Value: b.score(), Low: b.score() * (1 - unseen), High: b.score() + (1-b.score())*unseen}
	}
	// An odd number of draws leaves half a win.
	fewer := estimate.OfRate(runtime.Rate{Count: int(math.Floor(b.wins)), Of: b.fights})
	more := estimate.OfRate(runtime.Rate{Count: int(math.Ceil(b.wins)), Of: b.fights})
	return estimate.Estimate{Value: b.score(), Low: fewer.Low, High: more.High}
}

// lopsided is the score past which twins are too ill matched to tell one great advantage from another.
const lopsided = 0.99

// edge turns a score into log-odds, on which scale advantages roughly add up.
func edge(score float64) float64 {
	score = min(max(score, 1-lopsided), lopsided)
	return math.Log(score / (1 - score))
}

// settled reports whether its edge is known to about a fifth either way, which is enough for a ranking or a rate.
func (m measurement) settled() bool {
	score, standardError := m.score()
	return edge(score+2*standardError)-edge(score-2*standardError) < 0.4*math.Abs(edge(score))
}

// settledOrUseless also holds for what is not even ahead, which more fights would seldom bring into the going rate.
func (m measurement) settledOrUseless() bool { return m.settled() || m.mean(bout.score) <= 0.5 }

// helps reports whether it has a price, and wins more fights than chance explains. The bar is high, since many are tried.
func (m measurement) helps() bool {
	if m.err != nil || m.price() <= 0 {
		return false
	}
	const standardErrors = 2.5
	score, standardError := m.score()
	return !m.idle() && score-0.5 > standardErrors*standardError
}

// A market is the purchases that help in a fight. Their median edge for a point is the going rate.
type market []measurement

// without leaves out a trait, so that it does not set its own price.
func (mk market) without(p purchase) market {
	return slices.DeleteFunc(slices.Clone(mk), func(m measurement) bool { return m.sameThing(p) })
}

// rates returns each purchase's edge for a point, in order. noise gives the standard errors by which to shift each score.
func (mk market) rates(noise func() float64) []float64 {
	const least = 1e-3
	rates := make([]float64, len(mk))
	for i, m := range mk {
		score, standardError := m.score()
		rates[i] = max(edge(score+standardError*noise()), least) / m.price()
	}
	slices.Sort(rates)
	return rates
}

func noNoise() float64 { return 0 }

func quantile(sorted []float64, q float64) float64 {
	place := q * float64(len(sorted)-1)
	below, above := sorted[int(math.Floor(place))], sorted[int(math.Ceil(place))]
	return below + (above-below)*(place-math.Floor(place))
}

// redrawn returns another market that might have been sampled from the same rules.
func (mk market) redrawn(random *rand.Rand) market {
	other := make(market, len(mk))
	for i := range other {
		other[i] = mk[random.IntN(len(mk))]
	}
	return other
}

// worth returns what a purchase's edge costs at the going rate. The interval comes of redrawing every score within its
// error, and the market too if it is only a sample of what helps.
func (mk market) worth(m measurement, sampled bool) estimate.Estimate {
	const redraws = 2000
	score := m.winRate()
	random, worths := rand.New(rand.NewPCG(1, 1)), make([]float64, redraws)
	for i := range worths {
		other := mk
		if sampled {
			other = mk.redrawn(random)
		}
		worths[i] = edge(score.Shifted(random.NormFloat64())) / quantile(other.rates(random.NormFloat64), 0.5)
	}
	slices.Sort(worths)
	worth := edge(score.Value) / quantile(mk.rates(noNoise), 0.5)
	return estimate.Estimate{Value: worth, Low: min(worth, quantile(worths, 0.025)), High: max(worth, quantile(worths, 0.975))}
}

// The verdicts.
const (
	Bargain = "bargain"
	Fair    = "fair"
	RipOff  = "rip-off"
	Unclear = "unclear"
	perhaps = "perhaps a "
	Idle    = "never came into play"
	NoRate  = "no going rate"
)

// verdictOn calls a price fair if the worth is from half of it to double, and wrong only if the whole interval is outside that.
func verdictOn(price float64, worth estimate.Estimate, offScale bool) string {
	least, most := min(price/2, price*2), max(price/2, price*2)
	if price == 0 {
		least, most = -0.5, 0.5
	}
	switch {
	case offScale && (worth.Value > 0 && worth.Value <= most || worth.Value < 0 && worth.Value >= least):
		return Unclear // the truth may lie anywhere beyond it
	case worth.Low > most:
		return Bargain
	case worth.High < least:
		return RipOff
	case worth.Value > most:
		return perhaps + Bargain
	case worth.Value < least:
		return perhaps + RipOff
	}
	return Fair
}
