package workbench

import (
	"math"
	"math/rand/v2"
	"slices"
)

// A market is the purchases that help in a fight. Their median log-odds for a point is the going rate.
type market struct {
	helpful  []measurement
	isSample bool // some purchases were left untried
	// scales say what share of its log-odds in duels a purchase keeps in other lineups.
	scales map[lineup]Estimate
}

// without leaves out a stat or trait, so that it does not set its own price.
func (m market) without(c candidate) market {
	m.helpful = slices.DeleteFunc(slices.Clone(m.helpful), func(other measurement) bool { return other.sameThing(c) })
	return m
}

// tooSmall reports whether it has too few purchases for a firm verdict.
func (m market) tooSmall() bool { return len(m.helpful) < 3 }

func (m market) goingRate() *GoingRate {
	if len(m.helpful) == 0 {
		return nil
	}
	rates := m.rates(noNoise)
	winRate := func(q float64) float64 { return 1 / (1 + math.Exp(-quantile(rates, q))) }
	rate := &GoingRate{WinRate: winRate(0.5), LowerQuartile: winRate(0.25), UpperQuartile: winRate(0.75), TooFew: m.tooSmall()}
	for _, purchase := range m.helpful {
		rate.From = append(rate.From, purchase.label)
	}
	return rate
}

// rates returns each purchase's log-odds for a point, sorted. noise gives the standard errors by which to shift each score.
func (m market) rates(noise func() float64) []float64 {
	const least = 1e-3 // keeps a rate above zero, whatever the noise
	rates := make([]float64, len(m.helpful))
	for i, purchase := range m.helpful {
		score, standardError := purchase.score()
		rates[i] = max(logOdds(score+standardError*noise()), least) / purchase.price()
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

// resampled returns another market that might have been sampled from the same rules.
func (m market) resampled(random *rand.Rand) market {
	drawn := make([]measurement, len(m.helpful))
	for i := range drawn {
		drawn[i] = m.helpful[random.IntN(len(m.helpful))]
	}
	return market{helpful: drawn}
}

// leastScale keeps a scale above zero, whatever the noise.
const leastScale = 0.1

// scaleIn returns a lineup's scale or, if that has not been measured, a guess with a wide interval.
func (m market) scaleIn(kind lineup) Estimate {
	if kind != team && kind != mob {
		return exactly(1)
	}
	if scale, isMeasured := m.scales[kind]; isMeasured {
		return scale
	}
	return Estimate{Value: 0.5, Low: 0.2, High: 1}
}

// worth returns what a purchase's log-odds cost at the going rate. The interval is a bootstrap: every score is redrawn
// within its error, and the market too if it is only a sample.
func (m market) worth(purchase measurement) Estimate {
	const redraws = 2000
	scale := m.scaleIn(purchase.lineup)
	winRate := purchase.winRate()
	random := rand.New(rand.NewPCG(1, 1))
	worths := make([]float64, redraws)
	for i := range worths {
		drawn := m
		if m.isSample {
			drawn = m.resampled(random)
		}
		score := winRate.shifted(random.NormFloat64())
		worths[i] = logOdds(score) / quantile(drawn.rates(random.NormFloat64), 0.5)
		if scale != exactly(1) {
			worths[i] /= max(scale.shifted(random.NormFloat64()), leastScale)
		}
	}
	slices.Sort(worths)
	worth := logOdds(winRate.Value) / quantile(m.rates(noNoise), 0.5) / max(scale.Value, leastScale)
	return Estimate{Value: worth, Low: min(worth, quantile(worths, 0.025)), High: max(worth, quantile(worths, 0.975))}
}
