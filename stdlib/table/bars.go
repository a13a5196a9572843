package table

import (
	"slices"
	"strings"

	"github.com/cowl-lang/cowl/lang/diag"
)

func isRule(text string) bool {
	return strings.Contains(text, "|") && ruleLine().MatchString("|"+strings.TrimPrefix(text, "|"))
}

// barredLength returns how many of the first lines are a table with bars.
func barredLength(lines []textLine) int {
	if len(lines) < 2 || !strings.Contains(lines[0].Text, "|") {
		return 0
	}
	startsWithBar := func(l textLine) bool { return strings.HasPrefix(l.Text, "|") }
	isBorder := func(l textLine) bool { return strings.HasPrefix(l.Text, "+") && underline().MatchString(l.Text) }
	hasOuterBars := startsWithBar(lines[0]) && (startsWithBar(lines[1]) || isBorder(lines[1]))
	if !isRule(lines[1].Text) && !hasOuterBars {
		return 0
	}
	for i := 2; i < len(lines); i++ {
		line := lines[i]
		startsAnother := i+1 < len(lines) && isRule(lines[i+1].Text) && strings.Contains(lines[i+1].Text, "--") && line.afterGap
		isRow := startsWithBar(line) || isBorder(line) || strings.Contains(line.Text, "|") && !line.afterGap
		if startsAnother || !isRow {
			return i
		}
	}
	return len(lines)
}

// addBarred adds a table with bars, and any lists in the text before it.
func (p *page) addBarred(lines, before []textLine) {
	r := p.startTable(before)
	for i, line := range lines {
		isDashes := isRule(line.Text) && (i == 1 || strings.Contains(line.Text, "--"))
		if !isDashes && !underline().MatchString(line.Text) {
			r.addRow(splitPublished(line), line.Pos)
		}
	}
	r.end()
}

// publishedCell matches a cell's text. A bar is part of it after a backslash, or in a link such as [[page|text]].
var publishedCell = lazyRegexp(`^(?:\\.|\[\[[^\[\]]*\]\]|[^|])*`)

// splitPublished returns the cells of a page's row, where a brace need not be closed.
func splitPublished(line textLine) (cells []Cell) {
	closed := true
	for start := len(line.Text) - len(strings.TrimPrefix(line.Text, "|")); start < len(line.Text) || cells == nil; {
		rest := line.Text[start:]
		var length int
		if closed { // or each cell would search all the rest of the line again
			length, closed = cellLength(rest)
		}
		if !closed || strings.Contains(rest[:length], "[[") {
			length = len(publishedCell().FindString(rest))
		}
		pos := diag.Pos{Source: line.Pos.Source, Offset: line.Pos.Offset + start}
		cells = append(cells, newCell(strings.ReplaceAll(rest[:length], `\|`, "|"), pos))
		start += length + 1
	}
	return cells
}

// A tableReader gathers the rows of a page's table.
type tableReader struct {
	*block
	page *page
}

// startTable adds any lists in the text before a table, and takes its captions from the rest.
func (p *page) startTable(before []textLine) *tableReader {
	count := len(p.blocks)
	p.readLists(before)
	if len(p.blocks) > count && p.blocks[len(p.blocks)-1].kind != plainList {
		before = nil
	}
	return &tableReader{page: p, block: &block{kind: barredTable, grid: grid{captions: p.captionsFrom(before)}}}
}

func (r *tableReader) addRow(cells []Cell, pos diag.Pos) {
	if len(r.rows) > 1 && len(cells) > 1 && namesDice(cells[0]) && r.rows[1] != nil && r.rows[1][0].holdsNumbers() {
		r.end() // another table starts, with no break between them
		r.block = &block{kind: barredTable, grid: grid{captions: r.captions}}
	}
	if len(r.header) == 1 && len(r.rows) == 0 && len(cells) > 1 {
		r.captions = append(r.captions, r.header[0]) // it is a title across the table's whole width
		r.header = nil
	}
	switch {
	case r.header == nil && len(cells) > 1 && cells[0].holdsNumbers():
		r.header = blankCells(len(cells), pos)
		r.rows = append(r.rows, cells)
	case r.header == nil:
		r.header = cells
	default:
		r.rows = append(r.rows, r.faults.fitted(cells, len(r.header)))
	}
}

func (r *tableReader) end() {
	if r.header != nil {
		r.page.add(r.block)
	}
}

// fitted returns a row of a page with as many cells as the headings. Markdown lets a row leave its last cells out.
// Extra cells were most often made by a bar in a text, which is plain to see if there is only one column of texts.
func (f *faults) fitted(cells []Cell, width int) []Cell {
	const mostLeftOut = 20 // or a small file could stand for a huge table
	switch {
	case len(cells) < width-mostLeftOut:
		f.wrongWidth(cells[0], len(cells), width, "")
		return nil
	case len(cells) < width:
		return append(cells, blankCells(width-len(cells), cells[0].Pos)...)
	case allBlank(cells[width:]):
		return cells[:width]
	case width > 2:
		f.wrongWidth(cells[0], len(cells), width, `remove the extra cells, or write a bar inside a cell as \|`)
		return nil
	}
	f.warn(cells[width].Pos, "the row %s has more cells than there are headings, so the last of them are read as one", cells[0].shown()).
		fix(`add a heading, or write a bar inside a cell as \|`)
	return append(slices.Clone(cells[:width-1]), joined(cells[width-1:], " | "))
}

// joined returns one cell with the texts of several, but for the blank ones.
func joined(cells []Cell, between string) Cell {
	var texts []string
	for _, cell := range cells {
		if !cell.isBlank() {
			texts = append(texts, cell.Text)
		}
	}
	return newCell(strings.Join(texts, between), cells[0].Pos)
}
