package luahook

import (
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"unicode/utf8"
)

// directiveSyntax allows two digits at most for a width or a precision, so that no result can be long.
var directiveSyntax = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^%([-+ 0#]{0,5})(\d{0,2})(\.\d{0,2})?([cdeEfgGioqsuxX%])`)
})

// A directive is one place in the text of string.format, such as %+5.2f. It means what it does to C's printf.
type directive struct {
	flags     string
	width     int
	precision int // or noPrecision
	verb      byte
}

const noPrecision = -1

// cutDirective returns the directive that text starts with, and the text after it.
func cutDirective(text string) (d directive, rest string, ok bool) {
	match := directiveSyntax().FindStringSubmatch(text)
	if match == nil {
		return d, text, false
	}
	d = directive{flags: match[1], precision: noPrecision, verb: match[4][0]}
	d.width, _ = strconv.Atoi(match[2]) // no digits count as 0
	if digits, hasPoint := strings.CutPrefix(match[3], "."); hasPoint {
		d.precision, _ = strconv.Atoi(digits)
	}
	return d, text[len(match[0]):], true
}

func format(c call) int {
	const stepsPerDirective = 20
	var parts []string
	rest := c.text(1)
	n := 2
	for {
		plain, _, found := strings.Cut(rest, "%")
		parts = append(parts, plain)
		if !found {
			return c.pushJoined(parts, "")
		}
		c.spend(stepsPerDirective)
		d, after, ok := cutDirective(rest[len(plain):])
		if !ok {
			c.fail(luaError("string.format does not know %.5q", after).
				WithFix("use %%d for a whole number, %%.2f for a decimal, %%s for a text or %%%% for a percent sign"))
		}
		rest = after
		if d.verb == '%' {
			parts = append(parts, "%")
			continue
		}
		part := c.formatted(n, d)
		c.allocateText(len(part))
		parts = append(parts, part)
		n++
	}
}

var quoteEscapes = strings.NewReplacer(`"`, `\"`, `\`, `\\`, "\n", "\\\n", "\r", `\r`, "\x00", `\000`)

// formatted returns argument n as d asks for it.
func (c call) formatted(n int, d directive) string {
	if n > c.state.GetTop() {
		c.fail(luaError("string.format has more %% places than values to put in them"))
	}
	switch d.verb {
	case 's':
		return d.text(c.textOf(c.arg(n)))
	case 'q':
		return `"` + quoteEscapes.Replace(c.text(n)) + `"`
	case 'c':
		return d.padded(string([]byte{byte(c.whole(n))}))
	case 'd', 'i':
		return d.signed(c.integer(n))
	case 'o', 'u', 'x', 'X':
		return d.unsigned(uint64(c.integer(n)))
	}
	return d.float(c.number(n))
}

// integer returns an argument without its fraction, if that fits in 64 bits.
func (c call) integer(n int) int64 {
	f := c.truncated(n)
	if f < math.MinInt64 || f >= -math.MinInt64 {
		c.fail(tooLarge())
	}
	return int64(f)
}

func (d directive) has(flag string) bool { return strings.Contains(d.flags, flag) }

// text counts letters and not bytes, so that a precision cuts none in two.
func (d directive) text(text string) string {
	if d.precision != noPrecision {
		text = fmt.Sprintf("%.*s", d.precision, text)
	}
	return d.padded(text)
}

func (d directive) signed(n int64) string {
	digits := strings.TrimPrefix(strconv.FormatInt(n, 10), "-")
	return d.wholeNumber(d.sign(n < 0), d.toPrecision(digits))
}

func (d directive) unsigned(n uint64) string {
	verb := string(d.verb)
	digits := d.toPrecision(fmt.Sprintf("%"+strings.Replace(verb, "u", "d", 1), n))
	prefix := ""
	if d.has("#") {
		switch {
		case verb == "o" && !strings.HasPrefix(digits, "0"):
			prefix = "0"
		case strings.EqualFold(verb, "x") && n != 0:
			prefix = "0" + verb
		}
	}
	return d.wholeNumber(prefix, digits)
}

// toPrecision gives a whole number at least as many digits as the precision. Zero itself needs none.
func (d directive) toPrecision(digits string) string {
	if d.precision == noPrecision {
		return digits
	}
	return withZeros(strings.TrimPrefix(digits, "0"), d.precision)
}

// wholeNumber fills the width. A precision has already said how many zeros there are, and so overrides the 0 flag.
func (d directive) wholeNumber(prefix, digits string) string {
	if d.precision != noPrecision {
		return d.padded(prefix + digits)
	}
	return d.number(prefix, digits)
}

func (d directive) float(f float64) string {
	const usualPrecision = 6
	sign := d.sign(f < 0)
	size := math.Abs(f)
	if math.IsInf(f, 0) || math.IsNaN(f) {
		name := formatNumber(size)
		if d.verb == 'E' || d.verb == 'G' {
			name = strings.ToUpper(name)
		}
		return d.padded(sign + name)
	}
	precision := d.precision
	if precision == noPrecision {
		precision = usualPrecision
	}
	layout := "%.*"
	if d.has("#") {
		layout = "%#.*"
	}
	return d.number(sign, fmt.Sprintf(layout+string(d.verb), precision, size))
}

func (d directive) sign(negative bool) string {
	switch {
	case negative:
		return "-"
	case d.has("+"):
		return "+"
	case d.has(" "):
		return " "
	}
	return ""
}

// number fills the width, with zeros between the prefix and the digits if the flags ask for them.
func (d directive) number(prefix, digits string) string {
	if d.has("0") && !d.has("-") {
		digits = withZeros(digits, d.width-len(prefix))
	}
	return d.padded(prefix + digits)
}

// padded fills the width with spaces. It counts letters, so that a column of names lines up.
func (d directive) padded(text string) string {
	spaces := strings.Repeat(" ", max(d.width-utf8.RuneCountInString(text), 0))
	if d.has("-") {
		return text + spaces
	}
	return spaces + text
}

func withZeros(digits string, length int) string {
	return strings.Repeat("0", max(length-len(digits), 0)) + digits
}
