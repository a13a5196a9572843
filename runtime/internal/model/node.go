package model

import (
	"slices"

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
	Index       // Kids: owner, key; Ref is a *Table if the owner plainly is one
	List        // Kids
	Template    // Kids
	Collect     // a comprehension. Slot is free to gather in; Kids: a For or If whose innermost statement is a Yield
	Not         // Kids: operand
	And         // Kids: left, right
	Or          // Kids: left, right
	Arithmetic  // Operator; Kids: left, right
	Comparison  // Operator; Kids: left, right
	Contains    // Kids: item, list
	Range       // Kids: first, last
	Conditional // Kids: condition, then, else
	Dice        // Ref is a *DiceTerm; Kids fill its holes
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
	Assign                            // Operator; Kids: a Field, Index or GameState, and a value
	If                                // Kids: condition, then, else
	For                               // Slot; Kids: list, body
	Yield                             // Kids: item
	Demand                            // a require. Kids: condition, and perhaps a message
	Expect                            // Kids: condition, and perhaps a message
)

// A Node is a bound expression or statement. One shape for all keeps the passes over them short.
type Node struct {
	Slot     int
	Value    value.Value
	Ref      Ref
	Kids     []*Node
	Extra    []*Node // not run in order with Kids, but part of the node for effects and reads; may hold nil
	Syntax   lang.Node
	Pos      diag.Pos
	Op       Op
	Operator Operator
	Effects  Effects // its own and its parts'

	Own     Effects // those that it has whatever its parts and callees do
	IsFinal bool    // its effects are settled
	Known   Type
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

// Reads returns the slots of the nodes inside n that have one of the ops.
func Reads(n *Node, ops ...Op) SlotSet {
	var slots SlotSet
	n.Walk(func(inner *Node) {
		if slices.Contains(ops, inner.Op) {
			slots.Add(inner.Slot)
		}
	})
	return slots
}

// A Routine is a node that runs in a frame of its own.
type Routine struct {
	ID     int // -1 for typed code, which no other routine calls
	Body   *Node
	Locals int
}

// Code is typed statements or a test, bound against finished rules.
type Code struct {
	*Routine
	Variables  []string // by slot; "" for a slot that is not a variable
	Result     int      // the slot that the last statement's value goes to
	HasValue   bool     // the last statement is an expression or sets a variable
	EndsInDeed bool     // it is a call or a Lua block, which may be there only for what it does
}

// A Script is a Lua block with its free names resolved.
type Script struct {
	Chunk *luahook.Chunk
	// Names has a node for each of the chunk's: an expression to read, a Call with no arguments, or a SetLocal or Adjust with no value.
	Names []*Node
}
