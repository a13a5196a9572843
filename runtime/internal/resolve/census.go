package resolve

import (
	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime/internal/state"
)

// A Census says who is still in the fight. Blows change the state far more often than they change that.
type Census struct {
	// Decided is set if at most one side has a unit in. Side is then that side, or none.
	Decided bool
	Side    value.Value

	number  uint64 // rises whenever any unit's Standing changes
	units   value.Value
	version uint64 // of the journal, when it was taken
}

// Census brings every unit's Standing up to date.
func (m *Machine) Census() *Census {
	if m.census.version != m.Version {
		m.takeCensus()
	}
	return &m.census
}

func (m *Machine) takeCensus() {
	c := &m.census
	if c.units != m.Fight.Units.Value {
		c.units, c.number = m.Fight.Units.Value, c.number+1
	}
	var side value.Value
	decided := true
	for _, v := range m.Fight.Units.Items() {
		u := state.AsUnit(v)
		standing := u.Slots[state.UnitSide].Value
		if u.Slots[state.UnitAway].True() || m.IsOut(u) {
			standing = value.Value{}
		} else if decided = decided && (side.IsNone() || side == standing); decided {
			side = standing
		}
		if standing != u.Standing {
			u.Standing, c.number = standing, c.number+1
		}
	}
	c.Decided, c.Side, c.version = decided, side, m.Version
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

func foes(m *Machine, c Call) value.Value { return m.others(m.AsUnit(c.Args[0], c.Pos), false, &c.Pos) }

func allies(m *Machine, c Call) value.Value {
	return m.others(m.AsUnit(c.Args[0], c.Pos), true, &c.Pos)
}

// others returns the other units that are in, on a unit's own side or on the rest.
func (m *Machine) others(u *state.Unit, sameSide bool, pos *diag.Pos) value.Value {
	last := &u.Foes
	if m.touched = true; sameSide {
		last = &u.Allies
	}
	// A census needs every unit's out, which may be the very stat that is asking. It knows no side for a unit that is out.
	var number uint64
	if !m.caching && m.Fighting() {
		if number = m.Census().number; !u.IsIn() || !u.InScene() {
			number = 0
		}
	}
	if number == 0 || last.Census != number {
		m.listOthers(u, sameSide, &last.Units, pos)
		last.Census = number
	}
	return last.Units
}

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
