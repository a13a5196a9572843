package session

import (
	"context"
	"errors"
	"fmt"

	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/runtime/present"
)

// A Step is one thing that the user asked for, and all the play that follows from it. It may last over several inputs,
// if it asks questions. A host gets one from [Session.Do], and must not keep it.
//
// Whatever may ask a question is queued as a task, and runs after the host's work has returned.
type Step struct {
	session *Session
	before  moment
	tasks   []task

	dialogue dialogue
	narrator present.Narrator
	budget   budget

	finishesFight bool // the rules play on even though nobody plays by hand
	narrated      bool // it has narrated some of a fight
	inRound       bool // the fight was in the middle of a round when the rules last played on
	isUndo        bool // it has changed the history, and so is no part of it
	versionKnown  bool // it has said for itself whether the game needs saving

	events    []Event
	streamErr error
}

// A task makes at most one call on the game that may ask a question, and changes nothing before that call returns.
// So a task that has met a question can be run again once there is an answer.
type task func(context.Context) error

func (s *Session) newStep(name string) *Step {
	return &Step{session: s, before: s.now(name), narrator: present.Narrator{Why: s.hand.why}}
}

func (st *Step) queue(tasks ...task) { st.tasks = append(st.tasks, tasks...) }

// runTasks empties the queue. A task that does not succeed stays at its head.
func (st *Step) runTasks(ctx context.Context) error {
	for len(st.tasks) > 0 {
		if err := st.tasks[0](ctx); err != nil {
			return err
		}
		st.tasks = st.tasks[1:]
	}
	return nil
}

// run carries the step on, until it is finished or has to wait for an answer.
func (st *Step) run(ctx context.Context) ([]Event, error) {
	err := st.runTasks(ctx)
	if err == nil {
		err = st.playOn(ctx)
	}
	if errors.Is(err, errWaiting) {
		return st.takeEvents(), st.dialogue.rejection
	}
	return st.finish(err)
}

// finish ends the step: it takes back one that has failed, and adds one that has changed the game to the history.
func (st *Step) finish(err error) ([]Event, error) {
	s := st.session
	s.step = nil
	switch {
	case st.isUndo:
	case err != nil:
		err = st.rollBack(err)
	case s.changedSince(st.before):
		if st.narrated || !st.versionKnown {
			s.newVersion()
		}
		s.history.add(st.before, s.state)
	}
	return st.takeEvents(), err
}

// rollBack takes back a step that has failed, and returns the error to report.
func (st *Step) rollBack(cause error) error {
	s := st.session
	returned := s.returnTo(st.before)
	if returned {
		if st.narrated {
			st.emit(RolledBack{})
		}
		return cause
	}
	s.history = history{truncated: true}
	s.newVersion()
	faults := diag.All(cause)
	if errors.Is(cause, context.Canceled) || faults[0].Code == diag.Canceled {
		return tooLongToUndo()
	}
	return append(faults, tooLongToUndo())
}

func tooLongToUndo() *diag.Diagnostic {
	return diag.New(diag.Pos{}, diag.Limit, "that was too long to take back, so the game stands where it stopped")
}

func (st *Step) emit(event Event) {
	stream := st.session.options.Stream
	if stream == nil {
		st.events = append(st.events, event)
		return
	}
	if err := stream(event); err != nil {
		st.streamErr = err
	}
}

func (st *Step) takeEvents() []Event {
	events := st.events
	st.events = nil
	return events
}

func (st *Step) notify(format string, args ...any) { st.emit(Notice{fmt.Sprintf(format, args...)}) }

func (st *Step) warn(warnings diag.List) {
	if len(warnings) > 0 {
		st.emit(Warnings{warnings})
	}
}

func (st *Step) narrate(lines present.Narration) {
	if len(lines) > 0 {
		st.emit(Narrated{lines})
	}
}
