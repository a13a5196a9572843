package workbench_test

import (
	"context"
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime"
	"github.com/cowl-lang/cowl/runtime/workbench"
)

// skirmish is a small game with a budget. Its opponent is dear, so that no ordinary build always wins.
const skirmish = `
trait perk { require count(traits(self, this.trait)) == 1 else "has {this} twice" }
unit fighter {
  stat points = 8
  stat Aim, Guard = 0 { allowed = 0..4, cost = value }
  stat Luck = 0 { hidden = true }
  track Body = 10
  stat out = self.Body == 0
  require self.spent <= self.points else "spends too much"
}
action strike(actor, target) {
  if d20 + actor.Aim > 10 + target.Guard {
    damage = d4
    target.Body -= damage
  }
}
action initiative(actor) { order = d6 }
action turn(actor) { strike(actor, foes(actor)[1]) }
perk Blade { levels = 1..2, cost = 4 * level, modify strike.damage += level }
fighter Champion { points = 14, Aim = 3, Guard = 3, perk Blade 2 }
`

func loadSkirmish(t testing.TB, more string) *runtime.Ruleset {
	t.Helper()
	rules, err := runtime.Loader{}.Load(t.Context(), runtime.Text("skirmish.cowl", skirmish), runtime.Text("more.cowl", more))
	if err != nil {
		t.Fatal(err)
	}
	return rules
}

// search runs a short search, and checks that each sheet loads, costs what is said and has no problems.
func search(t *testing.T, rules *runtime.Ruleset, options workbench.MinmaxOptions) workbench.BestBuilds {
	t.Helper()
	if options.Effort == 0 {
		options.Effort = 1
	}
	found, err := workbench.Minmax(t.Context(), rules, options)
	if err != nil {
		t.Fatal(err)
	}
	checkSheets(t, rules, found)
	return found
}

func checkSheets(t *testing.T, rules *runtime.Ruleset, found workbench.BestBuilds) {
	t.Helper()
	if len(found.Builds) == 0 {
		t.Fatal("there are no builds")
	}
	for _, b := range found.Builds {
		sheet, err := gameWith(t, rules, b.Sheet).Sheet(t.Context(), b.Name)
		spent, _ := sheet.Spent.AsFloat()
		if err != nil || len(sheet.Problems) > 0 || !value.Equal(sheet.Spent, b.Spent) || spent > float64(found.Budget) {
			t.Errorf("%s\nis said to spend %v of %d, and spends %v with %v, %v", b.Sheet, b.Spent, found.Budget, sheet.Spent, sheet.Problems, err)
		}
	}
}

func gameWith(t *testing.T, rules *runtime.Ruleset, sheet string) *runtime.Game {
	t.Helper()
	with, err := rules.With(t.Context(), runtime.Text("sheet.cowl", sheet))
	if err != nil {
		t.Fatalf("%s\n%v", sheet, err)
	}
	return with.NewGame(runtime.Options{})
}

func wantBest(t *testing.T, found workbench.BestBuilds, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(found.Builds[0].Sheet, part) {
			t.Errorf("the best build lacks %s:\n%s", part, found.Builds[0].Sheet)
		}
	}
}

// clutter returns 150 perks: some do nothing, some only use up dice, some help a little and some harm.
func clutter() string {
	bodies := []string{
		"", "", "modify self.Luck += 1", "after strike { if d6 > 6 { self.Body += 1 } }",
		"modify self.Aim += 1", "modify self.Guard -= 2",
	}
	var text strings.Builder
	for i := range 150 {
		fmt.Fprintf(&text, "perk Trinket%d { cost = 2\n %s }\n", i, bodies[i%len(bodies)])
	}
	return text.String()
}

func TestMinmaxFindsAPairThatIsWorthlessApart(t *testing.T) {
	pairs := map[string]string{
		"one names the other": `perk Flint { cost = 2 }
			perk Steel { cost = 2, modify strike.damage += 6 when has(self, Flint) }`,
		"neither names the other": `perk Flint { cost = 2, modify self.Luck -= 100 }
			perk Steel { cost = 2, modify strike.damage += 6 when self.Luck < 0 }`,
		"both roll dice": `perk Flint { cost = 2, modify self.Luck -= 100, after strike { if d6 > 6 { self.Body += 1 } } }
			perk Steel { cost = 2, modify strike.damage += (if d6 > 0 and self.Luck < 0 then 6 else 0) }`,
		"both harm": `perk Flint { cost = 2, modify self.Aim -= 6 }
			perk Steel { cost = 2, modify self.Aim += (if has(self, Flint) then 16 else -6), modify strike.damage += 4 when has(self, Flint) }`,
	}
	for kind, pair := range pairs {
		rules := loadSkirmish(t, clutter()+pair)
		for seed := range uint64(3) {
			t.Run(fmt.Sprint(kind, " ", seed), func(t *testing.T) {
				found := search(t, rules, workbench.MinmaxOptions{Seed: seed + 1})
				wantBest(t, found, "Flint", "Steel")
				isThePair := func(r workbench.Reliance) bool {
					return slices.Contains(r.Purchases, "Flint") && slices.Contains(r.Purchases, "Steel")
				}
				if !slices.ContainsFunc(found.Builds[0].Pairs, isThePair) {
					t.Errorf("the pairs are %v", found.Builds[0].Pairs)
				}
			})
		}
	}
}

