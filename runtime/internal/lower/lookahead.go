package lower

import (
	"slices"

	"github.com/cowl-lang/cowl/runtime/internal/model"
)

// A LookAhead is the part of an action that can be known before any dice, choices or effects.
type LookAhead struct {
	// Known are the steps that can be worked out.
	Known model.SlotSet

	action     *model.Action
	statements []steadyStatement
}

type steadyStatement struct {
	node        *model.Node
	sets, reads model.SlotSet
	mayRefuse   bool // it may refuse or stop the action, before anything has changed
}

// NewLookAhead finds the steady statements of an action.
func NewLookAhead(action *model.Action) *LookAhead {
	ahead := &LookAhead{action: action}
	var unknown model.SlotSet
	isSteady := func(n *model.Node) bool {
		return n.Effects&model.Unsteady == 0 && !model.Reads(n, model.StepValue).Meets(unknown)
	}
	for _, param := range action.Defaults {
		if !isSteady(param.Default) {
			unknown.Add(param.Slot)
		}
	}
	hasChanged := false
	for _, n := range action.Body.Body.Kids {
		sets := model.Reads(n, model.SetStep, model.Adjust)
		hasChanged = hasChanged || n.Effects&model.Changes != 0
		if !isSteady(n) {
			unknown.AddAll(sets)
			continue
		}
		mayRefuse := model.Reads(n, model.Demand) != nil || n.HasCall(model.FnStop)
		ahead.statements = append(ahead.statements, steadyStatement{n, sets, readsOf(action, n), mayRefuse && !hasChanged})
	}
	for slot := range action.Steps {
		if !unknown.Has(slot) {
			ahead.Known.Add(slot)
		}
	}
	return ahead
}

// readsOf returns all that running a statement may read, whatever traits are held.
func readsOf(action *model.Action, statement *model.Node) model.SlotSet {
	reads := model.Reads(statement, model.Local, model.StepValue)
	for slot := range model.Reads(statement, model.SetStep).All() {
		step := &action.Steps[slot]
		for _, point := range []*model.Point{step.Before, step.Modify, step.After} {
			if point != nil {
				reads.AddAll(point.Reads)
			}
		}
	}
	return reads
}

// To returns as much of the action as it takes to work out one step or, for model.StoppedSlot, whether it is allowed.
func (a *LookAhead) To(slot int, pinned model.SlotSet) *model.Node {
	l := lowering{Options: Options{Pinned: pinned}, action: a.action, known: a.Known}
	var needed model.SlotSet
	needed.Add(slot)
	var body []*model.Node
	for _, statement := range slices.Backward(a.statements) {
		if statement.sets.Meets(needed) || statement.mayRefuse && slot == model.StoppedSlot {
			needed.AddAll(statement.reads)
			body = append(body, l.statement(statement.node))
		}
	}
	slices.Reverse(body)
	var checks *model.Node
	if slot == model.StoppedSlot {
		checks = l.checkChoices()
	}
	return Sequence(l.defaults(a.action.Defaults), checks, l.opening(), Sequence(body...))
}

// Offer returns code that stops unless the action is on offer as a move, and then leaves its targets, if it lists any,
// in the slot of the target.
func (a *LookAhead) Offer() *model.Node {
	var targets *model.Node
	if a.action.Targets != nil {
		targets = Store(model.TargetSlot, a.action.Targets)
	}
	return Sequence(a.defaultsFor(a.action.Move, a.action.Targets), newNode(model.Demand, a.action.Move), targets)
}

// Choices returns code that leaves the values that a choice may have in its slot.
func (a *LookAhead) Choices(choice model.Choice) *model.Node {
	return Sequence(a.defaultsFor(choice.List), Store(choice.Slot, choice.List))
}

// defaultsFor fills in only the parameters that some nodes need, since another may read what is not chosen yet.
func (a *LookAhead) defaultsFor(nodes ...*model.Node) *model.Node {
	reads := a.action.ParamsRead(nodes...)
	isUnread := func(param model.Param) bool { return !reads.Has(param.Slot) }
	l := lowering{action: a.action, known: a.Known}
	return l.defaults(slices.DeleteFunc(slices.Clone(a.action.Defaults), isUnread))
}
