package resolve

import (
	"github.com/cowl-lang/cowl/runtime/internal/model"
	"github.com/cowl-lang/cowl/runtime/internal/state"
)

// action tailors all that follows the casting of a run.
func (t *tailor) action(r *run, fit *fitting) *model.Node {
	t.run = r
	var here model.Node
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
			pieces = append(pieces, t.pieces([]*model.Node{statement.node})...)
		}
		return t.block(pieces)
	}
	pieces = append(pieces, t.pieces(r.Body.Body.Kids)...)
	if m, after := t.Machine, r.After; after != nil {
		hooks := func(f *frame) bool { return m.hooks(after, f.run) }
		pieces = append(pieces, piece{hooks, func() *model.Node { return t.hooks(after, hooks, nil) }})
	}
	return t.block(pieces)
}

// opening returns what comes before an action's body.
func (t *tailor) opening() (pieces []piece) {
	m, a := t.Machine, t.run.action
	for i, param := range a.Defaults {
		fill := always(func(r *run) { m.fillDefault(r, i) })
		pieces = append(pieces, piece{fill, func() *model.Node { return t.defaultOf(param, fill) }})
	}
	recast := always(m.recast)
	if a.Before != nil {
		hooks := func(f *frame) bool { return m.hooks(a.Before, f.run) }
		pieces = append(pieces, piece{hooks, func() *model.Node {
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
	pieces = append(append(pieces, piece{note, func() *model.Node { return doing(note) }}), t.pieces(a.hooked)...)
	return append(pieces, piece{recast, t.recast})
}

// recast follows rules that may have changed the actor or the target. If they have, the next guard will find that.
func (t *tailor) recast() (n *model.Node) {
	for slot, u := range map[int]*state.Unit{model.ActorSlot: t.actor, model.TargetSlot: t.target} {
		if known := t.known[slot]; known != nil && known.Value == u.OrNone() {
			continue
		}
		if n, t.unsure = doing(always(t.Machine.recast)), true; u != nil {
			t.known[slot] = &model.Node{Op: model.Const, Value: u.Value}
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

func (t *tailor) defaultOf(param model.Param, asWritten stmt) *model.Node {
	given, casts := t.known[param.Slot], param.Slot == model.ActorSlot || param.Slot == model.TargetSlot
	switch {
	case given != nil && given.Value != state.Unset:
		return nil
	case given == nil || casts:
		t.known[param.Slot], t.unsure = nil, casts
		t.passing(param.Default)
		return doing(asWritten)
	case !t.run.canKnow(param.Slot):
		return t.store(param.Slot, &model.Node{Op: model.Const})
	}
	v := t.expr(param.Default)
	if isConstant(v) {
		return t.store(param.Slot, v)
	}
	t.known[param.Slot] = nil
	return blockOf(setting(param.Slot, &model.Node{Op: model.Const}), setting(param.Slot, v))
}

func (t *tailor) step(n *model.Node) *model.Node {
	m, step, isPinned := t.Machine, &t.run.Steps[n.Slot], t.run.isPinned(n.Slot)
	if isPinned && n.Slot == model.ViaSlot && !t.mayBeHooked(step.Before) && !t.mayBeHooked(step.After) {
		return nil // it is set already
	}
	if isPinned || t.mayBeHooked(step.Before) {
		t.known[n.Slot], t.unsure = nil, true
		return doing(t.asWritten(n))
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
