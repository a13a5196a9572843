package assist

import (
	"slices"
	"strings"

	"github.com/cowl-lang/cowl/lang"
)

// A cursor is what surrounds a place in a text. It is worked out from the text before the place,
// since the item being typed seldom parses.
type cursor struct {
	headers []lang.Item // of the blocks around it, outermost first; nil for one that does not parse
	earlier []string    // the finished items before it, in the blocks around it and outside them
	item    string      // the innermost item, up to the place
	nested  bool        // it is inside that item's brackets or texts
	callee  string      // the word before the innermost bracket, if that is a call's
	inProse bool        // it is in a comment, Lua, a table's cell or a text, and not in an {expression} there
	quote   int         // where the text that it is in starts, or -1
}

// A frame is something that is open: a block, a bracket, a text, a table's row, or an {expression} in a text or a row.
type frame struct {
	opener rune // the character that opened it, or interpolation
	start  int

	// These are used in a block.
	itemStart int
	finished  []string
}

// interpolation is the opener of an {expression}, to tell it from a block.
const interpolation = '$'

func (f frame) isBlock() bool { return f.opener == '{' }

func (f frame) isBracket() bool { return f.opener == '(' || f.opener == '[' }

func (f frame) isText() bool { return strings.ContainsRune(`"“”„`, f.opener) }

func (f frame) isProse() bool { return f.isText() || f.opener == '|' }

// isEndedBy reports whether a character is the closing quote of a text. A curly quote cannot end a straight one.
func (f frame) isEndedBy(r rune) bool {
	isCurly := r == '“' || r == '”'
	return f.isText() && (r == '"' || isCurly && f.opener != '"')
}

// A scanner tracks what is open at the end of a text.
type scanner struct {
	text    string
	open    []frame // the first stands for the whole text, and is never closed
	skipTo  int
	inProse bool // the text ends in a comment or in Lua
}

func cursorAt(text string, offset int) cursor {
	s := scanner{text: text[:offset], open: []frame{{opener: '{'}}}
	for at, r := range s.text {
		if at >= s.skipTo {
			s.step(at, r)
		}
	}
	return s.cursor()
}

func (s *scanner) cursor() cursor {
	top := s.top()
	c := cursor{nested: !top.isBlock(), inProse: s.inProse || top.isProse(), quote: -1}
	for i, f := range s.open {
		if !f.isBlock() {
			break
		}
		c.item = strings.TrimLeft(s.text[f.itemStart:], " \t\n")
		c.earlier = append(c.earlier, f.finished...)
		if i > 0 {
			header := s.text[s.open[i-1].itemStart:f.start]
			c.headers = append(c.headers, parseItem(header+"{}"))
		}
	}
	switch {
	case top.opener == '(':
		c.callee = lastWord(s.text[:top.start])
	case top.isText():
		c.quote = top.start
	}
	return c
}

func (s *scanner) top() *frame { return &s.open[len(s.open)-1] }

func (s *scanner) push(opener rune, at int) {
	s.open = append(s.open, frame{opener: opener, start: at, itemStart: at + 1})
}

func (s *scanner) pop() { s.open = s.open[:max(1, len(s.open)-1)] }

func (s *scanner) step(at int, r rune) {
	switch {
	case r == '\n':
		s.endLine(at)
	case !s.top().isProse():
		s.stepInCode(at, r)
	case r == '\\' && !strings.HasPrefix(s.text[at+1:], "\n"):
		s.skipTo = at + 2
	case r == '{':
		s.push(interpolation, at)
	case s.top().isEndedBy(r):
		s.pop()
	}
}

func (s *scanner) stepInCode(at int, r rune) {
	switch r {
	case '#':
		comment, _, ended := strings.Cut(s.text[at:], "\n")
		s.skipTo = at + len(comment)
		s.inProse = !ended
	case '{':
		if lastWord(strings.TrimRight(s.text[:at], " \t")) == "lua" {
			s.skipLua(at)
		} else {
			s.push(r, at)
		}
	case '(', '[', '"', '“', '”', '„', '|':
		s.push(r, at)
	case ')', ']':
		if !s.top().isBlock() {
			s.pop()
		}
	case '}':
		for s.top().isBracket() {
			s.pop()
		}
		s.pop()
	case ',', ';':
		s.endItem(at)
	}
}

func (s *scanner) endItem(at int) {
	top := s.top()
	top.finished = append(top.finished, s.text[top.itemStart:at])
	top.itemStart = at + 1
}

func (s *scanner) endLine(at int) {
	if first := slices.IndexFunc(s.open, frame.isProse); first >= 0 {
		s.open = s.open[:first]
	}
	top := s.top()
	switch {
	case !top.isBlock() && firstWord(s.text[at+1:]) != "":
		// A bracket left open above must not swallow the declarations below, which start at the margin.
		s.open = s.open[:1]
		s.endItem(at)
	case top.isBlock() && !lang.Unfinished(s.text[top.itemStart:at]):
		s.endItem(at)
	}
}

// skipLua moves past the Lua block that opens at an offset. The lexer says which brace closes it.
func (s *scanner) skipLua(open int) {
	for end := open; end < len(s.text); end++ {
		if s.text[end] == '}' && !lang.Unfinished("lua "+s.text[open:end+1]+"\n") {
			s.skipTo = end + 1
			return
		}
	}
	s.skipTo = len(s.text)
	s.inProse = true
}
