package lang

import (
	"regexp"
	"strings"
	"sync"
	"unicode"

	"golang.org/x/text/width"

	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/limit"
)

// In a table that is wider than the page, a cell longer than this sticks out instead of widening its whole column.
const longCell = 40

// A tableRow is a row that is being lined up.
type tableRow struct {
	line   *line
	cells  []string
	closed bool // it ends with a bar
	isRule bool // it is the dashes under the headings
}

// alignTables lines up each run of rows. Comments and blank lines do not end a run.
func alignTables(lines []line) {
	var rows []tableRow
	number := 0
	for i := range lines {
		l := &lines[i]
		if l.code != "" {
			alignRows(rows)
			rows = nil
			number = 0
		}
		if l.row == "" {
			continue
		}
		if row, ok := splitRow(l, number); ok {
			rows = append(rows, row)
		}
		number++
	}
	alignRows(rows)
}

var (
	ruleCell = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^:?[-–—]+:?$`)
	})
	orgRule = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^\|[-–—]+\+[-–—+|]+$`) // |---+---|
	})
)

// splitRow reads the cells of a row, given its number in the table, from 0. It fails on a row that is best left alone.
func splitRow(l *line, number int) (row tableRow, ok bool) {
	text := l.row
	lex := newLexer(&diag.Source{Text: text}, 1, len(text), limit.Limits{}.OrDefaults().Nesting)
	row = tableRow{line: l, isRule: number == 1 || strings.Contains(text, "--")}
	start := lex.at
	endCell := func(end int) {
		cell := strings.TrimFunc(text[start:end], isSpace)
		row.cells = append(row.cells, cell)
		row.isRule = row.isRule && ruleCell().MatchString(cell)
		start = end + 1
	}
	for lex.at < len(text) {
		at := lex.at
		lex.at++
		switch text[at] {
		case '\\':
			lex.at++
		case '|':
			endCell(at)
		case '{':
			filledIn := lex.scanFilledIn(at)
			if filledIn.kind == badToken {
				return row, false
			}
		}
	}
	row.closed = start == len(text)
	if !row.closed {
		endCell(len(text))
	}
	return row, len(row.cells) > 0 && !orgRule().MatchString(text)
}

func alignRows(rows []tableRow) {
	if len(rows) == 0 {
		return
	}
	widths := columnWidths(rows, pageWidth)
	total := rows[0].line.indent*len(indentStep) + len("|")
	for _, w := range widths {
		total += w + len("  |")
	}
	if total > pageWidth {
		widths = columnWidths(rows, longCell)
	}
	for _, row := range rows {
		row.line.row = row.padded(widths)
	}
}

// columnWidths returns the width of each column's widest cell, leaving out those wider than most.
// The dashes under a heading count, so an author can ask for a roomier column.
func columnWidths(rows []tableRow, most int) (widths []int) {
	for _, row := range rows {
		for i, cell := range row.cells {
			if i == len(widths) {
				widths = append(widths, 0)
			}
			w := displayWidth(cell)
			if row.isRule {
				w -= len("  ")
			}
			if w <= most {
				widths[i] = max(widths[i], w)
			}
		}
	}
	return widths
}

func (r tableRow) padded(widths []int) string {
	var text strings.Builder
	over := 0 // how far a long cell has pushed the rest, which their padding makes up for
	for i, cell := range r.cells {
		if r.isRule {
			dashes, colon := strings.CutSuffix(cell, ":")
			text.WriteString("|" + dashes + strings.Repeat("-", max(0, widths[i]+len("  ")-displayWidth(cell))))
			if colon {
				text.WriteByte(':')
			}
			continue
		}
		room := widths[i] - displayWidth(cell) - over
		over = max(0, -room)
		text.WriteString("| " + cell + strings.Repeat(" ", max(0, room)+1))
	}
	if r.closed {
		text.WriteByte('|')
	}
	return strings.TrimRight(text.String(), " ")
}

// displayWidth returns how many columns text takes in a fixed-width font.
func displayWidth(text string) (columns int) {
	const joiner, asEmoji = '\u200d', '\ufe0f'
	var previous rune
	last := 0 // the width of the last character that had any
	for _, r := range text {
		isSkinTone := 0x1f3fb <= r && r <= 0x1f3ff
		kind := width.LookupRune(r).Kind()
		switch {
		case r == asEmoji && last == 1:
			columns++
			last = 2
		case unicode.In(r, unicode.Mn, unicode.Me, unicode.Cf), last == 2 && (previous == joiner || isSkinTone):
			// It is drawn as part of the character before it.
		case kind == width.EastAsianWide || kind == width.EastAsianFullwidth:
			columns += 2
			last = 2
		default:
			columns++
			last = 1
		}
		previous = r
	}
	return columns
}
