package resolve

import (
	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime/internal/model"
)

// Two habits keep the busiest closures quick. Each captures one pointer to a struct, since Go loads and saves all that a closure
// captures at every call. And the function that makes it is go:noinline, since Go inlines nothing into the closures of an inlined function.

// An operand is an expression that, if it is only a step, a variable or a value in a fixed place, is read without a call. Most are.
type operand struct {
	model.RefMarker
	code expr
	at   *value.Value
	slot int
}

func (c *compiler) operand(n *model.Node) operand {
	switch {
	case n.Op == model.StepValue || n.Op == model.Local && c.ownsSteps:
		return operand{slot: n.Slot}
	case n.Op == model.Const:
		if c == c.m.cutter {
			return operand{at: c.m.placeFor(n.Value)}
		}
		return operand{at: new(c.constant(n.Value))}
	case n.Op == model.Compiled:
		ready, _ := n.Ref.(operand)
		return ready
	}
	return operand{code: c.expr(n)}
}

func (c *compiler) operands(nodes []*model.Node) []operand {
	operands := make([]operand, len(nodes))
	for i, n := range nodes {
		operands[i] = c.operand(n)
	}
	return operands
}

func (o *operand) in(f *frame) value.Value { return o.read(o.code, f) }

// read takes the code as a parameter, since Go then counts the call as cheap enough to inline around.
func (o *operand) read(code expr, f *frame) value.Value {
	if code != nil {
		return code(f)
	}
	if o.at != nil {
		return *o.at
	}
	return f.steps[o.slot]
}

// asExpr returns the operand as code.
func (o operand) asExpr() expr {
	if o.code != nil {
		return o.code
	}
	return func(f *frame) value.Value { return o.in(f) }
}

// A pair is an operator or a call, with its operands.
type pair struct {
	left, right operand
	m           *Machine
	node        *model.Node
}

func (c *compiler) pair(n *model.Node) *pair {
	return &pair{c.operand(n.Kids[0]), c.operand(n.Kids[1]), c.m, n}
}

// wholeIn is a quicker AsInt that leaves none to the caller's slow way.
func wholeIn(v value.Value) (n int64, ok bool) {
	n, _ = v.AsInt()
	return n, v == value.Int(n)
}

// inOwnFrame compiles an action or a define, where the steps of the frame are its locals.
func (c *compiler) inOwnFrame(compile func()) {
	defer func(outer bool) { c.ownsSteps = outer }(c.ownsSteps)
	c.ownsSteps = true
	compile()
}

// smallConstant returns the number that n is, if it is one that arithmetic need not check.
func smallConstant(n *model.Node) (number int64, ok bool) {
	number, ok = n.Value.AsInt()
	return number, ok && n.Op == model.Const && !n.Value.IsNone() && fits(number, 0)
}
