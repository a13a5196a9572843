package luahook

import (
	"math"

	lua "github.com/yuin/gopher-lua"
)

// textArithmetic is the metatable of texts. It makes "010" + 1 read its numeral as tonumber does.
var textArithmetic = func() *lua.LTable {
	metatable := &lua.LTable{Metatable: lua.LNil}
	for event, operate := range map[string]func(a, b float64) float64{
		"__add": func(a, b float64) float64 { return a + b },
		"__sub": func(a, b float64) float64 { return a - b },
		"__mul": func(a, b float64) float64 { return a * b },
		"__div": func(a, b float64) float64 { return a / b },
		"__mod": modulo,
		"__pow": power,
	} {
		metatable.RawSetString(event, builtin(func(s *Sandbox) int { return s.calculate(operate) }))
	}
	metatable.RawSetString("__unm", builtin(func(s *Sandbox) int { return s.pushResults(number(-s.operand(1))) }))
	return metatable
}()

// replacedOperators are the ones that gopher-lua works out differently from Lua when the right side is a fraction.
var replacedOperators = map[string]*lua.LFunction{"%": replacement(modulo), "^": replacement(power)}

// replacement returns a function to call in place of an operator. It refunds the steps that preparing the call took.
func replacement(operate func(a, b float64) float64) *lua.LFunction {
	// Preparing takes at least two instructions: one for the function and one for its arguments.
	// A larger refund would make some calls free.
	const stepsToPrepare = 2
	return builtin(func(s *Sandbox) int {
		s.steps -= stepsToPrepare
		return s.calculate(operate)
	})
}

func (s *Sandbox) calculate(operate func(a, b float64) float64) int {
	return s.pushResults(number(operate(s.operand(1), s.operand(2))))
}

func (s *Sandbox) operand(n int) float64 {
	f, ok := s.asNumber(s.arg(n))
	if !ok {
		s.fail(noArithmetic(s.arg(n).Type().String()))
	}
	return f
}

// modulo is a % b. By a fraction it follows Lua 5.1's formula, whose rounding makes 1 % 0.2 come to 0.
// By a whole number it is the exact remainder, like gopher-lua's own. The formula gives the same below 2^53.
func modulo(a, b float64) float64 {
	if !isWhole(b) {
		// The conversion keeps a processor from multiplying and subtracting with only one rounding.
		return a - float64(math.Floor(a/b)*b)
	}
	remainder := math.Mod(a, b)
	if remainder != 0 && (remainder < 0) != (b < 0) {
		remainder += b
	}
	return remainder
}

// power is a ^ b. Go's own misses a whole root such as 27 ^ (1/3) in the last digit or two.
func power(a, b float64) float64 {
	const roundingError = 2e-15 // as a share of the result
	result := math.Pow(a, b)
	whole := math.Round(result)
	if !isWhole(b) && math.Abs(result-whole) <= roundingError*whole {
		return whole
	}
	return result
}
