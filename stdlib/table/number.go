package table

import (
	"strconv"
	"strings"
	"unicode"

	"github.com/cowl-lang/cowl/lang/value"
)

// longestNumber is the most characters read as a number, since the time to read one grows with their square.
const longestNumber = 1000

var (
	// spelledFractions puts a space first, so that 1½ becomes 1 1/2.
	spelledFractions = strings.NewReplacer(
		"½", " 1/2", "⅓", " 1/3", "⅔", " 2/3", "¼", " 1/4", "¾", " 3/4", "⅕", " 1/5",
		"⅖", " 2/5", "⅗", " 3/5", "⅘", " 4/5", "⅙", " 1/6", "⅚", " 5/6", "⅐", " 1/7",
		"⅛", " 1/8", "⅜", " 3/8", "⅝", " 5/8", "⅞", " 7/8", "⅑", " 1/9", "⅒", " 1/10")
	withoutGroups = strings.NewReplacer(",", "", " ", "", "'", "", "’", "")

	decimalForm  = lazyRegexp(`^[-+]?(?:(?:` + wholeForm + `)(?:\.\d+)?|\.\d+)$`)
	fractionForm = lazyRegexp(`^([-+]?)(?:(\d+) +| *)(\d+)/(\d+)$`)
)

// wholeForm is digits, which may be grouped in thousands.
const wholeForm = `[1-9]\d{0,2}(?:(?:,\d{3})+|(?: \d{3})+|(?:['’]\d{3})+)|\d+`

func hasDigit(text string) bool { return strings.ContainsFunc(text, unicode.IsDigit) }

// plainSigns undoes what books, word processors and East Asian keyboards do to signs, dots and digits.
func plainSigns(text string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r == '−' || '‐' <= r && r <= '—':
			return '-'
		case r == '⁄':
			return '/'
		case '＋' <= r && r <= '９':
			return r - '０' + '0'
		}
		return r
	}, strings.ReplaceAll(text, "…", ".."))
}

// mayBeNumber is a quick test that rules out most texts before the slower patterns are tried.
func mayBeNumber(text string) bool {
	return text != "" && len(text) <= longestNumber &&
		!strings.ContainsFunc(text, func(r rune) bool { return 'A' <= r && r <= 'z' })
}

// readNumber reads a number written with a decimal point, or as a fraction.
func readNumber(text string) (value.Value, bool) {
	if !mayBeNumber(text) {
		return value.Value{}, false
	}
	if n, err := strconv.ParseInt(text, 10, 64); err == nil {
		return value.Int(n), true
	}
	text = plainSigns(text)
	if decimalForm().MatchString(text) {
		return value.ParseNumber(withoutGroups.Replace(text))
	}
	return readFraction(spelledFractions.Replace(text))
}

func readFraction(text string) (value.Value, bool) {
	parts := fractionForm().FindStringSubmatch(text)
	if parts == nil {
		return value.Value{}, false
	}
	sign := parts[1]
	whole, _ := value.ParseNumber(sign + "0" + parts[2])
	top, _ := value.ParseNumber(sign + parts[3])
	bottom, _ := value.ParseNumber(parts[4])
	number, err := value.Div(top, bottom)
	if err == nil {
		number, err = value.Add(whole, number)
	}
	return number, err == nil
}
