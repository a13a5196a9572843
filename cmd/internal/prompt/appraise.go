package prompt

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/spf13/pflag"

	"github.com/cowl-lang/cowl/cmd/internal/study"
	"github.com/cowl-lang/cowl/runtime"
	"github.com/cowl-lang/cowl/runtime/workbench"
)

var appraiseCommand = Command{
	Name: "appraise", Args: "[POWER]", In: CLI | REPL, Shared: RuleFlags | SeedFlag,
	Short: "Estimate what a power is worth in points",
	Long: `Estimate what a power, or any other trait, is worth. Sample characters take it and fight their own twins,
and what it wins is turned into points at the going rate of the rules' other purchases.
Write it as on a sheet to choose its level, options and facets.`,
	Example: `cowl appraise -r examples/brawl Armor
cowl appraise -r examples/brawl --on Brick "Chain Lightning { facet Device }"
cowl appraise -r examples/brawl --all
:appraise Armor 2`,
	Setup: func(flags *pflag.FlagSet) Run {
		options := new(appraiseOptions)
		flags.BoolVar(&options.all, "all", false, "rank everything that has a price, from bargains to rip-offs")
		flags.StringArrayVar(&options.On, "on", nil, "try it on the character `NAME`; repeats")
		flags.IntVarP(&options.Trials, "trials", "n", 2000, "play `N` fights for each level")
		JSONFlag(flags, &options.json)
		return OnGame(options.run)
	},
}

type appraiseOptions struct {
	workbench.AppraiseOptions
	all, json bool
}

func (o *appraiseOptions) run(ctx context.Context, s *Session, game *runtime.Game, power string) (err error) {
	const fewestFights = 100
	switch {
	case o.all == (power != ""):
		return Usagef("appraise takes either the name of a power or --all")
	case o.Trials < fewestFights:
		return Usagef("-n takes a number from %d up, since fewer fights show nothing", fewestFights)
	}
	meter := s.Host.NewMeter()
	o.Seed = s.Seed
	o.Progress = func(label string, done, of int) { meter.Show("trying "+label, done, of) }
	var result workbench.Appraisal
	if o.all {
		result, err = workbench.AppraiseAll(ctx, game.Rules(), o.AppraiseOptions)
	} else {
		result, err = workbench.Appraise(ctx, game.Rules(), power, o.AppraiseOptions)
	}
	meter.Clear()
	if failure, ok := errors.AsType[*runtime.TrialError](err); ok {
		return WithNote(failure.Err, fmt.Sprintf("the seed was %d", s.Seed))
	}
	if err != nil {
		return err
	}
	defer s.ShowSeed()
	if o.json {
		return cmp.Or(s.Out.JSON(result), ctx.Err())
	}
	study.Appraisal(result).Print(s.Out)
	return ctx.Err()
}
