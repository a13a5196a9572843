package session

import (
	"context"

	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/runtime"
)

// NextSeed returns the seed of the game that follows another. Each has dice of its own, while one seed repeats a whole sitting.
func NextSeed(seed uint64) uint64 { return seed + 1 }

// Restart makes the step start a new game under some rules, with no declarations.
func (st *Step) Restart(rules *runtime.Ruleset, seed uint64) {
	game := rules.NewGame(st.session.gameOptions(seed))
	st.startAfresh(rules, game, seed)
}

// Reset makes the step start a new game that keeps the declarations. rules are the ones in use, or a fresh load of them.
func (st *Step) Reset(ctx context.Context, rules *runtime.Ruleset, seed uint64) error {
	game, err := st.redeclare(ctx, rules, seed)
	if err != nil {
		return err
	}
	st.startAfresh(rules, game, seed)
	st.notify("A new game: everyone is fresh.")
	return nil
}

func reset(ctx context.Context, st *Step, _ string) error {
	return st.Reset(ctx, st.session.base, NextSeed(st.session.seed))
}

func (st *Step) startAfresh(rules *runtime.Ruleset, game *runtime.Game, seed uint64) {
	st.session.state = state{base: rules, game: game, seed: seed, version: unplayed}
	st.keepVersion()
}

// redeclare returns a new game with this one's declarations. They are made over the rules that they were typed on,
// and then carried over to the given rules, whose files may have been edited since.
func (st *Step) redeclare(ctx context.Context, rules *runtime.Ruleset, seed uint64) (*runtime.Game, error) {
	s := st.session
	declared := s.game.Declared()
	if len(declared) == 0 {
		return rules.NewGame(s.gameOptions(seed)), nil
	}
	game := s.base.NewGame(s.gameOptions(seed))
	for _, text := range declared {
		if _, err := game.Eval(ctx, text); err != nil {
			return nil, err
		}
	}
	warnings, err := game.Reload(ctx, rules)
	st.warn(warnings)
	return game, err
}

// Reload makes the step carry the game over to a fresh load of its rules. It returns the warnings of [runtime.Game.Reload].
func (st *Step) Reload(ctx context.Context, rules *runtime.Ruleset) (diag.List, error) {
	s := st.session
	wereSaved := !s.hasUnsavedDeclarations()
	warnings, err := s.game.Reload(ctx, rules)
	if err != nil {
		return nil, err
	}
	s.base = rules
	st.keepVersion()
	if wereSaved {
		s.MarkDeclarationsSaved() // those that the files now hold have been left out, which changes the digest
	}
	return warnings, nil
}
