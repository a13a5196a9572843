package runtime

import (
	"context"

	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/runtime/internal/save"
)

// OpenOptions say how a saved game is opened and played. The dice to come are the save's, whatever the Seed.
type OpenOptions struct {
	Options
	// Force opens the game even if some of its state has no place in the rules.
	Force bool
}

// Changes are how the rules differ from those that a game was saved with, and what follows from that.
type Changes struct {
	// Edited is set if the rules that are not built in, or their settings, have changed.
	Edited bool
	// Added, Removed and Changed name declarations, like "character Zip". They are empty for a save that has no record
	// of its declarations.
	Added, Removed, Changed []string
	// Lost names the state that the rules have no place for, each piece with the reason.
	Lost []string
	// Warnings are about what was kept, but perhaps not as it was meant.
	Warnings diag.List
}

// Open starts a game from one that [Game.Save] wrote, with nothing to undo. The rules may have been edited since, but
// must stand on the same built-in rulesets. If the edit would lose state, Open fails unless it is forced;
// the Changes name that state in either case.
func (r *Ruleset) Open(ctx context.Context, data []byte, options OpenOptions) (*Game, Changes, error) {
	var changes Changes
	g := r.NewGame(options.Options)
	err := g.atomically(func() error {
		saved, err := r.readSave(data)
		if err == nil {
			changes, err = g.open(ctx, saved, options.Force)
		}
		return err
	})
	if err != nil {
		return nil, changes, err
	}
	g.history = history{}
	g.loop.Forget(0)
	return g, changes, nil
}

func (g *Game) open(ctx context.Context, saved *savedGame, force bool) (changes Changes, err error) {
	typed := retyping{declared: saved.Declared}
	changes.Edited = digestOf(g.base) != saved.Rules
	if !changes.Edited {
		// A file that only a typed use reads may still have been edited.
		typed.rules, err = redeclared(ctx, g.base, saved.Declared)
		changes.Edited = err != nil || saved.Outline != nil && digestOf(typed.rules) != saved.Outline.WithDeclared
	}
	if changes.Edited {
		changes.compare(saved.Outline, g.base.outline(nil, nil))
		typed, err = g.base.retype(ctx, saved.Declared, saved.Outline)
		if err != nil {
			return changes, err
		}
	}
	findings, err := g.resume(ctx, saved, typed, changes.Edited)
	if err != nil {
		return changes, err
	}
	changes.Lost = typed.lost
	changes.Warnings = typed.warnings
	for _, finding := range findings {
		// A misfit under unedited rules comes from a correction to the built-in rules. The user cannot undo that,
		// so it is only a warning.
		if finding.Kind == save.Undeclared || finding.Kind == save.Misfit && changes.Edited {
			changes.Lost = append(changes.Lost, finding.Text)
		} else {
			changes.Warnings = append(changes.Warnings, warningOf(finding))
		}
	}
	if len(changes.Lost) > 0 && !force {
		return changes, lossError(changes.Lost)
	}
	return changes, nil
}

func lossError(lost []string) *diag.Diagnostic {
	fault := saveError("the rules have changed since this game was saved, and opening it would lose some of it")
	for _, text := range lost {
		fault.WithNote(diag.Pos{}, "%s", text)
	}
	return fault.WithFix("put that back in the rules, or force the game open without it")
}
