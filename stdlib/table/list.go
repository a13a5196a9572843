package table

import (
	"slices"
	"strings"
)

// readLists adds the lists in a run of lines that has no heading or table in it.
func (p *page) readLists(run []textLine) {
	items := make([]item, len(run))
	for i, line := range run {
		items[i] = marked(line)
	}
	items = withLoneKeysJoined(items)
	if style := p.numberStyle(items); style != noMarker {
		p.addMarked(withoutPageNumbers(items), numberedList, style)
		return
	}
	bullets := 0
	for i, it := range items {
		if length := len(bulletMark().FindString(it.Text)); length > 0 {
			items[i] = item{textLine: it.textLine, marker: bullet, hasBullet: true, body: it.from(length)}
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
	if r.list != nil && it.hasBullet && !r.first.hasBullet && !isNext {
		return false // it belongs to a list inside the entry
	}
	return it.marker == style || r.kind == numberedList && it.hasNumber() && (isNext || style == bareNumber)
}

// startsList reports whether an entry is the first of another list.
func (r *listReader) startsList(it item) bool {
	hasProse := slices.ContainsFunc(r.between, func(l textLine) bool { return l.afterGap && l.indent <= r.last.indent })
	if r.kind == bulletedList {
		return hasProse
	}
	hasCounted := r.last.low != r.first.low
	isRestart := it.low <= r.first.low && (it.low == 1 || !follows(r.last.high, it.low))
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
		isRepeatedHeading := slices.ContainsFunc(r.list.captions, func(caption Cell) bool { return caption.Text == line.Text })
		if !isRepeatedHeading { // as at the top of a new page
			texts = append(texts, line.Text)
		}
	}
	*entry = newCell(strings.Join(texts, " "), entry.Pos)
	r.between = r.between[count:]
}

// endList gives the last entry the lines that stand right under it or are indented. The rest are notes.
func (r *listReader) endList(anotherFollows bool) {
	isNote := func(l textLine) bool {
		return (l.afterGap || anotherFollows) && l.indent <= r.last.indent
	}
	count := slices.IndexFunc(r.between, isNote)
	if count < 0 {
		count = len(r.between)
	}
	r.runOn(count)

	// Markdown counts for a writer who numbers every entry 1.
	isUncounted := r.first.low == 1 && len(r.list.rows) > 1 && r.list.everyRow(func(row []Cell) bool { return row[0].Text == r.first.key.Text })
	if r.kind == bulletedList || isUncounted {
		r.list.header = r.list.header[:1]
		for i, row := range r.list.rows {
			r.list.rows[i] = row[1:]
		}
	}
	if len(r.list.header) > 1 {
		r.list.rows = withRunInEntries(withLaterColumns(r.list.rows, r.last.high+1))
	}
	if !r.list.everyRow(func(row []Cell) bool { return row[len(row)-1].isBlank() }) {
		r.add(r.list)
	}
	r.list = nil
}
