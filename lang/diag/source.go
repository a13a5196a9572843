package diag

import (
	"encoding/json"
	"fmt"
	"sort"
	"strings"
	"sync"
	"unicode/utf8"
)

// A Source is one text that rules were read from: UTF-8, with "\n" line endings.
type Source struct {
	Name string
	Text string

	once       sync.Once
	lineStarts []int
}

// At returns the position of a byte offset.
func (s *Source) At(offset int) Pos { return Pos{Source: s, Offset: offset} }

// AtLine returns the position of a line's first visible character. Lines count from 1.
func (s *Source) AtLine(line int) Pos {
	starts := s.lines()
	start := starts[min(max(line, 1), len(starts))-1]
	rest := s.Text[start:]
	return s.At(start + len(rest) - len(strings.TrimLeft(rest, " \t")))
}

func (s *Source) lines() []int {
	s.once.Do(func() {
		s.lineStarts = []int{0}
		for i := range len(s.Text) {
			if s.Text[i] == '\n' {
				s.lineStarts = append(s.lineStarts, i+1)
			}
		}
	})
	return s.lineStarts
}

// A Pos is a place in a Source. The zero Pos is nowhere.
type Pos struct {
	Source *Source
	Offset int // in bytes
}

// Known reports whether p is somewhere.
func (p Pos) Known() bool { return p.Source != nil }

// Line counts from 1, and is 0 for an unknown position.
func (p Pos) Line() int {
	if !p.Known() {
		return 0
	}
	return sort.SearchInts(p.Source.lines(), p.Offset+1)
}

// Column counts characters from 1, and is 0 for an unknown position.
func (p Pos) Column() int {
	if !p.Known() {
		return 0
	}
	before, _ := p.splitLine()
	return utf8.RuneCountInString(before) + 1
}

// FileLine returns "file:line".
func (p Pos) FileLine() string {
	if !p.Known() {
		return ""
	}
	return fmt.Sprintf("%s:%d", p.Source.Name, p.Line())
}

// String returns "file:line:column".
func (p Pos) String() string {
	if !p.Known() {
		return ""
	}
	return fmt.Sprintf("%s:%d", p.FileLine(), p.Column())
}

// MarshalJSON writes the file, line and column, or null for an unknown position.
func (p Pos) MarshalJSON() ([]byte, error) {
	if !p.Known() {
		return []byte("null"), nil
	}
	return json.Marshal(struct {
		File   string `json:"file"`
		Line   int    `json:"line"`
		Column int    `json:"column"`
	}{p.Source.Name, p.Line(), p.Column()})
}

// splitLine returns the text of p's line on either side of p.
func (p Pos) splitLine() (before, after string) {
	text := p.Source.Text
	offset := min(p.Offset, len(text))
	after, _, _ = strings.Cut(text[offset:], "\n")
	return text[p.Source.lines()[p.Line()-1]:offset], after
}
