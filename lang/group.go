package lang

import (
	"slices"
	"strings"

	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/limit"
)

var closerOf = map[string]string{"(": ")", "[": "]", "{": "}"}

// A grouper folds each { … } into one token, drops comments and the line breaks inside ( ) and [ ],
// and turns a bracket with no partner into a badToken.
type grouper struct {
	source *diag.Source
	// byIndent is set once the brackets are known not to match. A bracket is then given up on where the text returns
	// to its line's margin, which blames the right one and saves the rest of the file.
	byIndent bool

	*scratch
	open    []opener
	margin  int
	unequal bool
	faults  int
}

// scratch is the room for one file's tokens. No tree keeps them, so it serves for the next file too.
type scratch struct {
	out    []token
	folded []token // what is inside the latest blocks
}

const mostKeptTokens = 1 << 12

// keep returns a copy of a block's tokens.
func (s *scratch) keep(tokens []token) []token {
	if len(tokens) > cap(s.folded)-len(s.folded) {
		s.folded = make([]token, 0, max(len(tokens), min(4*cap(s.folded), mostKeptTokens)))
	}
	start := len(s.folded)
	s.folded = append(s.folded, tokens...)
	return slices.Clip(s.folded[start:])
}

func (s *scratch) clear() {
	clear(s.out[:cap(s.out)])
	clear(s.folded)
	s.out, s.folded = s.out[:0], s.folded[:0]
}

type opener struct{ index, margin int }

// group returns the grouped tokens of source, or an error if they are too many or nest too deeply.
func group(source *diag.Source, limits limit.Limits, room *scratch) ([]token, *diag.Diagnostic) {
	g := grouper{source: source, scratch: room}
	fault := g.run(limits)
	if fault == nil && g.unequal {
		room.clear()
		g = grouper{source: source, scratch: room, byIndent: true}
		fault = g.run(limits)
	}
	return g.out, fault
}

// tokensPerItem is room enough for a file that is one longest list.
const tokensPerItem = 3

func (g *grouper) run(limits limit.Limits) *diag.Diagnostic {
	lex := newLexer(g.source, 0, len(g.source.Text), limits.Nesting)
	lineStart, count := 0, 0
	for t := lex.next(); t.kind != endToken && g.faults <= 100*mostFaults; t = lex.next() {
		if count += t.size(); count/tokensPerItem > limits.Items {
			return diag.From(limit.Exceeded(tokensPerItem*limits.Items, "words and signs in one file").WithFix("split it up"), g.source.At(t.start))
		}
		if t.kind == badToken {
			g.faults++
		}
		switch {
		case t.kind == commentToken:
			continue
		case t.kind == newlineToken:
			lineStart = t.end
			g.endLine(t)
			continue
		case lineStart >= 0:
			g.startLine(t, t.start-lineStart)
			lineStart = -1
		}
		if t.closes() {
			g.close(t)
			continue
		}
		if t.opens() {
			if len(g.open) >= limits.Nesting {
				return diag.From(tooDeep(limits.Nesting), g.source.At(t.start))
			}
			g.open = append(g.open, opener{len(g.out), g.margin})
		}
		g.out = append(g.out, *t)
	}
	for len(g.open) > 0 {
		g.abandon()
	}
	return nil
}

var noToken token

func (g *grouper) innermost() *token {
	if len(g.open) == 0 {
		return &noToken
	}
	return &g.out[g.open[len(g.open)-1].index]
}

func (g *grouper) endLine(t *token) {
	inBrackets := g.innermost().is("(") || g.innermost().is("[")
	if !inBrackets && len(g.out) > 0 && g.out[len(g.out)-1].kind != newlineToken {
		g.out = append(g.out, *t)
	}
}

func (g *grouper) startLine(first *token, margin int) {
	g.margin = margin
	for g.byIndent && len(g.open) > 0 {
		opened := g.open[len(g.open)-1].margin
		if margin > opened || margin == opened && (first.closes() || first.kind == rowToken) {
			return
		}
		g.abandon()
		g.endLine(&token{kind: newlineToken, start: first.start, end: first.start})
	}
}

