package bind

import (
	"maps"
	"slices"
	"strings"

	"github.com/cowl-lang/cowl/runtime/internal/analysis"
	"github.com/cowl-lang/cowl/runtime/internal/link"
	"github.com/cowl-lang/cowl/runtime/internal/lint"
	"github.com/cowl-lang/cowl/runtime/internal/model"
)

// WithSheets returns these rules with a top layer that only adds sheets and scenes, sharing all else. Most tests and
// one-line experiments are such a layer, and would otherwise cost a whole load each.
// It returns nil if the layer does more, or has any fault or warning: that needs a whole Bind.
func (r *Bound) WithSheets(stack *link.Stack, budget link.Budget) *Bound {
	program, added := r.Program.WithSheets(stack, budget)
	if program == nil {
		return nil
	}
	grown := new(*r)
	grown.Rules = new(*r.Rules)
	grown.Program = program
	grown.Things = r.Things.Clone()
	grown.Calls = r.Calls.Clone()
	grown.fields = r.fields.Clone()
	grown.Sheets = slices.Clone(r.Sheets)
	grown.Scenes = slices.Clone(r.Scenes)
	grown.declared = maps.Clone(r.declared)
	grown.usersThings = slices.Clip(r.usersThings)
	b := newBinder(grown, budget)
	for _, decl := range added {
		// A name that folds like an existing one could change what the existing rules mean by it.
		things, _ := grown.Things.Find(decl.Name, nil)
		calls, _ := grown.Calls.Find(decl.Name, nil)
		if len(things)+len(calls) > 0 || model.BuiltInNamed(decl.Name) != nil {
			return nil
		}
		b.declare(decl)
	}
	sheets, scenes := grown.Sheets[len(r.Sheets):], grown.Scenes[len(r.Scenes):]
	each(sheets, b.declareSheet)
	each(scenes, b.declareScene)
	each(sheets, b.bindSheet)
	each(scenes, b.bindScene)
	b.report(analysis.InferEffects(b.routines, b.firstRoutine, b.restrictions))
	b.orderRules()
	b.checkRemainingFields()
	b.report(analysis.CheckSheetCycles(sheets, budget))
	if len(b.faults) == 0 && !b.incomplete {
		b.checkSuspects(sheets, nil)
		b.report(lint.MisplacedTerms(b.Rules, b.mentions, scenes))
	}
	if len(b.faults)+len(b.warnings) > 0 || b.incomplete {
		return nil
	}
	reused := analysis.ReusePoints(b.Actions, b.rules)
	if !reused {
		return nil
	}
	grown.EagerSheets = analysis.EagerSheets(r.EagerSheets, sheets, budget)
	slices.SortStableFunc(grown.Sheets, func(x, y *model.Sheet) int { return strings.Compare(x.Name(), y.Name()) })
	slices.SortStableFunc(grown.Scenes, func(x, y *model.Scene) int { return strings.Compare(x.Name(), y.Name()) })
	return grown
}
