package state

import "github.com/cowl-lang/cowl/lang/value"

// A Cached is a steady value that was worked out, and what must stay as it was for the value to hold.
type Cached struct {
	Value value.Value
	// Until is the last version of the journal at which the value is known to be right, and 0 while there is none.
	Until uint64
	// Reads are all the slots that it depends on. With none, it is either good Forever, or only until the next change.
	Reads []Write
}

// Forever is how long a value holds that depends on nothing but its unit's outfit.
const Forever = ^uint64(0)

// Holds reports whether the value is still right, given the journal's version.
func (c *Cached) Holds(version uint64) bool { return c.Until >= version || c.recheck(version) }

func (c *Cached) recheck(version uint64) bool {
	for i := range c.Reads {
		if read := &c.Reads[i]; read.Slot.Value != read.Value {
			return false
		}
	}
	if len(c.Reads) == 0 {
		return false
	}
	c.Until = version
	return true
}

// Drop forgets the value.
func (c *Cached) Drop() { c.Until, c.Reads = 0, c.Reads[:0] }

// A Recent is a list of units that holds until the census changes.
type Recent struct {
	Units  value.Value
	Census CensusKey
}

// A CensusKey is the same whenever the same units are in, on the same sides. No census has the zero key.
type CensusKey struct {
	Lineup uint64 // rises with any change that In does not show
	In     uint64 // a bit for each of the first units
}
