package runtime_test

import (
	"context"
	"encoding/json"
	"fmt"
	"log"
	"strings"
	"testing/fstest"

	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/limit"
	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime"
)

const duelRules = `
unit duelist {
  stat Skill = 0 { cost = 2 * value }
  track Body = 4
  stat out = self.Body == 0
}
duelist Ada { Skill = 2 }
duelist Bram { }

action lunge(actor, target) {
  move = true
  dice = 2d6
  hit = dice + actor.Skill >= 9
  if hit { target.Body -= 2 }
}
action initiative(actor) { order = actor.Skill }
action turn(actor) { take(moves(actor)[1]) }

scene Dawn { side ada = [Ada], side bram = [Bram] }
`

// newDuel starts a game of duelRules.
func newDuel(options runtime.Options) *runtime.Game {
	rules, err := runtime.Loader{}.Load(context.Background(), runtime.Text("duel.cowl", duelRules))
	if err != nil {
		log.Fatal(err)
	}
	return rules.NewGame(options)
}

func Example() {
	ctx := context.Background()
	rules, err := runtime.Loader{}.Load(ctx, runtime.Text("rules.cowl", "define check(bonus) = 3d6 + bonus"))
	if err != nil {
		log.Fatal(err)
	}
	game := rules.NewGame(runtime.Options{})
	game.FixDice(2, 4, 5)
	result, err := game.Eval(ctx, "check(2)")
	fmt.Println(result.Value, err)
	// Output: 13 <nil>
}

func ExampleLoader_Load_errors() {
	_, err := runtime.Loader{}.Load(context.Background(), runtime.Text("house.cowl", "define half(n) = flor(n / 2)"))
	for _, fault := range diag.All(err) {
		fmt.Println(fault.Pos, fault.Code)
	}
	// Output: house.cowl:1:18 unknown-name
}

func ExampleLoader_limits() {
	ctx := context.Background()
	rules, err := runtime.Loader{Limits: limit.Limits{Dice: 100}}.Load(ctx)
	if err != nil {
		log.Fatal(err)
	}
	_, err = rules.NewGame(runtime.Options{}).Eval(ctx, "101d6")
	fmt.Println(diag.All(err)[0].Code)
	// Output: limit
}

func ExampleFS() {
	ctx := context.Background()
	files := fstest.MapFS{
		"shop/rules.cowl": {Data: []byte(`table price from "prices.csv"`)},
		"shop/prices.csv": {Data: []byte("item,coins\nAxe,12\n")},
	}
	rules, err := runtime.Loader{}.Load(ctx, runtime.FS(files, "shop"))
	if err != nil {
		log.Fatal(err)
	}
	result, err := rules.NewGame(runtime.Options{}).Eval(ctx, `price["Axe"]`)
	fmt.Println(result.Value, err)
	// Output: 12 <nil>
}

func ExampleFunction() {
	ctx := context.Background()
	shout := runtime.Function{
		Signature: "shout(text)",
		Call: func(_ context.Context, args []value.Value) (value.Value, error) {
			text, ok := args[0].AsText()
			if !ok {
				return value.Value{}, args[0].Mismatch("a text")
			}
			return value.Text(strings.ToUpper(text)), nil
		},
	}
	rules, err := runtime.Loader{Functions: []runtime.Function{shout}}.Load(ctx)
	if err != nil {
		log.Fatal(err)
	}
	result, err := rules.NewGame(runtime.Options{}).Eval(ctx, `shout("pow")`)
	fmt.Println(result.Value, err)
	// Output: POW <nil>
}

func ExampleOptions_ask() {
	game := newDuel(runtime.Options{Ask: func(question runtime.Question) (value.Value, error) {
		fmt.Println(question.Who, "is asked:", question.Text)
		return question.Choices[1], nil
	}})
	result, err := game.Eval(context.Background(), `ask("Which blade?", "foil", from = ["foil", "sabre"], who = Ada)`)
	fmt.Println(result.Value, err)
	// Output:
	// Ada is asked: Which blade?
	// sabre <nil>
}

func ExampleOptions_dice() {
	game := newDuel(runtime.Options{Dice: func(_, high int64) (int64, error) { return high, nil }})
	result, err := game.Eval(context.Background(), "2d6 + d20")
	fmt.Println(result.Value, err)
	// Output: 32 <nil>
}

func ExampleGame_Eval() {
	result, err := newDuel(runtime.Options{}).Eval(context.Background(), "[Ada, Ada.Skill, 7 / 2]")
	if err != nil {
		log.Fatal(err)
	}
	for _, item := range result.Value.Go().([]any) {
		fmt.Printf("%T %v\n", item, item)
	}
	encoded, err := json.Marshal(result.Value)
	fmt.Println(string(encoded), err)
	// Output:
	// string Ada
	// int64 2
	// *big.Rat 7/2
	// ["Ada",2,"7/2"] <nil>
}

func ExampleRuleset_With() {
	ctx := context.Background()
	base := newDuel(runtime.Options{}).Rules()
	house, err := base.With(ctx, runtime.Text("house.cowl", "patch duelist Bram { Skill = 3 }"))
	if err != nil {
		log.Fatal(err)
	}
	for _, rules := range []*runtime.Ruleset{base, house} {
		result, err := rules.NewGame(runtime.Options{}).Eval(ctx, "Bram.Skill")
		fmt.Println(result.Value, err)
	}
	// Output:
	// 0 <nil>
	// 3 <nil>
}

