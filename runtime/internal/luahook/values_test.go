package luahook

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/limit"
	"github.com/cowl-lang/cowl/lang/value"
)

func TestNumbersCross(t *testing.T) {
	wantValues(t, map[string]string{
		"return {1/3, 0.1 + 0.2, -7/2, 1/7776, 1 - 1e-12, 1e-12}": "[1/3, 3/10, -7/2, 1/7776, 1, 0]",
		"return {0.1234567, 1e12 + 0.1}":                          "[1234567/10000000, 10000000000001/10]",
		"return {2^53 - 1, 1 - 2^53}":                             "[9007199254740991, -9007199254740991]",
		"return 6/2 .. ' ' .. 1e15 .. ' ' .. 0.1 + 0.2":           `"3 1000000000000000 0.3"`,
		"return {math.floor(0.29 * 100), math.ceil(0.07 * 100)}":  "[29, 7]",
	})
	wantErrors(t, diag.Lua, limit.Limits{}, map[string]string{
		"return 0/0": "nan", "return -math.huge": "-inf", "target.Body = 1/0": "inf",
		"return 2^53 + 1": "limit", "return -2^60": "limit", "return vast": "limit",
		"return 9007199254740993 - 9007199254740992": "limit",
	})
}

func TestSimpleFractionsSurviveFloats(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 20_000 {
		num, den := random.Int64N(2_000_000)-1_000_000, 1+random.Int64N(maxDenominator)
		want, _ := value.Div(value.Int(num), value.Int(den))
		if got, _, err := fromFloat(float64(num) / float64(den)); err != nil || got != want {
			t.Fatalf("%v came back as %v, %v", want, got, err)
		}
	}
}

func TestListsCross(t *testing.T) {
	wantValues(t, map[string]string{
		"return": "none", "return {}": "[]", "return {true, false, 'a', {nil}}": `[true, false, "a", [none]]`,
		"return {#gappy, gappy[2] == nil, gappy[3], gappy[5]}":               "[4, true, 3, none]",
		"local n = 0 for _ in ipairs(gappy) do n = n + 1 end return n":       "4",
		"local n = 0 for _ in ipairs({1, nil, 3}) do n = n + 1 end return n": "1",
		"local t = gappy t[1] = 7 table.insert(t, 5) return {t, gappy}":      "[[7, none, 3, none, 5], [1, none, 3, none]]",
		"local t = nested t[1][1] = 2 return {t, nested}":                    "[[[2]], [[1]]]",
		"local t = {} t[3] = 3 t[2] = 2 t[1] = 1 return t":                   "[1, 2, 3]",
		"local t = {1, 2, 3} t[3] = nil return t":                            "[1, 2]",
		"return {[1] = 9, [2] = 9, [3] = 3, 1, 2}":                           "[1, 2, 3]",
		"local t = {1} return {t, t}":                                        "[[1], [1]]",
	})
	wantErrors(t, diag.Lua, limit.Limits{}, map[string]string{
		"local t = {} t[1] = t return t": "holds itself",
		"local t = {} t.a = t show(t)":   "holds itself",
		"return {1, x = 2}":              "neither a list nor a record",
		"return {[1] = 1, [3] = 3}":      "the number 3",
		"return {[target] = 1}":          "Ace, a unit",
		"return {function() end}":        "function cannot be handed",
		"return string.sub('é', 1, 1)":   "middle of a letter",
	})
}

func TestRecordsCross(t *testing.T) {
	wantValues(t, map[string]string{
		"return {z = 1, a = {b = nothing}}":                                        "{z = 1, a = {b = none}}",
		"local t = {a = 1, b = 2} t.a = nil return t":                              "{b = 2}",
		"return {row.name, row.note, row.MaxRange, row.tags[1]}":                   `["Bow", none, 30, "long"]`,
		"local r = row r.name = nil r.extra = 1 r.MaxRange = 5 r.odd = 0 return r": `{name = none, Max Range = 5, note = none, odd = 0, tags = ["long"], extra = 1}`,
	})
	wantErrors(t, diag.Lua, limit.Limits{}, map[string]string{
		"return row.nmae":                        "did you mean name?",
		"local r = row r.name = 1 return r.cost": "has no field cost",
	})
	g := newGame(limit.Limits{})
	for _, body := range []string{"return row", "local r = row for k, v in pairs(r) do r[k] = v end return r"} {
		if got, err := g.run(body); err != nil || !value.Identical(got, g.values["row"]) {
			t.Errorf("%s gives %v, %v", body, got, err)
		}
	}
}

func TestThings(t *testing.T) {
	wantValues(t, map[string]string{
		"target.Body = target.Body - 2 return self['Body']":                            "8",
		"return {target == self, target ~= other, target == 'Ace', 'DrVolt' == other}": "[true, true, true, true]",
		"return {target == other, target == 'Bob', target == nil, target == {}}":       "[false, false, false, false]",
		"local t = {[target] = 1} t[self] = t[self] + 1 return {t[target], t[other]}":  "[2, none]",
		"local t = {} for i = 1, 20 do t[-i] = i end t[self] = 1 return t[target]":     "1",
		"return tostring(target) .. ' hits ' .. other":                                 `"Ace hits Dr. Volt"`,
		"return {target, type(target)}":                                                `[Ace, "userdata"]`,
	})
}

