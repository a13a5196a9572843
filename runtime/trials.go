package runtime

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/runtime/internal/chance"
	"github.com/cowl-lang/cowl/runtime/internal/save"
)

// Trials say how a simulation is run. One seed gives one result, on any number of workers.
type Trials struct {
	Count   int
	Seed    uint64
	Workers int // 0 is one for each core
	// Progress, if it is set, is told now and then how many trials are done, by one goroutine at a time.
	Progress func(done int)
	// Search has some sides of a simulated fight look for better tactics first. Trials of code ignore it.
	Search SearchOptions
}

// firstSeed returns the seed of the first trial; the others count up from it. It is scattered, so that runs with
// neighbouring seeds share no trials, but kept short enough to type.
func (t Trials) firstSeed() uint64 {
	const bound = 1e12
	return rand.NewPCG(t.Seed, t.Seed).Uint64() % bound
}

// A TrialError is a fault in one trial. A game with this seed meets it again.
type TrialError struct {
	Seed uint64
	Err  error
}

// Error names the seed.
func (e *TrialError) Error() string {
	return fmt.Sprintf("in the trial with seed %d: %s", e.Seed, e.Err)
}

// Unwrap returns the fault.
func (e *TrialError) Unwrap() error { return e.Err }

// trialsPerBatch is how many a worker takes at once: enough to make the taking cheap, few enough to share the end fairly.
const trialsPerBatch = 64

// A trialRun hands out trials in order, so that the first one to fail is the same however many workers there are.
type trialRun struct {
	Trials
	next atomic.Int64
	stop atomic.Bool

	mutex  sync.Mutex
	done   int
	failed *TrialError
}

// runTrials gives each worker a copy of the game, and has it run the trial that prepare returns, again and again from the
// same state. Only one prepares at a time. Stopping it through ctx is no error: the trials that were finished stand.
func (g *Game) runTrials(ctx context.Context, trials Trials, prepare func(worker *Game) (trial func(number int))) error {
	if trials.Count < 1 {
		return diag.New(diag.Pos{}, diag.Range, "a simulation needs at least 1 trial, not %d", trials.Count)
	}
	snapshot, err := g.snapshot(ctx)
	if err != nil {
		return err
	}
	workers := min(workersFor(trials.Workers), 1+(trials.Count-1)/trialsPerBatch)
	run := &trialRun{Trials: trials}
	var group sync.WaitGroup
	errs := make([]error, workers)
	for i := range workers {
		// Each makes its own game, so that what two of them write all the time never shares a line of the processor's cache.
		group.Go(func() {
			defer contain(&errs[i])
			worker, err := g.newWorker(ctx, snapshot)
			if err != nil {
				errs[i] = err
				run.stop.Store(true)
				return
			}
			worker.followInTrials(g.plan)
			run.work(ctx, worker, run.prepareAlone(worker, prepare))
			run.passOnWarnings(worker, g)
		})
	}
	group.Wait()
	if run.failed != nil {
		return run.failed
	}
	if ctx.Err() != nil && run.next.Load() > 0 {
		return nil // a worker that was stopped before it started takes nothing from the others
	}
	return cmp.Or(errs...)
}

// workersFor returns how many workers to have when so many are asked for.
func workersFor(asked int) int {
	const mostPerCore = 16
	cores := runtime.GOMAXPROCS(0)
	return min(cmp.Or(max(asked, 0), cores), mostPerCore*cores)
}

// newWorker returns a game with g's rules and the state in a snapshot, which plays by itself.
func (g *Game) newWorker(ctx context.Context, snapshot *save.Snapshot) (*Game, error) {
	worker := &Game{tuning: g.tuning}
	if _, err := worker.enter(ctx, g.rules, snapshot, &chance.Source{}); err != nil {
		return nil, err
	}
	worker.loop.Ending = nil
	return worker, nil
}

func (r *trialRun) passOnWarnings(worker, to *Game) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	for _, warning := range worker.loop.Warnings.New() {
		to.loop.Warn(warning)
	}
}

// trialWarnings returns the warnings of some trials, in an order that does not depend on which worker met them first.
func (g *Game) trialWarnings(others ...diag.List) diag.List {
	warnings := append(slices.Concat(others...), g.loop.Warnings.New()...)
	slices.SortStableFunc(warnings, func(a, b *diag.Diagnostic) int { return cmp.Compare(a.Message, b.Message) })
	return warnings.Sorted()
}

func (r *trialRun) prepareAlone(worker *Game, prepare func(*Game) func(int)) func(int) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	return prepare(worker)
}

func (r *trialRun) work(ctx context.Context, worker *Game, trial func(int)) {
	first, number := r.firstSeed(), 0
	one := func() { trial(number) }
	for !r.stop.Load() && ctx.Err() == nil {
		end := int(r.next.Add(trialsPerBatch))
		start := end - trialsPerBatch
		end = min(end, r.Count)
		if start >= end {
			return
		}
		for number = start; number < end; number++ {
			worker.ClearScript()
			worker.Seed(first + uint64(number))
			if err := worker.evaluate(ctx, one); err != nil {
				r.fail(&TrialError{first + uint64(number), err})
				return
			}
			worker.loop.Units.Rewind()
		}
		r.report(end - start)
	}
}

func (r *trialRun) fail(failure *TrialError) {
	r.stop.Store(true)
	if fault, ok := errors.AsType[*diag.Diagnostic](failure); ok && fault.Code == diag.Canceled {
		return
	}
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if r.failed == nil || failure.Seed < r.failed.Seed {
		r.failed = failure
	}
}

func (r *trialRun) report(finished int) {
	if r.Progress != nil {
		r.mutex.Lock()
		defer r.mutex.Unlock()
		r.done += finished
		r.Progress(r.done)
	}
}
