package workbench_test

import (
	"maps"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/cowl-lang/cowl/runtime"
	"github.com/cowl-lang/cowl/runtime/workbench"
)

// overContest loads a user's text over the contest, which counts as built in.
func overContest(t *testing.T, text string) *runtime.Ruleset {
	t.Helper()
	library := fstest.MapFS{"contest/rules.cowl": {Data: []byte(contest)}}
	rules, err := runtime.Loader{Library: library}.Load(t.Context(), runtime.Named("contest"), runtime.Text("mine.cowl", text))
	if err != nil {
		t.Fatal(err)
	}
	return rules
}

func TestAppraiseFindsTheTraitAndItsLevels(t *testing.T) {
	const boost = "cost = level, modify self.skill += 3 * level"
	for _, c := range []struct {
		rules, entry string
		want         []string
	}{
		{`perk "Dr. X's Ray" { levels = 1..2, ` + boost + ` }`, "dr xs ray", []string{"Dr. X's Ray 1", "Dr. X's Ray 2"}},
		{`perk "3 Fists" { levels = [1, 3], ` + boost + ` }`, `perk "3 Fists" 3`, []string{"3 Fists 3"}},
		{`perk "if" { levels = [2, 4], ` + boost + ` }`, "if", []string{"if 2", "if 4"}},
		{`perk "Mk 2" { about = "It has no level.", cost = 1, modify self.skill += 3 }`, "Mk 2", []string{"Mk 2"}},
		{`perk Open { cost = 1, modify self.skill += 3 * this.level }`, "Open", []string{"Open 1", "Open 2", "Open 3"}},
		{`perk Pick { cost = 1, option how_much { allowed = [0, 3] }, modify self.skill += how_much }`, "Pick { HowMuch = 3 }", []string{"Pick"}},
		{`perk Pick { cost = 1, option how_much { allowed = [3, 0] }, modify self.skill += how_much }`, "Pick", []string{"Pick"}},
		{`perk gift { levels = [2], ` + boost + ` }`, "gift", []string{"gift 2"}},
		// The user's Gift hides the built-in one, which has no levels.
		{`perk Gift { levels = [2], ` + boost + ` }`, "Gift", []string{"Gift 2"}},
	} {
		appraisal, err := workbench.Appraise(t.Context(), overContest(t, c.rules), c.entry, workbench.AppraiseOptions{})
		if err != nil {
			t.Errorf("%s: %v", c.rules, err)
			continue
		}
		var got []string
		for _, purchase := range appraisal.Purchases {
			if purchase.WinRate.Low > 0.5 {
				got = append(got, purchase.Name)
			}
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("%s: %q were seen to help, want %q", c.rules, got, c.want)
		}
	}
}

func TestAppraiseCopiesTheUsersCharacter(t *testing.T) {
	for _, name := range []string{"Kid", "Smith, J. vs 9"} {
		// The perk helps only a character who has the user's skill, and not the built-in Kid.
		rules := overContest(t, `player "`+name+`" { skill = 50 }
			perk Elite { cost = 1, modify self.skill += 5 when self.base.skill == 50 }`)
		appraisal, err := workbench.Appraise(t.Context(), rules, "Elite", workbench.AppraiseOptions{On: []string{name}})
		if err != nil {
			t.Fatal(err)
		}
		if rate := appraisal.Purchases[0].WinRateByCharacter[name]; rate < 0.65 {
			t.Errorf("%s wins %v with it", name, rate)
		}
	}
}

func TestAppraiseTellsAUsersStatFromTheOneThatItHides(t *testing.T) {
	// The built-in Luck is not in the first release, so the user's is another stat. Only the built-in one helps.
	rules := strings.Replace(contest, "stat skill = 0", "stat Luck = 0 { cost = value }, stat skill = 5 * self.Luck", 1)
	library := fstest.MapFS{
		"contest/rules.cowl":   {Data: []byte(rules)},
		"contest/released.txt": {Data: []byte("unit player: skill, Body, out\n")},
	}
	mine := runtime.Text("mine.cowl", "patch unit player { stat Luck = 0 { cost = 2 * value } }")
	loaded, err := runtime.Loader{Library: library}.Load(t.Context(), runtime.Named("contest"), mine)
	if err != nil {
		t.Fatal(err)
	}
	appraisal, err := workbench.AppraiseAll(t.Context(), loaded, workbench.AppraiseOptions{})
	if err != nil {
		t.Fatal(err)
	}
	helpsByCost := map[float64]bool{}
	for _, purchase := range appraisal.Purchases {
		if purchase.Noun == "stat" {
			helpsByCost[purchase.Cost] = purchase.WinRate.Low > 0.5
		}
	}
	if !maps.Equal(helpsByCost, map[float64]bool{1: true, 2: false}) {
		t.Errorf("got %v, and skipped %v", helpsByCost, appraisal.Skipped)
	}
}
