package resolve

import (
	"context"
	"slices"

	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime/internal/model"
	"github.com/cowl-lang/cowl/runtime/internal/odds"
	"github.com/cowl-lang/cowl/runtime/internal/state"
)

// startStates gives the game's states their first values, before anything else.
func (m *Machine) startStates() {
	mark := m.Mark()
	for _, global := range m.Rules.States {
		m.GameState(global)
	}
	m.Forget(mark)
	m.firstStates = append([]state.Slot{}, m.States...)
}

// makeEagerUnits makes the named units that must follow every change from the start. They do not use up the
// budget of the evaluation that happens to be first.
func (m *Machine) makeEagerUnits(ctx context.Context) {
	for _, sheet := range m.Rules.EagerSheets {
		fault := m.Try(func() { m.Unit(sheet) }) // it comes again when the unit is needed
		if fault != nil && fault.Code == diag.Canceled {
			m.Fail(sheet.Pos, fault)
		}
	}
	if len(m.Rules.EagerSheets) > 0 {
		m.Meter.Start(ctx)
	}
	m.hasEagerUnits = true
}

// Unit returns the one being that a sheet names.
func (m *Machine) Unit(sheet *model.Sheet) *state.Unit {
	if u := m.Named[sheet.ID]; u != nil {
		return u
	}
	// It is made only now, but as it would have been at the start of the game.
	m.allow(model.Opaque, sheet.Pos)
	mark := m.Mark()
	for i, first := range m.firstStates {
		m.Set(&m.States[i], first.Value)
	}
	u := m.NewUnit(m.Rules, sheet, true)
	m.Named[sheet.ID] = u
	fault := m.Try(func() { m.permanently(func() { m.dress(u) }) })
	if m.Rollback(mark); fault != nil {
		m.Named[sheet.ID], m.watched = nil, slices.DeleteFunc(m.watched, func(other *state.Unit) bool { return other == u })
		m.Fail(sheet.Pos, fault)
	}
	return u
}

// permanently runs code that writes only to what it makes. An undo leaves those as they were made.
func (m *Machine) permanently(create func()) {
	mark, saved, explorer, recorder := m.Mark(), m.registers, m.Explorer, m.Trace
	m.building, m.caching, m.code, m.Explorer, m.Trace = true, false, m.plain, nil, nil
	m.pricing = notPricing
	create()
	m.Forget(mark)
	m.registers, m.Explorer, m.Trace = saved, explorer, recorder
}

// made is permanently for something that play makes, which must be the same one each time that odds replay a path.
func made[T any](m *Machine, create func() T) T {
	once := func() (thing T) {
		m.permanently(func() { thing = create() })
		return thing
	}
	if m.Explorer != nil {
		return odds.Remember(m.Explorer, once)
	}
	return once()
}

func (m *Machine) dress(u *state.Unit) {
	bought := m.buy(u, u.Sheet(), u.IsNamed)
	m.Set(&u.Slots[state.UnitBought], bought)
	m.Set(&u.Slots[state.UnitHeld], bought)
	m.switchOffAtFirst(u, u.Slots[state.UnitHeld].Items())
	m.Redress(u)
}

// buy returns the held copies that come with a sheet.
func (m *Machine) buy(u *state.Unit, sheet *model.Sheet, lasting bool) value.Value {
	var copies []value.Value
	for _, entries := range [][]*model.Entry{sheet.Of.Entries, sheet.Entries} {
		for _, entry := range entries {
			copies = append(copies, m.newCopy(&state.Held{Trait: entry.Trait, Entry: entry, Holder: u}, lasting).Value)
		}
	}
	return value.List(copies...)
}

// newCopy gives a held copy its slots, and makes the copies inside it: its entry's, then its trait's grants.
func (m *Machine) newCopy(h *state.Held, lasting bool) *state.Held {
	const bytesPerCopy = 1024
	m.Check(m.Meter.Take(bytesPerCopy))
	m.NewHeld(h, lasting)
	var inside []value.Value
	add := func(entries []*model.Entry, granter *state.Held) {
		for _, entry := range entries {
			inner := &state.Held{Trait: entry.Trait, Entry: entry, Holder: h.Holder, Parent: h, Granter: granter}
			inside = append(inside, m.newCopy(inner, lasting).Value)
		}
	}
	if h.Entry != nil {
		add(h.Entry.Inside, h.Granter)
	}
	if add(h.Trait.Entries, h); inside != nil {
		h.Slots[state.HeldInside].Value = value.List(inside...)
	}
	return h
}

// switchOffAtFirst switches off the new copies, and those inside them, whose trait says active = false.
func (m *Machine) switchOffAtFirst(u *state.Unit, copies []value.Value) {
	for _, v := range copies {
		h := state.AsHeld(v)
		if spec := h.Trait.Specs[model.ActiveSpec]; spec.Pos.Known() {
			if spec.Default == nil || spec.Default.Body.Op != model.Const || spec.Kind == model.Option {
				m.refit(u, nil)
			}
			if !m.Truth(m.HeldBase(h, model.ActiveSpec), spec.Pos) {
				m.Set(&h.Slots[state.HeldOff], value.Bool(true))
			}
		}
		m.switchOffAtFirst(u, h.Slots[state.HeldInside].Items())
	}
}

// Build returns a fresh unit. given is pairs of a stat and its value; name may be none.
func (m *Machine) Build(sheet *model.Sheet, name value.Value, given []value.Value, pos diag.Pos) *state.Unit {
	m.allow(model.Changes, pos)
	const bytesPerUnit, bytesPerItem = 2048, 16
	m.checkAt(pos, m.Meter.Take(bytesPerUnit+bytesPerItem*len(m.Fresh.Items())))
	u := made(m, func() *state.Unit {
		u := m.NewUnit(m.Rules, sheet, false)
		u.Slots[state.UnitName].Value, u.Slots[state.UnitGiven].Value = name, value.List(given...)
		m.dress(u)
		return u
	})
	m.Append(&m.Fresh, u.Value)
	return u
}

// Twin returns a fresh unit from the same sheet and values as u.
func (m *Machine) Twin(u *state.Unit, pos diag.Pos) *state.Unit {
	return m.Build(u.Sheet(), value.Value{}, u.Slots[state.UnitGiven].Items(), pos)
}
