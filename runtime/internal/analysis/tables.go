package analysis

import (
	"math"
	"slices"

	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/limit"
	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime/internal/dist"
	"github.com/cowl-lang/cowl/runtime/internal/link"
	"github.com/cowl-lang/cowl/runtime/internal/model"
	"github.com/cowl-lang/cowl/stdlib/dice"
	"github.com/cowl-lang/cowl/stdlib/table"
)

// WeighRows works out how a table is rolled and dealt. It fails if the table is headed by dice that do not fit its rows.
func WeighRows(t *model.Table, budget link.Budget) error {
	var err error
	t.Roll, err = t.Table.Roll()
	if t.Roll.Weights != nil {
		readWeights(t)
		return nil
	}
	t.Copies = keyWidths(t.Rows)
	_, _, isHeadedByDice := t.Dice()
	if err == nil && (isHeadedByDice || !hasKeyForEachSide(t)) {
		err = coverTotals(t, budget)
	}
	switch {
	case err == nil:
	case isHeadedByDice:
		return err
	default:
		t.Unrollable = diag.All(err)[0] // it may be only for looking up
	}
	return nil
}

func readWeights(t *model.Table) {
	weights := t.Roll.Weights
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
func coverTotals(t *model.Table, budget link.Budget) error {
	totals := []int64{t.Roll.Plus}
	hasHighest := true
	for _, term := range t.Roll.Terms {
		faces, err := totalsOf(term, budget)
		if err == nil {
			totals, err = sumsOf(totals, faces, budget)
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

// sumsOf returns every sum of one number from each list, rising.
func sumsOf(these, those []int64, budget link.Budget) ([]int64, error) {
	if len(these) > 1 && len(these)*len(those) > budget.Limits.Items {
		return nil, limit.Exceeded(budget.Limits.Items, "totals in a rolled table")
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

// totalsOf returns every total that a term can make, rising.
func totalsOf(term dice.Term, budget link.Budget) ([]int64, error) {
	var totals []int64
	if count, sides, plain := term.Plain(); plain {
		if count > int64(budget.Limits.Items)/sides {
			return nil, limit.Exceeded(budget.Limits.Items, "totals in a rolled table")
		}
		budget.Charge(int(count*sides)/4, 0, diag.Pos{})
		for total := count; total <= count*sides; total++ {
			totals = append(totals, total)
		}
		return totals, nil
	}
	odds, err := dist.Of(term, true, budget.Meter)
	for _, outcome := range odds.Outcomes {
		totals = append(totals, outcome.Value)
	}
	return totals, err
}
