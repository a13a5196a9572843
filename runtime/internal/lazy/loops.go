package lazy

import (
	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime/internal/bags"
	"github.com/cowl-lang/cowl/runtime/internal/model"
)

// loop rewrites a for statement over a bag as one over its faces, and inside that one over the dice that show each.
// Outcomes can then merge after every face, whatever the statements do. The condition is that nothing else reads the bag.
func (p *pass) loop(n *model.Node) *model.Node {
	faces := applied(p.expr(n.Kids[0], orBag), func(v value.Value) value.Value {
		if bag := bags.Of(v); bag != nil && bag.MayBeStreamed() {
			return value.List(bag.Stream()...)
		}
		return value.List(p.listed(v))
	})
	face := &model.Node{Op: model.Local, Slot: n.Slot, Pos: n.Kids[0].Pos}
	dice := applied(face, bags.Take)
	return withKids(n, faces, withKids(n, dice, p.statement(n.Kids[1])))
}

// yields reports whether a statement is a clause of a comprehension.
func yields(n *model.Node) bool {
	for n.Op == model.For || n.Op == model.If {
		n = n.Kids[1]
	}
	return n.Op == model.Yield
}
