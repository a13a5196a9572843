package runtime_test

import (
	"context"
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/rulesets"
	"github.com/cowl-lang/cowl/runtime"
	"github.com/cowl-lang/cowl/runtime/internal/link"
	"github.com/cowl-lang/cowl/runtime/internal/model"
)

// firstRelease is a built-in game with a gap, written $name, wherever a later release may add something.
const firstRelease = `
unit hero { stat Might = 1, track HP = 20, $hero }
trait perk { $perk }
perk Sword { cost = 2, modify hit.damage += 1, $Sword }
hero Ann { Might = 3, perk Sword { $entry }, $Ann }
hero Bob { }
define twice(n $twice) = 2 * n
action hit(actor, target $params) {
  $first
  damage = twice(actor.Might $passed) $plus
  target.HP -= damage
}
action slam(actor, target) extends hit { $slam }
scene Yard { side a = [Ann], side b = [Bob], $Yard }
$top
`

const firstReleased = `unit hero: Might, HP
trait perk:
perk Sword: cost
hero Ann:
hero Bob:
define twice: n
action hit: actor, target, damage
action slam: actor, target, damage
scene Yard:
`

// release returns a loader whose built-in game has these additions.
func release(additions map[string]string) runtime.Loader {
	text := firstRelease
	for _, gap := range strings.Fields("hero perk Sword entry Ann twice params first passed plus slam Yard top") {
		text = strings.ReplaceAll(text, "$"+gap, additions[gap])
	}
	return runtime.Loader{Library: fstest.MapFS{
		"game/rules.cowl":           {Data: []byte(text)},
		"game/" + link.ReleasedFile: {Data: []byte(firstReleased)},
	}}
}

type added = map[string]string

