package minmax

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/runtime"
	"github.com/cowl-lang/cowl/runtime/internal/bridge"
	"github.com/cowl-lang/cowl/runtime/internal/fight"
)

// A series is an endless list of fights. Every build meets the same opponent, from the same side and with the same seed,
// in the fight of one number.
type series struct {
	firstSeed  uint64
	opponents  []string // in the order that they are met
	mostRounds int
}

// fightsEach is how many fights in a row are with one opponent. The first of them is the slowest.
const fightsEach = 4

// matchup returns the place of a fight's opponent, and which of the two sides the build is.
func (in series) matchup(number int) (opponent, side int) {
	return number / fightsEach % len(in.opponents), number % 2
}

func (in series) sides(name string, number int) [2]string {
	opponent, side := in.matchup(number)
	sides := [2]string{in.opponents[opponent], in.opponents[opponent]}
	sides[side] = name
	return sides
}

// evenly rounds a number of fights up, so that each opponent is met equally often from each side.
func (in series) evenly(fights int) int {
	cycle := fightsEach * len(in.opponents)
	return (fights + cycle - 1) / cycle * cycle
}

// winsByOpponent sorts a record of the series by opponent.
func (in series) winsByOpponent(c *contender) []runtime.Rate {
	wins := make([]runtime.Rate, len(in.opponents))
	for number, r := range c.results {
		opponent, _ := in.matchup(number)
		wins[opponent].Of++
		if r.won {
			wins[opponent].Count++
		}
	}
	return wins
}

// A result is how one fight went for a build.
type result struct {
	turns     int
	score     float64
	won, drew bool
	rounds    int
	fault     error
}

// Winning counts most. The rest tells apart builds that nearly always win, or nearly always lose.
const (
	healthWeight = 0.25
	speedWeight  = 0.1
	worstScore   = -healthWeight - speedWeight
)

func resultOf(outcome fight.Outcome, side int) result {
	r := result{won: outcome.Winner == side, drew: outcome.Winner < 0, rounds: outcome.Rounds, turns: outcome.Turns}
	lead := 0.0
	if len(outcome.Health) == 2 {
		lead = outcome.Health[side] - outcome.Health[1-side]
	}
	r.score = healthWeight * lead
	speed := speedWeight / float64(max(outcome.Rounds, 1))
	switch {
	case outcome.IsUnfinished:
		r.score += max(lead, 0) // in place of its chance to win in the end
	case r.won:
		r.score += 1 + speed
	case !r.drew:
		r.score -= speed
	}
	return r
}

// A contender is a build and its record, from the start of one series.
type contender struct {
	build   build
	isLegal bool
	results []result
}

func contendersOf(builds ...build) []*contender {
	contenders := make([]*contender, len(builds))
	for i, b := range builds {
		contenders[i] = &contender{build: b}
	}
	return contenders
}

// mean returns its average score in its first so many fights.
func (c *contender) mean(fights int) float64 {
	if len(c.results) == 0 {
		return worstScore
	}
	results := c.results[:min(fights, len(c.results))]
	total := 0.0
	for _, r := range results {
		total += r.score
	}
	return total / float64(len(results))
}

// merit is its mean less a standard error, so that a short lucky record does not outrank a long good one.
func (c *contender) merit() float64 {
	const leastVariance = 0.02
	fights := float64(max(len(c.results), 1))
	mean := c.mean(len(c.results))
	variance := leastVariance
	for _, r := range c.results {
		variance += (r.score - mean) * (r.score - mean) / fights
	}
	return mean - math.Sqrt(variance/fights)
}

func (c *contender) hasFaulted() bool {
	return slices.ContainsFunc(c.results, func(r result) bool { return r.fault != nil })
}

// foughtAlike reports whether two contenders' first so many fights all went the same way.
func foughtAlike(a, b *contender, fights int) bool {
	sameScore := func(x, y result) bool { return x.score == y.score }
	return min(len(a.results), len(b.results)) >= fights && slices.EqualFunc(a.results[:fights], b.results[:fights], sameScore)
}

// rankBy sorts items from the highest figure to the lowest.
func rankBy[T comparable](items []T, figure func(T) float64) {
	figures := map[T]float64{}
	for _, item := range items {
		figures[item] = figure(item)
	}
	slices.SortStableFunc(items, func(x, y T) int { return cmp.Compare(figures[y], figures[x]) })
}

