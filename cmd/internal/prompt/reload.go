package prompt

import (
	"context"
	"slices"
	"strings"

	"github.com/cowl-lang/cowl/cmd/internal/session"
	"github.com/cowl-lang/cowl/lang/diag"
)

var swapRules = Command{
	Name: "rules", Args: "[NAME|PATH...]", In: REPL,
	Short:   "Show the rules in use, or start a new game under others",
	Example: ":rules examples/brawl\n:rules examples/brawl house.cowl",
	Setup:   Plain(changeRules),
}

func changeRules(ctx context.Context, s *Session, layers []string) error {
	if len(layers) == 0 {
		s.Out.Line("In use: " + strings.Join(s.Rules.Names(), ", "))
		s.Out.Line("Built in: " + strings.Join(BuiltIn(), ", "))
		return nil
	}
	for i, layer := range layers {
		layers[i] = s.Host.Expand(layer)
	}
	s.Rules = Rules{Layers: layers}
	rules, err := s.load(ctx, s.Rules)
	if err != nil {
		return err
	}
	s.step.Restart(rules, s.nextSeed())
	s.Err.Linef("A new game of %s. :undo goes back to the last one.", s.Title())
	return nil
}

var reload = Command{
	Name: "reload", In: REPL,
	Short: "Read the rules' files again, and keep the game as it stands",
	Setup: Plain(reloadRules),
}

func reloadRules(ctx context.Context, s *Session, _ []string) error {
	rules, err := s.load(ctx, s.Rules)
	if err != nil {
		return err
	}
	warnings, err := s.step.Reload(ctx, rules)
	if err != nil {
		return err
	}
	s.Warn(warnings)
	s.Err.Linef("Reloaded %s.", s.Title())
	if slices.ContainsFunc(warnings, func(w *diag.Diagnostic) bool { return w.Code == diag.Dropped }) {
		s.Err.Line(":undo brings back what was lost, and the rules as they were.")
	}
	return nil
}

// reset is the session's, but reads the rules' files again first.
var reset = Command{
	Name: "reset", In: REPL,
	Short: gameCommand("reset").Short,
	Setup: Plain(func(ctx context.Context, s *Session, _ []string) error {
		rules, err := s.load(ctx, s.Rules)
		if err != nil {
			return err
		}
		return s.step.Reset(ctx, rules, s.nextSeed())
	}),
}

// nextSeed moves on to the seed of a new game, and returns it.
func (s *Session) nextSeed() uint64 {
	s.Seed = session.NextSeed(s.Seed)
	s.Resumed = false
	return s.Seed
}

// Title returns the name of the rules of the game in progress.
func (s *Session) Title() string {
	if title := s.core.Game().Rules().Title(); title != "" {
		return title
	}
	return strings.Join(s.Rules.Names(), ", ")
}
