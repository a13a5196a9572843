package resolve

import (
	"slices"

	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime/internal/model"
	"github.com/cowl-lang/cowl/runtime/internal/state"
)

// Summoning, dismissing and becoming each leave a mark on the unit, which ends as a held copy does and then undoes them.

// AddMark gives a unit a mark. The unit must be redressed afterwards.
func (m *Machine) AddMark(u *state.Unit, kind state.Mark) *state.Held {
	h := made(m, func() *state.Held { return m.NewHeld(&state.Held{Mark: kind, Holder: u}, false) })
	m.Append(placeOf(h), h.Value)
	return h
}

func (m *Machine) markUntil(u *state.Unit, kind state.Mark, ends, rounds value.Value, pos diag.Pos) {
	if !ends.IsNone() || !rounds.IsNone() {
		m.setEnd(m.AddMark(u, kind), ends, rounds, pos)
		m.Redress(u)
	}
}

func (m *Machine) unmark(h *state.Held) {
	u := h.Holder
	switch h.Mark {
	case state.Summoned:
		m.setAway(u, true)
	case state.Dismissed:
		m.setAway(u, false)
	default:
		own := h.Own(0).Items()
		m.changeSheet(u, own[0], own[1], own[2], own[3:])
	}
	m.Redress(u)
}

func (m *Machine) setAway(u *state.Unit, away bool) {
	slot := &u.Slots[state.UnitAway]
	if away && u.InScene() {
		m.Set(slot, value.Bool(true))
		m.note(u.Name() + " leaves the scene")
	} else if !away && slot.True() {
		m.Set(slot, value.Value{})
		m.note(u.Name() + " returns to the scene")
	}
}

func summon(m *Machine, c Call) value.Value {
	u, side, source := m.AsUnit(c.Args[0], c.Pos), c.Arg(1), c.source()
	if !c.Arg(4).IsNone() {
		source = m.AsUnit(c.Arg(4), c.Pos)
	}
	returning := u.Slots[state.UnitAway].True()
	if u.InScene() || u == source {
		u = m.Twin(u, c.Pos)
	}
	if side.IsNone() && source != nil {
		side = source.Slots[state.UnitSide].Value
	}
	switch {
	case returning:
		m.setAway(u, false)
	case m.Fighting() && side.IsNone():
		m.Fail(c.Pos, diag.New(c.Pos, diag.Arguments, "nothing says which side %s joins", u.Name()).WithFix(`add side = "name"`))
	case m.Fighting():
		m.Enlist(u, m.Intern(side), m.Fight.Units.Items(), c.Pos)
		m.Append(&m.Fight.Units, u.Value)
		m.note(u.Name() + " joins the side " + side.Filled())
	}
	m.Set(&u.Slots[state.UnitSource], source.OrNone())
	m.markUntil(u, state.Summoned, c.Arg(2), c.Arg(3), c.Pos)
	m.Changed()
	return u.Value
}

func dismiss(m *Machine, c Call) value.Value {
	u := m.AsUnit(c.Args[0], c.Pos)
	if event, ok := c.Arg(1).Thing().(*model.Event); ok && (event.ID == model.TurnStart || event.ID == model.TurnEnd) {
		m.Fail(c.Pos, diag.New(c.Pos, diag.Range, "a dismissed unit takes no turn, so its %s would never come", event.Name()).
			WithFix("use round_end, rounds or a held copy"))
	}
	m.setAway(u, true)
	m.markUntil(u, state.Dismissed, c.Arg(1), c.Arg(2), c.Pos)
	m.Changed()
	return value.Value{}
}

func become(m *Machine, c Call) value.Value {
	u, original := m.AsUnit(c.Args[0], c.Pos), m.AsUnit(c.Args[1], c.Pos)
	if revert(m, c); original != u {
		mark := m.Transform(u, original.Origin, original.Slots[state.UnitGiven].Value)
		m.setEnd(mark, c.Arg(2), c.Arg(3), c.Pos)
		m.Redress(u)
	}
	return u.Value
}

