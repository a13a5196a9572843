package prompt_test

import (
	"context"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/pflag"

	"github.com/cowl-lang/cowl/cmd/internal/prompt"
	"github.com/cowl-lang/cowl/cmd/internal/report"
	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/rulesets"
	"github.com/cowl-lang/cowl/runtime"
)

// A library is a host that has the built-in rulesets, and notes whether it was asked for one.
type library struct {
	page
	game     *runtime.Ruleset
	wasAsked bool
}

func newLibrary(t *testing.T) *library {
	game, err := runtime.Loader{Library: rulesets.Library()}.Load(t.Context(), runtime.Named(prompt.DefaultRuleset))
	if err != nil {
		t.Fatal(err)
	}
	return &library{game: game}
}

func (l *library) Load(ctx context.Context, rules prompt.Rules) (*runtime.Ruleset, error) {
	if len(rules.Names()) == 0 {
		return runtime.Loader{}.Load(ctx)
	}
	l.wasAsked = true
	return l.game, nil
}

// call runs a command as the command line does, and returns all that it shows.
func (l *library) call(t *testing.T, name, code string, layers ...string) string {
	screen := new(strings.Builder)
	printer := report.NewPrinter(screen, false)
	s := &prompt.Session{Out: printer, Err: printer, Host: l, Seed: 7, Rules: prompt.Rules{Layers: layers}}
	commands := prompt.Commands()
	command := commands[slices.IndexFunc(commands, func(c prompt.Command) bool { return c.Name == name })]
	err := command.Setup(pflag.NewFlagSet(name, pflag.ContinueOnError))(t.Context(), s, []string{code})
	printer.Faults(diag.All(err))
	return screen.String()
}

func TestCodeGivesTheSameWithoutTheDefaultRules(t *testing.T) {
	host := newLibrary(t)
	for code, needsRules := range map[string]bool{
		"3d6": false,
		`p = pool(3, 6); if count(p, 6) > 0 then "yes" else "no"`:                  false,
		"define twice(n) = 2 * n\ntwice(d6)":                                       false,
		"deck stack { }\ndraw(stack).rank":                                         false,
		"action lunge(n) { oomph = d6 + n }\nlunge(2).oomph":                       false,
		`lua { local n = roll("1d4") return n * n }`:                               false,
		"unit imp { track Wick = 3 }\nimp Pip { }\nPip.Wick + d4":                  false,
		"Electron.Body + d4":                                                       true,
		`has("Electron", "Blaster")`:                                               true,
		`if d6 == 6 then keys("quality")[1] else 0 + level("Electron", "Blaster")`: true,
		"Electrn.Body":                            true,
		"deck armor { }\ntext(Armor)":             true,
		"flor(d6)":                                true,
		"count(units())":                          true,
		"lua { return #units() }":                 true,
		"count(game.units)":                       true,
		"patch setting critical_hits = false\nd4": true,
	} {
		for _, name := range []string{"roll", "odds", "sim"} {
			host.wasAsked = false
			got := host.call(t, name, code)
			if host.wasAsked != needsRules {
				t.Errorf("%s %s: loaded the rules is %t", name, code, host.wasAsked)
			}
			if want := host.call(t, name, code, prompt.DefaultRuleset); got != want {
				t.Errorf("%s %s gives\n%s\nbut with the rules\n%s", name, code, got, want)
			}
		}
	}
}

// Code that called such a name would mean one thing with the default rules, and another without them.
func TestTheDefaultRulesHideNoBuiltIn(t *testing.T) {
	callers := map[string]string{}
	for _, d := range newLibrary(t).game.Declarations() {
		name := value.Fold(d.Name)
		if d.Noun == "built-in" && callers[name] != "" {
			t.Errorf("the %s %s hides a built-in, so add it to wordsForTheWholeGame and excuse it here", callers[name], d.Name)
		}
		if d.Signature != "" {
			callers[name] = d.Noun
		}
	}
}
