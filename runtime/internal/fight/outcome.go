package fight

import (
	"slices"

	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime/internal/derived"
	"github.com/cowl-lang/cowl/runtime/internal/state"
)

// An Outcome is how one fight ended. Its sides are numbered from 0, as they were mustered.
type Outcome struct {
	Winner       int // -1 for a draw
	Rounds       int
	IsUnfinished bool
	Turns        int
	// Health is how far each side's units are from being out, on average, from 0 to 1.
	Health []float64
}

// An Observer plays a loop's fights one at a time, for their outcomes.
type Observer struct {
	loop *Loop
	harm [][]bool // as in a Score

	sides   []value.Value
	members [][]*state.Unit // of each side, at the start
	outcome Outcome
}

// NewObserver returns an Observer of a loop, whose fights become trials.
func NewObserver(loop *Loop) *Observer {
	o := &Observer{loop: loop}
	for _, noun := range loop.Rules.Nouns {
		o.harm = append(o.harm, Harmful(loop.Rules, noun))
	}
	loop.IsTrial = true
	loop.Ending = o.noteEnd
	return o
}

// Play plays the fight that has just been mustered. One that outlasts mostRounds is left under way.
func (o *Observer) Play(mostRounds int) Outcome {
	o.sides, o.members = nil, nil
	for _, v := range o.loop.Fight.Units.Items() {
		u := state.AsUnit(v)
		side := u.Slots[state.UnitSide].Value
		if !slices.Contains(o.sides, side) {
			o.sides = append(o.sides, side)
			o.members = append(o.members, nil)
		}
		place := slices.Index(o.sides, side)
		o.members[place] = append(o.members[place], u)
	}
	o.loop.Open()
	turns := 0
	for o.loop.Fighting() {
		if int(o.loop.Fight.Round.Int()) > mostRounds {
			return Outcome{Winner: -1, Rounds: mostRounds, Turns: turns, IsUnfinished: true, Health: o.health()}
		}
		if taker := o.loop.Step(); taker != nil {
			turns++
		}
	}
	o.outcome.Turns = turns
	return o.outcome
}

func (o *Observer) noteEnd() {
	if o.loop.Explorer != nil {
		return
	}
	fight := &o.loop.Fight
	won := func(side value.Value) bool { return side.Filled() == fight.Winner.Value.Filled() }
	o.outcome = Outcome{Winner: slices.IndexFunc(o.sides, won), Rounds: int(fight.Round.Int()), Health: o.health()}
}

func (o *Observer) health() (bySide []float64) {
	for _, units := range o.members {
		total := 0.0
		for _, u := range units {
			total += o.loop.Health(u, o.harm[u.Sheet().Of.ID])
		}
		bySide = append(bySide, total/float64(len(units)))
	}
	return bySide
}

// Health returns the share that is left of the most worn of the tracks that put a unit out. harm is from [Harmful].
func (l *Loop) Health(u *state.Unit, harm []bool) float64 {
	if l.Stats.IsOut(u) {
		return 0
	}
	least := 1.0
	for _, track := range derived.Of(u).Tracks {
		if track.Stat == nil || !harm[track.Stat.ID] || track.Spec.Hidden || track.Slot.Value == state.Unset {
			continue
		}
		if full, _ := l.Stats.Full(u, track.Stat, &track.Spec.Pos).AsFloat(); full > 0 {
			least = min(least, float64(max(track.Slot.Int(), 0))/full)
		}
	}
	return least
}
