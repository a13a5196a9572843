package runtime_test

import (
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/rulesets"
	"github.com/cowl-lang/cowl/runtime"
)

// These tests compare games that cache and specialise with a plain one, which does neither.

var randomRulesets = flag.Uint64("random-rulesets", 150, "how many random rulesets to compare with the plain engine")

var (
	plain          = runtime.Tuning{IsPlain: true}
	onlyCaching    = runtime.Tuning{SpecialiseAfter: math.MaxInt}
	specialiseNow  = runtime.Tuning{SpecialiseAfter: 0}
	specialiseSoon = runtime.Tuning{SpecialiseAfter: 2}
)

var builtInGames = []string{"supers3d6", "roughmagic", "pool25d6", "supersred", "murpg"}

// checkAgainstPlain plays the same inputs in a plain game and in faster ones.
// It returns how many of the inputs ran without a fault.
func checkAgainstPlain(t *testing.T, rules *runtime.Ruleset, seed uint64, inputs ...string) (sound int) {
	t.Helper()
	want, isCutShort := playInputs(t, rules.NewTunedGame(runtime.Options{Seed: seed}, plain), inputs)
	if isCutShort {
		// A faster game takes fewer steps, and so may get further. It must never stop sooner.
		inputs = inputs[:len(want)]
	}
	for _, tuning := range []runtime.Tuning{onlyCaching, specialiseNow, specialiseSoon} {
		got, _ := playInputs(t, rules.NewTunedGame(runtime.Options{Seed: seed}, tuning), inputs)
		for i := range want {
			played := strings.Join(inputs[:min(i+1, len(inputs))], "\n")
			if i == len(got) {
				t.Fatalf("with seed %d and %+v, these meet a limit that a plain game does not:\n%s", seed, tuning, played)
			}
			if got[i] != want[i] {
				t.Fatalf("with seed %d and %+v, these:\n%s\ngive %s\nand not %s", seed, tuning, played, got[i], want[i])
			}
		}
	}
	for _, result := range want[:len(inputs)] {
		if !strings.HasPrefix(result, "fault: ") {
			sound++
		}
	}
	return sound
}

// playInputs returns what each input gives, and then the saved game. It stops at an input that meets a limit.
func playInputs(t *testing.T, g *runtime.Game, inputs []string) (results []string, isCutShort bool) {
	t.Helper()
	for _, input := range inputs {
		result, err := g.Eval(t.Context(), input)
		switch faults := diag.All(err); {
		case len(faults) == 0:
			results = append(results, result.Value.Quoted())
		case faults[0].Code == diag.Limit:
			return results, true
		default:
			results = append(results, "fault: "+faults[0].Message)
		}
	}
	return append(results, string(must(g.Save(t.Context()))(t))), false
}

func TestOnlyAPlainGameNeverSpecialises(t *testing.T) {
	t.Parallel()
	for _, name := range builtInGames {
		rules := must(rulesets.Load(t.Context(), name))(t)
		undoable := runtime.Options{Undo: true}
		specialisedRuns := func(g *runtime.Game) int {
			for range 60 {
				must(g.Eval(t.Context(), "fight(Showdown)"))(t)
				g.Undo()
			}
			return g.SpecialisedRuns()
		}
		if runs := specialisedRuns(rules.NewGame(undoable)); runs < 100 {
			t.Errorf("%s: only %d runs were specialised", name, runs)
		}
		if runs := specialisedRuns(rules.NewTunedGame(undoable, plain)); runs > 0 {
			t.Errorf("%s: a plain game specialised %d runs", name, runs)
		}
	}
}

func TestEveryTestPassesPlainAndSpecialised(t *testing.T) {
	t.Parallel()
	var all []*runtime.Ruleset
	for _, path := range append(must(filepath.Glob("../testdata/language/*.cowl"))(t), brawl) {
		all = append(all, load(t, path))
	}
	for _, name := range builtInGames {
		all = append(all, must(rulesets.Load(t.Context(), name))(t))
	}
	for _, rules := range all {
		for _, test := range rules.Tests(t.Context()) {
			for _, tuning := range []runtime.Tuning{plain, specialiseNow} {
				if err := test.RunTuned(t.Context(), tuning); err != nil {
					t.Errorf("%s, with %+v:\n%s", test.Name, tuning, rendered(err))
				}
			}
		}
	}
}

