package resolve

import (
	"slices"

	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime/internal/derived"
	"github.com/cowl-lang/cowl/runtime/internal/eval"
	"github.com/cowl-lang/cowl/runtime/internal/lower"
	"github.com/cowl-lang/cowl/runtime/internal/model"
	"github.com/cowl-lang/cowl/runtime/internal/specialize"
	"github.com/cowl-lang/cowl/runtime/internal/state"
)

// specialise gives a variant its code. That has a budget of its own, since it also works out values that the game may
// never come to. What does not fit the budget is left as it is.
func (r *Resolver) specialise(v *variant, run *eval.Run) {
	c := specialize.Case{
		Action:         run.Action,
		Assumption:     new(v.Assumption),
		Known:          map[int]value.Value{model.ViaSlot: v.via},
		Self:           run.Frame.Self,
		This:           run.Frame.This,
		KeepsQuestions: r.SpecialisesQuestions,
		SpareLocals:    eval.SpareLocals,
		CellsMayChange: r.Rules.CellEffects()&model.MayChange != 0,
	}
	for _, constant := range v.constants {
		c.Known[constant.Slot] = constant.Value
	}
	const steps = 100_000
	mode, meter := r.Mode, *r.Meter
	r.Meter.Lend(steps)
	r.Forbidden = model.Unsteady | model.Opaque
	specialised, locals := specialize.Action(specialisedGame{r, run, c.Assumption}, c, v.form.lowered)
	r.Mode, *r.Meter = mode, meter
	v.code, v.locals = r.Play.Action(run.Action, specialised, nil), locals
	r.specialisedNodes += specialize.Size(specialised)
}

// specialisedGame is the game as package specialize sees it.
type specialisedGame struct {
	*Resolver
	run     *eval.Run
	assumed *lower.Assumption
}

func (g specialisedGame) Constant(n *model.Node, useProfiles bool) (v value.Value, ok bool) {
	var slots []*state.Slot
	for _, p := range []*derived.Profile{g.assumed.Actor, g.assumed.Target} {
		if p != nil && useProfiles {
			slots = append(slots, &p.Unit.Profile)
		}
	}
	fault := g.Try(func() {
		ok = g.Cache.DependsOnlyOn(slots, func() {
			f := g.Enter(len(g.run.Frame.Locals)+eval.SpareLocals, &n.Pos)
			v = g.Play.Expr(n)(f)
			g.Leave()
		})
	})
	return v, ok && fault == nil
}

func (g specialisedGame) isAssumed(u *state.Unit) bool {
	return u != nil && (derived.Of(u) == g.assumed.Actor || derived.Of(u) == g.assumed.Target)
}

func (g specialisedGame) PlaceOf(n *model.Node) *lower.Place {
	if n.Op == model.GameState {
		kept := g.Stats.KeptByGame(n.Global())
		return &lower.Place{Slot: kept.Slot, Kept: kept}
	}
	if n.Op == model.Call {
		return g.placeOfCall(n)
	}
	member := n.Member()
	if stat, isStat := n.Kids[len(n.Kids)-1].Value.Thing().(*model.Stat); isStat && n.Op == model.Index {
		member = stat.Member
	}
	if member == nil {
		return nil
	}
	owner := n.Kids[0].Value
	if owner == model.Game.Value && member.State == nil && member.Property == model.PropTurn {
		return &lower.Place{Slot: &g.Fight.Turn}
	}
	u, h := state.AsUnit(owner), state.AsHeld(owner)
	isAssumedCopy := h != nil && g.isAssumed(h.Holder) && derived.Of(h.Holder).Holds(h)
	if !g.isAssumed(u) && !isAssumedCopy {
		return nil
	}
	kept, isKept := g.findKept(owner, member)
	switch {
	case isKept && kept.Slot.Value != state.Unset:
		return &lower.Place{Slot: kept.Slot, Kept: kept}
	case !isKept && u != nil && member.Stat != nil:
		return &lower.Place{Cell: derived.Of(u).Stats[member.Stat.ID]}
	}
	return nil
}

// placeOfCall returns the cell of a call of foes or allies, and nil for any other.
func (g specialisedGame) placeOfCall(n *model.Node) *lower.Place {
	if !n.Calls(model.FnFoes) && !n.Calls(model.FnAllies) {
		return nil
	}
	u := state.AsUnit(n.Kids[0].Value)
	if !g.isAssumed(u) {
		return nil
	}
	return &lower.Place{Cell: g.Units.Others(u, n.Calls(model.FnAllies))}
}

func (g specialisedGame) RulesAt(point *model.Point) ([]derived.Attachment, bool) {
	if g.Profiles.Roles[point.ID]&model.AsBystander != 0 {
		return nil, false
	}
	start := len(g.Pending)
	rules := slices.Clone(g.Gather(point, g.run))
	g.Pending = g.Pending[:start]
	return rules, true
}

func (specialisedGame) IsCached(define *model.Define) bool {
	return define.Body.Body.Effects == 0 && eval.IsWorthRemembering(define)
}
