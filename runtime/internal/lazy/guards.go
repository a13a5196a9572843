package lazy

import (
	"slices"

	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime/internal/bags"
	"github.com/cowl-lang/cowl/runtime/internal/eval"
	"github.com/cowl-lang/cowl/runtime/internal/model"
)

// guarded rewrites code that has no rolls but those in the bags that it reads. Whenever those variables turn out to hold
// ordinary lists, it runs as it was written, which is far quicker. It returns nil for any other code.
func (p *pass) guarded(n *model.Node, rewrite func() *model.Node) *model.Node {
	if p.isGuarded || rolls(n) {
		return nil
	}
	var slots []int
	n.Walk(func(inner *model.Node) {
		if p.isRead(inner) && p.bags.Has(inner.Slot) && !slices.Contains(slots, inner.Slot) {
			slots = append(slots, inner.Slot)
		}
	})
	if slots == nil {
		return nil
	}
	holdsBag := inPlaceOf(n, nil, func(*eval.Compiler, *model.Node) eval.Expr {
		return func(f *eval.Frame) value.Value {
			return value.Bool(slices.ContainsFunc(slots, func(slot int) bool { return hasBag(f.Locals[slot]) }))
		}
	})
	holdsBag.Effects = 0
	p.isGuarded = true
	rewritten := rewrite()
	p.isGuarded = false
	choice := &model.Node{Op: model.Conditional, Pos: n.Pos, Syntax: n.Syntax}
	if n.Op.IsStatement() {
		choice.Op = model.If
	}
	return withKids(choice, holdsBag, rewritten, n)
}

// hasBag reports whether v is a bag, or a record with one in it.
func hasBag(v value.Value) bool {
	_, fields, _ := v.AsRecord()
	return bags.Of(v) != nil || slices.ContainsFunc(fields, func(field value.Value) bool { return bags.Of(field) != nil })
}
