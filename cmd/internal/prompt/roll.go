package prompt

import (
	"context"

	"github.com/spf13/pflag"

	"github.com/cowl-lang/cowl/cmd/internal/report"
	"github.com/cowl-lang/cowl/lang/value"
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
		JSONFlag(flags, &options.json)
		return onCode(options.run)
	},
}

type rollOptions struct{ why, json bool }

type rollJSON struct {
	Value value.Value `json:"value"`
	Said  []string    `json:"said,omitempty"`
	Why   string      `json:"why,omitempty"`
}

func (o *rollOptions) run(ctx context.Context, s *Session, game *runtime.Game, code string) error {
	result, err := game.Eval(ctx, code)
	if err != nil {
		return s.suggestSim(err, s.Rules, code)
	}
	s.Err.Faults(result.Warnings)
	switch {
	case o.json:
		shape := rollJSON{Value: result.Value, Said: report.Said(result.Trace)}
		if o.why {
			shape.Why = result.Trace.String()
		}
		return s.Out.JSON(shape)
	case o.why:
		report.Why(s.Out, result)
	default:
		report.Result(s.Out, result)
	}
	return nil
}
