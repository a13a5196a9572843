package resolve

import (
	"slices"

	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime/internal/dealing"
	"github.com/cowl-lang/cowl/runtime/internal/eval"
	"github.com/cowl-lang/cowl/runtime/internal/memo"
	"github.com/cowl-lang/cowl/runtime/internal/model"
	"github.com/cowl-lang/cowl/runtime/internal/state"
	"github.com/cowl-lang/cowl/stdlib/card"
)

// member returns owner.member.
func (r *Resolver) member(owner value.Value, member *model.Member, pos *diag.Pos) value.Value {
	if shape, values, ok := owner.AsRecord(); ok {
		if i := member.IndexIn(*shape); i >= 0 {
			return values[i]
		}
		if member.Property == model.PropVia {
			return value.Value{} // of an action that was taken through nothing
		}
		return r.lacks(owner, member, shape.Names(), pos)
	}
	switch thing := r.thingNamed(owner, *pos).Thing().(type) {
	case *state.Unit:
		return r.ofUnit(thing, member, pos)
	case *state.Held:
		return r.ofCopy(thing, member, member.IndexIn(thing.Trait.Shape), pos)
	case *move:
		return r.ofMove(thing, member, member.IndexIn(*thing.action.Shape), pos)
	case view:
		return r.ofView(thing, member, pos)
	case card.Card:
		return r.ofCard(thing, member, pos)
	case *model.Heading:
		return r.ofGame(member, pos)
	case model.Declared:
		return r.ofDeclared(thing, member, pos)
	}
	return r.lacks(owner, member, nil, pos)
}

// lacks fails, since an owner has no such member. names are those that it has.
func (r *Resolver) lacks(owner value.Value, member *model.Member, names []string, pos *diag.Pos) value.Value {
	fault := diag.New(*pos, diag.Type, "this is %s, which has no .%s", owner.Describe(), member.Name)
	if owner.IsNone() {
		fault.WithFix("check first that it is something: x != none")
	}
	r.Fail(*pos, fault.Suggest(member.Name.String(), slices.Values(names)))
	return value.Value{}
}

// A view is unit.base or unit.full, or the same of a held copy.
type view struct {
	owner  value.Value
	isBase bool
}

func (v view) Name() string {
	if v.isBase {
		return v.owner.String() + ".base"
	}
	return v.owner.String() + ".full"
}

func (view) Sort() string           { return "a set of stats" }
func (v view) Parts() []value.Value { return []value.Value{v.owner, value.Bool(v.isBase)} }

func (r *Resolver) ofView(v view, member *model.Member, pos *diag.Pos) value.Value {
	switch owner := r.thingNamed(v.owner, *pos).Thing().(type) {
	case *state.Unit:
		if member.Stat != nil && v.isBase {
			return r.Stats.Base(owner, member.Stat, *pos)
		} else if member.Stat != nil {
			return r.Stats.Full(owner, member.Stat, pos)
		}
	case *state.Held:
		if index := member.IndexIn(owner.Trait.Shape); index >= 0 && v.isBase {
			return r.Stats.BaseValue(owner, index)
		} else if index >= 0 {
			return r.Stats.FullValue(owner, index)
		}
	}
	return r.lacks(v.owner, member, nil, pos)
}

func (r *Resolver) ofUnit(u *state.Unit, member *model.Member, pos *diag.Pos) value.Value {
	if stat := member.Stat; stat != nil && (r.Stats.SheetOf(u).Of.Specs[stat.ID] != nil || !member.Property.Is(model.OfUnit)) {
		return r.Stats.Stat(u, stat, pos)
	}
	switch member.Property {
	case model.PropNoun:
		return r.ProfileOf(u).Sheet.Of.Value
	case model.PropSheet:
		return r.Units.Unit(r.ProfileOf(u).Sheet).Value
	case model.PropBase, model.PropFull:
		return value.Of(view{u.Value, member.Property == model.PropBase})
	case model.PropSpent:
		return r.Stats.Spent(u)
	case model.PropProblems:
		var messages []value.Value
		for _, problem := range r.Stats.Problems(u) {
			messages = append(messages, value.Text(problem.Message))
		}
		return value.List(messages...)
	case model.PropName:
		r.Cache.Depend(&u.Slots[state.UnitName], &u.Profile)
		return value.Text(u.Name())
	case model.PropHolding:
		return value.Bool(r.inFight(&u.Slots[state.UnitHolding]) == value.Bool(true))
	case model.PropSide:
		return r.inFight(&u.Slots[state.UnitSide])
	case model.PropSource:
		return r.Cache.Read(&u.Slots[state.UnitSource])
	}
	return r.lacks(u.Value, member, nil, pos)
}

// inFight reads a slot that is none outside a fight, as it is to a price.
func (r *Resolver) inFight(slot *state.Slot) value.Value {
	if r.Pricing != eval.NotPricing {
		return value.Value{}
	}
	return r.Cache.Read(slot)
}

