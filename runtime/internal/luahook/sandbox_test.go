package luahook

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/limit"
	"github.com/cowl-lang/cowl/lang/value"
)

func TestHostErrorsComeOutAsTheyAre(t *testing.T) {
	g := newGame(limit.Limits{})
	g.define(t, "function outer() table.sort({1, 2}, function() fail() end) end")
	unplaced := diag.New(diag.Pos{}, diag.Refused, "no")
	for _, g.err = range []error{errors.New("stop"), diag.New(inFile(""), diag.Refused, "no"), fmt.Errorf("wrapped: %w", unplaced)} {
		for _, body := range []string{"fail()", "return fail()", "outer()"} {
			if _, err := g.run(body); err != g.err { //nolint:errorlint // it must be the very same value
				t.Errorf("%s gives %v, want %v", body, err, g.err)
			}
		}
	}
	g.err = unplaced
	if _, err := g.run("\n\n fail()"); err == nil || err.Error() != "a.cowl:5:2: no" || unplaced.Pos.Known() {
		t.Errorf("got %v, and the Host's own error is %v", err, unplaced)
	}
}

func TestRunIsReentrant(t *testing.T) {
	g := newGame(limit.Limits{})
	g.define(t, `function factorial(n) if n < 2 then return 1 end return n * factorial(n - 1) end
		function risky() return nil + 1 end
		function endless() return endless() end
		function second(a, b) return b end`)
	for body, want := range map[string]string{
		"local who = target return {factorial(10), who, second(1), second(1, 2, 3)}": "[3628800, Ace, none, 2]",
		// In one Lua state, the caught error would cut bump off from n.
		"local n = 0 local function bump() n = n + 1 end local failed = recovered() bump() return {failed, n}": "[true, 1]",
	} {
		if got, err := g.run(body); err != nil || got.Quoted() != want {
			t.Errorf("%s gives %v, %v; want %s", body, got, err, want)
		}
	}
	if _, err := g.run("endless()"); err == nil || !strings.Contains(err.Error(), "limit of 200 calls") {
		t.Errorf("endless recursion gives %v", err)
	}
}

func TestNestedRunsShareOneBudget(t *testing.T) {
	g := newGame(limit.Limits{LuaSteps: 1000, LuaBytes: 10_000})
	g.define(t, `function work() for i = 1, 600 do end end
		function hoard() string.rep("a", 6000) end
		function risky() while true do end end`)
	for body, fits := range map[string]bool{
		"work() hoard()": true, "hoard() work()": true,
		"work() work()": false, "hoard() hoard()": false, "return recovered()": false,
	} {
		if _, err := g.run(body); (err == nil) != fits || err != nil && diag.All(err)[0].Code != diag.Limit {
			t.Errorf("%s gives %v", body, err)
		}
	}
}

// Counting relies on gopher-lua calling Done once for each instruction, which it does not promise.
func TestStepsAreCountedExactly(t *testing.T) {
	const body, steps = "for i = 1, 1000 do end", 1006
	if _, err := newGame(limit.Limits{LuaSteps: steps}).run(body); err != nil {
		t.Errorf("with just enough steps: %v", err)
	}
	if _, err := newGame(limit.Limits{LuaSteps: steps - 1}).run(body); err == nil {
		t.Error("it ran with one step too few")
	}
}

func TestTheMeterIsCharged(t *testing.T) {
	for body, want := range map[string]string{"local a": "steps of work", "local t = {}": "bytes of memory"} {
		g := newGame(limit.Limits{Steps: 1000, Bytes: 1000})
		chunk, err := Compile(body, inFile(body))
		for i := 0; i < 2000 && err == nil; i++ {
			_, err = g.sandbox.Run(chunk, host{g, chunk}, nil)
		}
		if err == nil || !strings.Contains(err.Error(), "limit of 1000 "+want) {
			t.Errorf("many runs of %s give %v", body, err)
		}
	}
}

