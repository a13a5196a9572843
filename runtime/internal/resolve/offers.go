package resolve

import (
	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime/internal/model"
	"github.com/cowl-lang/cowl/runtime/internal/state"
)

// An offering is an offer as one outfit has it.
type offering struct {
	glance *seam // stops if it is not on offer, and otherwise leaves its targets in the slot of the target
	// All that a turn asks of every offer is kept here, rather than looked up in its action.
	isAlwaysOn, takesTarget, listsTargets, hasSelf bool

	aimed    []aimed // the moves that have been made of it, to give out again
	compiled *action
	move     // with no target
	glances  heat
}

type aimed struct {
	target, value value.Value
	move          *move
}

func (m *Machine) offersOf(u *state.Unit) []offering {
	o := outfitOf(u)
	if o.offers != nil {
		return o.offers
	}
	offers := []offering{}
	add := func(action *model.Action, via *state.Held) {
		offers = append(offers, offering{
			move: move{offer: offer{action, via}, actor: u}, compiled: m.plain.action(action),
			isAlwaysOn: action.Move.Op == model.Const && action.Targets == nil, listsTargets: action.Targets != nil,
			takesTarget: action.Steps[model.TargetSlot].IsParam, hasSelf: action.Holder != nil || action.ActorNoun != nil,
		})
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
func (o *offering) at(target value.Value) aimed {
	for i := range o.aimed {
		if o.aimed[i].target == target {
			return o.aimed[i]
		}
	}
	const mostKept = 16
	made := &move{offer: o.offer, actor: o.actor, target: target}
	found := aimed{target, value.Of(made), made}
	if len(o.aimed) < mostKept {
		o.aimed = append(o.aimed, found)
	}
	return found
}

// Moves returns a list of a unit's legal moves, or only those aimed at a target if one is given.
func (m *Machine) Moves(u *state.Unit, only value.Value, pos *diag.Pos) value.Value {
	m.sawUnit(u)
	before, start := m.looking(), len(m.gathered)
	for i, offers := 0, m.offersOf(u); i < len(offers); i++ {
		offered := &offers[i]
		for _, target := range m.targetsOf(offered, pos) {
			if !only.IsNone() && target != only {
				continue
			}
			aimed := offered.at(target)
			if m.isLegal(offered.compiled, aimed.move, pos) {
				m.gathered = append(m.gathered, aimed.value)
			}
		}
	}
	m.doneLooking(before)
	return m.takeList(start, &outfitOf(u).lastMoves, pos)
}

var noTarget = []value.Value{{}}

// targetsOf returns whom a move may be aimed at: nobody if it is not on offer, and just none if it takes no target.
func (m *Machine) targetsOf(o *offering, pos *diag.Pos) []value.Value {
	var targets value.Value
	if !o.isAlwaysOn {
		var onOffer bool
		if targets, onOffer = m.offered(o, pos); !onOffer {
			return nil
		}
	}
	listed, isList := targets.AsList()
	switch {
	case o.listsTargets && !isList:
		m.items(targets, o.action.Targets.Pos) // which fails
	case !o.takesTarget:
		return noTarget
	case !o.listsTargets:
		listed, _ = m.others(o.actor, false, pos).AsList()
	}
	return listed
}

// offered works out the move and the targets of an offer.
func (m *Machine) offered(o *offering, pos *diag.Pos) (targets value.Value, onOffer bool) {
	if code := o.glance; code != nil && m.mayTailor(steadyCode) && m.isFree(code.f) {
		m.pushFree(code.f, pos)
		o.furnish(code.f)
		onOffer = !code.run()
		m.leave()
		return code.f.steps[model.TargetSlot], onOffer
	}
	s := m.foresightOf(o.compiled)
	if s.needsOnlyActor {
		return m.glance(o, s, pos)
	}
	onOffer = m.foresee(o.compiled, pos, func(r *run) (withheld bool) {
		m.giveMove(r, &o.move)
		m.cast(r, pos)
		m.fillDefaults(r)
		targets, withheld = s.offered(r.frame)
		return withheld
	})
	return targets, onOffer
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
	o.furnish(f)
	if m.touched = true; o.glance == nil && m.mayTailor(steadyCode) && f == s.glances.first && m.isDue(&o.glances) {
		o.glance = m.tailor(f, o.actor, nil, func(t *tailor) *model.Node { return t.glance(o) })
	}
	targets, withheld := s.offered(f)
	m.leave()
	return targets, !withheld
}

func (o *offering) furnish(f *frame) {
	if o.hasSelf {
		f.self, f.this = o.actor, o.via
	}
	f.steps[model.ActorSlot], f.steps[model.ViaSlot] = o.actor.Value, o.via.OrNone()
}

func (t *tailor) glance(o *offering) *model.Node {
	t.known[model.ActorSlot], t.known[model.ViaSlot] = &model.Node{Value: o.actor.Value}, &model.Node{Value: o.via.OrNone()}
	isMove, aim := t.expr(o.action.Move), blockOf()
	if o.action.Targets != nil {
		aim = setting(model.TargetSlot, t.expr(o.action.Targets))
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
