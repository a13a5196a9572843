package resolve

import (
	"slices"

	"github.com/cowl-lang/cowl/lang"
	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime/internal/model"
	"github.com/cowl-lang/cowl/runtime/internal/state"
)

// holderOf returns the unit that v is or, if v is a held copy, that copy and its unit. None holds nothing.
func (m *Machine) holderOf(v value.Value, pos diag.Pos) (*state.Unit, *state.Held) {
	switch thing := v.Thing().(type) {
	case *state.Unit:
		return thing, nil
	case *state.Held:
		return thing.Holder, thing
	}
	if v.IsNone() {
		return nil, nil
	}
	return m.AsUnit(v, pos), nil
}

// copiesOf returns a unit's copies, or those directly inside one of them, that count as trait; nil stands for any.
func (m *Machine) copiesOf(u *state.Unit, within *state.Held, trait *model.Trait, visit func(*state.Held)) {
	if u == nil {
		return
	}
	m.sawUnit(u)
	for _, h := range m.copiesSeen(u) {
		if (within == nil || h.Parent == within) && (trait == nil || h.Trait.Is(trait)) {
			visit(h)
		}
	}
}

// best returns the highest copy that is on or, failing that, the highest that is off, or nil.
func (m *Machine) best(u *state.Unit, within *state.Held, trait *model.Trait) (best *state.Held) {
	m.copiesOf(u, within, trait, func(h *state.Held) {
		if best == nil || m.countsAsOn(h) && !m.countsAsOn(best) {
			best = h
		} else if m.countsAsOn(h) == m.countsAsOn(best) {
			order, err := value.Compare(m.HeldValue(h, model.LevelSpec), m.HeldValue(best, model.LevelSpec))
			if m.Check(err); order > 0 {
				best = h
			}
		}
	})
	return best
}

func (m *Machine) bestFor(c Call) *state.Held {
	u, within := m.holderOf(c.Args[0], c.Pos)
	return m.best(u, within, m.asTrait(c.Args[1], c.Pos))
}

func held(m *Machine, c Call) value.Value { return m.bestFor(c).OrNone() }

func has(m *Machine, c Call) value.Value {
	h := m.bestFor(c)
	return value.Bool(h != nil && m.countsAsOn(h))
}

func level(m *Machine, c Call) value.Value {
	if h := m.bestFor(c); h != nil && m.countsAsOn(h) {
		return m.HeldValue(h, model.LevelSpec)
	}
	return value.Int(0)
}

func traits(m *Machine, c Call) value.Value {
	var found []value.Value
	if noun, ok := c.Args[0].Thing().(*model.Trait); ok && len(c.Args) == 1 {
		for _, trait := range m.Rules.Traits {
			if trait.Is(noun) {
				found = append(found, trait.Value)
			}
		}
		return m.newList(found, c.Pos)
	}
	var trait *model.Trait
	if len(c.Args) > 1 {
		trait = m.asTrait(c.Args[1], c.Pos)
	}
	u, within := m.holderOf(c.Args[0], c.Pos)
	m.copiesOf(u, within, trait, func(h *state.Held) { found = append(found, h.Value) })
	return m.newList(found, c.Pos)
}

// The parameters of apply.
const (
	applyHolder = iota
	applyTrait
	applyEnds
	applyRounds
	applySource
)

