package table

import (
	"strings"

	"github.com/cowl-lang/cowl/lang/diag"
)

// A Line is one Markdown row as it stands in a rule text, from its first `|` to the end of the line.
type Line struct {
	Text string
	Pos  diag.Pos
}

// ruleLine matches a |---|:-:| row, with the long dashes that a word processor makes of it.
var ruleLine = lazyRegexp(`^\|(?:[\s\p{Zs}]*:?[-–—]+:?[\s\p{Zs}]*(?:[|+]|$))+[\s\p{Zs}]*$`)

// FromMarkdown reads the rows of the table declared at at. Its error is a [diag.List] of every fault found.
func FromMarkdown(at diag.Pos, lines []Line) (*Table, error) {
	var f faults
	var header []Cell
	var rows [][]Cell
	for i, line := range lines {
		// Further down, a row of single dashes is an ordinary row.
		if (i == 1 || strings.Contains(line.Text, "--")) && ruleLine().MatchString(line.Text) {
			continue
		}
		cells := f.splitLine(line)
		switch {
		case header == nil && cells == nil:
			return nil, f.err()
		case header == nil:
			header = cells
		case cells != nil && allBlank(cells):
			// A blank row is only space, however many bars it has.
		case cells != nil && len(cells) != len(header):
			f.wrongWidth(cells[0], len(cells), len(header),
				`remove the extra cells, or write a bar inside a cell as \|; a comment cannot follow a row`)
			rows = append(rows, nil)
		default:
			rows = append(rows, cells)
		}
	}
	if header == nil {
		f.add(at, "this table has no rows").fix("write a row of headings, such as | 1d6 | result |, and the rows under it")
		return nil, f.err()
	}
	return f.build(grid{header: header, rows: rows})
}

// splitLine returns a line's cells, of which there is at least one, or nil if it reports a fault.
func (f *faults) splitLine(line Line) (cells []Cell) {
	text := strings.TrimRightFunc(line.Text, isPadding)
	at := func(offset int) diag.Pos { return diag.Pos{Source: line.Pos.Source, Offset: line.Pos.Offset + offset} }
	for start := len(text) - len(strings.TrimPrefix(text, "|")); start < len(text) || cells == nil; {
		length, closed := cellLength(text[start:])
		if !closed {
			f.add(at(start+length), "this { has no } to close it").
				fix(`close it and any quotes inside it, or write \{ for a plain brace`)
			return nil
		}
		cells = append(cells, newCell(strings.ReplaceAll(text[start:start+length], `\|`, "|"), at(start)))
		start += length + 1
	}
	return cells
}

// cellLength returns the offset of the bar or the end that closes a cell, or else that of a brace left open.
func cellLength(text string) (length int, closed bool) {
	var open []rune // braces, and the quotes inside them
	opened := 0
	escaped := false
	for i, r := range text {
		var inside rune
		if len(open) > 0 {
			inside = open[len(open)-1]
		}
		switch {
		case escaped || r == '\\':
			escaped = !escaped
		case r == '|' && inside == 0:
			return i, true
		case r == '{' && inside == 0:
			open = append(open, r)
			opened = i
		case closes(inside, r):
			open = open[:len(open)-1]
		case r == '{' || inside == '{' && strings.ContainsRune(`"“”„`, r):
			open = append(open, r)
		}
	}
	if len(open) > 0 {
		return opened, false
	}
	return len(text), true
}

func closes(opener, r rune) bool {
	switch opener {
	case 0:
		return false
	case '{':
		return r == '}'
	case '"':
		return r == '"'
	}
	return strings.ContainsRune(`"“”`, r)
}
