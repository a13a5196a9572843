package resolve

import (
	"strings"

	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime/internal/bind"
	"github.com/cowl-lang/cowl/runtime/internal/state"
)

func (c *compiler) cond(n *bind.Node) cond {
	if !c.merges(n) {
		return c.bareCond(n)
	}
	return c.truth(c.operand(n), true, n)
}

// truth compiles a value as a condition, which holds if the value is as wanted.
func (c *compiler) truth(of operand, wanted bool, n *bind.Node) cond {
	m := c.m
	return func(f *frame) bool {
		v := of.in(f)
		truth, ok := v.AsBool()
		if !ok {
			m.Truth(v, n.Pos)
		}
		return truth == wanted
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

func isCondition(n *bind.Node) bool {
	return n.Op == bind.Not || n.Op == bind.And || n.Op == bind.Or || n.Op == bind.Comparison || n.Op == bind.Contains
}

func (c *compiler) bareCond(n *bind.Node) cond {
	switch n.Op {
	case bind.Not:
		if inner := n.Kids[0]; !isCondition(inner) {
			return c.truth(c.operand(inner), false, inner)
		}
		holds := c.cond(n.Kids[0])
		return func(f *frame) bool { return !holds(f) }
	case bind.And:
		left, right := c.cond(n.Kids[0]), c.cond(n.Kids[1])
		return func(f *frame) bool { return left(f) && right(f) }
	case bind.Or:
		left, right := c.cond(n.Kids[0]), c.cond(n.Kids[1])
		return func(f *frame) bool { return left(f) || right(f) }
	case bind.Comparison:
		return c.comparison(n)
	case bind.Contains:
		m, item, list := c.m, c.operand(n.Kids[0]), c.operand(n.Kids[1])
		return func(f *frame) bool { return m.contains(item.in(f), list.in(f), &n.Kids[1].Pos) }
	case bind.Call:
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

// orders says, for each comparison, whether it holds when the left is lower, the same and higher.
var orders = map[string][3]bool{
	"<": {true, false, false}, "<=": {true, true, false}, "==": {false, true, false},
	">": {false, false, true}, ">=": {false, true, true}, "!=": {true, false, true},
}

func holdsFor(holds *[3]bool, x, y int64) bool {
	order := 1
	if x < y {
		order = 0
	}
	if x > y {
		order = 2
	}
	return holds[order]
}

func (c *compiler) comparison(n *bind.Node) cond {
	m, left, holds, other := c.m, c.operand(n.Kids[0]), new(orders[n.Sign]), n.Kids[1]
	if y, ok := smallConstant(other); ok {
		return func(f *frame) bool {
			a := left.in(f)
			if x, ok := a.AsInt(); ok {
				return holdsFor(holds, x, y)
			}
			return m.compare(n, a, other.Value, holds)
		}
	}
	if holds[0] == holds[2] {
		return c.equality(n, left, holds[1])
	}
	right := c.operand(other)
	return func(f *frame) bool {
		a, b := left.in(f), right.in(f)
		x, aFits := a.AsInt()
		if y, bFits := b.AsInt(); aFits && bFits {
			return holdsFor(holds, x, y)
		}
		return m.compare(n, a, b, holds)
	}
}

// equality compiles == or, if same is false, !=.
func (c *compiler) equality(n *bind.Node, left operand, same bool) cond {
	m, other := c.m, n.Kids[1]
	if other.Op == bind.Const && other.Value.IsNone() {
		return func(f *frame) bool {
			a := left.in(f)
			return (a.IsNone() || a.Kind() != value.KindThing && value.Equal(a, value.Value{})) == same
		}
	}
	if other.Op == bind.Const {
		b := c.constant(other.Value)
		return func(f *frame) bool {
			a := left.in(f)
			return (a == b || m.equal(n, a, b)) == same
		}
	}
	right := c.operand(other)
	return func(f *frame) bool {
		a, b := left.in(f), right.in(f)
		return (a == b || m.equal(n, a, b)) == same
	}
}

func (m *Machine) equal(n *bind.Node, a, b value.Value) bool {
	if a.Kind() != value.KindThing {
		m.spendOnComparing(a, n)
	} else if b.IsNone() || state.AsUnit(a) != nil && state.AsUnit(b) != nil {
		return a == b
	}
	if (a.Kind() == value.KindNumber) != (b.Kind() == value.KindNumber) {
		m.checkComparable(a, b, n.Pos)
		m.checkComparable(b, a, n.Pos)
	}
	return value.Equal(a, b)
}

func (m *Machine) spendOnComparing(v value.Value, n *bind.Node) {
	size, _ := v.Extent()
	m.spend(size/4+v.Bytes()/64, &n.Pos)
}

func (m *Machine) compare(n *bind.Node, a, b value.Value, holds *[3]bool) bool {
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
	if _, isStat := b.Thing().(*bind.Stat); isStat || b.Kind() == value.KindBool || b.Kind() == value.KindRecord {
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
