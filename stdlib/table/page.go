package table

import (
	"slices"
	"strings"

	"github.com/cowl-lang/cowl/lang/diag"
)

// FromPage reads the table in a decoded Markdown file, or its list if it has no table.
// Where there are several, part is the title or the number of one. Its error is a [diag.List] of every fault found.
func FromPage(source *diag.Source, part string) (*Table, error) {
	p := page{source: source, isMarkdown: true}
	p.read(markdownLines(source))
	t, err := p.table(part)
	if err != nil {
		return nil, err
	}
	for r, row := range t.Rows {
		if r > 0 && &row.Cells[0] == &t.Rows[r-1].Cells[0] {
			continue // the rows of a key such as "1, 3" share their cells
		}
		for i, cell := range row.Cells {
			row.Cells[i] = asDisplayed(cell)
		}
	}
	return t, nil
}

// FromText is FromPage for a plain text file, which most often holds a list with an entry on each line.
func FromText(source *diag.Source, part string) (*Table, error) {
	lines := linesOf(source)
	if part == "" && isSpreadsheet(lines) {
		return FromCSV(source)
	}
	p := page{source: source}
	p.read(lines)
	return p.table(part)
}

// A textLine is a line of a file that is not blank.
type textLine struct {
	Cell
	indent   int
	afterGap bool // a blank line comes before it
}

func linesOf(source *diag.Source) (lines []textLine) {
	offset := 0
	afterGap := false
	for raw := range strings.Lines(source.Text) {
		line := newLine(raw, source.At(offset))
		offset += len(raw)
		if line.isBlank() {
			afterGap = true
			continue
		}
		line.afterGap = afterGap
		lines = append(lines, line)
		afterGap = false
	}
	return lines
}

func newLine(raw string, pos diag.Pos) textLine {
	const tabWidth = 4
	padding := raw[:len(raw)-len(strings.TrimLeft(raw, " \t"))]
	return textLine{Cell: newCell(raw, pos), indent: len(padding) + (tabWidth-1)*strings.Count(padding, "\t")}
}

// from returns the rest of a line's text.
func (l textLine) from(offset int) Cell {
	return newCell(l.Text[offset:], diag.Pos{Source: l.Pos.Source, Offset: l.Pos.Offset + offset})
}

// hiddenMarks has what opens and what closes each part of a page that holds no table.
var hiddenMarks = [][2]string{{"```", "```"}, {"~~~", "~~~"}, {"<!--", "-->"}}

// markdownLines returns a page's lines without front matter, code, comments and the marks of a quotation.
func markdownLines(source *diag.Source) (shown []textLine) {
	lines := linesOf(source)
	if len(lines) > 0 && lines[0].Text == "---" {
		end := slices.IndexFunc(lines[1:], func(l textLine) bool { return l.Text == "---" })
		lines = lines[end+2:]
	}
	closer := ""
	for _, line := range lines {
		if quoted := strings.TrimLeft(line.Text, "> "); strings.HasPrefix(line.Text, ">") {
			line.Cell = line.from(len(line.Text) - len(quoted))
		}
		rest := line.Text
		for _, marks := range hiddenMarks {
			if after, opens := strings.CutPrefix(line.Text, marks[0]); opens && closer == "" {
				closer, rest = marks[1], after
			}
		}
		if closer == "" && !line.isBlank() {
			shown = append(shown, line)
		}
		if strings.Contains(rest, closer) {
			closer = ""
		}
	}
	return shown
}

// spreadsheetHeadings matches a first row of cells that starts with dice, a roll or a weight.
var spreadsheetHeadings = lazyRegexp(`(?i)^"?(?:\d*d[\d%]+|roll|weight)"?(?:\t|[,;]\S)`)

// numberColumn matches a last cell that holds a number or a range.
var numberColumn = lazyRegexp(`(?:;|\D,) ?\d[-\d]*$`)

// isSpreadsheet reports whether a text file has columns, as one that a spreadsheet saves does.
func isSpreadsheet(lines []textLine) bool {
	if len(lines) < 2 {
		return false
	}
	if spreadsheetHeadings().MatchString(lines[0].Text) {
		return true
	}
	if !slices.ContainsFunc(lines[1:], func(l textLine) bool { return !numberColumn().MatchString(l.Text) }) {
		return true
	}
	allHaveTabs := !slices.ContainsFunc(lines, func(l textLine) bool { return !strings.Contains(l.Text, "\t") })
	isList := (marked(lines[0]).marker != noMarker) && strings.Count(lines[0].Text, "\t") == 1
	return allHaveTabs && !isList
}

// A page is a file that may hold prose and several tables or lists.
type page struct {
	source     *diag.Source
	isMarkdown bool
	isSheet    bool // a spreadsheet, whose first row is usually a heading
	blocks     []*block
	prose      []Cell // the lines so far that are in no table
	title      []Cell // the last heading, if there has been one
}

var (
	headingMarks = lazyRegexp(`^#{1,6}(?: +|$)`)
	// underline also matches a line that divides a page, and the border of a table that is drawn in text.
	underline = lazyRegexp(`^(?:[-=_*~] ?){3,}$|^\+[-=+]+\+$`)
)

// read divides lines into headings, tables and the runs of text between them.
func (p *page) read(lines []textLine) {
	var run []textLine
	endRun := func() {
		p.readLists(run)
		run = nil
	}
	for len(lines) > 0 {
		used := 1
		if length := tableLength(lines); length > 0 {
			p.addTable(lines[:length], run)
			run = nil
			used = length
		} else if title, isTitle := p.titleAt(lines, len(run) == 0); isTitle {
			endRun()
			p.title = []Cell{title}
		} else if !underline().MatchString(lines[0].Text) {
			run = append(run, lines[0])
			p.prose = append(p.prose, lines[0].Cell)
		}
		lines = lines[used:]
	}
	endRun()
}

// titleAt returns the first of some lines, if it is marked as a heading.
func (p *page) titleAt(lines []textLine, startsRun bool) (title Cell, isTitle bool) {
	line := lines[0]
	if marks := headingMarks().FindString(line.Text); marks != "" {
		return line.from(len(marks)), true
	}
	if marked(line).marker >= bullet || underline().MatchString(line.Text) || !startsRun && !line.afterGap {
		return Cell{}, false
	}
	isUnderlined := len(lines) > 1 && !lines[1].afterGap && underline().MatchString(lines[1].Text)
	return line.Cell, isUnderlined || !p.isMarkdown && line.indent == 0 && strings.HasSuffix(line.Text, ":")
}

// captionsFrom returns the last heading, and the last few of the lines that lead up to a table or a list.
func (p *page) captionsFrom(before []textLine) []Cell {
	const mostLines = 3
	captions := slices.Clone(p.title)
	for _, line := range before[max(0, len(before)-mostLines):] {
		captions = append(captions, line.Cell)
	}
	return captions
}
