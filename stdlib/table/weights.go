package table

import (
	"slices"

	"github.com/cowl-lang/cowl/lang/value"
)

// holdsWeights reports whether a table's first column is headed weight, and has only numbers of 0 or more.
func holdsWeights(heading Cell, rows [][]Cell) bool {
	if name := value.Fold(heading.Text); name != "weight" && name != "weights" {
		return false
	}
	return !slices.ContainsFunc(rows, func(row []Cell) bool { return row != nil && !isWeight(row[0].Value) })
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
