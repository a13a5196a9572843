package session

import (
	"context"
	"errors"

	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime"
)

// A dialogue is the questions of one call on the game.
//
// The game asks from the middle of a call, and wants the answer at once. So a question that has no answer yet fails the
// call, which puts the game and its dice back as they were. When the answer comes, the call is made again: it rolls the
// same dice, meets the same questions, and this time gets further.
type dialogue struct {
	replies   []reply // to the call's questions, in order
	used      int     // how many of those this attempt has used
	pending   *Question
	rejection error // why the latest reply did not answer the pending question
}

// A reply is an answer as it was typed, or a reason for giving none. It is kept as text because a choice may be a unit
// that the call builds, and each attempt builds its own.
type reply struct {
	text string
	err  error
}

// errWaiting stops a step at a question. It never leaves the package.
var errWaiting = errors.New("waiting for an answer")

// Pending returns the question that is waiting for an answer, or nil.
func (s *Session) Pending() *Question {
	if s.step == nil {
		return nil
	}
	return s.step.dialogue.pending
}

func (s *Session) answer(ctx context.Context, input string) ([]Event, error) {
	if isUndo(input) {
		return s.step.abandon(ctx)
	}
	return s.step.resume(ctx, reply{text: input})
}

// Decline fails the step whose question is pending, for a reason such as that the player has left.
// The error is that reason, at the rule that asked.
func (s *Session) Decline(ctx context.Context, reason error) ([]Event, error) {
	if s.Pending() == nil {
		return nil, refusal("no question is waiting for an answer")
	}
	return s.step.resume(ctx, reply{err: reason})
}

func (st *Step) resume(ctx context.Context, next reply) ([]Event, error) {
	st.dialogue = dialogue{replies: append(st.dialogue.replies, next)}
	return st.run(ctx)
}

// abandon is :undo for a step that is waiting for an answer.
func (st *Step) abandon(ctx context.Context) ([]Event, error) {
	s := st.session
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

// A gameCall is one call that plays some of a game, such as [runtime.Game.Advance].
type gameCall func(context.Context) (runtime.Result, error)

// attempt makes a call on the game. It returns errWaiting if the call has met a question that has no answer yet.
func (st *Step) attempt(ctx context.Context, call gameCall) (runtime.Result, error) {
	result, err := call(ctx)
	st.warn(result.Warnings) // the game gives each only once, even if the call is made again
	if st.dialogue.pending == nil {
		st.dialogue = dialogue{}
		return result, err
	}
	if st.dialogue.rejection == nil {
		st.emit(*st.dialogue.pending)
	}
	return runtime.Result{}, errWaiting
}

// ask answers the game's questions. Those of the played sides and of the GM go to the user, and the rest to the rules.
func (s *Session) ask(q runtime.Question) (value.Value, error) {
	isUsers := s.Playing() && (q.Who == "" || s.hand.covers(q.Who, q.Side))
	if !isUsers || s.step == nil || offersNoChoice(q) {
		return q.Default, nil
	}
	return s.step.ask(q)
}

func (st *Step) ask(q runtime.Question) (value.Value, error) {
	d := &st.dialogue
	if d.used == len(d.replies) {
		st.narrate(st.narrator.SoFar(q.SoFar))
		if st.session.options.AnswersShown {
			st.narrator.Asked(q.Text)
		}
		d.pending = describe(q)
		return value.Value{}, errWaiting
	}

	next := d.replies[d.used]
	if next.err != nil {
		return value.Value{}, next.err
	}
	answer, ok := parseAnswer(q, next.text)
	if !ok {
		d.replies = d.replies[:d.used]
		d.pending = describe(q)
		d.rejection = diag.New(diag.Pos{}, diag.Range, "that does not answer “%s”", q.Text).
			WithFix("type %s, or nothing for the default", d.pending.Expected)
		return value.Value{}, errWaiting
	}
	d.used++
	return answer, nil
}
