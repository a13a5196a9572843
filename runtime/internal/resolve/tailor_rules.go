package resolve

import (
	"slices"

	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime/internal/bind"
	"github.com/cowl-lang/cowl/runtime/internal/state"
)

// action tailors all that follows the casting of a run.
func (t *tailor) action(r *run, fit *fitting) stmt {
	t.run = r
	var here bind.Node
	for slot := range r.Steps {
		if !r.Steps[slot].IsParam {
			t.known[slot] = &here // none, until it is set
		}
	}
	for _, param := range append([]pin{{bind.ViaSlot, fit.via}}, fit.constant...) {
		t.known[param.slot] = constantAt(&here, param.value)
	}
	t.knowCast()
	pieces := t.opening()
	if fit.goal != wholeAction {
		for _, statement := range r.foresight.leadingTo(fit.goal) {
			pieces = append(pieces, t.pieces([]*bind.Node{statement.node})...)
		}
		return joined(t.sew(pieces))
	}
	pieces = append(pieces, t.pieces(r.Body.Body.Kids)...)
	if m, after := t.Machine, r.After; after != nil {
		hooks := func(f *frame) bool { return m.hooks(after, f.run) }
		pieces = append(pieces, piece{hooks, func() []stitch { return t.ifHooked(after, hooks) }})
	}
	return joined(t.sew(pieces))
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
		pieces = append(pieces, piece{fill, func() []stitch { return t.defaultOf(param, fill) }})
	}
	if a.Before != nil {
		hooks := func(f *frame) bool { return m.hooksBefore(f.run) }
		pieces = append(pieces, piece{hooks, func() []stitch {
			stitches := t.ifHooked(a.Before, hooks)
			for i := 0; i < len(a.Params) && stitches != nil; i++ {
				t.known[a.Params[i].Slot] = nil
			}
			t.knowCast() // the next guard sees to that
			return stitches
		}})
	}
	if a.hooked == nil {
		return pieces
	}
	note, recast := always((*run).noteUnmodified), always(m.recast)
	pieces = append(append(pieces, piece{note, func() []stitch { return []stitch{{run: note}} }}), t.pieces(a.hooked)...)
	if !a.Steps[bind.ActorSlot].IsReached() && !a.Steps[bind.TargetSlot].IsReached() {
		return pieces
	}
	return append(pieces, piece{recast, func() []stitch {
		isAsCast := func(slot int, u *state.Unit) bool { return t.known[slot] != nil && t.known[slot].Value == u.OrNone() }
		if isAsCast(bind.ActorSlot, t.actor) && isAsCast(bind.TargetSlot, t.target) {
			return nil
		}
		t.knowCast()
		t.unsure = true
		return []stitch{{run: recast}}
	}})
}

func always(do func(*run)) stmt {
	return func(f *frame) bool {
		do(f.run)
		return false
	}
}

func (t *tailor) defaultOf(param bind.Param, asWritten stmt) []stitch {
	given, casts := t.known[param.Slot], param.Slot == bind.ActorSlot || param.Slot == bind.TargetSlot
	switch {
	case given != nil && given.Value != state.Unset:
		return nil
	case given == nil || casts:
		t.known[param.Slot], t.unsure = nil, casts
		t.passing(param.Default)
		return []stitch{{run: asWritten}}
	case !t.run.canKnow(param.Slot):
		return t.store(param.Slot, &bind.Node{Op: bind.Const})
	}
	v := t.expr(param.Default)
	if isConstant(v) {
		return t.store(param.Slot, v)
	}
	t.known[param.Slot] = nil
	return []stitch{{slot: param.Slot, value: t.cutter.operand(&bind.Node{Op: bind.Const})}, {slot: param.Slot, value: t.cutter.operand(v)}}
}

