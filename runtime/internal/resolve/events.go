package resolve

import (
	"slices"

	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime/internal/model"
	"github.com/cowl-lang/cowl/runtime/internal/odds"
	"github.com/cowl-lang/cowl/runtime/internal/state"
	"github.com/cowl-lang/cowl/runtime/internal/trace"
)

func (m *Machine) asEvent(v value.Value, pos diag.Pos) *model.Event {
	event := As[*model.Event](m, v, "event", pos)
	if event.ID >= model.Applied {
		m.failf(pos, diag.Range, "%s happens only to one held copy, when it comes or goes", event.Name())
	}
	return event
}

func fire(m *Machine, c Call) value.Value {
	event := m.asEvent(c.Args[0], c.Pos)
	switch {
	case len(c.Args) > 1:
		m.FireAt(event.ID, m.AsUnit(c.Args[1], c.Pos))
	case m.Fighting():
		m.Fire(event.ID, m.Fight.Units.Items())
	default:
		var everyone []value.Value
		for _, sheet := range m.Rules.Sheets {
			everyone = append(everyone, m.Unit(sheet).Value)
		}
		m.Fire(event.ID, append(everyone, m.Fresh.Items()...))
	}
	return value.Value{}
}

// Fire makes an event happen to some units: resets, the top-level handlers and the scene's, each holder's,
// and last the end of whatever was to last until then.
func (m *Machine) Fire(event int, units []value.Value) {
	if m.Heeds(event) {
		m.happen(event, units)
	}
}

// FireAt is Fire for one unit.
func (m *Machine) FireAt(event int, u *state.Unit) {
	if m.Heeds(event) {
		m.happenTo(event, u)
	}
}

func (m *Machine) happenTo(event int, u *state.Unit) {
	alone, _ := u.Alone.AsList()
	m.happen(event, alone)
}

// Heeds reports whether an event could make any difference.
func (m *Machine) Heeds(event int) bool { return m.heeded&(1<<event) != 0 }

func (m *Machine) happen(event int, units []value.Value) {
	if event == model.SessionStart {
		m.Set(&m.Session, value.Bool(true))
	}
	scene, _ := m.Fight.Scene.Value.Thing().(*model.Scene)
	if m.Trace != nil {
		m.Trace.Open(&trace.Node{Kind: trace.Event, Label: model.Events[event].Name()})
	}
	m.reset(event, units)
	m.handle(event, m.Rules.Ons[event])
	if scene != nil {
		m.handle(event, scene.Rules)
	}
	// The Explorer's path must depend on the state alone, and what this game has ever heeded is not state.
	if m.Explorer == nil || !slices.ContainsFunc(units, func(v value.Value) bool { return outfitOf(state.AsUnit(v)).events&(1<<event) != 0 }) {
		for _, v := range units {
			m.handleAs(state.AsUnit(v), event)
		}
	} else {
		m.Explorer.Sequence(odds.Locals{}, len(units), func(i int) bool {
			m.handleAs(state.AsUnit(units[i]), event)
			return false
		})
	}
	for _, v := range units {
		m.expire(state.AsUnit(v), event)
	}
	if m.Trace != nil {
		m.Trace.Close()
	}
}

// reset restores what the event restores, and marks what it will end.
func (m *Machine) reset(event int, units []value.Value) {
	for _, global := range m.Rules.States {
		if global.Reset != nil && global.Reset.ID == event {
			m.restore(&reset{kept: m.keptGlobal(global)})
		}
	}
	for _, v := range units {
		u := state.AsUnit(v)
		o := outfitOf(u)
		if o.events&(1<<event) == 0 {
			continue
		}
		for i := range o.resets[event] {
			m.restore(&o.resets[event][i])
		}
		for _, h := range o.expiring {
			if isDue(h, event) {
				m.Set(&h.Slots[state.HeldDue], value.Bool(true))
			}
		}
	}
}

func (m *Machine) restore(r *reset) {
	if !r.start.Holds(m.Version) {
		m.endWatch(m.startWatch(r.unit), &r.start, m.start(r.kept))
	}
	if r.slot.Value != r.start.Value {
		m.store(r.kept, r.start.Value, true)
		m.Changed()
	}
}

// isDue reports whether an event ends a copy or uses up one of its rounds. No turn or round outlasts its scene.
func isDue(h *state.Held, event int) bool {
	ends, hasRounds := expiryOf(h)
	if event == model.SceneEnd {
		return hasRounds || ends != nil && ends.ID >= model.RoundStart
	}
	return ends != nil && ends.ID == event || hasRounds && event == model.RoundEnd
}

func (m *Machine) handle(event int, rules []*model.Rule) {
	for _, rule := range rules {
		if rule.Event == event {
			m.fire(&attachment{Rule: rule}, nil)
		}
	}
}

func (m *Machine) handleAs(u *state.Unit, event int) {
	o := outfitOf(u)
	if o.events&(1<<event) == 0 || u.Slots[state.UnitAway].True() {
		return
	}
	for i := range o.onEvents {
		if a := &o.onEvents[i]; a.Event == event {
			m.fire(a, nil)
		}
	}
}

func (m *Machine) expire(u *state.Unit, event int) {
	for _, h := range outfitOf(u).expiring {
		if due := &h.Slots[state.HeldDue]; due.True() && isDue(h, event) {
			m.Set(due, value.Value{})
			rounds := &h.Slots[state.HeldRounds]
			if event == model.RoundEnd && rounds.Int() > 1 && h.Slots[state.HeldEnds].Value != model.Events[event].Value {
				m.Set(rounds, value.Int(rounds.Int()-1))
			} else {
				m.end(h)
			}
		}
	}
}
