package stats

import (
	"fmt"
	"slices"

	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime/internal/model"
	"github.com/cowl-lang/cowl/runtime/internal/state"
)

// An audit gathers the ways in which a sheet breaks its game's rules.
type audit struct {
	*Reader
	problems diag.List
}

// Problems returns the ways in which a unit's sheet breaks the rules. Something that cannot be worked out is one too.
func (r *Reader) Problems(u *state.Unit) diag.List {
	sheet := r.ProfileOf(u).Sheet
	a := &audit{r, slices.Clone(sheet.Problems)}
	r.Enter(0, &sheet.Pos) // a rule that asks for the problems must meet the limit on calls
	recorder := r.Trace
	r.Trace = nil
	for _, stat := range sheet.Of.Stats {
		a.try(sheet.Pos, stat.Name(), func() {
			if v, pos, isGiven := r.Given(u, stat); isGiven {
				a.allowed(sheet.Of.Specs[stat.ID].Allowed, v, stat.Name(), pos, u, nil)
			}
			r.Full(u, stat, &stat.Pos)
		})
	}
	for _, v := range u.Slots[state.UnitBought].Items() {
		a.entry(state.AsHeld(v))
	}
	a.requires(slices.Concat(sheet.Of.Requires, sheet.Requires), sheet.Pos, u, nil)
	r.Trace = recorder
	r.Leave()
	return a.problems
}

// EntryProblems returns those of a sheet's problems that are about one of its entries.
func (r *Reader) EntryProblems(h *state.Held) diag.List {
	a := &audit{Reader: r}
	a.entry(h)
	return a.problems
}

// SceneProblems returns the rules of a scene that the fight under way breaks.
func (r *Reader) SceneProblems(scene *model.Scene) diag.List {
	a := &audit{Reader: r}
	a.requires(scene.Requires, scene.Pos, nil, nil)
	return a.problems
}

// SettingProblems returns an error if a setting has a value that it does not allow.
func (r *Reader) SettingProblems(setting *model.Global) diag.List {
	a := &audit{Reader: r}
	a.allowed(setting.Allowed, r.Setting(setting), "the setting "+setting.Name(), setting.Default.Body.Pos, nil, nil)
	for _, problem := range a.problems {
		problem.Code = diag.Range
	}
	return a.problems
}

func (a *audit) add(problem *diag.Diagnostic) { a.problems = append(a.problems, problem) }

// try makes a problem of a fault. One that an earlier problem most likely caused is left out.
func (a *audit) try(pos diag.Pos, what string, check func()) {
	fault := a.Try(check)
	switch {
	case fault == nil:
	case fault.Code == diag.Limit || fault.Code == diag.Canceled:
		a.Fail(pos, fault)
	case len(a.problems) == 0:
		problem := diag.New(pos, diag.Problem, "%s cannot be worked out: %s", what, fault.Message).WithNote(fault.Pos, "here")
		problem.Fix = fault.Fix
		a.add(problem)
	}
}

func (a *audit) allowed(list *model.Routine, v value.Value, what string, pos diag.Pos, self *state.Unit, this *state.Held) {
	if list != nil {
		a.among(a.Steady(list, self, this), v, what, pos)
	}
}

func (a *audit) among(choices, v value.Value, what string, pos diag.Pos) {
	if !a.Contains(choices, v, pos) {
		a.add(diag.New(pos, diag.Problem, "%s is %s, but must be %s", what, v.Quoted(), describeChoices(a.Items(choices, pos))))
	}
}

func describeChoices(choices []value.Value) string {
	if len(choices) == 1 {
		return choices[0].Quoted()
	}
	isRange := len(choices) > 2
	for i := 1; i < len(choices) && isRange; i++ {
		before, ok := choices[i-1].AsInt()
		isRange = ok && choices[i] == value.Int(before+1)
	}
	if isRange {
		return fmt.Sprintf("from %s to %s", choices[0], choices[len(choices)-1])
	}
	return "one of " + value.List(choices...).String()
}

func (a *audit) entry(h *state.Held) {
	if h.Entry == nil {
		return
	}
	pos, name := h.Entry.Pos, h.Name()
	a.try(pos, name, func() {
		level, levels := a.BaseValue(h, model.LevelSpec), a.Value(h, model.LevelsSpec)
		if !levels.IsNone() {
			a.among(levels, level, "the level of "+name, pos)
		} else if n, whole := level.AsInt(); !whole || n < 1 {
			a.add(diag.New(pos, diag.Problem, "the level of %s is %s, but must be a whole number from 1 up", name, level.Quoted()))
		}
		for index, spec := range h.Trait.Specs {
			if v, at, isGiven := a.GivenValue(h, index); isGiven {
				a.allowed(spec.Allowed, v, "the "+spec.Name+" of "+name, at, h.Holder, h)
			} else if spec.Kind == model.Option && spec.Default == nil {
				a.add(diag.New(pos, diag.Problem, "%s needs a value for %s", name, spec.Name).WithFix("add { %s = … } after it", spec.Name))
			}
		}
		a.Price(h)
	})
	a.requires(h.Trait.Requires, pos, h.Holder, h)
	for _, inner := range h.Slots[state.HeldInside].Items() {
		a.entry(state.AsHeld(inner))
	}
}

func (a *audit) requires(requires []*model.Require, pos diag.Pos, self *state.Unit, this *state.Held) {
	for _, require := range requires {
		a.try(pos, "the rule "+require.Source, func() {
			if a.Truth(a.Steady(require.Cond, self, this), require.Pos) {
				return
			}
			message := "breaks the rule " + require.Source
			if require.Message != nil {
				message = a.Steady(require.Message, self, this).Filled()
			}
			a.add(diag.New(pos, diag.Problem, "%s", message).WithNote(require.Pos, "the rule"))
		})
	}
}
