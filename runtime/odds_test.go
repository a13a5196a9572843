package runtime_test

import (
	"fmt"
	"math"
	"math/big"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"

	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime"
)

// A writer makes up small rules.
type writer struct{ *rand.Rand }

func (w writer) oneOf(choices ...string) string { return choices[w.IntN(len(choices))] }

// number returns an expression over names that rolls at most dice times.
func (w writer) number(dice int, names ...string) string {
	if dice == 0 {
		return w.oneOf(append(names, "1", "2")...)
	}
	left := w.IntN(dice)
	a, b := w.number(left, names...), w.number(dice-1-left, names...)
	die := w.oneOf("d2", "d3", "2d2kh1", "d3ro1", "dF", "pick([0, 2, 2])", "max(pool(2, 2))", "pool(2, 2)[2]", "roll(coin)",
		`lua { return math.random(2) }`, "sum([d2 for n in 1..2])", "count([n for n in 1..2 if d2 == n])", "(d2)d2")
	return fmt.Sprintf(w.oneOf("(%s + %s * %s)", "(%s - %s - %s)", "max(%s, %s, %s)", "(if %s > 1 then %s else %s)",
		"[%[2]s, %[3]s][1 + %[1]s %% 2]", "floor(%s / 2 + %s / 3 + %s)", "min([%s, %s, %s])", "sum([%s, %s, %s])",
		"max([%s - n * %s for n in 1..1 + %s %% 2])", "(if %s >= %s then 1 else %s)"), die, a, b)
}

func (w writer) action() string {
	effect := func() string {
		return w.oneOf("target.Hurt += x", "actor.Fuel -= 1", "apply(target, Slow, level = 1 + x % 2)", "game.total += x", "stop()",
			"remove(target, Slow)", "for n in 1..2 { game.total += d2 }", "lua { target.Hurt = target.Hurt + roll('d2') }", "game.pet = Bob(Fuel = d2)")
	}
	return fmt.Sprintf(`
		table coin {
		  | d2 | worth    |
		  | 1  | 0        |
		  | 2  | {d2 * 2} |
		}
		state total = 0; state pet = none
		unit pawn { state Hurt = 0; track Fuel = 1 }
		trait gift { }
		gift Slow { modify act.x -= level }
		gift Luck { %s }
		pawn Ann { gift Luck }; pawn Bob { }
		action act(actor, target) { x = %s; if x %% 2 == 0 { %s } else { %s }; cap = 3; y = x + target.Hurt { max = cap }; z = d2; y += z }`,
		w.oneOf("modify act.x += d2", "after act.x when x < 2 and self.Fuel > 0 { spend(self, Fuel); redo(x) }",
			"after incoming act.y { y -= d2 }", "before incoming act { if d2 == 1 { stop() } }", "after any act when y > 1 { game.total += 1 }"),
		w.number(1, "actor.Fuel"), effect(), effect())
}

// everyWay plays code once for every sequence of faces, through the host's dice, which share nothing with the odds.
func everyWay(t *testing.T, rules *runtime.Ruleset, code string) map[string]*big.Rat {
	type die struct{ face, low, high int64 }
	var path []die
	var next int
	g := rules.NewGame(runtime.Options{Undo: true, Dice: func(low, high int64) (int64, error) {
		if next++; next > len(path) {
			path = append(path, die{low, low, high})
		}
		return path[next-1].face, nil
	}})
	chances := map[string]*big.Rat{}
	for more := true; more; more = len(path) > 0 {
		next = 0
		result, chance := eval(t, g, code), big.NewRat(1, 1)
		for g.Undo() {
			continue
		}
		for _, d := range path {
			chance.Mul(chance, big.NewRat(1, d.high-d.low+1))
		}
		if chances[result] != nil {
			chance.Add(chance, chances[result])
		}
		chances[result] = chance
		for len(path) > 0 && path[len(path)-1].face == path[len(path)-1].high {
			path = path[:len(path)-1]
		}
		if len(path) > 0 {
			path[len(path)-1].face++
		}
	}
	return chances
}

