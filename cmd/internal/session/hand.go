package session

import (
	"context"
	"slices"
	"strings"

	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime"
)

// everyone stands for all of the sides.
const everyone = "all"

// hand is who is played by hand, and what they were last offered. Its slices are never changed in place.
type hand struct {
	sides    []string // sides and units, as they were typed
	why      bool
	offered  *offer
	standing []StandingAnswer
}

// Playing reports whether a fight is being played by hand.
func (s *Session) Playing() bool { return len(s.hand.sides) > 0 }

// Turn returns the unit whose moves are on offer, or "".
func (s *Session) Turn() string {
	if s.hand.offered == nil {
		return ""
	}
	return s.hand.offered.unit
}

// standsFor reports whether a typed name means a unit: by its own name, by its side's, or as one of all.
func standsFor(name, unit, side string) bool {
	return slices.Contains([]string{everyone, value.Fold(unit), value.Fold(side)}, value.Fold(name))
}

func isInFight(name string, status *runtime.Status) bool {
	return slices.ContainsFunc(status.Units, func(u runtime.UnitStatus) bool { return standsFor(name, u.Name, u.Side) })
}

// covers reports whether a unit of a side is played by hand.
func (h hand) covers(unit, side string) bool {
	return slices.ContainsFunc(h.sides, func(name string) bool { return standsFor(name, unit, side) })
}

// plays reports whether a unit's turns are played by hand. A bystander's are only if it, or its side, was named.
func (h hand) plays(status *runtime.Status, name string) bool {
	unit := unitIn(status, name)
	if unit.Bystander {
		h.sides = slices.DeleteFunc(slices.Clone(h.sides), func(side string) bool { return value.Fold(side) == everyone })
	}
	return name != "" && h.covers(unit.Name, unit.Side)
}

// check refuses a name that is nobody in the fight.
func (h hand) check(status *runtime.Status) error {
	for _, name := range h.sides {
		if !isInFight(name, status) {
			return diag.New(diag.Pos{}, diag.Unknown, "there is no side or unit called %s in this fight", name).
				WithFix("play %s or %s", strings.Join(sidesOf(status), "; "), everyone)
		}
	}
	return nil
}

func sidesOf(status *runtime.Status) (sides []string) {
	for _, unit := range status.Units {
		if !slices.Contains(sides, unit.Side) {
			sides = append(sides, unit.Side)
		}
	}
	return sides
}

func playByHand(ctx context.Context, st *Step, argument string) error {
	current, err := st.session.fightUnderWay(ctx)
	if err != nil {
		return err
	}
	fight := parsePlay(argument)
	if current != nil && fight.Scene != "" && isInFight(fight.Scene, current) {
		fight = Fight{Played: []string{fight.Scene}} // ":play ace" is short for ":play as ace"
	}
	return st.Fight(ctx, fight)
}

// parsePlay reads "[SCENE] [as SIDE and SIDE]". The last "as" counts, since a scene's name may have one.
func parsePlay(argument string) Fight {
	const as = " as "
	spaced := " " + strings.ReplaceAll(argument, "\t", " ")
	at := strings.LastIndex(spaced, as)
	if at < 0 {
		return Fight{Scene: argument, Played: []string{everyone}}
	}
	sides := strings.TrimSpace(spaced[at+len(as):])
	return Fight{Scene: strings.TrimSpace(spaced[:at]), Played: strings.Split(sides, " and ")}
}

// onTurn makes a command of something that can be done only during a turn that is played by hand.
func onTurn(do func(*Step)) func(context.Context, *Step, string) error {
	return func(_ context.Context, st *Step, _ string) error {
		if !st.session.Playing() {
			return refusal("no turn is being played").WithFix("start a fight with :play SCENE")
		}
		do(st)
		return nil
	}
}

func (st *Step) queueAutoPlay() {
	st.queue(task{Kind: autoPlay})
	st.queueEndOfTurn()
}

func (st *Step) queueEndOfTurn() {
	st.forgetMenu()
	st.queue(task{Kind: endTurn})
}
