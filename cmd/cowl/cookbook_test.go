//go:build unix

package main

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/cowl-lang/cowl/rulesets"
	"github.com/cowl-lang/cowl/runtime"
)

var (
	cowlBlock     = regexp.MustCompile("(?s)```cowl\n(.*?)```")
	declaredPower = regexp.MustCompile(`(?m)^(power .*?) \{`)
)

// recipes returns the code under each heading of the cookbook that has any.
func recipes(t *testing.T) map[string]string {
	page, err := os.ReadFile(filepath.Join(repository, "docs", "cookbook.md"))
	if err != nil {
		t.Fatal(err)
	}
	found := map[string]string{}
	for _, section := range strings.Split(string(page), "\n## ")[1:] {
		heading, _, _ := strings.Cut(section, "\n")
		blocks := cowlBlock.FindAllStringSubmatch(section, -1)
		if len(blocks) > 1 {
			t.Errorf("%s has %d blocks, and a recipe is one", heading, len(blocks))
		}
		if len(blocks) > 0 {
			found[heading] = blocks[0][1]
		}
	}
	if len(found) == 0 {
		t.Fatal("the cookbook has no recipes")
	}
	return found
}

// TestPages runs a block's tests, but would pass a block that has none.
func TestEveryRecipeIsAWholeFileWithATest(t *testing.T) {
	for heading, code := range recipes(t) {
		if !strings.HasPrefix(code, "use ") || !strings.Contains(code, "\ntest \"") {
			t.Errorf("%s needs a use line and a test", heading)
		}
	}
}

// A recipe's own test has no mobs, tactics or rivals. Here all those for 3D6 Supers share one file, and meet them.
func TestRecipesHoldUpInAFight(t *testing.T) {
	t.Parallel()
	file := ""
	for _, code := range recipes(t) {
		if strings.HasPrefix(code, "use supers3d6") {
			file += code
		}
	}
	powers := declaredPower.FindAllStringSubmatch(file, -1)
	for i, power := range powers {
		file += fmt.Sprintf(`
			character Holder%[1]d { Fighting = +2, Shooting = +2, %[2]s }
			scene Trial%[1]d {
			  side a = [Holder%[1]d, Electron]
			  side b = [Holder%[1]d(name = "Rival"), Thugs]
			}`, i, power[1])
	}
	loader := runtime.Loader{Library: rulesets.Library()}
	rules, err := loader.Load(t.Context(), runtime.Text("recipes", file))
	if err != nil || len(powers) == 0 {
		t.Fatalf("found %d powers, and the error %v", len(powers), err)
	}
	game := rules.NewGame(runtime.Options{Seed: 1})
	for i, power := range powers {
		if _, err := game.Simulate(t.Context(), fmt.Sprint("Trial", i), runtime.Trials{Count: 20}); err != nil {
			t.Errorf("%s: %v", power[1], err)
		}
	}
}

func TestTheRecipeForGoingOutWorksInEveryGame(t *testing.T) {
	t.Parallel()
	watcher, _, _ := strings.Cut(recipes(t)["When someone goes out"], "\ncharacter ")
	for _, game := range []string{"supers3d6", "roughmagic", "supersred", "murpg", "pool25d6"} {
		file := strings.Replace(watcher, "supers3d6", game, 1) + `
			state heard = []
			condition Listening { after goes_out { game.heard += [self] } }
			condition Banished { modify self.out = true }
			action banish_twice() {
			  begin(Showdown)
			  victim = game.units[1]
			  apply(victim, Listening)
			  for n in 1..2 {
			    apply(victim, Banished)
			    fire(turn_end, game.units[2])
			    fire(turn_start, game.units[2])
			    remove(victim, Banished)
			    fire(turn_end, game.units[2])
			  }
			  is_right = game.heard == [victim, victim]
			}`
		rules, err := runtime.Loader{Library: rulesets.Library()}.Load(t.Context(), runtime.Text("recipe", file))
		if err != nil {
			t.Fatalf("%s: %v", game, err)
		}
		result, err := rules.NewGame(runtime.Options{Seed: 1}).Eval(t.Context(), "banish_twice().is_right")
		if err != nil || result.Value.String() != "true" {
			t.Errorf("%s: going out twice was not heard twice: %v", game, err)
		}
	}
}
