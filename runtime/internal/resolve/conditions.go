package resolve

import (
	"strings"

	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime/internal/model"
	"github.com/cowl-lang/cowl/runtime/internal/state"
)

func (c *compiler) cond(n *model.Node) cond {
	if !c.merges(n) {
		return c.bareCond(n)
	}
	return c.truth(c.operand(n), true, n)
}

// truth compiles a value as a condition, which holds if the value is as wanted.
//
//go:noinline
func (c *compiler) truth(of operand, wanted bool, n *model.Node) cond {
	p := &pair{left: of, m: c.m, node: n}
	return func(f *frame) bool {
		switch v := p.left.in(f); v {
		case value.Bool(true):
			return wanted
		case value.Bool(false):
			return !wanted
		default:
			return p.m.Truth(v, p.node.Pos) == wanted
		}
	}
}

// Truth returns v as a condition.
func (m *Machine) Truth(v value.Value, pos diag.Pos) bool {
	truth, ok := v.AsBool()
	if !ok {
		m.Fail(pos, v.Mismatch("true or false").WithFix("compare it, like x > 0 or x != none"))
	}
	return truth
}

func isCondition(n *model.Node) bool {
	return n.Op == model.Not || n.Op == model.And || n.Op == model.Or || n.Op == model.Comparison || n.Op == model.Contains
}

func (c *compiler) bareCond(n *model.Node) cond {
	switch n.Op {
	case model.Not:
		if inner := n.Kids[0]; !isCondition(inner) {
			return c.truth(c.operand(inner), false, inner)
		}
		holds := c.cond(n.Kids[0])
		return func(f *frame) bool { return !holds(f) }
	case model.And:
		left, right := c.cond(n.Kids[0]), c.cond(n.Kids[1])
		return func(f *frame) bool { return left(f) && right(f) }
	case model.Or:
		left, right := c.cond(n.Kids[0]), c.cond(n.Kids[1])
		return func(f *frame) bool { return left(f) || right(f) }
	case model.Comparison:
		return c.comparison(n)
	case model.Contains:
		p := c.pair(n)
		return func(f *frame) bool { return p.m.contains(p.left.in(f), p.right.in(f), &p.node.Kids[1].Pos) }
	case model.Call:
		if body := c.inlined(n); body != nil {
			defer c.inline()()
			return c.bareCond(body)
		}
	}
	if c.merges(n) {
		return c.truth(operand{code: c.bare(n)}, true, n)
	}
	return c.truth(c.operand(n), true, n)
}

// A comparison is a pair, and when it holds.
type comparison struct {
	pair
	holds    [3]bool
	constant value.Value // the right side, if it is one
}

func (p *comparison) holdsFor(x, y int64) bool {
	order := 1
	if x < y {
		order = 0
	}
	if x > y {
		order = 2
	}
	return p.holds[order]
}

func (c *compiler) comparison(n *model.Node) cond {
	p := &comparison{*c.pair(n), n.Operator.Holds(), c.constant(n.Kids[1].Value)}
	if y, ok := smallConstant(n.Kids[1]); ok {
		return func(f *frame) bool {
			a := p.left.in(f)
			if x, ok := wholeIn(a); ok {
				return p.holdsFor(x, y)
			}
			return p.m.compare(p.node, a, p.constant, &p.holds)
		}
	}
	if p.holds[0] == p.holds[2] {
		return p.equality()
	}
	return func(f *frame) bool {
		a, b := p.left.in(f), p.right.in(f)
		if x, ok := wholeIn(a); ok {
			if y, ok := wholeIn(b); ok {
				return p.holdsFor(x, y)
			}
		}
		return p.m.compare(p.node, a, b, &p.holds)
	}
}

//go:noinline
func (p *comparison) equality() cond {
	switch isConstant := p.node.Kids[1].Op == model.Const; {
	case isConstant && p.constant.IsNone():
		return func(f *frame) bool {
			return isBlank(p.left.in(f)) == p.holds[1]
		}
	case isConstant:
		return func(f *frame) bool {
			a := p.left.in(f)
			return (a == p.constant || p.m.equal(p.node, a, p.constant)) == p.holds[1]
		}
	}
	return func(f *frame) bool {
		a, b := p.left.in(f), p.right.in(f)
		return (a == b || p.m.equal(p.node, a, b)) == p.holds[1]
	}
}

// isBlank reports whether v equals none.
func isBlank(v value.Value) bool {
	return v.IsNone() || v.Kind() != value.KindThing && value.Equal(v, value.Value{})
}

func (m *Machine) equal(n *model.Node, a, b value.Value) bool {
	if a.Kind() == value.KindThing {
		if b.IsNone() || both[*state.Unit](a, b) || both[*model.Stat](a, b) {
			return a == b
		} else if b.Kind() == value.KindThing {
			return value.Equal(a, b)
		}
	} else if x, ok := a.AsInt(); ok {
		if y, ok := b.AsInt(); ok {
			return x == y
		}
	}
	const shortText = 64
	if x, ok := a.AsText(); ok && len(x) < shortText {
		if y, ok := b.AsText(); ok {
			return x == y
		}
	}
	if a.Kind() != value.KindThing {
		m.spendOnComparing(a, n)
	}
	if (a.Kind() == value.KindNumber) != (b.Kind() == value.KindNumber) {
		m.checkComparable(a, b, n.Pos)
		m.checkComparable(b, a, n.Pos)
	}
	return value.Equal(a, b)
}

func both[T value.Thing](a, b value.Value) (ok bool) {
	if _, ok = value.As[T](a); ok {
		_, ok = value.As[T](b)
	}
	return ok
}

func (m *Machine) spendOnComparing(v value.Value, n *model.Node) {
	size, _ := v.Extent()
	m.spend(size/4+v.Bytes()/64, &n.Pos)
}

func (m *Machine) compare(n *model.Node, a, b value.Value, holds *[3]bool) bool {
	if holds[0] == holds[2] {
		return m.equal(n, a, b) == holds[1]
	}
	m.spendOnComparing(a, n)
	order, err := value.Compare(a, b)
	m.checkAt(n.Pos, err)
	return holds[order+1]
}

// checkComparable refuses an == that is false only because a number was meant and something else was written.
func (m *Machine) checkComparable(a, b value.Value, pos diag.Pos) {
	if a.Kind() != value.KindNumber {
		return
	}
	if _, isStat := b.Thing().(*model.Stat); isStat || b.Kind() == value.KindBool || b.Kind() == value.KindRecord {
		m.Fail(pos, b.Mismatch("a number"))
	}
}

func (m *Machine) contains(item, list value.Value, pos *diag.Pos) bool {
	if list.Kind() == value.KindText {
		m.spend(list.Bytes()/64, pos)
		return strings.Contains(list.Filled(), item.Filled())
	}
	size, _ := list.Extent()
	m.spend(size/4, pos)
	for _, other := range m.items(list, *pos) {
		if value.Equal(item, other) {
			return true
		}
	}
	return false
}

type conditional struct {
	holds           cond
	then, otherwise operand
}

//go:noinline
func (c *compiler) conditional(n *model.Node) expr {
	s := &conditional{c.cond(n.Kids[0]), c.operand(n.Kids[1]), c.operand(n.Kids[2])}
	return func(f *frame) value.Value {
		if s.holds(f) {
			return s.then.in(f)
		}
		return s.otherwise.in(f)
	}
}
