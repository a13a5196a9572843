// Package memo remembers steady values, such as stats, with the state that they were worked out from.
//
// A steady computation is a function of what it reads, and what it reads next depends only on what it has read so far.
// So all its past runs form a decision tree: each node names a slot or another cell, each branch is a value that was
// found there, and each leaf is a result. Following the tree is far quicker than running the rules, and it still holds
// after an undo and in the next simulated fight. A cell watches what is on its present path, and so follows its tree
// again only when some of that has changed.
//
// Code that reads the state while a cell is being computed must say so, with Read, Untracked or Volatile.
// The tests compare every kind of play with the cache switched off.
package memo

import (
	"slices"

	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime/internal/state"
)

// A Cell is one remembered computation.
type Cell struct {
	state.Validity
	value  value.Value
	tree   *node
	isFlat bool  // value depends on derived state alone, or on nothing
	skips  uint8 // how many computations are left that will not be recorded
	size   int32 // of the tree, in nodes

	inputs  []*input
	given   *state.Slot
	compute func() value.Value
}

// untilChanged is how long a value holds that watches all that it depends on.
const untilChanged = ^uint64(0)

// NewCell returns a cell for a computation that changes nothing. If given is not nil, the caller promises to use the cell
// only while that slot holds what it does now, so reading it does not count.
func NewCell(given *state.Slot, compute func() value.Value) *Cell {
	return &Cell{given: given, compute: compute}
}

// A Cache serves the cells of one game.
type Cache struct {
	Scope
	// IsOff makes every cell compute its value every time.
	IsOff bool

	journal *state.Journal
	reads   []read // of the computations under way, the innermost last
	forest
}

// A Scope is the innermost computation under way.
type Scope struct {
	isRecording bool
	isVolatile  bool
	firstRead   int
	depth       int
	given       *state.Slot
}

// A source is a slot or a cell.
type source struct {
	slot *state.Slot
	cell *Cell
}

func (s source) watchers() *state.Watchers {
	if s.slot != nil {
		return &s.slot.Watchers
	}
	return &s.cell.Watchers
}

// A read is a source, and the value that was found in it.
type read struct {
	source
	value value.Value
}

// New returns a cache for the state that a journal changes.
func New(journal *state.Journal) Cache { return Cache{journal: journal} }

// IsRecording reports whether reads are being noted.
func (c *Cache) IsRecording() bool { return c.isRecording }

// IsComputing reports whether some cell's value is being worked out.
func (c *Cache) IsComputing() bool { return c.depth > 0 }

func (cell *Cell) isConstant() bool {
	return cell.isFlat && len(cell.inputs) == 0 && cell.Until == untilChanged
}

// Compute works out a cell's value afresh, as part of the computation under way. It keeps nothing.
func (cell *Cell) Compute() value.Value { return cell.compute() }

// Depend notes that the computation under way depends on a slot, unless it is known to depend on one that implies it.
func (c *Cache) Depend(slot, implying *state.Slot) {
	if c.isRecording && implying != c.given && !c.hasNoted(source{slot: implying}) {
		c.noteSlot(slot)
	}
}

// Read returns the value in a slot, and notes that the computation under way depends on it.
func (c *Cache) Read(slot *state.Slot) value.Value {
	if c.isRecording {
		c.noteSlot(slot)
	}
	return slot.Value
}

func (c *Cache) noteSlot(slot *state.Slot) {
	if slot != c.given {
		c.note(read{source{slot: slot}, slot.Value})
	}
}

// mostReads is where following a path would cost about as much as computing again.
const mostReads = 96

func (c *Cache) note(next read) {
	switch {
	case c.hasNoted(next.source):
	case len(c.reads)-c.firstRead == mostReads:
		c.Untracked()
	default:
		c.reads = append(c.reads, next)
	}
}

func (c *Cache) hasNoted(s source) bool {
	for i := len(c.reads) - 1; i >= c.firstRead; i-- {
		if c.reads[i].source == s {
			return true
		}
	}
	return false
}

// Untracked says that the computation under way reads state that it does not note. Its value holds until the next change.
func (c *Cache) Untracked() { c.isRecording = false }

