package search

import (
	"slices"

	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime/internal/fight"
	"github.com/cowl-lang/cowl/runtime/internal/state"
)

// A Player follows a plan in one game. What it remembers is in slots, so an undo takes that back too.
type Player struct {
	loop *fight.Loop
	// Plan returns the plan to follow, which may be nil.
	Plan func() *Plan

	harm           [][]bool // by noun and stat ID: the tracks that decide whether a unit is out
	turnListsMoves bool     // the rules' turn calls moves itself
	turn           turn

	nextSteps map[routine]*state.Slot
	// secretive lists the sides that have answered in secret in this fight. The GM's is "".
	secretive state.Slot
	// included says whether each unit is among the players that were last asked about.
	included map[identity]bool
	players  Players

	// These are set only while a plan is being learnt.
	survey    *survey
	questions int // how many have been asked
}

// A routine is one unit's use of one tactic, by their places in the fight and in the plan.
type routine struct{ unit, tactic int }

type identity struct{ side, name string }

// NewPlayer puts a player in charge of a game's turns and questions. Whoever answered those before is still asked,
// and is given the player's answer as the default.
func NewPlayer(loop *fight.Loop, plan func() *Plan) *Player {
	p := &Player{loop: loop, Plan: plan, nextSteps: map[routine]*state.Slot{}, included: map[identity]bool{}}
	for _, noun := range loop.Rules.Nouns {
		p.harm = append(p.harm, fight.Harmful(loop.Rules, noun))
	}
	p.takeTurns()
	p.takeQuestions()
	return p
}

// Forget readies the player for another fight.
func (p *Player) Forget() {
	p.loop.Set(&p.secretive, value.Value{})
	for _, slot := range p.nextSteps {
		p.loop.Set(slot, value.Value{})
	}
}

// plays reports whether the player decides for a unit.
func (p *Player) plays(u *state.Unit) bool {
	plan := p.Plan()
	if plan == nil || u == nil || !u.InScene() {
		return false
	}
	if !slices.Equal(p.players, plan.players) {
		p.players = plan.players
		clear(p.included)
	}
	who := identity{u.Side(), u.Name()}
	isIncluded, isKnown := p.included[who]
	if !isKnown {
		isIncluded = plan.players.Include(u) && !p.loop.Fight.Declared().AreBystanders(u.Slots[state.UnitSide].Value)
		p.included[who] = isIncluded
	}
	return isIncluded
}

// hasSecretFrom reports whether another side than a unit's has answered in secret.
func (p *Player) hasSecretFrom(u *state.Unit) bool {
	return slices.ContainsFunc(p.secretive.Items(), func(side value.Value) bool { return side.Filled() != u.Side() })
}

// nextStep returns the slot that has how far a unit has come in the tactic at a place in the plan.
func (p *Player) nextStep(u *state.Unit, place int) *state.Slot {
	key := routine{slices.Index(p.loop.Fight.Units.Items(), u.Value), place}
	if p.nextSteps[key] == nil {
		p.nextSteps[key] = &state.Slot{}
	}
	return p.nextSteps[key]
}

// starts reports whether a tactic's conditions let it start.
func (p *Player) starts(t *tactic, s situation) bool {
	if s.other == nil && (len(t.when) > 0 || p.survey != nil) {
		s.other = p.mostHurt(p.foes(s.self))
	}
	if !s.meets(t.when) {
		return false
	}
	p.survey.noteStart(t, s)
	return true
}
