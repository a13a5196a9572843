package memo

import (
	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime/internal/state"
)

// An input is a source that one cell has read, on any path of its tree.
type input struct {
	source
	state.Watch
}

// A node is one branch of a decision tree. If its input has its value, the path goes on at next. Otherwise other
// is tried, which has the same input. A leaf has no input, and its value is the result.
type node struct {
	input       *input
	value       value.Value
	next, other *node
	isFlat      bool // of a leaf: the path to it reads derived state alone
}

// follow gives a cell the result that the present state leads to, and reports whether its tree has one.
func (c *Cache) follow(cell *Cell) bool {
	until := untilChanged
	place := &cell.tree
	for *place != nil && (*place).input != nil {
		in := (*place).input
		var found value.Value
		if in.slot != nil {
			found = in.slot.Value
			in.slot.Watchers.Add(&in.Watch)
		} else {
			found = c.Get(in.cell)
			in.cell.Watchers.Add(&in.Watch)
			until = min(until, in.cell.Until)
		}
		branch := branchFor(place, found)
		if branch == nil {
			return false
		}
		place = &branch.next
	}
	leaf := *place
	if leaf == nil {
		return false
	}
	cell.value, cell.isFlat = leaf.value, leaf.isFlat
	cell.Until = until
	return true
}

// branchFor returns the branch at a place that has a value, or nil. It moves that to the front, since values mostly last.
func branchFor(place **node, v value.Value) *node {
	first := *place
	if first == nil || first.value == v {
		return first
	}
	for before := first; before.other != nil; before = before.other {
		if n := before.other; n.value == v {
			before.other = n.other
			n.other = first
			*place = n
			return n
		}
	}
	return nil
}

// notePath notes the slots that a flat cell's value depends on.
func (c *Cache) notePath(cell *Cell) {
	n := cell.tree
	for n != nil && n.input != nil && n.input.slot != nil {
		if n.value == c.Read(n.input.slot) {
			n = n.next
		} else {
			n = n.other
		}
	}
	if n == nil || n.input != nil {
		c.note(read{source{cell: cell}, cell.value}) // the tree has been dropped since
	}
}
