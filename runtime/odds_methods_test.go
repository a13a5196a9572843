package runtime_test

import (
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/cowl-lang/cowl/lang/limit"
	"github.com/cowl-lang/cowl/runtime"
	"github.com/cowl-lang/cowl/runtime/internal/odds"
)

// These tests compare the odds with those of a plain game, which goes through every roll, and with the simulator.

var (
	randomQuestions = flag.Uint64("random-questions", 300, "how many random questions to compare with plain odds")
	firstQuestion   = flag.Uint64("first-question", 0, "the seed of the first of those")
)

const questionRules = `
state total = 0
state kept = []
deck cards { }
table tokens {
  | weight | worth |
  | 2      | 1     |
  | 1      | 2     |
  | 2      | 4     |
}
table symbols {
  | 1d3 | hits | signs  |
  | 1   | 0    | none   |
  | 2   | 1    | {d2}   |
  | 3   | 2    | 3      |
}
trait power { }
unit hero { track Fuel = 2 }
power Lucky { after strike.dice when count(dice, 1) > 1 and self.Fuel > 0 { spend(self, Fuel), redo(dice) } }
power Greedy { after strike when hits > 0 { burn(self, hits) } }
power Keen { modify strike.hits += d2 - 1 }
hero Ann { power Lucky, power Greedy }
hero Bob { power Keen }
action burn(actor, amount) { game.total += d2, spend(actor, Fuel, amount) }
action strike(actor, size) { dice = pool(size, 3), hits = count(dice, 3), game.total += hits }
action throw(size) { dice = pool(size, 3), best = max(dice), spare = d3 }
action judge(dice, bar) { over = count([x for x in dice if x > bar]), low = min(dice + [9]) }
define hits(dice, bar = 2) = count([x for x in dice if x >= bar])
define spread(dice) = max(dice + [0]) - min(dice + [9])
define rolled(size) = [d3 for i in 1..size]
define either(a, b) = if a > b then a * 2 else b
define deal() = draw(tokens)
define climb(t) = if t >= 4 then 0 else 1 + climb(t + d3)
define until(n) = if d3 > 1 then n else until(n)
define flip(n) = if d3 > 1 then n else 3 - flip(n)
define twice() = if d100 > 1 then 1 else min(twice() + twice(), 3)
define tries() = if d4 > 1 then 1 else 1 + tries()
action drain(actor) { if d2 == 1 and actor.Fuel > 0 { actor.Fuel -= 1, drain(actor) } }
`

// A questioner makes up questions about lists of rolls.
type questioner struct {
	writer
	lists, numbers []string // the variables so far
	dice           int      // how many more may be rolled
	isEndless      bool     // some roll may go on for ever
}

// fill replaces each $L in a pattern with a list, each $N with a number, and each $K with a small constant.
func (q *questioner) fill(depth int, patterns ...string) string {
	parts := strings.Split(q.oneOf(patterns...), "$")
	for i, part := range parts[1:] {
		filled := fmt.Sprint(1 + q.IntN(3))
		switch part[0] {
		case 'L':
			filled = q.list(depth - 1)
		case 'N':
			filled = q.amount(depth - 1)
		case 'V':
			filled = q.variable()
		}
		parts[i+1] = filled + part[1:]
	}
	return strings.Join(parts, "")
}

func (q *questioner) variable() string {
	if len(q.lists) == 0 {
		return "[3, 1, 1]"
	}
	return q.oneOf(q.lists...)
}

