package runtime

import (
	"context"

	"github.com/cowl-lang/cowl/runtime/internal/bridge"
	"github.com/cowl-lang/cowl/runtime/internal/fight"
)

// newFighter plays all of its fights in one game, so the rules are compiled once however many matchups there are.
func newFighter(rules *Ruleset) bridge.Fighter {
	g := rules.NewGame(Options{})
	var observer *fight.Observer
	musters := map[[2]string]func(){}
	return func(ctx context.Context, sides [2]string, seed uint64, mostRounds int) (outcome fight.Outcome, err error) {
		defer contain(&err)
		if observer == nil {
			observer = fight.NewObserver(g.loop)
		}
		if musters[sides] == nil {
			between, err := g.bindSides(ctx, sides[:])
			if err != nil {
				return outcome, err
			}
			musters[sides] = g.prepareMuster(between)
		}
		defer g.loop.Units.Rewind()
		g.ClearScript()
		g.Seed(seed)
		err = g.evaluate(ctx, func() {
			musters[sides]()
			outcome = observer.Play(mostRounds)
		})
		if err != nil {
			return outcome, &TrialError{seed, err}
		}
		return outcome, nil
	}
}