func apply(m *Machine, c Call) value.Value {
	u, parent := m.holderOf(c.Args[applyHolder], c.Pos)
	trait, original := m.asTrait(c.Args[applyTrait], c.Pos), state.AsHeld(c.Args[applyTrait])
	switch {
	case u == nil:
		m.Fail(c.Pos, c.Args[applyHolder].Mismatch("a unit"))
	case trait.Dropped:
		m.Fail(c.Pos, m.Rules.Program.Missing(lang.NameFrom(c.Pos, trait.Name()), trait.Noun))
	case trait.Of == nil:
		m.failf(c.Pos, diag.Type, "%s is a noun, and only one thing of a noun can be applied", trait.Name())
	case trait.Owner != nil && (parent == nil || !slices.Contains(parent.Trait.Facets, trait)):
		m.failf(c.Pos, diag.Type, "the facet %s fits only %s", trait.Name(), trait.Owner.Name())
	}
	h := m.appliedAlready(u, parent, trait)
	isNew := h == nil
	if isNew {
		h = m.Attach(u, parent, trait, original)
	} else if original != nil {
		m.copyOptions(original, h)
	}
	for _, named := range c.Named {
		index, fault := trait.Settable(named.Name, true)
		if fault != nil {
			m.Fail(c.Pos, fault)
		}
		m.Set(h.Own(trait.Specs[index].Slot), named.Value)
	}
	source := c.Arg(applySource)
	if source.IsNone() {
		source = c.source().OrNone()
	}
	m.Set(&h.Slots[state.HeldSource], source)
	m.setEnd(h, c.Arg(applyEnds), c.Arg(applyRounds), c.Pos)
	if isNew {
		m.switchOffAtFirst(u, []value.Value{h.Value})
	}
	if m.Trace != nil {
		m.note(u.Name() + " gains " + trait.Name())
	}
	m.Redress(u)
	if m.checkApplied(h, c.Pos); isNew {
		m.tell(h, model.Applied)
	}
	return h.Value
}

// appliedAlready returns the copy that applying a trait again would refresh, or nil.
func (m *Machine) appliedAlready(u *state.Unit, parent *state.Held, trait *model.Trait) *state.Held {
	for _, h := range outfitOf(u).copies {
		if h.Trait == trait && h.Entry == nil && h.Parent == parent {
			if m.Truth(m.HeldValue(h, model.StacksSpec), trait.Pos) {
				return nil
			}
			return h
		}
	}
	return nil
}

func (m *Machine) checkApplied(h *state.Held, pos diag.Pos) {
	for index, spec := range h.Trait.Specs {
		if spec.Kind == model.Option && spec.Default == nil {
			if _, _, isGiven := m.HeldGiven(h, index); !isGiven {
				m.Fail(pos, diag.New(pos, diag.Arguments, "%s needs a value for %s", h.Name(), spec.Name).WithFix("add %s = … to the apply", spec.Name))
			}
		}
	}
}

// Attach adds a new copy of a trait to a unit, or inside one of its copies. With an original, it has that one's options,
// facets and parts. The unit must be redressed afterwards.
func (m *Machine) Attach(u *state.Unit, parent *state.Held, trait *model.Trait, original *state.Held) *state.Held {
	h := m.unusedCopy(u, parent, trait)
	m.Append(placeOf(h), h.Value)
	if original == nil {
		return h
	}
	m.copyOptions(original, h)
	for inner := range original.Inside {
		if inner.Entry == nil || !inner.Entry.Granted {
			m.Attach(u, h, inner.Trait, inner)
		}
	}
	return h
}

func (m *Machine) copyOptions(from, to *state.Held) {
	for index, spec := range from.Trait.Specs {
		if v, _, isGiven := m.HeldGiven(from, index); isGiven {
			m.Set(to.Own(spec.Slot), v)
		}
	}
}

// placeOf returns the slot whose list has h.
func placeOf(h *state.Held) *state.Slot {
	switch {
	case h.Mark != state.NoMark:
		return &h.Holder.Slots[state.UnitMarks]
	case h.Parent != nil:
		return &h.Parent.Slots[state.HeldInside]
	}
	return &h.Holder.Slots[state.UnitHeld]
}

