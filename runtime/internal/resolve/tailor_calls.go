package resolve

import (
	"slices"

	"github.com/cowl-lang/cowl/runtime/internal/bind"
	"github.com/cowl-lang/cowl/runtime/internal/state"
)

// staysAsWritten reports whether a node looks at its frame or at its arguments in some way of its own.
func staysAsWritten(n *bind.Node) bool {
	return n.Op == bind.Lua || n.Op == bind.Subtotal || isBuiltIn(n, "why", "chance", "mean", "odds", "can", "faces", "modifiers", "redo")
}

// needsRun reports whether a call is one that no constant can stand for, though it may have no effects.
func needsRun(n *bind.Node) bool {
	return calleeOf[bind.Action](n) != nil || isBuiltIn(n, "stop", "this_move", "fails")
}

func (t *tailor) call(written *bind.Node) *bind.Node {
	if staysAsWritten(written) {
		return t.passing(written)
	}
	if answer := answerIfUnheard(written); answer != nil {
		return t.expr(answer)
	}
	if define := calleeOf[bind.Define](written); define != nil && t.canInline(define.Body) {
		return t.define(written, define)
	}
	n := t.withKidsRewritten(written)
	if !needsRun(n) {
		n = t.foldedIfConstant(n)
	}
	if builtIn := builtInOf(n); builtIn != nil && builtIn.Effects&anyChange == 0 {
		return n
	}
	return t.passing(n)
}

// canInline reports whether a routine can run in the action's frame, and there is room for it.
func (t *tailor) canInline(routine *bind.Routine) bool {
	const deepest, mostNodes, mostInAll = 8, 200, 4000
	size, suits := 0, len(t.scope.within) < deepest && !slices.Contains(t.scope.within, routine) && t.clothAtFirst-t.cloth < mostInAll
	routine.Body.Walk(func(n *bind.Node) { size, suits = size+1, suits && !staysAsWritten(n) })
	return suits && size <= mostNodes
}

// inside reads a routine as part of the action's frame.
func (t *tailor) inside(routine *bind.Routine, self *state.Unit, this *state.Held, read func() *bind.Node) *bind.Node {
	outer, base := t.scope, t.reserve(routine.Locals)
	t.scope = tailorScope{self, this, base, append(slices.Clip(outer.within), routine)}
	n := read()
	t.scope, t.known = outer, t.known[:base]
	return n
}

// define puts a define's body in place of its call. An argument that must be worked out first goes in a variable.
func (t *tailor) define(call *bind.Node, define *bind.Define) *bind.Node {
	site, _ := call.Ref.(*bind.CallSite)
	caller, isCalm := t.scope, call.Effects&anyChange == 0
	return t.inside(define.Body, nil, nil, func() *bind.Node {
		var first []*bind.Node
		own := t.scope
		give := func(slot int, arg *bind.Node) {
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

func isSlot(n *bind.Node) bool {
	ready, _ := n.Ref.(operand)
	return ready.at != nil
}
