package session

import (
	"context"
	"slices"

	"github.com/cowl-lang/cowl/runtime"
)

// A Hint answers :hint, with the turn's moves in order of their chance to win.
type Hint struct {
	Unit  string
	Moves []HintedMove
}

func (Hint) event() {}

// A HintedMove is a move, and how often its side went on to win.
type HintedMove struct {
	Name string
	// Number is that of the row that leads to it, if IsOnMenu. A menu of one action's targets lacks the other actions.
	Number   int
	IsOnMenu bool
	Wins     runtime.Rate
}

var hintCommand = Command{
	Name: "hint", Short: "Rank this turn's moves by the chance to win",
	Long: `Rank this turn's moves by the chance to win. The fight is played out many times after each, with other dice
than those to come. Ctrl-C shows the ranking so far.`,
	Run: func(ctx context.Context, st *Step, _ string) error { return st.Hint(ctx, nil) },
}

// Hint makes the step rank the moves on offer. progress may be nil. It is last called with nothing left to do.
func (st *Step) Hint(ctx context.Context, progress func(done, of int)) error {
	o := st.session.hand.offered
	switch {
	case st.isAside:
		return stepUnfinished()
	case o == nil:
		return refusal("no turn is being played").WithFix("start a fight with :play SCENE")
	case len(o.moves) == 0:
		st.notify("%s has no moves to rank.", o.unit)
		return nil
	}
	ranked, err := st.session.game.RankMoves(ctx, progress)
	if progress != nil {
		progress(1, 1)
	}
	if len(ranked) == 0 {
		return err
	}
	hint := Hint{Unit: o.unit}
	for _, r := range ranked {
		hinted := HintedMove{Name: moveName(r.Move), Wins: r.Wins}
		leadsToIt := func(row []int) bool {
			return slices.ContainsFunc(row, func(place int) bool { return sameMove(o.moves[place], r.Move) })
		}
		if row := slices.IndexFunc(o.rows, leadsToIt); row >= 0 {
			hinted.Number, hinted.IsOnMenu = o.numberOf(row), true
		}
		hint.Moves = append(hint.Moves, hinted)
	}
	st.emit(hint)
	return err
}
