package bind

import (
	"github.com/cowl-lang/cowl/lang"
	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime/internal/model"
)

// bindChoice binds a parameter that is written "name in list". With no default of its own, it has the list's first item.
func (s *scope) bindChoice(param *model.Param, written lang.Named) {
	switch param.Slot {
	case model.TargetSlot:
		s.errorf(written.Name.Pos(), diag.Misplaced, "whom a move may be aimed at is not listed here").
			WithFix("write targets = %s inside the action", written.Choices.Source())
	case model.ActorSlot, model.ViaSlot:
		s.errorf(written.Name.Pos(), diag.Misplaced, "%s is not something that a move chooses", param.Name).
			WithFix("to say who is offered the move, write move = … inside the action")
	}
	list := s.pure(s.checkType(s.expr(written.Choices), model.ListSort), "a list of choices")
	at := written.Choices
	given := node(model.StepValue, written.Name, model.AnySort)
	given.Slot = param.Slot
	isAllowed := node(model.Contains, at, model.BoolSort, given, list)
	if written.Value == nil {
		param.Default = node(model.Call, at, model.AnySort, list)
		param.Default.Ref = &model.CallSite{Callee: model.BuiltInNamed("first"), Places: []int{0}, Names: []string{""}}
	} else {
		param.Default = s.pure(s.expr(written.Value), "the default of a choice")
		isDefault := node(model.Contains, at, model.BoolSort, given, node(model.List, at, model.ListSort, param.Default))
		isAllowed = node(model.Or, at, model.BoolSort, isAllowed, isDefault)
	}
	opening := constant(value.Text("the "+param.Name+" of "+s.action.Name()+" must be one of "), at)
	message := node(model.Template, at, model.TextSort, opening, list)
	check := node(model.Demand, at, model.AnySort, isAllowed, message)

	action := s.action
	action.Choices = append(action.Choices, model.Choice{Slot: param.Slot, List: list, Check: check})
	if action.ChoiceShape == nil {
		action.ChoiceShape = &value.Shape{}
	}
	*action.ChoiceShape = append(*action.ChoiceShape, value.FieldOf(param.Name))
}

// warnOfRangeAsDefault warns of "name = 1..3" in a move, which is one move whose parameter is the whole list.
func (b *binder) warnOfRangeAsDefault(param model.Param) {
	if n := param.Default; n != nil && n.Op == model.Range && !b.Program.IsBuiltInText(n.Pos) {
		warning := suspect(n.Pos, "%s is this whole list, and not a choice from it", param.Name)
		b.warn(warning.WithFix("to offer a move for each value, write %s in %s", param.Name, n.Source()))
	}
}

// checkOfferedBeforeChoosing reports a move or targets that reads a choice, since both are worked out before any is made.
func (b *binder) checkOfferedBeforeChoosing(action *model.Action) {
	for _, choice := range action.Choices {
		for _, n := range []*model.Node{action.Move, action.Targets} {
			if action.ParamsRead(n).Has(choice.Slot) {
				b.errorf(n.Pos, diag.TooEarly, "this is worked out before %s is chosen", action.Steps[choice.Slot].Name).
					WithFix("rule out what does not go together with a require, which may read the target and every choice")
			}
		}
	}
}
