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
	hasBullet bool
	key, body Cell
	low, high int64
}

var (
	bulletMark = lazyRegexp(`^(?:[-*+•◦▪●–—]\s+(?:\[[ x]\] )?|[•◦▪●])`)
	// numberMark has groups for emphasis that opens, the key, emphasis that closes, and what sets the key off.
	numberMark = lazyRegexp(`^([*_]*)[(\[#]?(\d+(?:(?: ?[-–—] ?| to | bis |, ?)\d+)*?\+?)([*_]*)` +
		`(\\?[.:)\]]+[*_]*(?:\s+|\b|$)|\s*\t\s*|\s+[-–—=|:→]\s+|[-–—,;|]\s*|\s+)(\D|$)`)
	// numberBeforeDigits is for an entry that itself starts with a number, as in "3. 2d6 wolves" or "4-6 10 coins".
	numberBeforeDigits = lazyRegexp(`^([*_]*)[(\[#]?(\d+(?:(?: ?[-–—] ?| to | bis |, )\d+\b)*\+?)([*_]*)` +
		`(\\?[.:)\]]+[*_]*\s+|\s*\t\s*|\s+[-–—=|:→]\s+|\s+)(\d)`)
)

func marked(line textLine) item {
	it := item{textLine: line, body: line.Cell}
	start := len(bulletMark().FindString(line.Text))
	if start > 0 {
		it.marker = bullet
		it.hasBullet = true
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
	isLoose := strings.Trim(divider, " ,-–—") == "" && !strings.Contains(divider, " - ") && divider != ","
	if isLoose && !isClosed {
		it.marker = bareNumber
	}
	return it
}

func (it item) hasNumber() bool { return it.marker == number || it.marker == bareNumber }

// withLoneKeysJoined makes entries of the keys that stand on a line by themselves above their text,
// as in a table that was copied from a browser.
func withLoneKeysJoined(items []item) []item {
	var entries []item
	var keys [][]Cell
	var last item
	inTurn := 0
	for i := 0; i < len(items); i++ {
		entry := item{textLine: items[i].textLine}
		if low, high, isKey := readEnds(entry.Text); isKey && i+1 < len(items) && !isNumberKey(items[i+1].Text) {
			i++
			entry = item{textLine: entry.textLine, marker: number, key: entry.Cell, low: low, high: high, body: items[i].Cell}
			keys = append(keys, []Cell{entry.key})
			if follows(last.high, low) {
				inTurn++
			}
			last = entry
		}
		entries = append(entries, entry)
	}
	// Page numbers count up too, but with many lines between them.
	const fewestKeys, mostLinesEach = 3, 4
	hasOwnKey := func(it item) bool { return it.marker == number }
	if len(keys) < fewestKeys || len(entries) > mostLinesEach*len(keys) || count(items, hasOwnKey) > len(keys) {
		return items
	}
	if 2*inTurn > len(keys) || keysRunOn(keys) {
		return entries
	}
	return items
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
	return number, err == nil && it.marker == noMarker
}

// isEnough reports whether so many marked lines make a list of a run. In plain text, a few may be part of an entry.
func (p *page) isEnough(marked, lines int) bool {
	const mostLinesEach = 8
	return p.isMarkdown || marked*mostLinesEach >= lines
}

// numberStyle returns how a run of lines is numbered, or noMarker if it is not.
// Bare numbers must mostly count up, since entries often start with an amount.
func (p *page) numberStyle(items []item) marker {
	var plain, bare, inOrder, rising int
	var last item
	for _, it := range items {
		if !it.hasNumber() {
			continue
		}
		if last.hasNumber() && follows(last.high, it.low) {
			inOrder++
		}
		if it.low > last.low {
			rising++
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
	case all == 1 && last.low == 1 && len(withRunInEntries([][]Cell{{last.key, last.body}})) > 1:
		return bareNumber // the whole list is on one line
	case inOrder > 0 && rising == len(items):
		return bareNumber // so that a slip in the keys is reported, and the lines are not taken for equal entries
	}
	return noMarker
}
