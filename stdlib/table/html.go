package table

import (
	"cmp"
	"slices"
	"strings"
)

var (
	htmlStart   = lazyRegexp(`^<(?:t(?:able|head|body|r)|(ol|ul))\b`)
	htmlCaption = lazyRegexp(`(?is)<caption\b[^<>]*>(.*?)</caption>`)
	htmlRow     = lazyRegexp(`(?is)<tr\b.*?</tr>`)
	htmlCell    = lazyRegexp(`(?is)<t[dh]\b([^<>]*)>(.*?)</t[dh]>`)
	htmlItem    = lazyRegexp(`(?is)<li\b[^<>]*>(.*?)</li>`)
	htmlTag     = lazyRegexp(`</?\w[^<>]*>`)
	rowSpan     = lazyRegexp(`(?i)rowspan=["']?(?:[2-9]|\d\d)`)
)

// htmlLength returns how many of the first lines are a table or a list in HTML, which a Markdown page may hold.
func htmlLength(lines []textLine) int {
	if lines[0].Text[0] != '<' {
		return 0
	}
	opening := htmlStart().FindStringSubmatch(lines[0].Text)
	if opening == nil {
		return 0
	}
	closing := "</" + cmp.Or(opening[1], "table") + ">"
	end := slices.IndexFunc(lines, func(l textLine) bool { return strings.Contains(l.Text, closing) })
	if end < 0 {
		return len(lines)
	}
	return end + 1
}

// addHTML adds a table or a list in HTML, and any lists in the text before it.
func (p *page) addHTML(lines, before []textLine) {
	start, last := lines[0].Pos.Offset, lines[len(lines)-1].Pos.Offset
	lastLine, _, _ := strings.Cut(p.source.Text[last:], "\n")
	text := p.source.Text[start : last+len(lastLine)]
	cellAt := func(from, to int) Cell {
		shown := htmlTag().ReplaceAllString(lineBreak().ReplaceAllString(text[from:to], " "), "")
		return newCell(strings.Join(strings.Fields(shown), " "), p.source.At(start+from))
	}
	r := p.startTable(before)
	if at := htmlCaption().FindStringSubmatchIndex(text); at != nil {
		r.captions = append(r.captions, cellAt(at[2], at[3]))
	}
	rows := htmlRow().FindAllStringIndex(text, -1)
	if len(rows) < 2 { // a table of one row only sets a list in columns
		r.kind = numberedList
		r.header = blankCells(1, lines[0].Pos)
		for _, at := range htmlItem().FindAllStringSubmatchIndex(text, -1) {
			r.rows = append(r.rows, []Cell{cellAt(at[2], at[3])})
		}
		r.end()
		return
	}
	for _, row := range rows {
		var cells []Cell
		rowText := text[row[0]:row[1]]
		for _, at := range htmlCell().FindAllStringSubmatchIndex(rowText, -1) {
			cell := cellAt(row[0]+at[4], row[0]+at[5])
			if rowSpan().MatchString(rowText[at[2]:at[3]]) {
				r.faults.add(cell.Pos, "the cell %s reaches over several rows", cell.shown()).fix("write it in each of them")
			}
			cells = append(cells, cell)
		}
		if cells != nil {
			r.addRow(cells, cells[0].Pos)
		}
	}
	r.end()
}
