package resolve

import (
	"slices"

	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime/internal/state"
)

// Stats are read far more often than what they depend on changes, so each is kept with the slots that it read.
// Whatever reads state must say so, through saw or, if the state is no single slot, by setting touched.

// mostReads is where checking each slot costs more than working the value out again after any change.
const mostReads = 16

// unwatched reports whether a read is one of play's, and need not be noted for a cache or for the trace.
func (m *Machine) unwatched() bool { return !m.caching && m.Trace == nil && m.pricing == notPricing }

// saw notes that the value being worked out, if any is, depends on a slot.
func (m *Machine) saw(slot *state.Slot) value.Value {
	if m.caching {
		m.reads = append(m.reads, state.Write{Slot: slot, Value: slot.Value})
	}
	return slot.Value
}

// sawTick notes that the value being worked out, if any is, depends on how far the fight has come.
func (m *Machine) sawTick() { m.TicksMatter = m.TicksMatter || m.caching }

// sawUnit notes that the value being worked out reads from a unit, which matters if that is not its own.
func (m *Machine) sawUnit(u *state.Unit) {
	if m.caching && u != m.cachingFor && u != nil {
		m.saw(&u.Outfit)
	}
}

// sawHeld is sawUnit for a held copy. Its holder's outfit says nothing about one that is no part of it.
func (m *Machine) sawHeld(h *state.Held) {
	if m.caching && h.Holder != nil {
		m.sawUnit(h.Holder)
		m.touched = m.touched || !isWearing(h)
	}
}

func isWearing(h *state.Held) bool {
	o := outfitOf(h.Holder)
	return o != nil && slices.Contains(o.copies, h)
}

// reuse returns a cached value. One that is being worked out from it depends on all that it did.
func (m *Machine) reuse(c *state.Cached) value.Value {
	if m.caching {
		m.reads, m.touched = append(m.reads, c.Reads...), m.touched || len(c.Reads) == 0 && c.Until != state.Forever
	}
	return c.Value
}

// A watch is the working out of one cached value, and what it interrupted.
type watch struct {
	start            int
	caching, touched bool
	cachingFor       *state.Unit
}

func (m *Machine) startWatch(u *state.Unit) watch {
	outer := watch{len(m.reads), m.caching, m.touched, m.cachingFor}
	m.caching, m.touched, m.cachingFor = true, false, u
	return outer
}

// endWatch stores a value with what it was seen to read.
func (m *Machine) endWatch(outer watch, c *state.Cached, v value.Value) {
	reads := c.Reads[:0]
	for _, read := range m.reads[outer.start:] {
		if m.touched = m.touched || len(reads) == mostReads; m.touched {
			break
		}
		if !slices.Contains(reads, read) {
			reads = append(reads, read)
		}
	}
	if c.Value, c.Until, c.Reads = v, m.Version, reads; m.touched {
		c.Reads = reads[:0]
	} else if len(reads) == 0 {
		c.Until = state.Forever
	}
	m.reads, m.caching, m.touched, m.cachingFor = m.reads[:outer.start], outer.caching, outer.touched, outer.cachingFor
	m.reuse(c)
}

// Watching runs something steady that looks at the units of the fight, and notes in basis all that it depends on.
func (m *Machine) Watching(basis *state.Cached, look func()) {
	outer := m.startWatch(nil)
	units, _ := m.saw(&m.Fight.Units).AsList()
	for _, v := range units {
		u := state.AsUnit(v)
		m.saw(&u.Slots[state.UnitAway])
		m.saw(&u.Outfit)
	}
	look()
	m.endWatch(outer, basis, value.Value{})
}
