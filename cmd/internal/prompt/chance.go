package prompt

import (
	"context"
	"strconv"

	"github.com/cowl-lang/cowl/runtime"
)

var seed = Command{
	Name: "seed", Args: "[N]", In: REPL,
	Short: "Show the seed, or start the dice again from a new one",
	Setup: Plain(OnGame(func(_ context.Context, s *Session, game *runtime.Game, text string) error {
		if text == "" && s.Resumed {
			s.Out.Line("The dice go on from the saved game.")
			return nil
		}
		if text == "" {
			s.Out.Linef("seed %d", s.Seed)
			return nil
		}
		n, err := ParseSeed(text)
		if err == nil {
			s.Seed = n
			s.Seeded = true
			s.Resumed = false
			game.Seed(n)
		}
		return err
	})),
}

// ParseSeed reads a seed.
func ParseSeed(text string) (uint64, error) {
	n, err := strconv.ParseUint(text, 10, 64)
	if err != nil {
		return 0, Usagef("a seed is a whole number from 0 up, not %q", text)
	}
	return n, nil
}
