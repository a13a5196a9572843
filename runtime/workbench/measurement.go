package workbench

import (
	"math"
	"slices"

	"github.com/cowl-lang/cowl/runtime"
	"github.com/cowl-lang/cowl/runtime/internal/search"
)

// A tally is how one subject's buyer did against their twin.
type tally struct {
	name         string // of the subject
	price        float64
	fights       int
	draws        int
	wins         float64  // a draw counts half
	cameIntoPlay bool     // some fight went otherwise than it does without the purchase
	tactics      []string // that the buyer found for it
	err          error

	plan *search.Plan
	game *runtime.Game // that its fights are played in
}

func (t tally) score() float64 { return t.wins / float64(t.fights) }

func (t tally) drawRate() float64 { return float64(t.draws) / float64(t.fights) }

func (t tally) winRate() Estimate {
	score := t.score()
	if !t.cameIntoPlay {
		// It changed no fight, but may yet decide a few either way. The two orders of the sides share their seeds.
		unseen := EstimateRate(runtime.Rate{Of: t.fights / sideOrders}).High
		return Estimate{Value: score, Low: score * (1 - unseen), High: score + (1-score)*unseen}
	}
	// An odd number of draws leaves half a win.
	fewer := EstimateRate(runtime.Rate{Count: int(math.Floor(t.wins)), Of: t.fights})
	more := EstimateRate(runtime.Rate{Count: int(math.Ceil(t.wins)), Of: t.fights})
	return Estimate{Value: score, Low: fewer.Low, High: more.High}
}

// variance is that of the score. Two wins and two losses are added, so that a clean sweep still has some.
func (t tally) variance() float64 {
	if !t.cameIntoPlay {
		return 0
	}
	n := float64(t.fights)
	p := (t.wins + 2) / (n + 4)
	return p * (1 - p) / n
}

// A measurement is how a candidate did on all the subjects who could buy it.
type measurement struct {
	trial
	tallies []tally
	err     error
}

func (m measurement) mean(of func(tally) float64) float64 {
	sum := 0.0
	for _, t := range m.tallies {
		sum += of(t)
	}
	return sum / float64(max(len(m.tallies), 1))
}

func (m measurement) price() float64 { return m.mean(func(t tally) float64 { return t.price }) }

func (m measurement) cameIntoPlay() bool {
	return slices.ContainsFunc(m.tallies, func(t tally) bool { return t.cameIntoPlay })
}

func (m measurement) fights() int {
	fights := 0
	for _, t := range m.tallies {
		fights += t.fights
	}
	return fights
}

// score returns the share of fights won against a twin.
func (m measurement) score() (score, standardError float64) {
	return m.mean(tally.score), math.Sqrt(m.mean(tally.variance) / float64(len(m.tallies)))
}

// winRate returns the score with its interval, which leans away from 0 and 1 as a standard error cannot.
func (m measurement) winRate() Estimate {
	rates := make([]Estimate, len(m.tallies))
	for i, t := range m.tallies {
		rates[i] = t.winRate()
	}
	return average(rates)
}

// lopsided is the score past which twins are too ill matched to tell one great advantage from another.
const lopsided = 0.99

// logOdds puts a score on the scale where advantages roughly add up.
func logOdds(score float64) float64 {
	score = min(max(score, 1-lopsided), lopsided)
	return math.Log(score / (1 - score))
}

// settled reports whether its log-odds are known to about a fifth either way, which is enough for a ranking or a rate.
func (m measurement) settled() bool {
	score, standardError := m.score()
	return logOdds(score+2*standardError)-logOdds(score-2*standardError) < 0.4*math.Abs(logOdds(score))
}

// settledOrUseless also holds for what is not even ahead, which more fights would seldom bring into the going rate.
func (m measurement) settledOrUseless() bool { return m.settled() || m.mean(tally.score) <= 0.5 }

// helps reports whether it has a price, and wins more fights than chance explains. The bar is high, since many are tried.
func (m measurement) helps() bool {
	if m.err != nil || m.price() <= 0 || !m.cameIntoPlay() {
		return false
	}
	const standardErrors = 2.5
	score, standardError := m.score()
	return score-0.5 > standardErrors*standardError
}
