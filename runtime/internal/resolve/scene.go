package resolve

import (
	"fmt"
	"slices"

	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/limit"
	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime/internal/model"
	"github.com/cowl-lang/cowl/runtime/internal/state"
)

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
			m.Redress(u) // what it has worked out may have its name in it
		}
	}
}

func units(m *Machine, c Call) value.Value {
	var noun *model.Noun
	if len(c.Args) > 0 {
		noun = As[*model.Noun](m, c.Args[0], "noun of units", c.Pos)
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

// present returns the units of the scene that have not been dismissed.
func (m *Machine) present() value.Value {
	m.touched = true
	isAway := func(v value.Value) bool { return state.AsUnit(v).Slots[state.UnitAway].True() }
	if m.Fighting() && !slices.ContainsFunc(m.Fight.Units.Items(), isAway) {
		return m.Fight.Units.Value
	}
	return value.List(slices.DeleteFunc(slices.Clone(m.Scene()), isAway)...)
}

func (m *Machine) changeSide(u *state.Unit, side value.Value, pos diag.Pos) {
	m.allow(model.Changes, pos)
	if !u.InScene() {
		m.failf(pos, diag.Range, "%s is in no fight, and so has no side to change", u.Name())
	}
	if side.Filled() == "" {
		m.Fail(pos, side.Mismatch("the name of a side"))
	}
	m.Set(&u.Slots[state.UnitSide], m.Intern(side))
	m.note(u.Name() + " is now on the side " + side.Filled())
	m.Changed()
}
