package resolve

import (
	"slices"

	"github.com/cowl-lang/cowl/lang/diag"
)

// warnings are what running has found suspect. An undo leaves them, so one that is met in odds or a trial is still told.
type warnings struct {
	raised diag.List
	told   int // how many of those have been handed out
}

// Warn raises a warning, unless it has been raised already or is about a built-in ruleset, which nobody could mend.
func (m *Machine) Warn(warning *diag.Diagnostic) {
	isSame := func(old *diag.Diagnostic) bool {
		return old.Pos == warning.Pos && (old.Pos.Known() || old.Message == warning.Message)
	}
	if !slices.ContainsFunc(m.raised, isSame) && !m.Rules.Program.SightOf(warning.Pos).BuiltIn {
		warning.Warning = true
		m.raised = append(m.raised, warning)
	}
}

// NewWarnings returns the warnings that have been raised since it was last called.
func (w *warnings) NewWarnings() diag.List {
	fresh := append(diag.List(nil), w.raised[w.told:]...)
	w.told = len(w.raised)
	return fresh
}

// ForgetWarnings lets every warning be raised again.
func (w *warnings) ForgetWarnings() { *w = warnings{} }
