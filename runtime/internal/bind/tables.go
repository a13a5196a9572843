package bind

import (
	"strings"

	"github.com/cowl-lang/cowl/lang"
	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/limit"
	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime/internal/dist"
	"github.com/cowl-lang/cowl/runtime/internal/model"
	"github.com/cowl-lang/cowl/stdlib/dice"
)

func rowType(t *model.Table) model.Type {
	if t.Table == nil || len(t.Headings) == 1 {
		return model.Type{}
	}
	return model.Type{Sort: model.RecordSort, Of: t}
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
	notation, plus, rolled := t.Dice()
	if !rolled {
		return
	}
	t.Rolled = true
	t.Plus = plus
	var totals []int64
	var err error
	t.Term, err = dice.Parse(notation)
	if err == nil {
		totals, err = b.totals(t.Term, plus)
	}
	if err == nil {
		err = t.Covers(totals)
	}
	b.reportAt(err, t.KeyHeading.Pos)
}

// totals returns every total that a table's dice can make, rising.
func (b *binder) totals(term dice.Term, plus int64) ([]int64, error) {
	var totals []int64
	if count, sides, plain := term.Plain(); plain {
		if count > int64(b.Limits.Items)/sides {
			return nil, limit.Exceeded(b.Limits.Items, "totals in a rolled table")
		}
		b.budget.Charge(int(count*sides)/4, 0, diag.Pos{})
		for total := count; total <= count*sides; total++ {
			totals = append(totals, total+plus)
		}
		return totals, nil
	}
	odds, err := dist.Of(term, true, b.budget.Meter)
	for _, outcome := range odds.Outcomes {
		totals = append(totals, outcome.Value+plus)
	}
	return totals, err
}

func (b *binder) bindTable(t *model.Table) {
	if t.Table == nil {
		return
	}
	t.Formulas = make([][]*model.Routine, len(t.Rows))
	for r, row := range t.Rows {
		for c, cell := range row.Cells {
			if !strings.Contains(cell.Text, "{") {
				b.noteText(cell.Value, cell.Pos)
				continue
			}
			e, fault := lang.ParseText(cell.Text, cell.Pos, b.Limits)
			if fault != nil {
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
			t.Formulas[r][c] = s.routine(s.expr(e))
			t.Routines = append(t.Routines, t.Formulas[r][c])
		}
	}
}
