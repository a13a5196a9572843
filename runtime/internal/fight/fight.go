// Package fight runs rounds and turns, once or many times over. All that a fight remembers is in slots,
// so it can be stopped between any two steps, undone, saved, or solved for its odds.
package fight

import (
	"fmt"
	"slices"
	"strings"

	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/value"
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

// A Loop runs the fights of one machine.
type Loop struct {
	*resolve.Machine
	roster     []value.Value
	lastRoster value.Value // given out again if it is the same, so that starting a fight allocates nothing
	ranking    ranking
	// Ending, if it is set, is called when a fight is decided, while its units are still as it left them.
	Ending func()
	// IsTrial leaves Open to the caller, after typed code that is one call of begin. It leaves the clearing up to an undo.
	IsTrial bool
}

// New returns a machine at the start of a game, with its fight loop.
func New(rules *model.Rules, chance *resolve.Chance) *Loop {
	l := &Loop{ranking: newRanking(rules)}
	l.Machine = resolve.New(rules, chance, l.builtins())
	return l
}

// Cast puts a scene's units on their sides, and returns the scene's rules that they break.
func (l *Loop) Cast(scene *model.Scene) diag.List {
	l.Set(&l.Fight.Scene, scene.Value)
	l.roster = l.roster[:0]
	for _, side := range scene.Sides {
		l.enlist(l.Free(side.Units), l.Intern(side.Name), side.Units.Body.Pos)
	}
	if l.takePlaces(); len(scene.Requires) == 0 {
		return nil
	}
	return l.SceneProblems(scene)
}

func (l *Loop) takePlaces() {
	if last, _ := l.lastRoster.AsList(); !slices.Equal(last, l.roster) {
		l.lastRoster = value.List(slices.Clone(l.roster)...)
	}
	l.Set(&l.Fight.Units, l.lastRoster)
	l.Set(&l.Fight.Round, value.Int(0))
	l.Set(&l.Fight.Winner, value.Value{})
	l.Set(&l.Fight.Phase, betweenRounds)
}

// muster puts the units of a scene, or of several lists, on their sides.
func (l *Loop) muster(between []value.Value, pos diag.Pos) {
	if l.Fighting() {
		l.Fail(pos, diag.New(pos, diag.Misplaced, "a fight is already under way").WithFix("finish it first with fight()"))
	}
	if len(between) > 1 {
		l.enlistLists(between, pos)
	} else if problems := l.Cast(resolve.As[*model.Scene](l.Machine, between[0], "scene", pos)); len(problems) > 0 {
		problems[0].Code = diag.Refused
		l.Fail(pos, problems[0])
	}
}

// Open starts a fight whose units are mustered.
func (l *Loop) Open() {
	l.Changed()
	if !l.Session.True() {
		l.Fire(model.SessionStart, l.Fight.Units.Items())
	}
	l.Fire(model.SceneStart, l.Fight.Units.Items())
	l.warnOfBeatenSides()
	l.endIfDecided()
}

// warnOfBeatenSides warns of each side that has nobody in.
func (l *Loop) warnOfBeatenSides() {
	l.Census()
	units := l.Fight.Units.Items()
	for _, v := range units {
		u := state.AsUnit(v)
		if u.IsIn || u.Side() == "" {
			continue
		}
		fightsForIt := func(other value.Value) bool {
			return state.AsUnit(other).IsIn && state.AsUnit(other).Side() == u.Side()
		}
		if !slices.ContainsFunc(units, fightsForIt) {
			l.Warn(diag.New(diag.Pos{}, diag.Suspect, "the side %s is beaten before the fight starts, since all of it is out", u.Side()).
				WithFix("damage lasts from one fight to the next, so heal it or start a fresh game; if it is fresh, check its sheets"))
		}
	}
}

// enlistLists makes a side of each list, named after its units.
func (l *Loop) enlistLists(lists []value.Value, pos diag.Pos) {
	l.roster = l.roster[:0]
	taken := map[string]int{}
	for _, list := range lists {
		units, isList := list.AsList()
		if !isList {
			units = []value.Value{list}
		}
		var names []string
		for _, u := range units {
			if name := u.String(); !slices.Contains(names, name) {
				names = append(names, name)
			}
		}
		if len(names) == 0 {
			l.Fail(pos, diag.New(pos, diag.Range, "a side needs at least one unit"))
		}
		name := strings.Join(names, ", ")
		if taken[name]++; taken[name] > 1 {
			name = fmt.Sprintf("%s %d", name, taken[name])
		}
		l.enlist(list, l.Intern(value.Text(name)), pos)
	}
	l.takePlaces()
}

// enlist adds a unit, or lists of them, to the roster. A being that is there already is joined by a twin.
func (l *Loop) enlist(units, side value.Value, pos diag.Pos) {
	if items, isList := units.AsList(); isList {
		for _, item := range items {
			l.enlist(item, side, pos)
		}
		return
	}
	u := l.AsUnit(units, pos)
	if u.InScene() {
		u = l.Twin(u, pos)
	}
	l.Enlist(u, side, l.roster, pos)
	l.roster = append(l.roster, u.Value)
}

func (l *Loop) roundLimit() int64 {
	if l.Rules.RoundLimit == nil {
		return defaultRoundLimit
	}
	return l.WholeSetting(l.Rules.RoundLimit)
}

// Step takes the fight one step on: into a new round, through its opening, through one turn, or through its end.
// A turn that was started by hand is ended as it stands.
// It returns the unit whose turn it was, if it was one.
func (l *Loop) Step() *state.Unit {
	fight := &l.Fight
	l.Check(l.Meter.Spend(1))
	l.Changed() // the odds bring a state back in other rounds than the one that it was found in
	switch {
	case !fight.Turn.Value.IsNone():
		u := state.AsUnit(fight.Turn.Value)
		l.EndTurn(u)
		return u
	case fight.Phase.Value == betweenRounds && fight.Round.Int() >= l.roundLimit():
		l.end(value.Value{})
	case fight.Phase.Value == betweenRounds:
		l.Tick(&fight.Round, value.Int(fight.Round.Int()+1))
		l.Tick(&fight.Phase, openingRound)
	case fight.Phase.Value == openingRound:
		l.openRound()
	default:
		return l.takeTurn()
	}
	return nil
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
	l.Changed()
	l.Fire(model.RoundStart, l.Fight.Units.Items())
	if !l.endIfDecided() {
		l.rank()
	}
}

func (l *Loop) closeRound() {
	l.Fire(model.RoundEnd, l.Fight.Units.Items())
	l.clearQueue()
	if l.Tick(&l.Fight.Phase, betweenRounds); l.Heeds(model.RoundEnd) {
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
	l.Census()
	queue := l.Fight.Queue.Items()
	for place = l.Fight.Next.Int(); place < int64(len(queue)); place++ {
		if u = state.AsUnit(queue[place]); u.IsIn {
			return u, place
		}
	}
	return nil, place
}

// StartTurn begins the next turn of this round, and returns whose it is, or nil if there is none.
func (l *Loop) StartTurn() *state.Unit {
	u, place := l.next()
	if u != nil {
		l.startTurn(u, place)
	}
	return u
}

func (l *Loop) startTurn(u *state.Unit, place int64) {
	if l.Trace != nil {
		l.Trace.Add(&trace.Node{Kind: trace.Turn, Label: u.Name(), Value: u.Value})
	}
	l.Tick(&l.Fight.Next, value.Int(place+1))
	l.Tick(&l.Fight.Turn, u.Value)
	l.Set(&u.Slots[state.UnitHolding], value.Value{})
	l.Changed()
	l.FireAt(model.TurnStart, u)
}

var noSteps = model.SlotSet{0}

// PlayTurn has the rules play a turn, unless its start has put the unit out or left it no foe.
func (l *Loop) PlayTurn(u *state.Unit) {
	if l.CanAct(u) {
		l.act(u)
	}
}

// CanAct reports whether a unit is in, and has someone to fight.
func (l *Loop) CanAct(u *state.Unit) bool {
	return !l.Census().Decided && u.IsIn
}

func (l *Loop) act(u *state.Unit) {
	if l.Rules.Turn == nil {
		l.Fail(diag.Pos{}, diag.New(diag.Pos{}, diag.Unknown, "these rules do not say what a unit does on its turn").
			WithFix("declare action turn(actor) { … }"))
	}
	l.Act(l.Rules.Turn, u, &noSteps)
}

// EndTurn finishes a turn, and the fight if that decides it.
func (l *Loop) EndTurn(u *state.Unit) {
	l.FireAt(model.TurnEnd, u)
	l.Tick(&l.Fight.Turn, value.Value{})
	l.Changed()
	l.endIfDecided()
}

func (l *Loop) endIfDecided() bool {
	census := l.Census()
	decided := census.Decided
	if decided {
		l.end(census.Side)
	}
	return decided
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
	if l.Fire(model.SceneEnd, fight.Units.Items()); l.IsTrial && l.Depth() == 0 {
		l.Tick(&fight.Phase, value.Value{})
		return
	}
	for _, v := range fight.Units.Items() {
		for _, slot := range [...]int{state.UnitSide, state.UnitAway, state.UnitHolding} {
			l.Set(&state.AsUnit(v).Slots[slot], value.Value{})
		}
	}
	l.clearQueue()
	for _, slot := range [...]*state.Slot{&fight.Phase, &fight.Scene, &fight.Units} {
		l.Set(slot, value.Value{})
	}
	l.Changed()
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
		if l.BetweenRounds() && l.Fight.Round.Int() < l.roundLimit() {
			l.playRound()
		} else {
			l.Step()
		}
	}
}

// playRound does what Step would through a whole round, without asking each time where the fight stands.
func (l *Loop) playRound() {
	fight := &l.Fight
	l.Check(l.Meter.Spend(1))
	l.Tick(&fight.Round, value.Int(fight.Round.Int()+1))
	if l.openRound(); !l.Fighting() {
		return
	}
	for place, v := range fight.Queue.Items() {
		if u := state.AsUnit(v); u.IsIn {
			l.startTurn(u, int64(place))
			l.PlayTurn(u)
			if l.EndTurn(u); !l.Fighting() {
				return
			}
		}
	}
	l.closeRound()
}
