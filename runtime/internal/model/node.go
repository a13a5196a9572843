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

	ForOdds // made by package lazy; Ref is an eval.Coder

	// Packages lower and specialize make the rest. A rule's node has a *lower.Use as its Ref.

	Pin        // the value that the caller gave for the step in Slot
	IsLeftOut  // whether the parameter in Slot has yet to get its default
	Bounded    // Operator; Kids: value, limit
	Rounded    // Kids: value; Ref is a *lower.Rounding
	Modified   // Kids: formula, to be changed by the modifiers at a *lower.Point
	Unmodified // that formula, in the expansion of a Modified
	Modifier   // a rule's Operator; Kids: value, whether it applies, amount
	Strongest  // Ref is a *lower.Rivals; Kids: value, and then for each rival whether it applies and its amount
	Settled    // a rule; Kids: whether it applies, amount, the value otherwise
	Applies    // a rule; Kids: its when
	InRule     // a rule's when or amount, in a frame of its own
	MayFire    // whether a hook is on, and is neither running nor kept out by a pin or a repeat
	Load       // what is in the track or state of a *lower.Place
	LoadCached // the value of the cell of a *lower.Place
	Let        // Kids: SetLocals, and then the value
)

// The statements.
const (
	Block    Op = iota + Let + 1 // Kids
	SetLocal                     // Slot; Kids: value
	SetStep                      // Slot; Kids: value. Modifiers, hooks and pins apply.
	Adjust                       // Slot; Kids: value. A step that is already set changes, within its bounds.
	Assign                       // Operator; Kids: a Field, Index, GameState or Load, and a value
	If                           // Kids: condition, then, else
	For                          // Slot; Kids: list, body
	Yield                        // Kids: item
	Demand                       // a require. Kids: condition, and perhaps a message
	Expect                       // Kids: condition, and perhaps a message

	// Packages lower and specialize make the rest.

	Sequence      // Kids. It is a Block whose statements the odds do not weigh one by one.
	Hooks         // those at a *lower.Point
	RunHook       // a rule
	AllowRedo     // Kids: what redo works out in the hooks that follow
	Recast        // follows a change of the actor or the target
	KeepArguments // notes the parameters, before rules reach them
	ExplainAction // Kids: the rest of the action, to be traced
	ExplainStep   // Slot; Kids: its setting, and the hooks after it; Extra: its formula
	Guard         // Kids: what runs while a *lower.Assumption holds, and what runs otherwise
)

// IsStatement reports whether the op gives no value. An expression may stand as a statement too.
func (op Op) IsStatement() bool { return op >= Block }

// IsLowered reports whether the op is one that is never bound.
func (op Op) IsLowered() bool { return Pin <= op && op <= Let || op >= Sequence }

// IsCondition reports whether the op always gives true or false.
func (op Op) IsCondition() bool {
	switch op {
	case Not, And, Or, Comparison, Contains, IsLeftOut, Applies, MayFire:
		return true
	}
	return false
}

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
	Variables    []string // by slot; "" for a slot that is not a variable
	Result       int      // the slot that the last statement's value goes to
	HasValue     bool     // the last statement is an expression or sets a variable
	EndsInEffect bool     // it is a call or a Lua block, which may be there only for what it does
}

// A Script is a Lua block with its free names resolved.
type Script struct {
	Chunk *luahook.Chunk
	// Names has a node for each of the chunk's: an expression to read, a Call with no arguments, or a SetLocal or Adjust with no value.
	Names []*Node
}

// HasCall reports whether a built-in is called anywhere inside n.
func (n *Node) HasCall(id BuiltInID) bool {
	found := false
	n.Walk(func(inner *Node) { found = found || inner.Calls(id) })
	return found
}

// HasNamedArguments reports whether a call gives any argument by name.
func (n *Node) HasNamedArguments() bool {
	return slices.ContainsFunc(n.Site().Names, func(name string) bool { return name != "" })
}

// Size returns how many nodes n has.
func (n *Node) Size() int {
	size := 0
	n.Walk(func(*Node) { size++ })
	return size
}

// IsEmpty reports whether n is a statement that does nothing.
func (n *Node) IsEmpty() bool { return (n.Op == Block || n.Op == Sequence) && len(n.Kids) == 0 }
