package table

import "strings"

func isRule(text string) bool {
	return strings.Contains(text, "|") && ruleLine().MatchString("|"+strings.TrimPrefix(text, "|"))
}

// tableLength returns how many of the first lines are a table with bars.
func tableLength(lines []textLine) int {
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

// addTable adds a table with bars, and any lists in the text before it.
func (p *page) addTable(lines, before []textLine) {
	count := len(p.blocks)
	p.readLists(before)
	if len(p.blocks) > count && p.blocks[len(p.blocks)-1].kind != plainList {
		before = nil
	}
	b := &block{kind: barredTable, grid: grid{captions: p.captionsFrom(before)}}
	for i, line := range lines {
		isDashes := isRule(line.Text) && (i == 1 || strings.Contains(line.Text, "--"))
		if isDashes || underline().MatchString(line.Text) {
			continue
		}
		cells := b.faults.splitLine(Line{Text: line.Text, Pos: line.Pos})
		if len(b.rows) > 1 && len(cells) > 1 && namesDice(cells[0]) && b.rows[1] != nil && b.rows[1][0].holdsNumbers() {
			p.add(b) // another table starts, with no break between them
			b = &block{kind: barredTable, grid: grid{captions: b.captions}}
		}
		switch {
		case b.header == nil && cells == nil:
			b.header = blankCells(1, line.Pos)
		case b.header == nil && len(cells) > 1 && cells[0].holdsNumbers():
			b.header = blankCells(len(cells), line.Pos)
			b.rows = append(b.rows, cells)
		case b.header == nil:
			b.header = cells
		default:
			b.rows = append(b.rows, b.faults.fitted(cells, len(b.header)))
		}
	}
	if b.header != nil {
		p.add(b)
	}
}

// fitted returns a row of a page with as many cells as the headings. Markdown lets a row leave its last cells out.
func (f *faults) fitted(cells []Cell, width int) []Cell {
	const mostLeftOut = 20 // or a small file could stand for a huge table
	switch {
	case cells == nil:
		return nil
	case len(cells) < width-mostLeftOut:
		f.wrongWidth(cells[0], len(cells), width, "")
		return nil
	case len(cells) < width:
		return append(cells, blankCells(width-len(cells), cells[0].Pos)...)
	case !allBlank(cells[width:]):
		f.wrongWidth(cells[0], len(cells), width, `remove the extra cells, or write a bar inside a cell as \|`)
		return nil
	}
	return cells[:width]
}
