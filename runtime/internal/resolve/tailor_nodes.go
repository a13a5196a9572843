package resolve

import (
	"slices"

	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime/internal/model"
)

// A tailor's nodes are those of bound code, but for these. A Block may be an expression, whose value is its last part's.
// A SetLocal is a plain store into any slot. And a Compiled has as its Ref an operand, a stmt, a kind of stitch,
// an *effect that takes the value of its one part, or one of the following.
type (
	// A bounding keeps its first part no lower, or no higher, than its second.
	bounding struct {
		model.RefMarker
		isLeast bool
		apply   func(v, bound value.Value) value.Value
	}
	// A guarding runs its one part if the run has not strayed from its basis, and otherwise this.
	guarding stmt
	// A wrapping makes code from that of its one part.
	wrapping func(expr) expr
)

// A tailored makes a Ref of a type that cannot embed the marker.
type tailored[T any] struct {
	model.RefMarker
	code T
}

func refTo[T any](code T) model.Ref { return tailored[T]{code: code} }

// stopping is the statement that ends a seam as stopped.
var stopping = &model.Node{Op: model.Compiled, Ref: refTo(stitchStop)}

func constantAt(place *model.Node, v value.Value) *model.Node {
	return &model.Node{Op: model.Const, Value: v, Pos: place.Pos, Syntax: place.Syntax}
}

func compiledAt(place *model.Node, code expr) *model.Node {
	return &model.Node{Op: model.Compiled, Ref: operand{code: code}, Pos: place.Pos, Syntax: place.Syntax, Effects: place.Effects}
}

func readAt(place *model.Node, at *value.Value) *model.Node {
	return &model.Node{Op: model.Compiled, Ref: operand{at: at}, Pos: place.Pos, Syntax: place.Syntax, Effects: place.Effects & anyEffect}
}

func doing(run stmt) *model.Node { return &model.Node{Op: model.Compiled, Ref: refTo(run)} }

// blockOf returns a block of the parts that are not nil.
func blockOf(parts ...*model.Node) *model.Node {
	return &model.Node{Op: model.Block, Kids: slices.DeleteFunc(parts, func(n *model.Node) bool { return n == nil })}
}

func ifThen(cond, then, otherwise *model.Node) *model.Node {
	return &model.Node{Op: model.If, Kids: []*model.Node{cond, then, otherwise}}
}

func setting(slot int, v *model.Node) *model.Node {
	return &model.Node{Op: model.SetLocal, Slot: slot, Kids: []*model.Node{v}}
}

func withKids(n *model.Node, kids ...*model.Node) *model.Node {
	copied := *n
	copied.Kids, copied.Extra = kids, nil
	return &copied
}

func isConstant(n *model.Node) bool { return n.Op == model.Const }

// decided returns what a condition comes to, if it is a constant that can stand as one.
func decided(n *model.Node) (holds, ok bool) {
	holds, ok = n.Value.AsBool()
	return holds, ok && isConstant(n)
}

func sizeOf(n *model.Node) (size int) {
	n.Walk(func(*model.Node) { size++ })
	return size
}
