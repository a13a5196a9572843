package table

import (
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
	isHeadedPercent := g.header[0].Text == "%"
	percents := make([]value.Value, len(g.rows))
	total := value.Int(0)
	for i, row := range g.rows {
		if row == nil || !isHeadedPercent && !strings.HasSuffix(row[0].Text, "%") {
			return false
		}
		percents[i], _ = readNumber(strings.TrimRight(row[0].Text, " %"))
		if !isWeight(percents[i]) {
			return false
		}
		total, _ = value.Add(total, percents[i]) // a sum that fails is not 100
	}
	if !value.Equal(total, value.Int(100)) {
		return false
	}
	for i, row := range g.rows {
		row[0].Value = percents[i]
	}
	return true
}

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
