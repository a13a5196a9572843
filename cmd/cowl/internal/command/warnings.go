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
