package table

import (
	"slices"
)

// A block is one table or list on a page. Its faults count only if it is the one that is wanted.
type block struct {
	grid
	kind    blockKind
	title   Cell
	outline []Cell // the titles of the sections that it lies in
	id      Cell   // the name under it, such as ^loot, by which a note-taking program links to it
	faults  faults
}

// A blockKind says how surely a block is meant as a table. A page's table is one of the surest kind that it has.
type blockKind uint8

const (
	noBlock blockKind = iota
	plainList
	bulletedList
	fewSections // which may be only the page's chapters
	numberedList
	manySections
	barredTable
)

// add adds a block to the page, or to the last block of its kind if it carries on that one's numbers.
func (p *page) add(b *block) {
	if b.kind != barredTable && len(b.rows) == 0 {
		return
	}
	b.origin = onPage
	b.raiseHeadings()
	b.prose = p.prose
	b.outline = p.outline()
	if len(p.title) > 0 {
		b.title = p.title[0]
	}
	for _, earlier := range slices.Backward(p.blocks) {
		if earlier.kind == b.kind && earlier.isContinuedBy(b) {
			earlier.rows = append(earlier.rows, b.rows...)
			earlier.faults.list = append(earlier.faults.list, b.faults.list...)
			earlier.faults.warnings = append(earlier.faults.warnings, b.faults.warnings...)
			return
		}
		if earlier.kind >= b.kind {
			break
		}
	}
	p.blocks = append(p.blocks, b)
}

func (b *block) isContinuedBy(next *block) bool {
	sameText := func(x, y Cell) bool { return x.Text == y.Text || y.isBlank() }
	if b.kind < numberedList || len(b.rows) == 0 || len(next.rows) == 0 || !slices.EqualFunc(b.header, next.header, sameText) {
		return false
	}
	last, first := b.rows[len(b.rows)-1], next.rows[0]
	if last == nil || first == nil || !keysRunOn([][]Cell{last, first}) {
		return false
	}
	return 0 < lowOf(last[0]) && lowOf(last[0]) < lowOf(first[0]) // a last key of 00 is 100
}

func lowOf(key Cell) int64 { return readSpans(withoutEmphasis(key.Text))[0].low }

func highOf(key Cell) int64 {
	spans := readSpans(withoutEmphasis(key.Text))
	return spans[len(spans)-1].high
}
