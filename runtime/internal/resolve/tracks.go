package resolve

import (
	"slices"

	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime/internal/model"
	"github.com/cowl-lang/cowl/runtime/internal/state"
	"github.com/cowl-lang/cowl/runtime/internal/trace"
)

// A kept is one track or state: of a unit, of a held copy, or of the game.
type kept struct {
	spec  *model.Spec
	slot  *state.Slot
	unit  *state.Unit
	stat  *model.Stat
	held  *state.Held
	index int
}

func keptStat(u *state.Unit, stat *model.Stat) kept {
	return kept{spec: outfitOf(u).specs[stat.ID], slot: u.Kept(stat), unit: u, stat: stat}
}

func keptValue(h *state.Held, index int) kept {
	spec := h.Trait.Specs[index]
	return kept{spec: spec, slot: h.Own(spec.Slot), unit: h.Holder, held: h, index: index}
}

func (m *Machine) keptGlobal(global *model.Global) kept {
	return kept{spec: &global.Spec, slot: &m.States[global.ID]}
}

func (k kept) label() string {
	switch {
	case k.held != nil:
		return k.held.Name() + "." + k.spec.Name
	case k.unit != nil:
		return k.unit.Name() + "." + k.spec.Name
	}
	return "game." + k.spec.Name
}

// full returns a track's full value or a state's first value.
func (m *Machine) full(k kept) value.Value {
	switch {
	case k.held != nil:
		return m.heldFull(k.held, k.index)
	case k.unit != nil:
		return m.Full(k.unit, k.stat, k.spec.Pos)
	}
	return m.Steady(k.spec.Default, nil, nil)
}

// start returns what a track or state begins as, and is reset to.
func (m *Machine) start(k kept) value.Value {
	return quietly(m, func() value.Value { return m.confined(k, m.full(k)) })
}

// read returns what is in a track or state. While a unit is being dressed, one may be needed before its turn to be filled.
func (m *Machine) read(k kept) value.Value {
	if k.slot.Value == state.Unset {
		if k.held != nil && k.unit == nil {
			return m.start(k)
		}
		m.Set(k.slot, m.start(k))
	}
	return m.saw(k.slot)
}

func (m *Machine) told(k kept) value.Value {
	v := m.read(k)
	if m.Trace != nil {
		m.Trace.Add(&trace.Node{Kind: trace.Stat, Label: k.label(), Value: v})
	}
	return v
}

// GameState returns what the game remembers under a name.
func (m *Machine) GameState(global *model.Global) value.Value {
	if m.pricing != notPricing {
		return m.start(m.keptGlobal(global))
	}
	return m.read(m.keptGlobal(global))
}

// boundsOf returns the least and most that a track or state may hold; none is no bound.
func (m *Machine) boundsOf(k kept) (least, most value.Value) {
	spec := k.spec
	if spec.Min != nil {
		least = m.Steady(spec.Min, k.unit, k.held)
	} else if spec.Kind == model.Track && !spec.NoMin {
		least = value.Int(0)
	}
	if spec.Max != nil {
		most = m.Steady(spec.Max, k.unit, k.held)
	} else if spec.Kind == model.Track && !spec.NoMax {
		most = value.Int(m.trackValue(k, m.full(k), k.spec.Pos))
	}
	return least, most
}

func (m *Machine) trackValue(k kept, v value.Value, pos diag.Pos) int64 {
	n, ok := v.AsInt()
	if !ok {
		fault := notWhole(v)
		fault.Message = k.label() + " is a track, so " + fault.Message
		m.Fail(pos, fault)
	}
	return n
}

// confined returns v within the bounds of a track or state. Where they cross, the least wins.
func (m *Machine) confined(k kept, v value.Value) value.Value {
	recorder := m.Trace
	m.Trace = nil
	least, most := m.boundsOf(k)
	v = m.within(m.within(v, most, 1, &k.spec.Pos), least, 0, &k.spec.Pos)
	m.Trace = recorder
	if k.spec.Kind == model.Track {
		return value.Int(m.trackValue(k, v, k.spec.Pos))
	}
	return v
}

// write is an effect on a track or state.
func (m *Machine) write(k kept, v value.Value, pos *diag.Pos) {
	if m.forbidden != 0 {
		m.allow(model.Changes, *pos)
	}
	if k.spec.Kind == model.Track {
		m.trackValue(k, v, *pos)
	}
	v = m.confined(k, v)
	if k.stat != nil && k.spec.Kind == model.Track {
		m.noteLoss(k.unit, k.stat, v)
	}
	m.store(k, v, false)
	m.Changed()
}

// noteLoss tells OnLoss if a unit's track is about to go down to v.
func (m *Machine) noteLoss(u *state.Unit, track *model.Stat, v value.Value) {
	if left, _ := v.AsInt(); m.OnLoss != nil && m.Explorer == nil && left < u.Kept(track).Int() {
		m.OnLoss(u, track, u.Kept(track).Int()-left, m.culprit(u))
	}
}

// culprit returns who is behind what is happening to a unit: the nearest other unit whose rule or action is running.
func (m *Machine) culprit(victim *state.Unit) *state.Unit {
	isOther := func(u *state.Unit) bool { return u != nil && u != victim }
	for _, f := range slices.Backward(m.calls[:m.depth]) {
		if isOther(f.self) {
			return f.self
		}
		if f.this != nil {
			if source := state.AsUnit(f.this.Slots[state.HeldSource].Value); isOther(source) {
				return source
			}
		}
		if f.run != nil && isOther(f.run.actor) {
			return f.run.actor
		}
	}
	return nil
}

// IsAtStart reports whether a track or state holds what it would be reset to. Give a stat, or a held copy and an index.
func (m *Machine) IsAtStart(u *state.Unit, stat *model.Stat, h *state.Held, index int) bool {
	var k kept
	if h != nil {
		k = keptValue(h, index)
	} else if k = keptStat(u, stat); k.spec == nil {
		return false
	}
	if !m.holdsItsStart(k) {
		return false
	}
	if k.unit == nil || len(outfitOf(k.unit).overruled) == 0 {
		return true
	}
	// Switches are settled from the outfit with none overruled, so one that is left to start afresh is first read there.
	defer m.Rollback(m.Mark())
	m.refit(k.unit, nil)
	return m.holdsItsStart(k)
}

func (m *Machine) holdsItsStart(k kept) bool {
	var start value.Value
	return m.Try(func() { start = m.start(k) }) == nil && value.Identical(start, k.slot.Value)
}

// IsFirstState reports whether a state of the game holds what it started with.
func (m *Machine) IsFirstState(global *model.Global) bool {
	return value.Identical(m.firstStates[global.ID].Value, m.States[global.ID].Value)
}

func (m *Machine) store(k kept, v value.Value, isReset bool) {
	if m.Trace != nil && !value.Identical(v, k.slot.Value) {
		m.Trace.Add(&trace.Node{Kind: trace.Effect, Label: k.label(), Value: v, Detail: k.slot.Value.Quoted(), Hidden: isReset || k.spec.Hidden})
	}
	m.Set(k.slot, v)
}