// A simulation reuses profiles, copies and specialised code from one trial to the next, and a new game has none of them.
func TestTrialsAreTheFightsOfNewGames(t *testing.T) {
	t.Parallel()
	for _, name := range builtInGames {
		checkTrials(t, must(rulesets.Load(t.Context(), name))(t), "Showdown", 40)
	}
}

func checkTrials(t *testing.T, rules *runtime.Ruleset, scene string, count int) {
	t.Helper()
	trials := runtime.Trials{Count: count, Workers: 1}
	simulate := func(tuning runtime.Tuning) (runtime.Simulation, error) {
		return rules.NewTunedGame(runtime.Options{}, tuning).Simulate(t.Context(), scene, trials)
	}
	got, err := simulate(specialiseSoon)
	if want, wantErr := simulate(plain); !reflect.DeepEqual(got, want) || (err == nil) != (wantErr == nil) {
		t.Fatalf("specialised, the trials give %+v, %v\nand not %+v, %v", got, err, want, wantErr)
	} else if err != nil {
		return
	}
	wins, rounds := map[string]int{}, make([]int, len(got.Rounds))
	for trial := range uint64(count) {
		result := must(rules.NewGame(runtime.Options{Seed: trials.FirstSeed() + trial}).Eval(t.Context(), "fight("+scene+")"))(t)
		winner, _ := result.Value.Field("winner")
		lasted, _ := result.Value.Field("rounds")
		n, _ := lasted.AsInt()
		wins[winner.Filled()]++
		rounds[min(int(n), len(rounds)-1)]++
	}
	for _, side := range got.Sides {
		if side.Wins.Count != wins[side.Name] || !reflect.DeepEqual(rounds, got.Rounds) {
			t.Fatalf("the trials give %+v, but new games give %v and the rounds %v", got, wins, rounds)
		}
	}
}

// tangle returns a number that never rolls, over names.
func (w writer) tangle(depth int, names ...string) string {
	if depth == 0 {
		return w.oneOf(append(names, "0", "1", "3", "game.total")...)
	}
	a, b := w.tangle(depth-1, names...), w.tangle(w.IntN(depth), names...)
	return fmt.Sprintf(w.oneOf("(%s + %s)", "(%s - %s)", "(%s * %s %% 7)", "max(%s, %s)", "min(%s, abs(%s))", "floor(%s / (1 + abs(%s)))",
		"twice(%s, %s)", "(twice(%s) + %s)", "(if %s > %[2]s then %[1]s else 2)", "(if not %s <= 1 or %s == 2 then 1 else 0)",
		"(if %s >= 0 and %s != none then 4 else -1)", "sum([n * %s for n in 1..2 if n < %s])", "count([n for n in [%s, %s] if n in [1, 2]])",
		"[%s, %s][1 + game.total %% 2]", "(scale[%s].size - %s)", "countdown(%s %% 3, %s)", "clamp(%s, -2, 2 + abs(%s))",
		"ceil(max(%s / 2, %s / 3))", `(if "{%s}" < "{%s}" then 1 else none)`, "(if any([n == %s for n in 0..2]) then %s else 3)"), a, b)
}

