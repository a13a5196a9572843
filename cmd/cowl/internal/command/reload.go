package command

import (
	"context"
	"strings"

	"github.com/cowl-lang/cowl/runtime"
)

var swapRules = Command{
	Name: "rules", Args: "[NAME|PATH...]", In: REPL,
	Short:   "Show the rules in use, or start a new game under others",
	Example: ":rules examples/brawl\n:rules examples/brawl house.cowl",
	Setup: plain(func(ctx context.Context, s *Session, layers []string) error {
		if len(layers) == 0 {
			s.Out.Line("In use: " + strings.Join(s.Rules.Names(), ", "))
			s.Out.Line("Built in: " + strings.Join(BuiltIn(), ", "))
			return nil
		}
		for i, layer := range layers {
			layers[i] = typedPath(layer)
		}
		if err := s.restart(ctx, Rules{Layers: layers}, nil); err != nil {
			return err
		}
		s.Err.Linef("A new game of %s. :undo goes back to the last one.", s.Title())
		return nil
	}),
}

var reload = Command{
	Name: "reload", In: REPL,
	Short: "Read the rules' files again, and keep the game as it stands",
	Setup: plain(onGame(func(ctx context.Context, s *Session, game *runtime.Game, _ string) error {
		rules, err := s.load(ctx, s.Rules)
		if err != nil {
			return err
		}
		warnings, err := game.Reload(ctx, rules)
		if err == nil {
			s.Err.Faults(warnings)
			s.Err.Linef("Reloaded %s.", s.Title())
		}
		return err
	})),
}

var reset = Command{
	Name: "reset", In: REPL,
	Short: "Start a new game, and keep what you have declared",
	Setup: plain(onGame(func(ctx context.Context, s *Session, game *runtime.Game, _ string) error {
		err := s.restart(ctx, s.Rules, game.Declared())
		if err == nil {
			s.Err.Line("A new game: everyone is fresh.")
		}
		return err
	})),
}

func (s *Session) restart(ctx context.Context, rules Rules, declared []string) error {
	s.Seed = seedAfter(s.Seed)
	game, err := s.newGame(ctx, rules)
	if err != nil {
		return err
	}
	for _, text := range declared {
		if _, err := game.Eval(ctx, text); err != nil {
			return err
		}
	}
	s.game, s.Rules, s.play, s.last, s.resumed = game, rules, play{}, runtime.Result{}, false
	return nil
}

// seedAfter gives a new game dice of its own, while one seed still repeats a whole sitting.
func seedAfter(seed uint64) uint64 { return seed + 1 }

// Title returns the name of the rules of the game in progress.
func (s *Session) Title() string {
	if title := s.game.Rules().Title(); title != "" {
		return title
	}
	return strings.Join(s.Rules.Names(), ", ")
}
