package workbench

import (
	"slices"
	"strings"
	"testing"

	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/rulesets"
	"github.com/cowl-lang/cowl/runtime"
)

const arena = `
unit hero { stat Might = 1, stat flying = false, track Body = 9 }
trait perk { }
perk Dazed { }
hero Kid { }
action attack(actor, target) { swing = d20, hit = swing > 10, damage = 2 }
`

func cardText(t *testing.T, rules *runtime.Ruleset, d runtime.Declaration) string {
	t.Helper()
	sections, err := Card(t.Context(), rules, d)
	if err != nil {
		t.Fatalf("%s %s: %v", d.Noun, d.Name, err)
	}
	var text strings.Builder
	for _, section := range sections {
		for _, row := range section.Rows {
			text.WriteString(strings.Join(row, " | ") + "\n")
		}
	}
	return text.String()
}

func TestARuleIsWordedTruly(t *testing.T) {
	for rule, want := range map[string]string{
		"modify self.Might -= 2":                                                  "-2 to the holder's Might.",
		"modify self.Might -= -2":                                                 "Takes -2 from the holder's Might.",
		"modify self.Might at most 3":                                             "Holds the holder's Might to at most 3.",
		"modify self.full.Body += 2 * (level + 1)":                                "Adds 2 × (its level + 1) to the holder's full Body.",
		"modify self.Might += 9 - (level - 1)":                                    "Adds 9 - (its level - 1) to the holder's Might.",
		"modify self.Might += floor(level / 2) + 1":                               "Adds ((half of its level, rounded down) + 1) to the holder's Might.",
		"modify incoming attack.damage *= 1/2":                                    "Halves the damage of any attack aimed at the holder.",
		"modify attack.damage += 1 when not (hit and target.Body < 3)":            "+1 to the damage of the holder's attack, when it is not a hit or the target's Body is at least 3.",
		"modify attack.damage += 1 when hit and count([n for n in 1..swing]) > 2": "+1 to the damage of the holder's attack, in some cases when it is a hit.",
		"after incoming attack when not actor.flying { apply(actor, Dazed) }":     "After any attack aimed at the holder, when the actor is not flying: gives Dazed to the actor.",
		"on turn_end { if self.Body < 5 { self.Body += d4 } }":                    "At the end of the holder's turn: in some cases adds d4 to the holder's Body.",
	} {
		rules, err := runtime.Loader{}.Load(t.Context(), runtime.Text("arena", arena+"perk Mine { "+rule+" }"))
		if err != nil {
			t.Fatal(err)
		}
		found, _ := rules.Lookup("Mine")
		if got, _, _ := strings.Cut(cardText(t, rules, found[0]), "\n"); got != want {
			t.Errorf("%s\n got: %s\nwant: %s", rule, got, want)
		}
	}
}

func loadBuiltIn(t *testing.T, name string) *runtime.Ruleset {
	t.Helper()
	rules, err := runtime.Loader{Library: rulesets.Library()}.Load(t.Context(), runtime.Named(name))
	if err != nil {
		t.Fatal(err)
	}
	return rules
}

var builtInGames = []string{"supers3d6", "roughmagic", "pool25d6", "supersred", "murpg"}

func TestEachKindOfThingHasACardInEachGame(t *testing.T) {
	for _, game := range builtInGames {
		rules := loadBuiltIn(t, game)
		for _, noun := range rules.Nouns() {
			declarations, _ := rules.List(noun)
			for _, d := range evenlySpaced(declarations, 2) {
				text := cardText(t, rules, d)
				isShownAsWritten := noun == "function" || noun == "built-in" || noun == "ruleset"
				if (text == "") != isShownAsWritten || strings.Contains(text, "%!") {
					t.Errorf("%s: the card of the %s %s is %q", game, noun, d.Name, text)
				}
			}
		}
	}
}

func TestAPriceOnASheetCountsWhatElseItHas(t *testing.T) {
	rules, err := loadBuiltIn(t, "roughmagic").With(t.Context(), runtime.Text("zed.cowl", `
		character Zed { power Blast, power Flight }
		character Zed Later extends Zed { power Absorption }`))
	if err != nil {
		t.Fatal(err)
	}
	wanted, _ := rules.Lookup("Absorption")
	wanted = slices.DeleteFunc(wanted, func(d runtime.Declaration) bool { return d.Noun != "power" })
	listed, _ := PriceList(t.Context(), rules, wanted)
	prices, err := PricesOn(t.Context(), rules, "Zed", wanted)
	if err != nil {
		t.Fatal(err)
	}
	later, _ := rules.NewGame(runtime.Options{}).Sheet(t.Context(), "Zed Later")
	paid := later.Entries[len(later.Entries)-1].Price
	if prices[0].Costs[0] != paid || listed[0].Costs[0] == paid {
		t.Errorf("Zed pays %s, was quoted %s, and the list has %s", paid, prices[0].Costs[0], listed[0].Costs[0])
	}
}

func TestAListedPriceIsWhatASheetPays(t *testing.T) {
	rules := loadBuiltIn(t, "supers3d6")
	powers, _ := rules.List("power")
	listings, err := PriceList(t.Context(), rules, powers)
	if err != nil {
		t.Fatal(err)
	}
	listed := map[string]*Listing{}
	for i, d := range powers {
		listed[d.Name] = listings[i]
	}
	sheets, _ := Cast(t.Context(), rules)
	compared := 0
	for _, sheet := range sheets {
		for _, e := range sheet.Entries {
			if e.Noun != "power" || e.Granted || len(e.Inside)+len(e.Options) > 0 {
				continue
			}
			for i, level := range listed[e.Name].Levels {
				if cost := listed[e.Name].Costs[i]; level == e.Level {
					compared++
					if !value.Equal(cost, e.Price) {
						t.Errorf("%s pays %s for %s %s, which is listed at %s", sheet.Name, e.Price, e.Name, level, cost)
					}
				}
			}
		}
	}
	if compared == 0 {
		t.Error("nothing was compared")
	}
}
