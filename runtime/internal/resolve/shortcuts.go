package resolve

import (
	"slices"

	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime/internal/model"
	"github.com/cowl-lang/cowl/runtime/internal/state"
)

// Rules spend much of their time in a few built-ins and in one-line defines. The short cuts here answer the everyday case
// without the machinery of a call, and leave every other case, and every fault, to the built-in itself.

// shortcut compiles a call that has a short cut, or returns nil.
func (c *compiler) shortcut(n *model.Node, builtIn *model.BuiltIn) expr {
	if hasNames(n) {
		return nil
	}
	switch id, args := builtIn.ID, len(n.Kids); {
	case id == model.FnMin && args == 2:
		return c.lesserOrGreater(n, false)
	case id == model.FnMax && args == 2:
		return c.lesserOrGreater(n, true)
	case id == model.FnAbs:
		return c.absolute(n)
	case id == model.FnClamp:
		return c.clamped(n)
	case id == model.FnCount && args == 1:
		return c.length(n)
	case id == model.FnFoes:
		return c.foes(n)
	case id == model.FnIs && n.Kids[1].Op == model.Const:
		return c.isOfNoun(n)
	case (id == model.FnFloor || id == model.FnCeil) && n.Kids[0].Op == model.Arithmetic && n.Kids[0].Operator == model.DividedBy:
		return c.roundedQuotient(n, id == model.FnCeil)
	}
	return nil
}

// inFull returns the built-in of a call, for values that are already worked out.
func (c *compiler) inFull(n *model.Node) func(args ...value.Value) value.Value {
	m, do := c.m, c.m.implementation(n.BuiltIn())
	return func(args ...value.Value) value.Value { return do(m, Call{Args: slices.Clone(args), Pos: n.Pos}) }
}

func (c *compiler) lesserOrGreater(n *model.Node, greater bool) expr {
	p, inFull := c.pair(n), c.inFull(n)
	return func(f *frame) value.Value {
		a, b := p.left.in(f), p.right.in(f)
		x, aFits := wholeIn(a)
		y, bFits := wholeIn(b)
		switch {
		case !aFits || !bFits:
			return inFull(a, b)
		case greater:
			return value.Int(max(x, y))
		}
		return value.Int(min(x, y))
	}
}

func (c *compiler) absolute(n *model.Node) expr {
	number, inFull := c.operand(n.Kids[0]), c.inFull(n)
	return func(f *frame) value.Value {
		v := number.in(f)
		if x, ok := v.AsInt(); ok && fits(x, 0) {
			return value.Int(max(x, -x))
		}
		return inFull(v)
	}
}

func (c *compiler) clamped(n *model.Node) expr {
	args, inFull := c.operands(n.Kids), c.inFull(n)
	return func(f *frame) value.Value {
		a, b, c := args[0].in(f), args[1].in(f), args[2].in(f)
		x, aFits := a.AsInt()
		low, bFits := b.AsInt()
		if high, cFits := c.AsInt(); aFits && bFits && cFits && low <= high {
			return value.Int(max(low, min(x, high)))
		}
		return inFull(a, b, c)
	}
}

func (c *compiler) length(n *model.Node) expr {
	list, inFull := c.operand(n.Kids[0]), c.inFull(n)
	return func(f *frame) value.Value {
		v := list.in(f)
		if items, ok := v.AsList(); ok {
			return value.Int(int64(len(items)))
		}
		return inFull(v)
	}
}

//go:noinline
func (c *compiler) foes(n *model.Node) expr {
	p := &pair{left: c.operand(n.Kids[0]), m: c.m, node: n}
	return func(f *frame) value.Value {
		v := p.left.in(f)
		u := state.AsUnit(v)
		if u == nil {
			u = p.m.AsUnit(v, p.node.Pos)
		}
		if c := &p.m.census; u.Foes.Census == c.key && c.version == p.m.Version && p.m.unwatched() {
			return u.Foes.Units
		}
		return p.m.others(u, false, &p.node.Pos)
	}
}

