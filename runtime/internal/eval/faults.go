package eval

import (
	"context"
	"errors"
	"slices"

	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/runtime/internal/model"
	"github.com/cowl-lang/cowl/runtime/internal/odds"
	"github.com/cowl-lang/cowl/runtime/internal/trace"
)

// An abort unwinds the running code as a panic, which keeps error checks out of every closure. It is the only panic
// that the engine raises on purpose, and only this file recovers it.
type abort struct {
	fault *diag.Diagnostic // nil if the odds are only giving up on one path
}

// Fail abandons the evaluation. An error with no place of its own is put at pos.
func (t *Thread) Fail(pos diag.Pos, err error) {
	if errors.Is(err, odds.ErrGivenUp) {
		panic(abort{})
	}
	fault := diag.From(err, pos)
	if fault.Code == diag.Refused && t.TriesEveryWay() && t.Explorer.Catchers == 0 {
		panic(abort{})
	}
	if t.Blame != nil {
		t.Blame(fault)
	}
	panic(abort{fault})
}

// GiveUp is Fail for a fault that the caller's own Try will catch, and nobody will read.
func (t *Thread) GiveUp(fault *diag.Diagnostic) { panic(abort{fault}) }

// TriesEveryWay reports whether the running code is a rehearsal's exploration, and not a question or a look-ahead
// inside it. A path that is refused is then dropped.
func (t *Thread) TriesEveryWay() bool {
	return t.EveryWay != nil && t.Explorer == t.EveryWay && t.Compiler.IsForOdds()
}

// Failf is Fail with a new fault.
func (t *Thread) Failf(pos diag.Pos, code diag.Code, format string, args ...any) {
	t.Fail(pos, diag.New(pos, code, format, args...))
}

// Check abandons the evaluation if err is not nil.
func (t *Thread) Check(err error) { t.CheckAt(diag.Pos{}, err) }

// CheckAt is Check for an error that belongs at pos.
func (t *Thread) CheckAt(pos diag.Pos, err error) {
	if err != nil {
		t.Fail(pos, err)
	}
}

// Spend counts steps of work against the evaluation.
func (t *Thread) Spend(steps int, pos diag.Pos) {
	if err := t.Meter.Spend(steps); err != nil {
		t.Fail(pos, err)
	}
}

// Allow fails if the running code may not have these effects. Most such faults are found at load; this catches those
// that come through Lua or hooks.
func (t *Thread) Allow(effects model.Effects, pos diag.Pos) {
	if t.Forbidden&effects != 0 {
		t.forbid(effects, pos)
	}
}

// OnlyRolling is Try for code that may roll but not change the game.
func (t *Thread) OnlyRolling(do func()) *diag.Diagnostic {
	mode := t.Mode
	t.Forbidden |= model.Changes
	fault := t.Try(do)
	t.Mode = mode
	return fault
}

// NotOnlyARoll returns the error for code that would do more than OnlyRolling allows.
func NotOnlyARoll(pos diag.Pos) *diag.Diagnostic {
	return diag.New(pos, diag.Impure, "this could change the game, and only a roll is allowed here")
}

func (t *Thread) forbid(effects model.Effects, pos diag.Pos) {
	if t.Forbidden == model.Changes {
		t.Fail(pos, NotOnlyARoll(pos))
	}
	t.Fail(pos, model.Impurity(pos, "a stat, a when or a modifier", t.Forbidden&effects))
}

// Catch runs do, and returns the error that abandoned it, with which the caller must fail in turn. It puts nothing back.
// It carries a fault through foreign code, which a panic must not cross.
func (t *Thread) Catch(do func()) error {
	switch stopped := catch(do); {
	case stopped == nil:
		return nil
	case stopped.fault == nil:
		return odds.ErrGivenUp
	default:
		return stopped.fault
	}
}

