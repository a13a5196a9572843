// Package search is the look-ahead player. It plays a fight many times over, with and without each change to the rules'
// own tactics, and keeps the changes that clearly win more. Those make a Plan, which a Player then follows in any fight.
//
// A Player looks only at the plan and at what the table shows. It tries nothing out in the fight that it is playing,
// and so cannot see that fight's dice, cards or secrets.
package search

import (
	"cmp"
	"slices"

	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime/internal/state"
)

// A Plan is how some units depart from the rules' tactics. It is plain data, which never changes and suits any game.
type Plan struct {
	players Players
	tactics []*tactic // the first that applies is followed
}

// Players are names of sides and units, or "all".
type Players []string

// Everyone stands for all of the sides.
const Everyone = "all"

// Include reports whether a unit is named, by itself or by its side.
func (p Players) Include(u *state.Unit) bool {
	return slices.ContainsFunc(p, func(name string) bool {
		folded := value.Fold(name)
		return folded == Everyone || folded == value.Fold(u.Side()) || folded == value.Fold(u.Name())
	})
}

// A role is the units of one side that are alike, and so share what is learnt. With no unit, it is the whole side.
type role struct{ side, unit string }

func roleOf(u *state.Unit) role {
	if len(u.Slots[state.UnitGiven].Items()) > 0 {
		return role{u.Side(), u.Name()}
	}
	return role{u.Side(), u.Origin.Name()}
}

// A decision is a role's turn, or one of the questions that are put to it.
type decision struct {
	role
	topic string // of the question; "" for the turn
}

func (d decision) covers(other decision) bool {
	return d.topic == other.topic && (d.side == "" || d.side == other.side) && (d.unit == "" || d.unit == other.unit)
}

func (d decision) compare(other decision) int {
	return cmp.Or(cmp.Compare(d.side, other.side), cmp.Compare(d.unit, other.unit), cmp.Compare(d.topic, other.topic))
}

// An option is one way to make a decision. It goes by names, so that it means the same in every fight.
type option struct {
	kind optionKind
	// name is an action's or an answer's.
	name string
	// These are for a move.
	via      string // the trait that it is taken through
	viaEntry int    // tells two copies of that trait apart
	choice   string
	aim      aim
	target   string // "" for whoever is most hurt
}

type optionKind uint8

const (
	asUsual optionKind = iota // leaves it to the rules

	takeMove
	passTurn
	avoidMove // hides an action from the rules' tactics
	focusOn   // hides the moves against all other foes

	giveAnswer
	giveHighest
	giveLowest
	giveMostHurt
	giveAll
	giveNone
	giveWith // the usual list, and one more choice
	giveWithout
)

type aim uint8

const (
	atNobody aim = iota
	atFoe
	atFriend
)

// steers reports whether the option only narrows what the rules' tactics choose from.
func (o option) steers() bool { return o.kind == avoidMove || o.kind == focusOn }

func (o option) compare(other option) int {
	return cmp.Or(cmp.Compare(o.kind, other.kind), cmp.Compare(o.name, other.name), cmp.Compare(o.via, other.via),
		cmp.Compare(o.viaEntry, other.viaEntry), cmp.Compare(o.choice, other.choice), cmp.Compare(o.aim, other.aim),
		cmp.Compare(o.target, other.target))
}

// A tactic takes its steps at one decision after another, and then starts again. While a step is not on offer, the one
// before it is repeated. So the steps "charge, release" charge for as long as it takes.
type tactic struct {
	decision
	steps []option
	when  []condition // all must hold for it to start
}

func (t *tactic) withSteps(steps ...option) *tactic { return &tactic{t.decision, steps, t.when} }

func (t *tactic) withConditions(when ...condition) *tactic { return &tactic{t.decision, t.steps, when} }

func (t *tactic) equals(other *tactic) bool {
	return t.decision == other.decision && slices.Equal(t.steps, other.steps) && slices.Equal(t.when, other.when)
}

// A change is what may be done to a plan.
type change struct {
	add  []*tactic
	drop []*tactic
}

func adding(tactics ...*tactic) change { return change{add: tactics} }

func (p *Plan) with(c change) *Plan {
	kept := slices.DeleteFunc(slices.Clone(p.tactics), func(t *tactic) bool { return slices.Contains(c.drop, t) })
	return &Plan{p.players, slices.Concat(c.add, kept)}
}

// OnAnySide returns the plan for the same units, whatever side they are on.
func (p *Plan) OnAnySide() *Plan {
	moved := &Plan{players: p.players}
	for _, t := range p.tactics {
		anywhere := *t
		anywhere.side = ""
		moved.tactics = append(moved.tactics, &anywhere)
	}
	return moved
}

// IsEmpty reports whether the plan leaves everything to the rules.
func (p *Plan) IsEmpty() bool { return p == nil || len(p.tactics) == 0 }
