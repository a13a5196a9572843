package memo

import (
	"slices"

	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime/internal/state"
)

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

// Retains tells the cache of memory that its cells may keep in use, which brings forward the time that it forgets them all.
func (c *Cache) Retains(bytes int) {
	const bytesPerNode = 48
	c.nodes += bytes / bytesPerNode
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

// remember has a cell watch all that it has just read, and adds that path to its tree.
func (f *forest) remember(cell *Cell, path []read) {
	isFirstTime := len(cell.inputs) == 0
	if isFirstTime {
		f.cells = append(f.cells, cell)
		cell.inputs = make([]*input, 0, len(path))
	}
	f.inputs = f.inputs[:0]
	cell.Until = untilChanged
	isFlat := true
	for _, r := range path {
		in := f.inputOf(cell, r.source)
		f.inputs = append(f.inputs, in)
		r.watchers().Add(&in.Watch)
		if r.cell != nil {
			cell.Until = min(cell.Until, r.cell.Until)
		}
		isFlat = isFlat && r.slot != nil && r.slot.ID == state.Derived
	}
	// Many cells are computed only once, and need no tree. A flat one needs its path for notePath.
	if cell.size <= mostNodesInATree && (isFlat || !isFirstTime) {
		f.add(cell, path).isFlat = isFlat
		cell.isFlat = isFlat
	}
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

// add puts the latest path into a cell's tree, and returns its leaf, which has the cell's value.
func (f *forest) add(cell *Cell, path []read) *node {
	place := &cell.tree
	for i, r := range path {
		if n := *place; n != nil && n.input != f.inputs[i] {
			*place = nil // the same state has been read in another way, and either way is right
		}
		branch := branchFor(place, r.value)
		if branch == nil {
			branch = f.newNode(cell, f.inputs[i], r.value)
			branch.other = *place
			*place = branch
			dropOldest(branch)
		}
		place = &branch.next
	}
	*place = f.newNode(cell, nil, cell.value)
	return *place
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
