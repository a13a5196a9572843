package report

import (
	"fmt"
	"strings"

	"github.com/mattn/go-runewidth"
)

// widestColumn keeps one long cell from pushing every other row off the screen.
const widestColumn = 48

// A Table is rows of cells, in aligned columns.
type Table struct {
	Indent string
	// Align has an 'r' for each column that is set to the right.
	Align  string
	Header []string
	Rows   [][]string

	lines map[int]string // by the row that each comes before
}

// Add appends a row.
func (t *Table) Add(cells ...string) { t.Rows = append(t.Rows, cells) }

// AddLine appends a text that runs across the columns.
func (t *Table) AddLine(text string) {
	if t.lines == nil {
		t.lines = map[int]string{}
	}
	t.lines[len(t.Rows)] = text
}

// A TableWriter is an output that lays tables out itself, as a web page does.
type TableWriter interface{ WriteTable(Table) }

// Print writes the table, leaving out any column that is empty.
func (t *Table) Print(p Printer) {
	if out, laysOut := p.out.(TableWriter); laysOut && t.lines == nil {
		out.WriteTable(*t)
		return
	}
	var widths []int
	for _, row := range append([][]string{t.Header}, t.Rows...) {
		for i, cell := range row {
			if i == len(widths) {
				widths = append(widths, 0)
			}
			widths[i] = max(widths[i], min(runewidth.StringWidth(oneLine(cell)), widestColumn))
		}
	}
	if t.Header != nil {
		p.In(Dim).Line(t.line(t.Header, widths))
	}
	for i, row := range t.Rows {
		t.printLineBefore(p, i, widths)
		p.Line(t.line(row, widths))
	}
	t.printLineBefore(p, len(t.Rows), widths)
}

func (t *Table) printLineBefore(p Printer, row int, widths []int) {
	if text, isThere := t.lines[row]; isThere {
		p.Line(t.Indent + strings.Repeat(" ", max(0, widths[0]-1)) + oneLine(text))
	}
}

func (t *Table) line(row []string, widths []int) string {
	var cells []string
	for i, cell := range row {
		switch {
		case widths[i] == 0:
		case i < len(t.Align) && t.Align[i] == 'r':
			cells = append(cells, runewidth.FillLeft(oneLine(cell), widths[i]))
		default:
			cells = append(cells, runewidth.FillRight(oneLine(cell), widths[i]))
		}
	}
	return strings.TrimRight(t.Indent+strings.Join(cells, "  "), " ")
}

var lineBreaks = strings.NewReplacer("\n", " ", "\t", " ")

func oneLine(text string) string { return lineBreaks.Replace(Printable(text)) }

// Count returns a number with a regular noun: "1 round", "2 rounds".
func Count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}

// Some joins the first few items, and says how many more there are.
func Some(items []string, most int) string {
	if len(items) <= most {
		return strings.Join(items, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(items[:most], ", "), len(items)-most)
}
