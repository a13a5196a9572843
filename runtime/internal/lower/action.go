// Package lower says what taking an action means. It expands an action's defaults, hooks, modifiers, pins and bounds into
// plain nodes. Play, tracing, odds, looking ahead and specialising all start from that one form.
//
// Which rules are at a point depends on who takes part. So an action is lowered with a Modified or Hooks node at each
// point, and those are expanded, by Modifiers and Hooks, once the rules are known: as the action runs, or when it is specialised.
package lower

import (
	"github.com/cowl-lang/cowl/runtime/internal/model"
)

// Options say how an action is to be taken.
type Options struct {
	Pinned   model.SlotSet // the steps that the caller gives
	IsTraced bool
}

type lowering struct {
	Options
	action *model.Action
	known  model.SlotSet // in a look-ahead, the only steps that can be worked out; otherwise nil
}

// Action returns a whole action.
func Action(action *model.Action, options Options) *model.Node {
	l := lowering{Options: options, action: action}
	rest := Sequence(l.checkChoices(), l.opening(), l.statement(action.Body.Body), l.hooks(action.After))
	if l.IsTraced {
		rest = newNode(model.ExplainAction, rest)
	}
	return Sequence(l.defaults(action.Defaults), rest)
}

// checkChoices comes before any rule reaches a parameter, so a trait may raise one past what could be chosen.
func (l lowering) checkChoices() *model.Node {
	var checks []*model.Node
	for _, choice := range l.action.Choices {
		checks = append(checks, choice.Check)
	}
	return Sequence(checks...)
}

// defaults fills in those of some parameters that were left out.
func (l lowering) defaults(params []model.Param) *model.Node {
	var statements []*model.Node
	for _, param := range params {
		// A hook that runs while the default is worked out finds none there.
		fill := []*model.Node{Store(param.Slot, none())}
		if l.known == nil || l.known.Has(param.Slot) {
			fill = append(fill, Store(param.Slot, param.Default))
		}
		if param.Slot == model.ActorSlot || param.Slot == model.TargetSlot {
			fill = append(fill, newNode(model.Recast))
		}
		statements = append(statements, ifThen(&model.Node{Op: model.IsLeftOut, Slot: param.Slot}, Sequence(fill...)))
	}
	return Sequence(statements...)
}

// opening runs the hooks before the action, and then sets each parameter that rules reach, as if it were a step.
// Either may change who the actor or the target is.
func (l lowering) opening() *model.Node {
	var statements, settings []*model.Node
	var params []int
	for _, param := range l.action.Params {
		params = append(params, param.Slot)
		if l.action.Steps[param.Slot].IsReached() {
			given := &model.Node{Op: model.StepValue, Slot: param.Slot}
			settings = append(settings, l.step(&model.Node{Slot: param.Slot, Kids: []*model.Node{given}, Pos: l.action.Pos}))
		}
	}
	if l.action.Before != nil {
		statements = append(statements, l.hooks(l.action.Before, params...), newNode(model.Recast))
	}
	if settings != nil {
		statements = append(statements, newNode(model.KeepArguments), Sequence(settings...), newNode(model.Recast))
	}
	return Sequence(statements...)
}

func (l lowering) statement(n *model.Node) *model.Node {
	switch n.Op {
	case model.SetStep:
		return l.step(n)
	case model.Block:
		return l.withStatements(n, 0)
	case model.If, model.For:
		return l.withStatements(n, 1)
	}
	return n
}

// withStatements lowers the parts of n from first on, which are statements.
func (l lowering) withStatements(n *model.Node, first int) *model.Node {
	lowered := WithKids(n, append([]*model.Node(nil), n.Kids...)...)
	lowered.Extra = nil
	for i := first; i < len(n.Kids); i++ {
		lowered.Kids[i] = l.statement(n.Kids[i])
		lowered.Effects |= lowered.Kids[i].Effects
	}
	return lowered
}

// step sets a step: its before hooks, its formula within its modifiers, bounds and rounding, and its after hooks.
// A pinned step has the value that it was given, whatever the rules say.
func (l lowering) step(setting *model.Node) *model.Node {
	slot := setting.Slot
	step, isPinned := &l.action.Steps[slot], l.Pinned.Has(slot)
	v := &model.Node{Op: model.Pin, Slot: slot}
	if !isPinned {
		v = l.rounded(step, l.bounded(step, l.modified(step.Modify, setting.Kids[0])))
	}
	var allowRedo *model.Node
	if step.After != nil && step.After.Effects&model.Rolls != 0 && !isPinned {
		allowRedo = &model.Node{Op: model.AllowRedo, Kids: []*model.Node{v}}
	}
	store, after := Store(slot, v), Sequence(allowRedo, l.hooks(step.After, slot))
	if !l.IsTraced {
		return Sequence(l.hooks(step.Before), store, after)
	}
	explained := newNode(model.ExplainStep, store, after)
	explained.Slot, explained.Pos = slot, setting.Pos
	explained.Extra = setting.Kids[:1]
	return Sequence(l.hooks(step.Before), explained)
}

func (l lowering) modified(point *model.Point, formula *model.Node) *model.Node {
	if point == nil {
		return formula
	}
	n := newNode(model.Modified, formula)
	n.Ref = &Point{Point: point}
	n.Effects |= point.Effects
	return n
}

func (l lowering) bounded(step *model.Step, v *model.Node) *model.Node {
	for _, bound := range Bounds(step) {
		v = newNode(model.Bounded, v, bound.Limit)
		v.Operator, v.Pos = bound.Operator, l.action.Pos
	}
	return v
}

// rounded comes after the bounds, so that the step is whole even where a bound is not.
func (l lowering) rounded(step *model.Step, v *model.Node) *model.Node {
	if step.Rounding == model.NoRounding {
		return v
	}
	n := newNode(model.Rounded, v)
	n.Ref = &Rounding{Rounding: step.Rounding}
	n.Pos = l.action.Pos
	return n
}

// hooks returns nil if no rule of the ruleset reaches the point.
func (l lowering) hooks(point *model.Point, maySet ...int) *model.Node {
	if point == nil {
		return nil
	}
	ref := &Point{Point: point}
	for _, slot := range maySet {
		ref.MaySet.Add(slot)
	}
	return &model.Node{Op: model.Hooks, Ref: ref, Effects: point.Effects}
}
