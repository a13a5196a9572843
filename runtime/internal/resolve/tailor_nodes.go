package resolve

import (
	"slices"

	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime/internal/bind"
)

// A tailor's nodes are those of bound code, but for these. A Block may be an expression, whose value is its last part's.
// A SetLocal is a plain store into any slot. And a Compiled has as its Ref an operand, a stmt, a kind of stitch,
// an *effect that takes the value of its one part, or one of the following.
type (
	// A bounding keeps its first part no lower, or no higher, than its second.
	bounding struct {
		isLeast bool
		apply   func(v, bound value.Value) value.Value
	}
	// A guarding runs its one part if the run has not strayed from its basis, and otherwise this.
	guarding stmt
	// A wrapping makes code from that of its one part.
	wrapping func(expr) expr
)

// stopping is the statement that ends a seam as stopped.
var stopping = &bind.Node{Op: bind.Compiled, Ref: stitchStop}

func constantAt(place *bind.Node, v value.Value) *bind.Node {
	return &bind.Node{Op: bind.Const, Value: v, Pos: place.Pos, Syntax: place.Syntax}
}

func compiledAt(place *bind.Node, code expr) *bind.Node {
	return &bind.Node{Op: bind.Compiled, Ref: operand{code: code}, Pos: place.Pos, Syntax: place.Syntax, Effects: place.Effects}
}

func readAt(place *bind.Node, at *value.Value) *bind.Node {
	return &bind.Node{Op: bind.Compiled, Ref: operand{at: at}, Pos: place.Pos, Syntax: place.Syntax, Effects: place.Effects & anyEffect}
}

func doing(run stmt) *bind.Node { return &bind.Node{Op: bind.Compiled, Ref: run} }

// blockOf returns a block of the parts that are not nil.
func blockOf(parts ...*bind.Node) *bind.Node {
	return &bind.Node{Op: bind.Block, Kids: slices.DeleteFunc(parts, func(n *bind.Node) bool { return n == nil })}
}

func ifThen(cond, then, otherwise *bind.Node) *bind.Node {
	return &bind.Node{Op: bind.If, Kids: []*bind.Node{cond, then, otherwise}}
}

func setting(slot int, v *bind.Node) *bind.Node {
	return &bind.Node{Op: bind.SetLocal, Slot: slot, Kids: []*bind.Node{v}}
}

func withKids(n *bind.Node, kids ...*bind.Node) *bind.Node {
	copied := *n
	copied.Kids, copied.Extra = kids, nil
	return &copied
}

func isConstant(n *bind.Node) bool { return n.Op == bind.Const }

// decided returns what a condition comes to, if it is a constant that can stand as one.
func decided(n *bind.Node) (holds, ok bool) {
	holds, ok = n.Value.AsBool()
	return holds, ok && isConstant(n)
}

func sizeOf(n *bind.Node) (size int) {
	n.Walk(func(*bind.Node) { size++ })
	return size
}