func ExampleRuleset_Tests() {
	ctx := context.Background()
	rules, err := runtime.Loader{}.Load(ctx, runtime.Text("tests.cowl", `test "dice add up" { fix_dice(3, 4); expect 2d6 == 7 }`))
	if err != nil {
		log.Fatal(err)
	}
	for _, test := range rules.Tests(ctx) {
		fmt.Println(test.Name, test.Run(ctx, 1))
	}
	// Output: dice add up <nil>
}

func ExampleGame_Call() {
	ctx, game := context.Background(), newDuel(runtime.Options{})
	args := []value.Value{value.Text("Ada"), value.Text("Bram")}
	result, err := game.Call(ctx, "lunge", args, map[string]value.Value{"dice": value.Int(7)})
	if err != nil {
		log.Fatal(err)
	}
	hit, _ := result.Value.Field("hit")
	fmt.Println(hit)
	// Output: true
}

func ExampleGame_Roll() {
	ctx, game := context.Background(), newDuel(runtime.Options{})
	game.FixDice(3, 4)
	for _, typed := range []string{"2d6 + Ada.Skill", "fix_dice(6, 6)", "Bram.Body = 0"} {
		result, err := game.Roll(ctx, typed)
		if err != nil {
			fmt.Println(err)
			continue
		}
		fmt.Println(result.Value)
	}
	// Output:
	// 9
	// input:1:1: this could change the game, and only a roll is allowed here
	// input:1:1: only one expression is allowed here, such as 3d6 + 2
}

func ExampleTrace_All() {
	ctx, game := context.Background(), newDuel(runtime.Options{Trace: true})
	result, err := game.Eval(ctx, "lunge(Ada, Bram, dice = 7)")
	if err != nil {
		log.Fatal(err)
	}
	for happening := range result.Trace.All {
		if happening.Kind == "effect" {
			fmt.Println(happening.Label, "went from", happening.Detail, "to", happening.Value)
		}
	}
	// Output: Bram.Body went from 4 to 2
}

func ExampleGame_ExactOdds() {
	ctx, game := context.Background(), newDuel(runtime.Options{})
	odds, err := game.ExactOdds(ctx, "lunge(Ada, Bram).hit")
	if err != nil {
		log.Fatal(err)
	}
	for _, outcome := range odds.Outcomes {
		fmt.Printf("%s %s %.3f\n", outcome.Value, outcome.Exact, outcome.P)
	}
	// Output:
	// false 5/12 0.417
	// true 7/12 0.583
}

func ExampleGame_Simulate() {
	ctx, game := context.Background(), newDuel(runtime.Options{})
	simulation, err := game.Simulate(ctx, "Dawn", runtime.Trials{Count: 1000, Seed: 1})
	if err != nil {
		log.Fatal(err)
	}
	for _, side := range simulation.Sides {
		low, _ := side.Wins.Interval()
		fmt.Println(side.Name, "is the favourite:", low > 0.5)
	}
	// Output:
	// ada is the favourite: true
	// bram is the favourite: false
}

func ExampleGame_Sheet() {
	sheet, err := newDuel(runtime.Options{}).Sheet(context.Background(), "Ada")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(sheet.Name, "spends", sheet.Spent, "and has", len(sheet.Problems), "problems")
	// Output: Ada spends 4 and has 0 problems
}

func ExampleGame_Moves() {
	ctx, game := context.Background(), newDuel(runtime.Options{})
	check := func(_ any, err error) {
		if err != nil {
			log.Fatal(err)
		}
	}
	check(game.Begin(ctx, "Dawn"))
	check(game.Advance(ctx)) // opens the round
	check(game.StartTurn(ctx))
	moves, err := game.Moves(ctx)
	check(moves, err)
	fmt.Println(moves[0].Action, "at", moves[0].Target)
	check(game.Take(ctx, moves[0]))
	check(game.Advance(ctx)) // ends the turn
	status, err := game.Status(ctx)
	check(status, err)
	fmt.Println(status.Next, "is next")
	// Output:
	// lunge at Bram
	// Bram is next
}

func ExampleGame_Save() {
	ctx, game := context.Background(), newDuel(runtime.Options{})
	if _, err := game.Eval(ctx, "Bram.Body -= 1"); err != nil {
		log.Fatal(err)
	}
	saved, err := game.Save(ctx)
	if err != nil {
		log.Fatal(err)
	}
	later := newDuel(runtime.Options{})
	if err := later.Restore(ctx, saved); err != nil {
		log.Fatal(err)
	}
	result, err := later.Eval(ctx, "Bram.Body")
	fmt.Println(result.Value, err)
	// Output: 3 <nil>
}

func ExampleGame_Undo() {
	ctx, game := context.Background(), newDuel(runtime.Options{Undo: true})
	if _, err := game.Eval(ctx, "Bram.Body -= 1"); err != nil {
		log.Fatal(err)
	}
	game.Undo()
	result, err := game.Eval(ctx, "Bram.Body")
	fmt.Println(result.Value, err)
	// Output: 4 <nil>
}
