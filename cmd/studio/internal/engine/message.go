package engine

import (
	"strings"

	"github.com/mattn/go-runewidth"

	"github.com/cowl-lang/cowl/cmd/internal/assist"
	"github.com/cowl-lang/cowl/cmd/internal/report"
	"github.com/cowl-lang/cowl/lang/diag"
)

// A location is a place in the rules, or in what was typed.
type location struct {
	File     string
	Line     int
	From, To int  // of the word there
	IsOwn    bool // it is in one of the user's files
	// Before, Word and After are its line, in three parts.
	Before, Word, After string
}

// A message is an error or a warning.
type message struct {
	Warning   bool
	Text, Fix string
	Place     *location
	Notes     []note
	Edits     []replacement
}

type note struct {
	Spans []span
	Place *location
}

// A replacement is a one-click fix, for the text Old at From.
type replacement struct {
	Title    string
	From     int
	Old, New string
}

// holds reports whether a place is in one of the user's files.
func (p project) holds(pos diag.Pos) bool {
	if !pos.Known() {
		return false
	}
	_, found := p.Files[pos.Source.Name]
	return found
}

// locate returns nil for a place that is not known.
func (p project) locate(pos diag.Pos) *location {
	const mostShown = 80 // characters on each side of the word
	if !pos.Known() {
		return nil
	}
	text := pos.Source.Text
	start := min(pos.Offset, len(text))
	word := assist.FirstToken(text[start:])
	before := text[strings.LastIndexByte(text[:start], '\n')+1 : start]
	after, _, _ := strings.Cut(text[start+len(word):], "\n")
	from := pageOffset(text, start)
	return &location{
		File: pos.Source.Name, Line: pos.Line(), From: from, To: from + pageOffset(word, len(word)), IsOwn: p.holds(pos),
		Before: report.Printable(lastOf(strings.TrimLeft(before, " \t"), mostShown)),
		Word:   report.Printable(word),
		After:  report.Printable(runewidth.Truncate(after, mostShown, "…")),
	}
}

func lastOf(text string, most int) string {
	runes := []rune(text)
	if len(runes) <= most {
		return text
	}
	return "…" + string(runes[len(runes)-most:])
}

// messageOf places a fault in built-in rules at the user's own part in it, if it names one.
func (p project) messageOf(fault *diag.Diagnostic) message {
	m := message{Warning: fault.Warning, Text: report.Printable(fault.Message), Fix: report.Printable(fault.Fix)}
	pos := fault.Pos
	for _, related := range fault.Related {
		if !p.holds(pos) && p.holds(related.Pos) {
			pos = related.Pos
		}
		m.Notes = append(m.Notes, note{[]span{{Text: report.Printable(related.Message)}}, p.locate(related.Pos)})
	}
	m.Place = p.locate(pos)
	if pos == fault.Pos && p.holds(pos) {
		text := pos.Source.Text
		for _, fix := range assist.Fixes(fault) {
			m.Edits = append(m.Edits, replacement{fix.Title(text), pageOffset(text, fix.Start), text[fix.Start:fix.End], fix.Text})
		}
	}
	return m
}