// Volatile says that the computations under way depend on more than the state, such as which actions are running.
// None of their values is kept.
func (c *Cache) Volatile() { c.isRecording, c.isVolatile = false, true }

// Get returns a cell's value as the game stands.
func (c *Cache) Get(cell *Cell) value.Value {
	if cell.Until >= c.journal.Version && !c.isRecording {
		return cell.value
	}
	return c.get(cell)
}

func (c *Cache) get(cell *Cell) value.Value {
	if c.IsOff {
		return cell.compute()
	}
	if cell.Until < c.journal.Version {
		c.refresh(cell)
	}
	switch {
	case !c.isRecording || cell.isConstant():
	case cell.isFlat:
		// Whoever depends on such a value can then be seen to depend on derived state alone too.
		c.notePath(cell)
	default:
		c.note(read{source{cell: cell}, cell.value})
	}
	return cell.value
}

// deepest stops cells that depend on one another from following their trees in a circle. Computing them meets a limit.
const deepest = 500

func (c *Cache) refresh(cell *Cell) {
	outer, version := c.Scope, c.journal.Version
	c.Scope = Scope{firstRead: len(c.reads), depth: outer.depth + 1, given: cell.given}
	isKnown := false
	if c.depth < deepest {
		isKnown = c.follow(cell)
	}
	if !isKnown {
		c.recompute(cell)
	}
	if c.journal.Version != version {
		cell.Until = c.journal.Version // something that it read may have changed before it was watched
	}
	isVolatile := c.isVolatile
	c.Scope = outer
	if isVolatile {
		cell.Until = 0
		c.Volatile()
	}
}

// A computation that has read too much to note mostly does so again, so it is only recorded now and then.
const skipsAfterFailure = 15

func (c *Cache) recompute(cell *Cell) {
	isWorthRecording := cell.skips == 0
	c.isRecording = isWorthRecording && !c.isVolatile
	v := cell.compute()
	if !isWorthRecording {
		cell.skips--
	} else if !c.isRecording && !c.isVolatile {
		cell.skips = skipsAfterFailure
	}
	// Trees compare values by identity, so an equal list or text must be the very same one.
	if v.Kind() < value.KindText || !value.Identical(v, cell.value) {
		cell.value = v
	}
	cell.Until, cell.isFlat = c.journal.Version, false
	switch reads := c.reads[c.firstRead:]; {
	case !c.isRecording:
	case len(reads) == 0:
		cell.Until, cell.isFlat = untilChanged, true
		cell.tree = nil
	case c.nodes > mostNodes:
		c.clear()
		c.journal.Version++ // which tells the computations under way that their watches are gone
	case len(cell.inputs) <= mostInputs:
		c.remember(cell, reads)
	}
	c.reads = c.reads[:c.firstRead]
}

// DependsOnlyOn runs a computation, and reports whether its value follows from some slots alone.
func (c *Cache) DependsOnlyOn(slots []*state.Slot, compute func()) bool {
	outer := c.Scope
	c.Scope = Scope{isRecording: !c.IsOff, firstRead: len(c.reads), depth: outer.depth + 1}
	compute()
	isFixed := c.isRecording
	for _, r := range c.reads[c.firstRead:] {
		isFixed = isFixed && slices.Contains(slots, r.slot)
	}
	c.reads, c.Scope = c.reads[:c.firstRead], outer
	return isFixed
}

// Suspend stops the noting of reads, for work that the computation under way does not depend on. Resume undoes that.
func (c *Cache) Suspend() Scope {
	outer := c.Scope
	c.Scope = Scope{firstRead: len(c.reads), depth: outer.depth + 1}
	return outer
}

// Resume goes back to the computation that Suspend left.
func (c *Cache) Resume(outer Scope) { c.Scope = outer }

// Unwind goes back to a computation after a fault. If the fault came from a cell inside it, its reads are incomplete.
func (c *Cache) Unwind(to Scope) {
	if c.depth != to.depth {
		c.Scope, c.reads = to, c.reads[:min(to.firstRead, len(c.reads))]
		c.Volatile()
	}
}
