package runtime

import (
	"context"

	"github.com/cowl-lang/cowl/runtime/internal/odds"
	"github.com/cowl-lang/cowl/runtime/internal/resolve"
)

// A bug must fail a test loudly, with its stack, and not pass for an ordinary error.
func init() { onBug = func(caught any) { panic(caught) } }

// Tuning says how much a game caches and specialises.
type Tuning = resolve.Tuning

// NewTunedGame is NewGame with a tuning.
func (r *Ruleset) NewTunedGame(options Options, tuning Tuning) *Game {
	return r.newGame(options, tuning)
}

// SpecialisedRuns returns how many runs of actions have used specialised code.
func (g *Game) SpecialisedRuns() int { return g.loop.SpecialisedRuns }

// RunTuned is Run with no trace, which would keep the game from caching or specialising.
func (t Test) RunTuned(ctx context.Context, tuning Tuning) error {
	rules, code, _, err := t.prepare(ctx)
	if err != nil {
		return err
	}
	g := rules.newGame(Options{Seed: 1}, tuning)
	g.loop.Chance.Strict = true
	return g.evaluate(ctx, func() { g.loop.Prepare(code, nil)() })
}

// FirstSeed returns the seed of the first trial.
func (t Trials) FirstSeed() uint64 { return t.firstSeed() }

// CountEagerSheets returns how many named units are built at the start of a game, and how many there are.
func (r *Ruleset) CountEagerSheets() (eager, all int) {
	return len(r.bound.EagerSheets), len(r.bound.Sheets)
}

// OddsUsage counts the uses of each method of the odds.
func (g *Game) OddsUsage() odds.Usage { return g.loop.OddsUsage }