func TestTheClockAndTheContextAreHonoured(t *testing.T) {
	wantErrors(t, diag.Limit, limit.Limits{Time: time.Nanosecond}, map[string]string{"while true do end": "running time"})
	g := newGame(limit.Limits{})
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	g.meter.Start(ctx)
	if _, err := g.run("while true do end"); err == nil || diag.All(err)[0].Code != diag.Canceled {
		t.Errorf("got %v", err)
	}
}

const longText = "local s, u = string.rep('a', 2e5), string.rep('a', 2e5) "

// Each loop is short, so it meets the limit only if its hidden work is counted.
func TestHiddenWorkIsCounted(t *testing.T) {
	const filled = "local t = {} for i = 1, 2000 do t[i] = i end "
	cases := map[string]string{"while true do end": "steps", "local function f() return f() end f()": "steps"}
	for _, loop := range [][2]string{
		{longText, "local _ = s == u"}, {longText, "local _ = s < u"}, {longText, "local _ = ({})[s]"},
		{longText, "s:find('b')"}, {longText, "tonumber(s)"}, {longText, "show(s)"}, {longText, "local _ = target == s"},
		{filled, "table.sort(t)"}, {filled, "table.insert(t, 1, table.remove(t, 1))"}, {filled, "table.concat(t)"},
		{filled + "for i = 1, 1999 do t[i] = nil end ", "next(t)"},
		{"local t = {} for i = 1, 2000 do t[-i] = 1 t[-i] = nil end ", "next(t)"},
	} {
		cases[loop[0]+"for i = 1, 500 do "+loop[1]+" end"] = "limit of 200000 steps in one Lua call"
	}
	wantErrors(t, diag.Limit, limit.Limits{LuaSteps: 200_000}, cases)
}

func TestRecursionIsBounded(t *testing.T) {
	wantErrors(t, diag.Limit, limit.Limits{}, map[string]string{
		"local function f() return 1 + f() end f()":                      "limit of 200 calls",
		"local function f() table.sort({1, 2}, f) end f()":               "limit of 200 calls",
		"local function f() for _ in f do end end f()":                   "limit of 200 calls",
		"local t = {} function t:f() return self:f() end t:f()":          "limit of 200 calls",
		"local t = {} for i = 1, 5000 do t = {t} end return t":           "limit of 200 tables",
		"for i = 1, 5000 do nested = {nested} end":                       "limit of 200 tables",
		longText + "local t = {} for i = 1, 99 do t[i] = s end return t": "items in a list",
	})
}

func TestMemoryIsBounded(t *testing.T) {
	const budget = 2 << 20
	for _, body := range []string{
		"local s = 'x' for i = 1, 60 do s = s .. s end",
		"string.rep('x', 1e15)", "string.rep('', 1e9, 'x')",
		"local t = {} while true do t[#t + 1] = {} end",
		"local t = {} while true do t[#t + 1] = 1 end",
		"local t = {} while true do table.insert(t, target) end",
		"local t, n = {}, 0 while true do n = n - 1 t[n] = n end",
		"local t while true do t = {[2^26 - 1] = t} t[2^26 - 2] = 1 end",
		"local f while true do local g = f f = function() return g end end",
		"local t = {} for i = 1, 60 do t = {t, t} end return t",
		longText + "local t = {} for i = 1, 5000 do t[i] = s end table.concat(t)",
		longText + "string.format(string.rep('%s', 50)" + strings.Repeat(", s", 50) + ")",
		longText + "local t = {} while true do t[#t + 1] = s:upper() end",
	} {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		wantErrors(t, diag.Limit, limit.Limits{LuaBytes: budget}, map[string]string{body: "bytes"})
		runtime.ReadMemStats(&after)
		// The total includes the garbage that growing slices and maps leave behind.
		if used := after.TotalAlloc - before.TotalAlloc; used > 6*budget {
			t.Errorf("%.200s\nallocated %d bytes", body, used)
		}
	}
}

