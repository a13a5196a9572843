package resolve

import (
	"slices"

	"github.com/cowl-lang/cowl/runtime/internal/model"
	"github.com/cowl-lang/cowl/runtime/internal/state"
)

// staysAsWritten reports whether a node looks at its frame or at its arguments in some way of its own.
func staysAsWritten(n *model.Node) bool {
	return n.Op == model.Lua || n.Op == model.Subtotal || n.Calls(model.FnWhy, model.FnChance, model.FnMean, model.FnOdds, model.FnCan, model.FnFaces, model.FnModifiers, model.FnRedo)
}

// needsRun reports whether a call is one that no constant can stand for, though it may have no effects.
func needsRun(n *model.Node) bool {
	return n.Action() != nil || n.Calls(model.FnStop, model.FnThisMove, model.FnFails)
}

func (t *tailor) call(written *model.Node) *model.Node {
	if staysAsWritten(written) {
		return t.passing(written)
	}
	if answer := answerIfUnheard(written); answer != nil {
		return t.expr(answer)
	}
	if define := written.Define(); define != nil && t.canInline(define.Body) {
		return t.define(written, define)
	}
	n := t.withKidsRewritten(written)
	if !needsRun(n) {
		n = t.foldedIfConstant(n)
	}
	if builtIn := n.BuiltIn(); builtIn != nil && builtIn.Effects&anyChange == 0 {
		return n
	}
	return t.passing(n)
}

// canInline reports whether a routine can run in the action's frame, and there is room for it.
func (t *tailor) canInline(routine *model.Routine) bool {
	const deepest, mostNodes, mostInAll = 8, 200, 4000
	size, suits := 0, len(t.scope.within) < deepest && !slices.Contains(t.scope.within, routine) && t.clothAtFirst-t.cloth < mostInAll
	routine.Body.Walk(func(n *model.Node) { size, suits = size+1, suits && !staysAsWritten(n) })
	return suits && size <= mostNodes
}

// inside reads a routine as part of the action's frame.
func (t *tailor) inside(routine *model.Routine, self *state.Unit, this *state.Held, read func() *model.Node) *model.Node {
	outer, base := t.scope, t.reserve(routine.Locals)
	t.scope = tailorScope{self, this, base, append(slices.Clip(outer.within), routine)}
	n := read()
	t.scope, t.known = outer, t.known[:base]
	return n
}

// define puts a define's body in place of its call. An argument that must be worked out first goes in a variable.
func (t *tailor) define(call *model.Node, define *model.Define) *model.Node {
	site := call.Site()
	caller, isCalm := t.scope, call.Effects&anyChange == 0
	return t.inside(define.Body, nil, nil, func() *model.Node {
		var first []*model.Node
		own := t.scope
		give := func(slot int, arg *model.Node) {
			if slot += own.base; isLeaf(arg) || isCalm && isSlot(arg) {
				t.known[slot] = arg
			} else {
				first = append(first, setting(slot, arg))
			}
		}
		t.scope = caller
		for i, arg := range call.Kids {
			give(site.Places[i], t.expr(arg))
		}
		t.scope = own
		for _, param := range define.Params {
			if !slices.Contains(site.Places, param.Slot) {
				give(param.Slot, t.expr(param.Default))
			}
		}
		body := t.expr(define.Body.Body)
		if first == nil {
			return body
		}
		return blockOf(append(first, body)...)
	})
}

func isSlot(n *model.Node) bool {
	ready, _ := n.Ref.(operand)
	return ready.at != nil
}
