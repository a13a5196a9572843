package table

import (
	"slices"
	"strings"
	"unicode"

	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/value"
)

// months holds the months as spreadsheets shorten them in the languages of Europe, and in full in English.
var months = slices.Sorted(strings.FieldsSeq(`
	jan feb mar apr may jun jul aug sep sept oct nov dec
	january february march april june july august september october november december
	jän mär mrz märz mai juni juli okt dez janv fév févr fev fevr mars avr juin juil août aout déc
	ene abr ago set dic out gen mag giu lug ott mrt mei maj des
	sty lut kwi cze lip sie wrz paź lis gru oca şub nis haz tem ağu eyl eki kas ara
	tammi helmi maalis huhti touko kesä heinä elo syys loka marras joulu
	янв фев февр мар апр май мая июн июл авг сен сент окт ноя нояб дек`))

// month matches the M that markMonth puts in place of a month's name.
const month = `M\.?`

var (
	// madeDate matches what a spreadsheet makes of 1-2 or 1/2. It fills in the current year, so older dates are real.
	madeDate = lazyRegexp(`^(?:\d\d?(?:[-/]|\. ?)` + month + `(?:[-/. ]+\d{2,4})?|` + month + `[-/.] ?\d{1,4}|` +
		`\d\d? ` + month + ` 20\d\d|` + month + ` \d\d?,? 20\d\d|` +
		`\d\d?[-/.] ?\d\d?[-/.] ?20\d\d|20\d\d[-/.] ?\d\d?[-/.] ?\d\d?\.?|(?:\d+[年년] ?)?\d\d?[月월] ?\d\d?[日일])` +
		`(?:[ t]\d\d?:\d\d.*)?$`)
	// keyDate matches more dates, which may be meant as values (2/4/10, May 1) but never as keys.
	keyDate = lazyRegexp(`^(?:\d\d? ` + month + `|` + month + ` \d\d?|` +
		`\d\d?[/.]\d\d?[/.](?:\d\d|\d{4})?|\d\d-\d\d-\d\d|\d\d?[-/.]\d\d?[-/.]\d{4}|\d{4}-\d\d-\d\d)$`)

	failedFormula = lazyRegexp(`^(?:#[\pL¡¿/0]+[!?]|#N/A|#NV|#{4,}|Err:\d{3}|=[A-Z]+[\d(].*)$`)
	roundedNumber = lazyRegexp(`^-?\d(?:[.,]\d+)?[Ee][-+]\d\d+$`)
	ledgerNumber  = lazyRegexp(`^(?:\(([\d.,]+)\)|([\d.,]+)-)$`)

	commaDecimal = lazyRegexp(`^[-+]?(?:[1-9]\d{0,2}(?:[. '’]\d{3})+|\d+)(?:,\d+)?$`)
	pointDecimal = strings.NewReplacer(".", "", ",", ".")
)

func newField(raw string, pos diag.Pos) field {
	cell := newCell(raw, pos)
	text := cell.Text
	pos = cell.Pos
	if inner, ok := strings.CutPrefix(text, `="`); ok && strings.HasSuffix(inner, `"`) {
		pos.Offset += len(`="`)
		if rest := pos.Source.Text[min(pos.Offset, len(pos.Source.Text)):]; strings.HasPrefix(rest, `"`) {
			pos.Offset++ // the quote is doubled inside a quoted cell
		}
		return field{newCell(strings.ReplaceAll(inner[:len(inner)-1], `""`, `"`), pos), true}
	}
	if rest, ok := strings.CutPrefix(text, "'"); ok && needsGuard(rest) {
		pos.Offset++
		return field{newCell(rest, pos), true}
	}
	return field{Cell: cell}
}

// needsGuard reports whether a spreadsheet would change text unless an apostrophe stood before it.
// Before any other text, as in 'Tis, the apostrophe is part of the cell.
func needsGuard(text string) bool {
	if text == "" || strings.HasSuffix(text, "'") {
		return false
	}
	return strings.Contains("=+-@", text[:1]) || looksNumeric(text) || isNumberKey(text) || isDate(text, true)
}

func isDate(text string, asKey bool) bool {
	const shortest, longest = len("1.2."), 40
	if len(text) < shortest || len(text) > longest || !hasDigit(text) {
		return false
	}
	text = markMonth(strings.ToLower(text))
	// A date has a month's name or three parts. Most cells have neither, and skip the slower patterns.
	if !strings.ContainsAny(text, "M月월") && strings.Count(text, "-")+strings.Count(text, "/")+strings.Count(text, ".") < 2 {
		return false
	}
	return madeDate().MatchString(text) || asKey && keyDate().MatchString(text)
}

// markMonth puts M in place of the first word of a lower-case text, if that is a month.
func markMonth(text string) string {
	notLetter := func(r rune) bool { return !unicode.IsLetter(r) }
	word := strings.TrimLeftFunc(text, notLetter)
	if end := strings.IndexFunc(word, notLetter); end >= 0 {
		word = word[:end]
	}
	if _, isMonth := slices.BinarySearch(months, word); isMonth {
		return strings.Replace(text, word, "M", 1)
	}
	return text
}

