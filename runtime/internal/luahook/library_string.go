package luahook

import (
	"fmt"
	"math"
	"slices"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"github.com/cowl-lang/cowl/internal/lazy"
)

var stringLibrary = libraryOf("string.", map[string]func(call) int{
	"byte": byteCodes, "char": fromByteCodes, "find": find, "format": format, "rep": repeat, "sub": substring,
	"len":   func(c call) int { return c.giveInt(len(c.text(1))) },
	"lower": respell(strings.ToLower), "upper": respell(strings.ToUpper),
	"reverse": respell(func(text string) string {
		letters := []rune(text)
		slices.Reverse(letters)
		return string(letters)
	}),
})

func respell(change func(string) string) func(call) int {
	return func(c call) int {
		text := c.text(1)
		c.spend(len(text) / 4)
		return c.giveJoined([]string{change(text)}, "")
	}
}

// span returns the bytes from first to last, where a negative place counts from the end.
func span(text string, first, last int) string {
	if first < 0 {
		first += len(text) + 1
	}
	if last < 0 {
		last += len(text) + 1
	}
	if first, last = max(first, 1), min(last, len(text)); first > last {
		return ""
	}
	return text[first-1 : last]
}

func substring(c call) int {
	return c.give(lua.LString(span(c.text(1), c.place(2, 1), c.place(3, -1))))
}

func byteCodes(c call) int {
	const mostCodes = 100
	first := c.place(2, 1)
	codes := span(c.text(1), first, c.place(3, first))
	if len(codes) > mostCodes {
		c.fail(luaError("string.byte has a limit of %d bytes at a time", mostCodes))
	}
	c.spend(len(codes))
	for i := range len(codes) {
		c.giveInt(int(codes[i]))
	}
	return len(codes)
}

func fromByteCodes(c call) int {
	codes := make([]byte, c.state.GetTop())
	for i := range codes {
		code := c.whole(i + 1)
		if code < 0 || code > math.MaxUint8 {
			c.reject(i+1, "a number from 0 to 255")
		}
		codes[i] = byte(code)
	}
	return c.giveJoined([]string{string(codes)}, "")
}

func repeat(c call) int {
	text, separator := c.text(1), c.optionalText(3)
	times := c.whole(2)
	if times <= 0 || len(text)+len(separator) == 0 {
		return c.give(lua.LString(""))
	}
	c.takeText(int(min(float64(times)*float64(len(text)+len(separator))-float64(len(separator)), math.MaxInt32)))
	return c.give(lua.LString(strings.Repeat(text+separator, int(times)-1) + text))
}

// find searches for plain text. Matching a pattern can take longer than any budget, and cannot be interrupted.
func find(c call) int {
	text, wanted, from := c.text(1), c.text(2), c.place(3, 1)
	c.scan(len(text) + len(wanted))
	if lua.LVIsFalse(c.arg(4)) && strings.ContainsAny(wanted, "^$*+?.([%-") {
		c.fail(luaError("%s would be a pattern, and patterns are not available in Cowl's Lua", describe(c.arg(2))).
			WithFix("to find it as it stands, write string.find(text, wanted, 1, true)"))
	}
	rest := span(text, from, -1)
	i := strings.Index(rest, wanted)
	if i < 0 {
		return c.give(lua.LNil)
	}
	before := len(text) - len(rest) + i
	return c.giveInt(before+1) + c.giveInt(before+len(wanted))
}

// directive is all of Go's formatting that is let through, with widths of two digits at most.
var directive = lazy.Regexp(`^(%[-+ 0#]{0,5}\d{0,2})(\.\d{0,2})?([disfeEgGxXo%])`)

func format(c call) int {
	const stepsPerDirective = 20
	var parts []string
	for rest, n := c.text(1), 2; ; {
		plain, _, found := strings.Cut(rest, "%")
		if parts, rest = append(parts, plain), rest[len(plain):]; !found {
			return c.giveJoined(parts, "")
		}
		c.spend(stepsPerDirective)
		match := directive().FindStringSubmatch(rest)
		if match == nil {
			c.fail(luaError("string.format does not know %.5q", rest).
				WithFix("use %%d for a whole number, %%.2f for a decimal, %%s for a text or %%%% for a percent sign"))
		}
		if rest = rest[len(match[0]):]; match[3] == "%" {
			parts = append(parts, "%")
			continue
		}
		part := c.formatted(n, match[1], match[2], match[3])
		c.takeText(len(part))
		parts, n = append(parts, part), n+1
	}
}

func (c call) formatted(n int, flags, precision, verb string) string {
	if n > c.state.GetTop() {
		c.fail(luaError("string.format has more %% places than values to put in them"))
	}
	switch verb {
	case "s":
		return fmt.Sprintf(strings.ReplaceAll(flags, "#", "")+precision+verb, c.textOf(c.arg(n)))
	case "d", "i":
		return fmt.Sprintf(flags+precision+"d", c.whole(n))
	case "x", "X", "o":
		return fmt.Sprintf(flags+precision+verb, c.whole(n))
	}
	if precision == "" {
		precision = ".6"
	}
	return fmt.Sprintf(flags+precision+verb, c.number(n))
}
