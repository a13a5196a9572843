package table

import (
	"slices"
	"strings"

	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/value"
)

// FromCSV reads a table from a decoded CSV or TSV file. Its error is a [diag.List] of every fault found.
//
// It finds the separator, and skips a title and empty rows and columns. What a spreadsheet has spoiled,
// and what could be read in two ways, is a fault rather than a guess.
func FromCSV(source *diag.Source) (*Table, error) {
	var f faults
	separator, start := findSeparator(source)
	records := f.readRecords(source, start, separator)
	if err := f.err(); err != nil {
		return nil, err
	}
	isList := isOneColumn(records)
	t, err := fromRecords(source, records, separator)
	if err != nil && isList {
		records = f.readRecords(source, start, separator) // aligning them has moved their cells
		return fromColumn(source, records, separator)
	}
	return t, err
}

func fromRecords(source *diag.Source, records []record, separator byte) (*Table, error) {
	var f faults
	first := findHeader(records)
	if first < 0 {
		f.add(source.At(0), "%s holds no table: no row has both a key and a value", source.Name).
			fix("write a row of headings and the rows under it, with commas, semicolons or tabs between the cells")
		return nil, f.err()
	}
	head, body := records[first], records[first+1:]
	if len(body) > 0 && head.key().holdsNumbers() && body[0].key().holdsNumbers() && !head.isAllNumbers() {
		head, body = blankRecord(head), records[first:]
	}
	header, rows := f.align(head, body, separator)
	f.checkHeader(header)
	f.dropStrayRows(header, rows)
	f.dropSpoiledRows(header, rows)
	for column := 1; column < len(header); column++ {
		f.readDecimals(rows, column, separator)
		f.checkNegatives(rows, column)
	}
	if isWeightHeading(header[0].Cell) && slices.ContainsFunc(rows, func(row []field) bool { return row != nil && !isNumberKey(row[0].Text) }) {
		f.readDecimals(rows, 0, separator)
	}
	g := grid{header: cellsOf(header), rows: make([][]Cell, len(rows))}
	for i, row := range rows {
		g.rows[i] = cellsOf(row)
	}
	for _, title := range records[:first] {
		g.captions = append(g.captions, title.key().Cell)
	}
	return f.build(g)
}

// isAllNumbers reports whether a row could be the headings of a chart, which is looked up by two numbers.
func (r record) isAllNumbers() bool {
	return r.count(field.filled) > 2 && r.count(field.numeric) == r.count(field.filled)
}

// blankRecord returns the headings of a file that has none, given its first row.
func blankRecord(first record) record {
	fields := make([]field, len(first.fields))
	for i, c := range first.fields {
		fields[i].Pos = c.Pos
	}
	return record{fields: fields}
}

func cellsOf(fields []field) []Cell {
	cells := slices.Grow([]Cell(nil), len(fields))
	for _, c := range fields {
		cells = append(cells, c.Cell)
	}
	return cells
}

func (c field) numeric() bool { return c.Value.Kind() == value.KindNumber || isNumberKey(c.Text) }

func (c field) dice() bool { return namesDice(c.Cell) }

// findHeader returns the place of the row of headings, below any titles, or -1.
func findHeader(records []record) int {
	for i, r := range records {
		if r.count(field.filled) > 1 && !isTitle(r, records[i+1:]) || lacksKeyHeading(r, records[i+1:]) {
			return i
		}
	}
	return -1
}

// isTitle reports whether a row of several cells is a title above the headings. It needs good evidence,
// because mistaking the headings for a title would silently lose a row.
func isTitle(r record, below []record) bool {
	if r.key().dice() || r.key().numeric() {
		return false
	}
	const mostTitleRows = 8
	for i, next := range below[:min(len(below), mostTitleRows)] {
		if next.key().numeric() || i+1 == len(below) {
			break
		}
		numbersFollow := below[i+1].key().numeric()
		wider := next.count(field.filled) > r.count(field.filled) && next.count(field.numeric) == 0
		if numbersFollow && (wider || next.key().dice()) || wider && next.afterGap && !below[i+1].afterGap {
			return true
		}
	}
	return false
}

