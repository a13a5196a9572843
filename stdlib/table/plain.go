package table

import (
	"slices"
	"strings"
	"unicode"

	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/value"
)

// Nothing marks the entries of a plain list, so nothing says for sure whether its first line is one.

// addPlainLists adds lines as one list, or as several if each part between blank lines has a title.
func (p *page) addPlainLists(lines []textLine) {
	lines = withoutComments(lines)
	if len(lines) == 0 {
		return
	}
	parts := dividedWhere(lines, func(i int) bool { return lines[i].afterGap })
	if p.addListsInLines(parts) {
		return
	}
	if entries := longEntries(lines, parts); entries != nil {
		p.addLongEntries(entries)
		return
	}
	if len(parts) < 2 || slices.ContainsFunc(parts, lacksTitle) {
		p.addPlain(lines)
		return
	}
	pageTitle := p.title
	for _, part := range parts {
		p.title = []Cell{part[0].Cell}
		b := &block{kind: plainList, grid: grid{header: blankCells(1, part[0].Pos), captions: p.captionsFrom(nil)}}
		for _, line := range part[1:] {
			b.rows = append(b.rows, []Cell{line.Cell})
		}
		p.add(b)
	}
	p.title = pageTitle
}

// lacksTitle reports whether a part is anything but a few words over longer entries.
func lacksTitle(part []textLine) bool {
	const fewestEntries = 3
	entries := part[1:]
	return len(entries) < fewestEntries || !mayBeHeading(part[0]) || slices.ContainsFunc(entries, mayBeHeading)
}

// addPlain adds a list that has an entry on each line.
func (p *page) addPlain(lines []textLine) *block {
	b := &block{kind: plainList, grid: grid{header: blankCells(1, lines[0].Pos)}}
	titles := p.titlesOver(lines, b)
	b.captions = p.captionsFrom(lines[:titles])
	groups := 1
	for i, line := range lines[titles:] {
		b.rows = append(b.rows, []Cell{line.Cell})
		isLong := titles+i+1 < len(lines) && !lines[titles+i+1].afterGap
		if i > 0 && line.afterGap && isLong {
			groups++
		}
	}
	if groups > 2 {
		b.faults.warn(lines[titles].Pos, "blank lines divide this list into parts, and each line of every part is taken as an entry").
			fix("if that is meant, remove the blank lines; if not, number the entries, or end each part's title with a colon")
	}
	p.add(b)
	return b
}

var (
	// comment matches "// note", "#note" and "#!note", but not "#1 fan".
	comment = lazyRegexp(`^(?://|#!|#+\pL)`)
	colour  = lazyRegexp(`^#[[:xdigit:]]{6}\b`)
)

func isComment(l textLine) bool {
	return strings.Contains("#/", l.Text[:1]) && comment().MatchString(l.Text) && !colour().MatchString(l.Text)
}

// withoutComments drops a list's comments, unless they are so many that they must be its entries, as hashtags would be.
func withoutComments(lines []textLine) []textLine {
	entries := slices.DeleteFunc(slices.Clone(lines), isComment)
	if 2*len(entries) <= len(lines) {
		return lines
	}
	return entries
}

// directive matches a line such as ".. note::".
var directive = lazyRegexp(`(?m)^[ \t]*\.\. [\w-]+::`)

// checkNotMarkup reports a page of reStructuredText, whose every line would pass for an entry of a plain list.
func (p *page) checkNotMarkup() error {
	var f faults
	if at := directive().FindStringIndex(p.source.Text); at != nil {
		f.add(p.source.At(at[0]), "%s is written in reStructuredText, so its lines are not a list of entries", p.source.Name).
			fix("write the rows as a numbered list, or as a table with bars")
	}
	return f.err()
}

// titlesOver returns how many of a plain list's first lines are not entries. It warns the block of a guess.
func (p *page) titlesOver(lines []textLine, b *block) int {
	if len(lines) < 3 {
		return 0
	}
	first, rest := lines[0], lines[1:]
	isAfterGap := func(l textLine) bool { return l.afterGap }
	setOff := slices.IndexFunc(rest, isAfterGap) + 1 // how many lines stand before the first blank one
	const fewestUnderTwoTitles = 5
	isSetOff := count(rest, isAfterGap) == 1 && (setOff == 1 || setOff == 2 && len(lines)-setOff >= fewestUnderTwoTitles)
	switch {
	case p.isTitle(first, rest) && (!isSetOff || setOff == 1):
		return 1
	case isSetOff:
		if !isRound(len(lines) - setOff) {
			title := lines[setOff-1]
			b.faults.warn(title.Pos, "%s is taken as the list's title, since a blank line follows it", title.shown()).
				fix("end it with a colon if it is one, or remove the blank line if it is an entry")
		}
		return setOff + p.titlesOver(lines[setOff:], b)
	case towersOver(first, rest):
		b.faults.warn(first.Pos, "%s is taken as the list's title, since it is so much longer than the entries", first.shown()).
			fix("end it with a colon if it is one, or move it down the list if it is an entry")
		return 1
	case !p.isSheet || len(p.title) > 0 || !mayBeHeading(first):
		return 0
	case isRound(len(rest)) || standsOut(first, rest) || p.isInFileName(first):
		return 1
	case !isRound(len(lines)) && !isInOrder(lines):
		b.faults.warn(first.Pos, "%s is taken as an entry, since nothing shows that it is the column's heading", first.shown()).
			fix("end it with a colon if it is one, or put a heading above it if it is an entry")
	}
	return 0
}

