package fight

import (
	"slices"

	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime/internal/state"
)

// A standing says whether the fight is decided: whether at most one side has a unit in.
type standing struct {
	isDecided bool
	winner    value.Value // that side, or none
	version   uint64      // of the journal, when it was worked out
}

// isIn reports whether a unit is in the scene, and not out.
func (l *Loop) isIn(u *state.Unit) bool { return u.InScene() && !l.Stats.IsOut(u) }

func (l *Loop) isDecided() bool {
	if l.standing.version != l.Version || l.Cache.IsOff {
		l.standing = l.findStanding()
	}
	return l.standing.isDecided
}

func (l *Loop) findStanding() standing {
	var winner value.Value
	for _, v := range l.Fight.Units.Items() {
		u := state.AsUnit(v)
		side := u.Slots[state.UnitSide].Value
		if side == winner || !l.isIn(u) {
			continue
		}
		if !winner.IsNone() {
			return standing{version: l.Version}
		}
		winner = side
	}
	return standing{isDecided: true, winner: winner, version: l.Version}
}

// warnOfBeatenSides warns of each side that has nobody in.
func (l *Loop) warnOfBeatenSides() {
	units := l.Fight.Units.Items()
	for _, v := range units {
		u := state.AsUnit(v)
		if u.Side() == "" || l.isIn(u) {
			continue
		}
		fightsForIt := func(other value.Value) bool {
			return state.AsUnit(other).Side() == u.Side() && l.isIn(state.AsUnit(other))
		}
		if !slices.ContainsFunc(units, fightsForIt) {
			l.Warn(diag.New(diag.Pos{}, diag.Suspect, "the side %s is beaten before the fight starts, since all of it is out", u.Side()).
				WithFix("damage lasts from one fight to the next, so heal it or start a fresh game; if it is fresh, check its sheets"))
		}
	}
}
