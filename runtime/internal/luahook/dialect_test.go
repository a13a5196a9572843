package luahook

import (
	"testing"

	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/limit"
)

// Apart from the differences that docs/lua.md lists, each value that these tests want is the one that Lua 5.1.5 gives.

func TestArithmetic(t *testing.T) {
	wantValues(t, map[string]string{
		"return {1 % 0.2, 2 % 0.1, -1 % 0.2, 5.5 % 2, -5.5 % 2, 5.25 % -0.5}":                                  "[0, 0, 0, 3/2, 1/2, -1/4]",
		"local a, b = 1, 0.2 return {a % b, '1' % b, a % '0.2'}":                                               "[0, 0, 0]",
		"local a, b = 7, 3 return {a % b, -a % b, a % -b, -a % -b, 6 % -b}":                                    "[1, 2, -2, -1, 0]",
		"return {27 ^ (1/3) == 3, math.pow(8, 1/3) == 2, 100 ^ 1.5 == 1000, 2 ^ 0.5 == math.sqrt(2), 2 ^ -1}":  "[true, true, true, true, 1/2]",
		"return {math.log10(1000) == 3, math.log10(1e15) == 15, math.log10(0.001) == -3, math.log10(999) < 3}": "[true, true, true, true]",
		"return {math.max(1, 0/0), math.min(1, 0/0), select(2, math.modf(math.huge))}":                         "[1, 1, 0]",
		"return {1e999 == math.huge, -1e999 == -math.huge, tonumber('1e999') == math.huge}":                    "[true, true, true]",
	})
}

func TestFractionsAreDropped(t *testing.T) {
	wantValues(t, map[string]string{
		"return {string.rep('#', 7/2), string.rep('#', 0.9), string.rep('#', '2.5')}":                                          `["###", "", "##"]`,
		"local s = 'hello' return {s:sub(#s / 2), s:sub(-2.9), s:sub(1, -0.5), s:sub(2, 1e18), s:byte(1.5), s:find('l', 3.9)}": `["ello", "lo", "", "ello", 104, 3, 3]`,
		"local t = {1, 2, 3} table.insert(t, 1.9, 0) return {table.remove(t, 2.5), table.concat(t, '', 1.5, 2.5)}":             `[1, "02"]`,
		"return {string.char(65.9), tonumber('11', 2.5), select(2.5, 7, 8)}":                                                   `["A", 3, 8]`,
		"return string.format('%d %d %x', 7/2, -7/2, 255.9)":                                                                   `"3 -3 ff"`,
	})
}

func TestNumerals(t *testing.T) {
	wantValues(t, map[string]string{
		"return {tonumber('0xff', 16), tonumber(' +0XFF ', 16), tonumber('0x', 36), tonumber(10, 2)}":                        "[255, 255, 33, 2]",
		"return {tonumber('0x', 16), tonumber('0x1', 8), tonumber('0x-1', 16), tonumber('+-1', 16), tonumber('1_0', 16), 0}": "[none, none, none, none, none, 0]",
		"return tonumber('8000000000000000', 16) == 2^63":                                                                    "true",
		"return {tonumber('0x.8'), tonumber('0x1p4'), tonumber('0x1p'), tonumber('0x.'), '-0x1.8' + 0}":                      "[1/2, 16, none, none, -3/2]",
	})
}

func TestForLoopsReadTexts(t *testing.T) {
	wantValues(t, map[string]string{
		"local t = {} for i = 1, '3' do t[#t + 1] = i end return t":                                              "[1, 2, 3]",
		"local t = {} for i = '0x5', ' 1 ', '-2' do t[#t + 1] = i end return t":                                  "[5, 3, 1]",
		"local function two() return '2', 9 end local t = {} for i = two(), two() do t[#t + 1] = i end return t": "[2]",
	})
}

func TestInsertingPastTheEnd(t *testing.T) {
	wantValues(t, map[string]string{
		"local t = {1, 2, 3} table.insert(t, 6, 9) return {t[3], t[4], t[5], t[6]}":                     "[3, none, none, 9]",
		"local t = {} table.insert(t, 3, 'c') table.insert(t, 2, 'b') table.insert(t, 1, 'a') return t": `["a", "b", "c"]`,
	})
}

func TestNextEndsWithOneNil(t *testing.T) {
	wantValues(t, map[string]string{
		"return select('#', next({}))": "1",
	})
}

func TestCutLettersKeepTheirBytes(t *testing.T) {
	wantValues(t, map[string]string{
		"local s = 'Élan' return {s:sub(1, 1):upper() .. s:sub(2), s:sub(1, 1) .. s:sub(2):upper(), s:sub(1, 1):lower() .. s:sub(2)}": `["Élan", "ÉLAN", "Élan"]`,
		`return {string.byte(string.reverse('a\195'), 1, -1)}`:                                                                        "[195, 97]",
		`return {string.byte(string.lower('\255A\239\191\189'), 1, -1)}`:                                                              "[255, 97, 239, 191, 189]",
	})
}

