package workbench_test

import (
	"context"
	"fmt"
	"log"

	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime"
	"github.com/cowl-lang/cowl/runtime/workbench"
)

// In this game, the higher d20 wins.
const contest = `
setting nudge_cost = 1
trait perk { }
perk Nudge { cost = nudge_cost, modify self.skill += 1 }
perk Shove { cost = 2, modify self.skill += 2 }
perk Heave { cost = 3, modify self.skill += 3 }
perk Hurl { cost = 4, modify self.skill += 4 }
perk Gift { cost = 1, modify self.skill += 5 }
unit player { stat skill = 0, track Body = 1, stat out = self.Body == 0 }
player Kid { perk Nudge }
action initiative(actor) { order = 1 }
action turn(actor) {
  foe = foes(actor)[1]
  if d20 + actor.skill >= d20 + foe.skill { foe.Body = 0 } else { actor.Body = 0 }
}`

func loadContest() *runtime.Ruleset {
	rules, err := runtime.Loader{}.Load(context.Background(), runtime.Text("contest.cowl", contest))
	if err != nil {
		log.Fatal(err)
	}
	return rules
}

func ExampleDiff() {
	ctx := context.Background()
	rules := loadContest()
	housed, err := rules.With(ctx, runtime.Text("house.cowl", "patch setting nudge_cost = 3"))
	if err != nil {
		log.Fatal(err)
	}
	changes, err := workbench.Diff(ctx, rules, housed, workbench.DiffOptions{})
	if err != nil {
		log.Fatal(err)
	}
	for _, d := range changes.Declarations {
		fmt.Println(d.Kind, d.Noun, d.Name)
	}
	for _, sheet := range changes.Sheets {
		fmt.Println(sheet.Name, "spends", sheet.New.Spent)
	}
	// Output:
	// changed setting nudge_cost
	// Kid spends 3
}

func ExampleAppraise() {
	ctx := context.Background()
	rules := loadContest()
	appraisal, err := workbench.Appraise(ctx, rules, "Gift", workbench.AppraiseOptions{Trials: 10_000, Seed: 1})
	if err != nil {
		log.Fatal(err)
	}
	gift := appraisal.Purchases[0]
	fmt.Printf("%s costs %.0f and is worth %.0f: %s\n", gift.Name, gift.Cost, gift.Worth.Value, gift.Verdict)
	// Output: Gift costs 1 and is worth 5: bargain
}

func ExampleSweep() {
	ctx := context.Background()
	game := loadContest().NewGame(runtime.Options{})
	bonuses := []value.Value{value.Int(0), value.Int(5)}
	odds, err := workbench.Sweep(ctx, game, "bonus", bonuses, func(game *runtime.Game) (runtime.Distribution, error) {
		return game.Odds(ctx, "d20 + bonus")
	})
	if err != nil {
		log.Fatal(err)
	}
	for i, d := range odds {
		mean, _, _ := d.Moments()
		fmt.Printf("+%s: %.1f\n", bonuses[i], mean)
	}
	// Output:
	// +0: 10.5
	// +5: 15.5
}