// lacksKeyHeading reports whether r is a lone heading over the values of the row right under it.
func lacksKeyHeading(r record, below []record) bool {
	if len(below) == 0 || below[0].afterGap || below[0].key().dice() || below[0].count(field.filled) != 2 {
		return false
	}
	return r.count(field.filled) == 1 &&
		slices.IndexFunc(r.fields, field.filled) > slices.IndexFunc(below[0].fields, field.filled)
}

// align returns the headings and rows without their empty columns. A row of the wrong width is reported, and nil.
func (f *faults) align(head record, body []record, separator byte) (header []field, rows [][]field) {
	used := make([]bool, len(head.fields))
	for _, r := range append([]record{head}, body...) {
		for i, c := range r.fields[:min(len(r.fields), len(used))] {
			used[i] = used[i] || c.filled()
		}
	}
	least := len(used)
	for !used[least-1] {
		least--
	}
	pick := func(r record) []field {
		picked := r.fields[:0]
		for i, c := range r.fields[:least] {
			if used[i] {
				picked = append(picked, c)
			}
		}
		return picked
	}
	// Spare empty cells are harmless if every row has them. On some rows only, a separator in a text may have made them.
	even := !slices.ContainsFunc(body, func(r record) bool { return len(r.fields) != len(body[0].fields) })
	rows = make([][]field, len(body))
	for i, r := range body {
		spare := r.fields[min(len(r.fields), len(used)):]
		if len(r.fields) < least || len(spare) > 0 && (!even || slices.ContainsFunc(spare, field.filled)) {
			fix := "remove the extra cells, or put double quotes around a cell that holds " + separatorNames[separator]
			f.wrongWidth(r.key().Cell, len(r.fields), len(used), fix)
		} else {
			rows[i] = pick(r)
		}
	}
	return pick(head), rows
}

var separatorNames = map[byte]string{',': "a comma", ';': "a semicolon", '\t': "a tab", '|': "a bar"}

// checkHeader looks for signs that what was taken for the headings is something else.
func (f *faults) checkHeader(header []field) {
	if key := header[0]; strings.ContainsAny(key.Text, ";\t|") {
		f.add(key.Pos, "the heading %s looks like several headings in one cell", key.shown()).
			fix("use one separator in the whole file, and remove any title above the headings")
	}
	// A table may have numbers for all its headings, but a single number suggests that this is a row of values.
	numbers := slices.DeleteFunc(slices.Clone(header), func(c field) bool { return c.asTyped || !c.numeric() })
	if len(numbers) == 1 && !header[0].numeric() {
		f.missingHeadings(numbers[0].Cell)
	}
}

// dropStrayRows reports the notes, totals and repeated headings that would pass for rows with word keys.
func (f *faults) dropStrayRows(header []field, rows [][]field) {
	numbered := slices.ContainsFunc(rows, func(row []field) bool { return row != nil && row[0].numeric() })
	rolled := numbered && header[0].dice()
	for i, row := range rows {
		if row == nil || row[0].asTyped || !row[0].filled() || hasDigit(row[0].Text) {
			continue
		}
		name := value.Fold(row[0].Text)
		values := record{fields: row[1:]}
		repeat := slices.EqualFunc(row, header, func(a, b field) bool { return a.Text == b.Text })
		namesTotal := name == "total" || name == "totals" || name == "sum"
		total := namesTotal && i == len(rows)-1 && values.count(field.numeric) > 0
		note := values.count(field.filled) == 0 || i == 0 && values.count(field.numeric) == 0
		if rolled || repeat || total || numbered && note {
			f.add(row[0].Pos, "the row %s looks like a note, a total or more headings, not a row of the table",
				row[0].shown()).
				fix(`remove it, or write its key as ="%s" if it belongs`, row[0].Text)
			rows[i] = nil
		}
	}
}