func TestMinmaxSearchesLevelsOptionsAndFacets(t *testing.T) {
	rules := loadSkirmish(t, `
		perk "Odd #1" {
			levels = 1..3
			cost = level
			option with { allowed = [Aim, Guard] }
			option mood = "calm" { allowed = ["calm", "glum", "very \"cross\""] }
			modify strike.damage += level when with == Guard and mood == "very \"cross\""
			facet Sure { cost = 1, modify self.Aim += 8 }
		}
		facet Hardy { cost = 1, modify self.Guard += 5 when parent == "Odd #1" }`)
	found := search(t, rules, workbench.MinmaxOptions{Seed: 1, Effort: 4})
	wantBest(t, found, `perk "Odd #1" 3 { with = Guard, mood = "very \"cross\""`, "facet Sure", "facet Hardy")
}

func TestMinmaxGivesOneResultOnAnyNumberOfWorkers(t *testing.T) {
	rules := loadSkirmish(t, clutter()+"perk Wild { cost = 1, modify strike.damage += ceil(20 / (d20 - 1)) }")
	var results []string
	for _, workers := range []int{1, 5} {
		text, err := json.Marshal(search(t, rules, workbench.MinmaxOptions{Seed: 7, Workers: workers}))
		if err != nil {
			t.Fatal(err)
		}
		results = append(results, string(text))
	}
	if results[0] != results[1] {
		t.Errorf("one worker gives\n%s\nand five give\n%s", results[0], results[1])
	}
}

// Every build here wins half its fights, so a rate from the fights that chose the best of them would be well above that.
func TestMinmaxWinRatesAreNotThoseThatChoseTheBuild(t *testing.T) {
	var more strings.Builder
	more.WriteString("patch action turn { drop strike(actor, foes(actor)[1]), if d2 == 1 { actor.Body = 0 } }\n")
	for i := range 40 {
		fmt.Fprintf(&more, "perk Fidget%d { cost = 1, state twitch = 0, on round_start { this.twitch = %dd6 } }\n", i, 1+i%5)
	}
	rules := loadSkirmish(t, more.String())
	const seeds, trials = 4, 600
	var total, builds float64
	for seed := range uint64(seeds) {
		for _, b := range search(t, rules, workbench.MinmaxOptions{Seed: seed, Trials: trials}).Builds {
			total += b.WinRate.Value
			builds++
			if len(b.Pairs) > 0 {
				t.Errorf("nothing matters, but the pairs are %v", b.Pairs)
			}
		}
	}
	// The builds of one search share their seeds, and so much of their luck.
	if rate := total / builds; math.Abs(rate-0.5) > 3*0.5/math.Sqrt(seeds*trials) {
		t.Errorf("the builds win %.3f of their fights", rate)
	}
}

func TestMinmaxWinRatesAgreeWithASimulation(t *testing.T) {
	rules := loadSkirmish(t, "")
	const pair = "Champion(Aim = 0, Body = 2), Champion(Aim = 0, Body = 2)"
	best := search(t, rules, workbench.MinmaxOptions{Seed: 1, Trials: 4000, Against: []string{pair}}).Builds[0]
	game := gameWith(t, rules, best.Sheet)
	sim, err := game.SimulateSides(t.Context(), []string{best.Name, pair}, runtime.Trials{Count: 4000})
	if err != nil {
		t.Fatal(err)
	}
	if simulated := sim.Sides[0].Wins.Value(); math.Abs(simulated-best.WinRate.Value) > 0.03 || simulated < 0.05 {
		t.Errorf("minmax says %v, and a simulation %v", best.WinRate, simulated)
	}
}

