package lang

import (
	"slices"

	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/limit"
)

var closerOf = map[string]string{"(": ")", "[": "]", "{": "}"}

// A grouper folds each { … } into one token, drops comments and the line breaks inside ( ) and [ ],
// and turns a bracket with no partner into a badToken.
type grouper struct {
	source *diag.Source
	// byIndent is set for a second pass, when the first found brackets that do not match. An open bracket then ends
	// at the next line that is indented no further than its own. That blames the right one, and spares the rest.
	byIndent bool

	*scratch
	open       []opener
	margin     int // the indent of the current line, in bytes
	unbalanced bool
	faults     int
}

// scratch holds one file's tokens. The syntax tree does not refer to them, so the next file can reuse the memory.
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
	s.out = s.out[:0]
	s.folded = s.folded[:0]
}

// An opener is an open bracket: its index in out, and the indent of its line.
type opener struct{ index, margin int }

// group returns the grouped tokens of source, or an error if they are too many or nest too deeply.
func group(source *diag.Source, limits limit.Limits, room *scratch) ([]token, *diag.Diagnostic) {
	g := grouper{source: source, scratch: room}
	fault := g.run(limits)
	if fault == nil && g.unbalanced {
		room.clear()
		g = grouper{source: source, scratch: room, byIndent: true}
		fault = g.run(limits)
	}
	return g.out, fault
}

// tokensPerItem times the limit on items is the most tokens in a file: enough to write out the longest list.
const tokensPerItem = 3

// mostBadTokens is where grouping stops. It is well past mostFaults, since one item may hold many bad tokens.
const mostBadTokens = 100 * mostFaults

func (g *grouper) run(limits limit.Limits) *diag.Diagnostic {
	lex := newLexer(g.source, 0, len(g.source.Text), limits.Nesting)
	lineStart := 0 // the offset of the line, or -1 once its first token has been seen
	count := 0
	for t := lex.next(); t.kind != endToken && g.faults <= mostBadTokens; t = lex.next() {
		count += t.size()
		if count/tokensPerItem > limits.Items {
			fault := limit.Exceeded(tokensPerItem*limits.Items, "words and signs in one file").WithFix("split it up")
			return diag.From(fault, g.source.At(t.start))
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
		g.unbalanced = true
		fault := syntaxError("this %s closes nothing", t.text).WithFix("take it out, or add its opening partner")
		g.out = append(g.out, g.fault(t, fault))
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
	index = g.open[last].index
	g.open = g.open[:last]
	return index
}

// fold replaces the { at index, and all that follows it, with one blockToken.
func (g *grouper) fold(index, end int) {
	inside := &contents{inner: g.keep(g.out[index+1:])}
	block := token{kind: blockToken, text: "{", start: g.out[index].start, end: end, contents: inside}
	g.out = append(g.out[:index], block)
}

// abandon gives up on the innermost open bracket. A block keeps what it holds, so that its own faults are found too.
func (g *grouper) abandon() {
	g.unbalanced = true
	index := g.pop()
	t := &g.out[index]
	bad := g.fault(t, syntaxError("this %s is never closed", t.text).WithFix("add the missing %s", closerOf[t.text]))
	if !t.is("{") {
		g.out[index] = bad
		return
	}
	end := g.out[len(g.out)-1].end
	g.out = append(g.out, token{kind: newlineToken}, bad)
	g.fold(index, end)
}

func (g *grouper) fault(t *token, fault *diag.Diagnostic) token {
	g.faults++
	return badTokenAt(g.source, t.start, t.end, fault)
}
