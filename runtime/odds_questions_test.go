package runtime_test

import (
	"math"
	"strings"
	"testing"

	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/rulesets"
	"github.com/cowl-lang/cowl/runtime"
)

const attrition = `define war(a, b) = if b == 0 then true else if a == 0 then false else after_roll(a, b, pool(a, 6), pool(b, 6))
define after_roll(a, b, x, y) = war(a - count([i for i in 1..min(a, b) if x[i] < y[i]]), b - count([i for i in 1..min(a, b) if x[i] > y[i]]))
`

// designersQuestions are too large to answer by going through every roll. Each chance is from Icepool, unless it says otherwise.
var designersQuestions = []struct {
	name, code, outcome string
	chance              float64
}{
	{"best six of twelve scores", "sum(last(sort([3d6 for i in 1..12]), 6))", "77", 0.06691519966140298},
	{"second best score", "sort([4d6kh3 for i in 1..6])[5]", "14", 0.26846782656528356},
	{"17th of 24 scores", "sort([3d6 for i in 1..24])[17]", "12", 0.4642820548465045},
	{"snake draft", "p = sort([4d6kh3 for i in 1..24]); sum([p[i] for i in [24, 17, 16, 9, 8, 1]])", "72", 0.1058571602408497},
	{"spread of a party", "p = [max([4d6kh3 for j in 1..6]) for i in 1..4]; max(p) - min(p)", "3", 0.3039474658079174},
	{"opposed pools", "a = pool(5, 10); b = pool(5, 10); sum([clamp(a[i] - b[i], -1, 1) for i in 1..5])", "3", 0.0948911145},
	{"cancelling dice", "a = pool(10, 6); b = pool(8, 6); highest([f for f in 1..6 if count(a, f) > count(b, f)])", "6", 0.45304895781306587},
	{"hits and glitches", "p = pool(20, 6); count([x for x in p if x >= 5]) >= 4 and count(p, 1) * 2 <= count(p)", "true", 0.9395011428605774},
	{"messy critical", `n = pool(7, 10); h = pool(3, 10); tens = count(n + h, 10)
		count([x for x in n + h if x >= 6]) + 2 * floor(tens / 2) >= 5 and tens >= 2 and 10 in h`, "true", 0.1538363533},
	{"mixed dice", "sum(last(sort(without([d12, d12, d10, d10, d8, d8, d6, d6], 1)), 2))", "18", 0.1299975284529321},
	{"largest set", "p = pool(15, 10); max([count(p, x) for x in p])", "4", 0.36976044105},
	{"small straight", "u = unique(pool(6, 6)); any([all([v + k in u for k in 0..3]) for v in 1..3])", "true", 0.2700617283950617},
	{"pushed pool", `action push(nb, ns, ng) {
			b = pool(nb, 6), s = pool(ns, 6), g = pool(ng, 6)
			if count(b + s + g, 6) == 0 {
				b = [if x == 1 then x else d6 for x in b]
				s = [d6 for x in s]
				g = [if x == 1 then x else d6 for x in g]
			}
			hits = count(b + s + g, 6)
		}
		push(4, 2, 1).hits`, "1", 0.5015116852628566},
	{"a pair", "deck cards { }\nh = [draw(cards).rank for i in 1..5]; max([count(h, x) for x in h])", "2", 0.47010804321728694},
	{"aces", "deck cards { }\ncount([draw(cards).rank for i in 1..13], 14)", "1", 0.43884753901560625},
	{"longest suit", "deck cards { }\nh = [draw(cards).suit for i in 1..13]; max([count(h, s) for s in h])", "5", 0.4433966004589865},
	{"six named rolls", "a = 3d6; b = 3d6; c = 3d6; e = 3d6; f = 3d6; g = 3d6; count([a > b, c > e, f > g], true)", "1", 0.4062855915172729},
	{"until a total", "define go(t) = if t >= 30 then 0 else 1 + go(t + d6)\ngo(0)", "9", 0.26946665190138697},
	{"until a total in Lua", `lua { local t, n = 0, 0 while t < 30 do t = t + roll("1d6") n = n + 1 end return n }`, "9", 0.26946665190138697},

	// These have simple formulas.
	{"four of one suit", `deck cards { }
		a = draw(cards); b = draw(cards); c = draw(cards); e = draw(cards)
		a.suit == b.suit and b.suit == c.suit and c.suit == e.suit`, "true", 12.0 * 11 * 10 / (51 * 50 * 49)},
	{"a loop over a pool", "hits = 0; for x in pool(30, 10) { if x >= 8 { hits += 1 } }; hits", "0", math.Pow(0.7, 30)},
	{"a wild die", "p = [d6 for i in 1..12]; p[1] == 1 and max(p) < 6", "true", math.Pow(5.0/6, 11) / 6},
	{"ten again", `count([x for x in pool("12d10!") if x >= 8])`, "0", math.Pow(0.7, 12)},
	{"random walk", "define walk(x) = if x == 0 or x == 10 then x else walk(x + pick([-1, 1]))\nwalk(3)", "10", 0.3},
	{"length of a walk", "define steps(x) = if x == 0 or x == 10 then 0 else 1 + steps(x + pick([-1, 1]))\nsteps(3)", "5", 3.0 / 32},
	{"counting tries", "define tries(n) = if d20 == 20 then n else tries(n + 1)\ntries(1)", "300", math.Pow(0.95, 299) / 20},
	{"branching", "define chain() = if d12 == 12 then chain() + chain() else 1\nchain()", "2", 121.0 / 1728},
	{"rounds to win", `state hp = 12
		action round_of() { game.hp -= max(0, d8 - d6), rounds = if game.hp > 0 then 1 + round_of().rounds else 1 }
		round_of().rounds`, "2", 15.0 / 48 / 48},

	// This is from going through every two sorted rolls in whole numbers. Icepool miscounts when the first pool is the smaller.
	{"attrition", attrition + "war(4, 3)", "true", 0.7653761112408621},
}

