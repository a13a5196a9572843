package fight

import (
	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime/internal/eval"
	"github.com/cowl-lang/cowl/runtime/internal/model"
)

// terms returns the scene being fought if its sides have objectives, bystanders or reinforcements, and otherwise nil.
func (l *Loop) terms() *model.Scene {
	if scene := l.Fight.Declared(); scene != nil && scene.HasTerms {
		return scene
	}
	return nil
}

// term works out one of a side's attributes, which is never traced. One that is left out is none.
func (l *Loop) term(formula *model.Routine) value.Value {
	return eval.Quietly(l.Thread, func() value.Value { return l.Steady(formula, nil, nil) })
}

func (l *Loop) holds(condition *model.Routine) bool {
	return condition != nil && l.Truth(l.term(condition), condition.Body.Pos)
}

// hasReached reports whether the fight is in or past a round. The odds must know that the round was read.
func (l *Loop) hasReached(round int64) bool {
	now, _ := l.RoundNumber().AsInt()
	return now >= round
}

// objectiveMet returns the first side that has met its objective, and says how. The words are "" if none has.
func (l *Loop) objectiveMet(scene *model.Scene) (winner value.Value, how string) {
	for i := range scene.Sides {
		side := &scene.Sides[i]
		switch {
		case l.holds(side.Wins):
			return l.Intern(side.Name), "has met its objective"
		case l.hasHeldOut(side):
			return l.Intern(side.Name), "has held out"
		}
	}
	return value.Value{}, ""
}

func (l *Loop) hasHeldOut(side *model.Side) bool {
	if side.HoldsOut == nil || !l.BetweenRounds() {
		return false
	}
	rounds := l.Whole(l.term(side.HoldsOut), side.HoldsOut.Body.Pos)
	return l.hasReached(rounds) && (l.hasUnit(side.Name.Filled(), l.isIn) || l.holds(side.Stays))
}

// addStaying adds the sides that the scene keeps in the fight, whatever becomes of their units.
func (l *Loop) addStaying(sides *contenders, scene *model.Scene) {
	for i := range scene.Sides {
		if side := &scene.Sides[i]; l.holds(side.Stays) {
			sides.add(l.Intern(side.Name))
		}
	}
}
