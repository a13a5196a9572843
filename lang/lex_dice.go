package lang

import (
	"strings"

	"github.com/cowl-lang/cowl/internal/lazy"
)

// diceLike tells a term with no count, such as d6kh, from a word such as d6_table. It is looser than the notation,
// so that a slip such as d6r1 is reported as dice.
var diceLike = lazy.Regexp(`(?i)^d(\d+|%|f)((kh|kl|k|dh|dl|d|ro|rr|r|min|max|cs|!+)[<>=]*\d*)*$`)

// scanDice reads a dice term if one starts here.
func (l *lexer) scanDice() (*token, bool) {
	start := l.at
	l.skip(isDigit)
	counted := l.at > start
	if rest := l.text[l.at:]; len(rest) > 1 && rest[0]|lowerCaseBit == 'd' && strings.ContainsRune("0123456789%fF(", rune(rest[1])) {
		l.skipDiceParts(l.at)
		t := l.token(diceToken, start)
		if next, _ := l.peek(); !continuesWord(next) && (counted || len(t.text) == 1 || diceLike().MatchString(t.text)) {
			return t, true
		}
	}
	l.at = start
	return nil, false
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
		soFar, rest := l.text[max(start, l.at-2):l.at], l.text[l.at:]
		switch c := rest[0]; {
		case isDigit(rune(c)) || 'a' <= c|lowerCaseBit && c|lowerCaseBit <= 'z':
			l.at++
		case c == '%' && strings.EqualFold(soFar, "d"):
			l.at++
		case c == '!' && (!strings.HasPrefix(rest, "!=") || strings.HasPrefix(rest, "!==")):
			l.at++
		default:
			size := comparisonInTerm(strings.ToLower(soFar), rest)
			if size == 0 {
				return
			}
			l.at += size
		}
	}
}

// comparisonInTerm returns the length of the comparison that rest starts with, if it picks faces for the part before it.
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