// In each case a user's file was written for the first release, and a later one adds one of its names.
var laterNames = []struct {
	name       string
	later      added
	users      string
	code, want string // the same under both releases
	own, means string // what the later release must still mean by the name
	isQuiet    bool   // no word is in doubt, so nothing is warned of
}{
	{
		name:  "a trait",
		later: added{"top": "perk Spikes { cost = 9 }\nhero Cy { perk Spikes }\ndefine spiky(u) = has(u, Spikes)"},
		users: "perk Spikes { cost = 3, modify hit.damage += 2 }\nperk Barbs extends Spikes { }\nhero Me { perk Spikes }",
		code:  "[Me.spent, hit(Me, Bob).damage, has(Me, Spikes), Barbs.cost]", want: "[3, 4, true, 3]",
		own: `[Cy.spent, spiky(Cy), spiky(Me), has(Cy, Spikes), has(Cy, "Spikes (built-in)")]`, means: "[9, true, false, false, true]",
	},
	{
		name:  "a better spelling",
		later: added{"top": "perk ForceField { cost = 9 }"},
		users: "perk Force Field { cost = 3 }",
		code:  "ForceField.cost", want: "3",
	},
	{
		name:  "another noun",
		later: added{"top": "perk Shield { cost = 9 }\ndefine shield_cost() = Shield.cost"},
		users: "hero Shield { Might = 7 }",
		code:  "Shield.Might", want: "7",
		own: "[shield_cost(), perk.Shield.cost]", means: "[9, 9]",
	},
	{
		name:  "a noun",
		later: added{"top": "unit robot { stat Gears = 9 }\nrobot Tin { }\ndefine robots() = units(robot)"},
		users: "trait robot { cost = 4 }\nrobot Arm { }\nhero Me { robot Arm }",
		code:  "[Me.spent, count(traits(robot))]", want: "[4, 1]",
		own: "[Tin.Gears, robots()]", means: "[9, [Tin]]",
	},
	{
		name:  "a function, an action and a Lua function",
		later: added{"top": "define half(n) = 100\naction rest(actor) { gain = half(1) + third(1) }\nlua { function third(n) return 1000 end }\ndefine nap() = rest(Ann).gain"},
		users: "lua { function half(n) return n / 2 end }\ndefine third(n) = n / 3\nperk Cot { action rest(actor) { gain = 1 } }\npatch action rest { gain = 2 }\nhero Me { perk Cot }",
		code:  "[half(4), third(9), rest(Me).gain]", want: "[2, 3, 2]",
		own: "nap()", means: "1100",
	},
	{
		name:  "a setting, a state and a table",
		later: added{"top": "setting cap = 9\nstate gold = 90\ntable loot {\n| 1d2 | item |\n| 1-2 | gem |\n}\ndefine all_of_it() = [cap, game.gold, roll(loot), roll(\"loot\")]"},
		users: "setting cap = 1\npatch setting cap = 2\nstate gold = 3\ntable loot {\n| 1d2 | item |\n| 1-2 | rag |\n}",
		code:  `game.gold += cap; [game.gold, roll(loot), roll("loot")]`, want: `[5, "rag", "rag"]`,
		own: "all_of_it()", means: `[9, 90, "gem", "gem"]`,
	},
	{
		name:  "a text that is passed on",
		later: added{"top": "hero Wolf { Might = 9 }\ndefine might_of(name) = name.Might\ndefine wolfs() = might_of(\"Wolf\")"},
		users: "hero Wolf { Might = 4 }",
		code:  `name = "Wolf"; name.Might`, want: "4",
		own: `[wolfs(), might_of("Wolf")]`, means: "[9, 4]",
	},
	{
		name: "a stat",
		later: added{"hero": "track Luck = 9", "Ann": "Luck = 8", "Sword": "modify self.full.Luck += 10",
			"top": "define luck_of(u) = [u.Luck, u[Luck], u[\"Luck\"], lua { return u.Luck }]"},
		users: "patch unit hero { stat Luck = 1 }\npatch hero Ann { Luck = 2 }\nperk Charm { modify self.Luck += 5 }\nhero Me { Luck = 3, perk Charm }",
		code:  `[Ann.Luck, Bob[Luck], Me["Luck"], Me(Luck = 4).Luck]`, want: "[2, 1, 8, 9]",
		own: "luck_of(Ann) + luck_of(Me)", means: "[18, 18, 18, 18, 9, 9, 9, 9]",
	},
	{
		name:  "a stat of an heir",
		later: added{"hero": "stat Luck = 9", "top": "define luck_of(u) = u.Luck"},
		users: "unit elf extends hero { stat Luck = 1 }\nelf Me { }",
		code:  "Me.Luck", want: "1",
		own: "[luck_of(Me), luck_of(Ann)]", means: "[9, 9]",
	},
	{
		name: "a step",
		later: added{"first": "lost = 100", "plus": "+ lost - 100", "slam": "lost = 200",
			"top": "perk Keen { modify hit.lost += 5 }\nhero Cy { perk Keen }\ndefine losts() = [hit(Bob, Ann).lost, hit(Bob, Ann, lost = 101).damage, slam(Bob, Ann).lost]"},
		users: "patch action hit { lost = damage + 1 }\nperk Luck { modify hit.lost *= 2 }\nhero Me { perk Luck }",
		code:  "[hit(Me, Bob).lost, hit(Me, Bob, lost = 1).lost, hit(Me, Bob).damage]", want: "[6, 1, 2]",
		own: "losts() + [hit(Cy, Bob).damage, hit(Cy, Bob).lost]", means: "[100, 3, 200, 7, 8]",
	},
	{
		name:  "a step of an heir",
		later: added{"first": "lost = 100", "plus": "+ lost - 100", "top": "perk Keen { modify hit.lost += 5 }\nhero Cy { perk Keen }"},
		users: "action jab(actor, target) extends hit { lost = damage + 1 }",
		code:  "[jab(Bob, Ann).lost, jab(Bob, Ann).damage]", want: "[3, 2]",
		own: "[jab(Cy, Bob).damage, hit(Cy, Bob).lost]", means: "[7, 105]",
	},
	{
		name:  "a parameter",
		later: added{"params": ", bonus = 0, edge = 0", "plus": "+ bonus + edge", "top": "define keen() = [hit(Bob, Ann, 5).damage, hit(Bob, Ann, bonus = 6).damage]"},
		users: "patch action hit(actor, target, bonus = 10) { total = damage + bonus }\naction jab(actor, target, edge) extends hit { total = edge }",
		code:  "[hit(Bob, Ann).total, hit(Bob, Ann, 20).total, hit(Bob, Ann, bonus = 30).damage, jab(Bob, Ann, 4).damage]", want: "[12, 22, 2, 2]",
		own: "keen()", means: "[7, 8]",
	},
	{
		name:  "a parameter of a patched function",
		later: added{"twice": ", less = 0", "passed": ", less = 1"},
		users: "setting less = 1\npatch define twice(n) = 3 * n - less",
		code:  "hit(Bob, Ann).damage", want: "2", isQuiet: true,
	},
	{
		name: "a trait's value",
		later: added{"perk": "option reach = 100, track uses = 9", "entry": "reach = 200",
			"top": "define reaches(u) = [p.reach for p in traits(u)]\naction tire(actor) { for p in traits(actor) { spend(p, uses) } }"},
		users: "perk Whip { option reach = 1, track uses = 2, modify hit.damage += reach }\nhero Me { perk Whip { reach = 3 } }\npatch perk Sword { option reach = 4 }",
		code:  "w = held(Me, Whip); spend(w, uses); [w.reach, w.uses, hit(Me, Bob).damage, held(Ann, Sword).reach]", want: "[3, 1, 5, 4]",
		own: "tire(Me); reaches(Me) + reaches(Ann) + [w.uses]", means: "[100, 200, 1]",
	},
	{
		name:  "a facet",
		later: added{"Sword": "facet Keen { cost = 9 }", "entry": "facet Keen", "top": "facet Dull { cost = 5 }\ndefine dull(p) = has(p, Dull)"},
		users: "patch perk Sword { facet Keen { cost = 3 }, facet Dull { cost = 2 } }\nhero Me { perk Sword { facet Keen, facet Dull } }",
		code:  "Me.spent", want: "7",
		own: "[Ann.spent, dull(held(Me, Sword))]", means: "[11, false]",
	},
	{
		name:  "a scene's value",
		later: added{"Yard": "gap = 100, far = gap + 1"},
		users: "patch scene Yard { gap = 1 }",
		code:  "Yard.gap", want: "1",
		own: "Yard.far", means: "101",
	},
	{
		name:  "a step named like the user's setting",
		later: added{"first": "extra = 100", "perk": "heft = 1000"},
		users: "setting extra = 1\nsetting heft = 2\nperk Mace { modify hit.damage += extra + heft }\nhero Me { perk Mace }",
		code:  "hit(Me, Bob).damage", want: "5",
		own: "hit(Me, Bob).extra", means: "100",
	},
	{
		name:  "a step named like the user's trait value",
		later: added{"first": "extra = 100"},
		users: "perk Mace { extra = 1, modify hit.damage += extra }\nhero Me { perk Mace }",
		code:  "hit(Me, Bob).damage", want: "3",
	},
	{
		name:  "names of the user's variables",
		later: added{"first": "extra = 100", "params": ", bonus = 0", "plus": "+ bonus", "perk": "heft = 1000", "top": "setting cap = 9\nstate gold = 1"},
		users: "perk Mace {\nbefore hit { bonus = 5, target.HP -= bonus }\nafter hit { extra = 1, heft = 2, cap = 3, gold = 4, target.HP -= extra + heft + cap }\n}\nhero Me { perk Mace }",
		code:  "[hit(Me, Bob).damage, Bob.HP]", want: "[2, 7]",
	},
	{
		name:  "a variable or a setting named like the user's step",
		later: added{"top": "setting extra = 100", "plus": "+ extra - 100", "Sword": "after hit { glory = 1, self.HP -= glory }"},
		users: "patch action hit { extra = damage + 1, glory = extra }",
		code:  "[hit(Ann, Bob).glory, hit(Ann, Bob).damage]", want: "[8, 7]", isQuiet: true,
	},
}

