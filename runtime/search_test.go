package runtime_test

import (
	"context"
	"flag"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/rulesets"
	"github.com/cowl-lang/cowl/runtime"
	"github.com/cowl-lang/cowl/runtime/workbench"
)

// In this game the rules' tactics only ever jab, and twins are evenly matched.
const sparring = `
trait power { }
trait condition { }
unit hero { track HP = 10, stat out = self.HP == 0 }
action initiative(actor) { order = d1000 }
action turn(actor) {
  jabs = [m for m in moves(actor) if is(m, jab)]
  if jabs != [] { take(jabs[1]) }
}
action jab(actor, target) {
  move = true
  damage = d2 - 1 + (if d6 == 6 then 1 else 0)
  target.HP -= damage
}
hero Foe { }
`

func searched(t *testing.T, rules *runtime.Ruleset, scene string, sides ...string) runtime.Simulation {
	t.Helper()
	trials := runtime.Trials{Count: 1000, Seed: 1, Search: runtime.SearchOptions{Sides: sides}}
	return must(rules.NewGame(runtime.Options{}).Simulate(t.Context(), scene, trials))(t)
}

func tacticsText(tactics []runtime.Tactic) string {
	var lines []string
	for _, tactic := range tactics {
		lines = append(lines, tactic.Text)
	}
	return strings.Join(lines, "\n")
}

func TestTheSearchFindsWhatAPowerIsFor(t *testing.T) {
	cases := []struct {
		name, power string
		least       float64
		words       string
	}{
		{"a boost", `action focus(actor) { move = true, apply(actor, Keen) } }
			condition Keen { modify jab.damage = 2`, 0.95, "uses focus"},
		{"a charge that unlocks a move", `state charge = 0
			action gather(actor) { move = true, this.charge += 1 }
			action release(actor, target) { move = true, require this.charge >= 6, this.charge = 0, target.HP -= 10 }`,
			0.97, "uses gather (Knack), then uses release"},
		{"a charge that is wasted if it is spent too soon", `state charge = 0 { hidden = true }
			action gather(actor) { move = true, this.charge += 1 }
			action release(actor, target) { move = true, target.HP -= (if this.charge >= 4 then 10 else 0), this.charge = 0 }`,
			0.97, "turns, then uses release"},
		{"a charge for the usual attack", `state charge = 0 { hidden = true }
			action gather(actor) { move = true, this.charge += 1 }
			modify jab.damage += 10 when this.charge >= 3
			after jab { this.charge = 0 }`, 0.97, "turns, then"},
		{"three moves in order", `state step = 0 { hidden = true }
			action load(actor) { move = true, this.step = 1 }
			action aim(actor) { move = this.step == 1, this.step = 2 }
			action shoot(actor, target) { move = this.step == 2, this.step = 0, target.HP -= 5 }`,
			0.97, "uses load (Knack), then uses aim (Knack), then uses shoot"},
		{"healing that is wasted on the healthy", `track uses = 1
			action mend(actor) { move = true, spend(this, uses, 1), actor.HP += 10 }`, 0.85, "uses mend (Knack) when"},
		{"the best of a move's choices", `action zap(actor, target, strength in 1..5) {
			move = true, target.HP -= (if strength == 4 then 3 else 0) }`, 0.97, "strength = 4"},
		{"a free move, and then the usual one", `track uses = 1 { reset = turn_start }
			action flick(actor, target) { move = true, spend(this, uses, 1), keeps_turn = true, target.HP -= d2 - 1 }`, 0.9, "uses flick"},
		{"an answer that depends on the question", `after jab.damage {
			offer = d6 - 1
			if ask("Swap it for {offer} less 3?", false) { damage = max(offer - 3, 0) } }`, 0.75, "figure 1 in the question"},
		{"some of several", `after jab.damage {
			added = ask("Add what?", [], from = ["fire", "frost", "water"], several = true)
			if added == ["frost"] { damage += 2 } }`, 0.97, "frost as well"},
		{"a move and then an answer", `action gamble(actor, target) {
			move = true, if ask("Which way?", "left", from = ["left", "right"]) == "right" { target.HP -= 3 } }`, 0.97, "with right"},
	}
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			rules := loadText(t, sparring+"hero Hero { power Knack }\npower Knack { "+c.power+" }")
			result := searched(t, rules, "Hero vs Foe", "hero")
			if rate, told := result.Sides[0].Wins.Value(), tacticsText(result.Tactics); rate < c.least || !strings.Contains(told, c.words) {
				t.Errorf("it wins %.3f, want %.2f and the words %q, by:\n%s", rate, c.least, c.words, told)
			}
		})
	}
}