func TestMinmaxReportsAFaultAndGoesOn(t *testing.T) {
	rules := loadSkirmish(t, `
		perk Cursed { cost = 1, modify strike.damage += 1 / (self.Luck * d6) }
		perk Gift { cost = 1, modify strike.damage += 5 }`)
	found := search(t, rules, workbench.MinmaxOptions{Seed: 1})
	wantBest(t, found, "Gift")
	if len(found.Faults) != 1 || !strings.Contains(found.Faults[0].Sheet, "Cursed") {
		t.Fatalf("the faults are %v", found.Faults)
	}
	fault := found.Faults[0]
	game := gameWith(t, rules, fault.Sheet)
	game.Seed(fault.Seed)
	first, second, _ := strings.Cut(fault.Scene, " vs ")
	_, err := game.Eval(t.Context(), fmt.Sprintf("fight([%s], [%s])", first, second))
	if err == nil || diag.All(err)[0].Message != fault.Fault.Message {
		t.Errorf("the fault was %v, and its seed gives %v", fault.Fault, err)
	}
}

func TestMinmaxKeepsASheetAndSpendsWhatIsLeft(t *testing.T) {
	rules := loadSkirmish(t, `
		perk Limp { cost = -4 }
		facet Rusty { cost = -3 }
		fighter "Mr. Half" { points = 9, Guard = 1, perk Blade 1 { label = "Old Sword" } }`)
	found := search(t, rules, workbench.MinmaxOptions{Seed: 1, From: "mr half", Without: []string{"aim", "Guard"}, Against: []string{"Champion"}})
	want := "fighter Minmax A extends Mr. Half {\n  patch perk Blade 2 { label = \"Old Sword\" }\n}"
	if got := strings.Replace(found.Builds[0].Sheet, `"Mr. Half"`, "Mr. Half", 1); got != want {
		t.Errorf("got %s", got)
	}
}

func TestMinmaxBudgets(t *testing.T) {
	const unlimited = "patch unit fighter { drop require self.spent <= self.points }"
	const fixed = "patch unit fighter { drop require self.spent <= self.points, require self.spent <= 6 or self.points > 8 }"
	for _, c := range []struct {
		more         string
		asked, spent int
	}{{"", 0, 8}, {"", 3, 3}, {"", 15, 15}, {unlimited, 0, 14}, {unlimited, 5, 5}, {fixed, 0, 6}, {fixed, 4, 4}} {
		found := search(t, loadSkirmish(t, c.more), workbench.MinmaxOptions{Seed: 1, Budget: c.asked})
		if spent, _ := found.Builds[0].Spent.AsInt(); found.Budget != c.spent || spent < int64(c.spent)-1 {
			t.Errorf("%q with %d: the budget is %d, and the best spends %d", c.more, c.asked, found.Budget, spent)
		}
	}
	if _, err := workbench.Minmax(t.Context(), loadSkirmish(t, fixed), workbench.MinmaxOptions{Budget: 7}); err == nil {
		t.Error("a budget that the rules refuse was taken")
	}
}

func TestMinmaxTakesWhatIsFreeOnlyIfTheRulesLimitIt(t *testing.T) {
	rules := loadSkirmish(t, `
		trait boon { cost = 0 }
		boon Godhood { modify strike.damage += 99 }
		trait class { cost = 0 }
		class Cook { }
		class Knight { modify strike.damage += 2 }
		patch unit fighter { require count(traits(self, class)) == 1 else "needs one class" }`)
	found := search(t, rules, workbench.MinmaxOptions{Seed: 1})
	wantBest(t, found, "class Knight")
	if strings.Contains(found.Builds[0].Sheet, "Godhood") || len(found.Skipped) != 1 || found.Skipped[0].Name != "boon" {
		t.Errorf("got %s, and skipped %v", found.Builds[0].Sheet, found.Skipped)
	}
}

func TestMinmaxBuildsDoNotSeeEachOther(t *testing.T) {
	rules := loadSkirmish(t, `perk Crown {
		cost = 1
		require count([f for f in units(fighter) if has(f, Crown)]) == 1
		modify strike.damage += 5
	}`)
	wantBest(t, search(t, rules, workbench.MinmaxOptions{Seed: 1}), "Crown")
}

func TestAStoppedMinmaxGivesTheBestSoFar(t *testing.T) {
	rules := loadSkirmish(t, "")
	for _, stage := range []string{"trying each", "trying purchases", "improving", "choosing", "playing", "seeing what carries"} {
		ctx, stop := context.WithCancel(t.Context())
		defer stop()
		found, err := workbench.Minmax(ctx, rules, workbench.MinmaxOptions{Effort: 1, Progress: func(label string, _, _ int) {
			if strings.HasPrefix(label, stage) {
				stop()
			}
		}})
		if err != nil || ctx.Err() == nil {
			t.Fatalf("at %q: %v, with the context at %v", stage, err, ctx.Err())
		}
		checkSheets(t, rules, found)
		if best := found.Builds[0]; best.Trials < 100 || best.WinRate.Value == 0 {
			t.Errorf("at %q, it wins %v of %d", stage, best.WinRate, best.Trials)
		}
	}
}