func hidingWarnings(warnings diag.List) diag.List {
	return slices.DeleteFunc(warnings, func(w *diag.Diagnostic) bool { return w.Code != diag.Duplicate })
}

func TestALaterBuiltInNameBreaksNobody(t *testing.T) {
	for _, c := range laterNames {
		t.Run(c.name, func(t *testing.T) {
			file := runtime.FS(fstest.MapFS{"mine.cowl": {Data: []byte("use game\n" + c.users)}}, "mine.cowl")
			first := must(release(nil).Load(t.Context(), file))(t)
			expectValue(t, first.NewGame(runtime.Options{}), c.code, c.want)

			later := must(release(c.later).Load(t.Context(), file))(t)
			typed := must(release(c.later).Load(t.Context(), runtime.Named("game")))(t).NewGame(runtime.Options{})
			typedWarnings := must(typed.Eval(t.Context(), c.users))(t).Warnings
			for _, g := range []*runtime.Game{later.NewGame(runtime.Options{}), typed} {
				expectValue(t, g, c.code, c.want)
				if c.own != "" {
					expectValue(t, g, c.own, c.means)
				}
			}
			for _, warnings := range []diag.List{hidingWarnings(later.Warnings()), hidingWarnings(typedWarnings)} {
				if c.isQuiet != (len(warnings) == 0) || !c.isQuiet && !strings.Contains(rendered(warnings), "patch") {
					t.Errorf("the warnings are %q", rendered(warnings))
				}
			}
		})
	}
}

