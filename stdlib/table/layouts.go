package table

import (
	"slices"
	"strings"
)

// undoLayout rearranges a file's table that is not printed with one result on each row. No row is faulty.
func (g *grid) undoLayout() {
	if len(g.rows) == 0 {
		return
	}
	g.turnUpright()
	g.unpackNumberedCells()
	g.stackParts()
	g.keepWantedColumn()
	g.joinTwoDice()
	if g.origin == onPage {
		g.joinRunOnRows()
		g.findKeysAfterWords()
	}
}

// column returns the cells of one column, each as a row by itself.
func (g *grid) column(column int) [][]Cell {
	cells := make([][]Cell, len(g.rows))
	for i, row := range g.rows {
		cells[i] = row[column : column+1]
	}
	return cells
}

func asRows(cells []Cell) [][]Cell { return slices.Collect(slices.Chunk(cells, 1)) }

// mostlyHasNumberKeys reports whether at least half of the rows start with numbers.
func (g *grid) mostlyHasNumberKeys() bool {
	numbered := count(g.rows, func(row []Cell) bool { return row != nil && row[0].holdsNumbers() })
	return numbered > 1 && 2*numbered >= len(g.rows)
}

// dropSubheadings removes, from among numbered rows, those that only name a group of them or repeat the headings.
func (g *grid) dropSubheadings() {
	if len(g.header) < 2 || !g.mostlyHasNumberKeys() {
		return
	}
	sameText := func(a, b Cell) bool { return withoutEmphasis(a.Text) == withoutEmphasis(b.Text) }
	g.rows = slices.DeleteFunc(g.rows, func(row []Cell) bool {
		if row == nil || row[0].holdsNumbers() {
			return false
		}
		isLabel := allBlank(row[1:]) || row[0].isBlank() && isBold(row) && allBlank(row[2:])
		return isLabel || slices.EqualFunc(row, g.header, sameText)
	})
}

// joinRunOnRows adds each row that has no key to the numbered row above it, whose text it carries on.
func (g *grid) joinRunOnRows() {
	keyed := slices.DeleteFunc(slices.Clone(g.rows), func(row []Cell) bool { return row[0].isBlank() })
	if len(keyed) == len(g.rows) || g.rows[0][0].isBlank() || !keysRunOn(keyed) {
		return
	}
	hasSecondKey := func(row []Cell) bool { return row[0].isBlank() && row[1].holdsNumbers() }
	if slices.ContainsFunc(g.rows, hasSecondKey) {
		return
	}
	rows := g.rows
	g.rows = nil
	for _, parts := range dividedWhere(rows, func(i int) bool { return !rows[i][0].isBlank() }) {
		var row []Cell
		for _, cells := range transposed(parts) {
			row = append(row, joined(cells, " "))
		}
		g.rows = append(g.rows, row)
	}
}

func transposed(rows [][]Cell) [][]Cell {
	columns := make([][]Cell, len(rows[0]))
	for _, row := range rows {
		for i, cell := range row {
			columns[i] = append(columns[i], cell)
		}
	}
	return columns
}

// unpackNumberedCells makes a row of each cell, in a table that only lays out a list: "1. Axe | 4. Mace".
func (g *grid) unpackNumberedCells() {
	if g.origin != onPage {
		return
	}
	cells := slices.Concat(g.rows...)
	hasHeadings := !marked(textLine{Cell: g.header[0]}).hasNumber()
	if !hasHeadings {
		cells = slices.Concat(g.header, cells)
	}
	var rows [][]Cell
	for _, cell := range slices.DeleteFunc(cells, Cell.isFiller) {
		entry := marked(textLine{Cell: cell})
		if !entry.hasNumber() || entry.body.isBlank() {
			return
		}
		rows = append(rows, []Cell{entry.key, entry.body})
	}
	if len(rows) < 2 || !keysRunOn(rows) {
		return
	}
	if hasHeadings {
		g.captions = append(g.captions, g.header[0])
	}
	g.header = blankCells(2, g.header[0].Pos)
	g.rows = rows
}

// wordsBeforeKey matches a few words that may stand before a key, and has a group for emphasis that opens before them.
var wordsBeforeKey = lazyRegexp(`^([*_]*)[^\d.*_]{1,24}`)

// findKeysAfterWords finds the keys of a list whose entries all start alike, as "On 1-4: rain" and "On 5-6: sun" do.
// If the numbers only count the entries, they stay in the text.
func (g *grid) findKeysAfterWords() {
	if len(g.header) > 1 || len(g.rows) == 0 {
		return
	}
	words := wordsBeforeKey().FindStringSubmatch(g.rows[0][0].Text)
	if words == nil {
		return
	}
	var rows [][]Cell
	onlyCounts := true
	for i, row := range g.rows {
		rest, startsAlike := strings.CutPrefix(row[0].Text, words[0])
		entry := marked(textLine{Cell: newCell(words[1]+rest, row[0].Pos)})
		if !startsAlike || !entry.hasNumber() {
			return
		}
		rows = append(rows, []Cell{entry.key, entry.body})
		onlyCounts = onlyCounts && entry.low == int64(i+1) && entry.high == entry.low
	}
	if !onlyCounts && keysRunOn(rows) {
		g.captions = append(g.captions, g.header[0])
		g.header = blankCells(2, g.header[0].Pos)
		g.rows = rows
	}
}
