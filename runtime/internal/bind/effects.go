package bind

import (
	"slices"

	"github.com/cowl-lang/cowl/lang/diag"
)

// A restriction says which effects a node may have. It is checked once the effects of everything it calls are known.
type restriction struct {
	node    *Node
	allowed Effects
	what    string
}

// steady marks a node that must never roll, ask or change anything.
func (s *scope) steady(n *Node, what string) *Node { return s.restrict(n, 0, what) }

func (s *scope) restrict(n *Node, allowed Effects, what string) *Node {
	s.restrictions = append(s.restrictions, restriction{n, allowed | Opaque, what})
	return n
}

// settleEffects works out every node's effects. Where routines call one another in a circle, it repeats until nothing grows.
func (b *binder) settleEffects() {
	callers := map[*Routine][]*Routine{}
	var unsettled []*Routine
	for _, routine := range b.routines {
		if routine.settle(); routine.Body.final {
			continue
		}
		unsettled = append(unsettled, routine)
		routine.Body.eachCallee(func(callee *Routine) {
			if known := callers[callee]; len(known) == 0 || known[len(known)-1] != routine {
				callers[callee] = append(known, routine)
			}
		})
	}
	// Heirs share nodes, so what a routine's callers have been told is kept apart from what its body says now.
	told := map[*Routine]Effects{}
	for pending := unsettled; len(pending) > 0; pending = pending[1:] {
		if routine := pending[0]; routine.Body.settle() != told[routine] {
			told[routine], pending = routine.Body.Effects, append(pending, callers[routine]...)
		}
	}
	for _, r := range b.restrictions {
		if r.node.settle()&^r.allowed != 0 {
			b.reportImpure(r)
		}
	}
}

// settle takes the first look at a routine, before any at its callers.
func (r *Routine) settle() {
	if !r.isSeen {
		r.isSeen = true
		r.Body.settle()
	}
}

func (n *Node) eachCallee(visit func(*Routine)) {
	if n == nil || n.final {
		return
	}
	each(n.callees(), visit)
	for _, nodes := range [2][]*Node{n.Kids, n.Extra} {
		for _, part := range nodes {
			part.eachCallee(visit)
		}
	}
}

// callees returns the routines that running n, not counting its parts, may run.
func (n *Node) callees() []*Routine {
	switch ref := n.Ref.(type) {
	case *Table:
		if n.Op == Index {
			return ref.routines
		}
	case *CallSite:
		switch callee := ref.Callee.(type) {
		case *Define:
			return callee.Body.alone[:]
		case *Action:
			return callee.Body.alone[:]
		}
	}
	return nil
}

// direct returns the effects of n, not counting its parts.
func (n *Node) direct() Effects {
	effects := n.own
	for _, callee := range n.callees() {
		effects |= callee.Body.Effects
	}
	if site, ok := n.Ref.(*CallSite); ok {
		switch site.Callee.(type) {
		case *Action:
			effects |= Opaque
		case *Sheet:
			effects |= Changes
		}
	}
	return effects
}

func (n *Node) imagines() bool {
	site, _ := n.Ref.(*CallSite)
	if site == nil {
		return false
	}
	builtIn, _ := site.Callee.(*BuiltIn)
	return builtIn != nil && builtIn.Imagines
}

func (n *Node) settle() Effects {
	if n == nil {
		return 0
	}
	if n.final {
		return n.Effects
	}
	var parts Effects
	final := true
	for _, callee := range n.callees() {
		callee.settle()
		final = final && callee.Body.final
	}
	for _, nodes := range [2][]*Node{n.Kids, n.Extra} {
		for _, part := range nodes {
			parts |= part.settle()
			final = final && (part == nil || part.final)
		}
	}
	if n.imagines() {
		parts = 0
	}
	n.Effects, n.final = parts|n.direct(), final
	return n.Effects
}

func (b *binder) reportImpure(r restriction) {
	culprit := r.node
	for culprit.direct()&^r.allowed == 0 {
		parts := slices.Concat(culprit.Kids, culprit.Extra)
		culprit = parts[slices.IndexFunc(parts, func(n *Node) bool { return n != nil && n.Effects&^r.allowed != 0 })]
	}
	b.faults = append(b.faults, Impurity(culprit.Pos, r.what, culprit.direct()&^r.allowed))
}

// Impurity returns the error for having effects where they are not allowed.
func Impurity(pos diag.Pos, what string, effects Effects) *diag.Diagnostic {
	deed, fix := "say anything", "do it in a before or after hook"
	switch {
	case effects&Changes != 0:
		deed = "change the game"
	case effects&Rolls != 0:
		deed, fix = "roll", "roll in an action's step or a hook, and keep the result in a state"
	case effects&Asks != 0:
		deed = "ask"
	}
	return diag.New(pos, diag.Impure, "%s may be worked out at any time, so it cannot %s", what, deed).WithFix("%s", fix)
}
