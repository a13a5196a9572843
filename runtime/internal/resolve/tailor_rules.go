package resolve

import (
	"slices"

	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime/internal/bind"
	"github.com/cowl-lang/cowl/runtime/internal/state"
)

// action tailors all that follows the casting of a run.
func (t *tailor) action(r *run, fit *fitting) *bind.Node {
	t.run, t.a = r, r.action
	var here bind.Node
	for slot := range r.Steps {
		if !r.Steps[slot].IsParam {
			t.known[slot] = &here // none, until it is set
		}
	}
	for _, param := range fit.constant {
		t.known[param.slot] = constantAt(&here, param.value)
	}
	pieces := t.opening()
	if fit.goal != wholeAction {
		for _, statement := range r.foresight.leadingTo(fit.goal) {
			pieces = append(pieces, t.pieces([]*bind.Node{statement.node})...)
		}
		return t.block(pieces)
	}
	pieces = append(pieces, t.pieces(r.Body.Body.Kids)...)
	if m, after := t.Machine, r.After; after != nil {
		hooks := func(f *frame) bool { return m.hooks(after, f.run) }
		pieces = append(pieces, piece{hooks, func() *bind.Node { return t.hooks(after, hooks, nil) }})
	}
	return t.block(pieces)
}

// opening returns what comes before an action's body.
func (t *tailor) opening() (pieces []piece) {
	m, a := t.Machine, t.a
	for i, param := range a.Defaults {
		fill := always(func(r *run) { m.fillDefault(r, i) })
		pieces = append(pieces, piece{fill, func() *bind.Node { return t.defaultOf(param, fill) }})
	}
	recast := always(m.recast)
	if a.Before != nil {
		hooks := func(f *frame) bool { return m.hooks(a.Before, f.run) }
		pieces = append(pieces, piece{hooks, func() *bind.Node {
			if _, othersMay := t.rulesAt(a.Before); othersMay {
				for _, param := range a.Params {
					t.known[param.Slot] = nil
				}
			}
			return t.hooks(a.Before, hooks, nil)
		}}, piece{recast, t.recast})
	}
	if a.hooked == nil {
		return pieces
	}
	note := always((*run).noteUnmodified)
	pieces = append(append(pieces, piece{note, func() *bind.Node { return doing(note) }}), t.pieces(a.hooked)...)
	return append(pieces, piece{recast, t.recast})
}

// recast follows rules that may have changed the actor or the target. If they have, the next guard will find that.
func (t *tailor) recast() (n *bind.Node) {
	for slot, u := range map[int]*state.Unit{bind.ActorSlot: t.actor, bind.TargetSlot: t.target} {
		if known := t.known[slot]; known != nil && known.Value == u.OrNone() {
			continue
		}
		if n, t.unsure = doing(always(t.Machine.recast)), true; u != nil {
			t.known[slot] = &bind.Node{Op: bind.Const, Value: u.Value}
		}
	}
	return n
}

func always(do func(*run)) stmt {
	return func(f *frame) bool {
		do(f.run)
		return false
	}
}

func (t *tailor) defaultOf(param bind.Param, asWritten stmt) *bind.Node {
	given, casts := t.known[param.Slot], param.Slot == bind.ActorSlot || param.Slot == bind.TargetSlot
	switch {
	case given != nil && given.Value != state.Unset:
		return nil
	case given == nil || casts:
		t.known[param.Slot], t.unsure = nil, casts
		t.passing(param.Default)
		return doing(asWritten)
	case !t.run.canKnow(param.Slot):
		return t.store(param.Slot, &bind.Node{Op: bind.Const})
	}
	v := t.expr(param.Default)
	if isConstant(v) {
		return t.store(param.Slot, v)
	}
	t.known[param.Slot] = nil
	return blockOf(setting(param.Slot, &bind.Node{Op: bind.Const}), setting(param.Slot, v))
}

func (t *tailor) step(n *bind.Node) *bind.Node {
	m, step, isPinned := t.Machine, &t.a.Steps[n.Slot], t.run.isPinned(n.Slot)
	if isPinned && n.Slot == bind.ViaSlot && !t.mayBeHooked(step.Before) && !t.mayBeHooked(step.After) {
		return nil // it is set already
	}
	if isPinned || t.mayBeHooked(step.Before) {
		t.known[n.Slot], t.unsure = nil, true
		return doing(t.asWritten(t.a, n))
	}
	set := t.store(n.Slot, t.bounded(t.modified(n, step), step))
	var work expr
	allowRedo := func(r *run) {
		if work == nil {
			_, work = m.cutter.stepValue(n, step)
		}
		r.redo = work
	}
	if _, othersMay := t.rulesAt(step.After); othersMay || t.unsure && step.After != nil {
		t.known[n.Slot] = nil
	}
	return blockOf(set, t.hooks(step.After, func(f *frame) bool {
		allowRedo(f.run)
		return m.hooks(step.After, f.run)
	}, allowRedo))
}

// rulesAt returns the rules that the actor and the target have at a point, and whether someone else might have any.
func (t *tailor) rulesAt(point *bind.Point) (rules []attachment, othersMay bool) {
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
	return rules, t.reached[point.ID]&bind.AsBystander != 0
}

