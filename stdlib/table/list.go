package table

import (
	"slices"
	"strconv"
	"strings"
)

// A marker is how a line of a list starts.
type marker uint8

const (
	noMarker   marker = iota
	bareNumber        // "3 goblins", which may be an entry with no number
	bullet
	number // "3.", "3)", "3:" and the like
)

// An item is a line that may start an entry of a list.
type item struct {
	textLine
	marker    marker
	key, body Cell
	low, high int64
}

var (
	bulletMark = lazyRegexp(`^[-*+•◦▪–—]\s+(?:\[[ x]\] )?`)
	// numberMark has groups for emphasis that opens, the key, emphasis that closes, and what sets the key off.
	numberMark = lazyRegexp(`^([*_]*)[(\[#]?(\d+(?:(?: ?[-–—] ?| to |, ?)\d+)*?\+?)([*_]*)` +
		`(\\?[.:)\]]+[*_]*(?:\s+|\b)|\s*\t\s*|\s+[-–—=|]\s+|[-–—,;|]\s*|\s+)(\D|$)`)
	// numberBeforeDigits is for an entry that itself starts with a number, as in "3. 2d6 wolves" or "4-6 10 coins".
	numberBeforeDigits = lazyRegexp(`^([*_]*)[(\[#]?(\d+(?:(?: ?[-–—] ?| to |, )\d+\b)*\+?)([*_]*)` +
		`(\\?[.:)\]]+[*_]*\s+|\s*\t\s*|\s+[-–—=|]\s+|\s+)(\d)`)
)

func marked(line textLine) item {
	it := item{textLine: line, body: line.Cell}
	start := len(bulletMark().FindString(line.Text))
	if start > 0 {
		it.marker = bullet
		it.body = line.from(start)
	}
	text := line.Text[start:]
	at := numberBeforeDigits().FindStringSubmatchIndex(text)
	if at == nil {
		at = numberMark().FindStringSubmatchIndex(text)
	}
	if at == nil {
		return it
	}
	opening, key, closing, divider := text[at[2]:at[3]], text[at[4]:at[5]], text[at[6]:at[7]], text[at[8]:at[9]]
	spans := readSpans(key)
	if spans == nil {
		return it
	}
	it.key = newCell(key, line.from(start+at[4]).Pos)
	it.low, it.high = spans[0].low, spans[len(spans)-1].high
	it.body = line.from(start + at[9])
	isClosed := closing != "" || strings.ContainsAny(divider, "*_")
	if !isClosed {
		it.body = newCell(opening+it.body.Text, it.body.Pos) // the emphasis goes on into the entry
	}
	it.marker = number
	if isLoose := strings.Trim(divider, " ,-–—") == "" && !strings.Contains(divider, " - "); isLoose && !isClosed {
		it.marker = bareNumber
	}
	return it
}

func (it item) hasNumber() bool { return it.marker == number || it.marker == bareNumber }

// readLists adds the lists in a run of lines that has no heading or table in it.
func (p *page) readLists(run []textLine) {
	items := make([]item, len(run))
	for i, line := range run {
		items[i] = marked(line)
	}
	if style := p.numberStyle(items); style != noMarker {
		p.addMarked(withoutPageNumbers(items), numberedList, style)
		return
	}
	bullets := 0
	for i, line := range run {
		if length := len(bulletMark().FindString(line.Text)); length > 0 {
			items[i] = item{textLine: line, marker: bullet, body: line.from(length)}
			bullets++
		}
	}
	switch {
	case bullets > 0 && p.isEnough(bullets, len(run)):
		p.addMarked(items, bulletedList, bullet)
	case len(run) > 0:
		p.addPlainLists(run)
	}
}

// withoutPageNumbers drops the lines that hold only a number, if those count up as the pages of a copied book do.
// Otherwise each is the end of an entry that runs over two lines.
func withoutPageNumbers(items []item) []item {
	const fewestPages = 3
	var pages []int
	for _, it := range items {
		if page, isPage := it.loneNumber(); isPage {
			pages = append(pages, page)
		}
	}
	inTurn := 0
	for i := 1; i < len(pages); i++ {
		if pages[i] == pages[i-1]+1 {
			inTurn++
		}
	}
	if len(pages) < fewestPages || 2*inTurn < len(pages) || !slices.IsSorted(pages) {
		return items
	}
	return slices.DeleteFunc(items, func(it item) bool {
		_, isPage := it.loneNumber()
		return isPage
	})
}

func (it item) loneNumber() (number int, ok bool) {
	number, err := strconv.Atoi(it.Text)
	return number, err == nil
}

// isEnough reports whether so many marked lines make a list of a run. In plain text, a few may be part of an entry.
func (p *page) isEnough(marked, lines int) bool {
	const mostLinesEach = 8
	return p.isMarkdown || marked*mostLinesEach >= lines
}

// numberStyle returns how a run of lines is numbered, or noMarker if it is not.
// Bare numbers must mostly count up, since entries often start with an amount.
func (p *page) numberStyle(items []item) marker {
	var plain, bare, inOrder int
	var last item
	for _, it := range items {
		if !it.hasNumber() {
			continue
		}
		if last.hasNumber() && follows(last.high, it.low) {
			inOrder++
		}
		if it.marker == number {
			plain++
		} else {
			bare++
		}
		last = it
	}
	all := plain + bare
	switch {
	case plain >= bare && plain > 0 && (inOrder > 0 || 2*plain >= len(items)) && p.isEnough(plain, len(items)):
		return number
	case inOrder > 0 && 2*inOrder >= all && (all == len(items) || all >= 3 && p.isEnough(all, len(items))):
		return bareNumber
	}
	return noMarker
}

