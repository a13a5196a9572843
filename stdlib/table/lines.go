package table

import (
	"slices"
	"strings"

	"github.com/cowl-lang/cowl/lang/diag"
)

// A textLine is a line of a file that is not blank.
type textLine struct {
	Cell
	indent   int
	afterGap bool // a blank line comes before it
}

func linesOf(source *diag.Source) (lines []textLine) {
	offset := 0
	afterGap := false
	for raw := range strings.Lines(source.Text) {
		line := newLine(raw, source.At(offset))
		offset += len(raw)
		if line.isBlank() {
			afterGap = true
			continue
		}
		line.afterGap = afterGap
		lines = append(lines, line)
		afterGap = false
	}
	return lines
}

func newLine(raw string, pos diag.Pos) textLine {
	const tabWidth = 4
	padding := raw[:len(raw)-len(strings.TrimLeft(raw, " \t"))]
	return textLine{Cell: newCell(raw, pos), indent: len(padding) + (tabWidth-1)*strings.Count(padding, "\t")}
}

// from returns the rest of a line's text.
func (l textLine) from(offset int) Cell {
	return newCell(l.Text[offset:], diag.Pos{Source: l.Pos.Source, Offset: l.Pos.Offset + offset})
}

// Marks that open and close the parts of a page that are not its running text.
var (
	codeMarks    = [][2]string{{"```", "```"}, {"~~~", "~~~"}}
	commentMarks = [][2]string{{"<!--", "-->"}, {"%%", "%%"}}
)

// markdownLines returns a page's lines without front matter, the parts between some marks, and the marks of a quotation.
func markdownLines(source *diag.Source, hiddenMarks [][2]string) (shown []textLine) {
	lines := linesOf(source)
	if len(lines) > 0 && lines[0].Text == "---" {
		end := slices.IndexFunc(lines[1:], func(l textLine) bool { return l.Text == "---" })
		lines = lines[end+2:]
	}
	closer := ""
	for _, line := range lines {
		if quoted := strings.TrimLeft(line.Text, "> "); strings.HasPrefix(line.Text, ">") {
			line.Cell = line.from(len(line.Text) - len(quoted))
		}
		if strings.HasPrefix(line.Text, "<summary>") { // the title of a part that folds away
			line.Cell = newCell(htmlTag().ReplaceAllString(line.Text, ""), line.Pos)
		}
		rest := line.Text
		for _, marks := range hiddenMarks {
			if after, opens := strings.CutPrefix(line.Text, marks[0]); opens && closer == "" {
				closer, rest = marks[1], after
			}
		}
		if closer == "" && !line.isBlank() && !isLayout(line) {
			shown = append(shown, line)
		}
		if strings.Contains(rest, closer) {
			closer = ""
		}
	}
	return shown
}

// layoutLine matches a line that shows no text: the fence of a block of code, a picture, or a tag around a part of the page.
var layoutLine = lazyRegexp("(?i)^(?:(?:```|~~~).*|" + `!\[[^\]]*\]\([^)]*\)|(?:</?(?:div|details|br|hr|img)\b[^<>]*>\s*)+)$`)

func isLayout(line textLine) bool {
	return strings.Contains("`~!<", line.Text[:1]) && layoutLine().MatchString(line.Text)
}
