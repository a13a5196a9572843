package command

import (
	"context"
	"time"

	"github.com/cowl-lang/cowl/lang/limit"
	"github.com/cowl-lang/cowl/runtime"
)

// These bound what the rules play of a fight at one go.
const (
	// mostFightSteps is three times what a simulated fight may take, since telling one takes more.
	mostFightSteps = 60_000_000
	// mostFightTrace counts happenings, which take few steps but are slow to print and are kept for :why.
	mostFightTrace = 2_000_000
	// mostFightTime is a backstop to those.
	mostFightTime = 30 * time.Second
)

// A fightBudget is what a fight has used, besides the steps that its context counts.
type fightBudget struct {
	timed      bool // false if a player may be asked something, since their time must not count
	happenings int
	running    time.Duration
}

func fightTooLong(bound any, what string) error {
	return limit.Exceeded(bound, what+" in one fight").WithFix("see whether either side can win, or lower the setting round_limit")
}

func withFightSteps(ctx context.Context) context.Context {
	return limit.WithTotal(ctx, mostFightSteps, fightTooLong(mostFightSteps, "steps of work"))
}

// play makes one call on the game and counts it, unless the budget is spent.
func (b *fightBudget) play(ctx context.Context, call func(context.Context) (runtime.Result, error)) (runtime.Result, error) {
	switch {
	case b.happenings > mostFightTrace:
		return runtime.Result{}, fightTooLong(mostFightTrace, "things that happen")
	case b.timed && b.running > mostFightTime:
		return runtime.Result{}, fightTooLong(mostFightTime, "of running time")
	}
	start := time.Now()
	result, err := call(ctx)
	b.running += min(time.Since(start), mostFightTime/3) // a pause with Ctrl-Z must not use it all up
	for range result.Trace.All {
		b.happenings++
	}
	return result, err
}
