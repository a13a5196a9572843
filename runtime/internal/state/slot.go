package state

import "github.com/cowl-lang/cowl/lang/value"

// A Slot is one changeable value. Read it directly, and write it through a Journal.
type Slot struct {
	Value    value.Value
	Watchers Watchers
	// ID is unique in a game, or Derived. It rises with each object that play makes.
	ID   uint64
	seen uint64 // the last epoch in which the journal recorded or listed it
}

// Derived is the ID of a slot that only caches what other slots imply.
const Derived = 0

// Scratch is a bit in the ID of a slot that is no part of the game. The odds keep their own notes on a path in those.
const Scratch = 1 << 63

// A Write is a slot and a value for it.
type Write struct {
	Slot  *Slot
	Value value.Value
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