func TestCallsAndAssignments(t *testing.T) {
	wantValues(t, map[string]string{
		"return show(target, 'Stunned', {level = 2, by = self})":                          `[Ace, "Stunned", "level:2", "by:Ace"]`,
		"return show({a = 1}, {}, {1})":                                                   "[{a = 1}, [], [1]]",
		"return show({})":                                                                 "[[]]",
		"return show(row)[1].name":                                                        `"Bow"`,
		"level, damage = level + 1, level return {level, damage}":                         "[3, 2]",
		"return {math.random(6), math.random(2, 4)}":                                      "[106, 204]",
		"local t = {n = 1} function t:add(k) self.n = self.n + k end t:add(2) return t.n": "3",
	})
}

func TestLibrary(t *testing.T) {
	wantValues(t, map[string]string{
		"return {math.max(1, 3, 2), math.min(4, '2'), math.fmod(-7, 3), -7 % 3, math.log(8, 2), math.modf(-2.5)}":  "[3, 2, -1, 2, 3, -2, -1/2]",
		"local s = 'Hello' return {s:sub(2, -2), s:sub(-2), s:sub(9), s:upper(), s:lower(), s:reverse(), s:len()}": `["ell", "lo", "", "HELLO", "hello", "olleH", 5]`,
		"return {string.rep('ab', 3, '-'), string.rep('a', 0), string.char(72, 105), string.byte('AB', 1, 2)}":     `["ab-ab-ab", "", "Hi", 65, 66]`,
		"return {string.find('abcabc', 'x'), string.find('a.c', '.', 1, true), string.find('abcabc', 'bc', 3)}":    "[none, 2, 5, 6]",
		"return string.format('%+d %5.2f %-4s| %03d%% %x %g', 3, 2/3, target, 7, 255, 1/3)":                        `"+3  0.67 Ace | 007% ff 0.333333"`,
		"return {tostring({}), tostring(type), tostring(nil), type({}), type(nil)}":                                `["table", "function", "nil", "table", "nil"]`,
		"return {select('#', 1, 2), select(-1, 5, 6), select(2, 7, 8, 9)}":                                         "[2, 6, 8, 9]",
		"local t = {1, 2} table.insert(t, 1, 0) table.insert(t, 3) table.insert(t, 4, 9) return t":                 "[0, 1, 2, 9, 3]",
		"local t = {1, 2, 3} return {table.remove(t, 1), table.remove(t), table.remove({}), t}":                    "[1, 3, none, [2]]",
		"return table.concat({1, 'b', target}, ', ')":                                                              `"1, b, Ace"`,
		"local t = {3, 1, 2} table.sort(t) return t":                                                               "[1, 2, 3]",
		"local a, b = 'a', 'b' return {a < b, a > b, a <= a, a >= b}":                                              "[true, false, true, false]",
		`local t = {} for i = 1, 40 do t[i] = i end
		 table.sort(t, function(a, b) return a % 2 < b % 2 end) return {t[1], t[2], t[20], t[21], t[40]}`: "[2, 4, 40, 1, 39]",
		`local t, keys = {z = 1, 'x', a = 2, 'y'}, {} t.m = 3
		 for k in pairs(t) do keys[#keys + 1] = k t[k] = nil end return {keys, next(t) == nil}`: `[[1, 2, "z", "a", "m"], true]`,
	})
	wantErrors(t, diag.Lua, limit.Limits{}, map[string]string{
		"math.random()": "math.random(100)", "math.random(0)": "no numbers", "math.random(0/0)": "whole number",
		"string.format('%p', {})": "does not know", "string.format('%999999d', 1)": "does not know",
		"string.format('%[1]v', 1)": "does not know", "string.format('%d', 0/0)": "whole number",
		"string.format('%d')": "more % places", "string.char(256)": "0 to 255",
		"table.insert({}, 0, 1)": "a place of 1 or more", "table.concat({}, '', 1, 1e9)": "cannot be joined",
		"table.sort({1, 'a'})": "put in order", "ipairs(target)": "needs a table", "next({}, 'k')": "key of the table",
		"string.find(string.rep('a', 60), string.rep('a*', 12) .. 'b')": "patterns are not available",
	})
}

// A table and a map are given the same changes, and must hold the same pairs.
func TestTablesActLikeMaps(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for range 200 {
		body, model := "local t = {} ", map[int]int{}
		for step := range 60 {
			if key := random.IntN(16) - 2; random.IntN(3) == 0 {
				body += fmt.Sprintf("t[%d] = nil ", key)
				delete(model, key)
			} else {
				body += fmt.Sprintf("t[%d] = %d ", key, step)
				model[key] = step
			}
		}
		sum := 0
		for key, v := range model {
			sum += (key + 3) * v
		}
		wantValues(t, map[string]string{body + `local border = (#t == 0 or t[#t] ~= nil) and t[#t + 1] == nil
			local n, sum = 0, 0
			for k in pairs(t) do n, sum = n + 1, sum + (k + 3) * t[k] t[k] = nil end
			return {n, sum, border}`: fmt.Sprintf("[%d, %d, true]", len(model), sum)})
	}
}
