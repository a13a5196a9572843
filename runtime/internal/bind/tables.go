package bind

import (
	"math"
	"slices"
	"strings"

	"github.com/cowl-lang/cowl/lang"
	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/limit"
	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime/internal/dist"
	"github.com/cowl-lang/cowl/runtime/internal/model"
	"github.com/cowl-lang/cowl/stdlib/dice"
	"github.com/cowl-lang/cowl/stdlib/table"
)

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
	if t.Weighted {
		b.declareWeights(t)
	} else {
		b.declareDice(t)
	}
}

func (b *binder) declareWeights(t *model.Table) {
	weights := make([]value.Value, len(t.Rows))
	for i, row := range t.Rows {
		weights[i] = row.Key.Value
	}
	chances, err := model.WholeWeights(weights)
	if err != nil {
		t.Unrollable = diag.All(err)[0]
		return
	}
	t.Chances = chances
	if !slices.ContainsFunc(weights, func(weight value.Value) bool { return !weight.IsWhole() }) {
		t.Copies = chances
	}
}

func (b *binder) declareDice(t *model.Table) {
	t.Copies = keyWidths(t.Rows)
	_, _, isHeadedByDice := t.Dice()
	var err error
	t.Roll, err = t.Table.Roll()
	if err == nil && (isHeadedByDice || !hasKeyForEachSide(t)) {
		err = b.coverTotals(t)
	}
	switch {
	case err == nil:
	case isHeadedByDice:
		b.reportAt(err, t.KeyHeading.Pos)
	default:
		t.Unrollable = diag.All(err)[0] // it may be only for looking up
	}
}

// hasKeyForEachSide reports whether a table's keys are just the faces of its one die, which then need not be listed.
func hasKeyForEachSide(t *model.Table) bool {
	count, sides, isPlain := t.Roll.Terms[0].Plain()
	if !isPlain || count != 1 || len(t.Roll.Terms) > 1 || t.Copies == nil || t.Roll.Keys != t.Table {
		return false
	}
	var covered int64
	for i, row := range t.Rows {
		if row.Key.Low <= t.Roll.Plus || row.Key.High > sides+t.Roll.Plus {
			return false
		}
		covered += t.Copies[i]
	}
	return covered == sides
}

// coverTotals checks that every total has a row, and deals each row once for each total that it holds.
func (b *binder) coverTotals(t *model.Table) error {
	totals := []int64{t.Roll.Plus}
	hasHighest := true
	for _, term := range t.Roll.Terms {
		faces, err := b.totals(term)
		if err == nil {
			totals, err = b.sums(totals, faces)
		}
		if err != nil {
			return err
		}
		_, highest := term.Bounds()
		hasHighest = hasHighest && !math.IsInf(highest, 1)
	}
	if err := t.Roll.Keys.Covers(totals); err != nil || !hasHighest {
		return err
	}
	t.Copies = make([]int64, len(t.Rows))
	for _, total := range totals {
		t.Copies[t.Roll.Keys.Find(value.Int(total))]++
	}
	return nil
}

// sums returns every sum of one number from each list, rising.
func (b *binder) sums(these, those []int64) ([]int64, error) {
	if len(these) > 1 && len(these)*len(those) > b.Limits.Items {
		return nil, limit.Exceeded(b.Limits.Items, "totals in a rolled table")
	}
	var sums []int64
	for _, this := range these {
		for _, that := range those {
			sums = append(sums, this+that)
		}
	}
	slices.Sort(sums)
	return slices.Compact(sums), nil
}

// keyWidths returns how many numbers each key holds, or nil if they are too many. A word or an open range counts once.
func keyWidths(rows []table.Row) []int64 {
	widths := make([]int64, len(rows))
	var total uint64
	for i, row := range rows {
		width := uint64(1)
		if key := row.Key; !key.Word && key.Low != math.MinInt64 && key.High != math.MaxInt64 {
			width += uint64(key.High - key.Low)
		}
		if width > model.MostWeight-total {
			return nil
		}
		total += width
		widths[i] = int64(width)
	}
	return widths
}

// totals returns every total that a term can make, rising.
func (b *binder) totals(term dice.Term) ([]int64, error) {
	var totals []int64
	if count, sides, plain := term.Plain(); plain {
		if count > int64(b.Limits.Items)/sides {
			return nil, limit.Exceeded(b.Limits.Items, "totals in a rolled table")
		}
		b.budget.Charge(int(count*sides)/4, 0, diag.Pos{})
		for total := count; total <= count*sides; total++ {
			totals = append(totals, total)
		}
		return totals, nil
	}
	odds, err := dist.Of(term, true, b.budget.Meter)
	for _, outcome := range odds.Outcomes {
		totals = append(totals, outcome.Value)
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
				if fault.Fix == "" {
					fault.WithFix(`braces in a cell hold an expression; write \{ for a plain brace`)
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
			t.Formulas[r][c] = s.routine(s.expr(e))
			t.Routines = append(t.Routines, t.Formulas[r][c])
		}
	}
}
