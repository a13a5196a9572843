package bind

import (
	"slices"

	"github.com/cowl-lang/cowl/lang"
	"github.com/cowl-lang/cowl/runtime/internal/model"
)

// A sharedFormula is a formula that several actions of one family share.
// An heir has all of its parent's steps in the same slots, and a game's attack may have dozens of heirs.
// So a formula whose names mean the same in the heir is bound only once.
type sharedFormula struct {
	node  *model.Node
	names []*lang.Name
	slots []int // of the names that are steps, and -1 for the others
}

// bindShared returns the node that an ancestor or a sibling has made of e, or else makes it with bind.
func (s *scope) bindShared(e lang.Expr, bind func() *model.Node) *model.Node {
	if !s.ownsSteps || len(s.locals) > 0 || e == nil {
		return bind()
	}
	if shared := s.formulas[e]; shared != nil && s.meansTheSame(shared) {
		return shared.node
	}
	size := s.size
	faults := len(s.faults)
	shared := &sharedFormula{node: bind()}
	if s.formulas[e] != nil || s.size != size || len(s.faults) != faults {
		return shared.node
	}
	hasLua := false
	var named model.SlotSet
	lang.Inspect(e, func(node lang.Node) bool {
		switch node := node.(type) {
		case *lang.Name:
			slot := s.stepSlot(node)
			shared.names = append(shared.names, node)
			shared.slots = append(shared.slots, slot)
			if slot >= 0 {
				named.Add(slot)
			}
		case *lang.Lua:
			hasLua = true
		}
		return true
	})
	if !hasLua && s.meansTheSame(shared) && named.Covers(model.Reads(shared.node, model.StepValue)) {
		s.formulas[e] = shared
	}
	return shared.node
}

var traitWords = []string{"self", "this", "parent", "subtotal"}

// meansTheSame reports whether each name of a shared formula means here what it meant where it was bound.
func (s *scope) meansTheSame(shared *sharedFormula) bool {
	for i, name := range shared.names {
		slot := s.stepSlot(name)
		if slot != shared.slots[i] || slot >= 0 && !s.set[slot] {
			return false
		}
		spec := s.ownSpec(name)
		if spec >= 0 || slot < 0 && slices.Contains(traitWords, name.Text) {
			return false
		}
	}
	return true
}
