package session

import (
	"context"
	"time"

	"github.com/cowl-lang/cowl/lang/limit"
	"github.com/cowl-lang/cowl/runtime"
)

// These bound what the rules play of a fight at one go.
const (
	// mostFightSteps is three times what a simulated fight may take, since narrating one takes more.
	mostFightSteps = 60_000_000
	// mostFightTrace counts happenings, which take few steps but are slow to show.
	mostFightTrace = 2_000_000
	// mostFightTime is a backstop to those.
	mostFightTime = 30 * time.Second
)

// A budget is what a fight has used, besides the steps that its context counts.
type budget struct {
	happenings int
	running    time.Duration
}

func fightTooLong(bound any, what string) error {
	return limit.Exceeded(bound, what+" in one fight").WithFix("see whether either side can win, or lower the setting round_limit")
}

func withStepBudget(ctx context.Context) context.Context {
	return limit.WithTotal(ctx, mostFightSteps, fightTooLong(mostFightSteps, "steps of work"))
}

// counting returns a call that is charged to the budget, and is refused once that is spent.
func (b *budget) counting(call gameCall) gameCall {
	return func(ctx context.Context) (runtime.Result, error) {
		switch {
		case b.happenings > mostFightTrace:
			return runtime.Result{}, fightTooLong(mostFightTrace, "things that happen")
		case b.running > mostFightTime:
			return runtime.Result{}, fightTooLong(mostFightTime, "of running time")
		}
		start := time.Now()
		result, err := call(ctx)
		b.running += min(time.Since(start), mostFightTime/3) // a pause with Ctrl-Z must not use it all up
		b.happenings += sizeOf(result.Trace)
		return result, err
	}
}
