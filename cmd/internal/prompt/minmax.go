package prompt

import (
	"cmp"
	"context"

	"github.com/spf13/pflag"

	"github.com/cowl-lang/cowl/cmd/internal/study"
	"github.com/cowl-lang/cowl/runtime"
	"github.com/cowl-lang/cowl/runtime/workbench"
)

var minmaxCommand = Command{
	Name: "minmax", In: CLI | REPL, Shared: RuleFlags | SeedFlag,
	Short: "Search for the legal builds that win most",
	Long: `Search the legal builds, over stats, traits, levels, options and facets, for those that beat the cast.
It prints the best few as sheets to paste, and names the purchases that carry them. Ctrl-C shows the best so far.`,
	Example: `cowl minmax -r examples/brawl
cowl minmax -r examples/brawl --against "Ace, Brick" --budget 30
cowl minmax -r examples/brawl --from Ace --without Armor
:minmax --effort 2`,
	Setup: func(flags *pflag.FlagSet) Run {
		options := new(minmaxOptions)
		flags.StringArrayVar(&options.Against, "against", nil, "beat `SIDE`, like \"A, B\", and not each of the cast; repeats")
		flags.StringVar(&options.From, "from", "", "keep the sheet `NAME`, and spend what it has left")
		flags.IntVar(&options.Budget, "budget", 0, "spend up to `POINTS` (default what the rules allow)")
		flags.StringArrayVar(&options.Without, "without", nil, "do not buy the stat, trait, facet or kind of trait `NAME`; repeats")
		flags.IntVar(&options.Effort, "effort", 10, "search for longer or shorter, by `N`")
		flags.IntVarP(&options.Trials, "trials", "n", 1000, "give each of the best builds `N` fresh fights")
		flags.IntVar(&options.Workers, "workers", 0, "use `W` cores (default all)")
		JSONFlag(flags, &options.json)
		options.isGiven = flags.Changed
		return OnGame(options.run)
	},
}

type minmaxOptions struct {
	workbench.MinmaxOptions
	json    bool
	isGiven func(flag string) bool
}

func (o *minmaxOptions) run(ctx context.Context, s *Session, game *runtime.Game, _ string) error {
	const (
		fewestFights, mostFights = 100, 1_000_000
		mostEffort               = 10_000
	)
	switch {
	case o.Trials < fewestFights || o.Trials > mostFights:
		return Usagef("-n takes a number from %d to %d", fewestFights, mostFights)
	case o.Effort < 1 || o.Effort > mostEffort:
		return Usagef("--effort takes a number from 1 to %d", mostEffort)
	case o.Workers < 0 || o.Budget < 1 && o.isGiven("budget"):
		return Usagef("--budget and --workers take a number from 1 up")
	}
	meter := s.Host.NewMeter()
	o.Seed = s.Seed
	o.Progress = meter.Show
	result, err := workbench.Minmax(ctx, game.Rules(), o.MinmaxOptions)
	meter.Clear()
	if err != nil {
		return err
	}
	defer s.ShowSeed()
	if o.json {
		return cmp.Or(s.Out.JSON(result), ctx.Err())
	}
	// On the command line, the sheet must be in a file that is loaded last.
	replayer := simulator{session: s, rules: Rules{Layers: s.Rules.Names(), Settings: s.Rules.Settings}.With(study.FaultFile)}
	replay := func(fault workbench.BuildFault) string { return replayer.replay("fight", fault.Scene, fault.Seed).Text }
	study.Builds{BestBuilds: result, Interrupted: ctx.Err() != nil, InREPL: s.InREPL, Replay: replay}.Print(s.Out)
	return ctx.Err()
}
