package command

import (
	"context"
	"slices"
	"strings"

	"github.com/cowl-lang/cowl/lang/diag"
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
		wasUnsaved := s.hasUnsavedDeclarations()
		warnings, err := game.Reload(ctx, rules)
		if err != nil {
			return err
		}
		s.base = rules
		s.progress.unchanged()
		if !wasUnsaved {
			s.noteDeclarationsKept()
		}
		s.Err.Faults(s.Located(warnings))
		s.Err.Linef("Reloaded %s.", s.Title())
		if slices.ContainsFunc(warnings, func(w *diag.Diagnostic) bool { return w.Code == diag.Dropped }) {
			s.Err.Line(":undo brings back what was lost, and the rules as they were.")
		}
		return nil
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
	base, err := s.load(ctx, rules)
	if err != nil {
		return err
	}
	game := base.NewGame(s.gameOptions())
	if len(declared) > 0 {
		if game, err = s.redeclare(ctx, declared, base); err != nil {
			return err
		}
	}
	s.base, s.game, s.Rules = base, game, rules
	s.play, s.last, s.resumed = play{}, runtime.Result{}, false
	s.progress.state = 0
	s.progress.unchanged()
	return nil
}

// redeclare returns a new game with some declarations. They are made over the rules that they were typed on and then
// carried over to base, whose files may have been edited since.
func (s *Session) redeclare(ctx context.Context, declared []string, base *runtime.Ruleset) (*runtime.Game, error) {
	game := s.base.NewGame(s.gameOptions())
	for _, text := range declared {
		if _, err := game.Eval(ctx, text); err != nil {
			return nil, err
		}
	}
	warnings, err := game.Reload(ctx, base)
	s.Err.Faults(s.Located(warnings))
	return game, err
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
