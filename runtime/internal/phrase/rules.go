package phrase

import (
	"cmp"
	"slices"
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

// mostEffects is how many things a block is said to do.
const mostEffects = 5

// Effects words what some statements do. Those that depend on a condition or a choice follow the words "in some cases".
func (s Speaker) Effects(block *model.Node) string {
	list := effectList{Speaker: s}
	list.gather(block, false)
	if len(list.always)+len(list.sometimes) == 0 {
		return ""
	}
	words := Some(list.always, mostEffects)
	if len(list.sometimes) > 0 {
		opening := either(list.asks, "offers a choice, and in some cases ", "in some cases ")
		words = strings.TrimPrefix(words+"; "+opening+Some(list.sometimes, mostEffects), "; ")
	}
	if list.isPartial {
		words += ", among other things"
	}
	return words
}

// An effectList gathers the words for what a block does.
type effectList struct {
	Speaker
	always, sometimes []string
	asks              bool
	isPartial         bool // something could not be worded
}

func (l *effectList) add(effect string, isConditional bool) {
	switch {
	case effect == "":
		l.isPartial = true
	case slices.Contains(l.always, effect) || slices.Contains(l.sometimes, effect):
	case isConditional:
		l.sometimes = append(l.sometimes, effect)
	default:
		l.always = append(l.always, effect)
	}
}

func (l *effectList) gather(n *model.Node, isConditional bool) {
	if n == nil {
		return
	}
	switch n.Op {
	case model.Block:
		for _, statement := range n.Kids {
			l.gather(statement, isConditional)
		}
	case model.If, model.For:
		l.gatherCalls(n.Kids[0], isConditional)
		for _, branch := range n.Kids[1:] {
			l.gather(branch, true)
		}
	case model.SetLocal, model.SetStep:
		l.gatherCalls(n.Kids[0], isConditional)
	case model.Assign:
		l.add(l.operation(n.Operator, l.place(n.Kids[0]), n.Kids[1]), isConditional)
	case model.Adjust:
		l.add(l.adjustment(n), isConditional)
	case model.Demand:
		l.add(l.demand(n), isConditional)
	case model.Call:
		if !n.Calls(model.FnSay) {
			l.add(l.deed(n), isConditional)
		}
	default:
		l.add("", isConditional)
	}
}

// gatherCalls gathers the actions and questions inside an expression.
func (l *effectList) gatherCalls(expression *model.Node, isConditional bool) {
	expression.Walk(func(n *model.Node) {
		l.asks = l.asks || n.Calls(model.FnAsk)
		if n.Action() != nil || n.Calls(model.FnApply, model.FnSummon) {
			l.add(l.deed(n), isConditional || expression.Op == model.And || expression.Op == model.Or || expression.Op == model.Conditional)
		}
	})
}

// place words what an effect changes, even if its owner is a variable.
func (s Speaker) place(n *model.Node) string {
	words := s.Value(n)
	if words == "" && n.Op == model.Field {
		return "someone's " + memberName(n.Member())
	}
	return words
}

func (s Speaker) adjustment(n *model.Node) string {
	place, result := s.step(n.Slot), n.Kids[0]
	buildsOnIt := result.Op == model.Arithmetic && result.Kids[0].Op == model.StepValue && result.Kids[0].Slot == n.Slot
	if _, isWorded := operations[result.Operator]; buildsOnIt && isWorded {
		return s.operation(result.Operator, place, result.Kids[1])
	}
	return s.operation(model.Becomes, place, result)
}

func (s Speaker) demand(n *model.Node) string {
	condition := n.Kids[0]
	if condition.Op == model.Const && condition.Value == value.Bool(false) {
		return "forbids it"
	}
	if unless := s.Condition(condition); unless != "" {
		return "requires that " + unless
	}
	return "may forbid it"
}

// deed words a call that is made for what it does.
func (s Speaker) deed(n *model.Node) string {
	// argument words the one at an index, or gives a stand-in.
	argument := func(index int, otherwise string) string {
		if index < len(n.Kids) && n.Site().Names[index] == "" && s.Value(n.Kids[index]) != "" {
			return s.Value(n.Kids[index])
		}
		return otherwise
	}
	whom := func(index int) string { return argument(index, "someone") }
	if action := n.Action(); action != nil {
		words := "calls for the action " + action.Name()
		if actor := whom(0); len(action.Params) > 0 && action.Params[0].Slot == model.ActorSlot && actor != "someone" {
			words = actor + " takes the action " + action.Name()
		}
		if len(action.Params) > 1 && action.Params[1].Slot == model.TargetSlot && argument(1, "") != "" && whom(1) != whom(0) {
			words += " on " + whom(1)
		}
		return words
	}
	if n.BuiltIn() == nil {
		return ""
	}
	copyOrTrait := argument(len(n.Kids)-1, "a trait")
	switch n.BuiltIn().ID {
	case model.FnApply:
		return "gives " + argument(1, "a trait") + " to " + whom(0)
	case model.FnRemove:
		return "ends " + copyOrTrait
	case model.FnActivate:
		return "switches " + copyOrTrait + " on"
	case model.FnDeactivate:
		return "switches " + copyOrTrait + " off"
	case model.FnSpend:
		amount := either(len(n.Kids) > 2, argument(2, "some"), "1")
		return "spends " + amount + " of " + whom(0) + "'s " + strings.TrimPrefix(strings.Trim(argument(1, "track"), `"`), "its ")
	case model.FnAgain, model.FnExtra:
		return "does it once more"
	case model.FnRedo:
		return "works it out again"
	case model.FnStop:
		return "stops it"
	case model.FnSummon:
		return "brings " + whom(0) + " into the scene"
	case model.FnDismiss:
		return "takes " + whom(0) + " out of the scene"
	case model.FnBecome:
		return "turns " + whom(0) + " into " + argument(1, "another form")
	case model.FnRevert:
		return "turns " + whom(0) + " back"
	}
	return ""
}
