package table

import (
	"slices"
	"strings"
)

// turnUpright turns a table whose keys run along its top. They may go on in further rows, each above its own results.
func (g *grid) turnUpright() {
	const fewestKeys = 3
	rows := g.rows
	if !allBlank(g.header) {
		rows = slices.Concat([][]Cell{g.header}, rows)
	}
	corner := rows[0][0]
	if len(rows) < 2 || rows[1][0].holdsNumbers() || !g.mayRunAcross(corner, len(rows)) {
		return
	}
	labels := 1 // how many cells of each row name it
	if corner.holdsNumbers() {
		labels = 0
	}
	if len(keysAlong(rows[0][labels:])) < fewestKeys {
		return
	}
	height := bandHeight(rows, labels)
	var upright [][]Cell
	for band := range slices.Chunk(rows, height) {
		upright = append(upright, transposed(band)[labels:]...)
	}
	g.header = blankCells(height, corner.Pos)
	if labels > 0 {
		g.header = transposed(rows[:height])[0]
	}
	g.rows = slices.DeleteFunc(upright, func(row []Cell) bool { return row[0].isFiller() && allBlank(row[1:]) })
}

// mayRunAcross reports whether numbers along the top would be a table's keys, and not the headings of a chart.
func (g *grid) mayRunAcross(corner Cell, rows int) bool {
	if g.origin != onPage {
		return namesDice(corner)
	}
	return namesDice(corner) || corner.holdsNumbers() || strings.EqualFold(corner.Text, "roll") || rows == 2
}

// keysAlong returns a row's filled cells if they are keys that follow one another, and otherwise nil.
func keysAlong(row []Cell) []Cell {
	keys := slices.DeleteFunc(slices.Clone(row), Cell.isFiller)
	if len(keys) == 0 || !keysRunOn(asRows(keys)) {
		return nil
	}
	return keys
}

// bandHeight returns how many rows there are from one row of keys to the next, which carries on its numbers.
func bandHeight(rows [][]Cell, labels int) int {
	first := keysAlong(rows[0][labels:])
	for height := 2; height < len(rows); height++ {
		next := keysAlong(rows[height][labels:])
		if next != nil && len(rows)%height == 0 && lowOf(next[0]) > lowOf(first[len(first)-1]) {
			return height
		}
	}
	return len(rows)
}