func (g *grouper) close(t *token) {
	for t.is("}") && len(g.open) > 0 && !g.innermost().is("{") {
		g.abandon()
	}
	if closerOf[g.innermost().text] != t.text {
		g.unequal = true
		g.out = append(g.out, g.fault(t, syntaxError("this %s closes nothing", t.text).WithFix("take it out, or add its opening partner")))
		return
	}
	index := g.pop()
	if t.is("}") {
		g.fold(index, t.end)
	} else {
		g.out = append(g.out, *t)
	}
}

func (g *grouper) pop() (index int) {
	last := len(g.open) - 1
	index, g.open = g.open[last].index, g.open[:last]
	return index
}

func (g *grouper) fold(index, end int) {
	block := token{kind: blockToken, text: "{", start: g.out[index].start, end: end, contents: &contents{inner: g.keep(g.out[index+1:])}}
	g.out = append(g.out[:index], block)
}

// abandon gives up on the innermost open bracket. A block keeps what it holds, so that its own faults are found too.
func (g *grouper) abandon() {
	g.unequal = true
	index := g.pop()
	t := &g.out[index]
	bad := g.fault(t, syntaxError("this %s is never closed", t.text).WithFix("add the missing %s", closerOf[t.text]))
	if !t.is("{") {
		g.out[index] = bad
		return
	}
	g.out = append(g.out, token{kind: newlineToken}, bad)
	g.fold(index, g.out[len(g.out)-3].end)
}

func (g *grouper) fault(t *token, fault *diag.Diagnostic) token {
	g.faults++
	return badTokenAt(g.source, t.start, t.end, fault)
}

// cutItem returns the tokens of the first item, less its line breaks, and the tokens after it.
func cutItem(tokens []token) (item, rest []token) {
	depth, broken := 0, false
	listsNames := tokens[0].keyword.info().listsNames && len(tokens) > 1 && tokens[1].kind == wordToken
	end := 0
scan:
	for ; end < len(tokens); end++ {
		switch t := &tokens[end]; {
		case t.kind == wordToken:
		case t.kind == newlineToken:
			if end == 0 || !goesOn(tokens, end, listsNames) {
				break scan
			}
			broken = true
		case t.opens():
			depth++
		case t.closes():
			depth--
		case t.kind == badToken && t.fault.Code == diag.Syntax:
			depth++ // the commas after a faulty bracket are not known to end anything
		case depth <= 0 && (t.is(";") || t.is(",") && !listsNames):
			break scan
		case !t.is(","):
			listsNames = false
		}
	}
	item, rest = tokens[:end], tokens[min(end+1, len(tokens)):]
	if broken {
		whole := make([]token, 0, len(item))
		for _, t := range item {
			if t.kind != newlineToken {
				whole = append(whole, t)
			}
		}
		item = whole
	}
	return item, rest
}

// goesOn reports whether the item that starts tokens continues past the line break at index i.
func goesOn(tokens []token, i int, listsNames bool) bool {
	if i+1 == len(tokens) || tokens[0].keyword == dropKeyword && i > 1 && tokens[1].kind == wordToken {
		return false
	}
	return tokens[i-1].joins(joinsNextLine) || tokens[i+1].joins(joinsPreviousLine) || listsNames && tokens[i-1].is(",")
}

// Unfinished reports whether text stops in the middle of an item, so that a prompt should ask for more.
func Unfinished(text string) bool {
	const anyNesting = 1 << 10
	lex := newLexer(&diag.Source{Text: text}, 0, len(text), anyNesting)
	depth, dropping := 0, false
	var last token
	for t := lex.next(); t.kind != endToken; t = lex.next() {
		switch {
		case t.kind == commentToken || t.kind == newlineToken:
			continue
		case t.kind == badToken && text[t.start] == '{' && t.end == len(text) && strings.HasSuffix(strings.TrimSpace(text[:t.start]), luaKeyword.String()):
			return true
		case t.opens():
			depth++
		case t.closes():
			depth--
		case t.keyword == dropKeyword:
			dropping = true
		}
		last = *t
	}
	return depth > 0 || depth == 0 && !dropping && last.joins(joinsNextLine)
}