// ofCopy returns a copy's member, which is its trait's value at index, or -1.
func (r *Resolver) ofCopy(h *state.Held, member *model.Member, index int, pos *diag.Pos) value.Value {
	switch {
	case index == model.ActiveSpec:
		r.Stats.NoteCopy(h)
		return r.Stats.Active(h)
	case index == model.PriceSpec:
		return r.Stats.Price(h)
	case index >= 0:
		return r.Stats.Value(h, index)
	}
	switch member.Property {
	case model.PropName:
		return value.Text(h.Name())
	case model.PropNoun:
		return h.Trait.Of.Value
	case model.PropTrait:
		return h.Trait.Value
	case model.PropHolder:
		return h.Holder.OrNone()
	case model.PropParent:
		return h.Parent.OrNone()
	case model.PropSubtotal:
		return r.Stats.Subtotal(h, *pos)
	case model.PropBase, model.PropFull:
		return value.Of(view{h.Value, member.Property == model.PropBase})
	case model.PropFacets, model.PropParts:
		r.Stats.NoteCopy(h)
		return r.Stats.Inside(h, member.Property == model.PropFacets)
	case model.PropSource:
		return r.Cache.Read(&h.Slots[state.HeldSource])
	case model.PropRounds:
		return r.Cache.Read(&h.Slots[state.HeldRounds])
	case model.PropEnds:
		return r.Cache.Read(&h.Slots[state.HeldEnds])
	}
	return r.lacks(h.Value, member, h.Trait.Shape.Names(), pos)
}

func (r *Resolver) ofCard(c card.Card, member *model.Member, pos *diag.Pos) value.Value {
	switch member.Property {
	case model.PropRank:
		return c.Rank()
	case model.PropSuit:
		return c.Suit()
	case model.PropColor:
		return c.Color()
	case model.PropJoker:
		return value.Bool(c.Joker())
	case model.PropName:
		return value.Text(c.Name())
	}
	return r.lacks(c.Value(), member, model.PropertyNames(model.OfCard), pos)
}

func (r *Resolver) ofDeclared(thing model.Declared, member *model.Member, pos *diag.Pos) value.Value {
	switch thing := thing.(type) {
	case *model.Trait:
		if thing.Of != nil {
			return r.member(r.Stats.LookAt(thing).Value, member, pos)
		}
	case *model.Scene:
		if i := member.IndexIn(thing.Shape); i >= 0 {
			return r.Stats.Unowned(thing.Specs[i])
		}
	case *model.Deck:
		if member.Property == model.PropLeft {
			return value.Int(dealing.CardsLeft(r.Thread, thing, *pos))
		}
	case *model.Table:
		if member.Property == model.PropLeft {
			return value.Int(dealing.RowsLeft(r.Thread, thing, *pos))
		}
	}
	// In Lua, noun.Name is worked out as it runs.
	if found := r.Rules.Lookup(member.Spelling, model.OfNoun(thing.Name())); len(found) == 1 {
		return r.valueOf(found[0])
	}
	switch member.Property {
	case model.PropName:
		return value.Text(thing.Name())
	case model.PropAbout:
		return value.Text(thing.Header().About)
	}
	return r.lacks(thing.Header().Value, member, nil, pos)
}

func (r *Resolver) ofGame(member *model.Member, pos *diag.Pos) value.Value {
	if member.State != nil {
		return r.Stats.GameState(member.State)
	}
	isPricing := r.Pricing != eval.NotPricing
	switch member.Property {
	case model.PropRound:
		if isPricing {
			return value.Int(0)
		}
		return r.RoundNumber()
	case model.PropScene:
		return r.inFight(&r.Fight.Scene)
	case model.PropTurn:
		r.noteTickRead()
		return r.inFight(&r.Fight.Turn)
	case model.PropOrder:
		r.noteTickRead()
		return r.Operate(model.Plus, r.inFight(&r.Fight.Queue), value.List(), pos)
	case model.PropUnits:
		if isPricing {
			return value.List()
		}
		return r.Units.Present()
	}
	return r.lacks(model.Game.Value, member, nil, pos)
}

// noteTickRead makes every step of a fight a new version of the state, once something that is cached has looked at one.
func (r *Resolver) noteTickRead() { r.TicksMatter = r.TicksMatter || r.Cache.IsComputing() }

// RoundNumber returns game.round. The odds of a fight must know of every read, even by a value that is cached.
// So such a value depends on a cell that is computed afresh after any change.
func (r *Resolver) RoundNumber() value.Value {
	if r.round == nil {
		r.round = memo.NewCell(nil, func() value.Value {
			r.Cache.Untracked()
			r.noteTickRead()
			r.roundReads++
			if r.Explorer != nil {
				r.Explorer.RoundRead = true
			}
			if !r.Fighting() {
				return value.Int(0)
			}
			return value.Int(r.Fight.Round.Int())
		})
	}
	if r.Cache.IsRecording() {
		return r.Cache.Get(r.round)
	}
	return r.round.Compute()
}
