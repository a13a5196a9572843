package resolve

import (
	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime/internal/bind"
	"github.com/cowl-lang/cowl/runtime/internal/state"
)

// An offer is an action that a unit may be able to take, and the copy that it would be taken through.
type offer struct {
	action *bind.Action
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

// Compose returns the move or view that has these parts, for a saved game.
func Compose(parts []value.Value) (value.Value, bool) {
	if len(parts) == 2 {
		return value.Of(view{parts[0], parts[1] == value.Bool(true)}), true
	}
	if len(parts) != 5 {
		return value.Value{}, false
	}
	action, _ := parts[0].Thing().(*bind.Action)
	actor := state.AsUnit(parts[1])
	params, _ := parts[4].AsList()
	return value.Of(&move{offer{action, state.AsHeld(parts[3])}, actor, parts[2], parts[4]}), action != nil && actor != nil && (len(params) == 0 || len(params) == len(action.Params))
}

func (m *Machine) offersOf(u *state.Unit) []offer {
	o := outfitOf(u)
	if o.offers != nil {
		return o.offers
	}
	o.offers = []offer{}
	for _, action := range m.Rules.Moves {
		switch {
		case action.ActorNoun != nil && !o.sheet.Of.Is(action.ActorNoun):
		case action.Holder == nil:
			o.offers = append(o.offers, offer{action: action})
		default:
			for _, h := range o.on {
				if h.Trait.Is(action.Holder) {
					o.offers = append(o.offers, offer{action, h})
				}
			}
		}
	}
	return o.offers
}

func (m *Machine) giveMove(r *run, v *move) {
	params, _ := v.params.AsList()
	for i, param := range params {
		r.steps[r.Params[i].Slot] = param
	}
	if r.steps[bind.ActorSlot] = v.actor.Value; !v.target.IsNone() {
		r.steps[bind.TargetSlot] = v.target
	}
	if v.via != nil {
		r.give(bind.ViaSlot, v.via.Value)
	}
}

// Moves returns a unit's legal moves, or only those aimed at a target if one is given.
func (m *Machine) Moves(u *state.Unit, only value.Value, pos diag.Pos) []value.Value {
	var legal []value.Value
	m.sawUnit(u)
	for _, offered := range m.offersOf(u) {
		trial := move{offer: offered, actor: u}
		give := func(r *run) { m.giveMove(r, &trial) }
		for _, trial.target = range m.targetsOf(&trial, give, pos) {
			if (only.IsNone() || trial.target == only) && m.foresee(offered.action, &pos, give, func(r *run, s *foresight) bool {
				return m.follow(r, s, bind.StoppedSlot)
			}) {
				found := trial
				legal = append(legal, value.Of(&found))
			}
		}
	}
	return legal
}

var noTarget = []value.Value{{}}

// targetsOf returns whom a move may be aimed at: nobody if it is not on offer, and just none if it takes no target.
func (m *Machine) targetsOf(trial *move, give func(*run), pos diag.Pos) (targets []value.Value) {
	a := trial.action
	takesTarget := a.Steps[bind.TargetSlot].IsParam
	if a.Move.Op != bind.Const || a.Targets != nil {
		look := func(f *frame, s *foresight) (withheld bool) {
			if withheld = !s.isMove(f); !withheld && s.targets != nil {
				targets = m.items(s.targets(f), a.Targets.Pos)
			}
			return withheld
		}
		var onOffer bool
		if s := m.foresightOf(m.plain.action(a)); s.needsOnlyActor {
			onOffer = !m.glance(trial, &pos, s, look)
		} else {
			onOffer = m.foresee(a, &pos, give, func(r *run, s *foresight) bool {
				m.fillDefaults(r)
				return look(r.frame, s)
			})
		}
		if !onOffer || takesTarget && a.Targets != nil {
			return targets
		}
	}
	if takesTarget {
		return m.items(m.others(trial.actor, false, &pos), pos)
	}
	return noTarget
}

func moves(m *Machine, c Call) value.Value {
	only := c.Arg(1)
	if !only.IsNone() {
		only = m.AsUnit(only, c.Pos).Value
	}
	return m.newList(m.Moves(m.AsUnit(c.Args[0], c.Pos), only, c.Pos), c.Pos)
}

// ofMove returns a move's member, which is the field of its action's record at index i, or -1.
func (m *Machine) ofMove(v *move, member *bind.Member, i int, pos diag.Pos) (result value.Value) {
	switch member.Property {
	case "action":
		return v.action.Value
	case "actor":
		return v.actor.Value
	case "target":
		return v.target
	}
	switch {
	case i < 0 && member.Property == "via":
		return v.via.OrNone()
	case i < 0 && member.Property == "name":
		return value.Text(v.action.Name())
	case i < 0:
		return value.Value{} // tactics ask the same of every move, and a slip in the name is caught at load
	}
	slot := v.action.Shown[i]
	if !m.foresightOf(m.plain.action(v.action)).known.Has(slot) {
		m.Fail(pos, diag.New(pos, diag.TooEarly, "the %s of %s depends on dice or choices, so it is not known until the move is made", member.Name, v.Name()).
			WithFix("read take(move).%s, or ask mean(take(move).%[1]s)", member.Name))
	}
	m.foresee(v.action, &pos, func(r *run) { m.giveMove(r, v) }, func(r *run, s *foresight) bool {
		stopped := m.follow(r, s, slot)
		result = r.steps[slot]
		return stopped
	})
	return result
}

func take(m *Machine, c Call) value.Value {
	v, ok := c.Args[0].Thing().(*move)
	if !ok {
		m.Fail(c.Pos, c.Args[0].Mismatch("a move").WithFix("take one of moves(unit), if there are any"))
	}
	r := m.begin(m.code.action(v.action), &c.Pos)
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
	actor := m.AsUnit(r.steps[bind.ActorSlot], c.Pos)
	return value.Of(&move{offer{r.Action, state.AsHeld(r.steps[bind.ViaSlot])}, actor, r.steps[bind.TargetSlot], m.newList(params, c.Pos)})
}

func again(m *Machine, c Call) value.Value {
	c.Args = []value.Value{thisMove(m, c)}
	return take(m, c)
}

// performWith gives a run the named arguments of a call, and sees it through.
func (m *Machine) performWith(r *run, c Call) (record value.Value) {
	for _, named := range c.Named {
		slot := r.Slot(named.Name)
		if slot < 0 || slot == bind.StoppedSlot {
			m.failf(c.Pos, diag.Unknown, "%s has no parameter or step called %s", r.Name(), named.Name)
		}
		r.give(slot, named.Value)
	}
	if r.wanted = nil; c.Unused {
		r.wanted = noSteps
	}
	if m.perform(r, &c.Pos); !c.Unused {
		record = m.record(r, c.Pos)
	}
	m.leave()
	return record
}

var noSteps = bind.SlotSet{0}

// Take makes a move for the host. Without a record, odds can merge more outcomes.
func (m *Machine) Take(v value.Value, withRecord bool) value.Value {
	m.Admit(v, diag.Pos{})
	return take(m, Call{Args: []value.Value{v}, Unused: !withRecord})
}
