package runtime_test

import (
	"strings"
	"testing"

	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime"
)

const suspectRules = `
unit hero {
  stat Might = 0 { cost = value }
  stat out = self.HP == 0
  track HP = 5
  state prone = false
  require self.spent <= 3 else "spends {self.spent}"
}
unit beast { stat Fangs = 1 }
trait perk { }
perk Weapon { option edge = "dull", reach = 1, modify hit.bonus += reach, modify hit.wide = 2d6 }
facet Keen { }
action hit(actor, target, luck = d4) { roll = 3d6, bonus = d6, wide = d6, odd = d66, dice = pool(2, 6), target.HP -= 1 }
action initiative(actor) { order = 1 }
action turn(actor) { hit(actor, first(foes(actor))) }
hero A { perk Weapon { edge = "sharp", facet Keen } }
hero B { }
hero Cheat { Might = 9 }
scene Unfair { side a = [A], side cheat = [Cheat] }
`

// expectWarning expects one warning that has the words or, given none, no warning.
func expectWarning(t *testing.T, what string, warnings diag.List, words string) {
	t.Helper()
	switch {
	case words == "" && len(warnings) == 0:
	case words != "" && len(warnings) == 1 && warnings[0].Warning && strings.Contains(warnings[0].Error(), words):
	default:
		t.Errorf("%s: want a warning with %q, got %v", what, words, warnings)
	}
}

func TestSuspectCode(t *testing.T) {
	rules := loadText(t, suspectRules)
	expectWarning(t, "the rules", rules.Warnings(), "")
	for code, words := range map[string]string{
		"6d10<=4":                            "6d10cs<=4",
		"8d10>=8":                            "always true",
		"d20 + 2 > 22":                       "from 3 to 22",
		"19 == 3d6":                          "always false",
		"d66 == 17":                          "never gives 17",
		"4d6kh3 > 18":                        "from 3 to 18",
		"5d6cs>4 > 5":                        "from 0 to 5",
		"2d6! < 2":                           "2 or more",
		"6d10<=6":                            "",
		"d6! > 500":                          "",
		"4dF < 0":                            "",
		"(1 + 5)d10 <= 4":                    "",
		"2 < 1":                              "",
		"expect 3d6 >= 3":                    "",
		"4d6k>3":                             "4d6cs>3",
		"1 + 4d6k>3":                         "one highest die",
		"4d6k > 3":                           "",
		"2d20kh>=15":                         "",
		"2d6!!=5":                            "2d6!!5",
		"2d6! != 5":                          "",
		"2d6!=5":                             "",
		"pool(5, d6)":                        "pool(5, 6)",
		"pool(d6, 6)":                        "",
		"fight([A], [B])":                    "",
		"B.HP = 0; begin([A], [B])":          "the side B is beaten",
		"B.HP = 0; begin([A], [B], [Cheat])": "the side B is beaten",
		"B.HP = 0; begin([A], [B, Cheat])":   "",
		"pool(sides = d8, count = 2)":        "pool(2, 8)",
		"hit(A, B, roll = 19)":               "3d6 is from 3 to 18",
		"hit(A, B, luck = 5)":                "d4 is from 1 to 4",
		"hit(A, B, odd = 27)":                "never gives 27",
		"hit(A, B, dice = [7, 1])":           "shows 7",
		"hit(A, B, dice = [1])":              "always 2",
		"hit(A, B, wide = 13)":               "from 1 to 6",
		"hit(A, B, roll = 18, bonus = 7, wide = 12, dice = [6, 1])": "",
	} {
		result := must(rules.NewGame(runtime.Options{}).Eval(t.Context(), code))(t)
		expectWarning(t, code, result.Warnings, words)
	}
}

