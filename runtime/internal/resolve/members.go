package resolve

import (
	"slices"

	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime/internal/model"
	"github.com/cowl-lang/cowl/runtime/internal/state"
	"github.com/cowl-lang/cowl/stdlib/card"
)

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

// Get returns owner.member.
func (m *Machine) Get(owner value.Value, member *model.Member, pos diag.Pos) value.Value {
	if shape, values, ok := owner.AsRecord(); ok {
		i := member.IndexIn(*shape)
		if i < 0 && member.Property != model.PropVia {
			m.lacks(owner, member, shape.Names(), pos)
		} else if i >= 0 {
			return values[i]
		}
		return value.Value{}
	}
	switch thing := m.resolved(owner, pos).Thing().(type) {
	case *state.Unit:
		return m.ofUnit(thing, member, pos)
	case *state.Held:
		return m.ofHeld(thing, member, member.IndexIn(thing.Trait.Shape), pos)
	case *move:
		return m.ofMove(thing, member, member.IndexIn(*thing.action.Shape), new(pos))
	case view:
		return m.viewed(thing, member, pos)
	case card.Card:
		return m.ofCard(thing, member, pos)
	case model.Declared:
		return m.ofDeclared(thing, member, pos)
	}
	m.lacks(owner, member, nil, pos)
	return value.Value{}
}

func (m *Machine) lacks(owner value.Value, member *model.Member, names []string, pos diag.Pos) {
	fault := diag.New(pos, diag.Type, "this is %s, which has no .%s", owner.Describe(), member.Name)
	if owner.IsNone() {
		fault.WithFix("check first that it is something: x != none")
	}
	m.Fail(pos, fault.Suggest(member.Name.String(), slices.Values(names)))
}

func (m *Machine) viewed(v view, member *model.Member, pos diag.Pos) value.Value {
	switch owner := m.resolved(v.owner, pos).Thing().(type) {
	case *state.Unit:
		if member.Stat != nil && v.isBase {
			return m.Base(owner, member.Stat, pos)
		} else if member.Stat != nil {
			return m.Full(owner, member.Stat, pos)
		}
	case *state.Held:
		if index := member.IndexIn(owner.Trait.Shape); index >= 0 && v.isBase {
			return m.HeldBase(owner, index)
		} else if index >= 0 {
			return m.heldFull(owner, index)
		}
	}
	m.lacks(v.owner, member, nil, pos)
	return value.Value{}
}

func (m *Machine) ofUnit(u *state.Unit, member *model.Member, pos diag.Pos) value.Value {
	m.sawUnit(u)
	if member.Stat != nil && (outfitOf(u).specs[member.Stat.ID] != nil || !member.Property.Is(model.OfUnit)) {
		return m.Stat(u, member.Stat, &pos)
	}
	switch member.Property {
	case model.PropNoun:
		return u.Sheet().Of.Value
	case model.PropBase, model.PropFull:
		return value.Of(view{u.Value, member.Property == model.PropBase})
	case model.PropSpent:
		return m.Spent(u)
	case model.PropProblems:
		var messages []value.Value
		for _, problem := range m.Problems(u) {
			messages = append(messages, value.Text(problem.Message))
		}
		return value.List(messages...)
	case model.PropSheet:
		return m.Unit(u.Sheet()).Value
	case model.PropName:
		m.saw(&u.Slots[state.UnitName])
		return value.Text(u.Name())
	case model.PropHolding:
		return value.Bool(m.pricing == notPricing && m.saw(&u.Slots[state.UnitHolding]) == value.Bool(true))
	case model.PropSide:
		if m.pricing != notPricing {
			return value.Value{}
		}
		return m.saw(&u.Slots[state.UnitSide])
	case model.PropSource:
		return m.saw(&u.Slots[state.UnitSource])
	}
	m.lacks(u.Value, member, nil, pos)
	return value.Value{}
}

var heldSlots = map[model.Property]int{model.PropSource: state.HeldSource, model.PropRounds: state.HeldRounds, model.PropEnds: state.HeldEnds}

// ofHeld returns a copy's member, which is its trait's value at index, or -1.
func (m *Machine) ofHeld(h *state.Held, member *model.Member, index int, pos diag.Pos) value.Value {
	m.sawHeld(h)
	switch {
	case index == model.ActiveSpec:
		return m.active(h)
	case index == model.PriceSpec:
		return m.Price(h)
	case index >= 0:
		return m.HeldValue(h, index)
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
		return m.subtotal(h, pos)
	case model.PropBase, model.PropFull:
		return value.Of(view{h.Value, member.Property == model.PropBase})
	case model.PropFacets, model.PropParts:
		return value.List(slices.DeleteFunc(slices.Clone(h.Slots[state.HeldInside].Items()), func(v value.Value) bool {
			inner := state.AsHeld(v)
			return !m.sees(inner) || inner.Trait.IsFacet != (member.Property == model.PropFacets) || !inner.Trait.IsFacet && inner.Entry != nil && inner.Entry.Granted
		})...)
	case model.PropSource, model.PropRounds, model.PropEnds:
		return m.saw(&h.Slots[heldSlots[member.Property]])
	}
	m.lacks(h.Value, member, h.Trait.Shape.Names(), pos)
	return value.Value{}
}

