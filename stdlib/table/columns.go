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
			text, rest := splitAtKey(entry, at)
			shortened = append(shortened, text)
			later = append(later, rest)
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
		leadsOn := func(entry []Cell) bool { return follows(highOf(entry[0]), lowOf(rows[i+1][0])) }
		if entries := entriesIn(row, leadsOn); leadsOn(entries[len(entries)-1]) {
			all = append(all, entries...)
		} else {
			all = append(all, row)
		}
	}
	// No key follows the last line, so it needs other evidence: earlier lines were split, or it holds several keys.
	const mostByChance = 3
	if entries := entriesIn(rows[last], func([]Cell) bool { return false }); len(all) > last || len(entries) > mostByChance {
		return append(all, entries...)
	}
	return append(all, rows[last])
}

// entriesIn divides an entry at each number in its text that could be the next key, until it comes to the last entry.
func entriesIn(row []Cell, isLast func(entry []Cell) bool) (entries [][]Cell) {
	const mostEntries = 100
	for !isLast(row) && len(entries) < mostEntries {
		at, _ := findKey(row[1].Text, highOf(row[0])+1)
		if at == nil {
			break
		}
		text, rest := splitAtKey(row[1], at)
		entries = append(entries, []Cell{row[0], text})
		row = rest
	}
	return append(entries, row)
}

// splitAtKey returns the text before a match of laterNumber, and the key and the text that start there.
func splitAtKey(entry Cell, at []int) (before Cell, rest []Cell) {
	key, after := entry.Text[at[2]:at[3]], entry.Text[at[1]:]
	return newCell(entry.Text[:at[0]], entry.Pos), []Cell{newCell(key, entry.Pos), newCell(after, entry.Pos)}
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
