// Package fight runs rounds and turns, once or many times over. All that a fight remembers is in slots,
// so it can be stopped between any two steps, undone, saved, or solved for its odds.
package fight

import (
	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime/internal/eval"
	"github.com/cowl-lang/cowl/runtime/internal/model"
	"github.com/cowl-lang/cowl/runtime/internal/resolve"
	"github.com/cowl-lang/cowl/runtime/internal/state"
	"github.com/cowl-lang/cowl/runtime/internal/trace"
)

// The phases of a fight: what its next step is.
var (
	betweenRounds = value.Text("between rounds")
	openingRound  = value.Text("opening the round")
	takingTurns   = value.Text("taking turns")
)

// Phase returns the phase that a saved game names, or none.
func Phase(name string) value.Value {
	for _, phase := range []value.Value{betweenRounds, openingRound, takingTurns} {
		if phase.Filled() == name {
			return phase
		}
	}
	return value.Value{}
}

const defaultRoundLimit = 100

// A Loop runs the fights of one game.
type Loop struct {
	*resolve.Resolver
	// Ending, if it is set, is called when a fight is decided, while its units are still as it left them.
	Ending func()
	// IsTrial leaves the clearing up after a fight to an undo.
	IsTrial bool
	// Player, if it is set, plays each turn in place of the rules, but not for odds.
	Player func(*state.Unit)

	roster     []value.Value
	lastRoster value.Value // given out again if it is the same, so that starting a fight allocates nothing
	ranking    ranking
	standing   standing
}

// New returns the fight loop for a game, and gives the game the built-ins that run fights.
func New(resolver *resolve.Resolver) *Loop {
	l := &Loop{Resolver: resolver}
	l.prepareRanking()
	l.provideBuiltins()
	return l
}

// Open starts a fight whose units are mustered.
func (l *Loop) Open() {
	l.Units.Changed()
	if !l.Session.True() {
		l.Fire(model.SessionStart, l.Fight.Units.Value)
	}
	l.holdBackReinforcements()
	l.Fire(model.SceneStart, l.Fight.Units.Value)
	l.warnOfBeatenSides()
	l.endIfDecided()
}

func (l *Loop) roundLimit() int64 {
	setting := l.Rules.RoundLimit
	if setting == nil {
		return defaultRoundLimit
	}
	return l.Whole(l.Stats.Setting(setting), setting.Heading.Pos)
}

// Step takes the fight one step on: into a new round, through its opening, through one turn, or through its end.
// A turn that was started by hand is ended as it stands.
// It returns the unit whose turn it was, if it was one.
func (l *Loop) Step() *state.Unit {
	fight := &l.Fight
	l.Units.Changed() // the odds bring a state back in other rounds than the one that it was found in
	switch {
	case !fight.Turn.Value.IsNone():
		u := state.AsUnit(fight.Turn.Value)
		l.EndTurn(u)
		return u
	case fight.Phase.Value == takingTurns:
		return l.takeTurn()
	case fight.Phase.Value == openingRound:
		l.openRound()
	case fight.Round.Int() >= l.roundLimit():
		l.end(value.Value{})
	default:
		l.Check(l.Meter.Spend(1))
		l.Tick(&fight.Round, value.Int(fight.Round.Int()+1))
		l.Tick(&fight.Phase, openingRound)
	}
	return nil
}

// Finish plays the fight under way to its end.
func (l *Loop) Finish() {
	if l.Explorer != nil && l.Fighting() {
		l.Explorer.Chain(&l.Fight.Round, l.roundLimit(), func() bool {
			l.Step()
			return !l.Fighting()
		})
	}
	for l.Fighting() {
		l.Step()
	}
}

// takeTurn plays the next turn and returns whose it was or, if there is none, closes the round.
func (l *Loop) takeTurn() *state.Unit {
	u := l.StartTurn()
	if u == nil {
		l.closeRound()
		return nil
	}
	l.PlayTurn(u)
	l.EndTurn(u)
	return u
}

func (l *Loop) openRound() {
	if l.Trace != nil {
		l.Trace.Add(&trace.Node{Kind: trace.Round, Value: l.Fight.Round.Value})
	}
	l.Tick(&l.Fight.Phase, takingTurns)
	l.Units.Changed()
	if l.terms() != nil {
		l.endIfDecided() // those who arrive in this round are there for its start
		if !l.Fighting() {
			return
		}
	}
	l.Fire(model.RoundStart, l.Fight.Units.Value)
	l.endIfDecided()
	if l.Fighting() {
		l.rank()
		l.endIfDecided()
	}
}

