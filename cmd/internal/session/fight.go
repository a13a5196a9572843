package session

import (
	"context"
	"fmt"
	"strings"

	"github.com/cowl-lang/cowl/runtime"
)

// A Fight says which fight to run, and how.
type Fight struct {
	// Scene is a scene's name, or sides like "A, B vs C". It is "" for the fight under way.
	Scene string
	// Played are the sides or units to play by hand, or "all". With none, the rules play the fight to its end.
	Played []string
	// Why narrates the whole trace of each move, in place of its story.
	Why bool
}

// Fight makes the step start a fight, or take up the one under way.
func (st *Step) Fight(ctx context.Context, fight Fight) error {
	s := st.session
	current, err := s.fightUnderWay(ctx)
	switch {
	case err != nil:
		return err
	case fight.Scene == "" && current == nil:
		return usagef(`name a scene, or two sides like "A, B vs C"%s`, SceneHint(s.game.Rules()))
	case fight.Scene != "" && current != nil:
		return refusal("a fight is already under way").WithFix(":fight lets the rules finish it, and :reset starts afresh")
	}

	s.hand = hand{sides: fight.Played, why: fight.Why, standing: s.hand.standing}
	st.narrator.Why = fight.Why
	st.finishesFight = len(fight.Played) == 0
	if current != nil {
		return s.hand.check(current)
	}
	s.hand.standing = nil
	st.queue(task{Kind: beginFight, Text: Unquoted(fight.Scene)}, task{Kind: introduceFight})
	return nil
}

func (st *Step) beginFight(ctx context.Context, scene string) error {
	begin := func(ctx context.Context) (runtime.Result, error) { return st.session.game.Begin(ctx, scene) }
	return st.narrating(ctx, begin, "")
}

func leaveToRules(ctx context.Context, st *Step, scene string) error {
	return st.Fight(ctx, Fight{Scene: scene})
}

// fightUnderWay returns how the fight stands, or nil if there is none or it is over.
func (s *Session) fightUnderWay(ctx context.Context) (*runtime.Status, error) {
	status, err := s.game.Status(ctx)
	if status == nil || status.Over {
		return nil, err
	}
	return status, err
}

// SceneHint returns a clause to end a message with, which names some of the scenes, or "" if there are none.
func SceneHint(rules *runtime.Ruleset) string {
	const mostNamed = 8
	scenes, _ := rules.List("scene") // all rules have this noun
	if len(scenes) == 0 {
		return ""
	}
	var names []string
	for _, scene := range scenes[:min(len(scenes), mostNamed)] {
		names = append(names, scene.Name)
	}
	hint := "; the scenes are " + strings.Join(names, ", ")
	if len(scenes) > mostNamed {
		hint += fmt.Sprintf(" and %d more", len(scenes)-mostNamed)
	}
	return hint
}

// introduceFight is the task that follows the start of a fight.
func (st *Step) introduceFight(ctx context.Context) error {
	s := st.session
	status, err := s.game.Status(ctx)
	if status == nil {
		return err
	}
	if err := s.hand.check(status); err != nil {
		return err
	}
	if !status.Over {
		st.emit(Standings{status})
	} else if !s.options.OneOff {
		st.notify("This fight is decided before it starts. Damage lasts in a game; :reset makes everyone fresh.")
	}
	return nil
}

// narrating makes one call on the game, narrates it, and keeps it for :why.
// unit is whose turn the call plays, if that should be mentioned even when nothing happens in it.
func (st *Step) narrating(ctx context.Context, call gameCall, unit string) error {
	result, err := st.attempt(ctx, call)
	if err != nil {
		return err
	}
	st.narrate(st.narrator.Turn(unit, result.Trace))

	s := st.session
	if !st.narrated {
		s.last = explanation{}
		st.narrated = true
	}
	if !s.options.OneOff {
		s.last.add(result.Trace)
	}
	return nil
}

// playOn lets the rules play until the fight is over or has come to a turn that is played by hand, and offers that turn's moves.
func (st *Step) playOn(ctx context.Context) error {
	s := st.session
	if !s.Playing() && !st.finishesFight {
		return nil
	}
	status, err := st.advance(withStepBudget(ctx))
	switch {
	case err != nil:
		return err
	case status == nil:
		s.hand = hand{}
		return nil
	case status.Over:
		st.closeFight(status)
		return nil
	}
	return st.offerMoves(ctx, status)
}

func (st *Step) closeFight(status *runtime.Status) {
	st.session.hand = hand{}
	st.emit(FightOver{Status: status, Ending: st.narrator.Ending(status)})
}

// advance plays turns until one is the user's or the fight is over. It returns how the fight stands, or nil if there is none.
func (st *Step) advance(ctx context.Context) (*runtime.Status, error) {
	s := st.session
	for {
		status, err := s.game.Status(ctx)
		if err != nil || status == nil || status.Over {
			return status, err
		}
		betweenRounds := len(status.Order) == 0
		if st.inRound && betweenRounds {
			st.emit(Standings{status})
		}
		st.inRound = !betweenRounds

		switch {
		case s.hand.plays(status, status.Turn):
			return status, nil
		case st.streamErr != nil:
			return nil, st.streamErr
		case ctx.Err() != nil: // one turn may be too short to notice
			return nil, ctx.Err()
		case status.Turn != "": // it was begun by hand, and has been left to the rules
			st.queueAutoPlay()
		case s.hand.plays(status, status.Next):
			st.queue(task{Kind: startTurn})
		case unitIn(status, status.Next).Bystander: // nobody needs to be told that it does nothing
			st.queue(task{Kind: advanceFight})
		default:
			st.queue(task{Kind: advanceFight, Text: status.Next})
		}
		if err := st.runTasks(ctx); err != nil {
			return nil, err
		}
	}
}

// Status is [runtime.Game.Status], but while a question is pending it gives how the fight stands at that question.
func (s *Session) Status(ctx context.Context) (*runtime.Status, error) {
	if s.Pending() != nil && s.step.dialogue.status != nil {
		return s.step.dialogue.status, nil
	}
	return s.game.Status(ctx)
}

func showStatus(ctx context.Context, st *Step, _ string) error {
	status, err := st.session.Status(ctx)
	switch {
	case err != nil:
		return err
	case status == nil:
		st.notify("There is no fight. :play SCENE starts one, and :sheet NAME shows a unit.")
	default:
		st.emit(Overview{status})
	}
	return nil
}