// A task is a run of one contender's fights, which one worker plays.
type task struct {
	contender *contender
	sheet     declared
	first     int
	results   []result
}

const (
	fightsPerTask = 64
	// mostFaults is how many of a task's fights may fail in a row before the rest are taken to fail too.
	mostFaults = 4
)

// fight brings each contender's record up to a number of fights. If ctx is canceled, it changes no record.
func (s *search) fight(ctx context.Context, contenders []*contender, in series, fights int) {
	contenders = slices.DeleteFunc(slices.Clone(contenders), func(c *contender) bool { return len(c.results) >= fights })
	var builds []build
	for _, c := range contenders {
		builds = append(builds, c.build)
	}
	var tasks []task
	for i, sheet := range s.declare(ctx, builds) {
		tasks = append(tasks, tasksOf(contenders[i], sheet, fights)...)
	}
	s.playAll(ctx, tasks, in)
}

func tasksOf(c *contender, sheet declared, fights int) []task {
	var tasks []task
	for first := len(c.results); first < fights; first += fightsPerTask {
		tasks = append(tasks, task{c, sheet, first, make([]result, min(fightsPerTask, fights-first))})
	}
	return tasks
}

// playAll shares tasks among the workers, and then adds their results to the records.
func (s *search) playAll(ctx context.Context, tasks []task, in series) {
	var next atomic.Int64
	var workers sync.WaitGroup
	for range min(s.Workers, len(tasks)) {
		workers.Go(func() {
			var w worker
			for i := int(next.Add(1)) - 1; i < len(tasks) && ctx.Err() == nil; i = int(next.Add(1)) - 1 {
				s.play(ctx, tasks[i], in, &w)
			}
		})
	}
	workers.Wait()
	if ctx.Err() != nil {
		return
	}
	for _, t := range tasks {
		t.contender.results = append(t.contender.results, t.results...)
		s.fights += len(t.results)
		for _, r := range t.results {
			s.turns += r.turns
		}
		if t.contender.isLegal {
			s.noteFaults(t, in)
		}
	}
}

// A worker keeps its game from one task to the next, which spares it compiling the rules again.
type worker struct {
	rules   *runtime.Ruleset
	fighter bridge.Fighter
	last    *contender
	fights  int
}

// prepare starts a new game for other rules, and now and then between builds, since a game specialises only so much code.
func (w *worker) prepare(t task) {
	const fightsPerGame = 512
	if w.rules != t.sheet.rules || w.last != t.contender && w.fights >= fightsPerGame {
		*w = worker{rules: t.sheet.rules, fighter: engine.NewFighter(t.sheet.rules)}
	}
	w.last = t.contender
	w.fights += len(t.results)
}

// play fills in a task's results. A fight that fails counts as the worst of losses.
func (s *search) play(ctx context.Context, t task, in series, w *worker) {
	fault := t.sheet.err
	inARow := 0
	if fault != nil {
		inARow = mostFaults
	} else {
		w.prepare(t)
	}
	for i := range t.results {
		if inARow < mostFaults {
			number := t.first + i
			outcome, err := w.fighter(ctx, in.sides(t.sheet.name, number), in.firstSeed+uint64(number), in.mostRounds)
			if err == nil {
				_, side := in.matchup(number)
				t.results[i] = resultOf(outcome, side)
				inARow = 0
				continue
			}
			fault = err
			inARow++
		}
		t.results[i] = result{score: worstScore, fault: fault}
	}
}

// A failure is a fight in which the rules met a fault.
type failure struct {
	build  build
	number int
	in     series
	*runtime.TrialError
}

// noteFaults keeps one fight for each place at which the rules fail: that of the simplest build.
func (s *search) noteFaults(t task, in series) {
	for _, r := range t.results {
		trial, failed := errors.AsType[*runtime.TrialError](r.fault)
		if !failed {
			continue
		}
		found := failure{t.contender.build, int(trial.Seed - in.firstSeed), in, trial}
		known := slices.IndexFunc(s.failures, func(f failure) bool { return isSameFault(f.Err, trial.Err) })
		switch {
		case known < 0:
			s.failures = append(s.failures, found)
		case len(found.build) < len(s.failures[known].build):
			s.failures[known] = found
		}
	}
}

func isSameFault(a, b error) bool {
	x, y := diag.All(a)[0], diag.All(b)[0]
	// Where a limit is met is a matter of luck.
	return x.Code == y.Code && (x.Code == diag.Limit || x.Pos == y.Pos)
}