func TestTheSearchPicksItsTarget(t *testing.T) {
	rules := loadText(t, sparring+`
		hero Hero { HP = 30 }
		hero Glass { HP = 2, modify jab.damage += 2 }`)
	result := searched(t, rules, "Hero vs Foe, Glass", "Hero")
	if rate := result.Sides[0].Wins.Value(); rate < 0.8 {
		t.Errorf("it wins %.3f, by:\n%s", rate, tacticsText(result.Tactics))
	}
}

func TestTheSearchPlaysForAnObjective(t *testing.T) {
	rules := loadText(t, sparring+`
		state dug = 0
		hero Digger { HP = 4 }
		hero Child { }
		action dig(actor) { move = actor == Digger, game.dug += 1 }
		scene Rescue {
		  side crew = [Digger] { wins = game.dug >= 2 }
		  side gang = [Foe]
		  side crowd = [Child] { bystanders = true }
		}`)
	result := searched(t, rules, "Rescue", "all")
	if rate := result.Sides[0].Wins.Value(); rate < 0.95 {
		t.Errorf("the crew wins %.3f, by:\n%s", rate, tacticsText(result.Tactics))
	}
}

// Each of these is won half the time by whoever cannot cheat, and always by whoever can.
func TestTheSearchSeesNothingThatAPlayerCannot(t *testing.T) {
	const guessing = `
		trait condition { }
		condition Tell { }
		deck cards { }
		unit hero { stat pace = 0, track HP = 1, track bet = 1, state hand = 0, state face_down = 0 { hidden = true }, stat out = self.HP == 0 }
		state pot = 0
		hero A { pace = 1 }
		hero B { }
		action initiative(actor) { order = actor.pace }
		action turn(actor) { take(moves(actor)[1]) }
		define side_of_coin() = ask("Which hand?", d2, from = [1, 2], who = B, secret = true)
		action call(actor, target, guess in 1..2) { move = true, if guess == %s { target.HP -= 1 } else { actor.HP -= 1 } }
		%s`
	cases := []struct{ name, truth, more string }{
		{"coming dice", "d2", ""},
		{"a deck's order", `(if draw(cards).suit in ["hearts", "clubs"] then 1 else 2)`, ""},
		{"a hidden state", "B.face_down", "on round_start { B.face_down = d2 }"},
		{"a secret in a state", "B.hand", "on round_start { B.hand = side_of_coin() }"},
		{"a secret in its own state", "A.hand", "on round_start { A.hand = side_of_coin() }"},
		{"a secret in the game's state", "game.pot", "on round_start { game.pot = side_of_coin() }"},
		{"a secret in a track", "B.bet + 1", "on round_start { B.bet = side_of_coin() - 1 }"},
		{"a secret in a condition", "(if has(B, Tell) then 1 else 2)", "on round_start { if side_of_coin() == 1 { apply(B, Tell) } }"},
		{"a roll that it could take back", "d2", "action flip(actor, target) { move = true, require d2 == 1, target.HP -= 1 }"},
	}
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			result := searched(t, loadText(t, fmt.Sprintf(guessing, c.truth, c.more)), "A vs B", "A")
			most := 0.5
			if strings.Contains(c.more, "flip") {
				most = 0.75 // B then calls, and is wrong half the time
			}
			if wins := result.Sides[0].Wins; !near(wins, most) {
				t.Errorf("it wins %.3f, by:\n%s", wins.Value(), tacticsText(result.Tactics))
			}
		})
	}
	t.Run("but it does see what is done openly", func(t *testing.T) {
		result := searched(t, loadText(t, fmt.Sprintf(guessing, "B.hand", "on round_start { B.hand = d2 }")), "A vs B", "A")
		if wins := result.Sides[0].Wins; wins.Count != wins.Of {
			t.Errorf("it wins %.3f, by:\n%s", wins.Value(), tacticsText(result.Tactics))
		}
	})
}

func TestTheSearchTakesNoTurnThatTheRulesDeny(t *testing.T) {
	const rules = `
		trait power { }
		unit hero { stat asleep = false, track HP = 3, stat out = self.HP == 0 }
		action initiative(actor) { order = d1000 }
		action jab(actor, target) { move = true, target.HP -= 1 }
		action slay(actor, target) { move = true, target.HP = 0 }
		hero Foe { }
		hero Sleeper { asleep = true, %s }
		action turn(actor) { %s }`
	for _, c := range [][2]string{
		{"", "if not actor.asleep { take(moves(actor)[1]) }"},
		{`before turn { stop("asleep") }`, "take(moves(actor)[1])"},
		{`before turn { stop("asleep") }`, "jab(actor, foes(actor)[1])"},
	} {
		result := searched(t, loadText(t, fmt.Sprintf(rules, c[0], c[1])), "Sleeper vs Foe", "Sleeper")
		if wins := result.Sides[0].Wins.Count; wins > 0 {
			t.Errorf("with %q it wins %d fights, by:\n%s", c, wins, tacticsText(result.Tactics))
		}
	}
}

