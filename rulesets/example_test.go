package rulesets_test

import (
	"context"
	"fmt"
	"log"

	"github.com/cowl-lang/cowl/rulesets"
	"github.com/cowl-lang/cowl/runtime"
)

func ExampleLoad() {
	ctx := context.Background()
	rules, err := rulesets.Load(ctx, "supers3d6", runtime.Text("mine.cowl", `character Wren { Agility = +3 }`))
	if err != nil {
		log.Fatal(err)
	}
	game := rules.NewGame(runtime.Options{Seed: 1})
	game.FixDice(2, 4, 5) // leave this out, and the seed decides
	result, err := game.Eval(ctx, "check(Wren, Agility, 13).total")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(result.Value)
	// Output: 14
}

func ExampleLibrary() {
	ctx := context.Background()
	loader := runtime.Loader{Library: rulesets.Library(), Settings: map[string]string{"series_points": "35"}}
	rules, err := loader.Load(ctx, runtime.Text("mine.cowl", "use supers3d6\ncharacter Wren { }"))
	if err != nil {
		log.Fatal(err)
	}
	result, err := rules.NewGame(runtime.Options{}).Eval(ctx, "Wren.points")
	fmt.Println(result.Value, err)
	// Output: 35 <nil>
}
