// Package lint warns of rules that run, but are almost surely not what was meant. It only reads what is bound.
package lint

import (
	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/runtime/internal/link"
	"github.com/cowl-lang/cowl/runtime/internal/model"
)

// A Batch is the part of the rules that has just been bound: all of them, a layer of sheets, or some typed code.
type Batch struct {
	Routines []*model.Routine
	Rules    []*model.Rule // modifiers and hooks
	Sheets   []*model.Sheet
	Traits   []*model.Trait
	Mentions Mentions
	// EarlierTexts are those of the rules that the batch is added to.
	EarlierTexts Texts
}

// A linter collects the warnings about one batch.
type linter struct {
	*model.Rules
	batch    Batch
	budget   link.Budget
	warnings diag.List
	compared []comparedText
}

// Suspects returns the warnings about a batch's code, modifiers and entries. The batch must have no faults.
func Suspects(rules *model.Rules, batch Batch, budget link.Budget) diag.List {
	l := &linter{Rules: rules, batch: batch, budget: budget}
	for _, routine := range batch.Routines {
		l.checkCode(routine.Body, false)
	}
	l.checkComparedTexts()
	if len(batch.Rules) > 0 {
		l.checkModifiers()
	}
	for _, sheet := range batch.Sheets {
		l.checkParentless(sheet)
		l.checkEntries(sheet.Entries)
	}
	for _, trait := range batch.Traits {
		l.checkEntries(trait.Entries)
	}
	return l.warnings
}

// checkCode checks n and all inside it. Comparisons in an expect are skipped, since a test may state what is always true.
func (l *linter) checkCode(n *model.Node, inExpect bool) {
	if n == nil {
		return
	}
	if n.Op == model.Comparison && !inExpect {
		l.checkComparison(n)
	}
	if !inExpect {
		l.noteComparedTexts(n)
	}
	if action := n.Action(); action != nil {
		l.checkPins(n, n.Site(), action)
	}
	if n.Calls(model.FnPool) {
		l.checkPool(n, n.Site())
	}
	for _, parts := range [][]*model.Node{n.Kids, n.Extra} {
		for _, part := range parts {
			l.checkCode(part, inExpect || n.Op == model.Expect)
		}
	}
}

// suspect adds a warning. One about a built-in ruleset is not reported, since nobody could mend it.
func (l *linter) suspect(pos diag.Pos, format string, args ...any) *diag.Diagnostic {
	warning := diag.New(pos, diag.Suspect, format, args...)
	warning.Warning = true
	if !l.Program.IsBuiltInText(pos) {
		l.warnings = append(l.warnings, warning)
	}
	return warning
}
