package analysis

import (
	"iter"
	"slices"

	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/runtime/internal/model"
)

// A Restriction says which effects a node may have. It is checked once the effects of everything it calls are known.
type Restriction struct {
	Node    *model.Node
	Allowed model.Effects
	What    string // names the node in a message
}

// InferEffects sets the effects of every node of new routines, and returns a fault for each restriction that is broken.
// Their IDs start at firstID. For recursive routines it repeats until it reaches a fixed point.
func InferEffects(routines []*model.Routine, firstID int, restrictions []Restriction) diag.List {
	callers := map[*model.Routine][]*model.Routine{}
	var unfinished []*model.Routine
	s := &inferrer{firstID: firstID}
	for _, routine := range routines {
		s.inferOnce(routine)
		if routine.Body.IsFinal {
			continue
		}
		unfinished = append(unfinished, routine)
		eachCallee(routine.Body, func(callee *model.Routine) {
			if known := callers[callee]; len(known) == 0 || known[len(known)-1] != routine {
				callers[callee] = append(known, routine)
			}
		})
	}
	// Heirs share nodes, so a body's effects may grow while another routine is visited.
	// A change is therefore measured against what was last passed on to the routine's callers.
	propagated := map[*model.Routine]model.Effects{}
	for pending := unfinished; len(pending) > 0; pending = pending[1:] {
		routine := pending[0]
		effects := s.infer(routine.Body)
		if effects != propagated[routine] {
			propagated[routine] = effects
			pending = append(pending, callers[routine]...)
		}
	}
	var faults diag.List
	for _, r := range restrictions {
		effects := s.infer(r.Node)
		if effects&^r.Allowed != 0 {
			faults = append(faults, r.fault())
		}
	}
	return faults
}

// An inferrer works out the effects of new routines.
// It never writes to the routines of finished rules, which are shared.
type inferrer struct {
	firstID int // of the new routines
	seen    model.SlotSet
}

// inferOnce infers a routine's effects the first time that it is met, so that callees come before their callers.
func (s *inferrer) inferOnce(r *model.Routine) {
	if r.ID < 0 {
		s.infer(r.Body)
	} else if r.ID >= s.firstID && !s.seen.Has(r.ID) {
		s.seen.Add(r.ID)
		s.infer(r.Body)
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

// ownEffects returns the effects of n, not counting its parts.
func ownEffects(n *model.Node) model.Effects {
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

func (s *inferrer) infer(n *model.Node) model.Effects {
	if n == nil {
		return 0
	}
	if n.IsFinal {
		return n.Effects
	}
	var parts model.Effects
	final := true
	for callee := range callees(n) {
		s.inferOnce(callee)
		final = final && callee.Body.IsFinal
	}
	for _, nodes := range [2][]*model.Node{n.Kids, n.Extra} {
		for _, part := range nodes {
			parts |= s.infer(part)
			final = final && (part == nil || part.IsFinal)
		}
	}
	if builtIn := n.BuiltIn(); builtIn != nil && builtIn.Has(model.Imagines) {
		parts = 0
	}
	n.Effects = parts | ownEffects(n)
	n.IsFinal = final
	return n.Effects
}

// fault blames the part of the node that has an effect which is not allowed.
func (r Restriction) fault() *diag.Diagnostic {
	culprit := r.Node
	for ownEffects(culprit)&^r.Allowed == 0 {
		parts := slices.Concat(culprit.Kids, culprit.Extra)
		culprit = parts[slices.IndexFunc(parts, func(n *model.Node) bool { return n != nil && n.Effects&^r.Allowed != 0 })]
	}
	return model.Impurity(culprit.Pos, r.What, ownEffects(culprit)&^r.Allowed)
}
