package analysis

import (
	"slices"
	"strings"

	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/runtime/internal/link"
	"github.com/cowl-lang/cowl/runtime/internal/model"
)

// FindCalledOn finds the declarations that Cowl itself calls on by name, and returns what is wrong with them.
// Rules that are incomplete, after an earlier error, are not faulted for a step that they lack.
func FindCalledOn(rules *model.Rules, isIncomplete bool) diag.List {
	f := &finder{Rules: rules, isIncomplete: isIncomplete}
	f.findFightRules()
	f.findDisplay()
	return f.faults
}

type finder struct {
	*model.Rules
	isIncomplete bool
	faults       diag.List
}

func (f *finder) errorf(pos diag.Pos, code diag.Code, format string, args ...any) *diag.Diagnostic {
	fault := diag.New(pos, code, format, args...)
	f.faults = append(f.faults, fault)
	return fault
}

// findFightRules finds the names that the fight loop calls on.
func (f *finder) findFightRules() {
	action := func(name string) *model.Action {
		actions := f.Lookup(name, model.Is[*model.Action])
		if len(actions) != 1 {
			return nil
		}
		found, _ := actions[0].(*model.Action)
		if len(found.Params) == 0 || slices.ContainsFunc(found.Params[1:], func(p model.Param) bool { return !p.Optional }) {
			f.errorf(found.Pos, diag.Arguments, "a fight calls %s with one unit", name).WithFix("write action %s(actor)", name)
		}
		return found
	}
	f.Initiative = action("initiative")
	f.Turn = action("turn")
	f.Out = f.Member("out").Stat
	f.KeepsSideIn = f.Member("keeps_side_in").Stat
	if f.Initiative != nil && f.Initiative.Slot("order") < 0 && !f.isIncomplete {
		f.errorf(f.Initiative.Pos, diag.Unknown, "initiative has no step called order").
			WithFix("add order = …; the highest goes first")
	}
	if found := f.Lookup("round_limit", model.OfNoun("setting")); len(found) == 1 {
		f.RoundLimit, _ = found[0].(*model.Global)
	}
}

// findDisplay finds the declarations that say what sheets and a fight's status show.
func (f *finder) findDisplay() {
	f.Display = model.Display{
		SheetRows:  f.sheetRows(),
		UnitStatus: f.statusDefine("unit_status", "unit"),
		GameStatus: f.statusDefine("game_status"),
		Distance:   f.statusDefine("status_distance", "one", "other"),
	}
}

// calleeSpelled returns what is declared under just that spelling, or nil. A user's hides a built-in ruleset's.
func (f *finder) calleeSpelled(name string) model.Callee {
	found, isExact := f.Calls.Find(name, nil)
	if !isExact {
		return nil
	}
	return link.Strongest(found, model.CalleeClaim)[0]
}

func (f *finder) sheetRows() *model.Action {
	action, _ := f.calleeSpelled("sheet_rows").(*model.Action)
	if action == nil || f.isIncomplete {
		return nil
	}
	if !takes(action.Params, 1) || action.Slot(model.RowsStep) < 0 {
		f.warnOfUnshown(&action.Heading, "action sheet_rows(actor) { rows = […] }")
		return nil
	}
	return action
}

func (f *finder) statusDefine(name string, params ...string) *model.Define {
	define, _ := f.calleeSpelled(name).(*model.Define)
	if define != nil && !takes(define.Params, len(params)) {
		f.warnOfUnshown(&define.Heading, "define "+name+"("+strings.Join(params, ", ")+") = …")
		return nil
	}
	return define
}

// takes reports whether some parameters accept a number of arguments.
func takes(params []model.Param, count int) bool {
	isRequired := func(p model.Param) bool { return !p.Optional }
	return len(params) >= count && !slices.ContainsFunc(params[count:], isRequired)
}

// warnOfUnshown is no error, since the name may have been chosen for something else.
func (f *finder) warnOfUnshown(declared *model.Heading, form string) {
	warning := diag.New(declared.Pos, diag.Arguments, "Cowl shows what %s gives, but cannot use this one", declared.Name())
	warning.Warning = true
	f.faults = append(f.faults, warning.WithFix("write %s, or choose another name", form))
}
