package table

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

// withRunInEntries splits the entries that have lost the line break before the next, as in text copied from a PDF.
// The sign of it is that a text holds just the keys that the list skips after it.
func withRunInEntries(rows [][]Cell) [][]Cell {
	var all [][]Cell
	last := len(rows) - 1
	for i, row := range rows[:last] {
		leadsOn := func(key Cell) bool { return follows(highOf(key), lowOf(rows[i+1][0])) }
		if entries := entriesIn(row, leadsOn); leadsOn(entries[len(entries)-1][0]) {
			all = append(all, entries...)
		} else {
			all = append(all, row)
		}
	}
	// No key follows the last line, so it needs other evidence: earlier lines were split, or it holds several keys.
	const mostByChance = 3
	if entries := entriesIn(rows[last], func(Cell) bool { return false }); len(all) > last || len(entries) > mostByChance {
		return append(all, entries...)
	}
	return append(all, rows[last])
}

// entriesIn divides an entry at each number in its text that could be the next key, until it comes to the last key.
func entriesIn(row []Cell, isLast func(key Cell) bool) (entries [][]Cell) {
	text, pos := row[1].Text, row[1].Pos
	key := row[0]
	start := 0
	for _, at := range laterNumber().FindAllStringSubmatchIndex(text, -1) {
		if isLast(key) {
			break
		}
		next := newCell(text[at[2]:at[3]], pos)
		if next.holdsNumbers() && follows(highOf(key), lowOf(next)) {
			entries = append(entries, []Cell{key, newCell(text[start:at[0]], pos)})
			key, start = next, at[1]
		}
	}
	return append(entries, []Cell{key, newCell(text[start:], pos)})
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