func TestDesignersQuestions(t *testing.T) {
	t.Parallel()
	rules := load(t, "")
	for _, q := range designersQuestions {
		d, err := rules.NewGame(runtime.Options{}).Odds(t.Context(), q.code)
		if err != nil {
			t.Errorf("%s: %s", q.name, rendered(err))
			continue
		}
		var chance float64
		for _, outcome := range d.Outcomes {
			if outcome.Value.String() == q.outcome {
				chance = outcome.P
			}
		}
		if math.Abs(chance-q.chance) > 1e-12 || d.LeftOut > 1e-12 {
			t.Errorf("%s: %s has the chance %v with %g left out, want %v", q.name, q.outcome, chance, d.LeftOut, q.chance)
		}
	}
}

func BenchmarkDesignersQuestions(b *testing.B) {
	rules := load(b, "")
	for _, q := range designersQuestions {
		b.Run(q.name, func(b *testing.B) {
			for b.Loop() {
				must(rules.NewGame(runtime.Options{}).Odds(b.Context(), q.code))(b)
			}
		})
	}
}

func TestCyclesGiveExactFractions(t *testing.T) {
	t.Parallel()
	g := load(t, "", attrition+`
		define walk(x) = if x == 0 or x == 10 then x else walk(x + pick([-1, 1]))
		define goes_first() = d6 == 6 or not goes_first()
		state place = 3
		action wander() { if game.place > 0 and game.place < 8 { game.place += pick([-1, 1]), wander() } }
		action wandered() { wander(), place = game.place }`).NewGame(runtime.Options{})
	for code, want := range map[string]string{
		"walk(3) == 10":         "3/10",
		"goes_first()":          "6/11",
		"war(2, 1)":             "61/72",
		"wandered().place == 8": "3/8",
		"lua { local x = 3 while x > 0 and x < 10 do x = x + math.random(2) * 2 - 3 end return x == 10 }": "3/10",
	} {
		d := must(g.ExactOdds(t.Context(), code))(t)
		if got := d.Outcomes[1].Exact.RatString(); got != want || d.LeftOut != 0 {
			t.Errorf("%s has the chance %s with %g left out, want %s", code, got, d.LeftOut, want)
		}
	}
}

