package lang

import (
	"strings"
	"unicode/utf8"

	"github.com/cowl-lang/cowl/lang/diag"
)

// A text opened by a word processor's quote may be closed by any quote; a plain one may hold curly quotes.
const (
	openingQuotes = "\"“”„"
	closingQuotes = "\"”“"
)

var escaped = map[rune]string{'{': "{", '}': "}", '"': `"`, '\\': `\`, 'n': "\n", '|': "|", '“': "“", '”': "”"}

func (l *lexer) scanText() *token {
	start := l.at
	opener, size := l.peek()
	l.at += size
	closers := closingQuotes
	if opener == '"' {
		closers = `"`
	}
	return l.scanPieces(start, closers)
}

// scanPieces reads text up to one of closers or, if there are none, to the end.
func (l *lexer) scanPieces(start int, closers string) *token {
	var pieces []token
	var plain strings.Builder
	var fault *diag.Diagnostic
	for {
		plain.WriteString(l.scanOrdinary())
		at := l.at
		r, size := l.peek()
		closed := size == 0 && closers == "" || size > 0 && strings.ContainsRune(closers, r)
		if !closed && (size == 0 || r == '\n' && closers != "") {
			return l.bad(start, syntaxError("this text is never closed").WithFix(`end it with " on the same line`))
		}
		l.at += size
		if plain.Len() > 0 && (closed || r == '{') {
			pieces = append(pieces, token{kind: textToken, text: plain.String(), start: start, end: at})
			plain.Reset()
		}
		switch {
		case closed && fault != nil:
			return l.bad(start, fault)
		case closed:
			t := l.token(textToken, start)
			t.contents = &contents{inner: pieces}
			return t
		case r == '{':
			piece := l.scanFilledIn(at)
			if piece.kind == badToken {
				return piece
			}
			pieces = append(pieces, *piece)
		case r == '\\':
			next, size := l.peek()
			if meaning, ok := escaped[next]; ok {
				plain.WriteString(meaning)
				l.at += size
			} else if closers == "" {
				plain.WriteRune(r)
			} else {
				fault = diag.New(l.source.At(at), diag.Syntax, "this backslash means nothing here").
					WithFix(`write \\ for a backslash, and / in a file's path`)
			}
		default:
			plain.WriteRune(r)
		}
	}
}

// scanOrdinary reads up to the next character that might end the text, escape, or open an expression.
func (l *lexer) scanOrdinary() string {
	start := l.at
	for ; l.at < len(l.text); l.at++ {
		if c := l.text[l.at]; c == '"' || c == '{' || c == '\\' || c == '\n' || c >= utf8.RuneSelf {
			break
		}
	}
	return l.text[start:l.at]
}

// scanFilledIn reads the {expression} that opened at start.
func (l *lexer) scanFilledIn(start int) *token {
	if l.textDepth >= l.maxNesting {
		l.skipLine()
		return l.bad(start, tooDeep(l.maxNesting))
	}
	l.textDepth++
	defer func() { l.textDepth-- }()
	l.current = token{} // what stands before the text has no bearing on what is inside it
	var inner []token
	for {
		t := l.next()
		switch {
		case t.is("}"):
			piece := l.token(blockToken, start)
			piece.contents = &contents{inner: inner}
			return piece
		case t.kind == badToken && t.fault.Code == diag.Limit:
			return t
		case t.kind == endToken || t.kind == newlineToken || t.kind == badToken:
			l.at = t.start
			l.skipLine()
			return l.bad(start, syntaxError("this { in a text is never closed").
				WithFix(`close it with }, or write \{ for a plain brace`))
		default:
			inner = append(inner, *t)
		}
	}
}

// scanLua reads a lua { … } block, minding the braces in Lua's own strings and comments.
func (l *lexer) scanLua(start int) *token {
	open := l.at + strings.IndexByte(l.text[l.at:], '{')
	depth := 0
	for l.at = open; l.at < len(l.text); {
		rest := l.text[l.at:]
		l.at += luaLexeme(rest)
		switch rest[0] {
		case '{':
			depth++
		case '}':
			depth--
			if depth == 0 {
				t := l.token(luaToken, start)
				t.text = l.text[open+1 : l.at-1]
				return t
			}
		}
	}
	return l.bad(open, syntaxError("this lua block is never closed").
		WithFix("end it with }, and close any quote inside it"))
}

// luaLexeme returns the length of the string or comment that text starts with, or else 1.
func luaLexeme(text string) int {
	comment, isComment := strings.CutPrefix(text, "--")
	if bracket, ok := strings.CutPrefix(comment, "["); ok {
		if body, ok := strings.CutPrefix(strings.TrimLeft(bracket, "="), "["); ok {
			_, after, _ := strings.Cut(body, "]"+strings.Repeat("=", len(bracket)-len(body)-1)+"]")
			return len(text) - len(after)
		}
	}
	if isComment {
		line, _, _ := strings.Cut(text, "\n")
		return len(line)
	}
	if quote := text[0]; quote == '"' || quote == '\'' {
		for i := 1; i < len(text); i++ {
			switch text[i] {
			case '\\':
				i++
			case quote, '\n':
				return i + 1
			}
		}
		return len(text)
	}
	return 1
}
