package lsp

import (
	"slices"
	"strings"

	"github.com/cowl-lang/cowl/internal/lazy"
	"github.com/cowl-lang/cowl/lang"
	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/limit"
)

const wordLetter = `[\pL\pN\pM_]`

var (
	firstToken = lazy.Regexp(`^(?:` + wordLetter + `+|"[^"\n]*"|.)?`)
	firstWord  = lazy.Regexp(`^` + wordLetter + `*`)
	lastWord   = lazy.Regexp(wordLetter + `*$`)
)

// A cursor is what surrounds a place in a text. It is worked out from the text before the place,
// since the item being typed seldom parses.
type cursor struct {
	before  string
	headers []lang.Item // of the blocks around it, outermost first; nil for one that does not parse
	item    string      // the innermost item, up to the place
	nested  bool        // it is inside that item's brackets or texts
	callee  string      // the word before the innermost bracket, if that is a call's
	inProse bool        // it is in a comment, Lua, a table's cell or a text, and not in an {expression} there
	quoted  int         // if it is in a text, where that starts; otherwise 0
}

// A frame is something that is open: a bracket, a text, a row, or an {expression} in one of those.
type frame struct {
	kind      rune
	start     int
	itemStart int // in a block
}

const filledIn = '$'

func (f frame) isProse() bool { return strings.ContainsRune(`"“”„|`, f.kind) }

type scanner struct {
	text    string
	open    []frame
	skipTo  int
	inProse bool // the text ends in a comment or in Lua
}

func cursorAt(text string, offset int) cursor {
	s := scanner{text: text[:offset], open: []frame{{kind: '{'}}}
	for at, r := range s.text {
		if at >= s.skipTo {
			s.step(at, r)
		}
	}
	top := s.top()
	c := cursor{before: s.text, nested: top.kind != '{', inProse: s.inProse || top.isProse()}
	for i, f := range s.open {
		if f.kind != '{' {
			break
		}
		if c.item = strings.TrimLeft(s.text[f.itemStart:], " \t\n"); i > 0 {
			c.headers = append(c.headers, parseItem(s.text[s.open[i-1].itemStart:f.start]+"{}"))
		}
	}
	if top.kind == '(' {
		c.callee = wordBefore(s.text[:top.start])
	} else if top.isProse() && top.kind != '|' {
		c.quoted = top.start
	}
	return c
}

func (s *scanner) top() *frame { return &s.open[len(s.open)-1] }

func (s *scanner) push(kind rune, at int) { s.open = append(s.open, frame{kind, at, at + 1}) }

func (s *scanner) pop() { s.open = s.open[:max(1, len(s.open)-1)] }

func (s *scanner) step(at int, r rune) {
	switch top := s.top(); {
	case r == '\n':
		s.endLine(at)
	case !top.isProse():
		s.stepInCode(at, r)
	case r == '\\' && !strings.HasPrefix(s.text[at+1:], "\n"):
		s.skipTo = at + 2
	case r == '{':
		s.push(filledIn, at)
	case top.kind != '|' && (r == '"' || top.kind != '"' && strings.ContainsRune("“”", r)):
		s.pop()
	}
}

func (s *scanner) stepInCode(at int, r rune) {
	switch r {
	case '#':
		comment, _, ended := strings.Cut(s.text[at:], "\n")
		s.skipTo, s.inProse = at+len(comment), !ended
	case '{':
		if wordBefore(strings.TrimRight(s.text[:at], " \t")) == "lua" {
			s.skipLua(at)
		} else {
			s.push(r, at)
		}
	case '(', '[', '"', '“', '”', '„', '|':
		s.push(r, at)
	case ')', ']', '}':
		for r == '}' && (s.top().kind == '(' || s.top().kind == '[') {
			s.pop()
		}
		if r == '}' || s.top().kind != '{' {
			s.pop()
		}
	case ',', ';':
		s.top().itemStart = at + 1
	}
}

func (s *scanner) endLine(at int) {
	if first := slices.IndexFunc(s.open, frame.isProse); first >= 0 {
		s.open = s.open[:first]
	}
	// A bracket left open above must not swallow the declarations below, which start at the margin.
	if next := s.text[at+1:]; firstWord().FindString(next) != "" && s.top().kind != '{' {
		s.open, s.open[0].itemStart = s.open[:1], at+1
		return
	}
	if top := s.top(); top.kind == '{' && !lang.Unfinished(s.text[top.itemStart:at]) {
		top.itemStart = at + 1
	}
}

func (s *scanner) skipLua(open int) {
	for end := open; end < len(s.text); end++ {
		if s.text[end] == '}' && !lang.Unfinished("lua "+s.text[open:end+1]+"\n") {
			s.skipTo = end + 1
			return
		}
	}
	s.skipTo, s.inProse = len(s.text), true
}

// wordBefore returns the word that text ends with.
func wordBefore(text string) string {
	return lastWord().FindString(text[strings.LastIndexAny(text, " \n")+1:])
}

// parseItem returns the one item that text is, or nil.
func parseItem(text string) lang.Item {
	items, faults := lang.Parse(&diag.Source{Text: text}, limit.Limits{})
	if len(faults) > 0 || len(items) != 1 {
		return nil
	}
	return items[0]
}

// declIn returns the noun and name that an item is, or that it patches or grants, or else nil.
func declIn(item lang.Item) *lang.Decl {
	switch item := item.(type) {
	case *lang.Patch:
		return declIn(item.Change)
	case *lang.Grant:
		return item.Entry
	case *lang.Decl:
		return item
	}
	return nil
}

// ownerBefore returns the word that names what stands before code's closing dot: x in "x.", "x(…)." and "x[…].".
func ownerBefore(code string) (owner string, ok bool) {
	code, ok = strings.CutSuffix(code, ".")
	if !ok || strings.HasSuffix(code, ".") {
		return "", false
	}
	for depth := 0; code != ""; code = code[:len(code)-1] {
		switch last := code[len(code)-1]; {
		case last == ')' || last == ']':
			depth++
		case depth == 0:
			return wordBefore(code), true
		case last == '(' || last == '[':
			depth--
		}
	}
	return "", true
}
