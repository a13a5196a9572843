package phrase

import (
	"cmp"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime/internal/model"
)

// Sentence gives a text a capital and a full stop.
func Sentence(text string) string {
	if text == "" {
		return ""
	}
	first, size := utf8.DecodeRuneInString(text)
	return string(unicode.ToUpper(first)) + strings.TrimSuffix(text[size:], ".") + "."
}

// Rule words a modifier, hook or handler as a sentence. It always says where the rule applies, if not just what it does.
func (s Speaker) Rule(rule *model.Rule) string {
	s.Action = rule.Action
	s.role = rule.Roles
	when := ""
	if rule.When != nil {
		when = s.when(rule.When.Body)
	}
	switch rule.Kind {
	case model.Before, model.After, model.On:
		return Sentence(s.moment(rule) + when + ": " + cmp.Or(s.Effects(rule.Body.Body), "follows a rule of its own"))
	}
	sentence := Sentence(s.change(rule) + when)
	if rule.Type != "" {
		sentence += " It does not stack with others of the type “" + rule.Type + "”."
	}
	return sentence
}

// occasion words the action that a rule reaches.
func (s Speaker) occasion(rule *model.Rule) string {
	name := rule.Action.Name()
	switch rule.Roles {
	case model.AsActor:
		return s.Self + "'s " + name
	case model.AsTarget:
		return "any " + name + " aimed at " + s.Self
	}
	return "anyone's " + name
}

// Event words the moment of an event. whose is the unit whose turns count.
func Event(event int, whose string) string {
	switch event {
	case model.Applied:
		return "when it is given"
	case model.Removed:
		return "when it ends"
	}
	span, edge, _ := strings.Cut(model.Events[event].Name(), "_")
	if span == "turn" {
		return "at the " + edge + " of " + whose + "'s turn"
	}
	return "at the " + edge + " of each " + span
}

func (s Speaker) moment(rule *model.Rule) string {
	if rule.Kind == model.On {
		return Event(rule.Event, s.Self)
	}
	order := either(rule.Kind == model.Before, "before ", "after ")
	if rule.Slot < 0 {
		return order + s.occasion(rule)
	}
	return order + s.modified(rule)
}

// modified words what a rule changes or follows.
func (s Speaker) modified(rule *model.Rule) string {
	full := either(rule.OfFull, "full ", "")
	switch {
	case rule.Kind == model.ModifyStat && rule.Stat != nil:
		return s.Self + "'s " + full + Words(rule.Stat.Name())
	case rule.Kind == model.ModifyStat:
		return "the chosen stat of " + s.Self
	case rule.Kind == model.ModifyValue && rule.OnParent:
		return "the " + full + memberName(rule.Field) + " of " + s.parentName()
	case rule.Kind == model.ModifyValue:
		return "its " + full + memberName(rule.Field)
	}
	return noun(rule.Action.Steps[rule.Slot].Name) + " of " + s.occasion(rule)
}

func (s Speaker) change(rule *model.Rule) string {
	amount := rule.Body.Body
	if rule.Change == model.Settle && amount.Op == model.Const && amount.Value.Kind() == value.KindBool {
		return s.switching(rule, amount.Value == value.Bool(true))
	}
	if rule.Kind == model.ModifyStep && rule.Slot == model.ViaSlot && s.Value(amount) != "" {
		return s.occasion(rule) + " is done with " + s.Value(amount)
	}
	if rule.Change == model.Add && amount.Op == model.Const && amount.Value.Kind() == value.KindNumber && !strings.HasPrefix(amount.Value.String(), "-") {
		return rule.Operator.String() + amount.Value.String() + " to " + s.modified(rule)
	}
	return s.operation(rule.Operator, s.modified(rule), amount)
}

// switching words a modifier that makes something true or false.
func (s Speaker) switching(rule *model.Rule, isOn bool) string {
	switch {
	case rule.OnActive:
		return "switches " + either(rule.OnParent, s.parentName(), s.traitName()) + either(isOn, " on", " off")
	case rule.Kind == model.ModifyStat && rule.Stat != nil:
		return marking(s.Self, Words(rule.Stat.Name()), isOn)
	case rule.Kind == model.ModifyValue:
		owner := either(rule.OnParent, s.parentName(), s.traitName())
		return owner + either(isOn, " is marked “", " is not marked “") + memberName(rule.Field) + "”"
	case rule.Kind == model.ModifyStep:
		return s.occasion(rule) + either(isOn, " is ", " is not ") + s.flag(rule.Action.Steps[rule.Slot].Name)
	}
	return "changes " + s.modified(rule)
}

// operations has a format for each change to a place by an amount, and a verb for when the amount cannot be worded.
var operations = map[model.Operator]struct{ format, verb string }{
	model.Becomes:    {"sets %[2]s to %[1]s", "sets"},
	model.Plus:       {"adds %s to %s", "adds to"},
	model.Minus:      {"takes %s from %s", "takes from"},
	model.Times:      {"multiplies %[2]s by %[1]s", "multiplies"},
	model.NoLessThan: {"raises %[2]s to at least %[1]s", "sets a lower limit on"},
	model.NoMoreThan: {"holds %[2]s to at most %[1]s", "sets an upper limit on"},
}

func (s Speaker) operation(op model.Operator, place string, amount *model.Node) string {
	by := s.Value(amount)
	switch {
	case by == "":
		return fill("%s %s", operations[op].verb, place)
	case op == model.Times && by == "2":
		return fill("doubles %s", place)
	case op == model.Times && (by == "1/2" || by == "1 / 2"):
		return fill("halves %s", place)
	case strings.Contains(by, ",") && (op == model.Plus || op == model.Minus):
		by = "(" + by + ")"
	}
	return fill(operations[op].format, by, place)
}