// Transform gives a unit another sheet, and returns the mark that will give it its own back.
// The mark holds the old sheet, given values and bought copies, and then what the unit owes.
func (m *Machine) Transform(u *state.Unit, sheet *model.Sheet, given value.Value) *state.Held {
	mark := m.AddMark(u, state.Transformed)
	m.Set(mark.Own(0), value.List(u.Slots[state.UnitSheet].Value, u.Slots[state.UnitGiven].Value, u.Slots[state.UnitBought].Value))
	bought := made(m, func() value.Value { return m.buy(u, sheet, false) })
	m.Append(mark.Own(0), m.changeSheet(u, sheet.Value, given, bought, nil)...)
	m.switchOffAtFirst(u, u.Slots[state.UnitBought].Items())
	return mark
}

func revert(m *Machine, c Call) value.Value {
	for _, v := range m.AsUnit(c.Args[0], c.Pos).Slots[state.UnitMarks].Items() {
		if mark := state.AsHeld(v); mark.Mark == state.Transformed {
			m.end(mark)
		}
	}
	return value.Value{}
}

// changeSheet swaps a unit's sheet and the copies that came with it. Each track stays as far below full as it was.
// A loss that the new sheet has no room for is owed, in pairs of a track and an amount, so that changing back never heals.
func (m *Machine) changeSheet(u *state.Unit, sheet, given, bought value.Value, owed []value.Value) (stillOwed []value.Value) {
	recorder := m.Trace
	m.Trace = nil
	before, lost := u.Sheet().Of.Stats, m.losses(u)
	for _, stat := range before {
		if !lost[stat].IsNone() {
			m.Set(u.Kept(stat), state.Unset)
		}
	}
	for ; len(owed) > 0; owed = owed[2:] {
		stat, _ := owed[0].Thing().(*model.Stat)
		lost[stat] = m.add(lost[stat], owed[1], &stat.Pos)
	}
	applied := slices.DeleteFunc(slices.Clone(u.Slots[state.UnitHeld].Items()), func(v value.Value) bool { return state.AsHeld(v).Entry != nil })
	m.Set(&u.Slots[state.UnitSheet], sheet)
	m.Set(&u.Slots[state.UnitGiven], given)
	m.Set(&u.Slots[state.UnitBought], bought)
	left := slices.DeleteFunc(slices.Clone(u.Slots[state.UnitBought].Items()), func(v value.Value) bool {
		return state.AsHeld(v).Slots[state.HeldGone].True()
	})
	m.Set(&u.Slots[state.UnitHeld], value.List(append(left, applied...)...))
	m.Redress(u)
	for _, stat := range u.Sheet().Of.Stats {
		if spec := outfitOf(u).specs[stat.ID]; spec.Kind == model.Track && !lost[stat].IsNone() {
			m.update(keptStat(u, stat), model.Minus, lost[stat], &spec.Pos)
		}
	}
	shown := m.losses(u)
	for _, stat := range before {
		rest := m.subtract(lost[stat], shown[stat], &stat.Pos)
		if amount, _ := rest.AsInt(); amount > 0 {
			stillOwed = append(stillOwed, stat.Value, rest)
		}
	}
	m.Trace = recorder
	m.note(u.Name() + " takes the form of " + u.Sheet().Name())
	return stillOwed
}

// losses returns how far below full each of a unit's tracks is.
func (m *Machine) losses(u *state.Unit) map[*model.Stat]value.Value {
	lost := map[*model.Stat]value.Value{}
	for _, stat := range u.Sheet().Of.Stats {
		if spec := outfitOf(u).specs[stat.ID]; spec.Kind == model.Track {
			lost[stat] = m.subtract(m.Full(u, stat, spec.Pos), u.Kept(stat).Value, &spec.Pos)
		}
	}
	return lost
}
