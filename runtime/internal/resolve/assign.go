package resolve

import (
	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime/internal/model"
	"github.com/cowl-lang/cowl/runtime/internal/state"
)

// keptAt returns the track or state that a member of owner names.
func (m *Machine) keptAt(owner value.Value, member *model.Member, pos *diag.Pos) kept {
	switch owner := m.resolved(owner, *pos).Thing().(type) {
	case *state.Unit:
		if member.Stat != nil && m.specOf(owner, member.Stat, *pos).Kept() {
			return keptStat(owner, member.Stat)
		}
	case *state.Held:
		if index := member.IndexIn(owner.Trait.Shape); index >= 0 && owner.Trait.Specs[index].Kept() {
			return keptValue(owner, index)
		}
	case *model.Heading:
		if member.State != nil {
			return m.keptGlobal(member.State)
		}
	}
	m.Get(owner, member, *pos)
	m.Fail(*pos, diag.New(*pos, diag.Misplaced, "%s of %s cannot be changed, since it is neither a track nor a state", member.Name, owner).
		WithFix("declare it with track or state, or apply a trait that modifies it"))
	return kept{}
}

// put carries out owner.member = v or, with a sign, owner.member += v and its like.
func (m *Machine) put(owner value.Value, member *model.Member, sign model.Operator, v value.Value, pos *diag.Pos) {
	if u := state.AsUnit(owner); u != nil && member.Stat == nil && member.Property == model.PropSide && sign == model.Becomes {
		m.changeSide(u, v, *pos)
		return
	}
	m.update(m.keptAt(owner, member, pos), sign, v, pos)
}

// putStat is put for a name that some noun keeps. It has a short way for a unit's track or state with no bounds of its own.
func (m *Machine) putStat(owner value.Value, stat *model.Stat, sign model.Operator, v value.Value, pos *diag.Pos) {
	u := state.AsUnit(owner)
	if u == nil || m.Trace != nil || m.forbidden != 0 {
		m.put(owner, stat.Member, sign, v, pos)
		return
	}
	o, slot := outfitOf(u), u.Kept(stat)
	spec := o.specs[stat.ID]
	if spec == nil || !spec.Kept() || spec.Min != nil || spec.Max != nil || slot.Value == state.Unset {
		m.put(owner, stat.Member, sign, v, pos)
		return
	}
	if sign != model.Becomes {
		v = m.operate(sign, slot.Value, v, pos)
	}
	if spec.Kind == model.Track {
		full := &o.stats[stat.ID]
		most, fullFits := full.Value.AsInt()
		left, fits := v.AsInt()
		if !fits || !fullFits || spec.NoMin || spec.NoMax || !full.Holds(m.Version) {
			m.write(keptStat(u, stat), v, pos)
			return
		}
		v = value.Int(max(0, min(left, most)))
		m.noteLoss(u, stat, v)
	}
	m.Set(slot, v)
	m.Changed()
}

func (m *Machine) update(k kept, sign model.Operator, v value.Value, pos *diag.Pos) {
	if sign != model.Becomes {
		v = m.operate(sign, m.read(k), v, pos)
	}
	m.write(k, v, pos)
}

func (c *compiler) assign(n *model.Node) stmt {
	m, target, v := c.m, n.Kids[0], c.operand(n.Kids[1])
	if global, ok := target.Ref.(*model.Global); ok {
		k := m.keptGlobal(global)
		return func(f *frame) bool {
			m.update(k, n.Operator, v.in(f), &n.Pos)
			return false
		}
	}
	owner := c.operand(target.Kids[0])
	if member, ok := target.Ref.(*model.Member); ok && member.Stat != nil && member.Stat.Slot >= 0 {
		return func(f *frame) bool {
			m.putStat(owner.in(f), member.Stat, n.Operator, v.in(f), &n.Pos)
			return false
		}
	} else if ok {
		return func(f *frame) bool {
			m.put(owner.in(f), member, n.Operator, v.in(f), &n.Pos)
			return false
		}
	}
	key := c.operand(target.Kids[1])
	return func(f *frame) bool {
		m.put(owner.in(f), m.memberFor(key.in(f), target.Pos), n.Operator, v.in(f), &n.Pos)
		return false
	}
}

func spend(m *Machine, c Call) value.Value {
	k, amount := m.keptAt(c.Args[0], m.memberFor(c.Args[1], c.Pos), c.at), int64(1)
	if len(c.Args) > 2 {
		amount = m.whole(c.Args[2], c.Pos)
	}
	if amount < 0 {
		m.failf(c.Pos, diag.Range, "%d is less than nothing, and cannot be spent", amount)
	}
	left := m.whole(m.read(k), c.Pos)
	if left < amount {
		m.failf(c.Pos, diag.Refused, "%s has %d %s, and cannot spend %d", c.Args[0], left, k.spec.Name, amount)
	}
	m.write(k, value.Int(left-amount), c.at)
	return value.Value{}
}