func catch(do func()) (stopped *abort) {
	defer func() {
		switch caught := recover().(type) {
		case nil:
		case abort:
			stopped = new(caught)
		default:
			panic(caught)
		}
	}()
	do()
	return nil
}

// attempt runs do. If that is abandoned, it leaves the thread fit to go on from here.
func (t *Thread) attempt(do func()) *abort {
	mode, heights, scope := t.Mode, t.heights(), t.Cache.Scope
	stopped := catch(do)
	if stopped != nil {
		t.Mode = mode
		t.cutTo(heights)
		t.Cache.Unwind(scope)
	}
	return stopped
}

// Try runs do. If that fails, the game and its trace are put back as they were.
func (t *Thread) Try(do func()) *diag.Diagnostic {
	mark := t.Mark()
	var told trace.Mark
	if t.Trace != nil {
		told = t.Trace.Mark()
	}
	stopped := t.attempt(do)
	if stopped == nil {
		return nil
	}
	if stopped.fault == nil {
		panic(*stopped)
	}
	t.Rollback(mark)
	if t.Trace != nil {
		t.Trace.Rollback(told)
	}
	if stopped.fault.Code != diag.Refused {
		t.Cache.Volatile() // it may have come from the mode or from a limit
	}
	return stopped.fault
}

// Refusal runs do, and returns the fault if a require or a spend refused it. Any other fault goes on up.
func (t *Thread) Refusal(do func()) *diag.Diagnostic {
	if explorer := t.Explorer; explorer != nil {
		explorer.Catchers++
		defer func() { explorer.Catchers-- }()
	}
	fault := t.Try(do)
	if fault != nil && fault.Code != diag.Refused {
		panic(abort{fault})
	}
	return fault
}

// FollowPath runs one path for the odds, and reports whether it came to its end. The fault is nil if it was given up.
func (t *Thread) FollowPath(do func()) (isFinished bool, fault *diag.Diagnostic) {
	stopped := t.attempt(do)
	if stopped == nil {
		return true, nil
	}
	return false, stopped.fault
}

// Evaluate is Try for a whole evaluation: it has a fresh budget, and a failure puts the dice back too.
func (t *Thread) Evaluate(ctx context.Context, do func()) error {
	t.Meter.Start(ctx)
	t.Where, t.startMark = diag.Pos{}, t.Mark()
	dice := t.Chance.State
	fault := t.Try(func() {
		if ctx.Err() != nil {
			t.Check(t.Meter.Interrupted())
		}
		do()
	})
	if fault == nil {
		return nil
	}
	t.Chance.State = dice
	if !fault.Pos.Known() {
		fault.Pos = t.Where
	} else if t.Where.Known() && fault.Pos.FileLine() != t.Where.FileLine() {
		fault.WithNote(t.Where, "while running this")
	}
	return fault
}

// Warnings are what running has found suspect. An undo leaves them, so one that is met in odds or a trial is still told.
type Warnings struct {
	raised diag.List
	told   int // how many of those have been handed out
}

// Warn raises a warning, unless it has been raised already or is about a built-in ruleset, which nobody could mend.
func (t *Thread) Warn(warning *diag.Diagnostic) {
	t.Cache.Volatile() // a later evaluation must raise it again
	isSame := func(old *diag.Diagnostic) bool {
		return old.Pos == warning.Pos && (old.Pos.Known() || old.Message == warning.Message)
	}
	if !slices.ContainsFunc(t.Warnings.raised, isSame) && !t.Rules.Program.IsBuiltInText(warning.Pos) {
		warning.Warning = true
		t.Warnings.raised = append(t.Warnings.raised, warning)
	}
}

// New returns the warnings that have been raised since it was last called.
func (w *Warnings) New() diag.List {
	fresh := append(diag.List(nil), w.raised[w.told:]...)
	w.told = len(w.raised)
	return fresh
}

// Forget lets every warning be raised again.
func (w *Warnings) Forget() { *w = Warnings{} }
