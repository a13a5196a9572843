// Package bug turns a panic that Cowl did not mean into an error that a user can report.
package bug

import (
	"fmt"
	"path"
	"runtime"

	"github.com/cowl-lang/cowl/lang/diag"
)

// Report returns the error for a recovered panic, with its value as the cause and its stack as notes.
// Call it from the deferred function that recovered, while the stack is still there.
func Report(caught any, pos diag.Pos) *diag.Diagnostic {
	if known, ok := caught.(*diag.Diagnostic); ok && known.Code == diag.Internal {
		return known // it was carried here from another goroutine
	}
	cause, isError := caught.(error)
	if !isError {
		cause = fmt.Errorf("%v", caught)
	}
	report := diag.From(cause, pos)
	report.Code = diag.Internal
	report.Message = "Cowl itself went wrong here; the fault is not in your rules"
	report.WithFix("please report it, with the rules, the command and the notes below")
	report.WithNote(diag.Pos{}, "the cause: %v", cause)
	for _, call := range stack() {
		report.WithNote(diag.Pos{}, "in %s", call)
	}
	return report
}

func stack() []string {
	const skipped, mostCalls = 3, 40 // those skipped are Callers, stack and Report
	counters := make([]uintptr, mostCalls)
	frames := runtime.CallersFrames(counters[:runtime.Callers(skipped, counters)])
	var calls []string
	for hasMore := true; hasMore; {
		var frame runtime.Frame
		frame, hasMore = frames.Next()
		calls = append(calls, fmt.Sprintf("%s, at %s:%d", path.Base(frame.Function), path.Base(frame.File), frame.Line))
	}
	return calls
}
