package session

import (
	"context"
	"errors"
	"slices"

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
	replies []reply // to the call's questions, in order
	used    int     // how many of those this attempt has used

	// What those have settled for later questions. The session takes it over once the call is finished.
	standing []StandingAnswer
	real     Real

	cardsAhead []string // typed with an earlier card, for the draws that follow it

	pending   *Question
	soFar     runtime.Trace   // up to the pending question
	status    *runtime.Status // at that question
	rejection error           // why the latest reply did not answer it
}

// A reply is an answer as it was typed, or a reason for giving none. It is kept as text because a choice may be a unit
// that the call builds, and each attempt builds its own.
type reply struct {
	text string
	err  error
}

// A query is what the game wants from the user: a choice, or a real roll.
type query struct {
	question Question
	soFar    runtime.Trace
	status   func() *runtime.Status

	topic string // what an answer stands for if the user says that it does; "" if it cannot
	// read checks an answer, and returns words that would mean the same if the choices came in another order.
	read func(typed string) (lasting string, err error)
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

// IsAnswer reports whether an input is for the pending question to take. Any other is a command, for [Session.Aside].
func (s *Session) IsAnswer(input string) bool {
	name, _, isCommand := SplitCommand(input)
	_, isSwitch := s.real.switchedOff(input)
	return !isCommand || isSwitch || value.Fold(name) == "undo"
}

func (s *Session) answer(ctx context.Context, input string) ([]Event, error) {
	name, rest, isCommand := SplitCommand(input)
	switch {
	case !s.IsAnswer(input):
		return s.Aside(func(aside *Step) error { return aside.Enter(ctx, input) })
	case isCommand && value.Fold(name) == "undo":
		return s.step.undoWhileWaiting(ctx, rest)
	}
	st := s.step
	earlier := st.lastAnswer
	st.noteAnswer(input)
	events, err := st.resume(ctx, reply{text: input})
	if st.dialogue.rejection != nil {
		st.lastAnswer = earlier
	}
	return events, err
}

// Aside does some work while a question is pending, such as showing the status or saving. It must not change the game.
func (s *Session) Aside(work func(*Step) error) ([]Event, error) {
	aside := s.newStep("")
	aside.isAside = true
	err := work(aside)
	return aside.takeEvents(), err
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
	st.dialogue = dialogue{replies: append(slices.Clip(st.dialogue.replies), next)}
	return st.run(ctx)
}

// A gameCall is one call that plays some of a game, such as [runtime.Game.Advance].
type gameCall func(context.Context) (runtime.Result, error)

// attempt makes a call on the game. It returns errWaiting if the call has met a question that has no answer yet.
func (st *Step) attempt(ctx context.Context, call gameCall) (runtime.Result, error) {
	s, d := st.session, &st.dialogue
	*d = dialogue{replies: d.replies, standing: s.hand.standing, real: s.real}
	if s.real != (Real{}) {
		s.game.AskForRolls(st.roll)
		defer s.game.AskForRolls(nil)
	}
	st.isCalling = true
	result, err := call(ctx)
	st.isCalling = false
	st.warn(result.Warnings) // the game gives each only once, even if the call is made again
	if d.pending == nil {
		s.hand.standing, s.real = d.standing, d.real
		*d = dialogue{}
		return result, err
	}
	if d.rejection == nil {
		st.emit(*d.pending)
	}
	return runtime.Result{}, errWaiting
}

// ask answers the game's questions. Those of the played sides and of the GM go to the user, and the rest to the rules.
// With real dice, so do all those of typed code outside a fight.
func (s *Session) ask(q runtime.Question) (value.Value, error) {
	st := s.step
	if st == nil || !st.isCalling || offersNoChoice(q) {
		return q.Default, nil
	}
	isPlayed := s.Playing() && (q.Who == "" || s.hand.covers(q.Who, q.Side))
	isAtTable := s.real.Dice && !s.Playing() && st.tasks[0].Kind == runCode && q.Side == ""
	if !isPlayed && !isAtTable {
		return q.Default, nil
	}
	typed, err := st.obtain(queryOf(q))
	if err != nil {
		return value.Value{}, err
	}
	answer, _ := parseAnswer(q, typed)
	return answer, nil
}

func queryOf(q runtime.Question) query {
	asked := query{question: *describe(q), soFar: q.SoFar, status: q.Status}
	if !takesAnyText(q) {
		asked.topic = q.Topic
	}
	asked.read = func(typed string) (string, error) {
		answer, ok := parseAnswer(q, typed)
		if !ok {
			return "", diag.New(diag.Pos{}, diag.Range, "that does not answer “%s”", q.Text).
				WithFix("type %s, or nothing for the default", asked.question.Expected)
		}
		return answerText(q, answer), nil
	}
	return asked
}

// obtain returns a good answer: one that stands, or else the next reply. If there is none, it makes the query pending.
func (st *Step) obtain(q query) (typed string, err error) {
	d := &st.dialogue
	if card, found := d.nextCardAhead(q); found {
		return card, nil
	}
	if answer, found := standingAnswer(d.standing, q); found {
		return answer, nil
	}
	for ; d.used < len(d.replies); d.used++ {
		next := d.replies[d.used]
		if next.err != nil {
			return "", next.err
		}
		switched, isSwitch := d.real.switchedOff(next.text)
		if !isSwitch {
			return st.accept(q, next.text)
		}
		d.real = switched
		if q.question.IsRoll() && !d.real.covers(q.question) {
			d.used++
			return "", nil
		}
	}
	switch {
	case len(q.soFar) == 0:
	case q.question.IsRoll():
		st.narrate(st.narrator.BeforeRoll(q.soFar))
	default:
		st.narrate(st.narrator.SoFar(q.soFar))
	}
	if st.session.options.AnswersShown {
		st.narrator.Asked(q.question.Text)
	}
	return "", d.await(q)
}

// accept uses the next reply, unless it does not answer the query.
func (st *Step) accept(q query, text string) (typed string, err error) {
	d := &st.dialogue
	typed, isToStand := cutStandingMark(text, q)
	lasting, err := q.read(typed)
	if err != nil {
		d.replies = d.replies[:d.used]
		d.rejection = err
		return "", d.await(q)
	}
	d.used++
	switch {
	case isToStand && typed == "":
		d.stand(q, q.topic, "")
	case isToStand:
		d.stand(q, q.topic, lasting)
	case q.question.Stands:
		d.stand(q, q.question.Text, lasting)
	}
	return typed, nil
}

func (d *dialogue) await(q query) error {
	d.pending, d.soFar, d.status = &q.question, q.soFar, q.status()
	return errWaiting
}
