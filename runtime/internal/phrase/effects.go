package phrase

import (
	"slices"
	"strings"

	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime/internal/model"
)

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
		amount := "1"
		if len(n.Kids) > 2 {
			amount = either(n.Kids[2].Op == model.Const, argument(2, "some"), "some")
		}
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
