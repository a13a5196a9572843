package luahook

import (
	"math"
	"strings"
	"unicode"
	"unicode/utf8"

	lua "github.com/yuin/gopher-lua"
)

var stringLibrary = libraryOf("string.", map[string]func(call) int{
	"byte": byteCodes, "char": fromByteCodes, "find": find, "format": format, "rep": repeat, "sub": substring,
	"len":     func(c call) int { return c.pushInt(len(c.text(1))) },
	"lower":   respell(func(text string) string { return mapLetters(unicode.ToLower, text) }),
	"upper":   respell(func(text string) string { return mapLetters(unicode.ToUpper, text) }),
	"reverse": respell(reversed),
})

func respell(change func(string) string) func(call) int {
	return func(c call) int {
		text := c.text(1)
		c.spend(len(text) / 4)
		return c.pushJoined([]string{change(text)}, "")
	}
}

// mapLetters changes each whole letter. Unlike strings.Map it keeps the bytes of a letter that has been cut,
// so that the pieces can be joined again.
func mapLetters(change func(rune) rune, text string) string {
	changed := make([]byte, 0, len(text))
	for text != "" {
		letter, size := utf8.DecodeRuneInString(text)
		if letter == utf8.RuneError {
			changed = append(changed, text[:size]...)
		} else {
			changed = utf8.AppendRune(changed, change(letter))
		}
		text = text[size:]
	}
	return string(changed)
}

// reversed keeps each whole letter in one piece, and takes a letter that has been cut byte by byte.
func reversed(text string) string {
	backward := make([]byte, 0, len(text))
	for text != "" {
		_, size := utf8.DecodeLastRuneInString(text)
		last := len(text) - size
		backward = append(backward, text[last:]...)
		text = text[:last]
	}
	return string(backward)
}

// span returns the bytes from first to last, where a negative place counts from the end.
func span(text string, first, last int) string {
	if first < 0 {
		first += len(text) + 1
	}
	if last < 0 {
		last += len(text) + 1
	}
	first, last = max(first, 1), min(last, len(text))
	if first > last {
		return ""
	}
	return text[first-1 : last]
}

func substring(c call) int {
	return c.pushResults(lua.LString(span(c.text(1), c.place(2, 1), c.place(3, -1))))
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
		c.pushInt(int(codes[i]))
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
	return c.pushJoined([]string{string(codes)}, "")
}

func repeat(c call) int {
	text := c.text(1)
	separator := c.optionalText(3)
	times := c.whole(2)
	if times <= 0 || len(text)+len(separator) == 0 {
		return c.pushResults(lua.LString(""))
	}
	size := float64(times)*float64(len(text)+len(separator)) - float64(len(separator))
	c.allocateText(int(min(size, math.MaxInt32)))
	return c.pushResults(lua.LString(strings.Repeat(text+separator, int(times)-1) + text))
}

// find searches for plain text. Matching a pattern can take longer than any budget, and cannot be interrupted.
func find(c call) int {
	text := c.text(1)
	wanted := c.text(2)
	from := c.place(3, 1)
	c.scan(len(text) + len(wanted))
	if lua.LVIsFalse(c.arg(4)) && strings.ContainsAny(wanted, "^$*+?.([%-") {
		c.fail(luaError("%s would be a pattern, and patterns are not available in Cowl's Lua", describe(c.arg(2))).
			WithFix("to find it as it stands, write string.find(text, wanted, 1, true)"))
	}
	rest := span(text, from, -1)
	i := strings.Index(rest, wanted)
	if i < 0 {
		return c.pushResults(lua.LNil)
	}
	before := len(text) - len(rest) + i
	return c.pushInt(before+1) + c.pushInt(before+len(wanted))
}
