package bind

import (
	"maps"
	"slices"
	"strings"

	"github.com/cowl-lang/cowl/runtime/internal/link"
	"github.com/cowl-lang/cowl/runtime/internal/model"
)

// WithCast returns these rules with a top layer that only adds sheets and scenes, sharing all else. Most tests and
// one-line experiments are such a layer, and would otherwise cost a whole load each.
// It returns nil if the layer does more, or has any fault or warning: that needs a whole Bind.
func (r *Bound) WithCast(stack *link.Stack, budget link.Budget) *Bound {
	program, added := r.Program.Cast(stack, budget)
	if program == nil {
		return nil
	}
	grown := new(*r)
	grown.Rules = new(*r.Rules)
	grown.Program, grown.Things, grown.Calls, grown.fields = program, r.Things.Clone(), r.Calls.Clone(), r.fields.Clone()
	grown.Sheets, grown.Scenes, grown.declared = slices.Clone(r.Sheets), slices.Clone(r.Scenes), maps.Clone(r.declared)
	grown.usersThings = slices.Clip(r.usersThings)
	b := newBinder(grown, budget)
	for _, decl := range added {
		// A name that is like an old one could change what the old rules mean by it.
		things, _ := grown.Things.Find(decl.Name, nil)
		if calls, _ := grown.Calls.Find(decl.Name, nil); len(things)+len(calls) > 0 || model.BuiltInNamed(decl.Name) != nil {
			return nil
		}
		b.declare(decl)
	}
	sheets, scenes := grown.Sheets[len(r.Sheets):], grown.Scenes[len(r.Scenes):]
	each(sheets, b.declareSheet)
	each(scenes, b.declareScene)
	each(sheets, b.bindSheet)
	each(scenes, b.bindScene)
	b.settleEffects()
	b.orderRules()
	b.checkLooseFields()
	each(sheets, b.checkSheetCycles)
	if len(b.faults) == 0 && !b.incomplete {
		b.checkSuspects(sheets, nil)
	}
	if len(b.faults)+len(b.warnings) > 0 || b.incomplete || !b.joinPoints() {
		return nil
	}
	b.findEagerSheets(sheets)
	slices.SortStableFunc(grown.Sheets, func(x, y *model.Sheet) int { return strings.Compare(x.Name(), y.Name()) })
	slices.SortStableFunc(grown.Scenes, func(x, y *model.Scene) int { return strings.Compare(x.Name(), y.Name()) })
	return grown
}

// joinPoints puts new rules at the points that actions have already. The actions are shared and cannot change,
// so it reports false if a rule needs a new point, or does more than the rules at its point were known to.
func (b *binder) joinPoints() bool {
	for _, rule := range b.rules {
		for _, action := range b.Actions {
			if rule.Action == nil || !action.Is(rule.Action) {
				continue
			}
			point := *pointFor(action, rule)
			if point == nil || !point.Reads.Covers(rule.Reads) || rule.Effects&^point.Effects != 0 {
				return false
			}
			rule.Point = point.ID
		}
	}
	return true
}
