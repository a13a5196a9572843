package runtime

import "context"

// A bug must fail a test loudly, with its stack, and not pass for an ordinary error.
func init() { onBug = func(caught any) { panic(caught) } }

// TailorAfter sets how often something is run before it is tailored.
func (g *Game) TailorAfter(runs int) *Game {
	g.loop.TailorAfter = runs
	return g
}

// RunTailored is Run with no trace, and with all that can be tailored at once.
func (t Test) RunTailored(ctx context.Context) error {
	rules, code, _, err := t.prepare(ctx)
	if err != nil {
		return err
	}
	g := rules.NewGame(Options{Seed: 1}).TailorAfter(0)
	g.loop.Chance.Strict = true
	return g.evaluate(ctx, func() { g.loop.Prepare(code, nil)() })
}

// FirstSeed returns the seed of the first trial.
func (t Trials) FirstSeed() uint64 { return t.firstSeed() }

// CountEagerSheets returns how many named units are built at the start of a game, and how many there are.
func (r *Ruleset) CountEagerSheets() (eager, all int) {
	return len(r.bound.EagerSheets), len(r.bound.Sheets)
}
