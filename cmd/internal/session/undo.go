package session

import (
	"context"
	"slices"
	"strconv"
	"strings"
)

// An answered is a step as it stood when one of its questions was about to be answered. With real dice a step has many
// answers, and a slip in one should not cost the rest, so :undo takes them back one at a time.
type answered struct {
	step Step
	at   moment // named after the answer
	real Real
}

func (s *Session) undoesAnswers() bool { return s.options.UndoesAnswers || s.real != (Real{}) }

// noteAnswer keeps what it takes to come back to the pending question.
func (st *Step) noteAnswer(input string) {
	s := st.session
	if !s.undoesAnswers() {
		return
	}
	before := &answered{step: *st, at: s.now(answerName(st.dialogue.pending, input)), real: s.real}
	before.at.last = explanation{}
	before.step.tasks = slices.Clone(st.tasks)
	before.step.dialogue = dialogue{replies: st.dialogue.replies}
	st.lastAnswer = before
}

func answerName(question *Question, input string) string {
	if input = strings.TrimSpace(input); input == "" || question.Secret {
		return "the last answer"
	}
	if place, err := strconv.Atoi(input); err == nil && question.Numbered && place >= 1 && place <= len(question.Choices) {
		return question.Choices[place-1]
	}
	return input
}

// reopen makes the step the one that an answer was given in, about to ask that question again.
// It returns false, and changes nothing, if the game's history does not reach that far.
func (st *Step) reopen(answer *answered) bool {
	s := st.session
	if answer == nil || !s.returnTo(answer.at) {
		return false
	}
	*st = answer.step
	st.narrated = false // so that :why starts afresh
	s.real = answer.real
	st.notify("Took back: %s", answer.at.step)
	return true
}

// undoesWholeStep reads the argument of :undo.
func undoesWholeStep(argument string) (bool, error) {
	argument = strings.TrimSpace(argument)
	if argument != "" && !strings.EqualFold(argument, "step") {
		return false, usagef("undo takes no arguments but step, and was given %q", argument)
	}
	return argument != "", nil
}

func undo(_ context.Context, st *Step, argument string) error {
	s := st.session
	isWhole, err := undoesWholeStep(argument)
	moments := s.history.moments
	switch {
	case err != nil:
		return err
	case s.hand.offered != nil && s.hand.offered.isNarrowed():
		st.forgetMenu()
		return nil
	case len(moments) == 0 && !s.history.truncated:
		return refusal("there is nothing to undo")
	}
	if len(moments) > 0 {
		newest := moments[len(moments)-1]
		if st.goBackInto(newest, isWhole) {
			s.history.moments = slices.Delete(moments, len(moments)-1, len(moments))
			return nil
		}
	}
	s.history = history{truncated: true}
	return refusal("undo goes back no further: older steps have been forgotten, to save memory")
}

// goBackInto takes back the last answer of the step that followed a moment, or else all of that step.
func (st *Step) goBackInto(m moment, isWhole bool) (reached bool) {
	if !isWhole && st.reopen(m.lastAnswer) {
		return true
	}
	reached = st.session.returnTo(m)
	if reached {
		st.tookBack(m)
	}
	return reached
}

// tookBack makes the step the undoing of the one that followed a moment.
func (st *Step) tookBack(m moment) {
	st.isUndo = true
	st.notify("Took back: %s", m.step)
	st.forgetMenu()
}

// undoWhileWaiting is :undo for a step that is waiting for an answer.
func (st *Step) undoWhileWaiting(ctx context.Context, argument string) ([]Event, error) {
	s := st.session
	isWhole, err := undoesWholeStep(argument)
	if err != nil {
		return nil, err
	}
	if !isWhole && (st.reopen(st.lastAnswer) || st.dropSavedReply()) {
		return st.run(ctx)
	}
	returned := s.returnTo(st.before)
	if !returned {
		return nil, refusal("undo cannot go back that far").WithFix("answer the question, since this step is too long to take back")
	}
	s.step = nil
	return s.Do(ctx, "", func(undo *Step) error {
		undo.tookBack(st.before)
		return nil
	})
}

// dropSavedReply takes back an answer that came with a saved game, and reports whether there was one.
func (st *Step) dropSavedReply() bool {
	replies := st.dialogue.replies
	if !st.session.undoesAnswers() || len(replies) == 0 {
		return false
	}
	st.dialogue = dialogue{replies: replies[:len(replies)-1]}
	st.notify("Took back: the last answer")
	return true
}
