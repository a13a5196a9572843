package command

import (
	"context"

	"github.com/spf13/pflag"

	"github.com/cowl-lang/cowl/cmd/cowl/internal/report"
	"github.com/cowl-lang/cowl/runtime"
)

var fight = Command{
	Name: "fight", Args: "SCENE", In: CLI | REPL, Shared: GameFlags,
	Short: "Run one fight, told blow by blow",
	Example: `cowl fight -r examples/brawl Duel
cowl fight -r examples/brawl --seed 7 "Ace, Brick vs Thugs(size = 10)"`,
	Setup: func(flags *pflag.FlagSet) Run {
		options := new(fightOptions)
		flags.BoolVar(&options.why, "why", false, "show how every result came about")
		jsonFlag(flags, &options.json)
		return onGame(options.run)
	},
}

type fightOptions struct{ why, json bool }

func (o *fightOptions) run(ctx context.Context, s *Session, game *runtime.Game, scene string) error {
	defer s.ShowSeed()
	result, err := game.Begin(ctx, scene)
	for ; err == nil; result, err = game.Advance(ctx) {
		status, err := game.Status(ctx)
		switch {
		case err != nil:
			return err
		case o.json && status.Over:
			return s.Out.JSON(map[string]any{"winner": status.Winner, "rounds": status.Round})
		case o.json:
			continue
		case o.why:
			report.Why(s.Out, result.Trace)
		default:
			for h := range result.Trace.All {
				switch h.Kind {
				case "say", "round", "action", "effect":
					s.Out.Line(h.String())
				}
			}
		}
		if status.Over {
			report.Standing(s.Out, status)
			report.Ending(s.Out, status)
			return nil
		}
	}
	return err
}
