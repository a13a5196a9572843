package present

import (
	"unicode"

	"golang.org/x/text/width"
)

// Lengths that keep a narration easy to read, in the widths of Latin letters.
const (
	longestRun   = 92  // of steps that share a line
	longestValue = 200 // of one value, such as the faces of a great many dice
)

// shorten ends a text with an ellipsis where it is too long.
func shorten(text string) string {
	if textWidth(text) <= longestValue {
		return text
	}
	used := 0
	for i, r := range text {
		used += runeWidth(r)
		if used >= longestValue {
			return text[:i] + "…"
		}
	}
	return text
}

// joinIntoLines joins items with commas, starting a new line where one would grow too long.
func joinIntoLines(items []string) []string {
	var lines []string
	for _, item := range items {
		last := len(lines) - 1
		if last >= 0 && textWidth(lines[last]+item) < longestRun {
			lines[last] += ", " + item
		} else {
			lines = append(lines, item)
		}
	}
	return lines
}

func textWidth(text string) int {
	total := 0
	for _, r := range text {
		total += runeWidth(r)
	}
	return total
}

func runeWidth(r rune) int {
	if unicode.In(r, unicode.Mn, unicode.C) {
		return 0
	}
	if kind := width.LookupRune(r).Kind(); kind == width.EastAsianWide || kind == width.EastAsianFullwidth {
		return 2
	}
	return 1
}
