package runtime_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime"
)

const campaign = `
unit hero { stat Luck = 0, track Body = 10, state mood = "calm", stat out = self.Body == 0 }
trait perk { }
action initiative(actor) { order = 1 }
action turn(actor) { }
action hit(actor, target) { move = true, damage = 1, target.Body -= damage }
setting pace = 1
state gold = 0
deck cards { }
perk Wand { option wood = "pine", track charges = 5 }
perk Dazed { option by = none, state age = 0 }
perk Rage { active = false }
facet Keen { state edge = 0 }
hero Zip { perk Wand { label = "Oak", facet Keen }, perk Rage }
hero Imp { }
hero Extra { perk Rage }
scene Raid { side a = [Zip], side b = [Imp()] }
`

// fileOf gives texts as files, each of which uses the one before it.
func fileOf(texts ...string) runtime.Source {
	files, name := fstest.MapFS{}, ""
	for i, text := range texts {
		if name != "" {
			text = fmt.Sprintf("use %q\n%s", name, text)
		}
		name = fmt.Sprintf("layer%d.cowl", i)
		files[name] = &fstest.MapFile{Data: []byte(text)}
	}
	return runtime.FS(files, name)
}

// edited returns the campaign with each old text replaced by the one after it.
func edited(tb testing.TB, pairs ...string) *runtime.Ruleset {
	tb.Helper()
	text := campaign
	for pair := range slices.Chunk(pairs, 2) {
		if !strings.Contains(text, pair[0]) {
			tb.Fatalf("the campaign has no %q", pair[0])
		}
		text = strings.Replace(text, pair[0], pair[1], 1)
	}
	return must(runtime.Loader{}.Load(tb.Context(), fileOf(text)))(tb)
}

func played(tb testing.TB, rules *runtime.Ruleset, inputs ...string) *runtime.Game {
	tb.Helper()
	g := rules.NewGame(runtime.Options{})
	for _, input := range inputs {
		eval(tb, g, input)
	}
	return g
}

func opened(tb testing.TB, rules *runtime.Ruleset, from *runtime.Game) (*runtime.Game, runtime.Changes) {
	tb.Helper()
	g, changes, err := rules.Open(tb.Context(), must(from.Save(tb.Context()))(tb), runtime.OpenOptions{})
	return must(g, err)(tb), changes
}

