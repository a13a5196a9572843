package table

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/cowl-lang/cowl/lang/value"
)

const (
	openLow  = math.MinInt64
	openHigh = math.MaxInt64

	keyEnd   = `([-+]?(?:` + wholeForm + `))(?:\.00?)?`
	orWord   = `(?:or|and|o|ou|et|oder|und)`
	afterKey = ".):*†" // the stop in a numbered list, or the mark of a footnote
	keyForms = "write a whole number (3), a range (3-5), an open range (11+ or ..0) or a word"
)

var (
	singleKey  = lazyRegexp(`^` + keyEnd + `$`)
	rangeKey   = lazyRegexp(`^` + keyEnd + ` *(?:-|\.{2,3}|to|bis|à|a|al) *` + keyEnd + `$`)
	atLeastKey = lazyRegexp(`^(?:` + keyEnd +
		` *(?:\+|\.{2,3}|` + orWord + ` (?:more|higher|above|over|greater|up|más|mais|plus|più|mehr|höher))|(?:>=|≥) *` + keyEnd + `)$`)
	atMostKey = lazyRegexp(`^(?:` + keyEnd +
		` *` + orWord + ` (?:less|lower|below|under|fewer|menos|moins|meno|weniger)|(?:\.{2,3}|<=|≤|up to) *` + keyEnd + `)$`)

	beyondKey = lazyRegexp(`^([<>]) *` + keyEnd + `$`)

	// rangeInWords matches the likes of "3 or 4", "3 till 5" and "under 3".
	rangeInWords = lazyRegexp(`^[-+]?\d+ +\pL+ +[-+]?\d+$|^[-+]?\d+ (?:or|and|to|plus)\b|` +
		`^(?:under|over|below|above|from|between|at least|at most|(?:less|more|fewer|greater) than) [-+]?\d`)
)

func plainKey(text string) string { return strings.ToLower(plainSigns(text)) }

// readEnds returns the ends of a number key. It fails if text is no such key, or an end is too large.
func readEnds(text string) (low, high int64, ok bool) {
	if !hasDigit(text) || len(text) > longestNumber {
		return 0, 0, false
	}
	text = plainKey(text)
	if low, high, ok := readPlainEnds(text); ok {
		return low, high, true
	}
	if m := singleKey().FindStringSubmatch(text); m != nil {
		low, ok = readEnd(m[1])
		return low, low, ok
	}
	if m := rangeKey().FindStringSubmatch(text); m != nil {
		low, lowOK := readEnd(m[1])
		high, highOK := readEnd(m[2])
		if top, zeros := zerosAsTop(m[2]); zeros && low > 0 {
			high = top
		}
		if m[2] == "0" && 1 < low && low < 10 {
			high = 10 // as a d10 shows it
		}
		if high < low && low < 0 {
			low, high = high, low // books count down from zero: -5 to -9
		}
		return low, high, lowOK && highOK
	}
	if m := atLeastKey().FindStringSubmatch(text); m != nil {
		low, ok = readEnd(m[1] + m[2])
		return low, openHigh, ok
	}
	if m := atMostKey().FindStringSubmatch(text); m != nil {
		high, ok = readEnd(m[1] + m[2])
		return openLow, high, ok
	}
	if m := beyondKey().FindStringSubmatch(text); m != nil {
		end, ok := readEnd(m[2])
		if m[1] == "<" {
			return openLow, end - 1, ok
		}
		return end + 1, openHigh, ok
	}
	return 0, 0, false
}

// readPlainEnds reads the likes of 3 and 3-5, which long tables are made of, faster than the patterns do.
func readPlainEnds(text string) (low, high int64, ok bool) {
	from, to, isRange := strings.Cut(text, "-")
	if !isRange {
		to = from
	}
	first, fromErr := strconv.ParseUint(from, 10, 32)
	last, toErr := strconv.ParseUint(to, 10, 32)
	return int64(first), int64(last), fromErr == nil && toErr == nil && last > 0
}

func readEnd(digits string) (int64, bool) {
	n, err := strconv.ParseInt(withoutGroups.Replace(digits), 10, 64)
	return n, err == nil && n != openLow && n != openHigh
}

func isNumberKey(text string) bool {
	_, _, ok := readEnds(text)
	return ok
}

// zerosAsTop returns what all zeros stand for on percentile dice.
func zerosAsTop(digits string) (top int64, ok bool) {
	switch digits {
	case "00":
		return 100, true
	case "000":
		return 1000, true
	}
	return 0, false
}

// looksNumeric reports whether text was surely meant as a number or a range. "1st" and "10♠" are words.
func looksNumeric(text string) bool {
	if !strings.ContainsFunc(text, unicode.IsNumber) {
		return false
	}
	wordy := strings.ContainsFunc(text, func(r rune) bool { return unicode.IsLetter(r) || isPicture(r) })
	return !wordy || rangeInWords().MatchString(plainKey(text))
}

// keyDivider matches what stands between the keys in a list of them.
var keyDivider = lazyRegexp(`,? (?:or|and|&) |, ?`)