const twoKnacks = sparring + `
	power Knack {
	  state charge = 0
	  action gather(actor) { move = true, this.charge += 1 }
	  action release(actor, target) { move = true, require this.charge >= 2, this.charge = 0, target.HP -= d6 }
	}
	power Grit { after jab.damage { if ask("Press on?", false) { damage += d2 - 1 } } }
	hero Hero { power Knack }
	hero Rival { power Grit }`

func TestASearchIsTheSameOnAnyNumberOfWorkers(t *testing.T) {
	game := loadText(t, twoKnacks).NewGame(runtime.Options{})
	var results []runtime.Simulation
	for _, workers := range []int{1, 5} {
		trials := runtime.Trials{Count: 500, Seed: 3, Workers: workers, Search: runtime.SearchOptions{Sides: []string{"all"}}}
		results = append(results, must(game.Simulate(t.Context(), "Hero, Foe() vs Rival, Foe()", trials))(t))
	}
	if len(results[0].Tactics) < 2 || !reflect.DeepEqual(results[0], results[1]) {
		t.Errorf("one worker gives\n%+v\nand five give\n%+v", results[0], results[1])
	}
}

func TestASearchedFightIsReplayedByItsSeed(t *testing.T) {
	const scene = "Hero vs Rival"
	rules, options := loadText(t, twoKnacks), runtime.SearchOptions{Sides: []string{"all"}}
	const fights = 40
	simulated := must(rules.NewGame(runtime.Options{}).Simulate(t.Context(), scene, runtime.Trials{Count: fights, Search: options}))(t)
	first := min(*simulated.Sides[0].SampleWin, *simulated.Sides[0].SampleLoss)

	leaveIt := func(q runtime.Question) (value.Value, error) { return q.Default, nil }
	game := rules.NewGame(runtime.Options{Trace: true, Undo: true, Ask: leaveIt})
	tactics, _, err := game.Search(t.Context(), scene, options)
	if err != nil || !slices.Equal(tactics, simulated.Tactics) {
		t.Fatalf("the game finds %v, %v, and the simulation %v", tactics, err, simulated.Tactics)
	}
	rounds, wins, start := make([]int, len(simulated.Rounds)), 0, game.UndoDepth()
	for trial := range uint64(fights) {
		game.Seed(first + trial)
		must(game.Begin(t.Context(), scene))(t)
		eval(t, game, "fight()")
		status := must(game.Status(t.Context()))(t)
		rounds[min(status.Round, len(rounds)-1)]++
		if status.Winner == "Hero" {
			wins++
		}
		game.UndoTo(start)
	}
	if wins != simulated.Sides[0].Wins.Count || !slices.Equal(rounds, simulated.Rounds) {
		t.Errorf("played, Hero wins %d in rounds %v; simulated, %d in %v", wins, rounds, simulated.Sides[0].Wins.Count, simulated.Rounds)
	}
}

func TestTacticsLastForOneFight(t *testing.T) {
	game := loadText(t, twoKnacks).NewGame(runtime.Options{})
	if _, _, err := game.Search(t.Context(), "Hero vs Foe", runtime.SearchOptions{Sides: []string{"Hero"}}); err != nil {
		t.Fatal(err)
	}
	const firstRound = "begin([Hero], [Foe]), advance(), advance(), held(Hero, Knack).charge"
	expectValue(t, game, firstRound, "1")
	eval(t, game, "fight(), Hero.HP = 10, Foe.HP = 10, held(Hero, Knack).charge = 0")
	expectValue(t, game, firstRound, "0")
}

// Whichever of many equal moves did best in the fights that it learnt on owed that to luck.
func TestRatesComeFromFreshFights(t *testing.T) {
	rules := loadText(t, `
		unit hero { stat pace = 0, track HP = 1, stat out = self.HP == 0 }
		hero A { pace = 1 }
		hero B { }
		action initiative(actor) { order = actor.pace }
		action turn(actor) { if actor == A { take(moves(actor)[1]) } else { A.HP = 0 } }
		action bet(actor, target, number in 1..40) { move = true, if d40 == number { target.HP = 0 } }`)
	wins := runtime.Rate{}
	for seed := range uint64(3) {
		trials := runtime.Trials{Count: 40, Seed: seed, Search: runtime.SearchOptions{Sides: []string{"A"}}}
		result := must(rules.NewGame(runtime.Options{}).Simulate(t.Context(), "A vs B", trials))(t)
		wins.Count += result.Sides[0].Wins.Count
		wins.Of += result.Trials
		if len(result.Tactics) > 0 {
			t.Errorf("it takes luck for a gain: %s", tacticsText(result.Tactics))
		}
	}
	if !near(wins, 1.0/40) {
		t.Errorf("it wins %d of %d", wins.Count, wins.Of)
	}
}

