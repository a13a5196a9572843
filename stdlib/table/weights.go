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

// readWeights reports whether the first column holds weights: numbers of 0 or more under a heading such as weight,
// or percentages that add up to 100, which it turns into numbers.
func (g *grid) readWeights() bool {
	isHeaded := isWeightHeading(g.header[0]) || slices.Contains([]string{"frequency", "probability"}, value.Fold(g.header[0].Text))
	if isHeaded && g.everyRow(func(row []Cell) bool { return isWeight(row[0].Value) }) {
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

// findUnnamedWeights heads a list's numbers as weights if they repeat and do not count up, as in "3,rope" and "1,gem".
func (f *faults) findUnnamedWeights(g *grid) {
	const fewestRows = 4
	isWhole := func(row []Cell) bool { return isWeight(row[0].Value) && row[0].Value.IsWhole() }
	if g.origin == inRules || len(g.header) != 2 || g.header[0].Text != placeName(0) ||
		len(g.rows) < fewestRows || slices.ContainsFunc(g.rows, isFaulty) || !g.everyRow(isWhole) {
		return
	}
	different := map[value.Value]bool{}
	inTurn := 0
	for i, row := range g.rows {
		different[row[0].Value] = true
		if i > 0 && keysRunOn(g.rows[i-1:i+1]) && value.Order(g.rows[i-1][0].Value, row[0].Value) < 0 {
			inTurn++
		}
	}
	if len(different) == len(g.rows) || 2*inTurn >= len(g.rows)-1 {
		return
	}
	f.warn(g.rows[0][0].Pos, "this list's numbers repeat and do not count up, so they are taken to say how likely each entry is").
		fix("if that is meant, put weight as a heading above them; if not, correct the numbers")
	g.header[0] = newCell("weight", g.header[0].Pos)
}