func (m *Machine) setEnd(h *state.Held, ends, rounds value.Value, pos diag.Pos) {
	if anchor := state.AsHeld(ends); anchor != nil {
		if anchor.Slots[state.HeldGone].True() {
			m.failf(pos, diag.Range, "%s has ended already, so nothing can end with it", anchor.Name())
		}
		if h.Slots[state.HeldEnds].Value != ends {
			m.Append(&anchor.Slots[state.HeldDependants], h.Value)
		}
	} else if !ends.IsNone() {
		ends = m.asEvent(ends, pos).Value
	}
	if !rounds.IsNone() && m.whole(rounds, pos) < 1 {
		m.failf(pos, diag.Range, "something must last at least 1 round, not %s", rounds)
	}
	m.Set(&h.Slots[state.HeldEnds], ends)
	m.Set(&h.Slots[state.HeldRounds], rounds)
	m.Set(&h.Slots[state.HeldDue], value.Value{})
}

// tell runs one copy's handlers for its being applied or removed, and those of the copies inside it.
func (m *Machine) tell(h *state.Held, event int) {
	for _, rule := range h.Trait.Rules {
		if rule.Kind == model.On && rule.Event == event {
			m.fire(&attachment{rule, h.Holder, h}, nil)
		}
	}
	for inner := range h.Inside {
		if outfitOf(h.Holder).isOnByItself(inner) {
			m.tell(inner, event)
		}
	}
}

// chosen returns the copies that the arguments of remove, activate or deactivate mean.
func (m *Machine) chosen(c Call) (copies []*state.Held) {
	if len(c.Args) > 1 {
		u, within := m.holderOf(c.Args[0], c.Pos)
		m.copiesOf(u, within, m.asTrait(c.Args[1], c.Pos), func(h *state.Held) { copies = append(copies, h) })
		return copies
	}
	list, isList := c.Args[0].AsList()
	if !isList {
		list = c.Args
	}
	for _, v := range list {
		h := state.AsHeld(v)
		if h == nil || h.Holder == nil {
			m.Fail(c.Pos, v.Mismatch("a held copy").WithFix("give the unit and the trait, like remove(target, Name)"))
		}
		copies = append(copies, h)
	}
	return copies
}

func remove(m *Machine, c Call) value.Value {
	for _, h := range m.chosen(c) {
		m.end(h)
	}
	return value.Value{}
}

// Detach takes a copy from its unit, with none of what follows from that.
func (m *Machine) Detach(h *state.Held) {
	if m.Set(&h.Slots[state.HeldGone], value.Bool(true)); h.Entry == nil || h.Parent == nil {
		m.Remove(placeOf(h), h.Value)
	}
}

// end removes a copy or a mark, and all that ends with it.
func (m *Machine) end(h *state.Held) {
	if h.Slots[state.HeldGone].True() {
		return
	}
	m.nest(&m.where) // a chain of copies that end together counts as calls
	wasOn := IsOn(h)
	m.Detach(h)
	if h.Mark != state.NoMark {
		m.unmark(h)
	} else {
		if m.Trace != nil {
			m.note(h.Holder.Name() + " loses " + h.Name())
		}
		if m.Redress(h.Holder); wasOn {
			m.tell(h, model.Removed)
		}
	}
	m.endDependants(h)
	m.leave()
}

func (m *Machine) endDependants(h *state.Held) {
	for _, v := range h.Slots[state.HeldDependants].Items() {
		if dependant := state.AsHeld(v); dependant.Slots[state.HeldEnds].Value == h.Value {
			m.end(dependant)
		}
	}
	for inner := range h.Inside {
		m.endDependants(inner)
	}
}

func switchTo(on bool) Builtin {
	return func(m *Machine, c Call) value.Value {
		off, word := value.Bool(true), " off"
		if on {
			off, word = value.Value{}, " on"
		}
		for _, h := range m.chosen(c) {
			if slot := &h.Slots[state.HeldOff]; slot.Value != off {
				if m.Set(slot, off); m.Trace != nil {
					m.note(h.Holder.Name() + " switches " + h.Name() + word)
				}
				m.Redress(h.Holder)
			}
		}
		return value.Value{}
	}
}