// A listReader gathers the entries of one list after another, with the lines that they run on to.
type listReader struct {
	*page
	kind    blockKind
	list    *block
	first   item
	last    item
	between []textLine // since the last entry's first line
}

func (p *page) addMarked(items []item, kind blockKind, style marker) {
	r := listReader{page: p, kind: kind}
	for _, it := range items {
		if !r.startsEntry(it, style) {
			r.between = append(r.between, it.textLine)
			continue
		}
		if r.list != nil && r.startsList(it) {
			r.endList(true)
		}
		if r.list == nil {
			r.list = &block{kind: kind, grid: grid{header: blankCells(2, it.Pos), captions: p.captionsFrom(r.between)}}
			r.first = it
		} else {
			r.runOn(len(r.between))
		}
		r.list.rows = append(r.list.rows, []Cell{it.key, it.body})
		r.last = it
		r.between = nil
	}
	if r.list != nil {
		r.endList(false)
	}
}

func (r *listReader) startsEntry(it item, style marker) bool {
	const nestedBy = 2
	isNext := r.list != nil && it.hasNumber() && follows(r.last.high, it.low)
	// Numbers that are set flush right move left as they grow, so only a deeper line can be nested.
	if r.list != nil && it.indent >= r.last.indent+nestedBy && (!isNext || len(r.between) > 0) {
		return false
	}
	return it.marker == style || r.kind == numberedList && it.hasNumber() && (isNext || style == bareNumber)
}

// startsList reports whether an entry is the first of another list.
func (r *listReader) startsList(it item) bool {
	hasProse := slices.ContainsFunc(r.between, func(l textLine) bool { return l.afterGap && l.indent <= r.last.indent })
	if r.kind == bulletedList {
		return hasProse
	}
	hasCounted := r.last.low > r.first.low
	isRestart := it.low <= r.first.low && !follows(r.last.high, it.low)
	return isRestart && (hasProse || hasCounted && (it.afterGap || len(r.between) > 0))
}

// runOn adds the first count of the lines after an entry to it.
func (r *listReader) runOn(count int) {
	if count == 0 {
		return
	}
	entry := &r.list.rows[len(r.list.rows)-1][1]
	texts := []string{entry.Text}
	for _, line := range r.between[:count] {
		texts = append(texts, line.Text)
	}
	*entry = newCell(strings.Join(texts, " "), entry.Pos)
	r.between = r.between[count:]
}

// endList gives the last entry the lines that stand right under it or are indented. The rest are notes.
func (r *listReader) endList(anotherFollows bool) {
	isNote := func(l textLine) bool {
		return (l.afterGap || anotherFollows) && l.indent <= r.last.indent || isBlockID(l)
	}
	count := slices.IndexFunc(r.between, isNote)
	if count < 0 {
		count = len(r.between)
	}
	r.runOn(count)

	// Markdown counts for a writer who numbers every entry 1.
	isUncounted := r.first.low == 1 && r.list.everyRow(func(row []Cell) bool { return row[0].Text == r.first.key.Text })
	if r.kind == bulletedList || isUncounted {
		r.list.header = r.list.header[:1]
		for i, row := range r.list.rows {
			r.list.rows[i] = row[1:]
		}
	}
	if len(r.list.header) > 1 {
		r.list.rows = withLaterColumns(r.list.rows, r.last.high+1)
	}
	r.add(r.list)
	r.list = nil
}

// isBlockID reports whether a line is the name that a note-taking program gives to the list above it.
func isBlockID(l textLine) bool {
	return strings.HasPrefix(l.Text, "^") && !strings.Contains(l.Text, " ")
}

// laterNumber matches what may be a key in the middle of a line.
var laterNumber = lazyRegexp(`\s(\d+(?:[-–]\d+)?)[.):]?\s`)

// withLaterColumns splits the lines of a list that is printed in columns, where each line holds an entry of each.
// next is the key that would start the second column. Only the last line may lack an entry.
func withLaterColumns(rows [][]Cell, next int64) [][]Cell {
	const mostColumns = 10
	column := rows
	for range mostColumns {
		var later [][]Cell
		var shortened []Cell
		for _, row := range column {
			entry := row[1]
			at, high := findKey(entry.Text, next)
			if at == nil {
				break
			}
			shortened = append(shortened, newCell(entry.Text[:at[0]], entry.Pos))
			later = append(later, []Cell{newCell(entry.Text[at[2]:at[3]], entry.Pos), newCell(entry.Text[at[1]:], entry.Pos)})
			next = high + 1
		}
		if len(later) < max(2, len(column)-1) {
			break
		}
		for i, entry := range shortened {
			column[i][1] = entry
		}
		rows = append(rows, later...)
		column = later
	}
	return rows
}

// findKey returns where laterNumber matches a key that starts at low, and where that key ends.
func findKey(text string, low int64) (at []int, high int64) {
	for _, at := range laterNumber().FindAllStringSubmatchIndex(text, -1) {
		if spans := readSpans(text[at[2]:at[3]]); spans != nil && follows(low-1, spans[0].low) {
			return at, spans[0].high
		}
	}
	return nil, 0
}