func (l *Loop) closeRound() {
	l.Fire(model.RoundEnd, l.Fight.Units.Value)
	l.clearQueue()
	l.Tick(&l.Fight.Phase, betweenRounds)
	if l.Heeds(model.RoundEnd) || l.terms() != nil {
		l.endIfDecided()
	}
}

func (l *Loop) clearQueue() {
	l.Tick(&l.Fight.Queue, value.Value{})
	l.Tick(&l.Fight.Next, value.Value{})
}

// BetweenRounds reports whether the next step only starts a new round.
func (l *Loop) BetweenRounds() bool { return l.Fight.Phase.Value == betweenRounds }

// Next returns the unit that has the next turn of this round, or nil. It passes over those that are out or away.
func (l *Loop) Next() *state.Unit {
	u, _ := l.next()
	return u
}

func (l *Loop) next() (u *state.Unit, place int64) {
	queue := l.Fight.Queue.Items()
	for place = l.Fight.Next.Int(); place < int64(len(queue)); place++ {
		if u := state.AsUnit(queue[place]); l.isIn(u) {
			return u, place
		}
	}
	return nil, place
}

// StartTurn begins the next turn of this round, and returns whose it is, or nil if there is none.
func (l *Loop) StartTurn() *state.Unit {
	u, place := l.next()
	if u == nil {
		return nil
	}
	if l.Trace != nil {
		l.Trace.Add(&trace.Node{Kind: trace.Turn, Label: u.Name(), Value: u.Value})
	}
	l.Tick(&l.Fight.Next, value.Int(place+1))
	l.Tick(&l.Fight.Turn, u.Value)
	l.Set(&u.Slots[state.UnitHolding], value.Value{})
	l.Units.Changed()
	l.Fire(model.TurnStart, u.Alone)
	return u
}

// PlayTurn plays a turn, unless the unit is out, is a bystander, or has nothing left to fight for.
func (l *Loop) PlayTurn(u *state.Unit) {
	if !l.CanAct(u) || l.standing.isLull || l.isBystander(u) {
		return
	}
	if l.Player != nil && l.Explorer == nil && !l.IsRehearsing {
		l.Player(u)
	} else {
		l.PlayByRules(u)
	}
}

// PlayByRules has a unit take the rules' action turn.
func (l *Loop) PlayByRules(u *state.Unit) {
	if l.Rules.Turn == nil {
		l.Fail(diag.Pos{}, diag.New(diag.Pos{}, diag.Unknown, "these rules do not say what a unit does on its turn").
			WithFix("declare action turn(actor) { … }"))
	}
	l.Act(l.Rules.Turn, u, eval.NoSteps)
}

// CanAct reports whether a unit is in, and the fight is not decided.
func (l *Loop) CanAct(u *state.Unit) bool { return !l.isDecided() && l.isIn(u) }

// EndTurn finishes a turn, and the fight if that decides it.
func (l *Loop) EndTurn(u *state.Unit) {
	l.Fire(model.TurnEnd, u.Alone)
	l.Tick(&l.Fight.Turn, value.Value{})
	l.Units.Changed()
	l.endIfDecided()
}

// endIfDecided first brings in the reinforcements whose time has come.
func (l *Loop) endIfDecided() {
	l.bringInReinforcements()
	if l.isDecided() {
		if reason := l.standing.objective; reason != "" {
			l.Announce("The side", l.standing.winner.Filled(), reason)
		}
		l.end(l.standing.winner)
	}
}

var draw = value.Text("")

func (l *Loop) end(winner value.Value) {
	fight := &l.Fight
	if winner.IsNone() {
		winner = draw
	}
	l.Tick(&fight.Winner, winner)
	if l.Ending != nil {
		l.Ending()
	}
	l.Fire(model.SceneEnd, fight.Units.Value)
	if l.IsTrial && l.Depth() == 0 {
		l.Tick(&fight.Phase, value.Value{})
		return
	}
	for _, v := range fight.Units.Items() {
		for _, slot := range [...]int{state.UnitSide, state.UnitAway, state.UnitHolding, state.UnitGroup, state.UnitWaiting} {
			l.Set(&state.AsUnit(v).Slots[slot], value.Value{})
		}
	}
	l.clearQueue()
	for _, slot := range [...]*state.Slot{&fight.Phase, &fight.Scene, &fight.Units} {
		l.Set(slot, value.Value{})
	}
	l.Units.Changed()
}
