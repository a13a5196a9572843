// Package state holds all that play can change: slots, the units and held copies that own them,
// and the one journal that undoes a failed action, a step at the table, a branch of the odds or a simulated fight.
package state

import (
	"iter"

	"github.com/cowl-lang/cowl/lang/value"
)

// A Slot is one changeable value. Read it directly, and write it through a Journal.
type Slot struct {
	Value value.Value
	// ID is unique in a game, or Derived. It rises with each object that play makes.
	ID   uint64
	seen uint64 // the last epoch in which the journal dealt with it
}

// Derived is the ID of a slot that only caches what other slots imply.
const Derived = 0

// A Write is a slot and a value for it.
type Write struct {
	Slot  *Slot
	Value value.Value
}

// A Journal remembers the old value of each slot that is written.
type Journal struct {
	// Version changes whenever any slot does, so that what was worked out from them can be kept until then.
	Version uint64
	// TicksMatter is set once something that is kept has read a slot that Tick writes. Until then, a tick is no new version.
	TicksMatter bool

	undo      []Write
	forgotten int // how many writes came before those; marks count them too
	// epoch rises at every moment that can be gone back to. Within one, only a slot's first write needs remembering.
	epoch uint64
}

func (j *Journal) write(slot *Slot, v value.Value) {
	if slot.seen != j.epoch {
		slot.seen, j.undo = j.epoch, append(j.undo, Write{slot, slot.Value})
	}
	slot.Value = v
}

// Set writes a slot.
func (j *Journal) Set(slot *Slot, v value.Value) {
	if slot.Value != v {
		j.write(slot, v)
		j.Version++
	}
}

// Tick is Set for the slots that only say how far a fight has come, which change all the time and are seldom read by a stat.
func (j *Journal) Tick(slot *Slot, v value.Value) {
	if j.write(slot, v); j.TicksMatter {
		j.Version++
	}
}

// Mark returns the present moment.
func (j *Journal) Mark() int {
	j.epoch++
	return j.forgotten + len(j.undo)
}

// place returns where in undo a mark is. The mark 0 is always the oldest moment that is remembered.
func (j *Journal) place(mark int) int { return max(mark-j.forgotten, 0) }

// Rollback undoes every write since mark.
func (j *Journal) Rollback(mark int) {
	mark = j.place(mark)
	undone := j.undo[mark:]
	for i := len(undone) - 1; i >= 0; i-- {
		undone[i].Slot.Value = undone[i].Value
	}
	if j.undo, j.epoch = j.undo[:mark], j.epoch+1; len(undone) > 0 {
		j.Version++
	}
}

// Forget makes the writes since mark permanent.
func (j *Journal) Forget(mark int) {
	mark = j.place(mark)
	clear(j.undo[mark:])
	j.undo, j.epoch = j.undo[:mark], j.epoch+1
}

// ForgetBefore makes the writes before mark permanent. Later marks stay good.
func (j *Journal) ForgetBefore(mark int) {
	count := j.place(mark)
	clear(j.undo[:count])
	j.undo, j.forgotten = j.undo[count:], j.forgotten+count
}

// Kept yields the old values that are remembered since mark.
func (j *Journal) Kept(mark int) iter.Seq[value.Value] {
	return func(yield func(value.Value) bool) {
		for _, old := range j.undo[j.place(mark):] {
			if !yield(old.Value) {
				return
			}
		}
	}
}

// Since appends the slots that differ from what they were at mark, with their present values.
func (j *Journal) Since(mark int, writes []Write) []Write {
	j.epoch++
	for _, old := range j.undo[j.place(mark):] {
		if slot := old.Slot; slot.seen != j.epoch {
			slot.seen = j.epoch
			if !value.Identical(slot.Value, old.Value) {
				writes = append(writes, Write{slot, slot.Value})
			}
		}
	}
	j.epoch++
	return writes
}

// Unset fills a slot that has no value yet, which is not the same as none.
var Unset = value.Of(unset{})

type unset struct{}

func (unset) Name() string { return "unset" }
func (unset) Sort() string { return "nothing yet" }

// Items returns the list in a slot.
func (s *Slot) Items() []value.Value {
	items, _ := s.Value.AsList()
	return items
}

// Int returns the whole number in a slot.
func (s *Slot) Int() int64 {
	n, _ := s.Value.AsInt()
	return n
}

// True reports whether a slot holds true.
func (s *Slot) True() bool { return s.Value == value.Bool(true) }

// Append adds to the list in a slot.
func (j *Journal) Append(slot *Slot, items ...value.Value) {
	old := slot.Items()
	j.Set(slot, value.List(append(old[:len(old):len(old)], items...)...))
}

// Remove takes an item out of the list in a slot. An emptied slot is none, as it started.
func (j *Journal) Remove(slot *Slot, item value.Value) {
	var kept []value.Value
	for _, other := range slot.Items() {
		if other != item {
			kept = append(kept, other)
		}
	}
	if kept == nil {
		j.Set(slot, value.Value{})
	} else {
		j.Set(slot, value.List(kept...))
	}
}
