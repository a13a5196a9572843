package bind

import (
	"slices"
	"strings"

	"github.com/cowl-lang/cowl/lang"
	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime/internal/analysis"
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
	for r, row := range t.Rows {
		if row.Key.Word {
			b.mentions.Texts.Add(row.Key.Value, row.Key.Pos)
		}
		for c, cell := range row.Cells {
			if !strings.Contains(cell.Text, "{") {
				b.noteText(cell.Value, cell.Pos)
				continue
			}
			e, fault := lang.ParseText(cell.Text, cell.Pos, b.Limits)
			if fault != nil {
				if fault.Fix == "" {
					fault.WithFix(bracesInCells)
				}
				b.reportAt(fault, cell.Pos)
				continue
			}
			if template, ok := e.(*lang.Template); ok && len(template.Parts) == 1 {
				e = template.Parts[0]
			}
			if t.Formulas[r] == nil {
				t.Formulas[r] = make([]*model.Routine, len(row.Cells))
			}
			s := b.newScope()
			earlier := len(b.faults)
			t.Formulas[r][c] = s.routine(s.expr(e))
			for _, fault := range b.faults[earlier:] {
				if fault.Code == diag.Unknown {
					fault.WithNote(diag.Pos{}, bracesInCells) // it may be another program's placeholder
				}
			}
			t.Routines = append(t.Routines, t.Formulas[r][c])
		}
	}
}
