package assist

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

func isWordLetter(r rune) bool {
	return r == '_' || unicode.In(r, unicode.Letter, unicode.Number, unicode.Mark)
}

// firstWord returns the word that text starts with, or "".
func firstWord(text string) string {
	return text[:len(text)-len(strings.TrimLeftFunc(text, isWordLetter))]
}

// lastWord returns the word that text ends with, or "".
func lastWord(text string) string {
	return text[len(strings.TrimRightFunc(text, isWordLetter)):]
}

// FirstToken returns the word or the quoted text that text starts with, or else its first character.
// It does not go past the end of the line.
func FirstToken(text string) string {
	if word := firstWord(text); word != "" {
		return word
	}
	if quoted, isQuoted := strings.CutPrefix(text, `"`); isQuoted {
		end := strings.IndexAny(quoted, "\"\n")
		if end >= 0 && quoted[end] == '"' {
			return text[:end+len(`""`)]
		}
	}
	_, size := utf8.DecodeRuneInString(text)
	return strings.TrimSuffix(text[:size], "\n")
}

// cutWord splits off the first word of text, if white space follows it. Otherwise word is "", and rest is all of text.
func cutWord(text string) (word, rest string) {
	word = firstWord(text)
	rest = strings.TrimLeftFunc(text[len(word):], unicode.IsSpace)
	if word == "" || len(word)+len(rest) == len(text) {
		return "", text
	}
	return word, rest
}

// cutKeyword is cutWord for a word that must be one of some keywords.
func cutKeyword(text string, keywords ...string) (keyword, rest string) {
	word, rest := cutWord(text)
	if !slices.Contains(keywords, word) {
		return "", text
	}
	return word, rest
}

// ownerBefore returns the word that names what stands before code's closing dot: x in "x.", "x(…)." and "x[…].".
// ok is false if code does not end in such a dot.
func ownerBefore(code string) (owner string, ok bool) {
	code, ok = strings.CutSuffix(code, ".")
	if !ok || strings.HasSuffix(code, ".") {
		return "", false
	}
	depth := 0
	for end := len(code); end > 0; end-- {
		last := code[end-1]
		switch {
		case last == ')' || last == ']':
			depth++
		case depth == 0:
			return lastWord(code[:end]), true
		case last == '(' || last == '[':
			depth--
		}
	}
	return "", true
}

// A partialHeader is the start of an item like "patch power Force Fi" or "power Dome extends Force Fi".
type partialHeader struct {
	change  string // "patch", "drop", "grant" or ""
	noun    string // in lower case
	extends bool
	name    string // as much as has been typed of the last name
}

// readPartialHeader reads an item that has got as far as the name after its noun, and no further.
func readPartialHeader(item string) (header partialHeader, ok bool) {
	if strings.ContainsAny(item, "=(){}\n") {
		return header, false
	}
	change, rest := cutKeyword(item, "patch", "drop", "grant")
	noun, name := cutWord(rest)
	header = partialHeader{change: change, noun: strings.ToLower(noun), name: name}
	if _, parent, extends := strings.Cut(name, " extends "); extends {
		header.extends = true
		header.name = strings.TrimLeft(parent, " \t")
	}
	return header, noun != ""
}

// A partialRule is the start of a modifier or a hook, like "modify incoming attack.dam".
type partialRule struct {
	keyword string // "modify", "before" or "after"; "" if the item is no such rule
	reach   string // "incoming", "any" or ""
	target  string // all that follows those
}

func readPartialRule(item string) (rule partialRule) {
	_, item = cutKeyword(item, "drop")
	rule.keyword, item = cutKeyword(item, "modify", "before", "after")
	rule.reach, rule.target = cutKeyword(item, "incoming", "any")
	return rule
}
