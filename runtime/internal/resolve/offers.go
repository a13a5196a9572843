package resolve

import (
	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime/internal/derived"
	"github.com/cowl-lang/cowl/runtime/internal/eval"
	"github.com/cowl-lang/cowl/runtime/internal/memo"
	"github.com/cowl-lang/cowl/runtime/internal/model"
	"github.com/cowl-lang/cowl/runtime/internal/state"
)

// An offer is an action that a unit may be able to take as a move, through one of its copies or none.
type offer struct {
	action  *action
	unaimed *move
	aimed   []*move // those that have been made of it, to give out again
	targets *memo.Cell
}

func (r *Resolver) offersOf(p *derived.Profile) []*offer {
	kept := actionsOf(p)
	if kept.offers != nil {
		return kept.offers
	}
	offers := []*offer{}
	add := func(action *model.Action, via *state.Held) {
		o := &offer{action: r.action(action), unaimed: newMove(action, p.Unit, value.Value{}, via, value.Value{})}
		o.targets = memo.NewCell(nil, func() value.Value { return r.targetsOf(o) })
		offers = append(offers, o)
	}
	for _, action := range r.Rules.Moves {
		switch {
		case action.ActorNoun != nil && !p.Sheet.Of.Is(action.ActorNoun):
		case action.Holder == nil:
			add(action, nil)
		default:
			for _, h := range p.On {
				if h.Trait.Is(action.Holder) {
					add(action, h)
				}
			}
		}
	}
	kept.offers = offers
	return offers
}

var onlyNone = value.List(value.Value{})

// targetsOf returns whom a move may be aimed at: nobody if it is not on offer, and just none if it takes no target.
func (r *Resolver) targetsOf(o *offer) value.Value {
	a := o.action
	var listed value.Value
	isOnOffer := a.Move.Op == model.Const && a.Targets == nil
	if !isOnOffer {
		r.lookAhead(a, onlyOffer, &a.Pos, o.unaimed.give, func(run *eval.Run, isStopped bool) {
			isOnOffer, listed = !isStopped, run.Frame.Locals[model.TargetSlot]
		})
	}
	if isOnOffer && a.Targets != nil {
		r.Items(listed, a.Targets.Pos)
	}
	switch {
	case !isOnOffer:
		return value.List()
	case !a.Steps[model.TargetSlot].IsParam:
		return onlyNone
	case a.Targets == nil:
		return r.Units.Foes(o.unaimed.actor)
	}
	return listed
}

// at returns the move that is aimed at a target.
func (o *offer) at(target value.Value) *move {
	if target.IsNone() {
		return o.unaimed
	}
	for _, m := range o.aimed {
		if m.target == target {
			return m
		}
	}
	const mostKept = 16
	m := newMove(o.unaimed.action, o.unaimed.actor, target, o.unaimed.via, value.Value{})
	if len(o.aimed) < mostKept {
		o.aimed = append(o.aimed, m)
	}
	return m
}

func (r *Resolver) isLegal(a *action, m *move) bool {
	if !m.isFamiliar() {
		m.looks++
		return r.isAllowed(a, &a.Pos, m.give)
	}
	if m.isLegal == nil {
		m.isLegal = memo.NewCell(nil, func() value.Value { return value.Bool(r.isAllowed(a, &a.Pos, m.give)) })
	}
	return r.remembered(m.isLegal) == value.Bool(true)
}

// Moves returns a list of a unit's legal moves.
func (r *Resolver) Moves(u *state.Unit) value.Value {
	p := r.ProfileOf(u)
	kept := actionsOf(p)
	if kept.moves == nil {
		recent := &memo.RecentLists{}
		kept.moves = memo.NewCell(&u.Profile, func() value.Value { return r.listMoves(p, moveFilter{}, recent) })
	}
	return r.remembered(kept.moves)
}

// A moveFilter says which moves to list. The zero value is all the legal ones.
type moveFilter struct {
	target      value.Value // the only one, unless it is none
	withRefused bool
}

func (r *Resolver) listMoves(p *derived.Profile, filter moveFilter, recent *memo.RecentLists) value.Value {
	start := len(r.Gathered)
	for _, o := range r.offersOf(p) {
		targets, _ := r.remembered(o.targets).AsList()
		r.Spend(1+len(targets), o.action.Pos)
		for _, target := range targets {
			if !filter.target.IsNone() && target != filter.target {
				continue
			}
			r.gather(o.action, o.at(target), filter)
		}
	}
	return r.TakeList(start, recent, diag.Pos{})
}

func moves(r *Resolver, c eval.Call) value.Value {
	const targetParam, legalParam = 1, 2
	u := r.Units.AsUnit(c.Args[0], *c.At)
	var filter moveFilter
	if target := c.Arg(targetParam); !target.IsNone() {
		filter.target = r.Units.AsUnit(target, *c.At).Value
	}
	if legal := c.Arg(legalParam); !legal.IsNone() {
		filter.withRefused = !r.Truth(legal, *c.At)
	}
	if filter == (moveFilter{}) {
		return r.steered(u, r.Moves(u))
	}
	return r.steered(u, r.listMoves(r.ProfileOf(u), filter, &memo.RecentLists{}))
}