func (q *questioner) rolls() string {
	if q.dice <= 0 {
		return q.variable()
	}
	q.dice -= 3
	return q.fill(0, "pool($K, 3)", "pool(3, 3)", "pool(3, 4)", "pool(4, 3)", "pool(3, 3)", `pool("3d3ro1")`, `pool("3d3kh2")`, "pool(d2, 3)",
		"[d3 for i in 1..3]", "[d(i + 1) for i in 1..3]", "[d2, d3, d4]", "[d3, 2, d3 - 2]", "[i for i in 1..3 if d2 == 1]", "rolled($K)",
		"[d2 / 2 for i in 1..3]", "[roll(symbols).hits for i in 1..2]", "[r.hits + r.signs for r in [roll(symbols), roll(symbols)]]",
		"[draw(tokens) for i in 1..2]", "[deal(), deal()]", "[draw(tokens) + d2 for i in 1..2]", "pick([1, 2, 2, 4], $K)",
		"[draw(cards).rank % 3 for i in 1..2]", "throw(3).dice", "strike(Ann, 2).dice", "[d2 for i in 1..2 for j in 1..i]")
}

func (q *questioner) list(depth int) string {
	if depth <= 0 || q.IntN(4) == 0 {
		if len(q.lists) > 0 && q.IntN(4) > 0 {
			return q.variable()
		}
		return q.rolls()
	}
	return q.fill(depth, "sort($L)", "reverse($L)", "reverse(sort($L))", "first($L, $K)", "last($L, $K)", "first(sort($L), $K)", "last(sort($L), $K)",
		"without($L, $K)", "unique($L)", "($L + $L)", "($L + [$K])", "[x for x in $L if x >= $K]", "[x % 2 for x in $L]", "[4 - x for x in $L]",
		"[x * 2 for x in $L if x != $K]", "flatten([[x, $K] for x in $L])", "[y for x in $L for y in [x, 1] if y > 0]", "[6 / (x - 4) for x in $L]",
		"[if x > 1 then x else d2 for x in first($L, 2)]", "[if x > 1 then x else d2 for x in $L]", "[count($V, x) for x in $L]",
		"[f for f in 1..4 if count($V, f) > count($V, f)]", "[f for f in [3, 1, 2] if f in $V]", "[count($V, f) * f for f in unique($V)]",
		"[$V[i] - $V[i] for i in 1..2]", "[i for i in 1..$K if $V[i] >= $V[i]]", "[x + max($V + [0]) for x in $L]", "(if $N > 1 then $L else $L)")
}

func (q *questioner) amount(depth int) string {
	if depth <= 0 {
		if len(q.numbers) > 0 && q.IntN(3) > 0 {
			return q.oneOf(q.numbers...)
		}
		if q.dice <= 0 {
			return "2"
		}
		q.dice--
		return q.fill(0, "d3", "d2", "$K", "2d2", "climb(1)", "throw(2).best", "draw(tokens)", "tokens.left", `count([draw(cards).color], "red")`)
	}
	return q.fill(depth, "sum($L)", "count($L)", "count($L, $K)", "max($L + [0])", "min($L + [5])", "(highest($L) + 0)", "(lowest($L) + 0)",
		"(first($L) + 0)", "(last($L) + 0)", "$V[$K]", "sort($L)[$K]", "sum($L)", "sum(first($L, 2))", "count([$K in $L], true)", "count([$L == []], true)",
		"count([any([x > $K for x in $L]), all([x > 1 for x in $L])], true)", "hits($L)", "hits($L, $N)", "spread($L)", "either($N, $N)",
		"judge($L, $N).over", "($N + $N)", "($N * $N)", "(if $N > $N then $N else $N)", "max($N, $N)", "(position($L, $K) + 0)", "strike(Bob, 2).hits",
		"count([fails(burn(Ann, $K))], true)")
}

