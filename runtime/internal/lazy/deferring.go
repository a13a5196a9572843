package lazy

import (
	"slices"

	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime/internal/eval"
	"github.com/cowl-lang/cowl/runtime/internal/lower"
	"github.com/cowl-lang/cowl/runtime/internal/model"
)

// A variable's roll is deferred if it is set just once, is read only by later statements of the same block,
// and turns out to change nothing. It is then made in the smallest piece of code that holds all those reads, outside any loop.

// deferRolls defers what it can in every block inside n, and drops what the odds pass over.
func (p *pass) deferRolls(n *model.Node) *model.Node {
	if staysAsWritten(n) || !n.Op.IsStatement() {
		return n
	}
	kids := slices.Clone(n.Kids)
	if n.Op == model.Block {
		kids = slices.DeleteFunc(kids, isUnheard)
	}
	for i := range kids {
		if n.Op == model.Block && p.isWorthDeferring(kids[i], kids[i+1:]) {
			slot := kids[i].Slot
			p.deferred.Add(slot)
			rest := p.withRollMade(&model.Node{Op: model.Block, Kids: kids[i+1:]}, slot)
			return p.deferRolls(withKids(n, slices.Concat(kids[:i], []*model.Node{p.deferring(kids[i])}, rest.Kids)...))
		}
	}
	for i, kid := range kids {
		kids[i] = p.deferRolls(kid)
	}
	return withKids(n, kids...)
}

func (p *pass) isWorthDeferring(store *model.Node, rest []*model.Node) bool {
	if store.Op != model.SetLocal || !rolls(store) || store.Effects&model.Changes != 0 || p.deferred.Has(store.Slot) {
		return false
	}
	v, later := p.variable(store.Slot), &model.Node{Kids: rest}
	isWanted := p.Action != nil && p.Use != nil && p.Use.Wanted.Has(store.Slot)
	if v.isPlain || v.isParam || isWanted || len(v.values) != 1 || p.bags.Has(store.Slot) || p.countReads(later, store.Slot) != p.readsOf[store.Slot] {
		return false
	}
	// Outcomes that differ in a roll which this is the last to read would merge, if this one were made now.
	isLastToRead := false
	store.Walk(func(n *model.Node) {
		isMade := p.isRead(n) && p.dependsOnRolls(n.Slot, nil) && !p.madeInside(store, n.Slot)
		isLastToRead = isLastToRead || isMade && p.countReads(later, n.Slot) == 0
	})
	return !isLastToRead
}

func (p *pass) countReads(n *model.Node, slot int) int {
	count := 0
	n.Walk(func(inner *model.Node) {
		if p.isRead(inner) && inner.Slot == slot {
			count++
		}
	})
	return count
}

// dependsOnRolls reports whether a variable's value may come from a roll in this body.
func (p *pass) dependsOnRolls(slot int, visited *model.SlotSet) bool {
	if visited == nil {
		visited = &model.SlotSet{}
	}
	if visited.Has(slot) {
		return false
	}
	visited.Add(slot)
	depends := false
	for _, given := range p.variable(slot).values {
		depends = depends || rolls(given)
		given.Walk(func(n *model.Node) { depends = depends || p.isRead(n) && p.dependsOnRolls(n.Slot, visited) })
	}
	return depends
}

// madeInside reports whether a variable's roll is made inside a statement.
func (p *pass) madeInside(statement *model.Node, slot int) bool {
	isMade := false
	statement.Walk(func(n *model.Node) {
		making, _ := n.Ref.(*making)
		isMade = isMade || making != nil && making.slot == slot
	})
	return isMade
}

// deferring returns a statement that sets a variable to a roll that is yet to be made.
func (p *pass) deferring(store *model.Node) *model.Node {
	return withKids(store, p.deferral(store.Kids[0]))
}

// deferral returns a node whose value stands for the rolls of n.
func (g *game) deferral(n *model.Node) *model.Node {
	made := inPlaceOf(n, []*model.Node{n}, nil)
	made.Ref = &deferral{game: g}
	return made
}

type deferral struct {
	model.RefMarker
	*game
}

func (*deferral) Merges() bool { return false }

