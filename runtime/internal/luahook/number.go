package luahook

import (
	"math"
	"regexp"
	"strconv"
	"strings"
	"sync"

	lua "github.com/yuin/gopher-lua"

	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/value"
)

const (
	// exactBound is where floats start to skip whole numbers. The bound itself is not exact, since 2^53 + 1 rounds to it.
	exactBound = 1 << 53

	tolerance      = 1e-9
	maxDenominator = 10_000
	// fractionBound is where floats become so coarse that one could pass for a fraction by accident.
	fractionBound = 1 << 31

	// The cost of a number that needs big arithmetic.
	stepsPerDecimal = 40
	bytesPerDecimal = 160
)

// smallNumbers spares the allocation that putting a float in an interface takes.
var smallNumbers = func() (numbers [1024]lua.LValue) {
	for i := range numbers {
		numbers[i] = lua.LNumber(i)
	}
	return numbers
}()

func number(f float64) lua.LValue {
	if f >= 0 && f < float64(len(smallNumbers)) && f == float64(int(f)) {
		return smallNumbers[int(f)]
	}
	return lua.LNumber(f)
}

func tooLarge() *diag.Diagnostic {
	return luaError("this number is past the limit of %d, up to which Lua counts exactly", int64(exactBound-1)).
		WithFix("work it out in the rules, whose numbers are exact at any size")
}

func toFloat(v value.Value) (float64, error) {
	f, _ := v.AsFloat()
	if math.Abs(f) >= exactBound {
		return 0, tooLarge()
	}
	return f, nil
}

// fromFloat returns the number that f stands for, and whether that took big arithmetic.
func fromFloat(f float64) (v value.Value, slow bool, err error) {
	switch {
	case math.IsNaN(f) || math.IsInf(f, 0):
		return v, false, luaError("Lua worked out %s, which is not a number that the rules can use", formatNumber(f)).
			WithFix("look for a division by zero")
	case math.Abs(f) >= exactBound:
		return v, false, tooLarge()
	case isWhole(f):
		return value.Int(int64(f)), false, nil
	}
	if num, den, ok := simpleFraction(f); ok {
		v, err = value.Div(value.Int(num), value.Int(den))
		return v, false, err
	}
	v, _ = value.ParseNumber(strconv.FormatFloat(f, 'f', -1, 64))
	return v, true, nil
}

// simpleFraction tries the convergents of f's continued fraction, which include every simple fraction near enough.
func simpleFraction(f float64) (num, den int64, ok bool) {
	if math.Abs(f) >= fractionBound {
		return 0, 0, false
	}
	whole := math.Floor(f)
	part := f - whole
	p, q, lastP, lastQ := 0.0, 1.0, 1.0, 0.0
	for rest := part; q <= maxDenominator; {
		if math.Abs(p/q-part) <= tolerance {
			return int64(whole)*int64(q) + int64(p), int64(q), true
		}
		var term float64
		term, rest = math.Modf(1 / rest)
		p, q, lastP, lastQ = term*p+lastP, term*q+lastQ, p, q
	}
	return 0, 0, false
}

// isWhole reports whether f has no fraction, which is true of infinity too.
func isWhole(f float64) bool { return f == math.Trunc(f) }

// snapped returns the nearest whole number if f is within the tolerance of it, and otherwise f.
func snapped(f float64) float64 {
	if whole := math.Round(f); math.Abs(f-whole) <= tolerance {
		return whole
	}
	return f
}

func formatNumber(f float64) string {
	switch {
	case math.IsNaN(f):
		return "nan"
	case math.IsInf(f, 0):
		return strings.ToLower(strings.TrimPrefix(strconv.FormatFloat(f, 'g', -1, 64), "+"))
	case isWhole(f) && math.Abs(f) < exactBound:
		return strconv.FormatInt(int64(f), 10)
	}
	return strconv.FormatFloat(f, 'g', 14, 64)
}

var (
	decimalNumeral = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?$`)
	})
	hexNumeral = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^[-+]?0[xX](?:[[:xdigit:]]+\.?[[:xdigit:]]*|\.[[:xdigit:]]+)(?:[pP][-+]?\d+)?$`)
	})
)

// parseNumber reads a numeral as Lua does. gopher-lua reads it as Go does, so that "010" is 8.
func parseNumber(text string) (float64, bool) {
	text = strings.TrimSpace(text)
	if !decimalNumeral().MatchString(text) && !hexNumeral().MatchString(text) {
		return 0, false
	}
	if strings.ContainsAny(text, "xX") && !strings.ContainsAny(text, "pP") {
		text += "p0" // Go insists on the exponent
	}
	f, err := strconv.ParseFloat(text, 64)
	return f, err == nil || math.IsInf(f, 0)
}

// parseInBase reads a whole number of up to 64 bits, and its sign.
func parseInBase(text string, base int) (float64, bool) {
	text = strings.TrimSpace(text)
	digits, negative := strings.CutPrefix(text, "-")
	if !negative {
		digits = strings.TrimPrefix(text, "+")
	}
	if base == 16 && (strings.HasPrefix(digits, "0x") || strings.HasPrefix(digits, "0X")) {
		digits = digits[len("0x"):]
	}
	n, err := strconv.ParseUint(digits, base, 64)
	if negative {
		return -float64(n), err == nil
	}
	return float64(n), err == nil
}

// asNumber returns a number, or the number that a text spells.
func (s *Sandbox) asNumber(v lua.LValue) (float64, bool) {
	switch v := v.(type) {
	case lua.LNumber:
		return float64(v), true
	case lua.LString:
		s.spend(len(v))
		return parseNumber(string(v))
	}
	return 0, false
}
