package lower

import (
	"slices"

	"github.com/cowl-lang/cowl/runtime/internal/derived"
	"github.com/cowl-lang/cowl/runtime/internal/memo"
	"github.com/cowl-lang/cowl/runtime/internal/model"
	"github.com/cowl-lang/cowl/runtime/internal/state"
)

// A Point is the Ref of a Modified or a Hooks: a moment whose rules are not known yet.
type Point struct {
	model.RefMarker
	*model.Point
	// MaySet are the steps that a hook there may change.
	MaySet model.SlotSet
}

// A Rounding is the Ref of a Rounded.
type Rounding struct {
	model.RefMarker
	model.Rounding
}

// A Use is the Ref of a node that stands for one modifier or hook.
type Use struct {
	model.RefMarker
	*model.Rule
	// Attachment says whose rule it is. If it is nil, that is found as the code runs, at Index in the list of rules.
	Attachment *derived.Attachment
	Index      int

	Routine   *model.Routine // of an InRule
	Overruled []*model.Rule  // of a Settled
}

// Allowed returns the effects that the routine of an InRule may have. Only the amount of a step's modifier may roll.
func (u *Use) Allowed() model.Effects {
	if u.Kind == model.ModifyStep && u.Routine == u.Body {
		return model.Rolls
	}
	return 0
}

// Rivals are the Ref of a Strongest: two or more modifiers of one type and stage, which do not stack.
type Rivals struct {
	model.RefMarker
	Rules []*model.Rule
}

// A Place is where specialised code finds a value that changes in play. It has a Slot or a Cell.
type Place struct {
	model.RefMarker
	Slot *state.Slot
	Kept *derived.Kept // whose slot that is, if rules may assign to it
	Cell *memo.Cell
}

// PlaceOf returns the place of a Load or a LoadCached, or nil.
func PlaceOf(n *model.Node) *Place {
	place, _ := n.Ref.(*Place)
	return place
}

// An Assumption is the Ref of a Guard: what specialised code takes as given.
type Assumption struct {
	model.RefMarker
	Actor, Target *derived.Profile // nil for an action that has none
	Auras         int              // as in derived.Reach
}

// PointOf returns the point of a Modified or a Hooks, or nil.
func PointOf(n *model.Node) *Point {
	point, _ := n.Ref.(*Point)
	return point
}

// UseOf returns the rule that a node stands for, or nil.
func UseOf(n *model.Node) *Use {
	use, _ := n.Ref.(*Use)
	return use
}

// newNode returns a node that has the effects of its parts.
func newNode(op model.Op, kids ...*model.Node) *model.Node {
	n := &model.Node{Op: op, Kids: kids}
	for _, kid := range kids {
		n.Effects |= kid.Effects
	}
	return n
}

// Sequence returns the statements that are not nil as one.
func Sequence(statements ...*model.Node) *model.Node {
	statements = slices.DeleteFunc(statements, func(n *model.Node) bool { return n == nil })
	if len(statements) == 1 {
		return statements[0]
	}
	return newNode(model.Sequence, statements...)
}

// Store returns a statement that only puts a value in a slot of the frame.
func Store(slot int, v *model.Node) *model.Node {
	n := newNode(model.SetLocal, v)
	n.Slot = slot
	return n
}

func ifThen(condition, then *model.Node) *model.Node {
	return newNode(model.If, condition, then, Sequence())
}

func none() *model.Node { return &model.Node{Op: model.Const} }

// WithKids returns a copy of n that has other parts.
func WithKids(n *model.Node, kids ...*model.Node) *model.Node {
	copied := *n
	copied.Kids = kids
	return &copied
}