func TestPatchReachesALaterName(t *testing.T) {
	loader := release(added{"hero": "stat Luck = 9", "first": "lost = 100", "plus": "+ lost + bonus", "params": ", bonus = 0", "perk": "heft = 1"})
	rules := must(loader.Load(t.Context(), runtime.Named("game"), runtime.Text("mine.cowl", `
		patch unit hero { patch Luck = 2 }
		patch action hit { patch lost = 10 * actor.Luck, patch bonus = 300 }
		action jab(actor, target) extends hit { patch lost = 0, patch bonus = 1 }
		perk Mace { patch heft = 4000, before hit { patch bonus = heft } }
		hero Me { Luck = 3, perk Mace }`)))(t)
	if warnings := rules.Warnings(); len(warnings) > 0 {
		t.Error(rendered(warnings))
	}
	expectValue(t, rules.NewGame(runtime.Options{}), "[hit(Bob, Ann).damage, jab(Bob, Ann).damage, hit(Me, Bob).damage]", "[322, 3, 4032]")

	_, err := rules.With(t.Context(), runtime.Text("more.cowl", "patch action hit { patch lust = 1 }"))
	expectFault(t, err, diag.Unknown, "there is no lust here to patch")
}

func TestAReleasedItemIsStillReplaced(t *testing.T) {
	rules := must(release(nil).Load(t.Context(), runtime.Named("game"),
		runtime.Text("mine.cowl", "patch unit hero { stat Might = 5 }\npatch perk Sword { cost = 7 }\npatch action slam { damage = 1 }")))(t)
	expectValue(t, rules.NewGame(runtime.Options{}), "[hit(Bob, Ann).damage, Ann.spent, slam(Bob, Ann).damage, Ann.HP]", "[10, 7, 1, 9]")
}

func TestUsersLayersStillMayNotShareAName(t *testing.T) {
	for _, first := range []string{"perk Sword { }", "drop perk Sword\nperk Sword { }"} {
		files := fstest.MapFS{"a.cowl": {Data: []byte("use game\n" + first)}, "b.cowl": {Data: []byte("use \"a.cowl\"\nperk Sword { }")}}
		_, err := release(nil).Load(t.Context(), runtime.FS(files, "b.cowl"))
		expectFault(t, err, diag.Duplicate, "declared twice")
	}
}