func TestEveryKindOfLossIsNamed(t *testing.T) {
	for _, c := range []struct {
		play string
		edit []string
		lost string // "" if nothing is
	}{
		{`game.gold = 500`, []string{"state gold", "state money"}, "game.gold = 500"},
		{`game.gold`, []string{"state gold", "state money"}, ""},
		{`game.gold = 500`, []string{"state gold", "state Gold"}, ""},
		{`game.gold = 500`, []string{"state gold", "setting gold"}, "game.gold = 500"},
		{`Zip.mood = "sour"`, []string{`state mood = "calm", `, ""}, "Zip.mood"},
		{`Zip.mood = "sour"`, []string{"state mood", "stat mood"}, "Zip.mood"},
		{`Zip.mood = "sour"`, []string{`state mood = "calm"`, "track mood = 3"}, "Zip.mood: the rules now make it another kind"},
		{`Zip.mood = "sour"`, []string{`state mood = "calm", `, "", "trait perk", "unit pet { state mood = 0 }\ntrait perk"}, "Zip.mood"},
		{`Zip.Body = 8`, []string{"Body = 10", "Body = 6"}, "Zip.Body = 8: the rules now limit it to 6"},
		{`Zip.Body = 4; Extra.Body`, []string{"Body = 10", "Body = 6"}, ""},
		{`Extra.Body = 3`, []string{"hero Extra { perk Rage }", ""}, "Extra (Body = 3)"},
		{`activate(Extra, Rage)`, []string{"hero Extra { perk Rage }", ""}, "Extra (Rage)"},
		{`Extra.Body`, []string{"hero Extra { perk Rage }", ""}, ""},
		{`x = [1, Extra]`, []string{"hero Extra { perk Rage }", ""}, "the variable x: the rules no longer have the hero Extra"},
		{`game.gold = Dazed`, []string{"perk Dazed", "perk Dizzy"}, "game.gold: the rules no longer have the perk Dazed"},
		{`apply(Zip, Dazed)`, []string{"perk Dazed", "perk Dizzy"}, "Zip's Dazed (applied in play)"},
		{`remove(apply(Zip, Dazed))`, []string{"perk Dazed", "perk Dizzy"}, ""},
		{`apply(Zip, Dazed).age = 2`, []string{"state age", "option age"}, "Zip's Dazed.age = 2: the rules now make it another kind"},
		{`apply(Zip, Dazed, by = 3)`, []string{"option by = none, ", ""}, "Zip's Dazed.by = 3"},
		{`apply(Zip, Dazed, source = Extra)`, []string{"hero Extra { perk Rage }", ""}, "Zip's Dazed.source"},
		{`apply(Zip, Dazed, ends = held(Extra, Rage))`, []string{"Extra { perk Rage }", "Extra { }"}, "Zip's Dazed.ends"},
		{`held(Zip, Wand).charges = 4`, []string{"charges = 5", "charges = 3"}, `Zip's Wand "Oak".charges = 4`},
		{`held(Zip, Wand).charges = 4`, []string{`perk Wand { label = "Oak", facet Keen }, `, ""}, `Zip's Wand "Oak" (charges = 4)`},
		{`held(Zip, Keen).edge = 4`, []string{`perk Wand { label = "Oak", facet Keen }, `, ""}, `Zip's Wand "Oak" (its Keen)`},
		{`Zip.Body = 4`, []string{`perk Wand { label = "Oak", facet Keen }, perk Rage`, ""}, ""},
		{`draw(cards)`, []string{"deck cards", "deck tarot"}, "the cards drawn from cards"},
		{`begin(Raid)`, []string{"scene Raid", "scene Heist"}, "the scene of the fight under way"},
		{`begin([Zip], [Extra()])`, []string{"hero Extra { perk Rage }", ""}, "Extra (in the fight)"},
		{`fight([Zip], [Extra()])`, []string{"hero Extra { perk Rage }", ""}, ""},
		{`become(Zip, Extra)`, []string{"hero Extra { perk Rage }", ""}, "Zip's present form"},
		{`pet = Imp(Luck = 2)`, []string{"stat Luck = 0, ", ""}, "Imp.Luck = 2"},
		{`define rich() = game.gold > 9`, []string{"state gold", "state money"}, "the typed define rich"},
		{`drop perk Dazed`, []string{"hero Imp { }", "hero Imp { }\ndefine dazed(u) = has(u, Dazed)"}, "the typed drop perk Dazed"},
	} {
		t.Run(c.play, func(t *testing.T) {
			g, rules := played(t, edited(t), c.play), edited(t, c.edit...)
			saved := must(g.Save(t.Context()))(t)
			_, changes, err := rules.Open(t.Context(), saved, runtime.OpenOptions{})
			warnings := must(g.Reload(t.Context(), rules))(t)
			if c.lost == "" {
				if err != nil || len(changes.Warnings)+len(warnings) > 0 {
					t.Fatal(rendered(err), rendered(changes.Warnings), rendered(warnings))
				}
				return
			}
			expectFault(t, err, diag.Save, c.lost)
			expectFault(t, warnings, diag.Dropped, c.lost)
			forced, changes, err := rules.Open(t.Context(), saved, runtime.OpenOptions{Force: true})
			expectValue(t, must(forced, err)(t), "Imp.Body > 0", "true")
			if len(changes.Lost) != 1 {
				t.Errorf("one thing was lost, not %q", changes.Lost)
			}
		})
	}
}

func TestADeclarationInPlayWarnsOfWhatItDrops(t *testing.T) {
	g := played(t, edited(t), `Zip.Body = 8`)
	expectFault(t, must(g.Eval(t.Context(), `patch unit hero { Body = 6 }`))(t).Warnings, diag.Dropped, "Zip.Body = 8")
}