func TestSuspectDeclarations(t *testing.T) {
	for text, words := range map[string]string{
		"action a(actor) { ok = 6d10<=4 }\naction b(actor) extends a { }": "cs<=4",

		`patch hero A { perk Weapon 2 }`:                                               `edge = "sharp", facet Keen`,
		`hero C extends A { perk Weapon 2 { facet Keen } }`:                            `loses its edge = "sharp"`,
		"hero C { perk Weapon 3 }\nhero D extends C { perk Weapon { facet Keen } }":    "loses its level of 3",
		"hero C { perk Weapon 3 }\nhero D extends C { perk Weapon }":                   "",
		`hero C { perk Weapon { edge = "dull" } }, hero D extends C { perk Weapon 2 }`: "",
		`patch hero A { patch perk Weapon 2 }`:                                         "",
		`patch hero A { drop perk Weapon, perk Weapon 2 }`:                             "",
		`patch hero A { perk Weapon 2 { edge = "dull", facet Keen } }`:                 "",
		`hero C extends A { perk Weapon 2 { label = "a second one" } }`:                "",

		"facet F { modify parent.active += 1 }":                    "only = can change",
		"facet F { modify parent.Might += 1 }":                     "write self.Might",
		"facet F { modify parent.rounds += 1 }":                    "give rounds to apply",
		"facet F { modify this.price += 1 }":                       "modify its cost",
		`perk P { modify this.name = "Q" }`:                        "name is not one",
		"perk P { modify this.stage = 2 }":                         "only a facet",
		"perk P { modify self[prone] = true }":                     "is a state",
		"perk P { modify hit.via = this }":                         "neither a parameter nor a step",
		"perk P { modify self.Might += 1, modify self.Might = 2 }": "always settles",
		"hero C { modify self.Fangs += 1 }":                        "a hero has no Fangs",
		"hero C { facet F }\nfacet F { modify parent.cost = 0 }":   "not inside anything",

		"facet F { modify parent.reach += 1, modify parent.cost += 1, modify this.stage = 2 }": "",
		"perk P { modify self.Might += 1, modify self.Might = 2 when self.prone }":             "",
		"perk P { modify self.Fangs += 1, modify this.stacks = true, modify this.price = 0 }":  "",
	} {
		rules := must(loadText(t, suspectRules).With(t.Context(), runtime.Text("house", text)))(t)
		expectWarning(t, text, rules.Warnings(), words)
	}
}

func TestCutOffAnswersSaySo(t *testing.T) {
	g := loadText(t, "").NewGame(runtime.Options{})
	for code, words := range map[string]string{
		"chance(d6! >= 200)":                "only about 0:",
		"chance(d6! < 200)":                 "only about 1:",
		"chance(d6! >= 100)":                "only about 1.",
		"mean(max(0, d6! - 200))":           "only about 0:",
		"mean(if d6! >= 105 then 2 else 1)": "only about 1:",
		"odds(d6!)":                         "may lack some outcomes",
		"[chance(d6! > 200) for n in 1..3]": "only about 0:",
	} {
		expectWarning(t, code, must(g.Eval(t.Context(), code))(t).Warnings, words)
	}
	for code, want := range map[string]string{
		"mean(d6!)":                         "21/5",
		"mean(d6! - d6!)":                   "0",
		"chance(d6! > 6)":                   "1/6",
		"[o.chance for o in odds(d6! > 6)]": "[5/6, 1/6]",
	} {
		result := must(g.Eval(t.Context(), code))(t)
		expectWarning(t, code, result.Warnings, "")
		if got := result.Value.String(); got != want {
			t.Errorf("%s is %s, want %s", code, got, want)
		}
	}
}

func TestWarningsReachEveryKindOfAnswerOnce(t *testing.T) {
	ctx, trials := t.Context(), runtime.Trials{Count: 300, Workers: 3}
	rules := loadText(t, suspectRules+`test "t" { x = 6d10<=4, expect not x }`)
	g := rules.NewGame(runtime.Options{})
	expectWarning(t, "Odds", must(g.Odds(ctx, "6d10<=4"))(t).Warnings, "cs<=4")
	expectWarning(t, "Sample", must(g.Sample(ctx, "6d10<=4", trials))(t).Warnings, "cs<=4")
	expectWarning(t, "Check", must(rules.Tests(ctx)[0].CheckWithWarnings(ctx))(t), "cs<=4")
	expectWarning(t, "Run", must(rules.Tests(ctx)[0].RunWithWarnings(ctx, 1))(t), "cs<=4")
	expectWarning(t, "a fair fight", must(g.Simulate(ctx, "A vs B", trials))(t).Warnings, "")
	expectWarning(t, "a scene", must(g.Simulate(ctx, "Unfair", trials))(t).Warnings, "Cheat: spends 9")
	expectWarning(t, "a fresh unit", must(g.Simulate(ctx, "A vs B(Might = 4), B(Might = 4)", trials))(t).Warnings, "B: spends 4")
	expectWarning(t, "code", must(g.Sample(ctx, "fight(Unfair).rounds", trials))(t).Warnings, "Cheat: spends 9")
	units, pins := []value.Value{value.Text("A"), value.Text("B")}, map[string]value.Value{"roll": value.Int(2)}
	expectWarning(t, "Call", must(g.Call(ctx, "hit", units, pins))(t).Warnings, "from 3 to 18")
	eval(t, g, "B.HP = 0")
	expectWarning(t, "Simulate", must(g.Simulate(ctx, "A vs B", trials))(t).Warnings, "beaten")
	expectWarning(t, "Begin", must(g.Begin(ctx, "A vs B"))(t).Warnings, "beaten")
}
