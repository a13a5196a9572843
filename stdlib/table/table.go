// Package table reads lookup and random tables from Markdown, lists and CSV files, and finds their rows.
//
// It neither rolls dice nor evaluates the expressions in cells. A Table does not change once it is made,
// and is safe to share.
//
// Reading takes three steps. A page or a spreadsheet is cut into cells, and one of its tables is chosen. That grid of cells
// is rearranged until each row is one result with its key first. Then the keys are read and indexed. What the table is
// rolled with is worked out only when [Table.Roll] is called, since many tables are only looked up.
package table

import (
	"strings"
	"unicode"

	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/value"
)

// A Cell is one heading, key or value.
type Cell struct {
	Text  string      // trimmed, with `\|` already a bar and non-breaking spaces made plain
	Pos   diag.Pos    // of its first character
	Value value.Value // a number if Text reads as one, none if it is empty, and otherwise Text
}

// A Key says which lookups a row answers.
type Key struct {
	Cell
	Word      bool  // the key is its Text, and Low and High mean nothing
	Low, High int64 // both included; math.MinInt64 and math.MaxInt64 are open ends
}

// A Row is a key and its values.
type Row struct {
	Key   Key
	Cells []Cell // one for each of the table's Headings
}

// A Table is rows whose keys neither repeat nor overlap, in the order written.
type Table struct {
	KeyHeading Cell
	Headings   []Cell // of the value columns
	Rows       []Row
	// Weighted says that each key's Value is how likely its row is. Weights may repeat, and then Find finds nothing.
	Weighted bool
	// Warnings names the guesses that reading it took.
	Warnings diag.List

	origin       origin
	isUnnumbered bool           // its keys are only its rows' places
	captions     []Cell         // the lines above it in its file, which may name its dice
	prose        []Cell         // all the text before it on its page
	spans        []span         // the number keys, rising
	exact        map[string]int // the row of each word key
	loose        map[string]int // the same by looseName, or noRow where several keys share one
}

// longTable is how many rows a table has if its numbering or its first column is too long to mend at a glance.
const longTable = 10

// forgivesSlips reports whether a table is rolled, with a warning, despite a slip that leaves no doubt of the odds.
func (t *Table) forgivesSlips() bool { return t.origin != inRules && len(t.Rows) >= longTable }

// faults gathers everything that is wrong with one table.
type faults struct {
	list, warnings diag.List
}

func (f *faults) add(pos diag.Pos, format string, args ...any) fault {
	d := diag.New(pos, diag.Table, format, args...)
	f.list = append(f.list, d)
	return fault{d}
}

func (f *faults) warn(pos diag.Pos, format string, args ...any) fault {
	d := guess(pos, format, args...)
	f.warnings = append(f.warnings, d)
	return fault{d}
}

// A fault has been reported already, and can still be given a remedy and a second place.
type fault struct{ d *diag.Diagnostic }

func (f fault) fix(format string, args ...any) fault { return fault{f.d.WithFix(format, args...)} }

func (f fault) note(pos diag.Pos, message string) { f.d.WithNote(pos, "%s", message) }

func (f *faults) err() error {
	if len(f.list) == 0 {
		return nil
	}
	return f.list.Sorted()
}

// shown returns c in quotes, short enough for a message.
func (c Cell) shown() string {
	const longest = 40
	text := strings.ReplaceAll(c.Text, "\n", " ")
	if start := []rune(text[:min(len(text), 4*(longest+1))]); len(start) > longest {
		text = string(start[:longest]) + "…"
	}
	return `"` + text + `"`
}

func isPadding(r rune) bool {
	return unicode.IsSpace(r) || r == '\u200b' || r == '\u2060' || r == '\ufeff'
}

// newCell returns the cell for raw text that starts at pos.
func newCell(raw string, pos diag.Pos) Cell {
	text := strings.TrimLeftFunc(raw, isPadding)
	if text != "" {
		pos.Offset += len(raw) - len(text)
	}
	text = strings.Map(func(r rune) rune {
		if r > unicode.MaxASCII && unicode.Is(unicode.Zs, r) {
			return ' '
		}
		return r
	}, strings.TrimRightFunc(text, isPadding))
	cell := Cell{Text: text, Pos: pos}
	if number, ok := readNumber(text); ok {
		cell.Value = number
	} else if text != "" {
		cell.Value = value.Text(text)
	}
	return cell
}

// build makes a table from its headings and rows.
func (f *faults) build(g grid) (*Table, error) {
	g.tidy()
	f.recount(&g)
	f.findUnnamedWeights(&g)
	t := &Table{KeyHeading: g.header[0], Headings: g.header[1:], Rows: make([]Row, 0, len(g.rows)), origin: g.origin, isUnnumbered: g.isUnnumbered, captions: g.captions, prose: g.prose}
	t.Weighted = g.readWeights()
	f.checkHeadings(g.header)
	if len(g.rows) == 0 {
		f.add(t.KeyHeading.Pos, "this table has headings but no rows").fix("add a row under the headings")
	}
	for _, cells := range g.rows {
		if cells == nil {
			continue
		}
		if t.Weighted {
			t.Rows = append(t.Rows, Row{Key: weightKey(cells[0]), Cells: cells[1:]})
			continue
		}
		for _, key := range f.readKeys(cells[0], g.origin) {
			t.Rows = append(t.Rows, Row{Key: key, Cells: cells[1:]})
		}
	}
	t.placeZeros()
	f.checkWordsAmongNumbers(t.Rows)
	f.checkPercentileDice(t)
	return f.index(t)
}

func (f *faults) checkHeadings(header []Cell) {
	if isNumberKey(header[0].Text) {
		f.missingHeadings(header[0])
		return
	}
	seen := make(map[string]diag.Pos, len(header))
	for _, heading := range header {
		name := strings.ToLower(heading.Text)
		if first, repeated := seen[name]; repeated {
			f.add(heading.Pos, "two columns have the heading %s", heading.shown()).
				fix("rename one of them").note(first, "the other is here")
		} else {
			seen[name] = heading.Pos
		}
	}
}

func (f *faults) missingHeadings(cell Cell) {
	f.add(cell.Pos, "the first row should hold the headings, but %s looks like part of an ordinary row", cell.shown()).
		fix("add a row above it that names every column")
}

// wrongWidth reports a row of got cells under want headings.
func (f *faults) wrongWidth(key Cell, got, want int, fixForTooMany string) {
	cells := "cells"
	if got == 1 {
		cells = "cell"
	}
	remedy := fixForTooMany
	if got < want {
		remedy = "give it a cell for every heading, even an empty one"
	}
	f.add(key.Pos, "the row %s has %d %s, but the row of headings has %d", key.shown(), got, cells, want).fix("%s", remedy)
}
