package model

import (
	"iter"
	"math/bits"
)

// A SlotSet is a set of small numbers.
type SlotSet []uint64

// Has reports whether slot is in s.
func (s SlotSet) Has(slot int) bool { return slot>>6 < len(s) && s[slot>>6]&(1<<(slot&63)) != 0 }

// Add puts slot in s.
func (s *SlotSet) Add(slot int) {
	for slot>>6 >= len(*s) {
		*s = append(*s, 0)
	}
	(*s)[slot>>6] |= 1 << (slot & 63)
}

// AddAll puts all of other in s.
func (s *SlotSet) AddAll(other SlotSet) {
	for slot := range other.All() {
		s.Add(slot)
	}
}

// Covers reports whether all of other is in s.
func (s SlotSet) Covers(other SlotSet) bool {
	for i, word := range other {
		if word != 0 && (i >= len(s) || word&^s[i] != 0) {
			return false
		}
	}
	return true
}

// Meets reports whether s and other have a member in common.
func (s SlotSet) Meets(other SlotSet) bool {
	for i := range min(len(s), len(other)) {
		if s[i]&other[i] != 0 {
			return true
		}
	}
	return false
}

// All yields the members, rising.
func (s SlotSet) All() iter.Seq[int] {
	return func(yield func(int) bool) {
		for i, word := range s {
			for ; word != 0; word &= word - 1 {
				if !yield(i<<6 + bits.TrailingZeros64(word)) {
					return
				}
			}
		}
	}
}
