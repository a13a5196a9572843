package specialize

import (
	"slices"

	"github.com/cowl-lang/cowl/runtime/internal/lower"
	"github.com/cowl-lang/cowl/runtime/internal/model"
	"github.com/cowl-lang/cowl/runtime/internal/state"
)

// staysAsWritten reports whether a node looks at its frame or at its arguments in some way of its own.
func (p *pass) staysAsWritten(n *model.Node) bool {
	if p.KeepsQuestions && n.Calls(model.FnAsk) {
		return true
	}
	builtIn := n.BuiltIn()
	return n.Op == model.Lua || n.Op == model.Subtotal || builtIn != nil && builtIn.Has(model.Imagines|model.ReadsCode)
}

// needsRun reports whether a call is one that no constant can stand for, though it may have no effects.
func needsRun(n *model.Node) bool {
	builtIn := n.BuiltIn()
	return n.Action() != nil || builtIn != nil && builtIn.Has(model.Controls)
}

func (p *pass) call(written *model.Node) *model.Node {
	if p.staysAsWritten(written) {
		return p.leave(written)
	}
	if answer := lower.Unheard(written); answer != nil {
		return p.expr(answer)
	}
	if define := written.Define(); define != nil && !p.IsCached(define) && p.canInline(define.Body) {
		return p.define(written, define)
	}
	n := p.withKidsRewritten(written)
	if !needsRun(n) {
		n = p.folded(n)
	}
	if place := p.placeOf(n); place != nil {
		return &model.Node{Op: model.LoadCached, Ref: place, Pos: n.Pos, Syntax: n.Syntax}
	}
	mayReadCells := n.Own&model.Opaque != 0 // a draw from a table runs whatever its cells hold
	if builtIn := n.BuiltIn(); builtIn != nil && (builtIn.Effects&model.MayChange == 0 || builtIn.Has(model.KeepsTraits) && !mayReadCells) {
		return n // whatever its arguments do has been noted
	}
	return p.leave(n)
}

// canInline reports whether a routine can run in the action's frame, and there is room for it.
func (p *pass) canInline(routine *model.Routine) bool {
	const deepest, mostNodes, mostWork = 8, 200, 4000
	hasRoom := len(p.known)+routine.Locals <= p.Action.Body.Locals+p.SpareLocals && p.work < mostWork
	isShallow := len(p.scope.within) < deepest && !slices.Contains(p.scope.within, routine)
	isPlain := true
	routine.Body.Walk(func(n *model.Node) { isPlain = isPlain && !p.staysAsWritten(n) })
	return hasRoom && isShallow && isPlain && routine.Body.Size() <= mostNodes
}

// inside reads a routine as part of the action's frame.
func (p *pass) inside(routine *model.Routine, self *state.Unit, this *state.Held, read func() *model.Node) *model.Node {
	outer, base := p.scope, p.reserve(routine.Locals)
	p.scope = scope{self, this, base, append(slices.Clip(outer.within), routine)}
	n := read()
	p.scope, p.known = outer, p.known[:base]
	return n
}

// define puts a define's body in place of its call. An argument that must be worked out first goes in a variable.
func (p *pass) define(call *model.Node, define *model.Define) *model.Node {
	caller, places := p.scope, call.Site().Places
	return p.inside(define.Body, nil, nil, func() *model.Node {
		var parts []*model.Node
		own := p.scope
		give := func(param int, arg *model.Node) {
			slot := own.base + param
			cannotChange := isConstant(arg) || arg.Op == model.StepValue || arg.Op == model.Load && call.Effects&model.MayChange == 0
			if cannotChange {
				p.known[slot] = arg
			} else {
				parts = append(parts, lower.Store(slot, arg))
			}
		}
		p.scope = caller
		for i, arg := range call.Kids {
			give(places[i], p.expr(arg))
		}
		p.scope = own
		for _, param := range define.Params {
			if !slices.Contains(places, param.Slot) {
				give(param.Slot, p.expr(param.Default))
			}
		}
		body := p.expr(define.Body.Body)
		if parts == nil {
			return body
		}
		return &model.Node{Op: model.Let, Kids: append(parts, body), Pos: call.Pos, Syntax: call.Syntax, Effects: call.Effects}
	})
}

// inRule puts a rule's when or amount in place, unless it may have effects, which only a frame of its own forbids.
func (p *pass) inRule(n *model.Node) *model.Node {
	use := lower.UseOf(n)
	if p.isUnsure || !p.canInline(use.Routine) {
		return n
	}
	inlined := p.inside(use.Routine, use.Attachment.Holder, use.Attachment.Held, func() *model.Node { return p.expr(use.Routine.Body) })
	mayHaveEffects := p.isUnsure
	p.isUnsure = false
	if mayHaveEffects {
		return n
	}
	return inlined
}

func (p *pass) modified(n *model.Node) *model.Node {
	modifiers, areKnown := p.usesAt(n)
	if !areKnown {
		return p.withKidsRewritten(n)
	}
	return p.expr(lower.Modifiers(modifiers, n.Kids[0]))
}

func (p *pass) modifier(n *model.Node) *model.Node {
	v, applies := p.expr(n.Kids[0]), p.expr(n.Kids[1])
	holds, isDecided := decided(applies)
	switch {
	case !isDecided:
		return lower.WithKids(n, v, applies, p.expr(n.Kids[2]))
	case !holds:
		return v
	}
	applied := lower.WithKids(n, v, p.expr(n.Kids[2]))
	applied.Op, applied.Ref = model.Arithmetic, nil // it differs from a Modifier only in the trace
	return p.folded(applied)
}
