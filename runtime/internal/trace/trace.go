// Package trace records how values came about, as the resolver works them out.
package trace

import (
	"slices"

	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/value"
)

// A Kind says what a Node tells of.
type Kind string

// The kinds. Each comment says what Label, Value and Detail are.
const (
	Action   Kind = "action"   // the call; the reason if it was stopped
	Step     Kind = "step"     // its name; its value; its formula, or "given" if it was pinned
	Roll     Kind = "roll"     // the dice, deck or list; the result; the faces
	Stat     Kind = "stat"     // a stat, a trait's value or a table's row; its value
	Modifier Kind = "modifier" // the trait; the value after it; the change, such as "+2"
	Skipped  Kind = "skipped"  // the trait; nothing; why it did not apply
	Bound    Kind = "bound"    // "min" or "max"; the bound
	Rounded  Kind = "rounded"  // "down", "up" or "nearest"; the whole number; the fraction
	Hook     Kind = "hook"     // the trait; nothing; its header
	Effect   Kind = "effect"   // what changed; its new value; its old value
	Note     Kind = "note"     // something else that happened, in words
	News     Kind = "news"     // a sentence of Cowl's own, which is told even among the rules' words
	Ask      Kind = "ask"      // the question; the answer, unless it is secret
	Say      Kind = "say"      // the text
	Event    Kind = "event"    // its name
	Round    Kind = "round"    // nothing; its number
	Turn     Kind = "turn"     // the unit
)

// Given is the Detail of a step that was pinned.
const Given = "given"

// A Node is one thing that happened, and what happened inside it.
type Node struct {
	Kind     Kind
	Label    string
	Value    value.Value
	Detail   string
	Pos      diag.Pos
	Was      value.Value // the value before a modifier, a bound, a rounding or an adjustment
	Hidden   bool        // bookkeeping or a secret, which a telling at the table leaves out
	Speaks   bool        // an action or event whose rules say whatever is worth telling
	Children []*Node
}

// mostNodes keeps the trace of a long loop from filling memory. A large node counts as several.
const mostNodes = 200_000

// A Recorder builds a tree of nodes.
type Recorder struct {
	Root  Node
	Spend func(steps int)
	// Abandoned is what the last rollback outside any node took away. After a fault, that is what led up to it.
	Abandoned []*Node

	open  []*Node
	count int
}

func (r *Recorder) innermost() *Node {
	if len(r.open) == 0 {
		return &r.Root
	}
	return r.open[len(r.open)-1]
}

// Within returns the innermost open node of some kinds, or nil.
func (r *Recorder) Within(kinds ...Kind) *Node {
	for _, node := range slices.Backward(r.open) {
		if slices.Contains(kinds, node.Kind) {
			return node
		}
	}
	return nil
}

// Add records a node inside the open one.
func (r *Recorder) Add(node *Node) *Node {
	if !r.Full() {
		parent := r.innermost()
		parent.Children = append(parent.Children, node)
	}
	r.charge(1, node)
	return node
}

// charge adds a node's size to the count, and charges steps for it. weight is what the node counts for besides its text and value.
func (r *Recorder) charge(weight int, node *Node) {
	const bytesPerItem, itemsPerNode = 8, 32
	items, _ := node.Value.Extent()
	items += (len(node.Label) + len(node.Detail) + node.Value.Bytes()) / bytesPerItem
	r.Spend(weight + items/2)
	wasFull := r.Full()
	r.count += weight + items/itemsPerNode
	if r.Full() && !wasFull {
		r.Root.Children = append(r.Root.Children, &Node{Kind: Note, Label: "the rest is too long to tell"})
	}
}

// Full reports whether the recorder has stopped keeping nodes.
func (r *Recorder) Full() bool { return r.count >= mostNodes }

// Open records a node, and puts what follows inside it.
func (r *Recorder) Open(node *Node) *Node {
	r.open = append(r.open, r.Add(node))
	return node
}

// Close ends the open node. An event in which nothing happened is dropped.
func (r *Recorder) Close() {
	node := r.innermost()
	r.open = r.open[:len(r.open)-1]
	r.charge(0, node) // only now does it have its value
	if node.Kind == Event && len(node.Children) == 0 && !r.Full() {
		siblings := &r.innermost().Children
		*siblings = (*siblings)[:len(*siblings)-1]
	}
}

// A Mark is a moment in a recording.
type Mark struct{ depth, children int }

// Mark returns the present moment.
func (r *Recorder) Mark() Mark { return Mark{len(r.open), len(r.innermost().Children)} }

// Since returns the nodes that follow mark at its depth.
func (r *Recorder) Since(mark Mark) []*Node { return r.innermost().Children[mark.children:] }

// Rollback forgets what has been recorded since mark.
func (r *Recorder) Rollback(mark Mark) {
	r.open = r.open[:mark.depth]
	if mark.depth == 0 {
		r.Abandoned = slices.Clone(r.Since(mark))
	}
	r.innermost().Children = r.innermost().Children[:mark.children]
}
