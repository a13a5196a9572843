package command

import (
	"context"

	"github.com/spf13/pflag"

	"github.com/cowl-lang/cowl/cmd/cowl/internal/report"
	"github.com/cowl-lang/cowl/runtime"
)

var roll = Command{
	Name: "roll", Aliases: []string{"eval"}, Args: "CODE", In: CLI, Shared: GameFlags,
	Short: "Roll dice, or run any code, and show the last value",
	Example: `cowl roll 3d6+2
cowl roll --dice 1,4,5,6 4d6kh3
cowl roll -r examples/brawl --why "attack(Brick, Ace)"`,
	Setup: func(flags *pflag.FlagSet) Run {
		options := new(rollOptions)
		flags.BoolVar(&options.why, "why", false, "show how the result came about")
		jsonFlag(flags, &options.json)
		return onGame(options.run)
	},
}

type rollOptions struct{ why, json bool }

func (o *rollOptions) run(ctx context.Context, s *Session, game *runtime.Game, code string) error {
	result, err := game.Eval(ctx, code)
	if err != nil {
		return err
	}
	s.Err.Faults(result.Warnings)
	if o.json {
		return s.Out.JSON(map[string]any{"value": result.Value})
	}
	if o.why {
		report.Why(s.Out, result.Trace)
		result.Trace = nil
	}
	report.Result(s.Out, result)
	return nil
}
