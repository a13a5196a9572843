package search

import (
	"cmp"
	"math"
	"math/bits"
	"slices"
)

// A mean is of some numbers.
type mean struct {
	count        int
	sum, squares float64
}

func (m *mean) add(x float64) {
	m.count++
	m.sum += x
	m.squares += x * x
}

func (m mean) value() float64 { return m.sum / float64(max(m.count, 1)) }

// standardError takes the true mean to be 0. So it is not 0 when all the numbers are alike, unless they are 0 too.
func (m mean) standardError() float64 { return math.Sqrt(m.squares) / float64(max(m.count, 1)) }

// exceeds reports whether the mean is more than so many standard errors above 0.
func (m mean) exceeds(standardErrors float64) bool {
	return m.value() > standardErrors*m.standardError()
}

// An entrant is a change, with what it has gained over the plan so far, fight for fight.
type entrant struct {
	change
	bout        *bout
	score, wins mean
	hasWon      bool // it, or the plan, has won a fight
}

// promise is a hopeful guess at the gain. A change that does much is worth more fights than one that does nothing.
func (e *entrant) promise() float64 {
	const costOfCondition = 0.004 // of two that do alike, the plainer goes on
	promise := e.score.value() + e.score.standardError()/2
	for _, t := range e.add {
		promise -= costOfCondition * float64(len(t.when))
	}
	return promise
}

func (l *learner) enter(c change) *entrant {
	return &entrant{change: c, bout: l.bout(l.plan.with(c))}
}

// compare plays more fights with each change and without, on the same seeds.
func (l *learner) compare(fights int, entrants ...*entrant) {
	usual := l.bout(l.plan)
	bouts := []*bout{usual}
	for _, e := range entrants {
		bouts = append(bouts, e.bout)
	}
	if !l.play(fights, bouts...) {
		return
	}
	if usual.fault != nil {
		l.stopAt(usual.fault)
		return
	}
	for _, e := range entrants {
		l.warnOfFault(e)
		for i, changed := range e.bout.outcomes {
			e.score.add(changed.score - usual.outcomes[i].score)
			e.wins.add(count(changed.isWon) - count(usual.outcomes[i].isWon))
			e.hasWon = e.hasWon || changed.isWon || usual.outcomes[i].isWon
		}
	}
}

func count(happened bool) float64 {
	if happened {
		return 1
	}
	return 0
}

// race ranks changes, the best first, in about so many turns. After each stage the worse half drops out, which is known
// as sequential halving. If there are too many to try, it leaves out the last.
func (l *learner) race(changes []change, turns, finalists int) []*entrant {
	const fewestFights, fightsToShowEffect, mostFightsEach = 6, 24, 100
	fights := min(l.fightsIn(turns), mostFightsEach*(len(changes)+1))
	changes = changes[:min(len(changes), max(fights/(3*fewestFights), finalists))]
	var running, dropped []*entrant
	for _, c := range changes {
		running = append(running, l.enter(c))
	}
	stages := max(bits.Len(uint(len(running)/finalists)), 1)
	for stage := 0; stage < stages && len(running) > 0 && l.goesOn(); stage++ {
		l.compare(max(fights/stages/(len(running)+1), fewestFights), running...)
		running = slices.DeleteFunc(running, func(e *entrant) bool {
			return e.bout.fault != nil || e.score.count >= fightsToShowEffect && e.score.squares == 0
		})
		slices.SortStableFunc(running, func(a, b *entrant) int { return cmp.Compare(b.promise(), a.promise()) })
		kept := min(len(running), max((len(running)+1)/2, finalists))
		dropped = slices.Concat(running[kept:], dropped)
		running = running[:kept]
	}
	return slices.Concat(running, dropped)
}

// isClearGain tries a change on fresh seeds, since the winner of a race owes something to luck. It stops as soon as
// the gain is clear, or is unlikely to become so within so many turns.
func (l *learner) isClearGain(c change, turns int) bool {
	const firstFights, standardErrors, smallestGain = 32, 3.0, 0.01
	const mostFights = 2048
	e := l.enter(c)
	most := min(max(l.fightsIn(turns)/2, 2*firstFights), mostFights)
	for fights := firstFights; e.score.count < most && l.goesOn(); fights = e.score.count {
		l.compare(min(fights, most-e.score.count), e)
		if e.bout.fault != nil || l.err != nil {
			return false
		}
		// A side that never wins can only come closer, which may be a step on the way.
		winsMore := e.wins.exceeds(standardErrors/2) || !e.hasWon && e.score.count >= 4*firstFights
		if winsMore && (e.score.exceeds(standardErrors) || e.wins.exceeds(standardErrors)) {
			return true
		}
		atBest := e.score.value() + 1.5*e.score.standardError()
		needed := standardErrors * e.score.standardError() * math.Sqrt(float64(e.score.count)/float64(most))
		if e.score.count > firstFights && atBest < max(needed, smallestGain) || atBest < 0 {
			return false
		}
	}
	return false
}
