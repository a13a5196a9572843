package state

import "github.com/cowl-lang/cowl/lang/value"

// A Cached is a steady value that was worked out, and what must stay as it was for the value to hold.
type Cached struct {
	Value value.Value
	// Version is 0 while there is no value, Lasting if Reads are all that it depends on, and otherwise the journal's.
	Version uint64
	Reads   []Write
}

// Lasting is the version of a value that holds for as long as its unit's outfit and the slots that it read stay the same.
const Lasting = ^uint64(0)

// Holds reports whether the value is still right, given the journal's version.
func (c *Cached) Holds(version uint64) bool {
	for i := range c.Reads {
		if read := &c.Reads[i]; read.Slot.Value != read.Value {
			return false
		}
	}
	return c.Version >= version
}