func TestReadingOneItemDoesNotCopyTheList(t *testing.T) {
	g := newGame(limit.Limits{})
	g.values["long"] = value.List(make([]value.Value, 10_000)...)
	got, err := g.run("local n = 0 for i = 1, #long do n = n + (long[i] or 1) end return n")
	if err != nil || got != value.Int(10_000) {
		t.Errorf("got %v, %v", got, err)
	}
}

func TestAChunkIsSharedAndKeepsNothing(t *testing.T) {
	const body = "local t = gappy t[1] = t[1] + '1' local function f() return t[1] .. target end return f():upper()"
	chunk, err := Compile(body, inFile(body))
	if err != nil {
		t.Fatal(err)
	}
	var group sync.WaitGroup
	for range 4 {
		group.Go(func() {
			g := newGame(limit.Limits{})
			for range 200 {
				if got, err := g.sandbox.Run(chunk, host{g, chunk}, nil); err != nil || got.String() != "2ACE" {
					t.Errorf("got %v, %v", got, err)
				}
			}
		})
	}
	group.Wait()
}

func FuzzCompileAndRun(f *testing.F) {
	for _, seed := range []string{
		"target.Body = target.Body - math.floor(level / 2)",
		"local a, b = 1, 2 a, b = b, a return {a, b, row, gappy, {x = nil}}",
		"local t = {3, 1, [9] = 2, k = 1} table.sort(t, function(a, b) return a > b end) table.insert(t, 1, table.remove(t))",
		"for k, v in pairs(row) do show(k, {by = v}) end for i, v in ipairs(gappy) do level = v or i end",
		"return ('%5.2f %s'):format(1 / 3, target):rep(2):sub(2, -2):find('a', 1, true)",
		"local function f(n) repeat n = n - 1 if n % 2 == 0 then break end until n < 0 return n > 0 and f(n) end return f(9)",
		"local t = {} function t:m() return select('#', self, 2) end while not t.x do t.x = t:m() .. tonumber('1e2') end",
		"function a(x) return a(x) end local function b() end",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, body string) {
		_, helpersErr := CompileHelpers(body, inFile(body))
		limits := limit.Limits{LuaSteps: 20_000, LuaBytes: 1 << 20}
		first, err := newGame(limits).run(body)
		for _, fault := range append(diag.All(err), diag.All(helpersErr)...) {
			if fault.Code == diag.Internal || !fault.Pos.Known() || fault.Message == unexplained || fault.Render() == "" {
				t.Fatalf("%q gives %v", body, fault)
			}
		}
		if again, againErr := newGame(limits).run(body); again.Quoted() != first.Quoted() || fmt.Sprint(againErr) != fmt.Sprint(err) {
			t.Fatalf("%q gives %v, %v and then %v, %v", body, first, err, again, againErr)
		}
	})
}

func BenchmarkRun(b *testing.B) {
	for _, bench := range [][2]string{
		{"constant", "return 1"},
		{"fields", "self.Body = target.Body + math.floor(level / 3)"},
		{"dice", "local arcs = 0 while arcs < 3 and roll('1d6') >= 5 do arcs = arcs + 1 end return arcs"},
		{"table", "local t = {3, 1, 2} table.sort(t) local n = 0 for _, v in ipairs(t) do n = n + v end return n"},
		{"aborted", "fail()"},
	} {
		b.Run(bench[0], func(b *testing.B) {
			chunk, err := Compile(bench[1], diag.Pos{})
			if err != nil {
				b.Fatal(err)
			}
			g := newGame(limit.Limits{})
			g.err = errors.New("stop")
			var h Host = host{g, chunk}
			b.ReportAllocs()
			for b.Loop() {
				g.meter.Start(context.Background())
				if _, err := g.sandbox.Run(chunk, h, nil); err != nil && !errors.Is(err, g.err) {
					b.Fatal(err)
				}
			}
		})
	}
}
