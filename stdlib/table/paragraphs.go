package table

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// longEntries returns the lines of each entry in a plain list whose entries take several lines, or nil for any other.
// parts are the same lines, divided where there is a blank one.
func longEntries(lines []textLine, parts [][]textLine) [][]textLine {
	const fewestEntries = 4
	isWrapped := areWrapped(lines)
	if len(parts) >= fewestEntries && (isWrapped || areShortParagraphs(parts)) {
		return parts
	}
	if !isWrapped {
		return nil
	}
	isTitle := func(i int) bool { return endsSentence(lines[i-1]) && !endsSentence(lines[i]) && isShort(lines[i]) }
	if entries := dividedWhere(lines, isTitle); len(entries) >= fewestEntries {
		return entries
	}
	return dividedWhere(lines, func(i int) bool { return endsSentence(lines[i-1]) })
}

// dividedWhere divides lines before each later one that starts a part.
func dividedWhere[Line any](lines []Line, startsPart func(i int) bool) (parts [][]Line) {
	start := 0
	for i := 1; i < len(lines); i++ {
		if startsPart(i) {
			parts = append(parts, lines[start:i])
			start = i
		}
	}
	return append(parts, lines[start:])
}

// areShortParagraphs reports whether parts are mostly a few lines of prose each, as a name over its description.
func areShortParagraphs(parts [][]textLine) bool {
	const mostLinesEach, fewestWordsEach = 3, 8
	lines := slices.Concat(parts...)
	words := len(strings.Fields(strings.Join(textsOf(lines), " ")))
	isMostlyLong := 2*len(lines) >= 3*len(parts)
	return isMostlyLong && len(lines) <= mostLinesEach*len(parts) && words >= fewestWordsEach*len(parts)
}

// areWrapped reports whether lines were broken at the margin of a page: many long ones stop in mid-sentence.
func areWrapped(lines []textLine) bool {
	var broken, sentences int
	for i, line := range lines[:len(lines)-1] {
		next, _ := utf8.DecodeRuneInString(lines[i+1].Text)
		if endsSentence(line) {
			sentences++
		} else if !isShort(line) && unicode.IsLower(next) {
			broken++
		}
	}
	const linesForEachBreak, linesForEachSentence = 4, 10
	return broken > 1 && broken*linesForEachBreak >= len(lines) && sentences*linesForEachSentence >= len(lines)
}

func isShort(line textLine) bool {
	const narrowestPage = 40
	return len(line.Text) < narrowestPage
}

func endsSentence(line textLine) bool {
	text := strings.TrimRight(line.Text, `)"'’”*_`)
	return strings.TrimRight(text, ".!?…") != text
}

func (p *page) addLongEntries(entries [][]textLine) {
	lines := make([]textLine, len(entries))
	for i, entry := range entries {
		lines[i] = entry[0]
		lines[i].Cell = newCell(strings.Join(textsOf(entry), " "), entry[0].Pos)
	}
	b := p.addPlain(lines)
	b.faults.warn(lines[0].Pos, "this list's entries seem to take several lines each, so it is read as %d entries", len(b.rows)).
		fix("number the entries, to leave no doubt where each starts")
}
