package table

import (
	"encoding/csv"
	"slices"
	"strings"

	"github.com/cowl-lang/cowl/lang/diag"
)

// A field is one cell of a CSV file.
type field struct {
	Cell
	asTyped bool // it was written ="so" or 'so, which keeps a spreadsheet from changing it
}

// A record is a row of a CSV file that is not empty.
type record struct {
	fields   []field
	afterGap bool // an empty row comes before it
}

func (c field) filled() bool { return c.Text != "" }

// key returns the first field that is not empty.
func (r record) key() field { return r.fields[slices.IndexFunc(r.fields, field.filled)] }

func (r record) count(counts func(field) bool) int { return count(r.fields, counts) }

func count[T any](all []T, counts func(T) bool) (n int) {
	for _, each := range all {
		if counts(each) {
			n++
		}
	}
	return n
}

// separatorLine matches the line with which a file tells Excel its separator.
var separatorLine = lazyRegexp(`(?i)^"?sep=([,;|\t])"?[,;\t ]*\n`)

// findSeparator returns what divides the cells of a file, and the offset where its rows start.
// Titles and texts may hold any of the marks, so it picks the one that divides the longest run of rows.
func findSeparator(source *diag.Source) (separator byte, start int) {
	if m := separatorLine().FindStringSubmatch(source.Text); m != nil {
		return m[1][0], len(m[0])
	}
	const sampleBytes = 16 << 10
	text := strings.TrimLeft(source.Text, "\n")
	sample := &diag.Source{Text: text[:min(len(text), sampleBytes)]}
	separator = ','
	longest := 0
	for _, candidate := range []byte{'\t', ';', '|', ','} {
		run := 0
		for _, r := range new(faults).readRecords(sample, 0, candidate) {
			run++
			if len(r.fields) == 1 {
				run = 0
			}
			if run > longest {
				separator, longest = candidate, run
			}
		}
	}
	return separator, 0
}

func (f *faults) readRecords(source *diag.Source, start int, separator byte) (records []record) {
	text := f.tidyQuotes(source, start, separator)
	reader := csv.NewReader(strings.NewReader(text[start:]))
	reader.Comma = rune(separator)
	reader.FieldsPerRecord = -1
	reader.LazyQuotes = true
	reader.ReuseRecord = true
	line := 1
	lineStart := start
	lastEnd := start
	for {
		cells, err := reader.Read()
		if err != nil { // with these settings, the only error is the end of the text
			return records
		}
		r := record{fields: make([]field, len(cells))}
		for i, cell := range cells {
			cellLine, column := reader.FieldPos(i)
			for ; line < cellLine; line++ {
				lineStart += strings.IndexByte(text[lineStart:], '\n') + 1
			}
			offset := min(lineStart+column-1, len(text))
			if i == 0 {
				r.afterGap = offset > lastEnd
			}
			if strings.HasPrefix(text[offset:], `"`) {
				offset++
			}
			r.fields[i] = newField(strings.ReplaceAll(cell, plainQuote, `"`), source.At(offset))
		}
		if slices.ContainsFunc(r.fields, field.filled) {
			records = append(records, r)
			lastEnd = start + int(reader.InputOffset())
		}
	}
}

// plainQuote stands for a quote that is part of a text, to hide it from encoding/csv. No decoded file holds this byte.
const plainQuote = "\xff"

// undoubledQuotes matches a quoted cell around quoted words, as in "The "Lucky" Inn".
// Each inner pair must open and close as in prose, so that none could be the edge of a cell.
var undoubledQuotes = lazyRegexp(`^"(?:[^"\n]*[ (]"[\pL\pN][^"\n]*")+[^"\n]*"`)

// quotedCell matches a whole cell and a separator, which suggests that the file has another separator than was thought.
var quotedCell = lazyRegexp(`^"[^"]*" *[,;|\t]`)

// looseQuotes returns the length of a cell that starts with a quote and was typed without doubling the others,
// and whether its outer quotes are no part of its text. The length is 0 if the cell's end is in doubt.
func looseQuotes(text, ends string) (length int, isWrapped bool) {
	endsCell := func(rest string) bool {
		rest = strings.TrimLeft(rest, " \r")
		return rest == "" || strings.Contains(ends, rest[:1])
	}
	const longestCell = 4 << 10 // or each cell of a long line could search all the rest of it
	if cell := undoubledQuotes().FindString(text[:min(len(text), longestCell)]); cell != "" && endsCell(text[len(cell):]) {
		return len(cell), true
	}
	length = strings.IndexAny(text, ends)
	if length < 0 {
		length = len(text)
	}
	if strings.Count(text[:length], `"`)%2 != 0 || quotedCell().MatchString(text[:length]) {
		return 0, false
	}
	return length, false
}

// tidyQuotes returns the source's text with the padding around quoted cells moved inside the quotes, where
// encoding/csv can read it. No other character moves. It also reports a quoted cell with no closing quote.
// The reader allows stray quotes, as in 6" pole, and so would let such a cell swallow the rows after it.
func (f *faults) tidyQuotes(source *diag.Source, start int, separator byte) string {
	text := source.Text
	tidy := []byte(source.Text)
	ends := string([]byte{separator, '\n'})
	padsCell := func(r rune) bool { return isPadding(r) && !strings.ContainsRune(ends, r) }
	skipPadding := func(from int) int { return len(text) - len(strings.TrimLeftFunc(text[from:], padsCell)) }
	wrap := func(opening, closing, end int) {
		copy(tidy[start+1:], text[start:opening])
		copy(tidy[closing:], text[closing+1:end])
		tidy[start], tidy[end-1] = '"', '"'
	}
	for start < len(text) {
		end := skipPadding(start)
		if opening := end; strings.HasPrefix(text[opening:], `"`) {
			closing := closingQuote(text, opening)
			end = skipPadding(min(closing+1, len(text)))
			isClosed := closing < len(text) && (end == len(text) || strings.Contains(ends, text[end:end+1]))
			length, isWrapped := 0, false
			if !isClosed {
				length, isWrapped = looseQuotes(text[opening:], ends)
			}
			switch {
			case isClosed:
				wrap(opening, closing, end)
			case isWrapped:
				closing = opening + length - 1
				end = skipPadding(closing + 1)
				hideQuotes(tidy[opening+1 : closing])
				wrap(opening, closing, end)
			case length > 0:
				end = opening + length
				hideQuotes(tidy[opening:end])
			default:
				cell := Cell{Text: text[opening+1 : closing]}
				f.add(source.At(opening), "the cell %s starts with a quote, but does not end with one", cell.shown()).
					fix(`put quotes around the whole cell and double each quote inside it, as in """Halt"" he said"`)
			}
		}
		rest := strings.IndexAny(text[end:], ends)
		if rest < 0 {
			break
		}
		start = end + rest + 1
	}
	return string(tidy)
}

func hideQuotes(text []byte) {
	for i, c := range text {
		if c == '"' {
			text[i] = plainQuote[0]
		}
	}
}

// closingQuote returns the offset of the next quote that is not doubled, or len(text).
func closingQuote(text string, opening int) int {
	for i := opening + 1; i < len(text); i++ {
		if text[i] == '"' {
			if !strings.HasPrefix(text[i+1:], `"`) {
				return i
			}
			i++
		}
	}
	return len(text)
}
