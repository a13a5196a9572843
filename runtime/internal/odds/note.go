package odds

import (
	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime/internal/state"
)

// A Note holds what one path has found out, such as what has been seen of some dice. It keeps outcomes apart only
// for as long as some value leads to it.
type Note struct {
	Value value.Value // the note itself
	slots [1]state.Slot
}

// NewNote returns an empty note, which is the same one each time that the path is replayed.
func (x *Explorer) NewNote() *Note {
	return Remember(x, func() *Note {
		note := &Note{}
		note.Value = value.Of(note)
		note.Slot().ID = x.world.NewScratchID()
		return note
	})
}

// Slot returns where the note's contents are.
func (n *Note) Slot() *state.Slot { return &n.slots[0] }

// Name makes a Note a thing that a value can hold.
func (*Note) Name() string { return "note" }

// Sort makes a Note a thing that a value can hold.
func (*Note) Sort() string { return "a note of the odds" }

// Makeup makes a Note a state.Object.
func (n *Note) Makeup() (fixed [4]value.Value, slots []state.Slot) { return fixed, n.slots[:] }

// Write changes what a note holds.
func (x *Explorer) Write(n *Note, v value.Value) { x.world.Set(n.Slot(), v) }
