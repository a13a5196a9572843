// Package state holds all that play can change: slots, the units and held copies that own them,
// and the one journal that undoes a failed action, a step at the table, a branch of the odds or a simulated fight.
package state

import (
	"iter"
	"slices"

	"github.com/cowl-lang/cowl/lang/value"
)

// A Journal remembers the old value of each slot that is written.
type Journal struct {
	// Version changes whenever any slot does, so that what was worked out from them can be kept until then.
	Version uint64
	// TicksMatter is set once a cached value has read a slot that Tick writes. Until then, Tick leaves Version alone.
	TicksMatter bool

	undo      []Write
	forgotten int // how many writes have been dropped from the start of undo; marks count them too
	// epoch rises at every mark. Within one epoch, only a slot's first write needs recording.
	epoch uint64
}

func (j *Journal) write(slot *Slot, v value.Value) {
	if slot.seen != j.epoch {
		slot.seen = j.epoch
		j.undo = append(j.undo, Write{slot, slot.Value})
	}
	slot.Value = v
	slot.Watchers.Notify()
}

// Set writes a slot.
func (j *Journal) Set(slot *Slot, v value.Value) {
	if slot.Value != v {
		j.write(slot, v)
		j.Version++
	}
}

// Tick is Set for the slots that track a fight's progress. They change all the time, and stats seldom read them.
func (j *Journal) Tick(slot *Slot, v value.Value) {
	j.write(slot, v)
	if j.TicksMatter {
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
		undone[i].Slot.Watchers.Notify()
	}
	j.undo = j.undo[:mark]
	j.epoch++
	if len(undone) > 0 {
		j.Version++
	}
}

// Revisit puts the game as it was at mark by new writes, so that a rollback comes back to the present.
// It reports false, and does nothing, if that moment is forgotten.
func (j *Journal) Revisit(mark int) bool {
	if mark < j.forgotten {
		return false
	}
	for _, old := range slices.Backward(j.undo[j.place(mark):]) {
		j.Set(old.Slot, old.Value)
	}
	return true
}

// Forget makes the writes since mark permanent.
func (j *Journal) Forget(mark int) {
	mark = j.place(mark)
	clear(j.undo[mark:])
	j.undo = j.undo[:mark]
	j.epoch++
}

// ForgetBefore makes the writes before mark permanent. Later marks stay good.
func (j *Journal) ForgetBefore(mark int) {
	count := j.place(mark)
	clear(j.undo[:count])
	j.undo = j.undo[count:]
	j.forgotten += count
}

// OldValues yields the old values that are remembered since mark.
func (j *Journal) OldValues(mark int) iter.Seq[value.Value] {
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
