package model

import (
	"slices"

	"github.com/cowl-lang/cowl/stdlib/dice"
)

// A Ref is what a Node points to: a *Global, *Sheet, *Member, *Table, *DiceTerm, *Script or *CallSite, as its Op says.
// A type of another package becomes one by embedding RefMarker.
type Ref interface{ isRef() }

// RefMarker makes a Ref of the type that embeds it.
type RefMarker struct{}

// A DiceTerm is the term that a Dice node rolls.
type DiceTerm struct{ dice.Term }

func (RefMarker) isRef() {}
func (*Global) isRef()   {}
func (*Sheet) isRef()    {}
func (*Member) isRef()   {}
func (*Table) isRef()    {}
func (*DiceTerm) isRef() {}
func (*Script) isRef()   {}
func (*CallSite) isRef() {}

func refOf[T Ref](n *Node) T {
	ref, _ := n.Ref.(T)
	return ref
}

// Global returns what a Setting or GameState reads, or nil.
func (n *Node) Global() *Global { return refOf[*Global](n) }

// Sheet returns the sheet of a NamedUnit, or nil.
func (n *Node) Sheet() *Sheet { return refOf[*Sheet](n) }

// Member returns the name after the dot of a Field, or nil.
func (n *Node) Member() *Member { return refOf[*Member](n) }

// Table returns the table that an Index plainly looks in, or nil.
func (n *Node) Table() *Table { return refOf[*Table](n) }

// Dice returns the term of a Dice, or nil.
func (n *Node) Dice() *DiceTerm { return refOf[*DiceTerm](n) }

// Script returns the script of a Lua, or nil.
func (n *Node) Script() *Script { return refOf[*Script](n) }

// Site returns the call site of a Call, or nil.
func (n *Node) Site() *CallSite { return refOf[*CallSite](n) }

func calleeOf[T Callee](n *Node) (callee T) {
	if site := n.Site(); site != nil {
		callee, _ = site.Callee.(T)
	}
	return callee
}

// Action returns the action that n calls, or nil.
func (n *Node) Action() *Action { return calleeOf[*Action](n) }

// Define returns the define that n calls, or nil.
func (n *Node) Define() *Define { return calleeOf[*Define](n) }

// BuiltIn returns the built-in or the host's function that n calls, or nil.
func (n *Node) BuiltIn() *BuiltIn { return calleeOf[*BuiltIn](n) }

// Calls reports whether n is a call of one of these built-ins.
func (n *Node) Calls(ids ...BuiltInID) bool {
	builtIn := n.BuiltIn()
	return builtIn != nil && slices.Contains(ids, builtIn.ID)
}

// KidsByPlace returns the arguments of a call that has one or two, in the order of the parameters.
func (n *Node) KidsByPlace() []*Node {
	if len(n.Kids) == 2 && n.Site().Places[0] != 0 {
		return []*Node{n.Kids[1], n.Kids[0]}
	}
	return n.Kids
}
