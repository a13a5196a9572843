package resolve

import (
	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime/internal/model"
	"github.com/cowl-lang/cowl/runtime/internal/state"
)

// A Census says who is still in the fight. Blows change the state far more often than they change that.
type Census struct {
	// Decided is set if at most one side has a unit in. Side is then that side, or none.
	Decided bool
	Side    value.Value

	key     state.CensusKey
	summed  uint64 // the lineup that those are for, or 0 if someone has come in or gone out since
	version uint64 // of the journal, when it was taken
	units   value.Value
	members []member
}

// A member is one of the fight's units.
type member struct {
	*state.Unit
	side   value.Value
	outfit value.Value // that isOut is for
	isOut  *seam
}

// Census brings every unit's IsIn up to date.
func (m *Machine) Census() *Census {
	if m.census.version != m.Version {
		m.takeCensus()
	}
	return &m.census
}

func (m *Machine) takeCensus() {
	c := &m.census
	if c.units != m.Fight.Units.Value || c.key.Lineup == 0 {
		c.units, c.key.Lineup, c.members = m.Fight.Units.Value, c.key.Lineup+1, nil
		for _, v := range m.Fight.Units.Items() {
			c.members = append(c.members, member{Unit: state.AsUnit(v)})
		}
	}
	mayTailor := m.mayTailor(steadyCode)
	for i, members := 0, c.members; i < len(members); i++ {
		u := &members[i]
		slots := (*[state.UnitSlots]state.Slot)(u.Slots)
		isIn := !slots[state.UnitAway].True() && !slots[state.UnitSide].Value.IsNone()
		if isIn && mayTailor && u.outfit == u.Outfit.Value {
			isIn = !u.isOut.run()
		} else if isIn {
			isIn = !m.isMemberOut(u, mayTailor)
		}
		if u.side != slots[state.UnitSide].Value {
			u.side, c.key.Lineup = slots[state.UnitSide].Value, c.key.Lineup+1
		}
		if u.IsIn != isIn {
			u.IsIn, c.summed = isIn, 0
		}
	}
	if c.version = m.Version; c.summed != c.key.Lineup {
		c.sumUp()
	}
}

func (c *Census) sumUp() {
	const inTheKey = 64
	if c.Decided, c.Side, c.key.In = true, (value.Value{}), 0; len(c.members) > inTheKey {
		c.key.Lineup++
	}
	for i := range c.members {
		if u := &c.members[i]; u.IsIn {
			if c.key.In, c.Decided = c.key.In|1<<uint(i), c.Decided && (c.Side.IsNone() || c.Side == u.side); c.Decided {
				c.Side = u.side
			}
		}
	}
	c.summed = c.key.Lineup
}

// isMemberOut is IsOut for a member whose outfit has changed, or has had nothing tailored yet.
func (m *Machine) isMemberOut(u *member, mayTailor bool) bool {
	o, out := outfitOf(u.Unit), m.Rules.Out
	if mayTailor && o.isOut == nil && out != nil && o.specs[out.ID] != nil && m.isDue(&o.censuses) {
		stat := &model.Node{Op: model.Field, Ref: out.Member, Pos: out.Pos, Kids: []*model.Node{{Op: model.Const, Value: u.Value}}}
		o.isOut = m.tailor(newFrame(0), u.Unit, nil, func(t *tailor) *model.Node { return ifThen(t.expr(stat), stopping, blockOf()) })
	}
	if o.isOut != nil {
		u.outfit, u.isOut = o.value, o.isOut
	}
	return m.IsOut(u.Unit)
}

// IsOut reports whether a unit's out stat is true. It notes no reads, so a value that is being cached must be touched.
func (m *Machine) IsOut(u *state.Unit) bool {
	var v value.Value
	switch out, o := m.Rules.Out, outfitOf(u); {
	case out == nil || o.specs[out.ID] == nil:
	case out.Slot < 0 && o.stats[out.ID].Holds(m.Version):
		v = o.stats[out.ID].Value
	case out.Slot < 0 && m.Trace == nil:
		v = m.workOut(u, out, out.Pos)
	default:
		v = quietly(m, func() value.Value { return m.Stat(u, out, &out.Pos) })
	}
	return v != value.Bool(false) && !v.IsNone() && m.Truth(v, m.Rules.Out.Pos)
}

func foes(m *Machine, c Call) value.Value { return m.others(m.AsUnit(c.Args[0], c.Pos), false, c.at) }

func allies(m *Machine, c Call) value.Value {
	return m.others(m.AsUnit(c.Args[0], c.Pos), true, c.at)
}

// others returns the other units that are in, on a unit's own side or on the rest.
func (m *Machine) others(u *state.Unit, sameSide bool, pos *diag.Pos) value.Value {
	last := &u.Foes
	if m.touched = true; sameSide {
		last = &u.Allies
	}
	// A census needs every unit's out, which may be the very stat that is asking. It knows no side for a unit that is out.
	if m.pricing != notPricing {
		return value.List()
	}
	if !m.caching && m.Census().key == last.Census {
		return last.Units
	}
	if last.Census = (state.CensusKey{}); m.caching || !u.IsIn || !u.InScene() {
		m.listOthers(u, sameSide, &last.Units, pos)
		return last.Units
	}
	members, side, start := m.census.members, u.Slots[state.UnitSide].Value, len(m.gathered)
	m.spend(len(members)/2, pos)
	for i := range members {
		if other := &members[i]; other.IsIn && other.Unit != u && (other.side == side) == sameSide {
			m.gathered = append(m.gathered, other.Value)
		}
	}
	m.takeList(start, &last.Units, pos)
	last.Census = m.census.key
	return last.Units
}

// listOthers finds them with no census.
func (m *Machine) listOthers(u *state.Unit, sameSide bool, last *value.Value, pos *diag.Pos) {
	scene, side, start := m.Scene(), m.sideOf(u), len(m.gathered)
	m.spend(len(scene)/2, pos)
	for _, v := range scene {
		if other := state.AsUnit(v); other != u && !other.Slots[state.UnitAway].True() && (m.sideOf(other) == side) == sameSide && !m.IsOut(other) {
			m.gathered = append(m.gathered, v)
		}
	}
	m.takeList(start, last, pos)
}
