package runtime

import (
	"context"

	"github.com/cowl-lang/cowl/runtime/internal/search"
)

// A RankedMove is a move, and how often its side won the fights that were played out after it.
type RankedMove struct {
	Move Move
	Wins Rate
}

// RankMoves returns the moves of the turn that [Game.StartTurn] began, with the likeliest to win first. The rest of
// each fight is played by the rules' tactics, as a short search improves them for the unit's side. Moves that start
// badly get fewer fights, and one that meets a fault is left out. The game does not change, and its dice are not used.
//
// It guesses at the secret answers that other sides have given to [Options.Ask], which needs [Options.Undo].
// progress may be nil. If ctx is canceled, it returns the ranking so far, if there is one, with the context's error.
func (g *Game) RankMoves(ctx context.Context, progress func(done, of int)) (ranked []RankedMove, err error) {
	defer contain(&err)
	moves, err := g.Moves(ctx)
	if err != nil || len(moves) == 0 {
		return nil, err
	}
	side := g.acting().Side()
	worlds, err := g.worldsSeenBy(ctx, side)
	if err != nil {
		return nil, err
	}
	found, err := search.Rank(ctx, g.newArena(worlds, nil, 0), side, len(moves), progress)
	for _, r := range found {
		ranked = append(ranked, RankedMove{moves[r.Place], Rate{r.Wins, r.Fights}})
	}
	return ranked, err
}
