package eval

import (
	"slices"

	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime/internal/memo"
	"github.com/cowl-lang/cowl/runtime/internal/model"
)

// A define is a compiled model.Define.
type define struct {
	*model.Define
	body         Expr
	locals       int
	hasNoEffects bool
	isPart       bool   // of the odds
	defaults     []Expr // by slot
	// results is nil unless they are worth remembering.
	results map[defineArgs]*memo.Cell
}

type defineArgs [4]value.Value

type defineKey struct {
	*model.Define
	use string
}

func (c *Compiler) define(bound *model.Define, use *model.Use) *define {
	key := defineKey{bound, use.Key()}
	if d := c.defines[key]; d != nil {
		return d
	}
	inner, body := c.inFrame(true), c.rewritten(Body{Node: bound.Body.Body, Define: bound, Use: use})
	d := &define{Define: bound, defaults: make([]Expr, len(bound.Params))}
	d.locals = bound.Body.Locals
	d.hasNoEffects = bound.Body.Body.Effects == 0
	d.isPart = c.isForOdds && !c.t.HasPlainOdds && mayRoll(body)
	if d.isPart {
		d.body = inner.unmerged(body)
	} else {
		d.body = inner.Expr(body)
	}
	for slot, param := range bound.Params {
		if param.Default != nil {
			d.defaults[slot] = inner.Expr(param.Default)
		}
	}
	if IsWorthRemembering(bound) && !use.HasLazyArguments() {
		d.results = map[defineArgs]*memo.Cell{}
	}
	c.defines[key] = d
	return d
}

// IsWorthRemembering reports whether a define is steady, and takes longer to work out than to look up.
func IsWorthRemembering(d *model.Define) bool {
	const lookUp = 40
	return d.Body.Body.Effects&(model.Unsteady|model.Says) == 0 && len(d.Params) <= len(defineArgs{}) && cost(d.Body.Body, lookUp) >= lookUp
}

// cost estimates the work of running n, in nodes. It stops counting at enough, which also ends a recursion.
func cost(n *model.Node, enough int) int {
	const loop, call = 24, 4
	total := 1
	switch {
	case n.Op == model.For || n.Op == model.Lua:
		total = loop
	case n.Define() != nil && enough > call:
		total = call + cost(n.Define().Body.Body, enough-call)
	case n.Op == model.Call:
		total = call
	}
	for _, kid := range n.Kids {
		if total < enough {
			total += cost(kid, enough-total)
		}
	}
	return total
}

func (c *Compiler) callDefine(n *model.Node, operands []Operand) Expr {
	t, args, site := c.t, ArgumentsOf(n, operands), n.Site()
	var leftOut []int
	for _, param := range n.Define().Params {
		if param.Default != nil && !slices.Contains(n.Site().Places, param.Slot) {
			leftOut = append(leftOut, param.Slot)
		}
	}
	var d *define // compiled when it is first called, since it may call itself
	return func(caller *Frame) value.Value {
		if d == nil {
			d = c.define(n.Define(), site.Use)
		}
		f := t.Enter(d.locals, &n.Pos)
		// It cannot name self, but what it applies or asks is still on behalf of its caller's.
		f.Self, f.Run = caller.Self, caller.Run
		f.isReaction = caller.PassesOver(site)
		args.Fill(f.Locals, caller)
		for _, slot := range leftOut {
			f.Locals[slot] = d.defaults[slot](f)
		}
		var v value.Value
		if d.results != nil && t.mayRemember(d, f) {
			v = t.Cache.Get(t.resultOf(d, f))
		} else if d.isPart {
			v = callDefineAsPart(t, d, f)
		} else {
			v = d.body(f)
		}
		t.Leave()
		return v
	}
}

// mayRemember reports whether a call can go through the cache. A define that may have effects through hooks or Lua can
// only where those are forbidden. A list is seldom the very same one twice.
func (t *Thread) mayRemember(d *define, f *Frame) bool {
	isSteady := d.hasNoEffects || t.Forbidden&model.Unsteady == model.Unsteady && !f.isReaction
	isList := func(arg value.Value) bool { return arg.Kind() == value.KindList || arg.Kind() == value.KindRecord }
	return isSteady && t.UsesCache() && !slices.ContainsFunc(f.Locals[:len(d.Params)], isList)
}

// resultOf returns the cell for a define with the arguments that are in a frame.
func (t *Thread) resultOf(d *define, f *Frame) *memo.Cell {
	var args defineArgs
	copy(args[:], f.Locals[:len(d.Params)])
	if cell := d.results[args]; cell != nil {
		return cell
	}
	const mostResults = 2048
	if len(d.results) == mostResults {
		clear(d.results)
	}
	given := args // a copy, so that args stays on the stack
	cell := memo.NewCell(nil, func() value.Value {
		return t.Steady(d.Body, nil, nil, given[:len(d.Params)]...)
	})
	d.results[args] = cell
	return cell
}