func TestPhrasingDoesNotDecideWhatIsAnswered(t *testing.T) {
	t.Parallel()
	g := load(t, "", `
		define rolled(size) = pool(size, 10)
		define hits(dice, bar) = count([x for x in dice if x >= bar])
		action throw(size) { dice = pool(size, 10), tens = count(dice, 10) }
		action judge(dice) { hits = count([x for x in dice if x >= 8]) }
		action both(size) { thrown = throw(size), hits = judge(thrown.dice).hits }`).NewGame(runtime.Options{})
	want := must(g.ExactOdds(t.Context(), "30d10cs>=8"))(t)
	for _, code := range []string{
		"count([x for x in pool(30, 10) if x >= 8])",
		"p = pool(30, 10); q = sort(p); count(q, 8) + count(p, 9) + count(reverse(q), 10)",
		"hits(rolled(30), 8)",
		"hits(throw(30).dice, 8)",
		"r = throw(30); r.tens + count([x for x in r.dice if x in [8, 9]])",
		"judge([d10 for i in 1..30]).hits",
		"both(30).hits",
		"a = rolled(10); b = rolled(20); hits(a + b, 8)",
		`lua { local n = 0 for i = 1, 30 do if roll("1d10") >= 8 then n = n + 1 end end return n }`,
	} {
		if difference := differenceBetween(must(g.ExactOdds(t.Context(), code))(t), want, 0); difference != "" {
			t.Errorf("%s: %s", code, difference)
		}
	}
}

func TestOddsThatNeverEndSaySo(t *testing.T) {
	t.Parallel()
	g := load(t, "", "define stuck(x) = if x > 3 then 0 else if x == 0 then stuck(d4) else stuck(d3)").NewGame(runtime.Options{})
	for _, code := range []string{"stuck(1)", "stuck(0)", `lua { while roll("1d6") < 7 do end return 1 }`} {
		_, err := g.Odds(t.Context(), code)
		expectFault(t, err, diag.Limit, "for ever")
	}
}

func TestARefusalPointsAtWhatGrew(t *testing.T) {
	t.Parallel()
	_, err := load(t, "").NewGame(runtime.Options{}).Odds(t.Context(), "a = d6\nb = [d100 for i in 1..9]\n[a, b]")
	expectFault(t, err, diag.Limit, "limit")
	if !strings.Contains(rendered(err), ":2:") {
		t.Errorf("the fault is not on the line of the list:\n%s", rendered(err))
	}
}

func TestTwoAttacksWithKarma(t *testing.T) {
	t.Parallel()
	g := must(rulesets.Load(t.Context(), "supers3d6"))(t).NewGame(runtime.Options{})
	code := "melee(TheSiberian, Bladesman); melee(TheSiberian, Bladesman); Bladesman.Body"
	checkAgainstSimulator(t, g, code, must(g.Odds(t.Context(), code))(t))
}

func TestOddsFollowARefusalThatIsCaught(t *testing.T) {
	t.Parallel()
	g := load(t, "", `
		unit hero { track Fuel = 3 }
		hero Ann { }
		action burn(actor) { for i in 1..2 { spend(actor, Fuel, d2) } }`).NewGame(runtime.Options{})
	expectValue(t, g, "chance(fails(burn(Ann)))", "1/4")
	expectValue(t, g, "mean(if fails(burn(Ann)) then Ann.Fuel else Ann.Fuel)", "1")
}

func TestAMoveThatSpendsAfterManyDiceIsNotOffered(t *testing.T) {
	t.Parallel()
	g := load(t, "", `
		unit hero { track Fuel = 1 }
		hero Ann { }
		action blast(actor, amount) { dice = [d100 for i in 1..9], spend(actor, Fuel, amount + 0 * dice[1] * count(text(dice))) }`).NewGame(runtime.Options{})
	expectValue(t, g, "[can(blast(Ann, 1)), can(blast(Ann, 2))]", "[true, false]")
}

// Looking at a few dice one question at a time can take more work than going through them all.
func TestSmallListsThatAreReadInFullAreStillAnswered(t *testing.T) {
	t.Parallel()
	rules := load(t, "")
	for _, code := range []string{
		"p = pool(9, 10); p[1] * p[2] + p[3] * p[4] - p[5] * p[6] + p[7] - p[8] * p[9]",
		"p = pool(3, 40); p[1] - p[2] + p[3]",
	} {
		want := must(rules.NewTunedGame(runtime.Options{}, runtime.Tuning{HasPlainOdds: true}).Odds(t.Context(), code))(t)
		if difference := differenceBetween(must(rules.NewGame(runtime.Options{}).Odds(t.Context(), code))(t), want, 1e-12); difference != "" {
			t.Errorf("%s: %s", code, difference)
		}
	}
}
