// Package lazy rewrites code for the odds, so that its rolls are made as late, and looked at as little, as possible.
//
// A named roll is explored where it stands, but made only in the smallest piece of code that reads it. A list of rolls
// becomes a bag, which passes through variables, calls and list functions until something asks a question of it.
// Any other code is given the ordinary value, so a bag never reaches code that does not expect one.
//
// Wherever a bag will not do, as when the order of unsorted rolls is read, the question starts again with the code
// that made it running as it was written.
package lazy

import (
	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime/internal/bags"
	"github.com/cowl-lang/cowl/runtime/internal/eval"
	"github.com/cowl-lang/cowl/runtime/internal/lower"
	"github.com/cowl-lang/cowl/runtime/internal/model"
	"github.com/cowl-lang/cowl/runtime/internal/odds"
	"github.com/cowl-lang/cowl/runtime/internal/state"
)

// A game is what the package keeps for one thread.
type game struct {
	*eval.Thread
	scopes map[*model.Node]*scope // by body, for looking into callees
	gives  map[givesKey]bool
}

// Install has a thread's odds use the package.
func Install(t *eval.Thread) {
	g := &game{Thread: t, scopes: map[*model.Node]*scope{}, gives: map[givesKey]bool{}}
	t.RewriteForOdds = g.rewrite
}

// A question is what the package keeps for one Explorer.
type question struct {
	*bags.Solver
	pools map[poolSite]*odds.Spread
}

func (g *game) question() *question {
	q, _ := g.Explorer.Bags.(*question)
	if q == nil {
		q = &question{bags.NewSolver(g.Explorer, g.Plan), map[poolSite]*odds.Spread{}}
		g.Explorer.Bags = q
	}
	return q
}

// siteOf returns what stands for a piece of code in a Plan, however often that is rewritten.
func siteOf(n *model.Node) any {
	if n.Syntax == nil {
		return n
	}
	return n.Syntax
}

// startAgain abandons the question, which will then run the code at a site as it was written.
func (g *game) startAgain(site any) { g.Check(g.Plan.RollAtOnce(site)) }

// listed returns the list that v stands for, if it is a bag, and otherwise v.
func (g *game) listed(v value.Value) value.Value {
	bag := bags.Of(v)
	switch {
	case bag == nil:
		return v
	case bag.IsSingle():
		return bag.Unordered()
	case !bag.HasOrder():
		g.startAgain(bag.Site)
	}
	return bag.List()
}

// A coder is a function that compiles a model.ForOdds node.
type coder struct {
	model.RefMarker
	code   func(c *eval.Compiler, n *model.Node) eval.Expr
	merges bool
}

func (k *coder) Merges() bool { return k.merges }

func (k *coder) Code(c *eval.Compiler, n *model.Node) eval.Expr { return k.code(c, n) }

// inPlaceOf returns a node that stands where n did. It may roll, and has the effects of n and of its own parts.
func inPlaceOf(n *model.Node, kids []*model.Node, code func(c *eval.Compiler, n *model.Node) eval.Expr) *model.Node {
	made := &model.Node{Op: model.ForOdds, Ref: &coder{code: code}, Pos: n.Pos, Syntax: n.Syntax, Effects: n.Effects | model.Rolls}
	return withKids(made, kids...)
}

// merged makes a part of a node that inPlaceOf gave.
func merged(n *model.Node) *model.Node {
	if k, isCoder := n.Ref.(*coder); isCoder {
		k.merges = true
	}
	return n
}

// applied returns a node that gives a function of the value of n.
func applied(n *model.Node, function func(value.Value) value.Value) *model.Node {
	return inPlaceOf(n, []*model.Node{n}, func(c *eval.Compiler, n *model.Node) eval.Expr {
		operand := c.Operand(n.Kids[0])
		return func(f *eval.Frame) value.Value { return function(operand.In(f)) }
	})
}

// withKids returns a copy of n that has other parts, and their effects too.
func withKids(n *model.Node, kids ...*model.Node) *model.Node {
	copied := lower.WithKids(n, kids...)
	for _, kid := range kids {
		copied.Effects |= kid.Effects
	}
	return copied
}

// A hole is a place for a value, which ordinary code can be compiled to read.
type hole struct{ state.Slot }

func (h *hole) node(inPlaceOf *model.Node) *model.Node {
	return &model.Node{Op: model.Load, Ref: &lower.Place{Slot: &h.Slot}, Pos: inPlaceOf.Pos, Syntax: inPlaceOf.Syntax}
}

// rolls reports whether n has rolls of its own. Any action may roll through a hook, but that is not worth planning for.
func rolls(n *model.Node) bool { return n.Effects&model.Rolls != 0 }

func mayRoll(n *model.Node) bool { return n.Effects&model.MayRoll != 0 }