// readSpans returns the numbers that a key holds, as written: one number or range, perhaps with the stop that follows it
// in a numbered list, or several such as "1, 2" and "3 or 5". Neighbours are joined. It returns nil for any other text.
func readSpans(text string) (spans []span) {
	if !hasDigit(text) || len(text) > longestNumber {
		return nil
	}
	if !strings.HasSuffix(text, "..") {
		text = strings.TrimRight(text, afterKey)
	}
	parts := []string{text}
	if !isNumberKey(text) {
		parts = keyDivider().Split(text, -1)
	}
	for _, part := range parts {
		low, high, ok := readEnds(part)
		if !ok {
			return nil
		}
		last := len(spans) - 1
		if top, isZeros := zerosAsTop(part); isZeros && last >= 0 {
			low, high = top, top
		}
		if last >= 0 && low == spans[last].high+1 {
			spans[last].high = high
		} else {
			spans = append(spans, span{low: low, high: high})
		}
	}
	if len(spans) > 1 && !strings.Contains(text, " ") {
		return nil // 2,5 may be a decimal
	}
	return spans
}

// readKeys returns the keys in a cell, or none after a fault.
func (f *faults) readKeys(cell Cell, from origin) (keys []Key) {
	spans := readSpans(cell.Text)
	isPlain := isNumberKey(cell.Text) || slices.ContainsFunc(spans, func(s span) bool { return s.low > s.high })
	if spans == nil || isPlain {
		if key, ok := f.readKey(cell, from); ok {
			return []Key{key}
		}
		return nil
	}
	if len(spans) == 1 {
		cell = newCell(strings.TrimRight(cell.Text, afterKey), cell.Pos)
	}
	for _, s := range spans {
		keys = append(keys, Key{Cell: cell, Low: s.low, High: s.high})
	}
	return keys
}

func (f *faults) readKey(cell Cell, from origin) (Key, bool) {
	low, high, isNumber := readEnds(cell.Text)
	switch {
	case isNumber && low <= high:
		return Key{Cell: cell, Low: low, High: high}, true
	case isNumber:
		f.add(cell.Pos, "the range %s runs backwards, from %d down to %d", cell.shown(), low, high).
			fix("put the lower number first: %s", rangeText(high, low))
	case cell.Text == "" && from != inRules:
		f.add(cell.Pos, "this row has no key in its first cell").
			fix("%s; if each column is a list of its own, end the file's name with # and one heading", keyForms)
	case cell.Text == "":
		f.add(cell.Pos, "this row has no key in its first cell").fix(keyForms)
	case strings.Contains(cell.Text, "{") && from != inRules && !looksNumeric(cell.Text):
		f.warn(cell.Pos, "the key %s is read as it stands, braces and all", cell.shown()).
			fix("to have an expression worked out, put it in a later column")
		return Key{Cell: cell, Word: true}, true
	case strings.Contains(cell.Text, "{"):
		f.add(cell.Pos, "the key %s holds an expression, and only values can", cell.shown()).fix(keyForms)
	case looksNumeric(cell.Text):
		f.add(cell.Pos, "the key %s looks like a number or a range, but cannot be read as one", cell.shown()).fix(keyForms)
	default:
		return Key{Cell: cell, Word: true}, true
	}
	return Key{}, false
}

// checkWordsAmongNumbers catches slips such as "1O" and "6a", which no number would ever find.
func (f *faults) checkWordsAmongNumbers(rows []Row) {
	if !slices.ContainsFunc(rows, func(row Row) bool { return !row.Key.Word }) {
		return
	}
	for _, row := range rows {
		if key := row.Key; key.Word && hasDigit(key.Text) {
			f.add(key.Pos, "the key %s stands among number keys, but cannot be read as a number or a range", key.shown()).
				fix("%s without digits", keyForms)
		}
	}
}

// placeZeros makes a lone 00 mean 100, unless the table counts from it.
func (t *Table) placeZeros() {
	term, plus, _ := t.Dice()
	rolled := plainDie(term)
	fromZero := t.countsFromZeros()
	for i := range t.Rows {
		key := &t.Rows[i].Key
		top, zeros := zerosAsTop(key.Text)
		if !zeros {
			continue
		}
		isTop := !fromZero
		if rolled == "d"+strconv.FormatInt(top, 10) {
			isTop = plus >= 0
		}
		if isTop {
			key.Low, key.High = top, top
			key.Value = value.Int(top)
		}
	}
}

// countsFromZeros reports whether a lone 00 is the table's lowest key: another key is 0 or less, or 00 is next to 1.
func (t *Table) countsFromZeros() bool {
	var lows []int64
	zerosFirst := false
	for _, row := range t.Rows {
		if _, zeros := zerosAsTop(row.Key.Text); zeros {
			zerosFirst = len(lows) == 0
		} else if !row.Key.Word {
			lows = append(lows, row.Key.Low)
		}
	}
	switch {
	case len(lows) == 0:
		return false
	case slices.Min(lows) <= 0:
		return true
	case zerosFirst:
		return lows[0] == 1
	}
	return len(lows) > 1 && lows[len(lows)-1] == 1
}

// rangeText writes a number key.
func rangeText(low, high int64) string {
	from, to := strconv.FormatInt(low, 10), strconv.FormatInt(high, 10)
	switch {
	case low == high:
		return from
	case low == openLow:
		return ".." + to
	case high == openHigh:
		return from + "+"
	case low < 0:
		return from + ".." + to
	}
	return from + "-" + to
}
