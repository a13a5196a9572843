package command

import (
	"context"
	"math/rand/v2"

	"github.com/cowl-lang/cowl/cmd/cowl/internal/report"
	"github.com/cowl-lang/cowl/runtime"
)

// A Session is what commands work on: one run of the command line, or one sitting at the REPL.
type Session struct {
	Out, Err report.Printer // results, and messages
	Rules    Rules
	Seed     uint64
	Seeded   bool // the user chose the seed
	Dice     []int64
	Cards    []string

	game *runtime.Game
}

// ShortSeed returns a random seed that is easy to type again.
func ShortSeed() uint64 { return 1 + rand.Uint64N(999_999) }

// Game returns the game in progress, and starts one if need be.
func (s *Session) Game(ctx context.Context) (*runtime.Game, error) {
	if s.game != nil {
		return s.game, nil
	}
	rules, err := s.Rules.Load(ctx)
	if err != nil {
		return nil, err
	}
	s.Err.Faults(rules.Warnings())
	game := rules.NewGame(runtime.Options{Seed: s.Seed, Trace: true})
	game.FixDice(s.Dice...)
	if err := game.FixCards(s.Cards...); err != nil {
		return nil, Usagef("--cards: %v", err)
	}
	s.game = game
	return game, nil
}

// ShowSeed tells the user how to repeat a run whose seed they did not choose.
func (s *Session) ShowSeed() {
	if !s.Seeded {
		s.Err.In(report.Dim).Linef("(repeat this with --seed %d)", s.Seed)
	}
}

// onGame makes a Run of work that needs a game and one phrase.
func onGame(work func(ctx context.Context, s *Session, game *runtime.Game, phrase string) error) Run {
	return func(ctx context.Context, s *Session, args []string) error {
		game, err := s.Game(ctx)
		if err != nil {
			return err
		}
		return work(ctx, s, game, args[0])
	}
}
