package session

import (
	"context"
	"strings"
)

// end is :end, which ends a turn, a fight or a game session.
func end(ctx context.Context, st *Step, what string) error {
	current, err := st.session.fightUnderWay(ctx)
	if err != nil {
		return err
	}
	switch strings.ToLower(what) {
	case "", "turn":
		return onTurn((*Step).queueEndOfTurn)(ctx, st, "")
	case "fight":
		if current == nil {
			return refusal("no fight is under way")
		}
		st.queue(task{Kind: endFight})
	case "session", "issue":
		if current != nil {
			st.queue(task{Kind: endFight})
		}
		st.queue(task{Kind: endSession})
	default:
		return usagef("end takes fight or session, or nothing for the turn, but was given %q", what)
	}
	return nil
}

func (st *Step) endFight(ctx context.Context) error {
	game := st.session.game
	if err := st.narrating(ctx, game.EndFight, ""); err != nil {
		return err
	}
	status, err := game.Status(ctx)
	if err == nil {
		st.closeFight(status)
	}
	return err
}

func (st *Step) endSession(ctx context.Context) error {
	s := st.session
	if err := st.narrating(ctx, s.game.EndSession, ""); err != nil {
		return err
	}
	s.hand = hand{}
	st.notify("That session is over, and the next has begun. :save FILE keeps the game until then.")
	return nil
}
