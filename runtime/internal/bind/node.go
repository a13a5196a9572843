package bind

import (
	"iter"
	"math/bits"

	"github.com/cowl-lang/cowl/lang"
	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime/internal/luahook"
)

// An Op is what a Node does. Each comment lists the fields that it uses.
type Op uint8

// The expressions.
const (
	Const     Op = iota // Value
	Local               // Slot
	StepValue           // Slot of the action under way
	Self
	This
	Subtotal
	Setting     // Ref is a *Global
	GameState   // Ref is a *Global
	NamedUnit   // Ref is a *Sheet
	SideUnits   // Value is the side's name
	Field       // Kids: owner; Ref is a *Member
	Index       // Kids: owner, key
	List        // Kids
	Template    // Kids
	Collect     // a comprehension. Slot is free to gather in; Kids: a For or If whose innermost statement is a Yield
	Not         // Kids: operand
	And         // Kids: left, right
	Or          // Kids: left, right
	Arithmetic  // Sign; Kids: left, right
	Comparison  // Sign; Kids: left, right
	Contains    // Kids: item, list
	Range       // Kids: first, last
	Conditional // Kids: condition, then, else
	Dice        // Ref is a dice.Term; Kids fill its holes
	Lua         // Ref is a *Script
	Call        // Ref is a *CallSite; Kids are the arguments as written
	Compiled    // never bound: Ref is code that the resolver has put in place of an expression
)

// The statements.
const (
	Block    Op = iota + Compiled + 1 // Kids
	SetLocal                          // Slot; Kids: value
	SetStep                           // Slot; Kids: value. Modifiers, hooks and pins apply.
	Adjust                            // Slot; Kids: value. A step that is already set changes, within its bounds.
	Assign                            // Sign; Kids: a Field, Index or GameState, and a value
	If                                // Kids: condition, then, else
	For                               // Slot; Kids: list, body
	Yield                             // Kids: item
	Demand                            // a require. Kids: condition, and perhaps a message
	Expect                            // Kids: condition, and perhaps a message
)

// A Node is a bound expression or statement. One shape for all keeps the passes over them short.
type Node struct {
	Sign    string
	Slot    int
	Value   value.Value
	Ref     any
	Kids    []*Node
	Extra   []*Node // not run in order with Kids, but part of the node for effects and reads; may hold nil
	Syntax  lang.Node
	Pos     diag.Pos
	Op      Op
	Effects Effects // its own and its parts'

	own   Effects
	final bool // its effects are settled
	known Type
}

// Source returns the node as it was written.
func (n *Node) Source() string {
	if n.Syntax == nil {
		return ""
	}
	return n.Syntax.Source()
}

// Walk calls visit for n and every node inside it.
func (n *Node) Walk(visit func(*Node)) {
	if n == nil {
		return
	}
	visit(n)
	for _, kid := range n.Kids {
		kid.Walk(visit)
	}
	for _, extra := range n.Extra {
		extra.Walk(visit)
	}
}

// A Routine is a node that runs in a frame of its own.
type Routine struct {
	ID     int // -1 for typed code, which no other routine calls
	Body   *Node
	Locals int

	alone  [1]*Routine // itself, as a list
	isSeen bool
}

// A Member is a name after a dot, prepared for each kind of owner that it may turn out to have.
type Member struct {
	Name     value.Field
	Spelling string // the name as Rules.Spelling gives it
	Stat     *Stat
	State    *Global
	Property Property

	hidden *value.Field // what built-in text means by it where a user's name hides it
}

// A Script is a Lua block with its free names resolved.
type Script struct {
	Chunk *luahook.Chunk
	// Names has a node for each of the chunk's: an expression to read, a Call with no arguments, or a SetLocal or Adjust with no value.
	Names []*Node
}

// Effects says what running a node may do besides giving a value.
type Effects uint8

// The effects.
const (
	Rolls Effects = 1 << iota
	Asks
	Changes
	Says
	// Opaque marks what may do any of the others through Lua or hooks, and so is checked as it runs.
	Opaque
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
