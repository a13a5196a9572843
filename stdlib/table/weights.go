package table

import (
	"slices"
	"strings"

	"github.com/cowl-lang/cowl/lang/value"
)

func isWeightHeading(heading Cell) bool {
	name := value.Fold(heading.Text)
	return name == "weight" || name == "weights"
}

// readWeights reports whether the first column holds weights: numbers of 0 or more under the heading weight,
// or percentages that add up to 100, which it turns into numbers.
func (g *grid) readWeights() bool {
	if isWeightHeading(g.header[0]) && g.everyRow(func(row []Cell) bool { return isWeight(row[0].Value) }) {
		return true
	}
	if slices.ContainsFunc(g.rows, isFaulty) || g.header[0].Text != "%" && !g.everyRow(isPercent) {
		return false
	}
	percents := weightsIn(g.column(0))
	if !addsUpTo(percents, 100) {
		return false
	}
	for i, row := range g.rows {
		row[0].Value = percents[i]
	}
	return true
}

// weightsIn returns the numbers or percentages in a column, or nil if it holds anything else.
func weightsIn(column [][]Cell) []value.Value {
	weights := make([]value.Value, len(column))
	for i, row := range column {
		weights[i] = row[0].Value
		if percent, isPercent := strings.CutSuffix(row[0].Text, "%"); isPercent {
			weights[i], _ = readNumber(strings.TrimSpace(percent))
		}
		if !isWeight(weights[i]) {
			return nil
		}
	}
	return weights
}

// addsUpTo reports whether some weights have a total. A sum that fails does not.
func addsUpTo(weights []value.Value, want int64) bool {
	total := value.Int(0)
	for _, weight := range weights {
		total, _ = value.Add(total, weight)
	}
	return value.Equal(total, value.Int(want))
}

func isPercent(row []Cell) bool { return strings.HasSuffix(row[0].Text, "%") }

func isWeight(v value.Value) bool {
	return v.Kind() == value.KindNumber && value.Order(v, value.Int(0)) >= 0
}

// weightKey returns a weight as a key. One that is not whole holds no number.
func weightKey(cell Cell) Key {
	if n, isWhole := cell.Value.AsInt(); isWhole {
		return Key{Cell: cell, Low: n, High: n}
	}
	return Key{Cell: cell, Low: 1, High: 0}
}

// weightsAreKeys reports whether a weighted table can be looked up too, as one about the weight of a load would be.
func (t *Table) weightsAreKeys() bool {
	seen := make(map[int64]bool, len(t.Rows))
	for _, row := range t.Rows {
		if row.Key.Low != row.Key.High || seen[row.Key.Low] {
			return false
		}
		seen[row.Key.Low] = true
	}
	return true
}
