package lang

import (
	"regexp"
	"strings"
	"sync"
)

// diceLike tells a term with no count, such as d6kh, from a word such as d6_table. It is looser than the notation,
// so that a slip such as d6r1 is reported as dice.
var diceLike = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)^d(\d+|%|f)((kh|kl|k|dh|dl|d|ro|rr|r|min|max|cs|!+)[<>=]*\d*)*$`)
})

// scanDice reads a dice term if one starts here.
func (l *lexer) scanDice() (*token, bool) {
	start := l.at
	l.skip(isDigit)
	counted := l.at > start
	if startsDie(l.text[l.at:]) {
		l.skipDiceParts(l.at)
		t := l.token(diceToken, start)
		if next, _ := l.peek(); !continuesWord(next) && (counted || len(t.text) == 1 || diceLike().MatchString(t.text)) {
			return t, true
		}
	}
	l.at = start
	return nil, false
}

// startsDie reports whether text starts with a d and the first character of its sides.
func startsDie(text string) bool {
	return len(text) > 1 && text[0]|lowerCaseBit == 'd' && strings.ContainsRune("0123456789%fF(", rune(text[1]))
}

// scanDiceAfterParen reads what follows a computed part, as in 2d(n)kh1.
func (l *lexer) scanDiceAfterParen() (*token, bool) {
	l.diceGoesOn = false
	start := l.at
	l.skipDiceParts(start)
	return l.token(diceToken, start), l.at > start
}

// skipDiceParts takes letters, digits and the signs that belong to a term rather than to a comparison of its total.
func (l *lexer) skipDiceParts(start int) {
	for l.at < len(l.text) {
		lastTwo := l.text[max(start, l.at-2):l.at]
		rest := l.text[l.at:]
		c := rest[0]
		switch {
		case isDigit(rune(c)) || 'a' <= c|lowerCaseBit && c|lowerCaseBit <= 'z':
			l.at++
		case c == '%' && strings.EqualFold(lastTwo, "d"):
			l.at++
		case c == '!' && (!strings.HasPrefix(rest, "!=") || strings.HasPrefix(rest, "!==")):
			l.at++
		default:
			size := comparisonInTerm(strings.ToLower(lastTwo), rest)
			if size == 0 {
				return
			}
			l.at += size
		}
	}
}

// comparisonInTerm returns the length of the comparison that rest starts with if it belongs to the term, as in
// d6!>4, where it says which faces explode. It returns 0 if it compares the total, as in 3d6>4.
func comparisonInTerm(before, rest string) int {
	if !strings.HasSuffix(before, "!") && !strings.HasSuffix(before, "r") && before != "ro" && before != "cs" {
		return 0
	}
	for _, sign := range []string{"<=", ">=", "<", ">", "="} {
		if after, ok := strings.CutPrefix(rest, sign); ok && after != "" && (isDigit(rune(after[0])) || after[0] == '(') {
			return len(sign)
		}
	}
	return 0
}
