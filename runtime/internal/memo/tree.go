package memo

import (
	"slices"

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

// These bound the memory of one game's trees, and the time that it takes to try the branches of one node.
const (
	mostNodes        = 1 << 17
	mostNodesInATree = 1 << 9
	mostBranches     = 16
	mostInputs       = 256 // of one cell
)

// A forest keeps count of the trees.
type forest struct {
	cells  []*Cell // those that have inputs
	nodes  int
	spare  []node   // allocated together, so that a path lies together in memory
	inputs []*input // of the latest path
}

func (f *forest) newNode(cell *Cell, in *input, v value.Value) *node {
	if len(f.spare) == 0 {
		const fewest, most = 16, 512
		f.spare = make([]node, min(max(f.nodes, fewest), most))
	}
	n := &f.spare[0]
	f.spare = f.spare[1:]
	n.input, n.value = in, v
	f.nodes++
	cell.size++
	return n
}

// watch has a cell watch all that it has just read, and returns for how long its value will hold.
func (f *forest) watch(cell *Cell, path []read) (inputs []*input, until uint64) {
	if len(cell.inputs) == 0 {
		f.cells = append(f.cells, cell)
	}
	inputs, until = f.inputs[:0], untilChanged
	for _, r := range path {
		in := f.inputOf(cell, r.source)
		r.watchers().Add(&in.Watch)
		if r.cell != nil {
			until = min(until, r.cell.Until)
		}
		inputs = append(inputs, in)
	}
	f.inputs = inputs
	return inputs, until
}

func (f *forest) inputOf(cell *Cell, s source) *input {
	i := slices.IndexFunc(cell.inputs, func(in *input) bool { return in.source == s })
	if i >= 0 {
		return cell.inputs[i]
	}
	in := &input{s, state.Watch{For: &cell.Validity}}
	cell.inputs = append(cell.inputs, in)
	f.nodes++
	return in
}

// add puts a path, which ends in the cell's value, into the cell's tree, if there is room.
func (f *forest) add(cell *Cell, path []read, inputs []*input) {
	if cell.size > mostNodesInATree {
		return
	}
	place, isFlat := &cell.tree, true
	for i, r := range path {
		if n := *place; n != nil && n.input != inputs[i] {
			*place = nil // the same state has been read in another way, and either way is right
		}
		branch := branchFor(place, r.value)
		if branch == nil {
			branch = f.newNode(cell, inputs[i], r.value)
			branch.other = *place
			*place = branch
			dropOldest(branch)
		}
		place = &branch.next
		isFlat = isFlat && r.slot != nil && r.slot.ID == state.Derived
	}
	*place = f.newNode(cell, nil, cell.value)
	(*place).isFlat, cell.isFlat = isFlat, isFlat
}

// dropOldest keeps the branches from first on to mostBranches.
func dropOldest(first *node) {
	last := first
	for count := 1; count < mostBranches && last.other != nil; count++ {
		last = last.other
	}
	last.other = nil
}

// clear forgets every tree, and takes their watches off every list, so that nothing keeps the cells that are out of use.
func (f *forest) clear() {
	for _, cell := range f.cells {
		for _, in := range cell.inputs {
			in.watchers().Notify()
		}
		cell.tree, cell.inputs, cell.size = nil, nil, 0
	}
	*f = forest{}
}