var cardProperties = map[model.Property]func(card.Card) value.Value{
	model.PropRank: card.Card.Rank, model.PropSuit: card.Card.Suit, model.PropColor: card.Card.Color,
	model.PropJoker: func(c card.Card) value.Value { return value.Bool(c.Joker()) },
	model.PropName:  func(c card.Card) value.Value { return value.Text(c.Name()) },
}

func (m *Machine) ofCard(c card.Card, member *model.Member, pos diag.Pos) value.Value {
	property := cardProperties[member.Property]
	if property == nil {
		m.lacks(c.Value(), member, model.PropertyNames(model.OfCard), pos)
	}
	return property(c)
}

func (m *Machine) ofDeclared(thing model.Declared, member *model.Member, pos diag.Pos) value.Value {
	switch thing := thing.(type) {
	case *model.Heading:
		return m.ofGame(member, pos)
	case *model.Trait:
		if thing.Of != nil {
			return m.Get(m.LookAt(thing).Value, member, pos)
		}
	case *model.Scene:
		if i := member.IndexIn(thing.Shape); i >= 0 {
			return m.boundedBy(thing.Specs[i], m.Steady(thing.Specs[i].Default, nil, nil), nil, nil)
		}
	case *model.Deck:
		if member.Property == model.PropLeft {
			return value.Int(int64(m.cardsLeft(thing, pos)))
		}
	}
	// In Lua, noun.Name is worked out as it runs.
	if found := m.Rules.Lookup(member.Spelling, model.OfNoun(thing.Name())); len(found) == 1 {
		return m.valueOf(found[0])
	}
	switch member.Property {
	case model.PropName:
		return value.Text(thing.Name())
	case model.PropAbout:
		return value.Text(thing.Header().About)
	}
	m.lacks(thing.Header().Value, member, nil, pos)
	return value.Value{}
}

// LookAt returns a copy of a trait that nobody holds, to read its values from.
func (m *Machine) LookAt(trait *model.Trait) *state.Held {
	if m.lookedAt == nil {
		m.lookedAt = map[*model.Trait]*state.Held{}
	}
	if m.lookedAt[trait] == nil {
		m.lookedAt[trait] = m.NewHeld(&state.Held{Trait: trait}, true)
	}
	return m.lookedAt[trait]
}

func (m *Machine) ofGame(member *model.Member, pos diag.Pos) value.Value {
	if member.State != nil {
		return m.GameState(member.State)
	}
	if m.pricing != notPricing {
		if v, ok := outsideAFight[member.Property]; ok {
			return v
		}
	}
	switch fight := &m.Fight; member.Property {
	case model.PropRound:
		m.roundReads++
		m.sawTick()
		m.touched = true // never cached for long, so that each read is noted
		if m.Explorer != nil {
			m.Explorer.LapRead = true
		}
		if !m.Fighting() {
			return value.Int(0)
		}
		return value.Int(fight.Round.Int())
	case model.PropScene:
		return m.saw(&fight.Scene)
	case model.PropTurn:
		m.sawTick()
		return m.saw(&fight.Turn)
	case model.PropUnits:
		return m.present()
	case model.PropOrder:
		m.sawTick()
		m.touched = true
		return value.List(m.Fight.Queue.Items()...)
	}
	m.lacks(model.Game.Value, member, nil, pos)
	return value.Value{}
}

// at returns owner[key].
func (m *Machine) at(owner, key value.Value, pos *diag.Pos) value.Value {
	switch thing := owner.Thing().(type) {
	case *state.Unit:
		if stat, ok := key.Thing().(*model.Stat); ok {
			return m.Stat(thing, stat, pos)
		}
	case *model.Table:
		return m.lookUp(thing, key, wholeRow, pos)
	}
	items, isList := owner.AsList()
	if !isList {
		return m.Get(owner, m.memberFor(key, *pos), *pos)
	}
	i := m.whole(key, *pos)
	if i < 1 || i > int64(len(items)) {
		fault := diag.New(*pos, diag.Range, "there is no item %d in a list of %d", i, len(items))
		if i < 1 {
			fault.WithFix("the first item is number 1, and last(list) is the last")
		}
		m.Fail(*pos, fault)
	}
	return items[i-1]
}

// memberFor returns the member that a stat or a text names.
func (m *Machine) memberFor(key value.Value, pos diag.Pos) *model.Member {
	if stat, ok := key.Thing().(*model.Stat); ok {
		return stat.Member
	}
	if key.Kind() != value.KindText {
		m.Fail(pos, key.Mismatch("a stat or a name"))
	}
	name := m.Rules.NameIn(key)
	if m.members[name] == nil {
		const mostKept = 4096
		if m.members == nil || len(m.members) > mostKept {
			m.members = map[string]*model.Member{}
		}
		m.members[name] = m.Rules.Member(name)
	}
	return m.members[name]
}
