package lower

import (
	"slices"

	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime/internal/model"
)

// Modifiers returns a formula as some modifiers change it. It serves stats, the values of traits and steps alike.
//
// The last "=" that applies settles the value, and nothing else is worked out. Otherwise the changes come in stages:
// += and -=, then *=, at least, and at most. Within a stage they keep their order.
func Modifiers(modifiers []Use, formula *model.Node) *model.Node {
	v := formula
	for stage := model.Add; stage <= model.AtMost; stage++ {
		for _, use := range modifiers {
			if use.Change == stage {
				v = use.node(model.Modifier, v, use.applies(), use.run(use.Body))
			}
		}
	}
	for i, use := range modifiers {
		if use.Change != model.Settle {
			continue
		}
		for j, other := range modifiers {
			if j < i || other.Change != model.Settle {
				use.Overruled = append(use.Overruled, other.Rule)
			}
		}
		v = use.node(model.Settled, use.applies(), use.run(use.Body), v)
	}
	return v
}

// Hooks returns a statement that runs some hooks or handlers in order, until one stops the action.
// Each is checked only when its turn comes, since an earlier one may have switched it off.
func Hooks(hooks []Use) *model.Node {
	var statements []*model.Node
	for _, use := range hooks {
		fires := &model.Node{Op: model.And, Kids: []*model.Node{use.node(model.MayFire), use.applies()}}
		statements = append(statements, ifThen(fires, use.node(model.RunHook)))
	}
	return Sequence(slices.Clip(statements)...)
}

func (u Use) node(op model.Op, kids ...*model.Node) *model.Node {
	return &model.Node{Op: op, Ref: &u, Kids: kids, Pos: u.Pos, Operator: u.Operator}
}

func (u Use) applies() *model.Node {
	if u.When == nil {
		return &model.Node{Op: model.Const, Value: value.Bool(true)}
	}
	return u.node(model.Applies, u.run(u.When))
}

func (u Use) run(routine *model.Routine) *model.Node {
	u.Routine = routine
	n := u.node(model.InRule)
	n.Pos = routine.Body.Pos
	return n
}

// A Bound is a step's min or max.
type Bound struct {
	Operator model.Operator // NoLessThan or NoMoreThan
	Limit    *model.Node
}

// Bounds returns those that a step has, in the order that they apply: after all of its modifiers, and after each adjustment.
func Bounds(step *model.Step) []Bound {
	if step.Min == nil && step.Max == nil {
		return nil
	}
	bounds := []Bound{{model.NoLessThan, step.Min}, {model.NoMoreThan, step.Max}}
	return slices.DeleteFunc(bounds, func(b Bound) bool { return b.Limit == nil })
}