func TestCopiesAreMatchedByLabelAndOptions(t *testing.T) {
	const oak = `perk Wand { label = "Oak", facet Keen }`
	for _, c := range []struct {
		before, after, charges string // the first wand of before has been used
		guessed                bool
	}{
		{oak, `perk Wand { label = "Elm" }, ` + oak, "[5, 1]", false},
		{oak, `perk Wand { label = "Elm", facet Keen }, perk Wand 2 { label = "oak" }`, "[5, 1]", false},
		{`perk Wand { wood = "ash" }, perk Wand`, `perk Wand, perk Wand { wood = "ash" }`, "[5, 1]", false},
		{`perk Wand 2, perk Wand 3`, `perk Wand 3, perk Wand 4`, "[5, 1]", false},
		{`perk Wand { facet Keen }`, `perk Wand, perk Wand { facet Keen }`, "[5, 1]", false},
		{`perk Wand, perk Wand`, `perk Wand, perk Wand, perk Wand`, "[1, 5, 5]", false},
		{`perk Wand 2 { wood = "ash" }`, `perk Wand, perk Wand 3 { wood = "ash" }`, "[5, 1]", true},
		{oak, `perk Wand { label = "Old oak" }`, "[1]", true},
	} {
		t.Run(c.after, func(t *testing.T) {
			g, changes := opened(t, edited(t, oak, c.after), played(t, edited(t, oak, c.before), `traits(Zip, Wand)[1].charges = 1`))
			expectValue(t, g, `[w.charges for w in traits(Zip, Wand)]`, c.charges)
			if guessed := len(changes.Warnings) > 0; guessed != c.guessed {
				t.Errorf("the warnings are %q", rendered(changes.Warnings))
			}
		})
	}
}

