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
		pieces = append(pieces, piece{hooks, func() *bind.Node { return t.ifHooked(after, hooks) }})
	}
	return t.block(pieces)
}

// knowCast notes that the steps actor and target are the two units.
func (t *tailor) knowCast() {
	for slot, u := range map[int]*state.Unit{bind.ActorSlot: t.actor, bind.TargetSlot: t.target} {
		if u != nil {
			t.known[slot] = &bind.Node{Op: bind.Const, Value: u.Value}
		}
	}
}

// opening returns what comes before an action's body.
func (t *tailor) opening() (pieces []piece) {
	m, a := t.Machine, t.a
	for i, param := range a.Defaults {
		fill := always(func(r *run) { m.fillDefault(r, i) })
		pieces = append(pieces, piece{fill, func() *bind.Node { return t.defaultOf(param, fill) }})
	}
	if a.Before != nil {
		hooks := func(f *frame) bool { return m.hooksBefore(f.run) }
		pieces = append(pieces, piece{hooks, func() *bind.Node {
			hooked := t.ifHooked(a.Before, hooks)
			for i := 0; i < len(a.Params) && hooked != nil; i++ {
				t.known[a.Params[i].Slot] = nil
			}
			t.knowCast() // the next guard sees to that
			return hooked
		}})
	}
	if a.hooked == nil {
		return pieces
	}
	note, recast := always((*run).noteUnmodified), always(m.recast)
	pieces = append(append(pieces, piece{note, func() *bind.Node { return doing(note) }}), t.pieces(a.hooked)...)
	if !a.Steps[bind.ActorSlot].IsReached() && !a.Steps[bind.TargetSlot].IsReached() {
		return pieces
	}
	return append(pieces, piece{recast, func() *bind.Node {
		isAsCast := func(slot int, u *state.Unit) bool { return t.known[slot] != nil && t.known[slot].Value == u.OrNone() }
		if isAsCast(bind.ActorSlot, t.actor) && isAsCast(bind.TargetSlot, t.target) {
			return nil
		}
		t.knowCast()
		t.unsure = true
		return doing(recast)
	}})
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
	if isPinned && n.Slot == bind.ViaSlot && t.hookedIf(step.Before) == nil && t.hookedIf(step.After) == nil {
		return nil // it is set already
	}
	if isPinned || t.hookedIf(step.Before) != nil {
		t.known[n.Slot], t.unsure = nil, true
		return doing(t.asWritten(t.a, n))
	}
	set := t.store(n.Slot, t.bounded(t.modified(n, step), step))
	var work expr
	hooks := t.ifHooked(step.After, func(f *frame) bool {
		if work == nil {
			_, work = m.cutter.stepValue(n, step)
		}
		return m.afterStep(f.run, step, work)
	})
	if hooks == nil {
		return set
	}
	if t.known[n.Slot] = nil; set == nil {
		return hooks
	}
	return blockOf(set, hooks)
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

// ifHooked returns a statement that runs the hooks at a point, or nil if it is plain that none would apply.
func (t *tailor) ifHooked(point *bind.Point, hooks stmt) *bind.Node {
	hooked := t.hookedIf(point)
	if hooked == nil {
		return nil
	}
	t.unsure = true
	return ifThen(hooked, doing(hooks), blockOf())
}

// hookedIf returns the condition that any hook at a point applies, or nil if none can.
func (t *tailor) hookedIf(point *bind.Point) (hooked *bind.Node) {
	m := t.Machine
	if point != nil && t.unsure {
		return &bind.Node{Op: bind.Const, Value: value.Bool(true)}
	}
	hooks, othersMay := t.rulesAt(point)
	if othersMay {
		hooked = t.othersReach(point)
	}
	for _, a := range hooks {
		applies := t.when(a)
		holds, isDecided := decided(applies)
		if isDecided && !holds || a.Adjusts && t.run.isPinned(a.Slot) {
			continue
		}
		if !isDecided {
			isIdle := compiledAt(applies, func(*frame) value.Value { return value.Bool(!slices.Contains(m.firing, a)) })
			applies = &bind.Node{Op: bind.And, Kids: []*bind.Node{isIdle, applies}}
		}
		if hooked != nil {
			applies = &bind.Node{Op: bind.Or, Kids: []*bind.Node{hooked, applies}}
		}
		hooked = applies
	}
	return hooked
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
