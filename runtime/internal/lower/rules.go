package lower

import (
	"slices"

	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime/internal/model"
)

// Modifiers returns a formula as some modifiers change it. It serves stats, the values of traits and steps alike.
//
// The last "=" that applies settles the value, and nothing else is worked out. Otherwise the changes come in stages:
// += and -=, then *=, at least, and at most. Within a stage they keep their order. Those of one type come together, where
// the first of them stands, and only the strongest each way count.
func Modifiers(modifiers []Use, formula *model.Node) *model.Node {
	v := formula
	for stage := model.Add; stage <= model.AtMost; stage++ {
		for i, use := range modifiers {
			if use.Change != stage || slices.ContainsFunc(modifiers[:i], use.isRival) {
				continue
			}
			if slices.ContainsFunc(modifiers[i+1:], use.isRival) {
				v = use.strongest(modifiers[i:], v)
			} else {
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

func (u Use) isRival(other Use) bool {
	return u.Type != "" && u.Type == other.Type && u.Change == other.Change
}

// strongest returns v as it is changed by those of the modifiers that are u's rivals.
func (u Use) strongest(modifiers []Use, v *model.Node) *model.Node {
	rivals := &Rivals{}
	n := &model.Node{Op: model.Strongest, Ref: rivals, Kids: []*model.Node{v}, Pos: u.Pos}
	for _, other := range modifiers {
		if u.isRival(other) {
			rivals.Rules = append(rivals.Rules, other.Rule)
			n.Kids = append(n.Kids, other.applies(), other.run(other.Body))
		}
	}
	return n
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