// ruled rewrites a rule's when or amount.
func (t *tailor) ruled(a attachment, routine *bind.Routine, allowed bind.Effects) *bind.Node {
	m := t.Machine
	if routine == nil {
		return &bind.Node{Op: bind.Const, Value: value.Bool(true)}
	}
	if !t.canInline(routine) {
		return compiledAt(routine.Body, func(f *frame) value.Value { return m.work(routine, allowed, a.holder, a.held, f.run) })
	}
	unsure := t.unsure
	n := t.inside(routine, a.holder, a.held, func() *bind.Node { return t.expr(routine.Body) })
	if isCalm := !t.unsure; isCalm || routine.Body.Effects&bind.Opaque == 0 {
		return n
	}
	t.unsure = unsure
	return &bind.Node{Op: bind.Compiled, Pos: n.Pos, Kids: []*bind.Node{n}, Ref: wrapping(func(code expr) expr {
		return func(f *frame) value.Value {
			forbidden := m.forbidden
			m.forbidden |= anyEffect &^ allowed
			v := code(f)
			m.forbidden = forbidden
			return v
		}
	})}
}

func (t *tailor) when(a attachment) *bind.Node { return t.ruled(a, a.When, 0) }

// mayBeHooked reports whether a hook might apply at a point.
func (t *tailor) mayBeHooked(point *bind.Point) bool {
	rules, othersMay := t.rulesAt(point)
	return othersMay || slices.ContainsFunc(rules, func(a attachment) bool {
		holds, isDecided := decided(t.when(a))
		return holds || !isDecided
	})
}

// hooks returns a statement that runs those at a point, or nil if it is plain that none would apply.
// asWritten runs them all, and first comes before any one.
func (t *tailor) hooks(point *bind.Point, asWritten stmt, first func(*run)) *bind.Node {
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
	return piece{running(m.fire), func() *bind.Node {
		applies := t.when(a)
		if holds, isDecided := decided(applies); isDecided && !holds {
			return nil
		}
		for slot := range bind.Reads(a.Body.Body, bind.Adjust).All() {
			t.known[slot] = nil
		}
		if a.Adjusts {
			t.known[a.Slot] = nil
		}
		t.unsure = t.unsure || a.Effects&(bind.Changes|bind.Opaque) != 0
		isIdle := compiledAt(applies, func(*frame) value.Value { return value.Bool(!slices.Contains(m.firing, a)) })
		return ifThen(&bind.Node{Op: bind.And, Kids: []*bind.Node{isIdle, applies}}, doing(running(m.runHook)), blockOf())
	}}
}

func (t *tailor) othersReach(point *bind.Point) *bind.Node {
	m := t.Machine
	return compiledAt(&bind.Node{}, func(f *frame) value.Value { return value.Bool(m.reachedByOthers(point, f.run)) })
}

// modified rewrites a step's formula with its modifiers.
func (t *tailor) modified(n *bind.Node, step *bind.Step) *bind.Node {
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
	return &bind.Node{Op: bind.Conditional, Kids: []*bind.Node{t.othersReach(step.Modify), asWritten, v}}
}

// settled gives the last "=" that applies among the first few modifiers or, failing that, the formula as the others change it.
func (t *tailor) settled(n *bind.Node, modifiers []attachment, few int) *bind.Node {
	for i, a := range slices.Backward(modifiers[:few]) {
		if a.Change != bind.Settle {
			continue
		}
		when := t.when(a)
		if holds, ok := decided(when); !ok {
			return &bind.Node{Op: bind.Conditional, Kids: []*bind.Node{when, t.ruled(a, a.Body, bind.Rolls), t.settled(n, modifiers, i)}}
		} else if holds {
			return t.ruled(a, a.Body, bind.Rolls)
		}
	}
	v := t.expr(n.Kids[0])
	for change := bind.Add; change <= bind.AtMost; change++ {
		for _, a := range modifiers {
			if a.Change == change {
				v = t.changed(v, a)
			}
		}
	}
	return v
}

func (t *tailor) changed(v *bind.Node, a attachment) *bind.Node {
	slot := t.reserve(1)
	defer func() { t.known = t.known[:slot] }()
	when := t.when(a)
	holds, isDecided := decided(when)
	if isDecided && !holds {
		return v
	}
	before := v
	if !isDecided {
		before = &bind.Node{Op: bind.StepValue, Slot: slot}
	}
	m := t.Machine
	after := &bind.Node{Op: bind.Arithmetic, Sign: a.Sign[:1], Pos: a.Pos, Kids: []*bind.Node{before, t.ruled(a, a.Body, bind.Rolls)}}
	if a.Change > bind.Multiply {
		after.Op, after.Ref = bind.Compiled, bounding{a.Change == bind.AtLeast, func(v, by value.Value) value.Value { return m.changedBy(a.Rule, v, by) }}
	}
	if isDecided {
		return t.foldedIfConstant(after)
	}
	return blockOf(setting(slot, v), &bind.Node{Op: bind.Conditional, Kids: []*bind.Node{when, after, before}})
}

func (t *tailor) bounded(v *bind.Node, step *bind.Step) *bind.Node {
	m, pos := t.Machine, &t.a.Pos
	for side, bound := range []*bind.Node{step.Min, step.Max} {
		if bound != nil {
			within := func(v, bound value.Value) value.Value { return m.within(v, bound, side, pos) }
			v = t.foldedIfConstant(&bind.Node{Op: bind.Compiled, Ref: bounding{side == 0, within}, Kids: []*bind.Node{v, t.expr(bound)}})
		}
	}
	return v
}
