package resolve

import (
	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime/internal/bind"
	"github.com/cowl-lang/cowl/runtime/internal/state"
)

// field compiles owner.name, with short cuts for the owners that are plain from the text.
func (c *compiler) field(n *bind.Node) expr {
	m, from := c.m, n.Kids[0]
	member, _ := n.Ref.(*bind.Member)
	if code := c.fieldOfCall(n, member); code != nil {
		return code
	}
	if outer, _ := from.Ref.(*bind.Member); isView(outer) {
		owner, isBase := c.expr(from.Kids[0]), outer.Property == "base"
		return func(f *frame) value.Value { return m.viewed(view{owner(f), isBase}, member, n.Pos) }
	}
	at := &fieldSite{Member: member, pos: &n.Pos}
	switch {
	case from.Op == bind.This:
		return func(f *frame) value.Value { return m.heldField(f.this, at) }
	case from.Op == bind.Const && from.Value == bind.Game.Value:
		return func(*frame) value.Value { return m.ofGame(member, n.Pos) }
	case member.Stat != nil && member.Stat.Slot >= 0:
		return c.keptField(c.operand(from), at)
	case member.Stat != nil:
		return c.statField(c.operand(from), at)
	}
	owner := c.operand(from)
	return func(f *frame) value.Value { return m.anyField(owner.in(f), at) }
}

// A fieldSite is one place where a member is read. It remembers where that is in the last shape that it met.
type fieldSite struct {
	*bind.Member
	pos   *diag.Pos
	shape *value.Shape
	index int
}

func (s *fieldSite) indexIn(shape *value.Shape) int {
	if shape != s.shape {
		s.shape, s.index = shape, shape.Index(s.Name)
	}
	return s.index
}

func (c *compiler) statField(owner operand, at *fieldSite) expr {
	m, id := c.m, at.Stat.ID
	return func(f *frame) value.Value {
		v := owner.in(f)
		if u := state.AsUnit(v); u != nil && m.unwatched() {
			if entry := &outfitOf(u).stats[id]; entry.Until >= m.Version {
				return entry.Value
			}
		}
		return m.anyField(v, at)
	}
}

// keptField is for a name that some noun keeps as a track or state.
func (c *compiler) keptField(owner operand, at *fieldSite) expr {
	m, stat := c.m, at.Stat
	return func(f *frame) value.Value {
		v := owner.in(f)
		if u := state.AsUnit(v); u != nil && m.unwatched() {
			if spec, kept := outfitOf(u).specs[stat.ID], u.Kept(stat).Value; spec != nil && spec.Kept() && kept != state.Unset {
				return kept
			}
		}
		return m.anyField(v, at)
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
		return m.ofMove(thing, at.Member, at.indexIn(thing.action.Shape), *at.pos)
	}
	return m.Get(owner, at.Member, *at.pos)
}

func (m *Machine) heldField(h *state.Held, at *fieldSite) value.Value {
	index := at.indexIn(&h.Trait.Shape)
	if index < 0 || index == bind.ActiveSpec || index == bind.PriceSpec {
		return m.ofHeld(h, at.Member, index, *at.pos)
	}
	return m.HeldValue(h, index)
}

// fieldOfCall compiles action(…).step and table[key].column without making the record. Otherwise it returns nil.
func (c *compiler) fieldOfCall(n *bind.Node, member *bind.Member) expr {
	from := n.Kids[0]
	switch ref := from.Ref.(type) {
	case *bind.CallSite:
		if action, ok := ref.Callee.(*bind.Action); ok {
			return c.callAction(from, ref, action, action.Slot(member.Name.String()))
		}
	case *bind.Table:
		if column := ref.Shape.Index(member.Name); from.Op == bind.Index && column >= 0 {
			m, key := c.m, c.operand(from.Kids[1])
			return func(f *frame) value.Value { return m.lookUp(ref, key.in(f), column, &from.Pos) }
		}
	}
	return nil
}

func (c *compiler) index(n *bind.Node) expr {
	m, owner, key := c.m, c.operand(n.Kids[0]), c.operand(n.Kids[1])
	if i, ok := smallConstant(n.Kids[1]); ok && i > 0 {
		return func(f *frame) value.Value {
			v := owner.in(f)
			if items, _ := v.AsList(); i <= int64(len(items)) {
				return items[i-1]
			}
			return m.at(v, value.Int(i), &n.Pos)
		}
	}
	return func(f *frame) value.Value { return m.at(owner.in(f), key.in(f), &n.Pos) }
}
