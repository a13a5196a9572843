package bind

import (
	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/runtime/internal/model"
)

// checkSuspects warns of what runs, but is almost surely not what was meant. It looks at the routines and rules that
// this binder has made, which must have no faults, and at the entries of the sheets and traits given.
func (b *binder) checkSuspects(sheets []*model.Sheet, traits []*model.Trait) {
	for _, routine := range b.routines {
		b.checkCode(routine.Body, false)
	}
	if len(b.rules) > 0 {
		b.checkModifiers(sheets, traits)
	}
	for _, sheet := range sheets {
		b.checkParentless(sheet)
		b.checkEntries(sheet.Entries)
	}
	for _, trait := range traits {
		b.checkEntries(trait.Entries)
	}
}

// checkCode checks n and all inside it. Comparisons in an expect are skipped, since a test may state what is always true.
func (b *binder) checkCode(n *model.Node, inExpect bool) {
	if n == nil {
		return
	}
	if n.Op == model.Comparison && !inExpect {
		b.checkComparison(n)
	}
	if action := n.Action(); action != nil {
		b.checkPins(n, n.Site(), action)
	}
	if n.Calls(model.FnPool) {
		b.checkPool(n, n.Site())
	}
	for _, parts := range [][]*model.Node{n.Kids, n.Extra} {
		for _, part := range parts {
			b.checkCode(part, inExpect || n.Op == model.Expect)
		}
	}
}

// suspect adds a warning. One about a built-in ruleset is not reported, since nobody could mend it.
func (b *binder) suspect(pos diag.Pos, format string, args ...any) *diag.Diagnostic {
	warning := diag.New(pos, diag.Suspect, format, args...)
	warning.Warning = true
	if !b.Program.VisibilityAt(pos).BuiltIn {
		b.faults = append(b.faults, warning)
	}
	return warning
}