func TestOddsAgreeWithPlayingEveryWay(t *testing.T) {
	t.Parallel()
	w := writer{rand.New(rand.NewPCG(7, 7))}
	for i := range 120 {
		text, code := w.action(), fmt.Sprintf("a = %s; a * 10 + %s", w.number(2), w.number(1, "a"))
		if i%3 != 0 {
			code = w.oneOf("a = act(Ann, Bob).y; b = act(Bob, Ann).x", "act(Ann, Bob); a = 0; b = act(Ann, Ann).y", "a = act(Bob, Ann); b = a.x") +
				"; [a, b, game.total, Ann.Fuel, Bob.Hurt, level(Bob, Slow), if game.pet == none then 0 else game.pet.Fuel]"
		}
		rules := load(t, "", text)
		want, g := everyWay(t, rules, code), rules.NewGame(runtime.Options{})
		exact, floats := must(g.ExactOdds(t.Context(), code))(t), must(g.Odds(t.Context(), code))(t)
		if len(exact.Outcomes) != len(want) || len(floats.Outcomes) != len(want) {
			t.Fatalf("%s\n%s\nhas %d outcomes, want %d", text, code, len(exact.Outcomes), len(want))
		}
		for j, outcome := range exact.Outcomes {
			if chance := want[outcome.Value.Quoted()]; chance == nil || chance.Cmp(outcome.Exact) != 0 || math.Abs(floats.Outcomes[j].P-outcome.P) > 1e-12 {
				t.Fatalf("%s\n%s\ngives %s with chance %s or %v, want %s", text, code, outcome.Value, outcome.Exact, floats.Outcomes[j].P, chance)
			}
		}
	}
}

// near reports whether a rate is within five standard errors of a chance.
func near(rate runtime.Rate, chance float64) bool {
	return math.Abs(rate.Value()-chance) <= 5*math.Sqrt(chance*(1-chance)/float64(rate.Of))+3/float64(rate.Of)
}

func TestOddsAgreeWithTheSimulator(t *testing.T) {
	t.Parallel()
	w := writer{rand.New(rand.NewPCG(8, 8))}
	for seed := range uint64(20) {
		code := "act(Ann, Bob).y + act(Bob, Ann).x + 2d4! + " + w.number(4)
		g := load(t, "", w.action()).NewGame(runtime.Options{})
		rates := map[string]runtime.Rate{}
		for _, sampled := range must(g.Sample(t.Context(), code, runtime.Trials{Count: 2000, Seed: seed}))(t).Values {
			rates[sampled.Value.String()] = sampled.Rate
		}
		for _, outcome := range must(g.Odds(t.Context(), code))(t).Outcomes {
			if rate := (runtime.Rate{Count: rates[outcome.Value.String()].Count, Of: 2000}); !near(rate, outcome.P) {
				t.Errorf("%s gave %s at %v, but its chance is %v", code, outcome.Value, rate.Value(), outcome.P)
			}
		}
	}
}

func chanceOf(d runtime.Distribution, v value.Value) float64 {
	for _, outcome := range d.Outcomes {
		if value.Equal(outcome.Value, v) {
			return outcome.P
		}
	}
	return 0
}

func TestWholeFights(t *testing.T) {
	t.Parallel()
	g := load(t, brawl, `
		patch action turn {
		  drop attack(actor, foes(actor)[1])
		  if actor == Ace and d2 == 1 { haymaker(actor, pick(foes(actor))) } else { attack(actor, foes(actor)[1]) }
		}
		scene Mob { side ace = [Ace], side mob = [Thugs(size = d2), Thugs(size = 2)] }`).NewGame(runtime.Options{})
	for _, scene := range []string{"Duel", "Mob"} {
		chance := chanceOf(must(g.Odds(t.Context(), "fight("+scene+").winner"))(t), value.Text("ace"))
		if wins := must(g.Simulate(t.Context(), scene, runtime.Trials{Count: 20000}))(t).Sides[0].Wins; !near(wins, chance) {
			t.Errorf("%s is won at %v, but its chance is %v", scene, wins.Value(), chance)
		}
	}
	duel := must(load(t, brawl).NewGame(runtime.Options{}).Odds(t.Context(), "fight(Duel).winner"))(t)
	if got := chanceOf(duel, value.Text("ace")); math.Abs(got-0.727607283454) > 1e-12 {
		t.Errorf("ace wins the Duel with chance %v", got)
	}
}

