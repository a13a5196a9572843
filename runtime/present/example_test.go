package present_test

import (
	"context"
	"fmt"
	"log"

	"github.com/cowl-lang/cowl/runtime"
	"github.com/cowl-lang/cowl/runtime/present"
)

const duel = `
ruleset duel { title = "Duel" }
unit fencer { stat Skill = 0 { cost = value }, track Body = 2, stat out = self.Body == 0 }
fencer Ada { Skill = 2 }
fencer Bram { }
action initiative(actor) { order = actor.Skill }
action lunge(actor, target) {
  roll = d6 + actor.Skill
  if roll >= 5 { target.Body -= 2 }
}
action turn(actor) { lunge(actor, first(foes(actor))) }`

func loadDuel() *runtime.Ruleset {
	rules, err := runtime.Loader{}.Load(context.Background(), runtime.Text("duel.cowl", duel))
	if err != nil {
		log.Fatal(err)
	}
	return rules
}

func ExampleNarrator() {
	ctx := context.Background()
	game := loadDuel().NewGame(runtime.Options{Trace: true})
	game.FixDice(1, 4, 3)
	var narrator present.Narrator
	result, err := game.Begin(ctx, "Ada vs Bram")
	for err == nil {
		fmt.Print(narrator.Step(result.Trace))
		if status, _ := game.Status(ctx); status != nil && status.Over {
			fmt.Print(narrator.Ending(status))
			break
		}
		result, err = game.Advance(ctx)
	}
	if err != nil {
		log.Fatal(err)
	}
	// Output:
	// Round 1
	//   lunge(Ada, Bram)
	//     roll 3 [1]
	//   lunge(Bram, Ada)
	//     roll 4 [4]
	//
	// Round 2
	//   lunge(Ada, Bram)
	//     roll 5 [3]
	//     Bram.Body: 2 → 0
	// Winner: Ada, after 2 rounds.
}

func ExampleSheetMarkdown() {
	ctx := context.Background()
	game := loadDuel().NewGame(runtime.Options{})
	sheet, err := game.Sheet(ctx, "Ada")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Print(present.SheetMarkdown(sheet, game.Rules().Title()))
	// Output:
	// # Ada
	//
	// *Fencer · Duel*
	//
	// | Stat | Value | Cost |
	// |---|---|--:|
	// | Skill | 2 | 2 |
	//
	// | Track | Left | Boxes |
	// |---|--:|---|
	// | Body | 2 / 2 | ☐☐ |
	//
	// **Spent: 2**
}