// towersOver reports whether a first line is a sentence above a long list of names.
func towersOver(first textLine, rest []textLine) bool {
	const fewestWords = 7
	return len(strings.Fields(first.Text)) >= fewestWords && len(rest) >= longTable && count(rest, mayBeHeading) == len(rest)
}

// isInFileName reports whether a line is among the words of its file's name, as "Omen" is in dark_omens.csv.
func (p *page) isInFileName(line textLine) bool {
	const fewestLetters = 3
	name := strings.TrimSuffix(value.Fold(line.Text), "s")
	return len(name) >= fewestLetters && strings.Contains(value.Fold(fileTitle(p.source).Text), name)
}

var headingWords = strings.Fields(
	"name names item items result results entry entries description desc text value values table list title effect outcome")

// isTitle reports whether a first line is a usual heading, the file's name, a few words over sentences,
// or a number or die that counts the other lines.
func (p *page) isTitle(first textLine, rest []textLine) bool {
	name := value.Fold(first.Text)
	if slices.Contains(headingWords, name) || name == value.Fold(fileTitle(p.source).Text) && len(name) > 1 {
		return true
	}
	isPhrase := func(l textLine) bool { return !strings.ContainsAny(l.Text[len(l.Text)-1:], `.!?"`) }
	if mayBeHeading(first) && isPhrase(first) && len(rest) > 2 && !slices.ContainsFunc(rest, isPhrase) {
		return true
	}
	isNumber := func(l textLine) bool { return l.Value.Kind() == value.KindNumber }
	if first.Value == value.Int(int64(len(rest))) && !slices.ContainsFunc(rest, isNumber) {
		return true
	}
	startsWithDice := func(l textLine) bool { return len(mentionsIn(strings.Fields(l.Text)[0])) > 0 }
	if startsWithDice(first) && slices.ContainsFunc(rest, startsWithDice) {
		return false // it is an amount, as in the other entries
	}
	return slices.ContainsFunc(mentionsIn(first.Text), func(m mention) bool {
		low, high := m.bounds()
		return high-low+1 == float64(len(rest))
	})
}

// isRound reports whether count is a length that a long list is written to have, and is unlikely to have by chance.
func isRound(count int) bool { return count == 20 || count == 30 || count == 36 || count%50 == 0 }

func mayBeHeading(line textLine) bool {
	const mostWords = 3
	return len(strings.Fields(line.Text)) <= mostWords && !strings.HasSuffix(line.Text, ".") && line.Value.Kind() != value.KindNumber
}

// isInOrder reports whether a list is in alphabetical order, and too long to be so by chance.
func isInOrder(lines []textLine) bool {
	const enough = 12
	byName := func(a, b textLine) int { return strings.Compare(value.Fold(a.Text), value.Fold(b.Text)) }
	return len(lines) >= enough && slices.IsSortedFunc(lines[:enough], byName)
}

// standsOut reports whether a first line differs from all the rest: in starting with a capital or not, in being all capitals,
// in being a few words over longer entries, or in breaking their alphabetical order.
func standsOut(first textLine, rest []textLine) bool {
	isCapital := func(l textLine) bool { return unicode.IsUpper([]rune(l.Text)[0]) }
	isNotCapital := func(l textLine) bool { return !isCapital(l) }
	isShouted := func(l textLine) bool { return isCapital(l) && l.Text == strings.ToUpper(l.Text) }
	for _, has := range []func(textLine) bool{isCapital, isNotCapital, isShouted, mayBeHeading} {
		if has(first) && !slices.ContainsFunc(rest, has) {
			return true
		}
	}
	return isInOrder(rest) && value.Fold(first.Text) > value.Fold(rest[0].Text)
}

// isOneColumn reports whether most rows of a spreadsheet have one cell. The others then hold the separator as text.
func isOneColumn(records []record) bool {
	wide := count(records, func(r record) bool { return r.count(field.filled) > 1 })
	return len(records) > 0 && 2*wide < len(records)
}

// fromColumn reads a spreadsheet of one column as a list.
func fromColumn(source *diag.Source, records []record, separator byte, part string) (*Table, error) {
	var f faults
	lines := make([]textLine, len(records))
	for i, r := range records {
		first := r.key()
		f.checkSpoiled(first, isDate(first.Text, false))
		lines[i] = textLine{Cell: first.Cell, afterGap: r.afterGap}
		if r.count(field.filled) > 1 {
			whole, _, _ := strings.Cut(source.Text[first.Pos.Offset:], "\n")
			lines[i].Cell = newCell(strings.TrimRight(whole, string(separator)), first.Pos)
		}
	}
	if err := f.err(); err != nil {
		return nil, err
	}
	p := page{source: source, isSheet: true}
	p.read(lines)
	return p.table(part)
}
