package table

import (
	"slices"
	"strings"
)

// fewestInLine is how many things on one line are surely a list, and not a sentence or a row of headings.
const fewestInLine = 6

// addListsInLines adds the paragraphs that are lists with a mark between their entries. It reports whether there were any.
// Lines that each have many such marks are more likely rows, so only a line by itself counts, or lines that end in a comma.
func (p *page) addListsInLines(paragraphs [][]textLine) bool {
	const mostTitleLines = 2
	var before []textLine
	var lists []*block
	for _, lines := range paragraphs {
		start := len(lines) - 1
		for start > 0 && strings.HasSuffix(lines[start-1].Text, ",") {
			start--
		}
		divider := dividerIn(lines[start])
		label, entries := entriesBetween(divider, lines[start:])
		hasDivider := func(line textLine) bool { return strings.Contains(line.Text, divider) }
		if entries == nil || start > mostTitleLines || slices.ContainsFunc(lines[:start], hasDivider) {
			before = lines
			continue
		}
		b := &block{kind: plainList, grid: grid{header: blankCells(1, entries[0].Pos), rows: asRows(entries)}}
		b.captions = append(p.captionsFrom(slices.Concat(before, lines[:start])), label...)
		p.add(b)
		before = nil
		lists = append(lists, b)
	}
	const mostProse = 2
	if len(paragraphs)-len(lists) > mostProse {
		for _, b := range lists {
			b.faults.warn(b.header[0].Pos, "this line is taken as the list, and the paragraphs around it are left out").
				fix("to read other lines, end the file's name with # and their numbers, like #lines 10-30")
		}
	}
	return lists != nil
}

// dividerIn returns the mark that most likely stands between a line's entries.
func dividerIn(line textLine) string {
	for _, mark := range []string{" • ", " · ", " | ", " / "} {
		if strings.Count(line.Text, mark) >= fewestInLine-1 {
			return mark
		}
	}
	return ","
}

// entriesBetween returns the entries of a list such as "Dwarves: Ada, Bo, Cy", and its label if it has one.
// It returns no entries for other text.
func entriesBetween(divider string, lines []textLine) (label, entries []Cell) {
	const mostWords = 4 // between commas, which sentences have too
	for i, line := range lines {
		offset := 0
		if colon := strings.Index(line.Text, ":"); i == 0 && colon >= 0 && !strings.Contains(line.Text[:colon], divider) {
			offset = len(line.Text) - len(strings.TrimLeft(line.Text[colon:], ":*_"))
			label = []Cell{newCell(line.Text[:offset], line.Pos)}
		}
		for text := range strings.SplitSeq(strings.TrimSuffix(line.Text[offset:], "."), divider) {
			if divider == "," && len(strings.Fields(text)) > mostWords {
				return nil, nil
			}
			entry := newCell(text, line.Pos)
			entry.Pos.Offset += offset
			offset += len(text) + len(divider)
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
