package limit

import (
	"context"
	"math"
	"sync/atomic"
)

// stepsPerEvaluation is what starting an evaluation costs a total, so that endless empty evaluations use it up too.
const stepsPerEvaluation = 100

// A total is a budget of steps that several evaluations share.
type total struct {
	left  atomic.Int64
	fault error
}

type totalKey struct{}

// WithTotal returns a context under which all evaluations together may take about so many steps, besides each keeping
// to its own [Limits]. After that they fail with fault. Unlike a deadline, it takes no account of time spent waiting.
func WithTotal(ctx context.Context, steps int, fault error) context.Context {
	t := &total{fault: fault}
	t.left.Store(int64(steps))
	return context.WithValue(ctx, totalKey{}, t)
}

// Count runs do, and returns about how many steps the evaluations under its context take. A total outside it does not
// apply to them.
func Count(ctx context.Context, do func(context.Context)) (steps int64) {
	t := &total{}
	t.left.Store(math.MaxInt64)
	do(context.WithValue(ctx, totalKey{}, t))
	return math.MaxInt64 - t.left.Load()
}

// spend counts steps, and returns the fault once there have been too many. A nil total has no bound.
func (t *total) spend(steps int) error {
	if t != nil && t.left.Add(-int64(steps)) < 0 {
		return t.fault
	}
	return nil
}