// dropSpoiledRows reports the cells whose contents a spreadsheet has lost.
func (f *faults) dropSpoiledRows(header []field, rows [][]field) {
	serials := hasDaySerials(rows)
	realDates := make([]bool, len(header))
	for column, heading := range header {
		realDates[column] = column > 0 && slices.Contains(strings.Fields(strings.ToLower(heading.Text)), "date")
		f.checkSpoiled(heading, isDate(heading.Text, false))
	}
	for i, row := range rows {
		for column, c := range row {
			date := !realDates[column] && isDate(c.Text, column == 0) || column == 0 && serials && isDaySerial(c)
			spoiled := f.checkSpoiled(c, date)
			if spoiled && column == 0 {
				rows[i] = nil
			}
		}
	}
}

func (f *faults) checkSpoiled(c field, date bool) (spoiled bool) {
	switch {
	case c.asTyped || !c.filled():
		return false
	case date:
		f.add(c.Pos, "%s looks like a date that a spreadsheet made out of a range or a fraction, such as 1-2", c.shown()).
			fix(`format the column as text and type it again, or write a range as 1..2; `+
				`for a real date, write ="%s"`, c.Text)
	case strings.Contains("#=E", c.Text[:1]) && failedFormula().MatchString(c.Text):
		f.add(c.Pos, "%s is a spreadsheet's formula or error, not a value", c.shown()).
			fix("type the value in its place; put an apostrophe before a text that starts with +, - or =")
	case strings.ContainsAny(c.Text, "+-") && roundedNumber().MatchString(c.Text):
		f.add(c.Pos, "%s is a number that a spreadsheet has shortened, and may have lost digits", c.shown()).
			fix("write it out in full")
	default:
		return false
	}
	return true
}

// checkNegatives reports (4) and 4- in a column of numbers: in a ledger they are -4, and in a rulebook they are not.
func (f *faults) checkNegatives(rows [][]field, column int) {
	hasNumber := func(row []field) bool { return row != nil && row[column].Value.Kind() == value.KindNumber }
	if !slices.ContainsFunc(rows, hasNumber) {
		return
	}
	for _, row := range rows {
		if row == nil || row[column].asTyped {
			continue
		}
		c := row[column]
		if m := ledgerNumber().FindStringSubmatch(c.Text); m != nil && hasDigit(c.Text) {
			f.add(c.Pos, "%s could be a negative number, or a text", c.shown()).
				fix(`write -%s for the number, or ="%s" for the text`, m[1]+m[2], c.Text)
		}
	}
}

// isDaySerial reports whether c could be a recent date shown as a count of days since 1900.
func isDaySerial(c field) bool {
	n, _ := c.Value.AsInt()
	return c.Value.Kind() == value.KindNumber && 40_000 < n && n < 55_000 && n%100 != 0 && len(c.Text) == len("40000")
}

// hasDaySerials reports whether such counts of days stand among keys that are otherwise as small as rolls.
func hasDaySerials(rows [][]field) bool {
	if !slices.ContainsFunc(rows, func(row []field) bool { return row != nil && isDaySerial(row[0]) }) {
		return false
	}
	small := false
	for _, row := range rows {
		if row == nil || isDaySerial(row[0]) {
			continue
		}
		low, _, ok := readEnds(row[0].Text)
		if low > 100 {
			return false
		}
		small = small || ok
	}
	return small
}

// withDecimalComma reads c as most of Europe would, if that makes a difference.
func withDecimalComma(c field) (value.Value, bool) {
	if !strings.ContainsAny(c.Text, ".,") || !mayBeNumber(c.Text) {
		return value.Value{}, false
	}
	text := plainSigns(c.Text)
	if !commaDecimal().MatchString(text) {
		return value.Value{}, false
	}
	return value.ParseNumber(withoutGroups.Replace(pointDecimal.Replace(text)))
}

// decimalMarks reports which marks a column uses in the numbers that have only one reading, such as 0.5 and 0,5.
func decimalMarks(rows [][]field, column int) (points, commas bool) {
	for _, row := range rows {
		if row != nil && strings.ContainsAny(row[column].Text, ".,") {
			_, byComma := withDecimalComma(row[column])
			byPoint := row[column].Value.Kind() == value.KindNumber
			points = points || byPoint && !byComma
			commas = commas || byComma && !byPoint
		}
	}
	return points, commas
}

// readDecimals settles what the commas and points in a column's numbers mean.
// Spreadsheets put semicolons between cells in the countries where the comma is the decimal mark.
func (f *faults) readDecimals(rows [][]field, column int, separator byte) {
	points, commas := decimalMarks(rows, column)
	for _, row := range rows {
		if row == nil {
			continue
		}
		c := &row[column]
		number, byComma := withDecimalComma(*c)
		byPoint := c.Value.Kind() == value.KindNumber
		switch {
		case !byComma:
		case separator == ';' && (!byPoint || commas && !points):
			c.Value = number
		case !byPoint && !c.asTyped:
			f.add(c.Pos, "%s could be a number with a decimal comma, or a text", c.shown()).
				fix(`write %s for the number, or ="%s" for the text`, pointDecimal.Replace(c.Text), c.Text)
		case separator == ';' && points == commas:
			whole := withoutGroups.Replace(strings.ReplaceAll(c.Text, ".", ""))
			f.add(c.Pos, "%s is ambiguous: in a file with semicolons, its mark could set off thousands or decimals",
				c.shown()).
				fix("write %s for the whole number, or %s0 for the decimal", whole, c.Text)
		}
	}
}
