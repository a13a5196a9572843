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

	guessedLine int // the first that Decode read as Windows-1252, or 0

	once       sync.Once
	lineStarts []int

	marksOnce sync.Once
	marks     []int // the offset of every markEvery-th character
}

// markEvery spaces the marks. A column is counted from the nearest mark, so many faults on one long line stay cheap.
const markEvery = 256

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

// charactersBefore counts the characters from the start of the text to an offset.
func (s *Source) charactersBefore(offset int) int {
	s.marksOnce.Do(func() {
		s.marks = []int{0}
		count := 0
		for start := range s.Text {
			if count > 0 && count%markEvery == 0 {
				s.marks = append(s.marks, start)
			}
			count++
		}
	})
	mark := sort.SearchInts(s.marks, offset+1) - 1
	return mark*markEvery + utf8.RuneCountInString(s.Text[s.marks[mark]:offset])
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
	start, offset := p.inLine()
	return p.Source.charactersBefore(offset) - p.Source.charactersBefore(start) + 1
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

// inLine returns the offset at which p's line starts, and p's own, kept inside the text.
func (p Pos) inLine() (start, offset int) {
	return p.Source.lines()[p.Line()-1], min(p.Offset, len(p.Source.Text))
}

// around returns the text of p's line on either side of p, up to reach bytes each way.
func (p Pos) around(reach int) (before, after string) {
	text := p.Source.Text
	start, offset := p.inLine()
	before = text[max(start, offset-reach):offset]
	after, _, _ = strings.Cut(text[offset:min(offset+reach, len(text))], "\n")
	return before, after
}
