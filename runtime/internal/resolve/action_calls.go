package resolve

import (
	"slices"

	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime/internal/model"
	"github.com/cowl-lang/cowl/runtime/internal/state"
)

// What the caller of an action takes from it, if not the slot of one step.
const (
	wholeRecord = -1
	nothing     = -2
)

func (c *compiler) callAction(n *model.Node, site *model.CallSite, bound *model.Action, taken int) expr {
	return c.callActionWith(n, site, bound, c.operands(n.Kids), taken)
}

type actionCall struct {
	callSite
	action *action
	code   *compiler
	bound  *model.Action
	pins   bool // some argument is not a parameter
	taken  int
	wanted model.SlotSet
}

//go:noinline
func (c *compiler) callActionWith(n *model.Node, site *model.CallSite, bound *model.Action, args []operand, taken int) expr {
	s := &actionCall{callSite: c.callSite(n, site, args), code: c, bound: bound, taken: taken}
	s.pins = slices.ContainsFunc(site.Places, func(slot int) bool { return slot == model.ViaSlot || !bound.Steps[slot].IsParam })
	if taken != wholeRecord {
		s.wanted.Add(max(taken, model.StoppedSlot))
	}
	if places := c.m.placesOf(s.args); c == c.m.cutter && places != nil && !s.pins && taken != wholeRecord {
		return (&placedCall{args: places, m: c.m, pos: s.pos, bound: bound}).giving(taken)
	}
	return func(f *frame) (result value.Value) {
		if s.action == nil {
			s.action = s.code.action(s.bound)
		}
		r := s.m.begin(s.action, s.pos)
		if !s.pins {
			s.fill(r.steps, f)
		} else {
			for i := range s.args {
				r.give(s.args[i].place, s.args[i].in(f))
			}
		}
		if s.code.forOdds {
			r.wanted = s.wanted
		}
		if s.m.perform(r, s.pos); s.taken >= 0 {
			result = r.steps[s.taken]
		} else if s.taken == wholeRecord {
			result = s.m.record(r, *s.pos)
		}
		s.m.leave()
		return result
	}
}

// Act has a unit take an action of one parameter. It returns the steps, which are good until anything else is run.
// For odds, only those that are wanted are kept.
func (m *Machine) Act(bound *model.Action, u *state.Unit, wanted *model.SlotSet) []value.Value {
	if !m.code.forOdds {
		return outfitOf(u).callOf(m, bound, u).run()
	}
	r := m.begin(m.code.action(bound), &bound.Pos)
	r.steps[bound.Params[0].Slot], r.wanted = u.Value, *wanted
	m.perform(r, &bound.Pos)
	m.leave()
	return r.steps
}

func (o *outfit) callOf(m *Machine, bound *model.Action, u *state.Unit) *placedCall {
	for _, call := range o.calls {
		if call.bound == bound {
			return call
		}
	}
	o.calls = append(o.calls, &placedCall{args: []placed{{&u.Value, bound.Params[0].Slot, true}}, m: m, pos: &bound.Pos, bound: bound})
	return o.calls[len(o.calls)-1]
}
