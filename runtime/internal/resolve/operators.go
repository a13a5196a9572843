package resolve

import (
	"slices"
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
	return c.truth(c.expr(n), n.Pos)
}

func (c *compiler) truth(code expr, pos diag.Pos) cond {
	m := c.m
	return func(f *frame) bool { return m.Truth(code(f), pos) }
}

// Truth returns v as a condition.
func (m *Machine) Truth(v value.Value, pos diag.Pos) bool {
	truth, ok := v.AsBool()
	if !ok {
		m.Fail(pos, v.Mismatch("true or false").WithFix("compare it, like x > 0 or x != none"))
	}
	return truth
}

func (c *compiler) bareCond(n *bind.Node) cond {
	switch n.Op {
	case bind.Not:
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
		m, item, list := c.m, c.expr(n.Kids[0]), c.expr(n.Kids[1])
		return func(f *frame) bool { return m.contains(item(f), list(f), n.Kids[1].Pos) }
	default:
		return c.truth(c.bare(n), n.Pos)
	}
}

// orders says, for each comparison, whether it holds when the left is lower, the same and higher.
var orders = map[string][3]bool{
	"<": {true, false, false}, "<=": {true, true, false}, "==": {false, true, false},
	">": {false, false, true}, ">=": {false, true, true}, "!=": {true, false, true},
}

func (c *compiler) comparison(n *bind.Node) cond {
	m, left, right, holds := c.m, c.expr(n.Kids[0]), c.expr(n.Kids[1]), orders[n.Sign]
	return func(f *frame) bool {
		a, b := left(f), right(f)
		x, aFits := a.AsInt()
		y, bFits := b.AsInt()
		switch {
		case !aFits || !bFits:
			return m.compare(n, a, b, holds)
		case x < y:
			return holds[0]
		case x == y:
			return holds[1]
		}
		return holds[2]
	}
}

func (m *Machine) compare(n *bind.Node, a, b value.Value, holds [3]bool) bool {
	if u := state.AsUnit(a); u != nil && holds[0] == holds[2] && (b.IsNone() || state.AsUnit(b) != nil) {
		return (a == b) == holds[1]
	}
	if a.Kind() != value.KindThing {
		size, _ := a.Extent()
		m.checkAt(n.Pos, m.Meter.Spend(size/4+a.Bytes()/64))
	}
	if holds[0] != holds[2] {
		order, err := value.Compare(a, b)
		m.checkAt(n.Pos, err)
		return holds[order+1]
	}
	m.checkComparable(a, b, n.Pos)
	m.checkComparable(b, a, n.Pos)
	return value.Equal(a, b) == holds[1]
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

func (m *Machine) contains(item, list value.Value, pos diag.Pos) bool {
	if list.Kind() == value.KindText {
		m.checkAt(pos, m.Meter.Spend(list.Bytes()/64))
		return strings.Contains(list.Filled(), item.Filled())
	}
	size, _ := list.Extent()
	m.checkAt(pos, m.Meter.Spend(size/4))
	for _, other := range m.items(list, pos) {
		if value.Equal(item, other) {
			return true
		}
	}
	return false
}

// fits reports whether two whole numbers can be added, subtracted or multiplied without leaving 64 bits.
func fits(x, y int64) bool {
	const bound = 1 << 31
	return uint64(x+bound)|uint64(y+bound) < 2*bound
}

func (c *compiler) arithmetic(n *bind.Node) expr {
	m, left, right := c.m, c.expr(n.Kids[0]), c.expr(n.Kids[1])
	switch n.Sign {
	case "+":
		return func(f *frame) value.Value { return m.add(left(f), right(f), &n.Pos) }
	case "-":
		return func(f *frame) value.Value { return m.subtract(left(f), right(f), &n.Pos) }
	}
	return func(f *frame) value.Value { return m.operate(n.Sign, left(f), right(f), &n.Pos) }
}

func (m *Machine) add(a, b value.Value, pos *diag.Pos) value.Value {
	x, aFits := a.AsInt()
	if y, bFits := b.AsInt(); aFits && bFits && fits(x, y) {
		return value.Int(x + y)
	}
	if kind := max(a.Kind(), b.Kind()); kind == value.KindList || kind == value.KindText {
		return m.join(a, b, *pos)
	}
	return m.slowly(value.Add, a, b, pos)
}

func (m *Machine) subtract(a, b value.Value, pos *diag.Pos) value.Value {
	x, aFits := a.AsInt()
	if y, bFits := b.AsInt(); aFits && bFits && fits(x, y) {
		return value.Int(x - y)
	}
	return m.slowly(value.Sub, a, b, pos)
}

// operate applies an arithmetic operator, or the one that "+=" and its like start with.
func (m *Machine) operate(sign string, a, b value.Value, pos *diag.Pos) value.Value {
	switch sign[0] {
	case '+':
		return m.add(a, b, pos)
	case '-':
		return m.subtract(a, b, pos)
	case '*':
		x, aFits := a.AsInt()
		if y, bFits := b.AsInt(); aFits && bFits && fits(x, y) {
			return value.Int(x * y)
		}
		return m.slowly(value.Mul, a, b, pos)
	case '/':
		return m.slowly(value.Div, a, b, pos)
	}
	return m.slowly(value.Mod, a, b, pos)
}

func (m *Machine) slowly(op func(a, b value.Value) (value.Value, error), a, b value.Value, pos *diag.Pos) value.Value {
	v, err := op(a, b)
	if err == nil {
		err = m.Meter.Number(v)
	}
	if err != nil {
		fault := diag.From(err, *pos)
		for _, operand := range []value.Value{a, b} {
			if stat, ok := operand.Thing().(*bind.Stat); ok {
				fault.WithFix("say whose it is, like actor[x] or self.%s", stat.Name())
			}
		}
		m.Fail(*pos, fault)
	}
	return v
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
	if v.Kind() > value.KindNumber {
		m.Fail(*pos, v.Mismatch("a number"))
	}
	order, err := value.Compare(v, bound)
	m.checkAt(*pos, err)
	if order == direction {
		v = bound
	}
	return m.add(v, value.Int(0), pos)
}