func (q *questioner) statement(i int) string {
	name := fmt.Sprint("v", i)
	switch q.IntN(13) {
	case 10:
		defer func() { q.lists, q.numbers = append(q.lists, name+"a", name+"b"), append(q.numbers, name) }()
		q.dice -= 6
		pools := q.fill(0, "#a = pool(3, 3); #b = pool(1 + $K, 4)", "#a = sort(pool(2, 3)); #b = sort([d2, d3, d4])", "#a = last(pool(4, 3), 2); #b = pool(2, 3)")
		pairs := q.fill(0, "sum([clamp(#a[i] - #b[i], -1, 1) for i in 1..2])", "max([i * (#a[i] + #b[i]) for i in 1..2])", "last([#a[i] for i in 1..2 if #a[i] >= #b[i]]) + 0")
		return strings.ReplaceAll(pools+"; # = "+pairs, "#", name)
	case 0, 1, 2, 3:
		defer func() { q.lists = append(q.lists, name) }()
		return name + " = " + q.list(q.IntN(3))
	case 4, 5, 6:
		defer func() { q.numbers = append(q.numbers, name) }()
		return name + " = " + q.amount(q.IntN(3))
	case 7:
		defer func() { q.numbers, q.lists = append(q.numbers, name+".best"), append(q.lists, name+".dice") }()
		q.dice -= 3
		return name + " = throw(2)"
	case 8:
		defer func() { q.numbers = append(q.numbers, name) }()
		return name + " = 0; " + strings.ReplaceAll(q.fill(2, "for x in $L { # = # * 2 + x }", "for x in $L { if x > 1 { # += d2 } }"), "#", name)
	case 9:
		defer func() { q.numbers = append(q.numbers, name) }()
		q.dice -= 2
		return name + " = " + q.script()
	}
	return q.fill(2, "game.total += $N", "game.kept = $L", "if $N > 1 { game.total += $N }", "shuffle(tokens)", "drain(Ann)", "strike(Ann, 2)",
		"if $N > 2 { game.kept = $V }")
}

func (q *questioner) script() string {
	if !q.isEndless && q.IntN(3) == 0 {
		q.isEndless = true
		return q.fill(0, "until($K)", "flip($K)", "tries()", "twice()", `lua { local n = 0 while roll("1d4cs1") == 1 do n = (n + 1) % $K end return n }`)
	}
	return q.fill(0,
		`lua { local t, n = 0, 0 while t < 1 + $K do t = t + roll("1d3") n = n + 1 end return n }`,
		`lua { local seen = {0, 0} for i = 1, 3 do local r = math.random(2) seen[r] = seen[r] + 1 end return seen[1] * $K - seen[2] }`,
		`lua { local t = 0 local function add() t = t + math.random(2) end add() if t == 1 then add() else add() t = t * 2 end return t }`,
		`lua { local a = {} local b = math.random(2) == 1 and a or {} a[1] = 1 return (b[1] or 0) + math.random(2) + (a == b and 4 or 0) }`,
		`lua { local t = 0 for _, x in ipairs(pool(2, 2)) do t = t + x * math.random(2) game.total = game.total + 1 end return t }`)
}

func randomQuestion(seed uint64) (code string, isEndless bool) {
	q := &questioner{writer: writer{rand.New(rand.NewPCG(seed, 15))}, dice: 7}
	var lines []string
	for i := range 1 + q.IntN(4) {
		lines = append(lines, q.statement(i))
	}
	last := q.fill(3, "$N", "[$N, $N]", "[$N, $N, game.total]", "$L", "[$N, game.kept, Ann.Fuel]")
	return strings.Join(append(lines, last), "\n"), q.isEndless
}

// differenceBetween returns how two distributions differ by more than a tolerance, or "". With none, fractions must be equal.
func differenceBetween(got, want runtime.Distribution, tolerance float64) string {
	chances := map[string]float64{}
	for i, outcome := range want.Outcomes {
		chances[outcome.Value.Quoted()] += outcome.P
		if tolerance == 0 && (i >= len(got.Outcomes) || got.Outcomes[i].Exact.Cmp(outcome.Exact) != 0) {
			return fmt.Sprintf("%s should have the chance %s", outcome.Value.Quoted(), outcome.Exact)
		}
	}
	for _, outcome := range got.Outcomes {
		chances[outcome.Value.Quoted()] -= outcome.P
	}
	for outcome, difference := range chances {
		if math.Abs(difference) > max(tolerance, 1e-15) {
			return fmt.Sprintf("the chance of %s is off by %g", outcome, difference)
		}
	}
	return ""
}

