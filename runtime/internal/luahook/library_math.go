package luahook

import (
	"math"

	lua "github.com/yuin/gopher-lua"
)

func mathLibrary() library {
	const radiansPerDegree = math.Pi / 180
	members := libraryOf("math.", map[string]func(call) int{
		// In floats 0.29 * 100 is just under 29. Its floor should be 29, as it is in the rules.
		"floor": unary(func(f float64) float64 { return math.Floor(snapped(f)) }),
		"ceil":  unary(func(f float64) float64 { return math.Ceil(snapped(f)) }),
		"abs":   unary(math.Abs), "sqrt": unary(math.Sqrt), "exp": unary(math.Exp), "log10": unary(log10),
		"sin": unary(math.Sin), "cos": unary(math.Cos), "tan": unary(math.Tan),
		"asin": unary(math.Asin), "acos": unary(math.Acos), "atan": unary(math.Atan),
		"deg":  unary(func(f float64) float64 { return f / radiansPerDegree }),
		"rad":  unary(func(f float64) float64 { return f * radiansPerDegree }),
		"fmod": ofTwo(math.Mod), "pow": ofTwo(power), "atan2": ofTwo(math.Atan2),
		"max": extreme(func(a, b float64) bool { return a > b }),
		"min": extreme(func(a, b float64) bool { return a < b }),
		"log": logarithm, "modf": modf, "random": random,
	})
	members["pi"] = lua.LNumber(math.Pi)
	members["huge"] = lua.LNumber(math.Inf(1))
	return members
}

// atMost refuses extra arguments where their number decides what a call means.
func (c call) atMost(count int) {
	if c.state.GetTop() > count {
		c.fail(luaError("%s is given %d arguments, but takes no more than %d", c.name, c.state.GetTop(), count))
	}
}

func unary(function func(float64) float64) func(call) int {
	return func(c call) int { return c.pushResults(number(function(c.number(1)))) }
}

func ofTwo(function func(a, b float64) float64) func(call) int {
	return func(c call) int { return c.pushResults(number(function(c.number(1), c.number(2)))) }
}

func extreme(beats func(a, b float64) bool) func(call) int {
	return func(c call) int {
		best := c.number(1)
		for n := 2; n <= c.state.GetTop(); n++ {
			f := c.number(n)
			if beats(f, best) {
				best = f
			}
		}
		return c.pushResults(number(best))
	}
}

func logarithm(c call) int {
	log := math.Log(c.number(1))
	if c.arg(2) != lua.LNil {
		log /= math.Log(c.number(2))
	}
	return c.pushResults(number(log))
}

// log10 is exact at the powers of ten, where math.Log10 can be slightly off.
func log10(f float64) float64 {
	log := math.Log10(f)
	if whole := math.Round(log); math.Pow(10, whole) == f {
		return whole
	}
	return log
}

func modf(c call) int {
	whole, part := math.Modf(snapped(c.number(1)))
	if math.IsInf(whole, 0) {
		part = 0
	}
	return c.pushResults(number(whole), number(part))
}

func random(c call) int {
	c.check(c.host.Before(Random))
	c.atMost(2)
	if c.state.GetTop() == 0 {
		c.fail(luaError("math.random needs to know its sides, so that its odds can be counted").
			WithFix("write math.random(100) for 1 to 100, or math.random(low, high)"))
	}
	low, high := int64(1), c.whole(1)
	if c.state.GetTop() == 2 {
		low, high = high, c.whole(2)
	}
	if low > high {
		c.fail(luaError("math.random has no numbers to choose from between %d and %d", low, high))
	}
	face, err := c.host.Face(low, high)
	c.check(err)
	return c.pushResults(number(float64(face)))
}
