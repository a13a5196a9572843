package model

import "strings"

// Excerpt shortens rule text to one line, for quoting in a message.
func Excerpt(text string) string {
	const longest = 100
	if first, _, cut := strings.Cut(text, "\n"); cut {
		text = strings.TrimSpace(first) + " …"
	}
	if runes := []rune(text); len(runes) > longest {
		text = string(runes[:longest]) + "…"
	}
	return text
}
