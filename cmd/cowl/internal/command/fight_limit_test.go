package command

import (
	"context"
	"strings"
	"testing"
	"time"

	"github.com/cowl-lang/cowl/runtime"
)

func TestAFightStopsWhenItsBudgetIsSpent(t *testing.T) {
	turn := func(context.Context) (runtime.Result, error) {
		time.Sleep(time.Millisecond)
		return runtime.Result{Trace: runtime.Trace{{Inside: runtime.Trace{{}}}}}, nil
	}
	for want, budget := range map[string]fightBudget{
		"things that happen": {happenings: mostFightTrace - 1},
		"of running time":    {running: mostFightTime, timed: true},
		"":                   {running: mostFightTime}, // it was spent waiting for a player
	} {
		if _, err := budget.play(t.Context(), turn); err != nil {
			t.Errorf("the last turn within the budget: %v", err)
		}
		_, err := budget.play(t.Context(), turn)
		if (err == nil) != (want == "") || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
