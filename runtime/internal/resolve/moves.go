package resolve

import (
	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime/internal/model"
	"github.com/cowl-lang/cowl/runtime/internal/state"
)

// An offer is an action that a unit may be able to take, and the copy that it would be taken through.
type offer struct {
	action *model.Action
	via    *state.Held
}

// A move is an offer with its actor and target.
type move struct {
	offer
	actor  *state.Unit
	target value.Value
	params value.Value // for a move that has been made already, a list of all that it was given
}

func (v *move) Name() string {
	if v.target.IsNone() {
		return v.action.Name() + "(" + v.actor.Name() + ")"
	}
	return v.action.Name() + "(" + v.actor.Name() + ", " + v.target.String() + ")"
}

func (*move) Sort() string { return "a move" }

func (v *move) Parts() []value.Value {
	return []value.Value{v.action.Value, v.actor.Value, v.target, v.via.OrNone(), v.params}
}

// Matches makes a move equal the same move from another listing, and its action.
func (v *move) Matches(other value.Value) bool {
	twin, ok := other.Thing().(*move)
	return ok && twin.offer == v.offer && twin.actor == v.actor && twin.target == v.target || other == v.action.Value
}

// Compose returns the move or view that has these parts, for a saved game. Its action may have gained parameters since.
func Compose(parts []value.Value) (value.Value, bool) {
	if len(parts) == 2 {
		return value.Of(view{parts[0], parts[1] == value.Bool(true)}), true
	}
	if len(parts) != 5 {
		return value.Value{}, false
	}
	action, _ := parts[0].Thing().(*model.Action)
	actor := state.AsUnit(parts[1])
	params, _ := parts[4].AsList()
	return value.Of(&move{offer{action, state.AsHeld(parts[3])}, actor, parts[2], parts[4]}), action != nil && actor != nil && len(params) <= len(action.Params)
}

func (m *Machine) giveMove(r *run, v *move) {
	params, _ := v.params.AsList()
	for i, param := range params {
		r.steps[r.Params[i].Slot] = param
	}
	if r.steps[model.ActorSlot] = v.actor.Value; !v.target.IsNone() {
		r.steps[model.TargetSlot] = v.target
	}
	if v.via != nil {
		r.give(model.ViaSlot, v.via.Value)
	}
}

// ofMove returns a move's member, which is the field of its action's record at index i, or -1.
func (m *Machine) ofMove(v *move, member *model.Member, i int, pos *diag.Pos) (result value.Value) {
	switch member.Property {
	case model.PropAction:
		return v.action.Value
	case model.PropActor:
		return v.actor.Value
	case model.PropTarget:
		return v.target
	}
	switch {
	case i < 0 && member.Property == model.PropVia:
		return v.via.OrNone()
	case i < 0 && member.Property == model.PropName:
		return value.Text(v.action.Name())
	case i < 0:
		return value.Value{} // tactics ask the same of every move, and a slip in the name is caught at load
	}
	a, slot := m.plain.action(v.action), v.action.Shown[i]
	if !m.foresightOf(a).known.Has(slot) {
		m.Fail(*pos, diag.New(*pos, diag.TooEarly, "the %s of %s depends on dice or choices, so it is not known until the move is made", member.Name, v.Name()).
			WithFix("read take(move).%s, or ask mean(take(move).%[1]s)", member.Name))
	}
	before := m.looking()
	m.foresee(a, pos, func(r *run) bool {
		m.giveMove(r, v)
		stopped := m.follow(r, slot, pos)
		result = r.steps[slot]
		return stopped
	})
	m.doneLooking(before)
	return result
}

func take(m *Machine, c Call) value.Value {
	v, ok := c.Args[0].Thing().(*move)
	if !ok {
		m.Fail(c.Pos, c.Args[0].Mismatch("a move").WithFix("take one of moves(unit), if there are any"))
	}
	r := m.begin(m.code.action(v.action), c.at)
	m.giveMove(r, v)
	return m.performWith(r, c)
}

// thisMove returns the action under way, with its parameters as they were before any rule modified them.
func thisMove(m *Machine, c Call) value.Value {
	r := c.frame.run
	given, params := r.unmodified, make([]value.Value, len(r.Params))
	if len(given) == 0 {
		given = r.steps
	}
	for i, param := range r.Params {
		params[i] = given[param.Slot]
	}
	actor := m.AsUnit(r.steps[model.ActorSlot], c.Pos)
	return value.Of(&move{offer{r.Action, state.AsHeld(r.steps[model.ViaSlot])}, actor, r.steps[model.TargetSlot], m.newList(params, c.Pos)})
}

func again(m *Machine, c Call) value.Value {
	c.Args = []value.Value{thisMove(m, c)}
	return take(m, c)
}

// performWith gives a run the named arguments of a call, and sees it through.
func (m *Machine) performWith(r *run, c Call) (record value.Value) {
	for _, named := range c.Named {
		slot := r.Slot(named.Name)
		if slot < 0 || slot == model.StoppedSlot {
			m.failf(c.Pos, diag.Unknown, "%s has no parameter or step called %s", r.Name(), named.Name)
		}
		r.give(slot, named.Value)
	}
	if r.wanted = nil; c.Unused {
		r.wanted = noSteps
	}
	if m.perform(r, c.at); !c.Unused {
		record = m.record(r, c.Pos)
	}
	m.leave()
	return record
}

var noSteps = model.SlotSet{0}

// Take makes a move for the host. Without a record, odds can merge more outcomes.
func (m *Machine) Take(v value.Value, withRecord bool) value.Value {
	m.Admit(v, diag.Pos{})
	return take(m, Call{Args: []value.Value{v}, Unused: !withRecord, at: &diag.Pos{}})
}
