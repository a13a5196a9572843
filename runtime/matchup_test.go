package runtime_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/cowl-lang/cowl/runtime"
)

func TestBeginMustersEachWayOfWritingASide(t *testing.T) {
	// Begin makes no call of begin, so a ruleset's own cannot get in its way.
	rules := load(t, brawl, "define begin(a, b = 0) = 0")
	for text, want := range map[string]string{
		"Duel":                                 "[Ace Brick]",
		"Ace, Dr. Volt vs Thugs(size = 2)":     "[Ace Dr. Volt Thugs]",
		"Ace versus [Brick, Brick]":            "[Ace Brick Brick 2]",
		"Ace vs Thugs(size = n) for n in 1..2": "[Ace Thugs Thugs 2]",
	} {
		g := rules.NewGame(runtime.Options{})
		must(g.Begin(t.Context(), text))(t)
		var names []string
		for _, unit := range must(g.Status(t.Context()))(t).Units {
			names = append(names, unit.Name)
		}
		if got := fmt.Sprint(names); got != want {
			t.Errorf("%s musters %s, not %s", text, got, want)
		}
	}
}

func TestAFaultInASideQuotesWhatWasTyped(t *testing.T) {
	_, err := load(t, brawl).NewGame(runtime.Options{}).Begin(t.Context(), "Ace vs Thugs(size = 2")
	if text := rendered(err); !strings.Contains(text, "this ( is never closed") || strings.Contains(text, "[Thugs") {
		t.Errorf("got %s", text)
	}
}
