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

	dialogue   dialogue
	lastAnswer *answered // nil unless answers are undone one at a time
	narrator   present.Narrator
	budget     budget

	isAside       bool // it runs while another step waits for an answer
	isCalling     bool // the game is running one of its tasks
	listsAllMoves bool
	finishesFight bool // the rules play on even though nobody plays by hand
	narrated      bool // it has narrated some of a fight
	hasToldPart   bool // it has narrated something, if only what came before a question
	inRound       bool // the fight was in the middle of a round when the rules last played on
	isUndo        bool // it has changed the history, and so is no part of it
	versionKnown  bool // it has said for itself whether the game needs saving

	events    []Event
	streamErr error
}

func (s *Session) newStep(name string) *Step {
	return &Step{session: s, before: s.now(name), narrator: present.Narrator{Why: s.hand.why}}
}

// run carries the step on, until it is finished or has to wait for an answer.
func (st *Step) run(ctx context.Context) ([]Event, error) {
	err := st.runTasks(ctx)
	if err == nil {
		err = st.playOn(ctx)
	}
	if errors.Is(err, errWaiting) {
		if st.dialogue.rejection == nil && (st.session.changedSince(st.before) || len(st.dialogue.replies) > 0) {
			st.session.newVersion()
		}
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
		if s.Playing() {
			err = s.withoutRuleText(err)
		}
	case s.changedSince(st.before) || st.lastAnswer != nil:
		if st.narrated || !st.versionKnown {
			s.newVersion()
		}
		st.before.lastAnswer = st.lastAnswer
		s.history.add(st.before, s.state)
	}
	return st.takeEvents(), err
}

// beginAgain puts what the step has done so far in the history, so that a failure or an undo of the rest leaves it.
func (st *Step) beginAgain(name string) {
	s := st.session
	s.history.add(st.before, s.state)
	st.before = s.now(name)
	st.versionKnown = false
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
		st.hasToldPart = true
		st.emit(Narrated{lines})
	}
}
