package command

import (
	"slices"

	"github.com/cowl-lang/cowl/lang/diag"
)

// A warner shows each warning once, for a command that runs the same code many times.
type warner struct {
	session *Session
	shown   []string
}

func (w *warner) show(warnings diag.List) {
	for _, warning := range warnings {
		if text := warning.Error(); !slices.Contains(w.shown, text) {
			w.shown = append(w.shown, text)
			w.session.warn(diag.List{warning})
		}
	}
}

// warn shows warnings, at their places in a script if they come from one.
func (s *Session) warn(warnings diag.List) {
	if s.InREPL {
		warnings = s.Located(warnings)
	}
	s.Err.Faults(warnings)
}

// Located returns faults with their places in a script, where they have one.
func (s *Session) Located(faults diag.List) (located diag.List) {
	for _, fault := range faults {
		moved := *fault
		moved.Pos = s.Console.Locate(fault.Pos)
		moved.Related = nil
		for _, note := range fault.Related {
			moved.Related = append(moved.Related, diag.Note{Pos: s.Console.Locate(note.Pos), Message: note.Message})
		}
		located = append(located, &moved)
	}
	return located
}
