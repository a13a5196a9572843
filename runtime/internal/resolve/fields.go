package resolve

import (
	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime/internal/model"
	"github.com/cowl-lang/cowl/runtime/internal/state"
	"github.com/cowl-lang/cowl/stdlib/card"
)

// field compiles owner.name, with short cuts for the owners that are plain from the text.
func (c *compiler) field(n *model.Node) expr {
	m, from, member := c.m, n.Kids[0], n.Member()
	if code := c.fieldOfCall(n, member); code != nil {
		return code
	}
	if outer := from.Member(); outer.IsView() {
		owner, isBase := c.expr(from.Kids[0]), outer.Property == model.PropBase
		return func(f *frame) value.Value { return m.viewed(view{owner(f), isBase}, member, n.Pos) }
	}
	at := &fieldSite{Member: member, m: m, owner: c.operand(from), pos: &n.Pos}
	switch {
	case from.Op == model.This:
		return func(f *frame) value.Value { return m.heldField(f.this, at) }
	case from.Op == model.Const && from.Value == model.Game.Value:
		return func(*frame) value.Value { return m.ofGame(member, n.Pos) }
	case member.Stat != nil && member.Stat.Slot >= 0:
		return at.kept()
	case member.Stat != nil:
		return at.workedOut()
	}
	if ofCard := cardProperties[member.Property]; ofCard != nil {
		return at.ofCard(ofCard)
	}
	return func(f *frame) value.Value { return at.m.anyField(at.owner.in(f), at) }
}

//go:noinline
func (s *fieldSite) ofCard(property func(card.Card) value.Value) expr {
	return func(f *frame) value.Value {
		v := s.owner.in(f)
		if c, ok := value.As[card.Card](v); ok {
			return property(c)
		}
		return s.m.anyField(v, s)
	}
}

// A fieldSite is one place where a member is read. It remembers where that is in the last shape that it met.
type fieldSite struct {
	*model.Member
	owner operand
	m     *Machine
	pos   *diag.Pos
	shape *value.Shape
	index int
}

func (s *fieldSite) indexIn(shape *value.Shape) int {
	if shape != s.shape {
		s.shape, s.index = shape, s.IndexIn(*shape)
	}
	return s.index
}

// workedOut compiles the reading of a stat.
//
//go:noinline
func (s *fieldSite) workedOut() expr {
	return func(f *frame) value.Value {
		v := s.owner.in(f)
		if u := state.AsUnit(v); u != nil && s.m.unwatched() {
			if entry := &outfitOf(u).stats[s.Stat.ID]; entry.Holds(s.m.Version) {
				return entry.Value
			}
		}
		return s.m.anyField(v, s)
	}
}

// kept compiles the reading of a name that some noun keeps as a track or state.
//
//go:noinline
func (s *fieldSite) kept() expr {
	return func(f *frame) value.Value {
		v := s.owner.in(f)
		if u := state.AsUnit(v); u != nil && s.m.Trace == nil && s.m.pricing == notPricing {
			if spec, slot := outfitOf(u).specs[s.Stat.ID], u.Kept(s.Stat); spec != nil && spec.Kept() && slot.Value != state.Unset {
				if s.m.caching {
					s.m.sawUnit(u)
					s.m.saw(slot)
				}
				return slot.Value
			}
		}
		return s.m.anyField(v, s)
	}
}

func (m *Machine) anyField(owner value.Value, at *fieldSite) value.Value {
	switch thing := owner.Thing().(type) {
	case *state.Unit:
		if at.Stat != nil && outfitOf(thing).specs[at.Stat.ID] != nil {
			return m.Stat(thing, at.Stat, at.pos)
		}
		return m.ofUnit(thing, at.Member, *at.pos)
	case *state.Held:
		return m.heldField(thing, at)
	case *move:
		return m.ofMove(thing, at.Member, at.indexIn(thing.action.Shape), at.pos)
	}
	return m.Get(owner, at.Member, *at.pos)
}

func (m *Machine) heldField(h *state.Held, at *fieldSite) value.Value {
	index := at.indexIn(&h.Trait.Shape)
	if index < 0 || index == model.ActiveSpec || index == model.PriceSpec {
		return m.ofHeld(h, at.Member, index, *at.pos)
	}
	return m.HeldValue(h, index)
}

// fieldOfCall compiles action(…).step and table[key].column without making the record. Otherwise it returns nil.
func (c *compiler) fieldOfCall(n *model.Node, member *model.Member) expr {
	from := n.Kids[0]
	switch ref := from.Ref.(type) {
	case *model.CallSite:
		if action, ok := ref.Callee.(*model.Action); ok {
			return c.callAction(from, ref, action, action.Slot(member.Spelling))
		}
	case *model.Table:
		if column := ref.Shape.Index(member.Name); from.Op == model.Index && column >= 0 {
			return c.cellOf(ref, column, from)
		}
	}
	return nil
}

func (c *compiler) index(n *model.Node) expr {
	p := c.pair(n)
	return func(f *frame) value.Value {
		owner, key := p.left.in(f), p.right.in(f)
		if i, ok := wholeIn(key); ok {
			if items, _ := owner.AsList(); uint64(i-1) < uint64(len(items)) {
				return items[i-1]
			}
		} else if u := state.AsUnit(owner); u != nil {
			if stat, ok := value.As[*model.Stat](key); ok {
				return p.m.Stat(u, stat, &p.node.Pos)
			}
		}
		return p.m.at(owner, key, &p.node.Pos)
	}
}