func (t *tailor) step(n *bind.Node) []stitch {
	m, step, isPinned := t.Machine, &t.a.Steps[n.Slot], t.run.isPinned(n.Slot)
	if isPinned && n.Slot == bind.ViaSlot && t.hookedIf(step.Before) == nil && t.hookedIf(step.After) == nil {
		return nil // it is set already
	}
	if isPinned || t.hookedIf(step.Before) != nil {
		t.known[n.Slot], t.unsure = nil, true
		return []stitch{{run: t.asWritten(t.a, n)}}
	}
	stitches := t.store(n.Slot, t.bounded(t.modified(n, step), step))
	var work expr
	hooks := t.ifHooked(step.After, func(f *frame) bool {
		if work == nil {
			_, work = m.cutter.stepValue(n, step)
		}
		return m.afterStep(f.run, step, work)
	})
	if hooks != nil {
		t.known[n.Slot] = nil
	}
	return append(stitches, hooks...)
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
	code := t.cutter.operand(n)
	return compiledAt(routine.Body, func(f *frame) value.Value {
		forbidden := m.forbidden
		m.forbidden |= anyEffect &^ allowed
		v := code.in(f)
		m.forbidden = forbidden
		return v
	})
}

func (t *tailor) when(a attachment) *bind.Node { return asCondition(t.ruled(a, a.When, 0)) }

// ifHooked returns statements that run the hooks at a point, unless it is plain that none would apply.
func (t *tailor) ifHooked(point *bind.Point, hooks stmt) []stitch {
	hooked := t.hookedIf(point)
	if hooked == nil {
		return nil
	}
	t.unsure = true
	return []stitch{{run: func(f *frame) bool { return hooked(f) && hooks(f) }}}
}

// hookedIf returns a test of whether any hook at a point applies, or nil if none can.
func (t *tailor) hookedIf(point *bind.Point) cond {
	m := t.Machine
	if point != nil && t.unsure {
		return func(*frame) bool { return true }
	}
	var tests []cond
	hooks, othersMay := t.rulesAt(point)
	if othersMay {
		tests = append(tests, func(f *frame) bool { return m.reachedByOthers(point, f.run) })
	}
	for _, a := range hooks {
		when := t.when(a)
		if holds, ok := decided(when); ok && !holds || a.Adjusts && t.run.isPinned(a.Slot) {
			continue
		}
		holds := t.cutter.cond(when)
		tests = append(tests, func(f *frame) bool { return !slices.Contains(m.firing, a) && holds(f) })
	}
	if len(tests) == 1 {
		return tests[0]
	} else if tests == nil {
		return nil
	}
	return func(f *frame) bool { return slices.ContainsFunc(tests, func(test cond) bool { return test(f) }) }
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
	tailored := t.cutter.operand(v)
	var formula expr
	return compiledAt(n, func(f *frame) value.Value {
		if !m.reachedByOthers(step.Modify, f.run) {
			return tailored.in(f)
		}
		if formula == nil {
			formula = m.cutter.expr(n.Kids[0])
		}
		return m.modifiedStep(step.Modify, f, formula)
	})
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
	when := t.when(a)
	holds, isDecided := decided(when)
	if isDecided && !holds {
		return v
	}
	m, by := t.Machine, t.ruled(a, a.Body, bind.Rolls)
	if isDecided && a.Change <= bind.Multiply {
		return t.foldedIfConstant(&bind.Node{Op: bind.Arithmetic, Sign: a.Sign[:1], Pos: a.Pos, Kids: []*bind.Node{v, by}})
	}
	before, applies, amount := t.cutter.operand(v), t.cutter.cond(when), t.cutter.operand(by)
	return t.compiledOf(func(f *frame) value.Value {
		v := before.in(f)
		if applies(f) {
			return m.changedBy(a.Rule, v, amount.in(f))
		}
		return v
	}, v, when, by)
}

func (t *tailor) bounded(v *bind.Node, step *bind.Step) *bind.Node {
	for side, bound := range []*bind.Node{step.Min, step.Max} {
		if bound == nil {
			continue
		}
		bound = t.expr(bound)
		m, pos, before, limit := t.Machine, &t.a.Pos, t.cutter.operand(v), t.cutter.operand(bound)
		v = t.compiledOf(func(f *frame) value.Value { return m.within(before.in(f), limit.in(f), side, pos) }, v, bound)
	}
	return v
}

// compiledOf returns code that reads nothing but its parts, or its value if they are constant.
func (t *tailor) compiledOf(code expr, parts ...*bind.Node) *bind.Node {
	n := compiledAt(&bind.Node{}, code)
	if slices.ContainsFunc(parts, func(part *bind.Node) bool { return !isConstant(part) }) {
		return n
	}
	return t.folded(n)
}
