package lang

import "github.com/cowl-lang/cowl/lang/diag"

type tokenKind uint8

const (
	endToken tokenKind = iota
	wordToken
	reservedToken // a reserved keyword, or an operator that is a word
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
	keyword    keyword // the one that a word spells, in any letter case
	operator   operator
	text       string // with pasted dashes and quotes made plain
	start, end int
	*contents  // nil except in a block, a text or a badToken, which keeps the other tokens small
}

type contents struct {
	inner []token // a block's tokens, or a text's pieces: plain texts, and blocks to fill in
	fault *diag.Diagnostic
}

// is reports whether t is the given punctuation.
func (t *token) is(sign string) bool { return t.kind == punctToken && t.text == sign }

// isExactly reports whether t is the keyword in lower case. Otherwise "If" and "From" are ordinary words of a name.
func (t *token) isExactly(k keyword) bool { return t.keyword == k && t.text == k.String() }

func (t *token) opens() bool {
	return t.kind == punctToken && (t.text == "(" || t.text == "[" || t.text == "{")
}

func (t *token) closes() bool {
	return t.kind == punctToken && (t.text == ")" || t.text == "]" || t.text == "}")
}

// isSign reports whether t is a mark, such as a minus, that may stand before a number.
func (t *token) isSign() bool { return t.operator.info().prefix == signPrecedence }

// isLiteral reports whether t is true, false or none.
func (t *token) isLiteral() bool { return t.kind == reservedToken && t.keyword.info().isLiteral }

// joins reports whether an item goes on over a line break on the given side of t.
func (t *token) joins(side lineJoin) bool {
	return t.kind != wordToken && (t.operator.info().joins|t.keyword.info().joins)&side != 0
}

// size counts a token, and those inside a text.
func (t *token) size() int {
	if t.contents == nil {
		return 1
	}
	return 1 + t.contents.size()
}

func (c *contents) size() (size int) {
	for i := range c.inner {
		size += c.inner[i].size()
	}
	return size
}

// plainText returns the content of a text that has nothing to fill in.
func (t *token) plainText() (text string, ok bool) {
	switch {
	case t.kind != textToken:
		return "", false
	case len(t.inner) == 0:
		return "", true
	}
	return t.inner[0].text, len(t.inner) == 1 && t.inner[0].kind == textToken
}
