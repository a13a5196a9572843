package bind

import (
	"cmp"
	"slices"
	"strings"

	"github.com/cowl-lang/cowl/lang"
	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime/internal/analysis"
	"github.com/cowl-lang/cowl/runtime/internal/link"
	"github.com/cowl-lang/cowl/runtime/internal/model"
	"github.com/cowl-lang/cowl/stdlib/table"
)

const bracesInCells = `braces in a cell hold an expression; write \{ for a plain brace`

func rowType(t *model.Table) model.Type {
	if t.Table == nil || len(t.Headings) == 1 {
		return model.Type{}
	}
	return model.Type{Sort: model.RecordSort, Of: t}
}

// randomRowType is the type of a row that is rolled or drawn, which has its key too if that is a word.
func randomRowType(t *model.Table) model.Type {
	if t.ShapeWithKey != nil {
		return model.Type{Sort: model.RecordSort}
	}
	return rowType(t)
}

// warnOfGuessedOdds is for a table that is rolled or dealt. One that is only looked up needs no odds.
func (b *binder) warnOfGuessedOdds(t *model.Table) {
	if warning := t.Roll.Warning; warning != nil && t.Unrollable == nil && !slices.Contains(b.warnings, warning) {
		b.warn(warning)
	}
}

func (b *binder) declareTable(t *model.Table) {
	t.Table = t.Decl.Table
	if t.Table == nil {
		return
	}
	names := make([]string, len(t.Headings))
	for i, heading := range t.Headings {
		names[i] = heading.Text
		b.addField(heading.Text)
	}
	t.Shape = value.ShapeOf(names...)
	hasNumberKey := slices.ContainsFunc(t.Rows, func(row table.Row) bool { return !row.Key.Word })
	if !hasNumberKey {
		b.addField(t.KeyHeading.Text)
		t.ShapeWithKey = value.ShapeOf(slices.Insert(names, 0, t.KeyHeading.Text)...)
	}
	b.reportAt(analysis.WeighRows(t, b.budget), t.KeyHeading.Pos)
}

func (b *binder) bindTable(t *model.Table) {
	if t.Table == nil {
		return
	}
	t.Formulas = make([][]*model.Routine, len(t.Rows))
	var doubts diag.List
	for r, row := range t.Rows {
		if row.Key.Word {
			b.mentions.Texts.Add(row.Key.Value, row.Key.Pos)
		}
		for c, cell := range row.Cells {
			if !strings.Contains(cell.Text, "{") {
				b.noteText(cell.Value, cell.Pos)
				continue
			}
			earlier := len(b.faults)
			formula := b.bindCell(cell)
			if faults := b.faults[earlier:]; len(faults) > 0 && isPlainText(cell, faults[0]) {
				doubts = append(doubts, faults[0])
				b.faults = b.faults[:earlier]
				continue
			}
			if formula == nil {
				continue
			}
			if t.Formulas[r] == nil {
				t.Formulas[r] = make([]*model.Routine, len(row.Cells))
			}
			t.Formulas[r][c] = formula
			t.Routines = append(t.Routines, formula)
		}
	}
	if doubts != nil {
		b.warnOfPlainBraces(doubts)
	}
}

// bindCell returns the routine that fills in a cell, or nil if the cell cannot be parsed.
func (b *binder) bindCell(cell table.Cell) *model.Routine {
	e, fault := lang.ParseText(cell.Text, cell.Pos, b.Limits)
	if fault != nil {
		if fault.Fix == "" {
			fault.WithFix(bracesInCells)
		}
		b.reportAt(fault, cell.Pos)
		return nil
	}
	if template, ok := e.(*lang.Template); ok && len(template.Parts) == 1 {
		e = template.Parts[0]
	}
	s := b.newScope()
	earlier := len(b.faults)
	formula := s.routine(s.expr(e))
	for _, fault := range b.faults[earlier:] {
		if fault.Code == diag.Unknown {
			fault.WithNote(diag.Pos{}, bracesInCells)
		}
	}
	return formula
}

// isPlainText reports whether a cell with a fault is in a file that uses braces in its own way, as one written for
// another program may: they hold no expression, or only a placeholder such as {Place}.
func isPlainText(cell table.Cell, fault *diag.Diagnostic) bool {
	if !link.IsTableFile(cell.Pos.Source.Name) {
		return false
	}
	if fault.Code == diag.Syntax {
		return true
	}
	for _, afterBrace := range strings.Split(cell.Text, "{")[1:] {
		inside, _, _ := strings.Cut(afterBrace, "}")
		if strings.ContainsAny(inside, "()[]+*") {
			return false
		}
	}
	return true
}

// warnOfPlainBraces warns once for all the cells of a table that are kept as text.
func (b *binder) warnOfPlainBraces(doubts diag.List) {
	first := doubts[0]
	warning := diag.New(first.Pos, diag.Table, "this cell is read as it stands, braces and all: %s", first.Message)
	warning.Warning = true
	if len(doubts) > 1 {
		warning.WithNote(doubts[1].Pos, "so are later cells, %d in all", len(doubts))
	}
	b.warn(warning.WithFix("%s", cmp.Or(first.Fix, bracesInCells)))
}
