package table

import (
	"cmp"
	"slices"
	"strings"

	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/value"
)

// FromCSV reads a table from a decoded CSV or TSV file. Its error is a [diag.List] of every fault found.
//
// It finds the separator, and skips a title and empty rows and columns. What a spreadsheet has spoiled,
// and what could be read in two ways, is a fault rather than a guess.
func FromCSV(source *diag.Source) (*Table, error) { return fromSheet(source, "") }

// fromSheet reads a spreadsheet or, if column is not empty, only the column with that heading.
func fromSheet(source *diag.Source, column string) (*Table, error) {
	var f faults
	separator, start := findSeparator(source)
	records := f.readRecords(source, start, separator)
	if err := f.err(); err != nil {
		return nil, err
	}
	if list := oneRow(records); list != nil && column == "" {
		return f.build(grid{header: blankCells(1, list[0].Pos), rows: asRows(list), origin: inSheet})
	}
	isList := isOneColumn(records)
	t, err := fromRecords(source, records, separator, column)
	if err != nil && isList {
		records = f.readRecords(source, start, separator) // aligning them has moved their cells
		return fromColumn(source, records, separator, column)
	}
	return t, err
}

// oneRow returns the cells of a spreadsheet that is a single long row, and so a list. Otherwise it returns nil.
func oneRow(records []record) []Cell {
	if len(records) != 1 || records[0].count(field.filled) < fewestInLine || records[0].key().dice() {
		return nil
	}
	return slices.DeleteFunc(cellsOf(records[0].fields), Cell.isBlank)
}

func fromRecords(source *diag.Source, records []record, separator byte, wantedColumn string) (*Table, error) {
	var f faults
	first := findHeader(records)
	if first < 0 {
		f.add(source.At(0), "%s holds no table: no row has both a key and a value", source.Name).
			fix("write a row of headings and the rows under it, with commas, semicolons or tabs between the cells")
		return nil, f.err()
	}
	head, body := records[first], records[first+1:]
	if f.isOrdinaryRow(head, body) {
		head, body = blankRecord(head), records[first:]
	}
	if len(head.fields) == 2 && separator == ',' {
		f.rejoinTexts(source, body)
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
	g := grid{header: cellsOf(header), rows: make([][]Cell, len(rows)), origin: inSheet, wantedColumn: wantedColumn}
	g.prose = []Cell{fileTitle(source)}
	if wantedColumn != "" && !slices.ContainsFunc(g.header, func(heading Cell) bool { return isCalled(heading, wantedColumn) }) {
		f.add(g.header[0].Pos, "%s has no column called %s", source.Name, wantedColumn).
			fix("end the file's name with # and one of the headings in this row")
	}
	for i, row := range rows {
		g.rows[i] = cellsOf(row)
	}
	for _, title := range records[:first] {
		g.captions = append(g.captions, title.key().Cell)
	}
	return f.build(g)
}

// rejoinTexts mends the numbered rows of a two-column file whose text has commas but no quotes around it.
func (f *faults) rejoinTexts(source *diag.Source, body []record) {
	var first *field
	for i, r := range body {
		if r.count(field.filled) <= 2 || !r.fields[0].holdsNumbers() {
			continue
		}
		line, _, _ := strings.Cut(source.Text[r.fields[0].Pos.Offset:], "\n")
		_, text, _ := strings.Cut(line, ",")
		// In a sentence a space follows each comma. Any other comma may start a cell that lacks a heading.
		if strings.Count(text, ", ") != len(r.fields)-2 || strings.Count(text, ",") != len(r.fields)-2 {
			continue
		}
		body[i].fields = []field{r.fields[0], {Cell: newCell(strings.TrimSpace(text), r.fields[1].Pos)}}
		first = cmp.Or(first, &r.fields[0])
	}
	if first != nil {
		f.warn(first.Pos, "the row %s has more commas than the first row, so they are read as part of its text", first.shown()).
			fix("put double quotes around a cell that holds a comma")
	}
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

// dropStrayRows reports the notes, totals and repeated headings that would pass for rows with word keys.
func (f *faults) dropStrayRows(header []field, rows [][]field) {
	if header[0].dice() && len(header) > 2 && keysRunOn(asRows(cellsOf(header[1:]))) {
		return // its keys run along the top
	}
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
