package lang

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/limit"
)

// lowerCaseBit turns an ASCII letter into lower case.
const lowerCaseBit = 0x20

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
	current    token
	last       token // the one before current
}

func newLexer(source *diag.Source, start, end, maxNesting int) *lexer {
	return &lexer{
		source:     source,
		text:       source.Text[:end],
		at:         start,
		maxNesting: maxNesting,
		current:    token{kind: newlineToken},
	}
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

// skipWord moves past a word, and reports whether it was all ASCII.
func (l *lexer) skipWord() (isASCII bool) {
	end := l.at
	for end < len(l.text) && (isPlainLetter(rune(l.text[end])) || isDigit(rune(l.text[end]))) {
		end++
	}
	l.at = end
	if end < len(l.text) && l.text[end] >= utf8.RuneSelf {
		l.skip(continuesWord)
	}
	return l.at == end
}

// token makes the text from start to here the current token.
func (l *lexer) token(kind tokenKind, start int) *token {
	l.current = token{kind: kind, text: l.text[start:l.at], start: start, end: l.at}
	return &l.current
}

func (l *lexer) bad(start int, fault *diag.Diagnostic) *token {
	l.current = badTokenAt(l.source, start, l.at, fault)
	return &l.current
}

func badTokenAt(source *diag.Source, start, end int, fault *diag.Diagnostic) token {
	return token{kind: badToken, start: start, end: end, contents: &contents{fault: diag.From(fault, source.At(start))}}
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

func isPlainLetter(r rune) bool { return 'a' <= r|lowerCaseBit && r|lowerCaseBit <= 'z' || r == '_' }

func startsWord(r rune) bool { return isPlainLetter(r) || r >= utf8.RuneSelf && unicode.IsLetter(r) }

func continuesWord(r rune) bool {
	return startsWord(r) || isDigit(r) || r >= utf8.RuneSelf && (unicode.IsDigit(r) || unicode.IsMark(r))
}

// next returns the next token, which the call after that overwrites.
func (l *lexer) next() *token {
	l.last = l.current
	return l.scan()
}

func (l *lexer) scan() *token {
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
	case r == '×' && l.last.keyword == facetKeyword: // a facet may be named as books print it: facet ×2
		l.at += size
		l.skipWord()
		return l.token(wordToken, start)
	case r == '"' || size > 1 && strings.ContainsRune(openingQuotes, r):
		return l.scanText()
	}
	return l.scanPunct(r, size)
}

func (l *lexer) scanWordOrNumber(first rune) *token {
	start := l.at
	if (isDigit(first) || first|lowerCaseBit == 'd') && !l.last.is(".") {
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
	return l.scanWord()
}

func (l *lexer) scanWord() *token {
	start := l.at
	isASCII := l.skipWord()
	t := l.token(wordToken, start)
	if !isASCII {
		t.keyword = findKeyword(strings.ToLower(t.text)) // the Turkish capital İ has an ASCII lower case
		return t
	}
	t.keyword = findKeyword(t.text)
	t.operator = findWordOperator(t.text)
	switch {
	case t.operator != noOperator, t.keyword.info().reserved && t.isExactly(t.keyword):
		t.kind = reservedToken
	case t.isExactly(luaKeyword) && strings.HasPrefix(strings.TrimLeftFunc(l.text[l.at:], isBlank), "{"):
		return l.scanLua(start)
	}
	return t
}

func (l *lexer) scanPunct(r rune, size int) *token {
	start := l.at
	l.at += size
	t := l.token(punctToken, start)
	if size > 1 && pasted[r] != "" {
		t.text = pasted[r]
	}
	t.operator = findOperator(t.text, l.text[l.at:])
	if t.operator != noOperator {
		l.at += len(t.operator.String()) - len(t.text)
		t.text = t.operator.String()
		t.end = l.at
	}
	switch t.text {
	case "(":
		l.inDice = append(l.inDice, l.last.kind == diceToken && l.last.end == start)
	case ")":
		if open := len(l.inDice) - 1; open >= 0 {
			l.diceGoesOn = l.inDice[open]
			l.inDice = l.inDice[:open]
		}
	}
	return t
}
