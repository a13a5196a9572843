package resolve

import (
	"slices"

	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime/internal/model"
)

// fits reports whether two whole numbers can be added, subtracted or multiplied without leaving 64 bits.
func fits(x, y int64) bool { return x == int64(int32(x)) && y == int64(int32(y)) }

func isSum(n *model.Node) bool {
	return n.Op == model.Arithmetic && (n.Operator == model.Plus || n.Operator == model.Minus)
}

func (c *compiler) arithmetic(n *model.Node) expr {
	if isSum(n) {
		return c.sum(n)
	}
	p := c.pair(n)
	return func(f *frame) value.Value {
		return p.m.operate(p.node.Operator, p.left.in(f), p.right.in(f), &p.node.Pos)
	}
}

// A sum is a row of additions and subtractions.
type sum struct {
	first operand
	terms []term
	m     *Machine
}

type term struct {
	operand
	sign int64
	node *model.Node
}

//go:noinline
func (c *compiler) sum(n *model.Node) expr {
	s := &sum{m: c.m}
	for more := true; more; n = n.Kids[0] {
		sign := int64(1)
		if n.Operator == model.Minus {
			sign = -1
		}
		s.terms, more = append(s.terms, term{c.operand(n.Kids[1]), sign, n}), isSum(n.Kids[0]) && !c.merges(n.Kids[0])
	}
	slices.Reverse(s.terms)
	if s.first = c.operand(n); len(s.terms) == 1 {
		t := &s.terms[0]
		return func(f *frame) value.Value {
			a, b := s.first.in(f), t.in(f)
			if x, ok := wholeIn(a); ok {
				if y, ok := wholeIn(b); ok && fits(x, y) {
					return value.Int(x + t.sign*y)
				}
			}
			return s.m.operate(t.node.Operator, a, b, &t.node.Pos)
		}
	}
	return func(f *frame) value.Value {
		total := s.first.in(f)
		for i := range s.terms {
			t := &s.terms[i]
			v := t.in(f)
			if x, ok := wholeIn(total); ok {
				if y, ok := wholeIn(v); ok && fits(x, y) {
					total = value.Int(x + t.sign*y)
					continue
				}
			}
			total = s.m.operate(t.node.Operator, total, v, &t.node.Pos)
		}
		return total
	}
}

func (m *Machine) add(a, b value.Value, pos *diag.Pos) value.Value {
	x, aFits := a.AsInt()
	if y, bFits := b.AsInt(); aFits && bFits && fits(x, y) {
		return value.Int(x + y)
	}
	if kind := max(a.Kind(), b.Kind()); kind == value.KindList || kind == value.KindText {
		return m.join(a, b, *pos)
	}
	return m.slowly(model.Plus, a, b, pos)
}

func (m *Machine) subtract(a, b value.Value, pos *diag.Pos) value.Value {
	x, aFits := a.AsInt()
	if y, bFits := b.AsInt(); aFits && bFits && fits(x, y) {
		return value.Int(x - y)
	}
	return m.slowly(model.Minus, a, b, pos)
}

// operate applies an arithmetic operator. Some have a quicker way for small whole numbers.
func (m *Machine) operate(op model.Operator, a, b value.Value, pos *diag.Pos) value.Value {
	switch op {
	case model.Plus:
		return m.add(a, b, pos)
	case model.Minus:
		return m.subtract(a, b, pos)
	case model.Times:
		x, aFits := a.AsInt()
		if y, bFits := b.AsInt(); aFits && bFits && fits(x, y) {
			return value.Int(x * y)
		}
	}
	return m.slowly(op, a, b, pos)
}

func (m *Machine) slowly(op model.Operator, a, b value.Value, pos *diag.Pos) value.Value {
	v, err := op.Apply(a, b)
	if err == nil {
		err = m.Meter.Number(v)
	}
	if err != nil {
		fault := diag.From(err, *pos)
		for _, operand := range []value.Value{a, b} {
			if stat, ok := operand.Thing().(*model.Stat); ok {
				fault.WithFix("say whose it is, like actor[x] or self.%s", stat.Name())
			}
		}
		m.Fail(*pos, fault)
	}
	return v
}

// spendOnNumber counts the work of printing or converting v, if it is a very long number.
func (m *Machine) spendOnNumber(v value.Value, pos *diag.Pos) {
	if _, isSmall := v.AsInt(); !isSmall && v.Kind() == value.KindNumber {
		m.checkAt(*pos, m.Meter.Number(v))
	}
}

func (m *Machine) join(a, b value.Value, pos diag.Pos) value.Value {
	if a.Kind() == value.KindList || b.Kind() == value.KindList {
		x, y := m.items(a, pos), m.items(b, pos)
		m.checkAt(pos, m.Meter.MakeList(len(x)+len(y)))
		return m.sized(value.List(slices.Concat(x, y)...), pos)
	}
	x, aIsText := a.AsText()
	y, bIsText := b.AsText()
	if !aIsText || !bIsText {
		m.Fail(pos, diag.New(pos, diag.Type, "%s cannot be added to %s", b.Describe(), a.Describe()).
			WithFix(`to put a value in a text, write it like "{value} points"`))
	}
	m.checkAt(pos, m.Meter.MakeText(len(x)+len(y)))
	return value.Text(x + y)
}

// limited returns v, or the bound if v is beyond it in the direction (-1 for a least value, 1 for a most).
func (m *Machine) limited(v, bound value.Value, direction int, pos *diag.Pos) value.Value {
	x, vFits := v.AsInt()
	if y, boundFits := bound.AsInt(); vFits && boundFits {
		if direction < 0 {
			return value.Int(max(x, y))
		}
		return value.Int(min(x, y))
	}
	op := model.NoMoreThan
	if direction < 0 {
		op = model.NoLessThan
	}
	v, err := op.Apply(v, bound)
	m.checkAt(*pos, err)
	m.spendOnNumber(v, pos)
	return v
}
