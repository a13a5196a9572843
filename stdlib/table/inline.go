package table

import (
	"slices"
	"strings"
)

// fewestInLine is how many things with commas between them are surely a list, and not a sentence or a row of headings.
const fewestInLine = 6

// addListsInLines adds the paragraphs that are lists with commas between their entries. It reports whether the text had any.
// Lines that each have many commas are more likely rows, so only a line by itself counts, or lines that end in a comma.
func (p *page) addListsInLines(paragraphs [][]textLine) (found bool) {
	var before []textLine
	for _, lines := range paragraphs {
		start := len(lines) - 1
		for start > 0 && strings.HasSuffix(lines[start-1].Text, ",") {
			start--
		}
		label, entries := entriesBetweenCommas(lines[start:])
		const mostTitleLines = 2
		if entries == nil || start > mostTitleLines || slices.ContainsFunc(lines[:start], hasComma) {
			before = lines
			continue
		}
		b := &block{kind: plainList, grid: grid{header: blankCells(1, entries[0].Pos), rows: asRows(entries)}}
		b.captions = append(p.captionsFrom(slices.Concat(before, lines[:start])), label...)
		p.add(b)
		before = nil
		found = true
	}
	return found
}

func hasComma(line textLine) bool { return strings.Contains(line.Text, ",") }

// entriesBetweenCommas returns the entries of a list such as "Dwarves: Ada, Bo, Cy", and its label if it has one.
// It returns no entries for other text.
func entriesBetweenCommas(lines []textLine) (label, entries []Cell) {
	const mostWords = 4
	for i, line := range lines {
		offset := 0
		if colon := strings.Index(line.Text, ":"); i == 0 && colon >= 0 && !strings.Contains(line.Text[:colon], ",") {
			offset = colon + len(line.Text[colon:]) - len(strings.TrimLeft(line.Text[colon:], ":*_"))
			label = []Cell{newCell(line.Text[:offset], line.Pos)}
		}
		for text := range strings.SplitSeq(strings.TrimSuffix(line.Text[offset:], "."), ",") {
			entry := newCell(text, line.Pos)
			entry.Pos.Offset += offset
			offset += len(text) + len(",")
			if len(strings.Fields(text)) > mostWords {
				return nil, nil
			}
			if !entry.isBlank() {
				entries = append(entries, entry)
			}
		}
	}
	if len(entries) < fewestInLine {
		return nil, nil
	}
	return label, entries
}
