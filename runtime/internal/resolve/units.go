package resolve

import (
	"fmt"
	"slices"

	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/limit"
	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime/internal/bind"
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

// Unit returns the one being that a sheet names.
func (m *Machine) Unit(sheet *bind.Sheet) *state.Unit {
	if u := m.Named[sheet.ID]; u != nil {
		return u
	}
	// It is made only now, but as it would have been at the start of the game.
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
func (m *Machine) buy(u *state.Unit, sheet *bind.Sheet, lasting bool) value.Value {
	var copies []value.Value
	for _, entries := range [][]*bind.Entry{sheet.Of.Entries, sheet.Entries} {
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
	add := func(entries []*bind.Entry, granter *state.Held) {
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
		if spec := h.Trait.Specs[bind.ActiveSpec]; spec.Pos.Known() {
			if spec.Default == nil || spec.Default.Body.Op != bind.Const || spec.Kind == bind.Option {
				m.refit(u)
			}
			if !m.Truth(m.HeldBase(h, bind.ActiveSpec), spec.Pos) {
				m.Set(&h.Slots[state.HeldOff], value.Bool(true))
			}
		}
		m.switchOffAtFirst(u, h.Slots[state.HeldInside].Items())
	}
}

// Build returns a fresh unit. given is pairs of a stat and its value; name may be none.
func (m *Machine) Build(sheet *bind.Sheet, name value.Value, given []value.Value, pos diag.Pos) *state.Unit {
	m.allow(bind.Changes, pos)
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

// Enlist puts a unit on a side of the fight, among others who are there already. A name that is taken gets a number.
func (m *Machine) Enlist(u *state.Unit, side value.Value, others []value.Value, pos diag.Pos) {
	if len(others) >= m.Meter.Limits.Units {
		m.Fail(pos, limit.Exceeded(m.Meter.Limits.Units, "units in a scene"))
	}
	m.Set(&u.Slots[state.UnitSide], side)
	if u.IsNamed {
		return
	}
	taken := make(map[string]bool, len(others))
	for _, other := range others {
		taken[state.AsUnit(other).Name()] = true
	}
	m.checkAt(pos, m.Meter.Spend(len(others)))
	for name, number := u.Name(), 2; taken[u.Name()]; number++ {
		if numbered := fmt.Sprintf("%s %d", name, number); !taken[numbered] {
			m.Set(&u.Slots[state.UnitName], value.Text(numbered))
		}
	}
}

func units(m *Machine, c Call) value.Value {
	var noun *bind.Noun
	if len(c.Args) > 0 {
		noun = As[*bind.Noun](m, c.Args[0], "noun of units", c.Pos)
	}
	var found []value.Value
	for _, sheet := range m.Rules.Sheets {
		if noun == nil || sheet.Of.Is(noun) {
			found = append(found, m.Unit(sheet).Value)
		}
	}
	for _, v := range m.Fight.Units.Items() {
		if u := state.AsUnit(v); !u.IsNamed && u.InScene() && (noun == nil || u.Sheet().Of.Is(noun)) {
			found = append(found, v)
		}
	}
	m.touched = true
	return m.newList(found, c.Pos)
}

// Scene returns the units of the fight, dismissed ones too. Outside a fight, it is those of the actions under way.
func (m *Machine) Scene() []value.Value {
	if m.Fighting() {
		return m.Fight.Units.Items()
	}
	var scene []value.Value
	for r := m.run; r != nil; r = r.outer {
		for _, u := range []*state.Unit{r.target, r.actor} {
			if u != nil {
				scene = slices.Insert(slices.DeleteFunc(scene, func(v value.Value) bool { return v == u.Value }), 0, u.Value)
			}
		}
	}
	return scene
}

// Order returns the turns of this round, taken or not.
func (m *Machine) Order() []value.Value {
	var order []value.Value
	for _, slot := range m.Fight.Queue {
		if slot.Value.IsNone() {
			break
		}
		order = append(order, slot.Value)
	}
	return order
}

// IsOut reports whether a unit's out stat is true.
func (m *Machine) IsOut(u *state.Unit) bool {
	out, o := m.Rules.Out, outfitOf(u)
	if out == nil {
		return false
	}
	if entry := &o.stats[out.ID]; out.Slot < 0 && entry.Holds(m.Version) && entry.Value.Kind() == value.KindBool && !m.caching {
		return entry.Value == value.Bool(true)
	}
	return o.specs[out.ID] != nil && m.Truth(quietly(m, func() value.Value { return m.Stat(u, out, &out.Pos) }), out.Pos)
}

func (m *Machine) side(name value.Value) value.Value {
	m.touched = true
	return value.List(slices.DeleteFunc(slices.Clone(m.Fight.Units.Items()), func(v value.Value) bool {
		u := state.AsUnit(v)
		return !u.InScene() || !value.Equal(u.Slots[state.UnitSide].Value, name)
	})...)
}

// sideOf returns a unit's side. Outside a fight, the targets of the first action to have one are against its actor.
func (m *Machine) sideOf(u *state.Unit) value.Value {
	if m.Fighting() {
		return u.Slots[state.UnitSide].Value
	}
	var first *run
	for r := m.run; r != nil; r = r.outer {
		if r.actor != nil && r.target != nil {
			first = r
		}
	}
	return value.Bool(first == nil || first.actor == u)
}

func foes(m *Machine, c Call) value.Value {
	u := m.AsUnit(c.Args[0], c.Pos)
	return m.others(u, false, &u.LastFoes, c.Pos)
}

func allies(m *Machine, c Call) value.Value {
	u := m.AsUnit(c.Args[0], c.Pos)
	return m.others(u, true, &u.LastAllies, c.Pos)
}

func (m *Machine) others(u *state.Unit, sameSide bool, last *value.Value, pos diag.Pos) value.Value {
	m.touched = true
	scene, side, start := m.Scene(), m.sideOf(u), len(m.gathered)
	m.checkAt(pos, m.Meter.Spend(len(scene)/2))
	for _, v := range scene {
		if other := state.AsUnit(v); other != u && !other.Slots[state.UnitAway].True() && (m.sideOf(other) == side) == sameSide && !m.IsOut(other) {
			m.gathered = append(m.gathered, v)
		}
	}
	return m.takeList(start, last, pos)
}

// SideNamed returns the one value that stands for a side in this game, so that sides compare as quickly as numbers.
func (m *Machine) SideNamed(name value.Value) value.Value {
	if m.sides == nil {
		m.sides = map[string]value.Value{}
	}
	text := name.Filled()
	if m.sides[text].IsNone() {
		m.sides[text] = value.Text(text)
	}
	return m.sides[text]
}

func (m *Machine) changeSide(u *state.Unit, side value.Value, pos diag.Pos) {
	m.allow(bind.Changes, pos)
	if !u.InScene() {
		m.failf(pos, diag.Range, "%s is in no fight, and so has no side to change", u.Name())
	}
	if side.Filled() == "" {
		m.Fail(pos, side.Mismatch("the name of a side"))
	}
	m.Set(&u.Slots[state.UnitSide], m.SideNamed(side))
	m.note(u.Name() + " is now on the side " + side.Filled())
	m.Changed()
}
