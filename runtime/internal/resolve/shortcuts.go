package resolve

import (
	"slices"

	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime/internal/bind"
	"github.com/cowl-lang/cowl/runtime/internal/state"
)

// Rules spend much of their time in a few built-ins and in one-line defines. The short cuts here answer the everyday case
// without the machinery of a call, and leave every other case, and every fault, to the built-in itself.

// shortcut compiles a call that has a short cut, or returns nil.
func (c *compiler) shortcut(n *bind.Node, builtIn *bind.BuiltIn) expr {
	site, _ := n.Ref.(*bind.CallSite)
	if slices.ContainsFunc(site.Names, func(name string) bool { return name != "" }) {
		return nil
	}
	switch name, args := builtIn.Name(), len(n.Kids); {
	case name == "min" && args == 2:
		return c.onTwoWholes(n, func(x, y int64) int64 { return min(x, y) })
	case name == "max" && args == 2:
		return c.onTwoWholes(n, func(x, y int64) int64 { return max(x, y) })
	case name == "is" && n.Kids[1].Op == bind.Const:
		return c.isOfNoun(n)
	case (name == "floor" || name == "ceil") && n.Kids[0].Op == bind.Arithmetic && n.Kids[0].Sign == "/":
		return c.roundedQuotient(n, name == "ceil")
	}
	return nil
}

// inFull returns the built-in of a call, for values that are already worked out.
func (c *compiler) inFull(n *bind.Node) func(args ...value.Value) value.Value {
	m, do := c.m, c.m.implementation(builtInOf(n))
	return func(args ...value.Value) value.Value { return do(m, Call{Args: slices.Clone(args), Pos: n.Pos}) }
}

func (c *compiler) onTwoWholes(n *bind.Node, do func(x, y int64) int64) expr {
	left, right, inFull := c.expr(n.Kids[0]), c.expr(n.Kids[1]), c.inFull(n)
	return func(f *frame) value.Value {
		a, b := left(f), right(f)
		x, aFits := a.AsInt()
		if y, bFits := b.AsInt(); aFits && bFits {
			return value.Int(do(x, y))
		}
		return inFull(a, b)
	}
}

func (c *compiler) isOfNoun(n *bind.Node) expr {
	noun, ok := n.Kids[1].Value.Thing().(*bind.Noun)
	if !ok {
		return nil
	}
	m, subject := c.m, c.expr(n.Kids[0])
	return func(f *frame) value.Value {
		u := state.AsUnit(subject(f))
		m.sawUnit(u)
		return value.Bool(u != nil && outfitOf(u).sheet.Of.Is(noun))
	}
}

// roundedQuotient makes no fraction on the way from whole numbers to a whole number.
func (c *compiler) roundedQuotient(n *bind.Node, up bool) expr {
	quotient := n.Kids[0]
	m, left, right, inFull := c.m, c.expr(quotient.Kids[0]), c.expr(quotient.Kids[1]), c.inFull(n)
	return func(f *frame) value.Value {
		a, b := left(f), right(f)
		x, aFits := a.AsInt()
		y, bFits := b.AsInt()
		switch {
		case !aFits || !bFits || y <= 0:
			return inFull(m.slowly(value.Div, a, b, &quotient.Pos))
		case up && x%y > 0:
			return value.Int(x/y + 1)
		case !up && x%y < 0:
			return value.Int(x/y - 1)
		}
		return value.Int(x / y)
	}
}

// inlined returns the body of a small define with the arguments of a call in place of its parameters, or nil.
// Each argument must be one that can be read twice, or not at all, without anyone knowing.
func (c *compiler) inlined(n *bind.Node, site *bind.CallSite, define *bind.Define) *bind.Node {
	const mostNodes, deepest = 40, 3
	size, suits := 0, c.inlining < deepest && len(n.Kids) == len(define.Params) && define.Body.Locals == len(define.Params)
	define.Body.Body.Walk(func(inner *bind.Node) { size, suits = size+1, suits && inner.Op != bind.Lua })
	if !suits || size > mostNodes || slices.ContainsFunc(n.Kids, func(arg *bind.Node) bool {
		return arg.Op != bind.Const && arg.Op != bind.Local && arg.Op != bind.StepValue && arg.Op != bind.Self
	}) {
		return nil
	}
	var substitute func(*bind.Node) *bind.Node
	substitute = func(inner *bind.Node) *bind.Node {
		if inner.Op == bind.Local {
			return n.Kids[slices.Index(site.Places, inner.Slot)]
		}
		copied := *inner
		copied.Kids = make([]*bind.Node, len(inner.Kids))
		for i, kid := range inner.Kids {
			copied.Kids[i] = substitute(kid)
		}
		return &copied
	}
	return substitute(define.Body.Body)
}
