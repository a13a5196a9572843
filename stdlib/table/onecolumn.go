package table

import "slices"

// keepWantedColumn leaves only the column that was asked for, with the nearest keys on its left.
// If that column holds rolls itself, as those for one terrain among several, it leaves them and the results.
func (g *grid) keepWantedColumn() {
	wanted := slices.IndexFunc(g.header, func(heading Cell) bool { return isCalled(heading, g.wantedColumn) })
	if wanted < 0 {
		return
	}
	kept := []int{wanted}
	if g.holdsRolls(wanted) {
		kept = append(kept, g.resultsFor(wanted)...)
	} else {
		for column := wanted - 1; column >= 0 && len(kept) == 1; column-- {
			if g.holdsRolls(column) || column == 0 && (g.mostlyHasNumberKeys() || isWeightHeading(g.header[0])) {
				kept = []int{column, wanted}
			}
		}
	}
	pick := func(row []Cell) (cells []Cell) {
		for _, column := range kept {
			cells = append(cells, row[column])
		}
		return cells
	}
	g.header = pick(g.header)
	var rows [][]Cell
	for _, row := range g.rows {
		if !row[kept[0]].isFiller() {
			rows = append(rows, pick(row))
		}
	}
	g.rows = rows
}

// holdsRolls reports whether a column's numbers follow one another, and it is headed by dice or has ranges.
func (g *grid) holdsRolls(column int) bool {
	keys := slices.DeleteFunc(g.column(column), func(row []Cell) bool { return row[0].isFiller() })
	if len(keys) == 0 || !keysRunOn(keys) {
		return false
	}
	isRange := func(row []Cell) bool { return !row[0].Value.IsWhole() }
	return len(mentionsIn(g.header[column].Text)) > 0 || slices.ContainsFunc(keys, isRange)
}

// resultsFor returns the columns that a column of rolls picks from: the next that hold no rolls, or else the earlier ones.
func (g *grid) resultsFor(rolls int) (columns []int) {
	for column := rolls + 1; column < len(g.header); column++ {
		if !g.holdsRolls(column) {
			columns = append(columns, column)
		} else if columns != nil {
			break
		}
	}
	if columns != nil {
		return columns
	}
	for column := range rolls {
		if !g.holdsRolls(column) {
			columns = append(columns, column)
		}
	}
	return columns
}
