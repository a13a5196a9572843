package session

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
	for want, nearlySpent := range map[string]budget{
		"things that happen": {happenings: mostFightTrace - 1},
		"of running time":    {running: mostFightTime},
	} {
		counted := nearlySpent.counting(turn)
		if _, err := counted(t.Context()); err != nil {
			t.Errorf("the last turn within the budget: %v", err)
		}
		_, err := counted(t.Context())
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