// tangled returns rules whose actions and hooks change the very profiles that they were specialised for.
func (w writer) tangled() string {
	units := []string{"actor.Might", "target.Might", "target.Hurt", "actor.Fuel", "level(actor, Slow)", "actor.Tired", "target.full.Fuel", "push",
		"count(foes(actor))", "game.round", "tally(target)"}
	number := func(names ...string) string { return w.tangle(w.IntN(3), append(names, units...)...) }
	deed := func(names ...string) string {
		who := w.oneOf("actor", "target")
		return w.oneOf(who+".Hurt += 1", who+".Fuel -= "+number(names...), "game.total = "+number(names...)+" % 9",
			"apply("+who+", Slow, level = 1 + abs("+number(names...)+") % 2)", "remove("+who+", Slow)", "apply("+who+", Aura, rounds = 1)",
			"deactivate("+who+", Knack)", "activate("+who+", Knack)", "become("+who+", Cy, rounds = 1)", "revert("+who+")",
			"if d4 == 1 { stop() }", "game.total = jolt("+who+").got + "+who+".Might", "if fails(jolt("+who+", 1)) { game.total += "+who+".Might }",
			"game.mark = apply("+who+", Slow, level = d2); remove(game.mark)", "if game.mark != none { game.total += game.mark.level }",
			"for each in [actor, target] { game.total += actor.Might; apply(each, Slow) }", "lua { game.total = target.Might }",
			"game.total = sum([jolt(each).got + actor.Might for each in [actor, target]])", "if can(jolt("+who+", 1)) { game.total += 1 }",
			"apply("+who+", Count, step = d2, ends = turn_end)", "if has("+who+", Count) { held("+who+", Count).done += 1 }",
			"game.total = jolted("+who+") + "+who+".Might", "if game.round == 1 and count(game.units) < 5 { summon(Cy, source = actor) }",
			"if game.round > 1 and target.side != none { target.side = actor.side }")
	}
	typed := func(reach, when string) string {
		target := w.oneOf(reach+"act.y", reach+"act.z")
		change := func() string {
			return "modify " + target + w.oneOf(" += "+number("level"), " -= d2", " *= 1/2", " *= 3/2") + when + ` { type = "luck" }`
		}
		return change() + "; " + change()
	}
	rule := func() string {
		reach, when := w.oneOf("", "incoming ", "any "), w.oneOf("", " when "+number()+" > 1", " when self.Hurt > 0", " when self == actor")
		return w.oneOf(
			"modify "+reach+"act."+w.oneOf("x", "y", "z")+w.oneOf(" += ", " -= ", " *= ", " = ", " at least ", " at most ")+number("level", "self.Might")+when,
			typed(reach, when), typed(reach, when),
			"after "+reach+"act"+when+" { "+w.oneOf("extra()", "game.total += jolt(self, 2).got", "extra(push = 9)", "again(lean = 3)")+" }",
			"modify "+reach+"act.push += level"+w.oneOf("", " when self.Hurt > 0"), "modify "+reach+"act.target = self when self.Hurt == 1",
			"modify self.Might += "+w.oneOf("level", "self.Hurt", "2 when self.Fuel > 1"), "modify self.full.Fuel -= 1",
			"after "+reach+"act.x"+when+" { "+w.oneOf("x += 1", "redo(x)", deed("x"))+" }",
			"before "+reach+"act"+when+" { "+w.oneOf("push += 1", "target = self", deed())+" }", "before "+reach+"act.y"+when+" { "+deed("x")+" }",
			"after "+reach+"act"+when+" { "+w.oneOf(deed("x", "y"), "again(x = 2)", "again(target = self)")+" }")
	}
	return fmt.Sprintf(`
		table scale {
		  | n   | size |
		  | ..0 | 1    |
		  | 1-2 | 2    |
		  | 3+  | 5    |
		}
		setting round_limit = 4
		state total = 0; state mark = none
		define twice(a, b = a + 1) = 2 * a - b
		define countdown(n, end) = if n <= 0 then end else countdown(n - 1, end)
		unit pawn { stat Might = 1; stat Tired = self.Hurt + self.Might; state Hurt = 0 { max = 3, reset = round_end }; track Fuel = 6; stat out = self.Fuel == 0 }
		trait gift { }
		gift Slow { modify self.Might -= level { type = "mood" }; %s }
		gift Aura { %s }
		gift Count {
		  option step = 1; state done = 0 { reset = round_start }; stacks = true
		  modify self.Might += step + this.done { type = "mood" }
		  action count_on(actor, target) extends act { worth = step + this.done; z = this.done }
		}
		define tally(who) = sum([each.step for each in traits(who, Count)])
		define jolted(who, before = who.Might) = jolt(who).got - before + who.Might
		on round_start { for who in game.units { if who.Fuel < 3 and who.Might > 1 { game.total += jolted(who) } } }
		gift Knack { %s; %s }
		pawn Ann { Might = 2; gift Knack }; pawn Bob { gift Knack { active = false } }; pawn Cy { Might = 4; gift Aura }
		scene Melee {
		  side one = [Ann] { %s }; side other = [Bob, Cy(Might = 1)]
		  side late = [Bob()] { %s }
		}
		action jolt(actor, cost = 0) { apply(actor, Slow); require actor.Hurt >= cost; got = actor.Might }
		action act(actor, target, push = actor.Might, lean in 0..min(1, target.Hurt)) {
		  move = actor.Might > -2
		  x = %s + d3 + lean
		  if %s > 1 { %s; w = 1 } else { %s }
		  y = %s { min = -3, max = %s, round = "down" }
		  %s
		  for n in 1..2 { y += %s }
		  z = %s { round = "nearest" }
		  worth = %s
		}
		action turn(actor) {
		  options = moves(actor)
		  if options != [] { take(highest(options, by = [each.worth for each in options])) }
		}`,
		rule(), rule(), rule(), rule(),
		w.oneOf("", "", "holds_out = 3", "wins = game.total > 7 and game.round > 1"),
		w.oneOf("bystanders = true", "arrives = 2", "arrives = 3, joins = other", "arrives = Ann.Fuel < 4, joins = one", "stays = game.round < 3"),
		number(), number("x"), deed("x"), deed("x"), number("x", "w"), number("x"), deed("x", "y"),
		number("n"), number("x", "y", "w"), number())
}