func TestEachMethodAgreesWithPlainOdds(t *testing.T) {
	t.Parallel()
	shared := load(t, "", questionRules)
	var used odds.Usage
	answered := uint64(0)
	for seed := *firstQuestion; seed < *firstQuestion+*randomQuestions; seed++ {
		lines, isEndless := randomQuestion(seed)
		rules, code := shared, lines
		if seed%3 == 0 {
			body, last := lines[:strings.LastIndex(lines, "\n")], lines[strings.LastIndex(lines, "\n")+1:]
			rules, code = load(t, "", questionRules+"action asked() {\n"+body+"\nanswer = "+last+"\n}"), "asked().answer"
		}
		briefly := limit.WithTotal(t.Context(), 400_000, limit.Exceeded(400_000, "steps for plain odds"))
		want, wantErr := rules.NewTunedGame(runtime.Options{}, runtime.Tuning{IsPlain: true, HasPlainOdds: true}).ExactOdds(briefly, code)
		g := rules.NewGame(runtime.Options{})
		if isLimit(wantErr) {
			floats, err := g.Odds(t.Context(), code)
			if err == nil {
				checkAgainstSimulator(t, g, code, floats)
			}
		} else if difference := compareOdds(t, g, code, want, wantErr, isEndless); difference != "" {
			t.Errorf("question %d:\n%s\n%s", seed, lines, difference)
		} else if wantErr == nil {
			answered++
		}
		if wantErr == nil && seed%8 == 0 {
			checkAgainstSimulator(t, g, code, want)
		}
		for method, uses := range g.OddsUsage() {
			used[method] += min(uses, 1)
		}
	}
	t.Logf("%d questions had an answer, and these many used each method: %v", answered, used)
	if answered < *randomQuestions/2 {
		t.Errorf("only %d of %d questions had an answer", answered, *randomQuestions)
	}
	for method, questions := range used {
		if questions == 0 {
			t.Errorf("no question used method %d", method)
		}
	}
}

// compareOdds returns how a game's answers, in fractions and in floats, differ from what is wanted, or "".
func compareOdds(t *testing.T, g *runtime.Game, code string, want runtime.Distribution, wantErr error, isEndless bool) string {
	exact, err := g.ExactOdds(t.Context(), code)
	switch {
	case (err == nil) != (wantErr == nil) || isInternal(err):
		return fmt.Sprintf("has the fault %v, and in a plain game %v", err, wantErr)
	case err != nil:
		return ""
	}
	tolerance := 0.0
	if isEndless {
		tolerance = 1e-12
	}
	return differenceBetween(exact, want, tolerance) + differenceBetween(must(g.Odds(t.Context(), code))(t), want, 1e-12)
}

func checkAgainstSimulator(t *testing.T, g *runtime.Game, code string, d runtime.Distribution) {
	t.Helper()
	const trials = 2000
	counts := map[string]int{}
	for _, sampled := range must(g.Sample(t.Context(), code, runtime.Trials{Count: trials, Seed: 1, Workers: 1}))(t).Values {
		counts[sampled.Value.Quoted()] = sampled.Rate.Count
	}
	for _, outcome := range d.Outcomes {
		if rate := (runtime.Rate{Count: counts[outcome.Value.Quoted()], Of: trials}); !near(rate, outcome.P) {
			t.Errorf("%s\ngave %s at %v, but its chance is %v", code, outcome.Value, rate.Value(), outcome.P)
		}
	}
}

func isLimit(err error) bool { return err != nil && strings.Contains(rendered(err), "error[limit]") }
func isInternal(err error) bool {
	return err != nil && strings.Contains(rendered(err), "error[internal-error]")
}
