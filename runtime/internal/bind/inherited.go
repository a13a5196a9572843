package bind

import (
	"slices"

	"github.com/cowl-lang/cowl/lang"
	"github.com/cowl-lang/cowl/runtime/internal/model"
)

// An heir has all of its parent's steps, and a game's attack may have dozens of heirs. Since they keep its slots,
// a formula whose names mean the same in the heir is the very same node, and is bound once.

type boundOnce struct {
	node  *model.Node
	names []*lang.Name
	slots []int // of the names that are steps, and -1 for the others
}

// inherited returns the node that an ancestor or a sibling has made of e, or else makes it with bind.
func (s *scope) inherited(e lang.Expr, bind func() *model.Node) *model.Node {
	if !s.ownsSteps || len(s.locals) > 0 || e == nil {
		return bind()
	}
	if once := s.formulas[e]; once != nil && s.meansTheSame(once) {
		return once.node
	}
	size, faults := s.size, len(s.faults)
	once, plain := &boundOnce{node: bind()}, true
	if s.formulas[e] != nil || s.size != size || len(s.faults) != faults {
		return once.node
	}
	var named model.SlotSet
	lang.Inspect(e, func(node lang.Node) bool {
		switch node := node.(type) {
		case *lang.Name:
			slot := s.stepSlot(node)
			if once.names, once.slots = append(once.names, node), append(once.slots, slot); slot >= 0 {
				named.Add(slot)
			}
		case *lang.Lua:
			plain = false
		}
		return true
	})
	if plain && s.meansTheSame(once) && named.Covers(model.Reads(once.node, model.StepValue)) {
		s.formulas[e] = once
	}
	return once.node
}

var traitWords = []string{"self", "this", "parent", "subtotal"}

func (s *scope) meansTheSame(once *boundOnce) bool {
	for i, name := range once.names {
		slot := s.stepSlot(name)
		if slot != once.slots[i] || slot >= 0 && !s.set[slot] || s.ownSpec(name) >= 0 || slot < 0 && slices.Contains(traitWords, name.Text) {
			return false
		}
	}
	return true
}
