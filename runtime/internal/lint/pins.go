package lint

import (
	"fmt"
	"slices"

	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime/internal/model"
)

// checkPins warns of each constant in a call of an action that stands for a roll which the dice could not have made.
func (l *linter) checkPins(n *model.Node, site *model.CallSite, action *model.Action) {
	for i, arg := range n.Kids {
		if arg.Op != model.Const || l.Program.IsBuiltInText(arg.Pos) {
			continue
		}
		if warning := CheckPin(l.Rules, action, site.Places[i], arg.Value); warning != nil {
			l.suspect(arg.Pos, "%s", warning.Message).Fix = warning.Fix
		}
	}
}

// CheckPin returns a warning, with no place, if a step or parameter is a roll that cannot give v. Otherwise it returns nil.
func CheckPin(rules *model.Rules, action *model.Action, slot int, v value.Value) *diag.Diagnostic {
	if v.Kind() != value.KindNumber && v.Kind() != value.KindList {
		return nil
	}
	var reason string
	for _, formula := range formulasOf(rules, action, slot) {
		whyNot := whyRollCannotGive(formula, v)
		if whyNot == "" {
			return nil
		}
		if reason == "" {
			reason = whyNot
		}
	}
	if reason == "" {
		return nil
	}
	warning := diag.New(diag.Pos{}, diag.Suspect, "%s is given as %s, but %s", action.Steps[slot].Name, v.Quoted(), reason)
	warning.Warning = true
	return warning.WithFix("give what the dice show, before any bonus")
}

// formulasOf returns all that a slot may be set to: by its default, by the action's body, and by any rule.
// It returns nil if something builds on the slot's value, since that might give anything.
func formulasOf(rules *model.Rules, action *model.Action, slot int) []*model.Node {
	var formulas []*model.Node
	for _, param := range action.Params {
		if param.Slot != slot {
			continue
		}
		if param.Default == nil {
			return nil
		}
		formulas = append(formulas, param.Default)
	}
	step := action.Steps[slot]
	isChanged := step.Min != nil || step.Max != nil || step.Rounding != model.NoRounding
	gather := func(n *model.Node) {
		switch {
		case n.Op == model.SetStep && n.Slot == slot:
			formulas = append(formulas, n.Kids[0])
		case n.Op == model.Adjust && n.Slot == slot:
			isChanged = true
		}
	}
	action.Body.Body.Walk(gather)
	if step.IsReached() {
		for _, rule := range rulesAt(rules, action, slot) {
			switch {
			case rule.Kind != model.ModifyStep:
				rule.Body.Body.Walk(gather)
			case rule.Change == model.Settle:
				formulas = append(formulas, rule.Body.Body)
			default:
				isChanged = true
			}
		}
	}
	if isChanged {
		return nil
	}
	return formulas
}

// rulesAt returns the modifiers and hooks that anything has on one step of an action.
func rulesAt(rules *model.Rules, action *model.Action, slot int) []*model.Rule {
	var found []*model.Rule
	gather := func(conduct *model.Conduct) {
		for _, rule := range conduct.Rules {
			if rule.Action != nil && rule.Slot == slot && action.Is(rule.Action) {
				found = append(found, rule)
			}
		}
	}
	for _, noun := range rules.Nouns {
		gather(&noun.Conduct)
	}
	for _, sheet := range rules.Sheets {
		gather(&sheet.Conduct)
	}
	for _, trait := range rules.Traits {
		gather(&trait.Conduct)
	}
	return found
}

// whyRollCannotGive returns "" unless a formula is a roll, and is known never to give v.
func whyRollCannotGive(formula *model.Node, v value.Value) string {
	if formula.Effects&model.Rolls == 0 {
		return ""
	}
	if faces, isList := v.AsList(); isList {
		return whyPoolCannotGive(formula, faces)
	}
	number, isWhole := v.AsInt()
	switch {
	case isWhole && neverGives(formula, number):
		return describeResults(formula, number)
	case !v.IsWhole() && formula.Op == model.Dice:
		return formula.Source() + " is a whole number"
	}
	return ""
}

func whyPoolCannotGive(formula *model.Node, faces []value.Value) string {
	if !formula.Calls(model.FnPool) || len(formula.Kids) == 1 {
		return ""
	}
	site := formula.Site()
	count := intervalOf(formula.Kids[slices.Index(site.Places, 0)])
	if given := float64(len(faces)); given < count.low || given > count.high {
		return fmt.Sprintf("the number of dice in %s is %s", model.Excerpt(formula.Source()), count)
	}
	sides := intervalOf(formula.Kids[slices.Index(site.Places, 1)])
	for _, face := range faces {
		if n, isWhole := face.AsInt(); !isWhole || n < 1 || float64(n) > sides.high {
			return fmt.Sprintf("no die of %s shows %s", model.Excerpt(formula.Source()), face.Quoted())
		}
	}
	return ""
}