func TestRandomRulesPlayAsInAPlainGame(t *testing.T) {
	t.Parallel()
	const inputsEach = 25
	sound := 0
	for seed := range *randomRulesets {
		w := writer{rand.New(rand.NewPCG(seed, 9))}
		text := w.tangled()
		var inputs []string
		for range inputsEach {
			inputs = append(inputs, w.oneOf("act(Ann, Bob)", "act(Ann, Bob)", "act(Bob, Ann, 2)", "act(Ann, Ann)", "act(Cy, Ann, y = 1)",
				"[act(Ann, Bob, n).z for n in 1..3]", "[each.worth for each in moves(Ann)]", "remove(Ann, Slow); Ann.Fuel = 6", "fight(Melee)"))
		}
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Log(text)
			rules := load(t, "", text)
			sound += checkAgainstPlain(t, rules, seed, inputs...)
			checkTrials(t, rules, "Melee", 12)
		})
	}
	if all := inputsEach * int(*randomRulesets); sound < all/2 {
		t.Errorf("only %d of %d inputs ran without a fault, so little was compared", sound, all)
	}
}

const fickle = `
	state total = 0; state mark = none
	unit pawn { stat Might = 3; track Fuel = 9; stat out = self.Fuel == 0 }
	trait gift { }
	gift Slow { modify self.Might -= level }
	pawn Ann { }; pawn Bob { }
	scene Melee { side one = [Ann]; side other = [Bob] }
	action bump() { game.total += 1; got = 1 }
	action weigh(actor) { got = actor.Might }
	define bumped(before) = bump().got + before
	action turn(actor) {
	  game.mark = apply(actor, Slow, level = d4)
	  remove(game.mark)
	  foes(actor)[1].Fuel -= game.mark.level
	}`

func TestSpecialisedCodeFollowsWhatChangesUnderIt(t *testing.T) {
	for what, body := range map[string]string{
		"a profile that changes and changes back": "if actor.Might > 0 { apply(actor, Slow); w = actor.Might; remove(actor, Slow) }; z = w",
		"an item that changes the next":           "z = [actor.Might + apply(actor, Slow).level for n in 1..2]; remove(actor, Slow)",
		"the profile of a unit in a call":         "z = weigh(Bob).got; if d4 == 1 { apply(Bob, Slow, level = d2) }",
		"a state that is read before it changes":  "z = game.total + bump().got",
		"an argument that the define changes":     "z = bumped(game.total)",
	} {
		t.Run(what, func(t *testing.T) {
			inputs := slices.Repeat([]string{"act(Ann)"}, 40)
			if sound := checkAgainstPlain(t, load(t, "", fickle, "action act(actor) { "+body+" }"), 1, inputs...); sound < len(inputs) {
				t.Errorf("only %d runs had no fault", sound)
			}
		})
	}
	t.Run("a copy that comes back with another level", func(t *testing.T) { checkTrials(t, load(t, "", fickle), "Melee", 40) })
}