func TestAnInterruptedSearchGivesTheResultSoFar(t *testing.T) {
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	game := loadText(t, twoKnacks).NewGame(runtime.Options{})
	last := 0
	options := runtime.SearchOptions{Sides: []string{"all"}, Progress: func(done, _ int) { last = done }}
	must(game.Simulate(ctx, "Hero vs Rival", runtime.Trials{Count: 1, Search: options}))(t)
	halfway := last / 2
	options.Progress = func(done, _ int) {
		if done > halfway {
			interrupt()
		}
	}
	result := must(game.Simulate(ctx, "Hero vs Rival", runtime.Trials{Count: 100_000, Search: options}))(t)
	if len(result.Tactics) == 0 || result.Trials == 0 || result.Trials > 1000 || result.Sides[0].SampleWin != nil {
		t.Errorf("got %+v", result)
	}
}

func TestTheSearchWarnsOfAFaultyMoveAndLeavesItOut(t *testing.T) {
	rules := loadText(t, sparring+`hero Hero { }
		action botch(actor, target) { move = true, target.HP -= 10 / (d1 - 1) }`)
	result := searched(t, rules, "Hero vs Foe", "Hero")
	if len(result.Warnings) != 1 || !strings.Contains(rendered(result.Warnings), "uses botch") || result.Trials != 1000 {
		t.Errorf("%d fights, and the warnings are %s", result.Trials, rendered(result.Warnings))
	}
}

func TestTheSearchRefusesAStranger(t *testing.T) {
	_, _, err := loadText(t, twoKnacks).NewGame(runtime.Options{}).Search(t.Context(), "Hero vs Foe", runtime.SearchOptions{Sides: []string{"Rival"}})
	expectFault(t, err, diag.Unknown, "no side or unit called Rival")
}

func loadGame(tb testing.TB, name string) *runtime.Ruleset {
	tb.Helper()
	if name == "brawl" {
		return load(tb, "../examples/brawl")
	}
	return must(rulesets.Load(tb.Context(), name))(tb)
}

// checkNeverWorse fails if a side does worse with a search than without, by more than chance explains.
func checkNeverWorse(t *testing.T, game *runtime.Game, first, second string) {
	t.Helper()
	const fights, standardErrors = 1000, 3.5
	sides := []string{first, second}
	usual := must(game.SimulateSides(t.Context(), sides, runtime.Trials{Count: fights}))(t).Sides[0].Wins.Value()
	result := must(game.SimulateSides(t.Context(), sides, runtime.Trials{Count: fights, Search: runtime.SearchOptions{Sides: sides[:1]}}))(t)
	rate := result.Sides[0].Wins.Value()
	t.Logf("%s vs %s: %.3f by the rules, and %.3f by:\n%s", first, second, usual, rate, tacticsText(result.Tactics))
	if usual-rate > standardErrors*math.Sqrt((usual*(1-usual)+rate*(1-rate))/fights) {
		t.Error("that is worse")
	}
}

func TestTheSearchIsNeverWorseThanTheRules(t *testing.T) {
	for _, name := range slices.Concat([]string{"brawl"}, builtInGames) {
		t.Run(name, func(t *testing.T) {
			if !*wholeCasts && slices.Contains(builtInGames, name) {
				t.Skip("this takes minutes; -whole-casts runs it")
			}
			rules := loadGame(t, name)
			cast := must(workbench.Cast(t.Context(), rules))(t)
			for i, sheet := range cast {
				checkNeverWorse(t, rules.NewGame(runtime.Options{}), sheet.Name, cast[(i+1)%len(cast)].Name)
			}
		})
	}
}

// BenchmarkSearch is to take no more than 20 s of processor time for the duels, and 60 s for the teams.
func BenchmarkSearch(b *testing.B) {
	rules := loadGame(b, "supers3d6")
	for _, c := range []struct {
		name, first, second string
		fights              int
	}{
		{"duels", "Electron", "Blow-Up", 2000},
		{"teams", "Electron, Bladesman, Constricta, Bigfoot", "Blow-Up, Bounceback, Wendigo, Blinker", 500},
	} {
		b.Run(c.name, func(b *testing.B) {
			trials := runtime.Trials{Count: c.fights, Workers: 1, Search: runtime.SearchOptions{Sides: []string{"all"}}}
			for b.Loop() {
				must(rules.NewGame(runtime.Options{}).SimulateSides(b.Context(), []string{c.first, c.second}, trials))(b)
			}
		})
	}
}

var wholeCasts = flag.Bool("whole-casts", false, "check the search on the cast of each built-in game")
