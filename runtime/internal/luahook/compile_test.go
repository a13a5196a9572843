package luahook

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/limit"
)

func describeNames(names []Name) string {
	var parts []string
	for _, name := range names {
		parts = append(parts, fmt.Sprintf("%s %s %d:%d", []string{"read", "call", "assign"}[name.Use], name.Text, name.Pos.Line(), name.Pos.Column()))
	}
	return strings.Join(parts, ", ")
}

func TestChunkReportsWhatItMentions(t *testing.T) {
	body := `
local mine = level(level, level)
damage = target.Body + math.floor(mine) + target["Max Range"]
for i, v in ipairs({bonus = 1}) do local load = i end
local function inner() return load, i end`
	chunk, err := Compile(body, inFile(body))
	if err != nil {
		t.Fatal(err)
	}
	want := "call level 4:14, read level 4:14, assign damage 5:1, read target 5:10, read load 7:31, read i 7:37"
	if got := describeNames(chunk.Names); got != want {
		t.Errorf("names are %s\nwant %s", got, want)
	}
	if want := []string{"Body", "Max Range", "bonus"}; !slices.Equal(chunk.Fields, want) {
		t.Errorf("fields are %q, want %q", chunk.Fields, want)
	}
	if chunk.Random || chunk.Returns {
		t.Errorf("Random is %v and Returns is %v, want neither", chunk.Random, chunk.Returns)
	}
	chunk, err = Compile("local die = math.random if die then return 1 end", diag.Pos{})
	if err != nil || !chunk.Random || !chunk.Returns {
		t.Errorf("got %+v, %v; want Random and Returns", chunk, err)
	}
}

