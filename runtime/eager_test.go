package runtime_test

import (
	"cmp"
	"context"
	"testing"

	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/rulesets"
	"github.com/cowl-lang/cowl/runtime"
)

// dipping has three things outside Ann that start at 9, which dip lowers to 5 for a moment.
const dipping = `
state cap = 9
unit thing { state size = 9 }
thing Rock {}
trait power {}
unit hero { stat Might = 9, stat Rival = "Rock", track Body = self.Might }
action dip() { game.cap = 5; Rock.size = 5; game.cap = 9; Rock.size = 9 }
`

func TestLookingAtAUnitChangesNothing(t *testing.T) {
	const ownTrack = "held(Ann, Ward).charge"
	for _, c := range []struct{ name, rules, track string }{
		{name: "a full value", rules: `patch unit hero { track Body = game.cap }; hero Ann {}`},
		{name: "a max", rules: `patch unit hero { track Body = 9 { max = game.cap } }; hero Ann {}`},
		{name: "a stat", rules: `patch unit hero { stat Might = game.cap }; hero Ann {}`},
		{name: "a stat's bound", rules: `patch unit hero { stat Might = 9 { max = game.cap } }; hero Ann {}`},
		{name: "a sheet's value", rules: `hero Ann { Might = game.cap }`},
		{name: "another unit", rules: `hero Ann { Body = Rock.size }`},
		{name: "a unit named by a text", rules: `hero Ann { Body = self.Rival.size }`},
		{name: "a text as an argument", rules: `define size_of(x) = x.size; hero Ann { Body = size_of("Rock") }`},
		{name: "a default argument", rules: `define size_of(x = Rock) = x.size; hero Ann { Body = size_of() }`},
		{name: "a setting", rules: `setting limit = game.cap; hero Ann { Body = limit }`},
		{name: "a table", rules: "table t {\n| key | v |\n| 1 | {game.cap} |\n}\nhero Ann { Body = t[1] }"},
		{name: "a computed key", rules: `hero Ann { Might = game.cap, Body = self["Mi" + "ght"] }`},
		{name: "a comprehension", rules: `hero Ann { Body = sum([u.size for u in units(thing)]) }`},
		{name: "Lua", rules: `hero Ann { Body = lua { return game.cap } }`},
		{name: "a sheet's modifier", rules: `hero Ann { modify self.full.Body at most game.cap }`},
		{name: "a when", rules: `power Weak { modify self.Might = 5 when game.cap < 9 }; hero Ann { power Weak }`},
		{name: "a picked stat", rules: `power Weak { modify self[Might] at most game.cap }; hero Ann { power Weak }`},
		{name: "a grant", rules: `power Weak { modify self.Might = game.cap }; power Big { grant power Weak }; hero Ann { power Big }`},
		{name: "a level", rules: `power Big {}; hero Ann { Body = level(self, Big), power Big { level = game.cap } }`},
		{name: "a copy's value", rules: `power Big { bulk = game.cap }; hero Ann { Body = first(traits(self)).bulk, power Big }`},
		{name: "a price", rules: `setting rate = game.cap; power Big { cost = rate }; hero Ann { Body = self.spent, power Big }`},
		{name: "a switch", rules: `power Big { modify this.active = game.cap > 5, modify self.Might += 4 }; hero Ann { Might = 5, power Big }`},
		{name: "a copy's track", rules: `power Ward { track charge = game.cap }; hero Ann { power Ward }`, track: ownTrack},
		{
			name:  "a facet's modifier",
			rules: `power Ward { most = 9, track charge = most }; facet Tied { modify parent.most = game.cap }; hero Ann { power Ward { facet Tied } }`,
			track: ownTrack,
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			track := cmp.Or(c.track, "Ann.Body")
			for _, look := range []string{"1", track} {
				g := load(t, "", dipping, c.rules).NewGame(runtime.Options{})
				eval(t, g, look)
				eval(t, g, "dip()")
				expectValue(t, g, track, "5")
			}
		})
	}
}

func TestAFirstValueIsFromTheStartOfTheGame(t *testing.T) {
	g := load(t, "", dipping, `patch unit hero { state seen = Rock.size }; hero Ann {}`).NewGame(runtime.Options{})
	expectValue(t, g, "Rock.size = 2; Ann.seen", "9")
}

func TestASheetDeclaredInPlayFollowsTheState(t *testing.T) {
	g := load(t, "", dipping).NewGame(runtime.Options{})
	eval(t, g, "game.cap = 7")
	expectValue(t, g, "hero Ann { Might = game.cap }; Ann.Body", "7")
	eval(t, g, "hero Bob { Might = game.cap }")
	expectValue(t, g, "dip(); Bob.Body", "5")
}

func TestTheBuiltInCastsAreMostlyLazy(t *testing.T) {
	// In pool25d6, the dice of a hero or a nemesis follow from another unit, its group.
	for name, most := range map[string]int{"supers3d6": 0, "roughmagic": 0, "pool25d6": 7, "supersred": 0, "murpg": 0} {
		eager, all := must(rulesets.Load(t.Context(), name))(t).CountEagerSheets()
		if eager > most {
			t.Errorf("%s builds %d of its %d units at the start of each game", name, eager, all)
		}
	}
}

func TestAHostsFunctionMayGiveBackARetiredUnit(t *testing.T) {
	var kept value.Value
	loader := runtime.Loader{Functions: []runtime.Function{{
		Signature: "kept()",
		Call:      func(context.Context, []value.Value) (value.Value, error) { return kept, nil },
	}}}
	rules := must(loader.Load(t.Context(), runtime.Text("rules", dipping+"hero Ann { Might = game.cap }")))(t)
	g := rules.NewGame(runtime.Options{})
	kept = must(g.Eval(t.Context(), "[Ann()]"))(t).Value
	expectValue(t, g, "kept()[1].Body -= 1; kept()[1].Body", "8")
	eval(t, g, "game.cap = 5")
	expectValue(t, g, "kept()[1].Body", "5")

	_, err := rules.NewGame(runtime.Options{}).Eval(t.Context(), "kept()")
	expectFault(t, err, diag.Host, "another game")
}
