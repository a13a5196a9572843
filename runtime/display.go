package runtime

import (
	"slices"
	"strings"

	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime/internal/eval"
	"github.com/cowl-lang/cowl/runtime/internal/fight"
	"github.com/cowl-lang/cowl/runtime/internal/model"
	"github.com/cowl-lang/cowl/runtime/internal/resolve"
	"github.com/cowl-lang/cowl/runtime/internal/state"
)

// A SheetTable is some figures to play from, such as a unit's attacks. Its first column says what each row is.
type SheetTable struct {
	Headings []string
	Rows     [][]value.Value // each with a value, or none, for every heading
}

// A Field is a named value that the rules show.
type Field struct {
	Name  string
	Value value.Value
}

// sheetTables runs the rules' sheet_rows for a unit, and leaves the game as it was.
func sheetTables(loop *fight.Loop, u *state.Unit) (tables []SheetTable, fault *diag.Diagnostic) {
	action := loop.Rules.Display.SheetRows
	if action == nil || action.ActorNoun != nil && !u.Sheet().Of.Is(action.ActorNoun) {
		return nil, nil
	}
	defer loop.Rollback(loop.Mark())
	defer leaveToRules(loop)()
	fault = loop.Try(func() {
		loop.SetFightAside()
		var wanted model.SlotSet
		slot := action.Slot(model.RowsStep)
		wanted.Add(slot)
		rows := loop.Act(action, u, &wanted)[slot]
		for _, row := range loop.Items(rows, action.Pos) {
			tables = addRow(tables, fieldsOf(loop, row, action.Pos))
		}
	})
	if fault != nil {
		passOnIfCanceled(loop, fault)
		return nil, fault
	}
	return tables, nil
}

// leaveToRules keeps what is only looked at from asking a player, or taking the dice to come. It returns what undoes that.
func leaveToRules(loop *fight.Loop) (restore func()) {
	ask, source := loop.Ask, *loop.Chance
	loop.Ask = nil
	loop.Chance.Detach()
	return func() { loop.Ask, *loop.Chance = ask, source }
}

func passOnIfCanceled(loop *fight.Loop, fault *diag.Diagnostic) {
	if fault.Code == diag.Canceled {
		loop.Fail(diag.Pos{}, fault)
	}
}

// fieldsOf returns the fields of a record under the names that a reader sees. None has no fields.
func fieldsOf(loop *fight.Loop, record value.Value, pos diag.Pos) (fields []Field) {
	if record.IsNone() {
		return nil
	}
	shape, values, isRecord := record.AsRecord()
	if !isRecord {
		loop.Fail(pos, record.Mismatch("a record").WithFix("write it like record(speed = 8)"))
	}
	for i, name := range shape.Names() {
		fields = append(fields, Field{strings.ReplaceAll(name, "_", " "), values[i]})
	}
	return fields
}

// addRow puts a row in the table that has its first field's name as its first heading, unless that has it already.
func addRow(tables []SheetTable, fields []Field) []SheetTable {
	if len(fields) == 0 {
		return tables
	}
	place := slices.IndexFunc(tables, func(t SheetTable) bool { return t.Headings[0] == fields[0].Name })
	if place < 0 {
		place = len(tables)
		tables = append(tables, SheetTable{})
	}
	table := &tables[place]
	for _, field := range fields {
		table.addColumn(field.Name)
	}
	row := make([]value.Value, len(table.Headings))
	for _, field := range fields {
		row[slices.Index(table.Headings, field.Name)] = field.Value
	}
	isSame := func(other []value.Value) bool { return slices.EqualFunc(row, other, value.Identical) }
	if !slices.ContainsFunc(table.Rows, isSame) {
		table.Rows = append(table.Rows, row)
	}
	return tables
}

func (t *SheetTable) addColumn(heading string) {
	if slices.Contains(t.Headings, heading) {
		return
	}
	t.Headings = append(t.Headings, heading)
	for i := range t.Rows {
		t.Rows[i] = append(t.Rows[i], value.Value{})
	}
}

// showValues adds to a status what the rules show of the game and of each unit that is in the scene.
func showValues(loop *fight.Loop, status *Status) {
	display := loop.Rules.Display
	acting := loop.Fight.Turn.Value
	if status.Next != "" {
		acting = loop.Next().Value
	}
	status.Values = shownFields(loop, display.GameStatus)
	for i, unit := range loop.Fight.Units.Items() {
		shown := &status.Units[i]
		if shown.Away {
			continue
		}
		shown.Values = shownFields(loop, display.UnitStatus, unit)
		if display.Distance != nil && !acting.IsNone() && acting != unit {
			tryToShow(loop, func() { shown.Distance = loop.CallSteadily(display.Distance, acting, unit) })
		}
	}
}

// shownFields returns the fields that a define gives, but for those with nothing to show.
func shownFields(loop *fight.Loop, define *model.Define, args ...value.Value) (fields []Field) {
	if define == nil {
		return nil
	}
	tryToShow(loop, func() { fields = fieldsOf(loop, loop.CallSteadily(define, args...), define.Pos) })
	return slices.DeleteFunc(fields, func(f Field) bool {
		items, isList := f.Value.AsList()
		return f.Value.Filled() == "" || f.Value == value.Bool(false) || isList && len(items) == 0
	})
}

// tryToShow turns a fault into a warning, since what is only shown must not stop a fight.
func tryToShow(loop *fight.Loop, show func()) {
	fault := loop.Try(show)
	if fault == nil {
		return
	}
	passOnIfCanceled(loop, fault)
	warning := *fault
	warning.Warning = true
	loop.Warn(&warning)
}

func detailsOf(loop *fight.Loop, choices []value.Value) []ChoiceDetail {
	return eval.Quietly(loop.Thread, func() []ChoiceDetail {
		details := make([]ChoiceDetail, len(choices))
		for i, choice := range choices {
			if held := state.AsHeld(choice); held != nil && held.Trait != nil && held.Holder != nil {
				read := func(index int) value.Value {
					return orNone(loop.Stats, func() value.Value { return loop.Stats.Value(held, index) })
				}
				details[i].Label = read(model.LabelSpec).Filled()
				if isWorthShowing(read(model.LevelSpec), read(model.LevelsSpec)) {
					details[i].Level = read(model.LevelSpec)
				}
			} else if resolve.IsMove(choice) {
				details[i].Move = new(moveOf(loop, choice))
			}
		}
		return details
	})
}

// progressOf tells a host how far a call has come when it is asked something.
func progressOf(loop *fight.Loop) (soFar Trace, status func() *Status) {
	if loop.Trace != nil {
		soFar = traceOf(loop.Trace.Root.Children)
	}
	return soFar, func() (now *Status) {
		if loop.Fighting() {
			tryToShow(loop, func() { now = statusOf(loop) })
		}
		return now
	}
}
