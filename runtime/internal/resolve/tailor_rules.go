package resolve

import (
	"slices"

	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime/internal/model"
)

// rulesAt returns the rules that the actor and the target have at a point, and whether someone else might have any.
func (t *tailor) rulesAt(point *model.Point) (rules []attachment, othersMay bool) {
	if point == nil {
		return nil, false
	}
	start := len(t.pending)
	for _, a := range t.gather(point, t.run) {
		if a.holder == t.actor || a.holder == t.target {
			rules = append(rules, a)
		}
	}
	t.pending = t.pending[:start]
	return rules, t.reached[point.ID]&model.AsBystander != 0
}

// ruled rewrites a rule's when or amount.
func (t *tailor) ruled(a attachment, routine *model.Routine, allowed model.Effects) *model.Node {
	m := t.Machine
	if routine == nil {
		return &model.Node{Op: model.Const, Value: value.Bool(true)}
	}
	if !t.canInline(routine) {
		return compiledAt(routine.Body, func(f *frame) value.Value { return m.work(routine, allowed, a.holder, a.held, f.run) })
	}
	unsure := t.unsure
	n := t.inside(routine, a.holder, a.held, func() *model.Node { return t.expr(routine.Body) })
	if !t.unsure || routine.Body.Effects&model.Opaque == 0 {
		return n
	}
	t.unsure = unsure // since it is forbidden to change anything
	return &model.Node{Op: model.Compiled, Pos: n.Pos, Kids: []*model.Node{n}, Ref: refTo[wrapping](func(code expr) expr {
		return func(f *frame) value.Value {
			forbidden := m.forbidden
			m.forbidden |= anyEffect &^ allowed
			v := code(f)
			m.forbidden = forbidden
			return v
		}
	})}
}

func (t *tailor) when(a attachment) *model.Node { return t.ruled(a, a.When, 0) }

// mayBeHooked reports whether a hook might apply at a point.
func (t *tailor) mayBeHooked(point *model.Point) bool {
	rules, othersMay := t.rulesAt(point)
	return othersMay || slices.ContainsFunc(rules, func(a attachment) bool {
		holds, isDecided := decided(t.when(a))
		return holds || !isDecided
	})
}

// hooks returns a statement that runs those at a point, or nil if it is plain that none would apply.
// asWritten runs them all, and first comes before any one.
func (t *tailor) hooks(point *model.Point, asWritten stmt, first func(*run)) *model.Node {
	if point != nil && t.unsure {
		return doing(asWritten)
	}
	rules, othersMay := t.rulesAt(point)
	var pieces []piece
	for _, a := range rules {
		if !a.Adjusts || !t.run.isPinned(a.Slot) {
			pieces = append(pieces, t.hook(a, first))
		}
	}
	own := t.block(pieces)
	if othersMay {
		t.unsure = true
		return ifThen(t.othersReach(point), doing(asWritten), own)
	} else if len(own.Kids) == 0 {
		return nil
	}
	return own
}

func (t *tailor) hook(a attachment, first func(*run)) piece {
	m := t.Machine
	running := func(do func(*attachment, *run) bool) stmt {
		return func(f *frame) bool {
			if first != nil {
				first(f.run)
			}
			return do(&a, f.run)
		}
	}
	return piece{running(m.fire), func() *model.Node {
		applies := t.when(a)
		if holds, isDecided := decided(applies); isDecided && !holds {
			return nil
		}
		for slot := range model.Reads(a.Body.Body, model.Adjust).All() {
			t.known[slot] = nil
		}
		if a.Adjusts {
			t.known[a.Slot] = nil
		}
		t.unsure = t.unsure || a.Effects&anyChange != 0
		isIdle := compiledAt(applies, func(*frame) value.Value { return value.Bool(!slices.Contains(m.firing, a)) })
		return ifThen(&model.Node{Op: model.And, Kids: []*model.Node{isIdle, applies}}, doing(running(m.runHook)), blockOf())
	}}
}

func (t *tailor) othersReach(point *model.Point) *model.Node {
	m := t.Machine
	return compiledAt(&model.Node{}, func(f *frame) value.Value { return value.Bool(m.reachedByOthers(point, f.run)) })
}

// modified rewrites a step's formula with its modifiers.
func (t *tailor) modified(n *model.Node, step *model.Step) *model.Node {
	m := t.Machine
	modifiers, othersMay := t.rulesAt(step.Modify)
	v := t.settled(n, modifiers, len(modifiers))
	if !othersMay {
		return v
	}
	t.passing(n.Kids[0])
	var formula expr
	asWritten := compiledAt(n, func(f *frame) value.Value {
		if formula == nil {
			formula = m.cutter.expr(n.Kids[0])
		}
		return m.modifiedStep(step.Modify, f, formula)
	})
	return &model.Node{Op: model.Conditional, Kids: []*model.Node{t.othersReach(step.Modify), asWritten, v}}
}

// settled gives the last "=" that applies among the first few modifiers or, failing that, the formula as the others change it.
func (t *tailor) settled(n *model.Node, modifiers []attachment, few int) *model.Node {
	for i, a := range slices.Backward(modifiers[:few]) {
		if a.Change != model.Settle {
			continue
		}
		when := t.when(a)
		if holds, ok := decided(when); !ok {
			return &model.Node{Op: model.Conditional, Kids: []*model.Node{when, t.ruled(a, a.Body, model.Rolls), t.settled(n, modifiers, i)}}
		} else if holds {
			return t.ruled(a, a.Body, model.Rolls)
		}
	}
	v := t.expr(n.Kids[0])
	for change := model.Add; change <= model.AtMost; change++ {
		for _, a := range modifiers {
			if a.Change == change {
				v = t.changed(v, a)
			}
		}
	}
	return v
}

func (t *tailor) changed(v *model.Node, a attachment) *model.Node {
	slot := t.reserve(1)
	defer func() { t.known = t.known[:slot] }()
	when := t.when(a)
	holds, isDecided := decided(when)
	if isDecided && !holds {
		return v
	}
	before := v
	if !isDecided {
		before = &model.Node{Op: model.StepValue, Slot: slot}
	}
	m := t.Machine
	after := &model.Node{Op: model.Arithmetic, Operator: a.Operator, Pos: a.Pos, Kids: []*model.Node{before, t.ruled(a, a.Body, model.Rolls)}}
	if a.Change > model.Multiply {
		after.Op, after.Ref = model.Compiled, bounding{isLeast: a.Change == model.AtLeast, apply: func(v, by value.Value) value.Value { return m.changedBy(a.Rule, v, by) }}
	}
	if isDecided {
		return t.foldedIfConstant(after)
	}
	return blockOf(setting(slot, v), &model.Node{Op: model.Conditional, Kids: []*model.Node{when, after, before}})
}

func (t *tailor) bounded(v *model.Node, step *model.Step) *model.Node {
	m, pos := t.Machine, &t.run.Pos
	for side, bound := range []*model.Node{step.Min, step.Max} {
		if bound != nil {
			within := func(v, bound value.Value) value.Value { return m.within(v, bound, side, pos) }
			v = t.foldedIfConstant(&model.Node{Op: model.Compiled, Ref: bounding{isLeast: side == 0, apply: within}, Kids: []*model.Node{v, t.expr(bound)}})
		}
	}
	return v
}
