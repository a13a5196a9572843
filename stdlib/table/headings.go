package table

import (
	"slices"
	"strings"
)

// Nothing marks a spreadsheet's row of headings. It may have titles above it, or be missing.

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

// isOrdinaryRow reports whether the first row of a spreadsheet is like the rest, so that it has no headings.
func (f *faults) isOrdinaryRow(first record, rest []record) bool {
	if len(rest) == 0 || first.key().dice() {
		return false
	}
	if first.key().holdsNumbers() {
		return rest[0].key().holdsNumbers() && !first.isAllNumbers()
	}
	if slices.ContainsFunc(rest, func(r record) bool { return r.key().holdsNumbers() || len(r.fields) != len(first.fields) }) {
		return false
	}
	g := grid{header: blankCells(len(first.fields), first.key().Pos)}
	for _, r := range slices.Concat([]record{first}, rest) {
		g.rows = append(g.rows, cellsOf(r.fields))
	}
	if _, rolls := g.rollsBetweenBounds(); rolls != nil && strings.HasSuffix(rolls[len(rolls)-1].Text, "0") {
		return true // its rolls go up to 10, 20 or 100
	}
	// A table may have numbers for all its headings, but a single one is a value.
	hasValue := first.count(field.bareNumber) == 1 && rest[0].count(field.bareNumber) == 1
	const addHeadings = "add a row above it that names every column"
	key := first.key()
	switch {
	case !hasValue && !slices.ContainsFunc(first.fields, field.sentence):
		return false
	case !hasValue && len(first.fields) > 2: // rules may use its cells as the names of columns
		f.warn(key.Pos, "the row %s is taken as the headings, though it looks like the others", key.shown()).fix(addHeadings)
		return false
	}
	f.warn(key.Pos, "the row %s looks like the others, so the file is read as having no headings", key.shown()).fix(addHeadings)
	return true
}

func (c field) bareNumber() bool { return c.numeric() && !c.asTyped }

// sentence reports whether a cell is too wordy for a heading.
func (c field) sentence() bool {
	const inSentence, inLongPhrase = 5, 10
	words := len(strings.Fields(c.Text))
	return words >= inLongPhrase || words >= inSentence && strings.ContainsAny(c.Text[len(c.Text)-1:], ".!")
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

// checkHeader looks for signs that what was taken for the headings is something else.
func (f *faults) checkHeader(header []field) {
	if key := header[0]; strings.ContainsAny(key.Text, ";\t|") {
		f.add(key.Pos, "the heading %s looks like several headings in one cell", key.shown()).
			fix("use one separator in the whole file, and remove any title above the headings")
	}
	numbers := slices.DeleteFunc(slices.Clone(header), func(c field) bool { return !c.bareNumber() })
	if len(numbers) == 1 && !header[0].numeric() {
		f.missingHeadings(numbers[0].Cell)
	}
}
