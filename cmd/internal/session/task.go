package session

import (
	"context"
	"fmt"
)

// A task makes at most one call on the game that may ask a question, and changes nothing before that call returns.
// So a task that has met a question can be run again once there is an answer.
//
// It is plain data, so that a step that is waiting can be saved. That is a stored format.
type task struct {
	Kind taskKind `json:"kind"`
	Text string   `json:"text,omitempty"`

	Move      int  `json:"move,omitempty"` // its place among the turn's moves
	KeepsTurn bool `json:"keeps_turn,omitempty"`
}

type taskKind string

// The kinds of task. A comment says what Text is.
const (
	runCode        taskKind = "code"  // the code
	beginFight     taskKind = "begin" // the scene
	introduceFight taskKind = "introduce"
	showOpened     taskKind = "opened"
	resumeSaved    taskKind = "resume"
	advanceFight   taskKind = "advance" // the unit whose turn that plays, if any
	startTurn      taskKind = "start turn"
	makeMove       taskKind = "move"
	autoPlay       taskKind = "auto"
	endTurn        taskKind = "end turn"
	endFight       taskKind = "end fight"
	endSession     taskKind = "end session"
)

func (st *Step) queue(tasks ...task) { st.tasks = append(st.tasks, tasks...) }

// runTasks empties the queue. A task that does not succeed stays at its head.
func (st *Step) runTasks(ctx context.Context) error {
	for len(st.tasks) > 0 {
		if err := st.runTask(ctx, st.tasks[0]); err != nil {
			return err
		}
		st.tasks = st.tasks[1:]
	}
	return nil
}

func (st *Step) runTask(ctx context.Context, t task) error {
	game := st.session.game
	switch t.Kind {
	case runCode:
		return st.evaluate(ctx, t.Text)
	case beginFight:
		return st.beginFight(ctx, t.Text)
	case introduceFight:
		return st.introduceFight(ctx)
	case showOpened:
		return st.showOpenedFight(ctx)
	case resumeSaved:
		st.beginAgain("the step that the game was saved in")
		return nil
	case advanceFight:
		return st.narrating(ctx, st.budget.counting(game.Advance), t.Text)
	case startTurn:
		return st.narrating(ctx, st.budget.counting(game.StartTurn), "")
	case makeMove:
		return st.makeMove(ctx, t.Move, t.KeepsTurn)
	case autoPlay:
		return st.narrating(ctx, game.AutoPlay, "")
	case endTurn:
		return st.narrating(ctx, game.Advance, "")
	case endFight:
		return st.endFight(ctx)
	case endSession:
		return st.endSession(ctx)
	}
	return refusal(fmt.Sprintf("this saved game stopped in the middle of %q, which this Cowl does not know", t.Kind))
}
