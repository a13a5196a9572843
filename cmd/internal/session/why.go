package session

import (
	"context"

	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/runtime"
)

// mostExplained bounds the happenings of one stretch of a fight that :why can show.
const mostExplained = 100_000

// An explanation is what :why shows: the last result, or the last stretch of a fight.
type explanation struct {
	result    runtime.Result
	size      int  // its happenings, and the items of its value
	truncated bool // its start has been dropped

	refusal *diag.Diagnostic // in place of a result
}

func explanationOf(result runtime.Result) explanation {
	items, _ := result.Value.Extent()
	return explanation{result: result, size: items + sizeOf(result.Trace)}
}

func sizeOf(trace runtime.Trace) (happenings int) {
	for range trace.All {
		happenings++
	}
	return happenings
}

// add appends the next part of a fight. It drops earlier parts as it needs the room.
func (e *explanation) add(next runtime.Trace) {
	e.size += sizeOf(next)
	kept := e.result.Trace
	for e.size > mostExplained && len(kept) > 0 {
		e.size -= sizeOf(kept[:1])
		kept[0] = nil // or the array would keep it alive
		kept = kept[1:]
		e.truncated = true
	}
	e.result.Trace = append(kept, next...)
}

// withoutRuleText returns just the words of a refusal, which is all that a player needs, and keeps its rule for :why.
func (s *Session) withoutRuleText(err error) error {
	faults := diag.All(err)
	if len(faults) != 1 || faults[0].Code != diag.Refused || !faults[0].Pos.Known() {
		return err
	}
	s.last = explanation{refusal: faults[0]}
	return &diag.Diagnostic{Code: diag.Refused, Message: faults[0].Message, Fix: faults[0].Fix}
}

func explain(_ context.Context, st *Step, _ string) error {
	last := st.session.last
	if st.isAside && len(st.session.step.dialogue.soFar) > 0 {
		last = explanationOf(runtime.Result{Trace: st.session.step.dialogue.soFar})
	}
	switch {
	case last.refusal != nil:
		st.emit(Refused{last.refusal})
	case !last.result.HasValue && len(last.result.Trace) == 0:
		st.notify("There is no result to explain yet.")
	default:
		st.emit(Explained{last.result})
	}
	if last.truncated {
		st.notify("That is only the end of it: the rest was too long to keep.")
	}
	return nil
}
