package lang

import (
	"slices"
	"strings"

	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/limit"
)

const (
	indentStep = "  "
	pageWidth  = 120 // past which tables and comments are not padded to line up
)

// Format returns source in Cowl's one layout. It changes only the space between tokens, and the length of the dashes
// under a table's headings: line breaks, comments, names, texts, dice terms and Lua stay as they were written.
// If source does not parse, the error is a [diag.List].
func Format(source *diag.Source) (string, error) {
	items, faults := Parse(source, limit.Limits{})
	if len(faults) > 0 {
		return "", faults
	}
	tokens := allTokens(source)
	f := formatter{spacer: newSpacer(source.Text, items), open: []bracket{{isBlock: true}}}
	for rest := tokens; len(rest) > 0; {
		end := slices.IndexFunc(rest, func(t token) bool { return t.kind == newlineToken })
		if end < 0 {
			end = len(rest)
		}
		f.addLine(rest[:end])
		rest = rest[min(end+1, len(rest)):]
	}
	alignTables(f.lines)
	text := render(f.lines)
	if !slices.Equal(spellings(tokens), spellings(allTokens(&diag.Source{Text: text}))) {
		return "", diag.List{diag.New(source.At(0), diag.Internal,
			"Cowl cannot lay this out without changing what it says").WithFix("please report it, with the file")}
	}
	return text, nil
}

// allTokens returns the tokens of source ungrouped, with its comments and line breaks.
func allTokens(source *diag.Source) (tokens []token) {
	lex := newLexer(source, 0, len(source.Text), limit.Limits{}.OrDefaults().Nesting)
	for t := lex.next(); t.kind != endToken; t = lex.next() {
		tokens = append(tokens, *t)
	}
	return tokens
}

// spellings returns the tokens that a layout must leave exactly as they are.
func spellings(tokens []token) (texts []string) {
	for _, t := range tokens {
		if t.kind != newlineToken && t.kind != commentToken && t.kind != rowToken {
			texts = append(texts, t.text)
		}
	}
	return texts
}

// A line is one line of output, or several if it holds Lua.
type line struct {
	indent             int
	code, row, comment string
	commentIndent      int // of any comments on the lines just above
}

func (l line) hasCode() bool { return l.code != "" || l.row != "" }

// A bracket is an open (, [ or {. The whole file counts as a block that is always open.
type bracket struct {
	isBlock bool
	inside  int // the indent of what it holds
	header  int // in a block, the line on which its latest item, or that item's latest else, began
}

type formatter struct {
	*spacer
	lines []line
	open  []bracket
}

func (f *formatter) innermost() *bracket { return &f.open[len(f.open)-1] }

func (f *formatter) addLine(tokens []token) {
	var l line
	if last := len(tokens) - 1; last >= 0 && tokens[last].kind == commentToken {
		l.comment = strings.TrimRightFunc(tokens[last].text, isSpace)
		tokens = tokens[:last]
	}
	if len(tokens) > 0 {
		l.indent = f.indentOf(tokens[0])
		l.commentIndent = l.indent
		if tokens[0].closes() {
			l.commentIndent++
		}
	}
	f.lines = append(f.lines, l)
	current := &f.lines[len(f.lines)-1]
	var code strings.Builder
	for i, t := range tokens {
		spaced := f.next(t)
		if spaced && i > 0 {
			code.WriteByte(' ')
		}
		if t.kind == rowToken {
			current.row = strings.TrimRightFunc(t.text, isSpace)
		} else {
			code.WriteString(f.spelling(t))
		}
		f.trackBrackets(t, i == len(tokens)-1)
	}
	current.code = code.String()
}

func isSpace(r rune) bool { return r == ' ' || r == '\t' || r == '\r' }

func (f *formatter) spelling(t token) string {
	if t.kind == luaToken {
		return "lua {" + t.text + "}"
	}
	return f.text[t.start:t.end]
}

// indentOf returns the indent of a line that starts with first.
func (f *formatter) indentOf(first token) int {
	in := f.innermost()
	switch {
	case first.closes():
		return in.inside - 1
	case !in.isBlock, f.itemStarts[first.start], first.is(","), first.is(";"):
		return in.inside
	case first.isExactly(elseKeyword) && f.last.is("}"):
		return in.inside
	}
	return in.inside + 1
}

// trackBrackets updates the open brackets, given each token of the newest line.
func (f *formatter) trackBrackets(t token, endsLine bool) {
	in := f.innermost()
	number := len(f.lines) - 1
	indent := f.lines[number].indent
	if f.itemStarts[t.start] || t.isExactly(elseKeyword) && f.beforeLast.is("}") {
		in.header = number
	}
	switch {
	case t.is("{"):
		if endsLine && indent > in.inside {
			f.indentHeader(in.header + 1)
		}
		f.open = append(f.open, bracket{isBlock: true, inside: min(in.inside, indent) + 1, header: number})
	case t.opens():
		f.open = append(f.open, bracket{inside: indent + 1, header: number})
	case t.closes() && len(f.open) > 1:
		f.open = f.open[:len(f.open)-1]
	}
}

// indentHeader indents the later lines of a long header once more, so that they do not pass for its body.
func (f *formatter) indentHeader(from int) {
	for i := from; i < len(f.lines); i++ {
		f.lines[i].indent++
		f.lines[i].commentIndent++
	}
}

func render(lines []line) string {
	texts := make([]string, len(lines))
	commentIndent := 0
	for i, l := range slices.Backward(lines) {
		if l.hasCode() {
			texts[i] = strings.Repeat(indentStep, l.indent) + l.code + l.row
			commentIndent = l.commentIndent
		} else if l.comment != "" {
			texts[i] = strings.Repeat(indentStep, commentIndent) + l.comment
		}
	}
	appendComments(lines, texts)
	var out strings.Builder
	for i, text := range texts {
		if text == "" {
			continue
		}
		if out.Len() > 0 && texts[i-1] == "" {
			out.WriteByte('\n')
		}
		out.WriteString(text + "\n")
	}
	return out.String()
}

// appendComments puts each comment after its code. Those on neighbouring lines line up, where the page has room.
func appendComments(lines []line, texts []string) {
	const gap = 2
	endOf := func(i int) int { return displayWidth(texts[i][strings.LastIndexByte(texts[i], '\n')+1:]) }
	for first := 0; first < len(lines); first++ {
		column := 0
		end := first
		for ; end < len(lines) && lines[end].hasCode() && lines[end].comment != ""; end++ {
			column = max(column, endOf(end))
		}
		for ; first < end; first++ {
			padding := gap
			if column+gap+displayWidth(lines[first].comment) <= pageWidth {
				padding += column - endOf(first)
			}
			texts[first] += strings.Repeat(" ", padding) + lines[first].comment
		}
	}
}
