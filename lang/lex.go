package lang

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/limit"
)

type tokenKind int

const (
	endToken tokenKind = iota
	wordToken
	reservedToken
	numberToken
	diceToken // a dice term, or the piece of one up to or after a computed part
	textToken
	luaToken
	rowToken
	punctToken
	newlineToken
	commentToken
	blockToken // a whole { … }; made by grouping, not by the lexer
	badToken
)

type token struct {
	kind       tokenKind
	text       string // with pasted dashes and quotes made plain
	start, end int
	*contents  // of a block, a text or a badToken. Tokens are many, so the others do without.
}

type contents struct {
	inner []token // a block's tokens, or a text's pieces: plain texts, and blocks to fill in
	fault *diag.Diagnostic
}

func (t *token) is(text string) bool {
	return (t.kind == punctToken || t.kind == reservedToken) && t.text == text
}

func isReserved(word string) bool {
	switch word {
	case "if", "then", "else", "for", "in", "and", "or", "not", "when", "true", "false", "none":
		return true
	}
	return false
}

func setOf(words ...string) map[string]bool {
	set := make(map[string]bool, len(words))
	for _, word := range words {
		set[word] = true
	}
	return set
}

// pasted gives the plain form of the signs that books and word processors use.
var pasted = map[rune]string{
	'−': "-", '–': "-", '—': "-", '‐': "-", '‑': "-", '‒': "-", '×': "*", '÷': "/",
	'≤': "<=", '≥': ">=", '≠': "!=", '’': "'", '‘': "'", '＝': "=",
}

type lexer struct {
	source     *diag.Source
	text       string // the source, cut at the end of what is being read
	at         int
	maxNesting int
	textDepth  int
	inDice     []bool // for each open "(", whether it is a computed part of a dice term
	diceGoesOn bool   // the last token closed such a part
	last       token
}

func newLexer(source *diag.Source, start, end, maxNesting int) *lexer {
	return &lexer{source: source, text: source.Text[:end], at: start, maxNesting: maxNesting, last: token{kind: newlineToken}}
}

func (l *lexer) peek() (r rune, size int) {
	if l.at >= len(l.text) {
		return 0, 0
	}
	if c := l.text[l.at]; c < utf8.RuneSelf {
		return rune(c), 1
	}
	return utf8.DecodeRuneInString(l.text[l.at:])
}

func (l *lexer) skip(matches func(rune) bool) {
	for r, size := l.peek(); size > 0 && matches(r); r, size = l.peek() {
		l.at += size
	}
}

func (l *lexer) skipLine() {
	line, _, _ := strings.Cut(l.text[l.at:], "\n")
	l.at += len(line)
}

func (l *lexer) skipBlanks() {
	for l.at < len(l.text) && l.text[l.at] == ' ' {
		l.at++
	}
	if l.at < len(l.text) && (l.text[l.at] < ' ' || l.text[l.at] >= utf8.RuneSelf) {
		l.skip(isBlank)
	}
}

func (l *lexer) skipWord() {
	for l.at < len(l.text) && isPlainLetter(rune(l.text[l.at])) {
		l.at++
	}
	l.skip(continuesWord)
}

func (l *lexer) token(kind tokenKind, start int) token {
	return token{kind: kind, text: l.text[start:l.at], start: start, end: l.at}
}

func (l *lexer) bad(start int, fault *diag.Diagnostic) token {
	return token{kind: badToken, start: start, end: l.at, contents: &contents{fault: diag.From(fault, l.source.At(start))}}
}

func syntaxError(format string, args ...any) *diag.Diagnostic {
	return diag.New(diag.Pos{}, diag.Syntax, format, args...)
}

func tooDeep(maxNesting int) *diag.Diagnostic {
	return limit.Exceeded(maxNesting, "levels of nesting")
}

func isBlank(r rune) bool {
	return r == ' ' || r != '\n' && (unicode.IsSpace(r) || unicode.Is(unicode.Cf, r))
}

func isDigit(r rune) bool { return '0' <= r && r <= '9' }

func isPlainLetter(r rune) bool { return 'a' <= r|0x20 && r|0x20 <= 'z' || r == '_' }

func startsWord(r rune) bool { return isPlainLetter(r) || r >= utf8.RuneSelf && unicode.IsLetter(r) }

func continuesWord(r rune) bool {
	return startsWord(r) || isDigit(r) || r >= utf8.RuneSelf && (unicode.IsDigit(r) || unicode.IsMark(r))
}

func (l *lexer) next() token {
	l.last = l.scan()
	return l.last
}

func (l *lexer) scan() token {
	if l.diceGoesOn {
		if t, ok := l.scanDiceAfterParen(); ok {
			return t
		}
	}
	l.skipBlanks()
	start := l.at
	r, size := l.peek()
	switch {
	case size == 0:
		return l.token(endToken, start)
	case r == '\n':
		l.at++
		return l.token(newlineToken, start)
	case r == '#':
		l.skipLine()
		return l.token(commentToken, start)
	case r == '|' && (l.last.kind == newlineToken || l.last.is("{")):
		l.skipLine()
		return l.token(rowToken, start)
	case isDigit(r) || startsWord(r):
		return l.scanWordOrNumber(r)
	case r == '×' && l.last.isKeyword("facet"): // as books print a multiplier's name
		l.at += size
		l.skipWord()
		return l.token(wordToken, start)
	case r == '"' || size > 1 && strings.ContainsRune(openingQuotes, r):
		return l.scanText()
	}
	return l.scanPunct(r, size)
}

func (l *lexer) scanWordOrNumber(first rune) token {
	start := l.at
	if (isDigit(first) || first|0x20 == 'd') && !l.last.is(".") {
		if t, ok := l.scanDice(); ok {
			return t
		}
	}
	if isDigit(first) {
		l.skip(isDigit)
		if rest := l.text[l.at:]; len(rest) > 1 && rest[0] == '.' && isDigit(rune(rest[1])) {
			l.at++
			l.skip(isDigit)
		}
		return l.token(numberToken, start)
	}
	l.skipWord()
	t := l.token(wordToken, start)
	if isReserved(t.text) {
		t.kind = reservedToken
	} else if t.text == "lua" && strings.HasPrefix(strings.TrimLeftFunc(l.text[l.at:], isBlank), "{") {
		return l.scanLua(start)
	}
	return t
}

func (l *lexer) scanPunct(r rune, size int) token {
	start := l.at
	l.at += size
	t := l.token(punctToken, start)
	if size > 1 && pasted[r] != "" {
		t.text = pasted[r]
	}
	if l.at < len(l.text) && len(t.text) == 1 {
		if next := l.text[l.at]; next == '=' && strings.Contains("=!<>+-*/", t.text) || next == '.' && r == '.' {
			l.at++
			t.text, t.end = t.text+string(next), l.at
		}
	}
	switch t.text {
	case "(":
		l.inDice = append(l.inDice, l.last.kind == diceToken && l.last.end == start)
	case ")":
		if open := len(l.inDice) - 1; open >= 0 {
			l.diceGoesOn, l.inDice = l.inDice[open], l.inDice[:open]
		}
	}
	return t
}
