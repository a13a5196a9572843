package resolve

import (
	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime/internal/bind"
	"github.com/cowl-lang/cowl/runtime/internal/state"
)

// An offering is an offer as one outfit has it.
type offering struct {
	move     // with no target
	compiled *action
	aimed    []value.Value // the moves that have been made of it, to give out again

	glances heat
	glance  *seam // stops if it is not on offer, and otherwise leaves its targets in the slot of the target
}

func (m *Machine) offersOf(u *state.Unit) []*offering {
	o := outfitOf(u)
	if o.offers != nil {
		return o.offers
	}
	offers := []*offering{}
	add := func(action *bind.Action, via *state.Held) {
		offers = append(offers, &offering{move: move{offer: offer{action, via}, actor: u}, compiled: m.plain.action(action)})
	}
	for _, action := range m.Rules.Moves {
		switch {
		case action.ActorNoun != nil && !o.sheet.Of.Is(action.ActorNoun):
		case action.Holder == nil:
			add(action, nil)
		default:
			for _, h := range o.on {
				if h.Trait.Is(action.Holder) {
					add(action, h)
				}
			}
		}
	}
	o.offers = offers
	return offers
}

// at returns the move that is aimed at a target.
func (o *offering) at(target value.Value) (value.Value, *move) {
	for _, v := range o.aimed {
		if aimed, _ := value.As[*move](v); aimed.target == target {
			return v, aimed
		}
	}
	const mostKept = 16
	aimed := &move{offer: o.offer, actor: o.actor, target: target}
	v := value.Of(aimed)
	if len(o.aimed) < mostKept {
		o.aimed = append(o.aimed, v)
	}
	return v, aimed
}

// Moves returns a list of a unit's legal moves, or only those aimed at a target if one is given.
func (m *Machine) Moves(u *state.Unit, only value.Value, pos *diag.Pos) value.Value {
	m.sawUnit(u)
	before, start := m.looking(), len(m.gathered)
	for _, offered := range m.offersOf(u) {
		for _, target := range m.targetsOf(offered, pos) {
			if !only.IsNone() && target != only {
				continue
			}
			v, aimed := offered.at(target)
			if m.foresee(offered.compiled, pos, func(r *run) bool {
				m.giveMove(r, aimed)
				return m.follow(r, bind.StoppedSlot, pos)
			}) {
				m.gathered = append(m.gathered, v)
			}
		}
	}
	m.doneLooking(before)
	return m.takeList(start, &outfitOf(u).lastMoves, pos)
}

var noTarget = []value.Value{{}}

// targetsOf returns whom a move may be aimed at: nobody if it is not on offer, and just none if it takes no target.
func (m *Machine) targetsOf(o *offering, pos *diag.Pos) []value.Value {
	a := o.action
	var targets value.Value
	if a.Move.Op != bind.Const || a.Targets != nil {
		var onOffer bool
		if s := m.foresightOf(o.compiled); s.needsOnlyActor {
			targets, onOffer = m.glance(o, s, pos)
		} else {
			onOffer = m.foresee(o.compiled, pos, func(r *run) (withheld bool) {
				m.giveMove(r, &o.move)
				m.cast(r, pos)
				m.fillDefaults(r)
				targets, withheld = s.offered(r.frame)
				return withheld
			})
		}
		if !onOffer {
			return nil
		}
	}
	switch takesTarget := a.Steps[bind.TargetSlot].IsParam; {
	case a.Targets != nil:
		if listed := m.items(targets, a.Targets.Pos); takesTarget {
			return listed
		}
	case takesTarget:
		return m.items(m.others(o.actor, false, pos), *pos)
	}
	return noTarget
}

func (s *foresight) offered(f *frame) (targets value.Value, withheld bool) {
	if withheld = !s.isMove(f); !withheld && s.targets != nil {
		targets = s.targets(f)
	}
	return targets, withheld
}

// glance works out a move and its targets in a frame that has only the actor and the copy, which is far quicker than
// starting its action.
func (m *Machine) glance(o *offering, s *foresight, pos *diag.Pos) (targets value.Value, onOffer bool) {
	f := m.push(&s.glances, pos)
	if m.touched = true; o.action.Holder != nil || o.action.ActorNoun != nil {
		f.self, f.this = o.actor, o.via
	}
	f.steps[bind.ActorSlot], f.steps[bind.ViaSlot] = o.actor.Value, o.via.OrNone()
	mayTailor := m.mayTailor(steadyCode) && f == s.glances.first
	if mayTailor && o.glance == nil && m.isDue(&o.glances) {
		o.glance = m.tailor(f, o.actor, nil, func(t *tailor) *bind.Node { return t.glance(o) })
	}
	var withheld bool
	if mayTailor && o.glance != nil {
		withheld = o.glance.run()
		targets = f.steps[bind.TargetSlot]
	} else {
		targets, withheld = s.offered(f)
	}
	m.leave()
	return targets, !withheld
}

func (t *tailor) glance(o *offering) *bind.Node {
	t.known[bind.ActorSlot], t.known[bind.ViaSlot] = &bind.Node{Value: o.actor.Value}, &bind.Node{Value: o.via.OrNone()}
	isMove, aim := t.expr(o.action.Move), blockOf()
	if o.action.Targets != nil {
		aim = setting(bind.TargetSlot, t.expr(o.action.Targets))
	}
	return ifThen(isMove, aim, stopping)
}

func moves(m *Machine, c Call) value.Value {
	only := c.Arg(1)
	if !only.IsNone() {
		only = m.AsUnit(only, c.Pos).Value
	}
	return m.Moves(m.AsUnit(c.Args[0], c.Pos), only, c.at)
}
