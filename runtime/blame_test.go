package runtime_test

import (
	"cmp"
	"fmt"
	"strings"
	"testing"

	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/runtime"
)

func TestAFaultLeadsWithTheLineThatBroughtItAbout(t *testing.T) {
	t.Parallel()
	const blow = "attack(Brick, Mine, swing_dice = 17, guard_dice = 10)"
	for what, c := range map[string]struct{ rules, run, says, fix string }{
		"a step's modifier": {
			rules: "power P { modify incoming attack.damage *= 1/2 }",
			says:  "P makes attack.damage 7/2", fix: `patch action attack { damage { round = "down" } }`,
		},
		"the modifier with the fraction, among others": {
			rules: "power P { modify incoming attack.damage += 2\nmodify incoming attack.damage *= 1/3 when not hit\nmodify incoming attack.damage *= 1/2 }",
			says:  "P makes attack.damage 9/2",
		},
		"a hook":          {rules: "power P { after incoming attack.damage { damage = damage / 2 } }", says: "P makes attack.damage 7/2"},
		"an earlier step": {rules: "power P { modify incoming attack.guard += 1/2 }", says: "P makes attack.guard 21/2"},
		"a stat": {
			rules: "power P { modify self.Agility += 1/2 }",
			says:  "P changes Mine.Agility", fix: `patch unit character { Agility { round = "down" } }`,
		},
		"a full value":    {rules: "power P { modify self.full.Body *= 1/2 }", run: "Mine.Body", says: "P changes Mine.Body"},
		"a trait's value": {rules: "power P { grant power Armor 1 { facet Thin } }\nfacet Thin { modify parent.level *= 1/2 }", says: "Thin changes Armor.level"},
		"a patched step":  {rules: "power P { }\npatch action attack { damage = swing / 2 }", says: "this line makes attack.damage 21/2"},
		"a text":          {rules: `power P { modify incoming attack.margin = "big" }`, says: "P changes attack.margin"},
		"a call":          {rules: "power P { after incoming attack {\nattack(self, actor, swing = \"high\") } }", says: "P does this"},
		"a define":        {rules: `power P { modify incoming attack.damage += half([self][1]) }`, says: "P does this"},
		"Lua":             {rules: `power P { after incoming attack { lua { half("x") } } }`, says: "P does this"},
		"odds":            {rules: "power P { modify incoming attack.damage *= 1/2 }", run: "mean(attack(Brick, Mine).damage)", says: "P makes attack.damage"},
	} {
		t.Run(what, func(t *testing.T) {
			rules := load(t, brawl, "character Mine { power P }\n"+c.rules)
			lastLine := strings.Count(c.rules, "\n") + 2
			for _, tuning := range []runtime.Tuning{plain, specialiseNow} {
				_, err := rules.NewTunedGame(runtime.Options{}, tuning).Eval(t.Context(), cmp.Or(c.run, blow))
				if err == nil {
					t.Fatal("nothing failed")
				}
				fault := diag.All(err)[0]
				isAtLine := strings.HasSuffix(fault.Pos.FileLine(), fmt.Sprint(":", lastLine))
				if !isAtLine || !strings.HasPrefix(fault.Message, c.says) || !strings.Contains(fault.Fix, c.fix) {
					t.Errorf("want %q and %q on line %d, but got:\n%s", c.says, c.fix, lastLine, rendered(err))
				}
				if len(fault.Related) == 0 || !strings.Contains(fault.Related[0].Pos.FileLine(), "rules.cowl") {
					t.Errorf("the rule that failed is not shown:\n%s", rendered(err))
				}
			}
		})
	}
}

func TestAnInnocentTraitIsNotBlamed(t *testing.T) {
	t.Parallel()
	rules := load(t, brawl, "character Mine { modify attack.damage *= 1/2, modify self.Move += 1/2 }")
	_, err := rules.NewGame(runtime.Options{}).Eval(t.Context(), `attack(Mine, Brick, guard = "high")`)
	if faults := diag.All(err); len(faults) != 1 || !strings.Contains(faults[0].Pos.FileLine(), "rules.cowl") {
		t.Errorf("got:\n%s", rendered(err))
	}
}
