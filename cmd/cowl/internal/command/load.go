package command

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/cowl-lang/cowl/cmd/internal/prompt"
	"github.com/cowl-lang/cowl/cmd/internal/report"
	"github.com/cowl-lang/cowl/cmd/internal/session"
	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime"
)

// ForceHelp explains --force, for :load and --load.
const ForceHelp = "open the save even if the rules have no place for some of it"

func (s *Session) loadCommand() prompt.Command {
	return prompt.Command{
		Name: "load", Args: "FILE", In: prompt.REPL,
		Short: "Go on from a saved game, under the rules in use",
		Long: `Go on from a saved game, under the rules in use. If they have been edited since, it says what changed.
If that would lose part of the game, it names that part and refuses, unless it is forced.`,
		Setup: func(flags *pflag.FlagSet) prompt.Run {
			force := flags.Bool("force", false, ForceHelp)
			return func(ctx context.Context, _ *prompt.Session, args []string) error {
				file, err := readGame(typedPath(args[0]))
				if err != nil {
					return err
				}
				return s.open(ctx, file, *force)
			}
		},
	}
}

// A gameFile is a save that has been read.
type gameFile struct {
	path string
	data []byte
	session.Summary
	// guessed is set if the rules in use were neither asked for nor named by the save.
	guessed bool
}

func readGame(path string) (gameFile, error) {
	data, err := readSave(path)
	if err != nil {
		return gameFile{}, fileError(path, "read", err)
	}
	return gameFile{path: path, data: data, Summary: session.Summarize(data)}, nil
}

// Resume starts a sitting from a saved game, under the rules that it was saved with.
// Layers that the session was given take the place of the save's, and its settings win over the save's.
func (s *Session) Resume(ctx context.Context, path string, force bool) error {
	file, err := readGame(path)
	if err != nil {
		return err
	}
	if err := s.enterTypedFolder(&file); err != nil {
		return err
	}
	saved := prompt.Rules{Layers: file.Game.BuiltIn}
	if file.Started != nil {
		saved = rulesOfSave(file.Started, file.path)
	}
	file.guessed = file.Started == nil && len(s.Rules.Layers) == 0
	s.Rules = overriddenBy(saved, s.Rules)
	if _, err := s.Game(ctx); err != nil {
		return prompt.WithNote(err, "these rules are "+strings.Join(s.Rules.Flags(), " ")+"; for others, give -r, or start without --load and type :load")
	}
	defer s.Core().ForgetHistory() // there is nothing to go back to before the save
	return s.Step(ctx, "the opening of "+path, func() error {
		if err := s.open(ctx, file, force); err != nil {
			return err
		}
		game := s.Core().Game()
		if s.Seeded {
			game.Seed(s.Seed)
			s.Resumed = false
		}
		return s.Script(game)
	})
}

func overriddenBy(r prompt.Rules, asked prompt.Rules) prompt.Rules {
	if len(asked.Layers) > 0 {
		r.Layers = asked.Layers
	}
	settings := map[string]string{}
	maps.Copy(settings, r.Settings)
	for name, formula := range asked.Settings {
		maps.DeleteFunc(settings, func(other, _ string) bool { return value.Fold(other) == value.Fold(name) })
		settings[name] = formula
	}
	return prompt.Rules{Layers: r.Layers, Settings: settings}
}

// open makes a saved game the one in progress.
func (s *Session) open(ctx context.Context, file gameFile, force bool) error {
	changes, err := s.Current().Open(ctx, file.data, force)
	hadOnlyFiles := file.Game.Digest != "" && len(file.Game.BuiltIn) == 0
	if file.guessed && (changes.Edited || hadOnlyFiles) {
		return diag.New(diag.Pos{}, diag.Save, "%s was saved with files or settings that it does not name", file.path).
			WithFix("add the -r and --set that it was played with")
	}
	if changes.Edited || err != nil {
		s.tellChanges(file, changes)
	}
	if len(changes.Lost) > 0 && err != nil {
		fault := *diag.All(err)[0]
		return fault.WithFix("put that back in the rules, or add --force to go on without it")
	}
	if err != nil {
		return err
	}
	for _, lost := range changes.Lost {
		s.Err.Faults(diag.List{{Code: diag.Dropped, Warning: true, Message: "the game has lost " + lost}})
	}
	s.Warn(changes.Warnings)
	s.Resumed = true
	s.noteSave(file.path, file.data)
	s.Err.Linef("Loaded %s.", file.path)
	return nil
}

// tellChanges says how the rules in use differ from a save's.
func (s *Session) tellChanges(file gameFile, changes runtime.Changes) {
	const mostNames = 8
	named := slices.Concat(changes.Added, changes.Removed, changes.Changed)
	switch {
	case len(named) > 0:
		s.Err.Line("The rules have changed since this game was saved.")
	case changes.Edited:
		s.Err.Line("The rules have changed since this game was saved; the save does not show where.")
	}
	list := func(heading string, names []string) {
		if len(names) > 0 {
			s.Err.Linef("  %s: %s", heading, report.Some(names, mostNames))
		}
	}
	list("Added", changes.Added)
	list("Removed", changes.Removed)
	list("Changed", changes.Changed)
	if file.Started == nil {
		return
	}
	saved := rulesOfSave(file.Started, file.path).Flags()
	inUse := rulesOfSave(savedAt(s.Rules, file.path), file.path).Flags() // spelled as a save's are
	if !slices.Equal(saved, inUse) {
		s.Err.Linef("It was saved with %s, which cowl --load %s starts with.", strings.Join(saved, " "), prompt.ShellWord(file.path))
	}
}
