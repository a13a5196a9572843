package eval

import (
	"slices"

	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/limit"
	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime/internal/model"
	"github.com/cowl-lang/cowl/runtime/internal/trace"
)

// Small returns v if it is a whole number that can be added to or multiplied by another such without overflow.
// The short cuts for those leave every other value, and every fault, to the general code.
func Small(v value.Value) (n int64, ok bool) {
	n, _ = v.AsInt()
	return n, v == value.Int(int64(int32(n)))
}

// smallConstant returns the value of a node that is a small whole number.
func smallConstant(n *model.Node) (int64, bool) {
	number, isSmall := Small(n.Value)
	return number, isSmall && n.Op == model.Const
}

func (c *Compiler) arithmetic(n *model.Node) Expr {
	t, op, pos := c.t, n.Operator, &n.Pos
	left, right := c.Operand(n.Kids[0]), c.Operand(n.Kids[1])
	if op != model.Plus && op != model.Minus {
		return func(f *Frame) value.Value { return t.Operate(op, left.In(f), right.In(f), pos) }
	}
	sign := int64(1)
	if op == model.Minus {
		sign = -1
	}
	if y, ok := smallConstant(n.Kids[1]); ok {
		addend := sign * y
		return func(f *Frame) value.Value {
			a := left.In(f)
			if x, ok := Small(a); ok {
				return value.Int(x + addend)
			}
			return t.Operate(n.Operator, a, n.Kids[1].Value, &n.Pos)
		}
	}
	return func(f *Frame) value.Value {
		a, b := left.In(f), right.In(f)
		x, aIsSmall := Small(a)
		y, bIsSmall := Small(b)
		if aIsSmall && bIsSmall {
			return value.Int(x + sign*y)
		}
		return t.Operate(n.Operator, a, b, &n.Pos)
	}
}

// Operate applies an arithmetic operator, or that of an assignment or a modifier.
func (t *Thread) Operate(op model.Operator, a, b value.Value, pos *diag.Pos) value.Value {
	x, aIsSmall := Small(a)
	y, bIsSmall := Small(b)
	if aIsSmall && bIsSmall {
		switch op {
		case model.Plus:
			return value.Int(x + y)
		case model.Minus:
			return value.Int(x - y)
		case model.Times:
			return value.Int(x * y)
		}
	}
	if kind := max(a.Kind(), b.Kind()); op == model.Plus && (kind == value.KindList || kind == value.KindText) {
		return t.join(a, b, *pos)
	}
	v, err := op.Apply(a, b)
	if err == nil && op != model.Becomes {
		err = t.Meter.Number(v)
	}
	if err != nil {
		t.Fail(*pos, withOwnerHint(diag.From(err, *pos), a, b))
	}
	return v
}

// withOwnerHint says how to mend arithmetic on a bare stat.
func withOwnerHint(fault *diag.Diagnostic, operands ...value.Value) *diag.Diagnostic {
	for _, operand := range operands {
		if stat, ok := operand.Thing().(*model.Stat); ok {
			fault.WithFix("say whose it is, like actor[x] or self.%s", stat.Name())
		}
	}
	return fault
}

// Add is Operate for a sum.
func (t *Thread) Add(a, b value.Value, pos diag.Pos) value.Value {
	return t.Operate(model.Plus, a, b, &pos)
}

func (t *Thread) join(a, b value.Value, pos diag.Pos) value.Value {
	if a.Kind() == value.KindList || b.Kind() == value.KindList {
		x, y := t.Items(a, pos), t.Items(b, pos)
		t.CheckAt(pos, t.Meter.MakeList(len(x)+len(y)))
		switch {
		case len(y) == 0 && !a.IsNone():
			return a
		case len(x) == 0 && !b.IsNone():
			return b
		}
		return t.Sized(value.List(slices.Concat(x, y)...), pos)
	}
	x, aIsText := a.AsText()
	y, bIsText := b.AsText()
	if !aIsText || !bIsText {
		t.Fail(pos, diag.New(pos, diag.Type, "%s cannot be added to %s", b.Describe(), a.Describe()).
			WithFix(`to put a value in a text, write it like "{value} points"`))
	}
	t.CheckAt(pos, t.Meter.MakeText(len(x)+len(y)))
	return value.Text(x + y)
}

// Within applies a min, with model.NoLessThan, or a max. A bound of none is no bound.
func (t *Thread) Within(op model.Operator, v, bound value.Value, pos *diag.Pos) value.Value {
	x, vIsSmall := Small(v)
	y, boundIsSmall := Small(bound)
	if vIsSmall && boundIsSmall && (x == y || (x > y) == (op == model.NoLessThan)) || bound.IsNone() {
		return v
	}
	kept, err := op.Apply(v, bound)
	t.CheckAt(*pos, err)
	if t.Trace != nil && !value.Equal(kept, v) {
		label := "max"
		if op == model.NoLessThan {
			label = "min"
		}
		t.Trace.Add(&trace.Node{Kind: trace.Bound, Label: label, Value: bound, Was: v})
	}
	return kept
}

func (c *Compiler) bounded(n *model.Node) Expr {
	p, op := c.Pair(n), n.Operator
	return func(f *Frame) value.Value { return p.Within(op, p.Left.In(f), p.Right.In(f), &p.Node.Pos) }
}

// spendOnNumber counts the work of printing or converting v, if it is a very long number.
func (t *Thread) spendOnNumber(v value.Value, pos *diag.Pos) {
	if _, fits := v.AsInt(); !fits && v.Kind() == value.KindNumber {
		t.CheckAt(*pos, t.Meter.Number(v))
	}
}

// Whole returns a value that must be a whole number.
func (t *Thread) Whole(v value.Value, pos diag.Pos) int64 {
	n, ok := v.AsInt()
	if !ok {
		t.Fail(pos, NotWhole(v))
	}
	return n
}

// NotWhole returns the error for a value that should have been a whole number.
func NotWhole(v value.Value) *diag.Diagnostic {
	switch {
	case v.IsWhole():
		return limit.Exceeded(18, "digits for a count, a range or a track")
	case v.Kind() == value.KindNumber:
		return v.Mismatch("a whole number").WithFix("round it with floor, ceil or round")
	}
	return v.Mismatch("a whole number")
}
