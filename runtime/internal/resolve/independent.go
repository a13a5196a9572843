package resolve

import (
	"slices"

	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime/internal/model"
)

// For odds, an operator or a function of several rolls is taken two values at a time. All at once, the work would multiply.

// byTwos compiles such an expression, or returns nil for any other.
func (c *compiler) byTwos(n *model.Node) expr {
	if !c.forOdds || n.Effects&(model.Rolls|model.Opaque) == 0 {
		return nil
	}
	m := c.m
	switch {
	case n.Op == model.Arithmetic && areIndependent(n.Kids[0], n.Kids[1]):
		return c.joined(n.Kids, func(a, b value.Value) value.Value { return m.operate(n.Operator, a, b, &n.Pos) })
	case n.Op == model.Comparison && areIndependent(n.Kids[0], n.Kids[1]):
		p := &comparison{holds: n.Operator.Holds()}
		return c.joined(n.Kids, func(a, b value.Value) value.Value {
			x, aFits := wholeIn(a)
			if y, bFits := wholeIn(b); aFits && bFits {
				return value.Bool(p.holdsFor(x, y))
			}
			return value.Bool(m.compare(n, a, b, &p.holds))
		})
	case n.Calls(model.FnMax, model.FnMin, model.FnSum):
		return c.reduced(n)
	}
	return nil
}

func areIndependent(a, b *model.Node) bool {
	return a.Effects&b.Effects&model.Rolls != 0 && (a.Effects|b.Effects)&anyChange == 0
}

// reduced compiles max, min or sum of a comprehension, a written list or several arguments.
func (c *compiler) reduced(n *model.Node) expr {
	inFull, items := c.inFull(n), n.Kids
	ofTwo := func(a, b value.Value) value.Value { return inFull(value.List(a, b)) }
	switch isSum := n.Calls(model.FnSum); {
	case len(items) == 1 && items[0].Op == model.List:
		items = items[0].Kids
	case isSum:
		return nil
	case len(items) == 1 && items[0].Op == model.Collect:
		best := c.fold(items[0], value.List(), func(soFar, item value.Value) value.Value {
			kept, _ := soFar.AsList()
			return value.List(inFull(value.List(append(slices.Clip(kept), item)...)))
		})
		return func(f *frame) value.Value { return inFull(best(f)) }
	}
	if len(items) < 2 {
		return nil
	}
	return c.joined(items, ofTwo)
}

// joined compiles a row of operands with one operator between each and the next.
func (c *compiler) joined(nodes []*model.Node, operate func(a, b value.Value) value.Value) expr {
	m, code, soFar := c.m, c.expr(nodes[0]), model.Node{Effects: nodes[0].Effects}
	for _, n := range nodes[1:] {
		left, right := code, c.expr(n)
		if areIndependent(&soFar, n) {
			code = func(f *frame) value.Value {
				return m.Explorer.Join(func() value.Value { return left(f) }, func() value.Value { return right(f) }, operate)
			}
		} else {
			code = func(f *frame) value.Value {
				return m.Explorer.Merge(func() value.Value { return operate(left(f), right(f)) })
			}
		}
		soFar.Effects |= n.Effects
	}
	return code
}
