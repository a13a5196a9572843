package lang

import (
	"strings"

	"github.com/cowl-lang/cowl/lang/diag"
)

// cutItem returns the tokens of the first item, less its line breaks, and the tokens after it.
func cutItem(tokens []token) (item, rest []token) {
	depth := 0
	spansLines := false
	listsNames := tokens[0].keyword.info().listsNames && len(tokens) > 1 && tokens[1].kind == wordToken
	end := 0
scan:
	for ; end < len(tokens); end++ {
		t := &tokens[end]
		switch {
		case t.kind == wordToken:
			// Most tokens are words, and a word changes nothing.
		case t.kind == newlineToken:
			if end == 0 || !goesOn(tokens, end, listsNames) {
				break scan
			}
			spansLines = true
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
	item = tokens[:end]
	rest = tokens[min(end+1, len(tokens)):]
	if spansLines {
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
	depth := 0
	dropping := false
	var last token
	for t := lex.next(); t.kind != endToken; t = lex.next() {
		switch {
		case t.kind == commentToken || t.kind == newlineToken:
			continue
		case isOpenLua(text, t):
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

// isOpenLua reports whether t is the fault of a lua block that is still open at the end of text.
func isOpenLua(text string, t *token) bool {
	if t.kind != badToken || t.end != len(text) || text[t.start] != '{' {
		return false
	}
	return strings.HasSuffix(strings.TrimSpace(text[:t.start]), luaKeyword.String())
}