func TestALowerLayerKeepsTheBuiltInName(t *testing.T) {
	files := fstest.MapFS{"a.cowl": {Data: []byte("use game\nperk Axe extends Sword { }\nhero Me { perk Sword }")}}
	g := must(release(nil).Load(t.Context(), runtime.FS(files, "a.cowl")))(t).NewGame(runtime.Options{})
	expectValue(t, g, "perk Sword { cost = 50 }; hero You { perk Sword }; [Axe.cost, Me.spent, Ann.spent, You.spent]", "[2, 2, 2, 50]")
}

func TestSettingAnOriginalNameByMistakeIsStillAnError(t *testing.T) {
	_, err := release(nil).Load(t.Context(), runtime.Named("game"), runtime.Text("mine.cowl", "perk Mace { after hit { damage = 0 } }"))
	expectFault(t, err, diag.Misplaced, "not the moment")
}

func TestAHostsFunctionHidesALaterOne(t *testing.T) {
	loader := release(added{"top": "define weather() = 1\ndefine ours() = weather()"})
	loader.Functions = []runtime.Function{{Signature: "weather()", Call: func(context.Context, []value.Value) (value.Value, error) {
		return value.Int(2), nil
	}}}
	rules := must(loader.Load(t.Context(), runtime.Named("game")))(t)
	expectValue(t, rules.NewGame(runtime.Options{}), "[weather(), ours()]", "[2, 1]")
}

