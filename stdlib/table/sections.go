package table

import (
	"slices"
	"strings"
)

// addNumberedSections adds the lists whose entries are sections, each under a heading such as "3. The drowned bell".
func (p *page) addNumberedSections() {
	const fewestEntries = 4
	for start := 0; start < len(p.sections); {
		rows, used := numberedEntries(p.sections[start:])
		if len(rows) < fewestEntries {
			start++
			continue
		}
		first := p.sections[start]
		b := &block{kind: fewSections, outline: first.above, grid: grid{header: blankCells(2, first.title.Pos), rows: rows, origin: onPage, prose: first.before}}
		if len(rows) >= longTable {
			b.kind = manySections
		}
		if len(first.above) > 0 {
			b.title = first.above[len(first.above)-1]
			b.captions = []Cell{b.title}
		}
		p.blocks = append(p.blocks, b)
		start += used
	}
}

// numberedEntries returns a row for each of the first sections while their numbers count on, and how many sections that takes.
// A row's text is the rest of its heading, and everything under that.
func numberedEntries(sections []section) (rows [][]Cell, used int) {
	level := sections[0].level
	var last item
	for used < len(sections) && sections[used].level == level {
		heading := marked(textLine{Cell: sections[used].title})
		if !heading.hasNumber() || rows != nil && !follows(last.high, heading.low) {
			break
		}
		inner := sections[used+1:]
		if end := slices.IndexFunc(inner, func(s section) bool { return s.level <= level }); end >= 0 {
			inner = inner[:end]
		}
		texts := append([]string{heading.body.Text}, textsOf(sections[used].lines)...)
		for _, s := range inner {
			texts = append(append(texts, s.title.Text), textsOf(s.lines)...)
		}
		rows = append(rows, []Cell{heading.key, newCell(strings.Join(texts, "\n"), heading.body.Pos)})
		last = heading
		used += 1 + len(inner)
	}
	return rows, used
}

func textsOf(lines []textLine) []string {
	texts := make([]string, len(lines))
	for i, line := range lines {
		texts[i] = line.Text
	}
	return texts
}
