package fight

import (
	"slices"

	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime/internal/model"
	"github.com/cowl-lang/cowl/runtime/internal/state"
)

// Reinforcements are mustered with everyone else, and then wait away from the scene until they arrive.

func (l *Loop) holdBackReinforcements() {
	if l.terms() == nil {
		return
	}
	for _, v := range l.Fight.Units.Items() {
		if u := state.AsUnit(v); u.InScene() && !u.Slots[state.UnitGroup].Value.IsNone() {
			l.Set(&u.Slots[state.UnitAway], value.Bool(true))
			l.Set(&u.Slots[state.UnitWaiting], value.Bool(true))
		}
	}
	l.Units.Changed()
}

// waiting returns the units of a side that have yet to arrive.
func (l *Loop) waiting(side *model.Side) (units []*state.Unit) {
	if side.Arrives == nil {
		return nil
	}
	for _, v := range l.Fight.Units.Items() {
		u := state.AsUnit(v)
		if u.Slots[state.UnitWaiting].True() && u.Slots[state.UnitGroup].Value.Filled() == side.Name.Filled() {
			units = append(units, u)
		}
	}
	return units
}

// hasCome reports whether it is time for a side to arrive.
func (l *Loop) hasCome(side *model.Side) bool {
	when, pos := l.term(side.Arrives), side.Arrives.Body.Pos
	if when.Kind() == value.KindNumber {
		return l.hasReached(l.Whole(when, pos))
	}
	return l.Truth(when, pos)
}

// bringInReinforcements goes on until no more arrive, since one arrival may be the condition of another.
func (l *Loop) bringInReinforcements() {
	scene := l.terms()
	for hasChanged := scene != nil; hasChanged; {
		hasChanged = false
		for i := range scene.Sides {
			side := &scene.Sides[i]
			if units := l.waiting(side); units != nil && l.hasCome(side) {
				l.bringIn(units)
				hasChanged = true
			}
		}
	}
}

// bringIn has some units arrive, and then runs their own handlers of scene_start, which they were away for.
func (l *Loop) bringIn(units []*state.Unit) {
	for _, u := range units {
		l.Units.BringIn(u)
	}
	for _, u := range units {
		l.HandleAs(u, model.SceneStart)
	}
}

// addAwaited adds the sides whose reinforcements the fight must wait for.
func (l *Loop) addAwaited(sides *contenders, scene *model.Scene) {
	canFight := func(u *state.Unit) bool { return !l.Stats.IsOut(u) && !l.isBystander(u) }
	for i := range scene.Sides {
		side := &scene.Sides[i]
		if slices.ContainsFunc(l.waiting(side), canFight) && l.isAwaited(side) {
			sides.add(l.Intern(side.Allegiance()))
		}
	}
}

func (l *Loop) isAwaited(side *model.Side) bool {
	if side.Awaited != nil {
		return l.hasCome(side) || l.holds(side.Awaited)
	}
	return l.isDue(side)
}

// isDue reports whether a side would arrive before the round limit, if nothing happened but the passing of rounds.
func (l *Loop) isDue(side *model.Side) bool {
	isDue := l.hasCome(side)
	mark, last := l.Mark(), l.roundLimit()
	for round := l.Fight.Round.Int() + 1; round <= last && !isDue; round++ {
		l.Spend(1, side.Arrives.Body.Pos)
		l.Set(&l.Fight.Round, value.Int(round))
		isDue = l.hasCome(side)
	}
	l.Rollback(mark)
	return isDue
}
