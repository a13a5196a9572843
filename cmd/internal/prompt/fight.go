package prompt

import (
	"context"

	"github.com/spf13/pflag"

	"github.com/cowl-lang/cowl/cmd/internal/session"
)

var fight = Command{
	Name: "fight", Args: "[SCENE]", In: CLI | REPL, Shared: GameFlags,
	Short: gameCommand("fight").Short,
	Long: `Run one fight, told blow by blow. SCENE is a scene's name, or sides like "A, B vs C".
At the prompt its damage lasts, and with no SCENE the rules finish the fight under way.`,
	Example: `cowl fight -r examples/brawl Duel
cowl fight -r examples/brawl --seed 7 "Ace, Brick vs Thugs(size = 10)"
cowl fight -r examples/brawl --play ace Duel`,
	Setup: func(flags *pflag.FlagSet) Run {
		options := new(fightOptions)
		flags.BoolVar(&options.why, "why", false, "show how every result came about")
		flags.StringArrayVar(&options.sides, "play", nil, "play a `SIDE` or a unit by hand, or all; repeats")
		flags.BoolVar(&options.realDice, "real-dice", false, "with --play, ask for each roll and card")
		searchFlag(flags, &options.search)
		JSONFlag(flags, &options.json)
		return options.run
	},
}

type fightOptions struct {
	why, json, realDice bool
	sides, search       []string
}

func (o *fightOptions) run(ctx context.Context, s *Session, args []string) error {
	if o.json && len(o.sides) > 0 {
		return Usagef("--json and --play do not go together")
	}
	if o.realDice && len(o.sides) == 0 {
		return Usagef("--real-dice goes with --play, such as --play all")
	}
	start := func() error {
		if o.realDice {
			s.step.UseRealDice()
		}
		s.display.fightAsJSON = o.json
		if err := o.findTactics(ctx, s, args[0]); err != nil {
			return err
		}
		return s.step.Fight(ctx, session.Fight{Scene: args[0], Played: o.sides, Why: o.why})
	}
	if s.step != nil {
		return start()
	}

	// From the command line, a fight that is played by hand goes on at a prompt.
	s.InREPL = len(o.sides) > 0
	if err := s.Step(ctx, "the start of the fight", start); err != nil {
		return err
	}
	s.core.ForgetHistory() // there is nothing to go back to before the fight
	return nil
}
