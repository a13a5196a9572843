package prompt

import (
	"context"
	"errors"
	"slices"

	"github.com/cowl-lang/cowl/lang/diag"
)

// Interrupted reports whether err comes of the user's stopping the work.
func Interrupted(err error) bool {
	return err != nil && (errors.Is(err, context.Canceled) || diag.All(err)[0].Code == diag.Canceled)
}

// Explain tells the user why an input failed, and how that leaves the game.
func (s *Session) Explain(err error) {
	if Interrupted(err) {
		s.Err.Line("Stopped. The game is as it was before that.")
		return
	}
	faults := FaultsOf(err)
	if !errors.Is(err, ErrReported) {
		s.Err.Faults(faults)
	}
	if faults[0].Code == diag.Scripted {
		s.Err.Line(":dice shows what is waiting, and :dice clear forgets it.")
	}
	if s.display.rolledBack {
		s.Err.Line("None of that has happened: the game is as it was.")
	}
}

// FaultsOf returns the faults in an error, a wrong call included.
func FaultsOf(err error) diag.List {
	if usage, ok := errors.AsType[UsageError](err); ok {
		return diag.List{diag.New(diag.Pos{}, diag.Arguments, "%s", usage.Error())}
	}
	return diag.All(err)
}

// WithNote adds a line to the first of an error's faults.
func WithNote(err error, note string) error {
	if errors.Is(err, context.Canceled) {
		return err
	}
	faults := slices.Clone(diag.All(err))
	first := *faults[0]
	first.Related = append(slices.Clip(first.Related), diag.Note{Message: note})
	faults[0] = &first
	return faults
}
