package table

import (
	"cmp"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/cowl-lang/cowl/lang/diag"
)

// FromFile reads a table from a decoded file: a Markdown page if its name ends in .md, plain text if in .txt,
// and otherwise a spreadsheet, as [FromCSV] does. A page with no table gives its list.
//
// part, if not empty, is the title or the number of one of several tables, the heading of one column, or "lines 10-30".
// The error is a [diag.List] of every fault found.
func FromFile(source *diag.Source, part string) (*Table, error) {
	if ends := lineRange().FindStringSubmatch(plainSigns(part)); ends != nil {
		excerpt, err := excerptOf(source, ends[1], ends[2])
		if err != nil {
			return nil, err
		}
		source, part = excerpt, ""
	}
	switch strings.ToLower(path.Ext(source.Name)) {
	case ".md":
		return fromMarkdownPage(source, part)
	case ".txt":
		return fromText(source, part)
	}
	return fromSheet(source, part)
}

var lineRange = lazyRegexp(`(?i)^lines? (\d{1,9})(?: ?(?:-|to) ?(\d{1,9}))?$`)

// excerptOf returns a file with only some of its lines. Those before are left blank, so that the rest keep their numbers.
func excerptOf(source *diag.Source, from, to string) (*diag.Source, error) {
	lines := slices.Collect(strings.Lines(source.Text))
	first, _ := strconv.Atoi(from)
	last, _ := strconv.Atoi(cmp.Or(to, from))
	if first < 1 || first > last || last > len(lines) {
		var f faults
		f.add(source.At(0), "%s has no lines %d to %d", source.Name, first, last).
			fix("give the first and the last line of the table, from 1 to %d", len(lines))
		return nil, f.err()
	}
	return &diag.Source{Name: source.Name, Text: strings.Repeat("\n", first-1) + strings.Join(lines[first-1:last], "")}, nil
}

// fromMarkdownPage looks in a page's blocks of code only if the rest has no table and no marked list.
func fromMarkdownPage(source *diag.Source, part string) (*Table, error) {
	p := page{source: source, isMarkdown: true}
	p.read(markdownLines(source, slices.Concat(codeMarks, commentMarks)))
	hasCode := slices.ContainsFunc(codeMarks, func(marks [2]string) bool { return strings.Contains(source.Text, marks[0]) })
	if !hasCode || p.surestKind(part) > plainList {
		return p.table(part)
	}
	withCode := page{source: source, isMarkdown: true}
	withCode.read(markdownLines(source, commentMarks))
	if withCode.surestKind(part) >= numberedList {
		return withCode.table(part)
	}
	return p.table(part)
}

func fromText(source *diag.Source, part string) (*Table, error) {
	lines := linesOf(source)
	hasColumns := isSpreadsheet(lines)
	if hasColumns && part == "" {
		return fromSheet(source, part)
	}
	p := page{source: source}
	p.read(lines)
	if hasColumns && p.surestKind(part) == noBlock {
		return fromSheet(source, part) // part may be one of its columns
	}
	return p.table(part)
}

// fileTitle returns a file's name as a title, which may name its table's dice.
func fileTitle(source *diag.Source) Cell {
	name := path.Base(source.Name)
	words := strings.NewReplacer("_", " ", "-", " ").Replace(strings.TrimSuffix(name, path.Ext(name)))
	return Cell{Text: words, Pos: source.At(0)}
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
