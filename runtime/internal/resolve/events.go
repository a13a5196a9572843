package resolve

import (
	"slices"

	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime/internal/derived"
	"github.com/cowl-lang/cowl/runtime/internal/eval"
	"github.com/cowl-lang/cowl/runtime/internal/model"
	"github.com/cowl-lang/cowl/runtime/internal/odds"
	"github.com/cowl-lang/cowl/runtime/internal/state"
	"github.com/cowl-lang/cowl/runtime/internal/trace"
)

func fire(r *Resolver, c eval.Call) value.Value {
	event := eval.AsEvent(r.Thread, c.Args[0], *c.At)
	switch {
	case len(c.Args) > 1:
		r.Fire(event.ID, r.Units.AsUnit(c.Args[1], *c.At).Alone)
	case r.Fighting():
		r.Fire(event.ID, r.Fight.Units.Value)
	default:
		r.FireAtEveryone(event.ID)
	}
	return value.Value{}
}

// FireAtEveryone makes an event happen to every unit of the game.
func (r *Resolver) FireAtEveryone(event int) {
	var everyone []value.Value
	for _, sheet := range r.Rules.Sheets {
		everyone = append(everyone, r.Units.Unit(sheet).Value)
	}
	r.Fire(event, value.List(append(everyone, r.Fresh.Items()...)...))
}

// Heeds reports whether an event could make any difference.
func (r *Resolver) Heeds(event int) bool { return r.Profiles.Events.Has(event) }

// Fire makes an event happen to a list of units: resets, the top-level handlers and the scene's, each holder's,
// and last the end of whatever was to last until then.
func (r *Resolver) Fire(event int, units value.Value) {
	if r.Profiles.Events.Has(event) {
		r.happen(event, units)
	}
}

func (r *Resolver) happen(event int, list value.Value) {
	units, _ := list.AsList()
	if event == model.SessionStart {
		r.Set(&r.Session, value.Bool(true))
	}
	scene := r.Fight.Declared()
	if r.Trace != nil {
		r.Trace.Open(&trace.Node{Kind: trace.Event, Label: model.Events[event].Name(), Speaks: r.Rules.IsBuiltInGame()})
	}
	r.reset(event, units)
	r.handleUnowned(event, r.Rules.Ons[event])
	if scene != nil {
		r.handleUnowned(event, scene.Rules)
	}
	r.handleAsEach(event, units)
	for _, v := range units {
		r.expire(state.AsUnit(v), event)
	}
	if r.Trace != nil {
		r.Trace.Close()
	}
}

// reset restores what the event restores, and marks what it will end.
func (r *Resolver) reset(event int, units []value.Value) {
	for _, global := range r.Rules.States {
		if global.Reset != nil && global.Reset.ID == event {
			r.Units.Reset(r.Stats.KeptByGame(global))
		}
	}
	for _, v := range units {
		p := derived.Of(state.AsUnit(v))
		if !p.Events.Has(event) {
			continue
		}
		for _, kept := range p.Resets[event] {
			r.Units.Reset(kept)
		}
		for _, h := range p.Expiring {
			if isDue(h, event) {
				r.Set(&h.Slots[state.HeldDue], value.Bool(true))
			}
		}
	}
}

// isDue reports whether an event ends a copy or uses up one of its rounds. No turn or round outlasts its scene.
func isDue(h *state.Held, event int) bool {
	ends, hasRounds := derived.ExpiryOf(h)
	if event == model.SceneEnd {
		return hasRounds || ends != nil && ends.ID >= model.RoundStart
	}
	return ends != nil && ends.ID == event || hasRounds && event == model.RoundEnd
}

func (r *Resolver) handleUnowned(event int, handlers []*model.Rule) {
	for _, rule := range handlers {
		if rule.Event == event {
			r.Handle(derived.Attachment{Rule: rule})
		}
	}
}

func (r *Resolver) handleAsEach(event int, units []value.Value) {
	// The Explorer's path must depend on the state alone, and what this game has ever heeded is not state.
	heeds := func(v value.Value) bool { return derived.Of(state.AsUnit(v)).Events.Has(event) }
	if r.Explorer != nil && slices.ContainsFunc(units, heeds) {
		r.Explorer.Sequence(odds.Locals{}, len(units), func(i int) bool {
			r.HandleAs(state.AsUnit(units[i]), event)
			return false
		})
		return
	}
	for _, v := range units {
		r.HandleAs(state.AsUnit(v), event)
	}
}

// HandleAs runs the handlers that a unit has for an event, unless it is away.
func (r *Resolver) HandleAs(u *state.Unit, event int) {
	p := derived.Of(u)
	if !p.Events.Has(event) || r.IsAway(u) {
		return
	}
	for _, handler := range p.Handlers {
		if handler.Event == event {
			r.Handle(handler)
		}
	}
}

func (r *Resolver) expire(u *state.Unit, event int) {
	for _, h := range derived.Of(u).Expiring {
		due, rounds := &h.Slots[state.HeldDue], &h.Slots[state.HeldRounds]
		if !due.True() || !isDue(h, event) {
			continue
		}
		r.Set(due, value.Value{})
		if event == model.RoundEnd && rounds.Int() > 1 && h.Slots[state.HeldEnds].Value != model.Events[event].Value {
			r.Set(rounds, value.Int(rounds.Int()-1))
		} else {
			r.Units.End(h)
		}
	}
}
