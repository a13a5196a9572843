package specialize

import (
	"slices"

	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime/internal/lower"
	"github.com/cowl-lang/cowl/runtime/internal/model"
	"github.com/cowl-lang/cowl/runtime/internal/state"
)

// expr rewrites an expression. It goes through the parts in the order that they run.
func (p *pass) expr(n *model.Node) *model.Node {
	p.work++
	switch n.Op {
	case model.Const, model.Pin, model.MayFire:
		return n
	case model.Local:
		return p.variable(n, p.scope.base+n.Slot)
	case model.StepValue:
		return p.variable(n, n.Slot)
	case model.Self:
		return constantAt(n, p.scope.self.OrNone())
	case model.This:
		return constantAt(n, p.scope.this.OrNone())
	case model.IsLeftOut:
		if known := p.known[n.Slot]; known != nil {
			return constantAt(n, value.Bool(known.Value == state.Unset))
		}
		return n
	case model.And, model.Or:
		return p.connective(n)
	case model.Conditional, model.Settled:
		return p.choice(n)
	case model.Collect:
		return p.comprehension(n)
	case model.Field, model.Index, model.GameState:
		return p.member(n)
	case model.Call:
		return p.call(n)
	case model.Lua, model.Subtotal:
		return p.leave(n)
	case model.Modified:
		return p.modified(n)
	case model.Modifier:
		return p.modifier(n)
	case model.Applies:
		return p.expr(n.Kids[0]) // it differs from its when only in the trace
	case model.InRule:
		return p.inRule(n)
	}
	return p.folded(p.withKidsRewritten(n))
}

func (p *pass) withKidsRewritten(n *model.Node) *model.Node {
	kids := make([]*model.Node, len(n.Kids))
	for i, kid := range n.Kids {
		kids[i] = p.expr(kid)
	}
	return lower.WithKids(n, kids...)
}

// folded returns a constant for n if its parts are constants and it always gives one value. Otherwise it returns n.
func (p *pass) folded(n *model.Node) *model.Node {
	if !hasConstantParts(n) {
		return n
	}
	return p.evaluated(n)
}

func (p *pass) evaluated(n *model.Node) *model.Node {
	if n.Op == model.Dice || n.Op == model.Call && n.Effects&model.Unsteady != 0 {
		return n
	}
	if v, ok := p.Constant(n, !p.isUnsure); ok {
		return constantAt(n, v)
	}
	return n
}

func (p *pass) variable(n *model.Node, slot int) *model.Node {
	read := model.Node{Op: model.StepValue, Slot: slot}
	if known := p.known[slot]; known != nil {
		read = *known
	}
	read.Pos, read.Syntax = n.Pos, n.Syntax
	return &read
}

func (p *pass) connective(n *model.Node) *model.Node {
	decisive := n.Op == model.Or
	left := p.expr(n.Kids[0])
	first, isLeftDecided := decided(left)
	if isLeftDecided && first == decisive {
		return constantAt(n, value.Bool(decisive))
	}
	right := p.expr(n.Kids[1])
	last, isRightDecided := decided(right)
	switch {
	case isLeftDecided && right.Op.IsCondition():
		return right
	case isRightDecided && last != decisive && left.Op.IsCondition():
		return left
	case isRightDecided && last == decisive && left.Op == model.MayFire: // which only looks
		return constantAt(n, value.Bool(decisive))
	}
	return p.folded(lower.WithKids(n, left, right))
}

// choice rewrites a node whose first part says which of the other two gives its value.
func (p *pass) choice(n *model.Node) *model.Node {
	condition := p.expr(n.Kids[0])
	holds, isDecided := decided(condition)
	switch {
	case !isDecided:
		return lower.WithKids(n, condition, p.expr(n.Kids[1]), p.expr(n.Kids[2]))
	case holds:
		return p.expr(n.Kids[1])
	}
	return p.expr(n.Kids[2])
}

func (p *pass) comprehension(n *model.Node) *model.Node {
	wasUnsure := p.isUnsure
	rewritten := lower.WithKids(n, p.clause(n.Kids[0]))
	if p.isUnsure != wasUnsure { // then one item may change a profile for the next
		rewritten = lower.WithKids(n, p.clause(n.Kids[0]))
	}
	rewritten.Slot += p.scope.base
	own, isClosed := model.Reads(rewritten, model.For, model.SetLocal), true
	rewritten.Walk(func(inner *model.Node) {
		readsFrame := inner.Op == model.StepValue && !own.Has(inner.Slot) || p.staysAsWritten(inner) || needsRun(inner)
		isClosed = isClosed && !readsFrame && lower.PlaceOf(inner) == nil
	})
	if !isClosed || rewritten.Effects&model.Unsteady != 0 {
		return rewritten
	}
	return p.evaluated(rewritten)
}

func (p *pass) clause(n *model.Node) *model.Node {
	switch n.Op {
	case model.For:
		loop := lower.WithKids(n, p.course(n.Kids[0]), p.clause(n.Kids[1]))
		loop.Slot += p.scope.base
		return loop
	case model.If:
		return lower.WithKids(n, p.expr(n.Kids[0]), p.clause(n.Kids[1]), n.Kids[2])
	}
	return p.withKidsRewritten(n)
}

// course rewrites what a for goes through. A range stays one, so that no list is made.
func (p *pass) course(n *model.Node) *model.Node {
	if n.Op == model.Range {
		return p.withKidsRewritten(n)
	}
	return p.expr(n)
}

// member rewrites owner.name, owner[key] and a state of the game.
func (p *pass) member(written *model.Node) *model.Node {
	if written.Op == model.Field && written.Kids[0].Table() != nil {
		return p.cell(written)
	}
	n := p.withKidsRewritten(written)
	if !hasConstantParts(n) {
		return p.leaveIfTable(n)
	}
	if place := p.placeOf(n); place != nil && place.Slot != nil {
		return &model.Node{Op: model.Load, Ref: place, Pos: n.Pos, Syntax: n.Syntax}
	}
	if n.Op == model.GameState || n.Kids[0].Value == model.Game.Value {
		return n // nothing about the game is constant
	}
	n = p.evaluated(n)
	if place := p.placeOf(n); place != nil && place.Cell != nil {
		return &model.Node{Op: model.LoadCached, Ref: place, Pos: n.Pos, Syntax: n.Syntax}
	}
	return p.leaveIfTable(n)
}

// placeOf returns where the value of a member or a call is, if its parts are constants and the profiles are known. Otherwise it is nil.
func (p *pass) placeOf(n *model.Node) *lower.Place {
	if p.isUnsure || isConstant(n) || !hasConstantParts(n) {
		return nil
	}
	return p.PlaceOf(n)
}

func hasConstantParts(n *model.Node) bool {
	return !slices.ContainsFunc(n.Kids, func(kid *model.Node) bool { return !isConstant(kid) })
}

// cell rewrites table[key].column as one, since the other columns are never worked out.
func (p *pass) cell(written *model.Node) *model.Node {
	row := p.leave(p.withKidsRewritten(written.Kids[0]))
	n := lower.WithKids(written, row)
	if isConstant(row.Kids[1]) {
		return p.evaluated(n)
	}
	return n
}

// leaveIfTable is leave for a member. Only looking in a table can have effects of its own.
func (p *pass) leaveIfTable(n *model.Node) *model.Node {
	if n.Op != model.Index || !p.CellsMayChange {
		return n
	}
	return p.leave(n)
}
