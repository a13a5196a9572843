package workbench

import (
	"cmp"
	"context"
	"errors"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/runtime"
	"github.com/cowl-lang/cowl/runtime/internal/search"
)

// sideOrders is two: the buyer as the first side, and as the second. Fighting in both, on the same seeds, cancels any
// edge of going first.
const sideOrders = 2

// A batch is some fights in each order of the sides. Its number gives it seeds of its own.
type batch struct {
	lineup
	number, fights int
}

// pilot is the first batch. It shows whether a purchase does anything, before more fights are spent on it.
var pilot = batch{lineup: duel, fights: 16}

// batchesOf splits fights so that there is a chance to stop after the pilot, a quarter and a half.
func batchesOf(kind lineup, fights int) []batch {
	done := min(pilot.fights, fights)
	if kind != duel {
		done = min(pilot.fights/2, fights) // each is several duels' work
	}
	batches := []batch{{lineup: kind, fights: done}}
	for _, total := range []int{fights / 4, fights / 2, fights} {
		if total > done {
			batches = append(batches, batch{kind, len(batches), total - done})
			done = total
		}
	}
	return batches
}

// A trial says how a candidate is to be measured.
type trial struct {
	candidate
	lineup
	fights   int  // about how many, for all the subjects together
	searches bool // the buyers first work out how to use it
	// duels, in another lineup, are how it did in those. A buyer who found a use for it there keeps to that.
	duels *measurement
	// enough, if it is set, stops the fights early. A subject then stops too if the pilot shows no effect.
	enough    func(measurement) bool
	skipsFree bool // a subject for whom it costs nothing is left out
}

// measure tries a candidate on every subject at once.
func (a *appraiser) measure(ctx context.Context, t trial) measurement {
	rules, tallies, err := a.buy(ctx, t.candidate, t.skipsFree)
	if err != nil {
		return measurement{trial: t, err: err}
	}
	var m measurement
	fightsEach := 1 + (t.fights-1)/(sideOrders*len(a.subjects))
	for _, next := range batchesOf(t.lineup, fightsEach) {
		mayStop := t.enough != nil && next.number != pilot.number
		var fights sync.WaitGroup
		for s, result := range tallies {
			if result.err != nil || mayStop && !result.cameIntoPlay {
				continue
			}
			fights.Go(func() {
				if result.game == nil {
					a.prepare(ctx, rules, s, t, result)
				}
				a.fight(ctx, s, next, result)
			})
		}
		fights.Wait()
		m = a.combine(t, tallies)
		mayEnd := mayStop || t.enough != nil && t.lineup != duel // a pilot in company is dear enough to go by
		if m.err != nil || len(m.tallies) == 0 || mayEnd && t.enough(m) {
			break
		}
	}
	return m
}

// prepare gives a tally the game that its fights are played in, with the tactics that its buyer finds for the purchase.
func (a *appraiser) prepare(ctx context.Context, rules *runtime.Ruleset, s *subject, t trial, result *tally) {
	const turnsPerFight, fewestTurns = 15, 20_000
	result.game = rules.NewGame(runtime.Options{})
	if !t.searches || !t.isTrait {
		return
	}
	options := search.Options{Players: search.Players{s.buyer}, Trait: t.name, Turns: max(turnsPerFight*a.options.Trials, fewestTurns)}
	if t.duels != nil && t.duels.helps() {
		options.Turns /= 3 // it has a price already, which only a large gain would change
	}
	result.plan = t.duels.planOf(s)
	if result.plan == nil {
		buyers, twins := s.sides(t.lineup)
		result.plan, result.err = engine.Search(ctx, result.game, []string{buyers, twins}, options)
		result.err = s.explained(result.err)
	}
	engine.Follow(result.game, result.plan)
	for _, tactic := range result.plan.Describe() {
		result.tactics = append(result.tactics, s.inUsersWords(tactic.Text))
	}
}

// planOf returns the use that a subject found for the purchase, or nil.
func (m *measurement) planOf(s *subject) *search.Plan {
	if m == nil {
		return nil
	}
	for _, t := range m.tallies {
		if t.name == s.sheet.Name && !t.plan.IsEmpty() {
			return t.plan.OnAnySide()
		}
	}
	return nil
}

var copyName = regexp.MustCompile(`Appraisal (Twin No\d+ Mate|Twin|Buyer|Mob) No\d+`)

// inUsersWords takes the names of the copies out of a text.
func (s *subject) inUsersWords(text string) string {
	return copyName.ReplaceAllStringFunc(text, func(name string) string {
		switch {
		case name == s.buyer:
			return s.sheet.Name
		case name == s.twin:
			return "the twin"
		case strings.HasPrefix(name, s.twin):
			return "one of the team"
		}
		return "one of the mob"
	})
}

// combine makes one measurement of the subjects' tallies. It has an error if a fight failed, or if every subject had one.
func (a *appraiser) combine(asked trial, tallies map[*subject]*tally) measurement {
	m := measurement{trial: asked}
	failures := 0
	var worst error // a failed fight before any other error, and alreadyHeld last
	for _, s := range a.subjects {
		t, tried := tallies[s]
		if !tried {
			continue
		}
		if t.err == nil {
			kept := *t
			kept.game = nil
			m.tallies = append(m.tallies, kept)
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

// fight adds a batch of fights between a subject's buyer and twin to a tally.
func (a *appraiser) fight(ctx context.Context, s *subject, next batch, t *tally) {
	if s.isSlow && next.number != pilot.number {
		next.fights = (next.fights + 1) / 2
	}
	var control runtime.Simulation
	if t.err == nil && !t.cameIntoPlay {
		control, t.err = a.controlFights(ctx, s, next)
	}
	if t.err != nil {
		return
	}
	for buyerSide := range sideOrders {
		result, err := s.simulate(ctx, t.game, buyerSide, next)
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
	if s.controlGame == nil {
		s.controlGame = a.control.NewGame(runtime.Options{})
	}
	control, err := s.simulate(ctx, s.controlGame, 0, b)
	if err == nil {
		s.controls[b] = control
	}
	return control, err
}

func (s *subject) simulate(ctx context.Context, game *runtime.Game, buyerSide int, b batch) (runtime.Simulation, error) {
	buyers, twins := s.sides(b.lineup)
	sides := []string{twins, twins}
	sides[buyerSide] = buyers
	result, err := engine.Spar(ctx, game, sides, b.fights, s.seed+uint64(b.number)<<48)
	return result, cmp.Or(s.explained(err), ctx.Err())
}

// explained says whose fight a fault was in.
func (s *subject) explained(err error) error {
	failure, failedInFight := errors.AsType[*runtime.TrialError](err)
	if !failedInFight {
		return err
	}
	fault := *diag.All(failure.Err)[0]
	fault.Related = slices.Clone(fault.Related)
	for i, note := range fault.Related {
		fault.Related[i].Message = s.inUsersWords(note.Message)
	}
	failure.Err = fault.WithNote(diag.Pos{}, "in a fight between two copies of %s", s.sheet.Name)
	return failure
}

// wentAlike reports whether two simulations are the same in all but names.
func wentAlike(a, b runtime.Simulation) bool {
	sameSide := func(x, y runtime.SideRecord) bool { return x.Wins == y.Wins }
	sameUnit := func(x, y runtime.UnitRecord) bool { return x.Dealt == y.Dealt && x.Taken == y.Taken && x.Out == y.Out }
	return slices.Equal(a.Rounds, b.Rounds) && slices.EqualFunc(a.Sides, b.Sides, sameSide) && slices.EqualFunc(a.Units, b.Units, sameUnit)
}
