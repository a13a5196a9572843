package prompt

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
			w.session.Warn(diag.List{warning})
		}
	}
}

// Warn shows warnings, at their places in a script if they come from one.
func (s *Session) Warn(warnings diag.List) {
	if s.InREPL {
		warnings = s.Located(warnings)
	}
	s.Err.Faults(warnings)
}

// Located returns faults with their places in a script, where they have one.
func (s *Session) Located(faults diag.List) (located diag.List) {
	for _, fault := range faults {
		moved := *fault
		moved.Pos = s.locate(fault.Pos)
		moved.Related = nil
		for _, note := range fault.Related {
			moved.Related = append(moved.Related, diag.Note{Pos: s.locate(note.Pos), Message: note.Message})
		}
		located = append(located, &moved)
	}
	return located
}

func (s *Session) locate(pos diag.Pos) diag.Pos {
	if s.Console == nil {
		return pos
	}
	return s.Console.Locate(pos)
}
