package luahook

import (
	"maps"
	"math"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"github.com/cowl-lang/cowl/lang/diag"
)

// A library is functions and constants by name.
type library map[string]lua.LValue

var basics = libraryOf("", map[string]func(call) int{
	"assert": assert, "error": raise, "ipairs": ipairs, "next": next, "pairs": pairs,
	"select": selectFrom, "tonumber": tonumber, "tostring": tostring, "type": typeOf,
})

var libraries = map[string]library{"math": mathLibrary(), "string": stringLibrary, "table": tableLibrary}

func belongsToLua(name string) bool { return basics[name] != nil || libraries[name] != nil }

const (
	noOutside  = "rules cannot reach files, clocks or anything else outside the game"
	noLoading  = "put helpers in a .lua file, and load it with use"
	noCatching = "an error always stops the rule, so test with if first"
	noInsides  = "use plain tables, locals and functions"
	noPatterns = "there are no patterns; use string.find with plain text, and string.sub"
	noUnpack   = "write the items out: list[1], list[2]"
)

// leftOut is what standard Lua has and the sandbox lacks, with what to do instead.
var leftOut = map[string]string{
	"os": noOutside, "io": noOutside, "channel": noOutside,
	"require": noLoading, "dofile": noLoading, "loadfile": noLoading, "load": noLoading, "loadstring": noLoading,
	"module": noLoading, "package": noLoading,
	"pcall": noCatching, "xpcall": noCatching,
	"_G": noInsides, "_ENV": noInsides, "_VERSION": noInsides, "_printregs": noInsides, "debug": noInsides,
	"getfenv": noInsides, "setfenv": noInsides, "getmetatable": noInsides, "setmetatable": noInsides,
	"rawget": noInsides, "rawset": noInsides, "rawequal": noInsides, "rawlen": noInsides,
	"newproxy": noInsides, "collectgarbage": noInsides, "coroutine": noInsides,
	"print":  `use say("…")`,
	"unpack": noUnpack, "table.unpack": noUnpack,
	"string.gsub": noPatterns, "string.gmatch": noPatterns, "string.match": noPatterns, "string.gfind": noPatterns,
	"math.randomseed": "the game's own seed decides every roll",
	"math.round":      "use round(x)",
	"table.getn":      "write #list",
}

// everydayWords are left out, but a game may well have values of these names, so only calls through them are refused.
var everydayWords = map[string]bool{"load": true, "module": true, "package": true, "channel": true, "debug": true}

func unavailable(name string) *diag.Diagnostic {
	fault := luaError("%.60s is not available in Cowl's Lua", name)
	fault.Fix = leftOut[name]
	return fault
}

func noMember(library, member string) *diag.Diagnostic {
	fault := unavailable(library + "." + member)
	if fault.Fix == "" {
		return fault.Suggest(member, maps.Keys(libraries[library]))
	}
	return fault
}

// A call is one call of a library function. Its arguments count from 1.
type call struct {
	*Sandbox
	name string
}

func libraryOf(prefix string, functions map[string]func(call) int) library {
	members := library{}
	for name, function := range functions {
		fullName := prefix + name
		members[name] = builtin(func(s *Sandbox) int {
			s.spend(s.state.GetTop())
			return function(call{s, fullName})
		})
	}
	return members
}

func (s *Sandbox) pushInt(n int) int { return s.pushResults(number(float64(n))) }

func (c call) reject(n int, wanted string) {
	c.fail(luaError("%s needs %s as argument %d, but this is %s", c.name, wanted, n, describe(c.arg(n))))
}

func (c call) number(n int) float64 {
	f, ok := c.asNumber(c.arg(n))
	if !ok {
		c.reject(n, "a number")
	}
	return f
}

// truncated returns an argument without its fraction. It may be infinite.
func (c call) truncated(n int) float64 {
	f := c.number(n)
	if math.IsNaN(f) {
		c.reject(n, "a whole number")
	}
	return math.Trunc(snapped(f))
}

// whole returns an argument without its fraction, and refuses one too large to be exact.
func (c call) whole(n int) int64 {
	f := c.truncated(n)
	if math.Abs(f) >= exactBound {
		c.fail(tooLarge())
	}
	return int64(f)
}

// place returns a position or a count, or otherwise if it is left out. One too large for any text or list is capped.
func (c call) place(n, otherwise int) int {
	if c.arg(n) == lua.LNil {
		return otherwise
	}
	return int(min(max(c.truncated(n), -math.MaxInt32), math.MaxInt32-1))
}

func (c call) text(n int) string {
	if !isTextLike(c.arg(n)) {
		c.reject(n, "a text")
	}
	return c.textOf(c.arg(n))
}

func (c call) optionalText(n int) string {
	if c.arg(n) == lua.LNil {
		return ""
	}
	return c.text(n)
}

// table returns the first argument, which must be one.
func (c call) table() *table {
	t, ok := c.arg(1).(*table)
	if !ok {
		c.reject(1, "a table")
	}
	c.materialize(t)
	return t
}

func assert(c call) int {
	if lua.LVIsFalse(c.arg(1)) {
		c.stop(c.arg(2), "this assert does not hold")
	}
	return c.state.GetTop()
}

func raise(c call) int {
	c.stop(c.arg(1), "this Lua stopped with an error")
	return 0
}

func (c call) stop(message lua.LValue, otherwise string) {
	if isTextLike(message) && message != lua.LString("") {
		otherwise = strings.ToValidUTF8(c.textOf(message), "")
	}
	c.fail(luaError("%.1000s", otherwise))
}

var (
	nextPair = libraryOf("", map[string]func(call) int{"pairs": next})["pairs"]
	nextItem = libraryOf("", map[string]func(call) int{"ipairs": func(c call) int {
		items := c.table().items
		done := c.place(2, 0)
		if done < 0 || done >= len(items) || items[done] == lua.LNil {
			return c.pushResults(lua.LNil)
		}
		return c.pushResults(number(float64(done+1)), visibleItem(items[done]))
	}})["ipairs"]
)

func ipairs(c call) int { return c.pushResults(nextItem, c.table(), number(0)) }
func pairs(c call) int  { return c.pushResults(nextPair, c.table(), lua.LNil) }
func typeOf(c call) int { return c.pushResults(lua.LString(c.arg(1).Type().String())) }

func next(c call) int {
	key, v := c.next(c.table(), c.arg(2))
	if key == lua.LNil {
		return c.pushResults(lua.LNil)
	}
	return c.pushResults(key, v)
}

func tostring(c call) int { return c.pushJoined([]string{c.textOf(c.arg(1))}, "") }

func selectFrom(c call) int {
	count := c.state.GetTop() - 1
	if c.arg(1) == lua.LString("#") {
		return c.pushInt(count)
	}
	n := c.place(1, 0)
	switch {
	case n == 0 || n < -count:
		c.reject(1, "the place of an argument")
	case n < 0:
		return -n
	}
	return max(count-n+1, 0)
}

func tonumber(c call) int {
	const decimal, highestBase = 10, 36
	f, ok := c.asNumber(c.arg(1))
	base := c.place(2, decimal)
	if base != decimal {
		if base < 2 || base > highestBase {
			c.reject(2, "a base from 2 to 36")
		}
		f, ok = parseInBase(c.text(1), base)
	}
	if !ok {
		return c.pushResults(lua.LNil)
	}
	return c.pushResults(number(f))
}
