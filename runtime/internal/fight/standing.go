package fight

import (
	"slices"

	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime/internal/model"
	"github.com/cowl-lang/cowl/runtime/internal/state"
)

// A standing says whether the fight is decided: whether a side has met its objective, or at most one is still in.
type standing struct {
	isDecided bool
	winner    value.Value // that side, or none
	objective string      // what the winner has done, if it has met its objective
	// isLull is set while no two units are foes, and the fight goes on only because some may arrive or recover.
	isLull  bool
	version uint64 // of the journal, when it was worked out
}

// contenders counts the sides that are still in, as far as two.
type contenders struct {
	first      value.Value
	areSeveral bool
}

func (c *contenders) add(side value.Value) {
	if c.first.IsNone() {
		c.first = side
	} else if c.first != side {
		c.areSeveral = true
	}
}

// isIn reports whether a unit is in the scene, and not out.
func (l *Loop) isIn(u *state.Unit) bool { return u.InScene() && !l.Stats.IsOut(u) }

func (l *Loop) isBystander(u *state.Unit) bool {
	return l.Fight.Declared().AreBystanders(u.Slots[state.UnitSide].Value)
}

// keepsSideIn reports whether a unit is in or, by its stat keeps_side_in, may yet come back in.
func (l *Loop) keepsSideIn(u *state.Unit) bool {
	return l.isIn(u) || u.InScene() && l.Stats.IsTrue(u, l.Rules.KeepsSideIn)
}

func (l *Loop) isDecided() bool {
	// A scene's terms may read the round, which changes with no new version.
	if l.standing.version != l.Version || l.Cache.IsOff || l.terms() != nil {
		l.standing = l.findStanding()
		l.standing.version = l.Version
	}
	return l.standing.isDecided
}

func (l *Loop) findStanding() standing {
	scene := l.terms()
	if scene != nil {
		if winner, objective := l.objectiveMet(scene); objective != "" {
			return standing{isDecided: true, winner: winner, objective: objective}
		}
	}
	var sides contenders
	l.addContenders(&sides, scene, l.isIn)
	if scene != nil {
		l.addStaying(&sides, scene)
	}
	if sides.areSeveral {
		return standing{}
	}
	if l.Rules.KeepsSideIn != nil {
		l.addContenders(&sides, scene, l.keepsSideIn)
	}
	if scene != nil {
		l.addAwaited(&sides, scene)
		if !sides.first.IsNone() && scene.IsUnopposed() {
			return standing{}
		}
	}
	if sides.areSeveral {
		return standing{isLull: true}
	}
	return standing{isDecided: true, winner: sides.first}
}

// addContenders adds the sides of the units that count.
func (l *Loop) addContenders(sides *contenders, scene *model.Scene, counts func(*state.Unit) bool) {
	for _, v := range l.Fight.Units.Items() {
		u := state.AsUnit(v)
		side := u.Slots[state.UnitSide].Value
		if side != sides.first && counts(u) && !scene.AreBystanders(side) {
			sides.add(side)
		}
		if sides.areSeveral {
			return
		}
	}
}

// hasUnit reports whether a side has a unit that counts.
func (l *Loop) hasUnit(side string, counts func(*state.Unit) bool) bool {
	return slices.ContainsFunc(l.Fight.Units.Items(), func(v value.Value) bool {
		u := state.AsUnit(v)
		return u.Side() == side && counts(u)
	})
}

// warnOfBeatenSides warns of each side that has nobody in, and nobody on the way.
func (l *Loop) warnOfBeatenSides() {
	counts := func(u *state.Unit) bool { return l.keepsSideIn(u) || u.Slots[state.UnitWaiting].True() }
	for _, v := range l.Fight.Units.Items() {
		u := state.AsUnit(v)
		if u.Side() != "" && !counts(u) && !l.isBystander(u) && !l.hasUnit(u.Side(), counts) {
			l.Warn(diag.New(diag.Pos{}, diag.Suspect, "the side %s is beaten before the fight starts, since all of it is out", u.Side()).
				WithFix("damage lasts from one fight to the next, so heal it or start a fresh game; if it is fresh, check its sheets"))
		}
	}
}