func (d *deferral) Code(c *eval.Compiler, n *model.Node) eval.Expr {
	code := c.Expr(n.Kids[0])
	return func(f *eval.Frame) value.Value { return d.Explorer.Defer(func() value.Value { return code(f) }) }
}

// A making runs its one part with a variable's value changed: its roll made, or its bag shared or listed.
type making struct {
	model.RefMarker
	slot   int
	change func(value.Value) value.Value
	isRead bool // its part only reads the variable
}

func (m *making) Merges() bool { return !m.isRead }

func (m *making) Code(c *eval.Compiler, n *model.Node) eval.Expr {
	inner := c.Operand(n.Kids[0])
	return func(f *eval.Frame) value.Value {
		before := f.Locals[m.slot]
		f.Locals[m.slot] = m.change(before)
		defer func() { f.Locals[m.slot] = before }() // even if the path is given up, the next must find it as it was
		return inner.In(f)
	}
}

// passesOn reports whether n gives the value of its one part, or stands for it.
func passesOn(n *model.Node) bool {
	_, isDeferral := n.Ref.(*deferral)
	return isDeferral || isRebinding(n)
}

func isRebinding(n *model.Node) bool {
	_, isMaking := n.Ref.(*making)
	return isMaking
}

// rebinding returns n, preceded by a change to a variable.
func rebinding(n *model.Node, slot int, change func(value.Value) value.Value) *model.Node {
	if n.Op.IsStatement() {
		return withKids(&model.Node{Op: model.Sequence}, changing(slot, change), n)
	}
	made := inPlaceOf(n, []*model.Node{n}, nil)
	made.Ref = &making{slot: slot, change: change, isRead: n.Op == model.Local || n.Op == model.StepValue}
	return made
}

// changing returns a statement that changes a variable.
func changing(slot int, change func(value.Value) value.Value) *model.Node {
	changed := inPlaceOf(&model.Node{}, nil, func(*eval.Compiler, *model.Node) eval.Expr {
		return func(f *eval.Frame) value.Value { return change(f.Locals[slot]) }
	})
	changed.Extra = []*model.Node{{Op: model.Local, Slot: slot}}
	return lower.Store(slot, changed)
}

func (g *game) made(v value.Value) value.Value { return g.Explorer.Make(v) }

// withRollMade returns n, which holds all the reads of a variable, with its roll made as far inside as can be.
func (p *pass) withRollMade(n *model.Node, slot int) *model.Node {
	if inner := p.withRollMadeInside(n, slot); inner != nil {
		return inner
	}
	return rebinding(n, slot, p.made)
}

// withRollMadeInside returns nil if the roll must be made before n.
func (p *pass) withRollMadeInside(n *model.Node, slot int) *model.Node {
	reads := func(kid *model.Node) bool { return p.countReads(kid, slot) > 0 }
	first := slices.IndexFunc(n.Kids, reads)
	switch {
	case p.isRead(n) && n.Slot == slot:
		return rebinding(n, slot, p.made)
	case !reads(n):
		return n
	case first < 0:
		return nil
	}
	var inner *model.Node
	if !slices.ContainsFunc(n.Kids[first+1:], reads) && runsAtMostOnce(n, first) {
		inner = p.withRollMadeInside(n.Kids[first], slot)
		if inner == nil && standsAlone(n, first) {
			inner = rebinding(n.Kids[first], slot, p.made)
		}
	}
	kids := slices.Clone(n.Kids)
	switch {
	case inner != nil:
		kids[first] = inner
	case n.Op == model.Block || n.Op == model.Sequence:
		kids = slices.Insert(kids, first, changing(slot, p.made))
	default:
		return nil
	}
	return withKids(n, kids...)
}

func runsAtMostOnce(n *model.Node, kid int) bool {
	return n.Op != model.AllowRedo && n.Op != model.Expect && (n.Op != model.For || kid == 0)
}

// standsAlone reports whether a part of n is an expression that is compiled in the same way whatever holds it.
func standsAlone(n *model.Node, kid int) bool {
	part := n.Kids[kid]
	switch {
	case part.Op.IsStatement() || part.Op == model.Collect || part.Op == model.List:
		return false
	case n.Op == model.Block || n.Op == model.Sequence:
		return false
	}
	return kid > 0 || n.Op != model.Field && n.Op != model.Assign
}
