package rulesets_test

import (
	"slices"
	"testing"

	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime"
)

func TestSupersRedAsksForCompetencyDiceOnlyWithTheRoll(t *testing.T) {
	var asked []string
	g := load(t, "supersred").NewGame(runtime.Options{Ask: func(q runtime.Question) (value.Value, error) {
		asked = append(asked, q.Text)
		return q.Default, nil
	}})
	_, err := g.Eval(t.Context(), "attack(Nightjar, Lamplighter, damage = 0)")
	check(t, "the attack", err)
	if want := []string{"Attack with what?", "Defend with what?"}; !slices.Equal(asked, want) {
		t.Errorf("it asked %q", asked)
	}
}
