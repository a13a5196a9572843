package bind

import (
	"slices"
	"strings"

	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/runtime/internal/link"
	"github.com/cowl-lang/cowl/runtime/internal/model"
)

// findDisplay finds the declarations that say what sheets and a fight's status show.
func (b *binder) findDisplay() {
	b.Display = model.Display{
		SheetRows:  b.sheetRows(),
		UnitStatus: b.statusDefine("unit_status", "unit"),
		GameStatus: b.statusDefine("game_status"),
		Distance:   b.statusDefine("status_distance", "one", "other"),
	}
}

// calleeSpelled returns what is declared under just that spelling, or nil. A user's hides a built-in ruleset's.
func (b *binder) calleeSpelled(name string) model.Callee {
	found, isExact := b.Calls.Find(name, nil)
	if !isExact {
		return nil
	}
	return link.Strongest(found, calleeClaim)[0]
}

func (b *binder) sheetRows() *model.Action {
	action, _ := b.calleeSpelled("sheet_rows").(*model.Action)
	if action == nil || b.incomplete {
		return nil
	}
	if !takes(action.Params, 1) || action.Slot(model.RowsStep) < 0 {
		b.warnOfUnshown(&action.Heading, "action sheet_rows(actor) { rows = […] }")
		return nil
	}
	return action
}

func (b *binder) statusDefine(name string, params ...string) *model.Define {
	define, _ := b.calleeSpelled(name).(*model.Define)
	if define != nil && !takes(define.Params, len(params)) {
		b.warnOfUnshown(&define.Heading, "define "+name+"("+strings.Join(params, ", ")+") = …")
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
func (b *binder) warnOfUnshown(declared *model.Heading, form string) {
	warning := diag.New(declared.Pos, diag.Arguments, "Cowl shows what %s gives, but cannot use this one", declared.Name())
	warning.Warning = true
	b.warn(warning.WithFix("write %s, or choose another name", form))
}