func (c *compiler) isOfNoun(n *model.Node) expr {
	m, subject := c.m, c.operand(n.Kids[0])
	switch noun := n.Kids[1].Value.Thing().(type) {
	case *model.Noun:
		return func(f *frame) value.Value {
			u := state.AsUnit(subject.in(f))
			m.sawUnit(u)
			return value.Bool(u != nil && outfitOf(u).sheet.Of.Is(noun))
		}
	case *model.Action:
		return func(f *frame) value.Value { return value.Bool(isAction(subject.in(f), noun)) }
	case *model.Trait:
		return func(f *frame) value.Value { return value.Bool(isTrait(subject.in(f), noun)) }
	}
	inFull := c.inFull(n)
	return func(f *frame) value.Value { return inFull(subject.in(f), n.Kids[1].Value) }
}

// roundedQuotient makes no fraction on the way from whole numbers to a whole number.
func (c *compiler) roundedQuotient(n *model.Node, up bool) expr {
	p, inFull := c.pair(n.Kids[0]), c.inFull(n)
	return func(f *frame) value.Value {
		a, b := p.left.in(f), p.right.in(f)
		x, aFits := wholeIn(a)
		y, bFits := wholeIn(b)
		switch {
		case !aFits || !bFits || y <= 0:
			return inFull(p.m.slowly(model.DividedBy, a, b, &p.node.Pos))
		case up && x%y > 0:
			return value.Int(x/y + 1)
		case !up && x%y < 0:
			return value.Int(x/y - 1)
		}
		return value.Int(x / y)
	}
}

// inlined returns the body of a small define with the arguments of a call in place of its parameters, or nil.
// Nobody must be able to tell, so each argument is one that can be read twice or not at all, or is read just as it would have been.
func (c *compiler) inlined(n *model.Node) *model.Node {
	site := n.Site()
	define, ok := site.Callee.(*model.Define)
	if !ok {
		return nil
	}
	const mostNodes, deepest = 40, 3
	size, suits := 0, c.inlining < deepest && len(n.Kids) == len(define.Params) && define.Body.Locals == len(define.Params)
	define.Body.Body.Walk(func(inner *model.Node) { size, suits = size+1, suits && inner.Op != model.Lua })
	if !suits || size > mostNodes || slices.ContainsFunc(n.Kids, func(arg *model.Node) bool { return !isLeaf(arg) }) && !readsAtOnce(n, define) {
		return nil
	}
	var substitute func(*model.Node) *model.Node
	substitute = func(inner *model.Node) *model.Node {
		if inner.Op == model.Local {
			return n.Kids[slices.Index(site.Places, inner.Slot)]
		}
		copied := *inner
		copied.Kids = make([]*model.Node, len(inner.Kids))
		for i, kid := range inner.Kids {
			copied.Kids[i] = substitute(kid)
		}
		return &copied
	}
	return substitute(define.Body.Body)
}

func isLeaf(n *model.Node) bool {
	return n.Op == model.Const || n.Op == model.Local || n.Op == model.StepValue || n.Op == model.Self || n.Op == model.This
}

// readsAtOnce reports whether a call has one argument, which has no effects, and the define reads it once, before all else.
func readsAtOnce(call *model.Node, define *model.Define) bool {
	reads, first := 0, define.Body.Body
	first.Walk(func(n *model.Node) {
		if n.Op == model.Local {
			reads++
		}
	})
	for first.Op == model.Arithmetic || first.Op == model.Comparison || first.Op == model.Field || first.Calls(model.FnFloor, model.FnCeil, model.FnAbs) {
		first = first.Kids[0]
	}
	return len(call.Kids) == 1 && call.Kids[0].Effects == 0 && reads == 1 && first.Op == model.Local
}

// inline counts one more define deep, until done is called.
func (c *compiler) inline() (done func()) {
	c.inlining++
	return func() { c.inlining-- }
}