func TestFormat(t *testing.T) {
	wantValues(t, map[string]string{
		"return string.format('%x %X %o %u', -1, -255, -1, -1)":                                         `"ffffffffffffffff FFFFFFFFFFFFFF01 1777777777777777777777 18446744073709551615"`,
		"return string.format('%+x,% x,%#x,%#X,%#x,%#06x,%#o,%#o', 9, 9, 255, 255, 0, 255, 8, 0)":       `"9,9,0xff,0XFF,0,0x00ff,010,0"`,
		"return string.format('%05s,%-05s,%+s,%.2s,%.s,%5.1s', 'ab', 'ab', 'ab', 'abc', 'abc', 'abc')":  `"   ab,ab   ,ab,ab,,    a"`,
		"return string.format('%05d,%-5d,% d,%.3d,%06.3d,%.0d,%+.0d,%d', -7, 7, 7, -7, 7, 0, 0, 2^62)":  `"-0007,7    , 7,-007,   007,,+,4611686018427387904"`,
		"return string.format('%07.2f,%+.1e,%G,%#.0f,%#g,%.0g,%g', -1.5, 1234, 1e-10, 2, 0.5, 25, 1e6)": `"-001.50,+1.2e+03,1E-10,2.,0.500000,2e+01,1e+06"`,
		"return string.format('%f,%+g,%05f,%E,%.1f', 1/0, 1/0, -1/0, 1/0, -6 % 3)":                      `"inf,+inf, -inf,INF,0.0"`,
		"return string.format('%c%c,%3c,%-3c,', 72, '105', 65, 65)":                                     `"Hi,  A,A  ,"`,
		`return {string.byte(string.format('%q', '\34\92\10\13\0'), 1, -1)}`:                            "[34, 92, 34, 92, 92, 92, 10, 92, 114, 92, 48, 48, 48, 34]",
	})
}

func TestDifferencesThatStay(t *testing.T) {
	wantValues(t, map[string]string{
		"return {string.rep('#', 0.29 * 100):len(), string.format('%d', 0.29 * 100)}":      `[29, "29"]`,
		"local b = 7 return {2^60 % 7, 2^60 % b, 5 % math.huge, 1000 ^ (1/3) == 10}":       "[1, 1, 5, true]",
		"return {tonumber('-ff', 16), tonumber('fffffffffffffffff', 16), tonumber('nan')}": "[-255, none, none]",
		"return {('élan'):upper(), ('ÉLAN'):lower(), ('Zoë'):reverse()}":                   `["ÉLAN", "élan", "ëoZ"]`,
		"return string.format('%5s,%.1s,%.1f', 'é', 'éa', -0)":                             `"    é,é,0.0"`,
		"return ('hello'):sub(2, math.huge)":                                               `"ello"`,
		"local a a, a = 1, 2 return a":                                                     "2",
	})
	wantErrors(t, diag.Lua, limit.Limits{}, map[string]string{
		"for i = 1, 3, '0' do end":  "steps of the text",
		"table.insert({1}, -1, 2)":  "a place of 1 or more",
		"table.insert({}, 2^53, 2)": "limit",
		"string.sub('a', 0/0)":      "whole number",
		"string.format('%x', 2^63)": "limit",
	})
}

func TestOperandsThatAreNotNumbers(t *testing.T) {
	wantErrors(t, diag.Lua, limit.Limits{}, map[string]string{
		"for i = 1, 'three' do end": `this is the text "three"`,
		"for i = {}, 3 do end":      "this is a table",
		"\nreturn 1 % nothing":      "a.cowl:4:1: arithmetic needs numbers, but this has nil",
		"return target ^ 0.5":       "self[stat]",
	})
}

func TestAFarInsertTakesNoRoomForTheGap(t *testing.T) {
	const body = "local t = {} table.insert(t, 2^26 - 1, 1) table.insert(t, 2^40, 2) return t[2^26 - 1] + t[2^40]"
	got, err := newGame(limit.Limits{LuaSteps: 200, LuaBytes: 1000}).run(body)
	if err != nil || got.Quoted() != "3" {
		t.Errorf("got %v, %v", got, err)
	}
}

func TestEveryOperatorCostsOneStep(t *testing.T) {
	for _, operator := range []string{"+", "%", "^"} {
		body := "local m = 0.5 for i = 1, 1000 do local _ = i " + operator + " m end"
		for steps, fits := range map[int]bool{2000: false, 2020: true} {
			if _, err := newGame(limit.Limits{LuaSteps: steps}).run(body); (err == nil) != fits {
				t.Errorf("%s with %d steps gives %v", body, steps, err)
			}
		}
	}
}
