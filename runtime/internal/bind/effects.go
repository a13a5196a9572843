package bind

import (
	"iter"
	"slices"

	"github.com/cowl-lang/cowl/runtime/internal/model"
)

// A restriction says which effects a node may have. It is checked once the effects of everything it calls are known.
type restriction struct {
	node    *model.Node
	allowed model.Effects
	what    string
}

// steady marks a node that must never roll, ask or change anything.
func (s *scope) steady(n *model.Node, what string) *model.Node { return s.restrict(n, 0, what) }

func (s *scope) restrict(n *model.Node, allowed model.Effects, what string) *model.Node {
	s.restrictions = append(s.restrictions, restriction{n, allowed | model.Opaque, what})
	return n
}

// settleEffects works out every node's effects. Where routines call one another in a circle, it repeats until nothing grows.
func (b *binder) settleEffects() {
	callers := map[*model.Routine][]*model.Routine{}
	var unsettled []*model.Routine
	s := &settler{firstID: b.firstRoutine}
	for _, routine := range b.routines {
		s.firstLook(routine)
		if routine.Body.IsFinal {
			continue
		}
		unsettled = append(unsettled, routine)
		eachCallee(routine.Body, func(callee *model.Routine) {
			if known := callers[callee]; len(known) == 0 || known[len(known)-1] != routine {
				callers[callee] = append(known, routine)
			}
		})
	}
	// Heirs share nodes, so what a routine's callers have been told is kept apart from what its body says now.
	told := map[*model.Routine]model.Effects{}
	for pending := unsettled; len(pending) > 0; pending = pending[1:] {
		if routine := pending[0]; s.settle(routine.Body) != told[routine] {
			told[routine], pending = routine.Body.Effects, append(pending, callers[routine]...)
		}
	}
	for _, r := range b.restrictions {
		if s.settle(r.node)&^r.allowed != 0 {
			b.reportImpure(r)
		}
	}
}

// A settler works out the effects of one binder's routines. It never writes to those of finished rules, which others share.
type settler struct {
	firstID int // of the binder's own routines
	seen    model.SlotSet
}

// firstLook settles a routine once, before any of its callers.
func (s *settler) firstLook(r *model.Routine) {
	if r.ID < 0 {
		s.settle(r.Body)
	} else if r.ID >= s.firstID && !s.seen.Has(r.ID) {
		s.seen.Add(r.ID)
		s.settle(r.Body)
	}
}

// callees yields the routines that running n, not counting its parts, may run.
func callees(n *model.Node) iter.Seq[*model.Routine] {
	return func(yield func(*model.Routine) bool) {
		switch ref := n.Ref.(type) {
		case *model.Table:
			for _, routine := range ref.Routines {
				if !yield(routine) {
					return
				}
			}
		case *model.CallSite:
			switch callee := ref.Callee.(type) {
			case *model.Define:
				yield(callee.Body)
			case *model.Action:
				yield(callee.Body)
			}
		}
	}
}

func eachCallee(n *model.Node, visit func(*model.Routine)) {
	if n == nil || n.IsFinal {
		return
	}
	for callee := range callees(n) {
		visit(callee)
	}
	for _, nodes := range [2][]*model.Node{n.Kids, n.Extra} {
		for _, part := range nodes {
			eachCallee(part, visit)
		}
	}
}

// direct returns the effects of n, not counting its parts.
func direct(n *model.Node) model.Effects {
	effects := n.Own
	for callee := range callees(n) {
		effects |= callee.Body.Effects
	}
	if site := n.Site(); site != nil {
		switch site.Callee.(type) {
		case *model.Action:
			effects |= model.Opaque
		case *model.Sheet:
			effects |= model.Changes
		}
	}
	return effects
}

func (s *settler) settle(n *model.Node) model.Effects {
	if n == nil {
		return 0
	}
	if n.IsFinal {
		return n.Effects
	}
	var parts model.Effects
	final := true
	for callee := range callees(n) {
		s.firstLook(callee)
		final = final && callee.Body.IsFinal
	}
	for _, nodes := range [2][]*model.Node{n.Kids, n.Extra} {
		for _, part := range nodes {
			parts |= s.settle(part)
			final = final && (part == nil || part.IsFinal)
		}
	}
	if builtIn := n.BuiltIn(); builtIn != nil && builtIn.Has(model.Imagines) {
		parts = 0
	}
	n.Effects, n.IsFinal = parts|direct(n), final
	return n.Effects
}

func (b *binder) reportImpure(r restriction) {
	culprit := r.node
	for direct(culprit)&^r.allowed == 0 {
		parts := slices.Concat(culprit.Kids, culprit.Extra)
		culprit = parts[slices.IndexFunc(parts, func(n *model.Node) bool { return n != nil && n.Effects&^r.allowed != 0 })]
	}
	b.faults = append(b.faults, model.Impurity(culprit.Pos, r.what, direct(culprit)&^r.allowed))
}