func TestOddsReportWhatIsLeftOut(t *testing.T) {
	d := must(load(t, "").NewGame(runtime.Options{}).Odds(t.Context(), "d6! + d4!"))(t)
	if mean, _, _ := d.Moments(); d.LeftOut <= 0 || d.LeftOut > 1e-12 || math.Abs(mean-4.2-10.0/3) > 1e-9 {
		t.Errorf("the mean is %v, with %v left out", mean, d.LeftOut)
	}
}

func TestWorkersMakeNoDifference(t *testing.T) {
	t.Parallel()
	rules := load(t, brawl)
	g := rules.NewGame(runtime.Options{})
	one := must(g.Simulate(t.Context(), "Ambush", runtime.Trials{Count: 700, Seed: 4, Workers: 1}))(t)
	if five := must(g.Simulate(t.Context(), "Ambush", runtime.Trials{Count: 700, Seed: 4, Workers: 5}))(t); !reflect.DeepEqual(one, five) {
		t.Errorf("one worker gives %+v, and five give %+v", one, five)
	}
	var dealt, taken float64
	for _, unit := range one.Units {
		dealt, taken = dealt+unit.Dealt, taken+unit.Taken
	}
	if one.Trials != 700 || dealt == 0 || math.Abs(dealt-taken) > 1e-9 || one.Units[2].Taken > 7 {
		t.Errorf("damage does not add up, or counts Luck: %+v", one)
	}
	heroes := one.Sides[0]
	for seed, want := range map[uint64]string{*heroes.SampleWin: `"heroes"`, *heroes.SampleLoss: `"villains"`} {
		expectValue(t, rules.NewGame(runtime.Options{Seed: seed, Trace: true}), "fight(Ambush).winner", want)
	}
}

func TestEveryTrialHasItsOpening(t *testing.T) {
	t.Parallel()
	for wound, dealt := range map[string]float64{"2": 2, "2 * d2": 3} {
		g := load(t, brawl, `setting round_limit = 0
			scene Trap { side a = [Ace], side b = [Brick], on scene_start { Ace.Body -= `+wound+` } }`).NewGame(runtime.Options{})
		if taken := must(g.Simulate(t.Context(), "Trap", runtime.Trials{Count: 2000}))(t).Units[0].Taken; math.Abs(taken-dealt) > 0.15 {
			t.Errorf("a wound of %s takes %v on average, want %v", wound, taken, dealt)
		}
	}
}

func TestAFaultInATrialNamesItsSeed(t *testing.T) {
	rules := load(t, "")
	const code = "1 / (d1000 - 1)"
	var messages []string
	for _, workers := range []int{1, 4} {
		_, err := rules.NewGame(runtime.Options{}).Sample(t.Context(), code, runtime.Trials{Count: 50000, Workers: workers})
		var seed uint64
		if _, scanErr := fmt.Sscanf(fmt.Sprint(err), "in the trial with seed %d", &seed); scanErr != nil {
			t.Fatalf("got %v", err)
		}
		_, again := rules.NewGame(runtime.Options{Seed: seed}).Eval(t.Context(), code)
		expectFault(t, again, diag.Range, "zero")
		messages = append(messages, err.Error())
	}
	if !strings.EqualFold(messages[0], messages[1]) {
		t.Errorf("the workers disagree: %q", messages)
	}
}
