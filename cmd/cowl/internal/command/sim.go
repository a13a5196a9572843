package command

import (
	"context"

	"github.com/spf13/pflag"

	"github.com/cowl-lang/cowl/cmd/cowl/internal/report"
	"github.com/cowl-lang/cowl/runtime"
)

var sim = Command{
	Name: "sim", Args: "SCENE|CODE", In: CLI | REPL, Shared: RuleFlags | SeedFlag,
	Short:   "Play a fight, or run code, many times",
	Example: `cowl sim -r examples/brawl -n 20000 Duel`,
	Setup: func(flags *pflag.FlagSet) Run {
		options := new(simOptions)
		flags.IntVarP(&options.trials.Count, "trials", "n", 10_000, "play `N` times")
		flags.IntVar(&options.trials.Workers, "workers", 0, "use `W` cores (default all)")
		jsonFlag(flags, &options.json)
		return onGame(options.run)
	},
}

type simOptions struct {
	trials runtime.Trials
	json   bool
}

func (o *simOptions) run(ctx context.Context, s *Session, game *runtime.Game, subject string) error {
	if o.trials.Count < 1 || o.trials.Workers < 0 {
		return Usagef("-n and --workers take a number from 1 up")
	}
	o.trials.Seed = s.Seed
	defer s.ShowSeed()
	if game.Rules().IsScene(subject) {
		return o.fights(ctx, s, game, subject)
	}
	sample, err := game.Sample(ctx, subject, o.trials)
	switch {
	case err != nil:
		return err
	case o.json:
		return s.Out.JSON(oddsAsJSON(sample.Distribution()))
	}
	s.Out.Linef("Estimated from %s:", report.Count(sample.Trials, "trial"))
	report.Odds(s.Out, sample.Distribution(), false)
	return nil
}

func (o *simOptions) fights(ctx context.Context, s *Session, game *runtime.Game, scene string) error {
	result, err := game.Simulate(ctx, scene, o.trials)
	if err != nil {
		return err
	}
	table, sides := report.Table{Align: "lr"}, map[string]any{}
	for _, side := range result.Sides {
		table.Add(side.Name, report.Percent(side.Wins.Value()))
		sides[side.Name] = map[string]any{"wins": side.Wins.Count, "rate": side.Wins.Value()}
	}
	if o.json {
		return s.Out.JSON(map[string]any{"trials": result.Trials, "sides": sides, "draws": result.Draws.Count})
	}
	table.Add("draws", report.Percent(result.Draws.Value()))
	table.Print(s.Out)
	s.Out.Linef("%s, of %.1f rounds on average", report.Count(result.Trials, "fight"), result.MeanRounds())
	return nil
}
