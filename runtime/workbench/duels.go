package workbench

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync"

	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/runtime"
)

// sideOrders is two: the buyer as the first side, and as the second. Fighting in both, on the same seeds, cancels any
// edge of going first.
const sideOrders = 2

// A batch is some fights in each order of the sides. Its number gives it seeds of its own.
type batch struct{ number, fights int }

// pilot is the first batch. It shows whether a purchase does anything, before more fights are spent on it.
var pilot = batch{fights: 16}

// batchesOf splits fights so that there is a chance to stop after the pilot, a quarter and a half.
func batchesOf(fights int) []batch {
	done := min(pilot.fights, fights)
	batches := []batch{{fights: done}}
	for _, total := range []int{fights / 4, fights / 2, fights} {
		if total > done {
			batches = append(batches, batch{number: len(batches), fights: total - done})
			done = total
		}
	}
	return batches
}

// measure tries a candidate on every subject at once, in about so many fights in all.
//
// If enough is not nil, it only screens the candidate: a subject stops if it is free or the pilot shows no effect,
// and all of them stop once enough holds.
func (a *appraiser) measure(ctx context.Context, c candidate, fights int, enough func(measurement) bool) measurement {
	screening := enough != nil
	rules, tallies, err := a.buy(ctx, c, screening)
	if err != nil {
		return measurement{candidate: c, err: err}
	}
	var m measurement
	fightsEach := 1 + (fights-1)/(sideOrders*len(a.subjects))
	for _, next := range batchesOf(fightsEach) {
		mayStop := screening && next.number != pilot.number
		var duels sync.WaitGroup
		for s, t := range tallies {
			if t.err == nil && (t.cameIntoPlay || !mayStop) {
				duels.Go(func() { a.duel(ctx, rules, s, next, t) })
			}
		}
		duels.Wait()
		m = a.combine(c, tallies)
		if m.err != nil || len(m.tallies) == 0 || mayStop && enough(m) {
			break
		}
	}
	return m
}

// combine makes one measurement of the subjects' tallies. It has an error if a fight failed, or if every subject had one.
func (a *appraiser) combine(c candidate, tallies map[*subject]*tally) measurement {
	m := measurement{candidate: c}
	failures := 0
	var worst error // a failed fight before any other error, and alreadyHeld last
	for _, s := range a.subjects {
		t, tried := tallies[s]
		if !tried {
			continue
		}
		if t.err == nil {
			m.tallies = append(m.tallies, *t)
			continue
		}
		failures++
		if worst == nil || errors.Is(worst, alreadyHeld) || isTrialError(t.err) {
			worst = t.err
		}
	}
	if failures == len(a.subjects) || isTrialError(worst) {
		m.err = worst
	}
	return m
}

func isTrialError(err error) bool {
	_, is := errors.AsType[*runtime.TrialError](err)
	return is
}

// duel adds a batch of fights between a subject's buyer and twin to a tally.
func (a *appraiser) duel(ctx context.Context, rules *runtime.Ruleset, s *subject, next batch, t *tally) {
	var control runtime.Simulation
	if !t.cameIntoPlay {
		control, t.err = a.controlFights(ctx, s, next)
		if t.err != nil {
			return
		}
	}
	game := rules.NewGame(runtime.Options{})
	for buyerSide := range sideOrders {
		result, err := s.simulate(ctx, game, buyerSide, next)
		if err != nil {
			t.err = err
			return
		}
		t.fights += next.fights
		t.draws += result.Draws.Count
		t.wins += float64(result.Draws.Count) / 2
		if buyerSide < len(result.Sides) {
			t.wins += float64(result.Sides[buyerSide].Wins.Count)
		}
		t.cameIntoPlay = t.cameIntoPlay || !wentAlike(result, control)
	}
}

// controlFights returns how a batch goes when nothing is bought.
func (a *appraiser) controlFights(ctx context.Context, s *subject, b batch) (runtime.Simulation, error) {
	if known, ok := s.controls[b]; ok {
		return known, nil
	}
	control, err := s.simulate(ctx, a.control.NewGame(runtime.Options{}), 0, b)
	if err == nil {
		s.controls[b] = control
	}
	return control, err
}

func (s *subject) simulate(ctx context.Context, game *runtime.Game, buyerSide int, b batch) (runtime.Simulation, error) {
	sides := []string{s.twin, s.twin}
	sides[buyerSide] = s.buyer
	trials := runtime.Trials{Count: b.fights, Seed: s.seed + uint64(b.number)<<48}
	result, err := game.SimulateSides(ctx, sides, trials)
	if failure, ok := errors.AsType[*runtime.TrialError](err); ok {
		failure.Err = s.explainFault(diag.All(failure.Err)[0])
	}
	return result, cmp.Or(err, ctx.Err())
}

// explainFault says whose fight a fault was in.
func (s *subject) explainFault(fault *diag.Diagnostic) *diag.Diagnostic {
	explained := *fault
	explained.Related = slices.Clone(fault.Related)
	return explained.WithNote(diag.Pos{}, "in a fight between two copies of %s", s.sheet.Name)
}

// wentAlike reports whether two simulations are the same in all but names.
func wentAlike(a, b runtime.Simulation) bool {
	sameSide := func(x, y runtime.SideRecord) bool { return x.Wins == y.Wins }
	sameUnit := func(x, y runtime.UnitRecord) bool { return x.Dealt == y.Dealt && x.Taken == y.Taken && x.Out == y.Out }
	return slices.Equal(a.Rounds, b.Rounds) && slices.EqualFunc(a.Sides, b.Sides, sameSide) && slices.EqualFunc(a.Units, b.Units, sameUnit)
}