// asIfAllWereLater returns a built-in game whose list says that it has gained every name since its release,
// and a user's layer that has all of those names too.
func asIfAllWereLater(t *testing.T, game string) (library fstest.MapFS, items, declarations string) {
	library = fstest.MapFS{}
	err := fs.WalkDir(rulesets.Library(), game, func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			library[name] = &fstest.MapFile{Data: must(fs.ReadFile(rulesets.Library(), name))(t)}
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	// The fight loop calls on these, and the rest are the language's.
	taken := strings.Fields("turn initiative round_limit out keeps_side_in order tiebreak Showdown via actor target move targets about level label note cost price stage levels stacks active")
	var released, patches, decls strings.Builder
	for _, decl := range linked(t, game).Decls {
		fmt.Fprintf(&released, "+ %s %s:\n", decl.Noun, decl.Name)
		if decl.Owner != nil || slices.Contains(taken, decl.Name) {
			continue
		}
		keyword := map[string]string{"unit": "state "}[decl.Noun]
		for _, name := range decl.ItemNames() {
			if decl.Noun != "define" && !slices.Contains(taken, name) && !strings.Contains(name, " ") {
				fmt.Fprintf(&patches, "patch %s %q { %s%s = \"mine\" }\n", decl.Noun, decl.Name, keyword, name)
			}
		}
		switch decl.Noun {
		case "action", "define":
			fmt.Fprintf(&decls, "define %s() = \"mine\"\n", model.Word(decl.Name))
		case "state", "setting":
			fmt.Fprintf(&decls, "%s %s = \"mine\"\n", decl.Noun, decl.Name)
		case "unit", "trait", "ruleset":
		default:
			if deck := fmt.Sprintf("deck %q { }\n", decl.Name); !strings.Contains(decls.String(), deck) {
				decls.WriteString(deck)
			}
		}
		if decl.IsTrait() {
			fmt.Fprintf(&decls, "%s %q { cost = 1000 }\n", decl.Noun, decl.Name)
		}
	}
	library[game+"/"+link.ReleasedFile].Data = []byte(released.String())

	return library, patches.String(), decls.String()
}

func TestEachGamePlaysTheSameWithAllItsNamesHidden(t *testing.T) {
	for _, game := range builtInGames {
		t.Run(game, func(t *testing.T) {
			library, items, decls := asIfAllWereLater(t, game)
			loader := runtime.Loader{Library: library}
			hidden := must(loader.Load(t.Context(), runtime.Named(game), runtime.Text("items.cowl", items), runtime.Text("decls.cowl", decls)))(t)
			plain := must(loader.Load(t.Context(), runtime.Named(game)))(t)
			for seed := range uint64(10) {
				const code = "[fight(Showdown), d1000000, [u.spent for u in units()]]"
				want := eval(t, plain.NewGame(runtime.Options{Seed: seed}), code)
				expectValue(t, hidden.NewGame(runtime.Options{Seed: seed}), code, want)
			}
		})
	}
}

func TestASaveOutlivesLaterNames(t *testing.T) {
	const users = `use game
		patch unit hero { track Luck = 5 }
		perk Spikes { track uses = 5 }
		perk Sword { track edge = 5 }
		state gold = 0
		state planned = none
		perk Plan { after hit { game.planned = this_move() } }
		hero Me { perk Spikes, perk Sword, perk Plan }
		hero Cy { }`
	later := added{"hero": "track Luck = 50", "perk": "track uses = 50", "params": ", bonus = 0", "top": `
		perk Spikes { }
		state gold = 50
		hero Cy { perk Spikes }
		action wear(actor) { actor.Luck -= 1, game.gold -= 1, Cy.HP -= 1, for p in traits(actor) { p.uses -= 1 } }
		define theirs(u) = [u.Luck, game.gold, Cy.HP, traits(u)[1].uses]`}
	const mine, want = "[Me.Luck, held(Me, Spikes).uses, held(Me, Sword).edge, game.gold, Cy.HP, Ann.HP, game.planned.target]", "[1, 2, 3, 4, 6, 18, Ann]"
	start := func(additions added) *runtime.Game {
		file := runtime.FS(fstest.MapFS{"mine.cowl": {Data: []byte(users)}}, "mine.cowl")
		return must(release(additions).Load(t.Context(), file))(t).NewGame(runtime.Options{})
	}
	carry := func(from, to *runtime.Game) *runtime.Game {
		if err := to.Restore(t.Context(), must(from.Save(t.Context()))(t)); err != nil {
			t.Fatal(rendered(err))
		}
		return to
	}
	g := start(nil)
	eval(t, g, "Me.Luck = 1; held(Me, Spikes).uses = 2; held(Me, Sword).edge = 3; game.gold = 4; Cy.HP = 6; hit(Me, Ann)")
	eval(t, g, "hero Typed { }; perk Shield { }; apply(Typed, Shield); Bob = 7")
	later["top"] += "\nperk Shield { }\nhero Typed { }"

	g = carry(g, start(later))
	expectValue(t, g, mine, want)
	expectValue(t, g, "[theirs(Me), has(Typed, Shield), Bob]", "[[50, 50, 20, 50], true, 7]")

	eval(t, g, "wear(Me)")
	g = carry(g, start(later))
	expectValue(t, g, mine, want)
	expectValue(t, g, "theirs(Me)", "[49, 49, 19, 49]")
}

func TestStateStaysWithTheBuiltInThingThatIsHiddenInPlay(t *testing.T) {
	g := must(release(added{"hero": "track Luck = 9", "top": "define theirs() = [Bob.HP, Ann.Luck]"}).Load(t.Context(), runtime.Named("game")))(t).
		NewGame(runtime.Options{})
	eval(t, g, "Bob.HP = 3; Ann.Luck = 4")
	eval(t, g, "hero Bob { }; patch unit hero { track Luck = 30 }")
	expectValue(t, g, "[Bob.HP, Ann.Luck, theirs()]", "[20, 30, [3, 4]]")
}

func TestDroppingARuleThatABuiltInRulesetHasMovedOnlyWarns(t *testing.T) {
	t.Parallel()
	withPatch := func(patch string) (*runtime.Ruleset, error) {
		return rulesets.Load(t.Context(), "pool25d6", runtime.Text("house.cowl", patch))
	}
	warnings := must(withPatch("patch action attempt { drop require dice > 99 }"))(t).Warnings()
	if len(warnings) != 1 || !strings.Contains(warnings[0].Message, "no require dice > 99") {
		t.Errorf("the warnings are %v", warnings)
	}
	_, err := withPatch("patch action attempt { drop nonesuch }")
	expectFault(t, err, diag.Unknown, "no nonesuch")
}
