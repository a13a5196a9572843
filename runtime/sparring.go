package runtime

import (
	"context"

	"github.com/cowl-lang/cowl/runtime/internal/fight"
	"github.com/cowl-lang/cowl/runtime/internal/search"
)

// spar is [Game.SimulateSides] on one core, in a new game of the workbench's own. The game is kept for later calls,
// and with it all that has been compiled and worked out. For a few fights, that is most of the cost.
func spar(ctx context.Context, g *Game, sides []string, fights int, seed uint64) (simulation Simulation, err error) {
	defer contain(&err)
	between, err := g.bindSides(ctx, sides)
	if err != nil {
		return simulation, err
	}
	loop := g.loop
	loop.IsTrial = true
	score, muster, first := fight.NewScore(loop), g.prepareMuster(between), Trials{Seed: seed}.firstSeed()
	for number := range fights {
		g.ClearScript()
		g.Seed(first + uint64(number))
		err = g.evaluate(ctx, func() {
			score.Start(number)
			muster()
			loop.Open()
			score.Begun()
			loop.Finish()
		})
		loop.Units.Rewind()
		if ctx.Err() != nil {
			return simulation, ctx.Err()
		}
		if err != nil {
			return simulation, &TrialError{first + uint64(number), err}
		}
	}
	var total fight.Score
	total.Add(score)
	return simulationOf(&total, first), nil
}

// searchAlone is a search on one core, to which a faulty move is an error.
func searchAlone(ctx context.Context, g *Game, sides []string, options search.Options) (_ *search.Plan, err error) {
	defer contain(&err)
	between, err := g.bindSides(ctx, sides)
	if err != nil {
		return nil, err
	}
	plan, warnings, err := g.learn(ctx, between, options, 1)
	if err != nil {
		return nil, err
	}
	if len(warnings) > 0 {
		fault := *warnings[0]
		fault.Warning = false
		return nil, &TrialError{Err: &fault}
	}
	return plan, nil
}
