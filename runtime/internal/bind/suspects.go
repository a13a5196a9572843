package bind

import (
	"github.com/cowl-lang/cowl/lang/diag"
)

// checkSuspects warns of what runs, but is almost surely not what was meant. It looks at the routines and rules that
// this binder has made, which must have no faults, and at the entries of the sheets and traits given.
func (b *binder) checkSuspects(sheets []*Sheet, traits []*Trait) {
	for _, sheet := range sheets {
		b.checkEntries(sheet.Entries)
	}
	for _, trait := range traits {
		b.checkEntries(trait.Entries)
	}
}

// suspect adds a warning. One about a built-in ruleset is not reported, since nobody could mend it.
func (b *binder) suspect(pos diag.Pos, format string, args ...any) *diag.Diagnostic {
	warning := diag.New(pos, diag.Suspect, format, args...)
	warning.Warning = true
	if !b.Program.SightOf(pos).BuiltIn {
		b.faults = append(b.faults, warning)
	}
	return warning
}