func TestHelpersStandAlone(t *testing.T) {
	body := "\nfunction a(x, y) return b(x) end\nlocal function b(n) return b(n) end"
	chunks, err := CompileHelpers(body, inFile(body))
	if err != nil || len(chunks) != 2 {
		t.Fatalf("got %d chunks, %v", len(chunks), err)
	}
	for i, want := range []string{"call a 4:10 [x y] call b 4:25", "call b 5:16 [n] call b 5:16"} {
		if got := fmt.Sprint(describeNames(chunks[i].Defines), " ", chunks[i].Params, " ", describeNames(chunks[i].Names)); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
	for body, want := range map[string]string{
		"function a() end\nlocal seen = 0": "a.cowl:4:1: Lua helpers can only be function definitions",
		"function t.f() end":               "only be function definitions",
		"function next() end":              "Lua's own names",
		"function f(...) end":              "... is not available",
		"function f() os.exit() end":       "os is not available",
		"function f(":                      "before it is complete",
	} {
		if _, err := CompileHelpers(body, inFile(body)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", body, err, want)
		}
	}
}

func TestOnlyDefines(t *testing.T) {
	for body, want := range map[string]bool{
		"function f() end local function g() end": true,
		"": false, "function f(": false, "function f() end return f()": false,
		"local f = function() end": false, "function t:f() end": false,
	} {
		if OnlyDefines(body) != want {
			t.Errorf("OnlyDefines(%q) is not %v", body, want)
		}
	}
}

func TestNothingOutsideCanBeNamed(t *testing.T) {
	cases := map[string]string{
		"print('hi')":                "say(",
		"return string.gsub":         "string.gsub is not available",
		"return ('a'):match('a')":    "string.match is not available",
		"local s = 'a' s:gmatch('')": "string.gmatch is not available",
		"return math.flor(1)":        "did you mean floor?",
		"math.randomseed(1)":         "seed",
		"return table.unpack({})":    "table.unpack is not available",
		"debug.traceback()":          "debug is not available",
		"return os.time()":           "os is not available",
		"return ('').__index":        "has no field __index",
		"return ...":                 "... is not available",
		"return function(...) end":   "... is not available",
		"goto done ::done::":         "goto",
	}
	for name := range strings.FieldsSeq(`os io require dofile loadfile load loadstring module package getfenv setfenv
		newproxy print _printregs collectgarbage debug channel coroutine _G rawset rawget getmetatable setmetatable
		pcall xpcall unpack`) {
		cases["return "+name+"()"] = name + " is not available"
	}
	wantErrors(t, diag.Lua, limit.Limits{}, cases)
}

func TestTheLibraryCannotBeChanged(t *testing.T) {
	wantErrors(t, diag.Lua, limit.Limits{}, map[string]string{
		"math = 1":                    "cannot be changed",
		"type = 1":                    "cannot be changed",
		"math.floor = nil":            "cannot be changed",
		"string['x'], level = 1, 2":   "cannot be changed",
		"function table.keep() end":   "cannot be changed",
		"function string:keep() end":  "cannot be changed",
		"local m = math m.seen = 1":   "only with a dot",
		"table.insert(string, 1)":     "only with a dot",
		"math.floor.seen = 1":         "has no field seen",
		"function f() end":            "write local function f",
		"end local n = 0 function f(": `does not expect "end"`,
	})
	wantValues(t, map[string]string{"local type, math = 1, {pi = 3} math.pi = 4 return type + math.pi": "5"})
}

func TestErrorsCarryTheFilesLine(t *testing.T) {
	wantErrors(t, diag.Lua, limit.Limits{}, map[string]string{
		"\n  local t = nil\n  return t.x\n":                         "a.cowl:5:3: t is nil (none), so it has no field x",
		"\n\nreturn 1 + {}":                                         "a.cowl:5:1: arithmetic needs numbers",
		"\nlocal function f()\n return #5\nend\nreturn f()":         "a.cowl:5:2: # needs",
		"\nlocal s = 'a'\nreturn s:rep()":                           "a.cowl:5:1: string.rep needs a number",
		"\ntable.sort({1, 2}, function()\n error('no') end)":        "a.cowl:5:2: no",
		"\nif false then\nelseif os then end":                       "a.cowl:5:8: os",
		"\n\nreturn 1 / 0\n":                                        "a.cowl:5:1: Lua worked out inf",
		"\nif level != 2 then end":                                  "a.cowl:4:10: Lua does not expect \"!\" here (Lua writes ~=",
		"\nif level then\n  level = 1\n\n":                          "a.cowl:5:3: this Lua stops before",
		"\nlocal s = 'open\nreturn s":                               "a.cowl:4:1: this text has no closing quote",
		" return nothing.x":                                         "a.cowl:3:20:",
		"\nlocal function f() return nil + 1 end\nreturn (f()) + 1": "a.cowl:4:1:",
	})
}

func TestMistakesAreExplained(t *testing.T) {
	wantErrors(t, diag.Lua, limit.Limits{}, map[string]string{
		"level += 1":                   "x = x + 1",
		"return 3d6":                   `roll("3d6")`,
		"return [1]":                   "{1, 2, 3}",
		"return target.Agilité":        `owner["name"]`,
		"return [[a":                   "]]",
		"break":                        "not inside a loop",
		"return 1, 2":                  "only one value",
		"return 1e":                    "not a number",
		"return nothing + 1":           "(x or 0)",
		"return 'a' + 1":               "joined with ..",
		"return 2 * target":            "self[stat]",
		"return -{}":                   "minus sign",
		"return nothing < 1":           "nil (none) and a number",
		"return target >= other":       "put in order",
		"return 'a' .. nothing":        "tostring",
		"local f f()":                  "not a function",
		"target:hit()":                 "hit(owner",
		"for x in gappy do end":        "ipairs(list)",
		"for i = 1, nothing do end":    "from a number to a number",
		"for i = 1, 2, 0 do end":       "steps of the number 0",
		"local t = {} t[nil] = 1":      "cannot be a key",
		"local t = {[0/0] = 1}":        "cannot be a key",
		"assert(level > 5, 'too low')": "too low",
		"error({})":                    "stopped with an error",
		"error('100%d')":               "100%d",
	})
}

func TestOversizedSourceIsRefused(t *testing.T) {
	wantErrors(t, diag.Limit, limit.Limits{}, map[string]string{
		"return " + strings.Repeat("{", 2_000_000):                            "limit of 65536 bytes",
		"return " + strings.Repeat("{", 30_000) + strings.Repeat("}", 30_000): "limit of 100",
		"return 1" + strings.Repeat("+1", 30_000):                             "limit of 100",
		"return 1" + strings.Repeat(" ..1", 15_000):                           "limit of 100",
		strings.Repeat("do ", 5000) + strings.Repeat("end ", 5000):            "limit of 100",
		strings.Repeat("local a ", 300):                                       "fewer locals",
	})
	wantValues(t, map[string]string{
		"if level == 0 then" + strings.Repeat(" elseif level == 1 then", 300) + " else return 7 end": "7",
		"return #{" + strings.Repeat("1,", 30_000) + "}":                                             "30000",
		"return #(1" + strings.Repeat(" ..1", 120) + ")":                                             "121",
	})
}

// Plain gopher-lua gets these wrong.
func TestMiscompiledForms(t *testing.T) {
	wantValues(t, map[string]string{
		"local a, b = 1, 2; a, b = b, a; return a * 10 + b":                                                "21",
		"local a, b = 0, 1 for i = 1, 10 do a, b = b, a + b end return a":                                  "55",
		"local t, i = {1, 2}, 1 i, t[i] = 2, 9 t[1], t[2] = t[2], t[1] return t":                           "[2, 9]",
		"local x = 5 x = (level or 1) and x return x":                                                      "5",
		"local function f(a) local b = 7 a = (math.abs(b)) return a + b end return f(1)":                   "14",
		"local function f() return 1 end local f = function() return f() + 1 end return f()":               "2",
		"local function f() return 8 end local t = {1, 2, x = f()} return {#t, t.x}":                       "[2, 8]",
		"local t = {" + strings.Repeat("1, ", 50) + "math.abs(2)} return {#t, t[1], t[51]}":                "[51, 1, 2]",
		"do local a, b, c = 1, 1, 1 end local n = 0 for k, v in next, {4} do n = v end return n":           "4",
		"local n = 0 for _ in ipairs({1, 2}) do if false then n = 5 end n = n + 1 end return n":            "2",
		"local n = 0 while true do if false then n = 5 end n = n + 1 if n > 2 then break end end return n": "3",
		`local f for i = 1, 2 do if i then local x = 1 f = function() return x end break end end
		 local a, b, c, d, e = 9, 9, 9, 9, 9 return f()`: "1",
		"return {0010, '010' + 1, tonumber('1e2'), tonumber('010'), tonumber('0x1F'), tonumber(' -.5 ')}": "[10, 11, 100, 10, 31, -1/2]",
		"return {tonumber('1_0'), tonumber('inf'), tonumber('0b1'), tonumber(''), tonumber('ff', 16)}":    "[none, none, none, none, 255]",
	})
}
