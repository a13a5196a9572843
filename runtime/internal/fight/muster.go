package fight

import (
	"fmt"
	"slices"
	"strings"

	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime/internal/eval"
	"github.com/cowl-lang/cowl/runtime/internal/model"
	"github.com/cowl-lang/cowl/runtime/internal/state"
)

// Muster puts the units of one scene, or of several lists, on their sides. Open then starts the fight.
func (l *Loop) Muster(between []value.Value, pos diag.Pos) {
	if l.Fighting() {
		l.Fail(pos, diag.New(pos, diag.Misplaced, "a fight is already under way").WithFix("finish it first with fight()"))
	}
	if len(between) > 1 {
		l.enlistLists(between, pos)
		return
	}
	problems := l.Cast(eval.As[*model.Scene](l.Thread, between[0], "scene", pos))
	if len(problems) > 0 {
		problems[0].Code = diag.Refused
		l.Fail(pos, problems[0])
	}
}

// Cast puts a scene's units on their sides, and returns the scene's rules that they break.
func (l *Loop) Cast(scene *model.Scene) diag.List {
	l.Set(&l.Fight.Scene, scene.Value)
	l.roster = l.roster[:0]
	for _, side := range scene.Sides {
		first := len(l.roster)
		l.enlist(l.Free(side.Units), l.Intern(side.Allegiance()), side.Units.Body.Pos)
		if side.Arrives != nil {
			for _, v := range l.roster[first:] {
				l.Set(&state.AsUnit(v).Slots[state.UnitGroup], l.Intern(side.Name))
			}
		}
	}
	l.takePlaces()
	return l.Stats.SceneProblems(scene)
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
		taken[name]++
		if taken[name] > 1 {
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
	u := l.Units.AsUnit(units, pos)
	if u.InScene() {
		u = l.Units.Twin(u, pos)
	}
	l.Units.Enlist(u, side, l.roster, pos)
	l.roster = append(l.roster, u.Value)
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