func TestOpenSaysWhatChanged(t *testing.T) {
	rules := edited(t, "pace = 1", "pace = 2", "hero Extra { perk Rage }", "hero Villain { }", "charges = 5", "charges  =  6", "Imp { }", "Imp {\n}")
	_, changes := opened(t, rules, played(t, edited(t)))
	got := fmt.Sprint(changes.Edited, changes.Added, changes.Removed, changes.Changed)
	if want := "true [hero Villain] [hero Extra] [perk Wand setting pace (1 → 2)]"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestWhatWasTypedAndThenWrittenCountsOnce(t *testing.T) {
	for _, c := range []struct {
		typed      []string
		written    string
		code, want string
		left       int
		warning    string
	}{
		{[]string{`perk Luck { cost = 1 }`, `apply(Zip, "Luck")`}, "perk Luck {\n cost = 1\n}", `held(Zip, "Luck").cost`, "1", 0, ""},
		{[]string{`perk Glow { cost = 1 }`, `perk Glow { cost = 2 }`, `patch perk Glow { cost = 3 }`}, "perk Glow { cost = 2 }\npatch perk Glow { cost = 3 }", `Glow.cost`, "3", 0, ""},
		{[]string{`perk Glow { cost = 1 }`}, `perk Glow { cost = 4 }`, `Glow.cost`, "4", 0, "takes the place of the perk Glow"},
		{[]string{`on round_end { game.gold += 1 }`}, `on round_end { game.gold += 1 }`, `fire(round_end); game.gold`, "1", 0, ""},
		{[]string{`on round_end { game.gold += 1 }`}, `on round_end { game.gold += 2 }`, `fire(round_end); game.gold`, "3", 1, "and so does"},
		{[]string{`patch action hit { game.gold += 1 }`}, `patch action hit { game.gold += 1 }`, `hit(Zip, Imp); game.gold`, "1", 0, ""},
		{[]string{`patch action hit { game.gold += 1, damage = 2 }`}, `patch action hit { game.gold += 1, damage = 3 }`, `[hit(Zip, Imp).damage, game.gold]`, "[2, 1]", 1, "hidden by a patch"},
		{[]string{`patch setting pace = 2`, `patch setting pace = 3`}, `patch setting pace = 3`, `pace`, "3", 0, ""},
		{[]string{`patch setting pace = 3`, `patch setting pace = 2`}, `patch setting pace = 3`, `pace`, "2", 2, "hidden by a patch"},
		{[]string{`patch perk Wand { cost = 2 }`}, `patch perk Wand { charges = 9 }`, `[Wand.cost, Wand.charges]`, "[2, 9]", 1, ""},
		{[]string{`patch perk Dazed { drop age }`}, `patch perk Dazed { drop age }`, `pace`, "1", 0, ""},
		{[]string{`patch perk Dazed { cost = 7 }`, `patch perk Dazed { drop cost }`}, `patch perk Dazed { age = 1 }`, `Dazed.cost`, "0", 0, ""},
		{[]string{`drop perk Dazed`, `perk Dazed { cost = 2 }`}, "drop perk Dazed\nperk Dazed { cost = 2 }", `Dazed.cost`, "2", 0, ""},
		{[]string{`lua { function two() return 1 end }`, `lua { function two() return 2 end }`}, `lua { function two() return 2 end }`, `two()`, "2", 0, ""},
		{[]string{"table t {\n|n|x|\n|1|2|\n}", "patch table t {\n|n|x|\n|1|3|\n}"}, "table t {\n|n|x|\n|1|2|\n}\npatch table t {\n| n | x |\n|---|---|\n| 1 | 3 |\n}", `t[1].x`, "3", 0, ""},
		{[]string{`state silver, copper = 1`}, `state silver, copper = 1`, `game.copper`, "1", 0, ""},
	} {
		t.Run(c.written, func(t *testing.T) {
			rules := must(runtime.Loader{}.Load(t.Context(), fileOf(campaign, c.written)))(t)
			g, changes := opened(t, rules, played(t, edited(t), c.typed...))
			expectValue(t, g, c.code, c.want)
			if len(g.Declared()) != c.left {
				t.Errorf("still declared: %q", g.Declared())
			}
			if got := rendered(changes.Warnings); len(changes.Warnings) > 0 != (c.warning != "") || !strings.Contains(got, c.warning) {
				t.Errorf("got the warnings %q, want %q", got, c.warning)
			}
		})
	}
}

func TestOpenStartsWithNothingToUndo(t *testing.T) {
	rules := edited(t)
	saved := must(played(t, rules, `Zip.Body = 3`).Save(t.Context()))(t)
	g, changes, err := rules.Open(t.Context(), saved, runtime.OpenOptions{Options: runtime.Options{Undo: true}})
	eval(t, must(g, err)(t), `Zip.Body = 1`)
	if changes.Edited || !g.Undo() || g.Undo() {
		t.Error("only the step after opening should be there to undo")
	}
	expectValue(t, g, `Zip.Body`, "3")
}

func TestUnitsThatNothingNamesLeaveTheGame(t *testing.T) {
	g := played(t, edited(t), `kept = Imp(); kept.Body = 3; apply(Zip, Dazed, by = Imp(Luck = 4))`, `fight(Raid)`)
	size := len(must(g.Save(t.Context()))(t))
	for range 20 {
		eval(t, g, `fight(Raid)`)
	}
	if after := len(must(g.Save(t.Context()))(t)); after != size {
		t.Errorf("the save grew from %d bytes to %d", size, after)
	}
	expectValue(t, g, `[kept.Body, held(Zip, Dazed).by.Luck]`, "[3, 4]")
}

func TestAHostMayKeepAUnitThatTheGameDoesNot(t *testing.T) {
	g := edited(t).NewGame(runtime.Options{Undo: true})
	imp := must(g.Call(t.Context(), "Imp", nil, nil))(t).Value
	hit := func(g *runtime.Game) error {
		_, err := g.Call(t.Context(), "hit", []value.Value{value.Text("Zip"), imp}, nil)
		return err
	}
	must(0, hit(g))(t)
	must(0, hit(g))(t)
	expectFault(t, hit(edited(t).NewGame(runtime.Options{})), diag.Host, "another game")
	g.UndoTo(0)
	expectFault(t, hit(g), diag.Host, "undone")
}

func TestUndoForgetsOldStepsAndSaysSo(t *testing.T) {
	g := edited(t).NewGame(runtime.Options{Undo: true})
	const steps = 30
	for i := range steps {
		eval(t, g, fmt.Sprintf(`game.gold = [%d + n for n in 0..99999]`, i))
	}
	if g.UndoDepth() != steps || g.UndoTo(0) {
		t.Fatalf("the depth is %d, or nothing was forgotten", g.UndoDepth())
	}
	undone := 0
	for g.Undo() {
		undone++
		expectValue(t, g, `game.gold[1]`, fmt.Sprint(steps-1-undone))
	}
	if undone < 4 || g.UndoDepth() != 0 {
		t.Errorf("%d steps were undone, and the depth is %d", undone, g.UndoDepth())
	}
}
