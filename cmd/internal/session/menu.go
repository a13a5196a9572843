package session

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/runtime"
)

// An offer is the turn and the moves of the menu that was last shown.
type offer struct {
	unit        string
	round, turn int
	moves       []runtime.Move
}

func (o *offer) equal(other *offer) bool {
	if other == nil {
		return false
	}
	sameTurn := o.unit == other.unit && o.round == other.round && o.turn == other.turn
	return sameTurn && slices.EqualFunc(o.moves, other.moves, sameMove)
}

func sameMove(a, b runtime.Move) bool {
	return a.Action == b.Action && a.Via == b.Via && a.Target == b.Target && a.Choice == b.Choice
}

// offerMoves shows the menu unless it is the one last shown, so that a number always means what the user sees.
func (st *Step) offerMoves(ctx context.Context, status *runtime.Status) error {
	s := st.session
	moves, err := s.game.Moves(ctx)
	if err != nil {
		return err
	}
	next := &offer{unit: status.Turn, round: status.Round, turn: status.Taken, moves: moves}
	if !next.equal(s.hand.offered) {
		s.hand.offered = next
		st.emit(Menu{Unit: status.Turn, Moves: s.forecast(ctx, moves)})
	}
	return nil
}

// forgetMenu makes the step end with a menu, even if that has the same moves as the last.
func (st *Step) forgetMenu() { st.session.hand.offered = nil }

// A choice is a number from the menu.
type choice struct {
	number    int
	keepsTurn bool
}

func parseChoice(input string) (c choice, ok bool) {
	digits, keepsTurn := strings.CutSuffix(strings.TrimSpace(input), "+")
	number, err := strconv.ParseUint(digits, 10, 16)
	return choice{number: int(number), keepsTurn: keepsTurn}, err == nil
}

// IsChoice reports whether an input picks from the menu. "2+" does, and so is not the start of a sum.
func (s *Session) IsChoice(input string) bool {
	_, ok := parseChoice(input)
	return ok && s.Playing()
}

func (st *Step) choose(ctx context.Context, c choice) error {
	game := st.session.game
	moves, err := game.Moves(ctx) // those that were offered are good only until the game changes
	if err != nil {
		return err
	}
	menu := menuOf(moves)
	switch {
	case c.number == menu.AutoNumber():
		st.queueAutoPlay()
	case c.number == menu.EndNumber():
		st.queueEndOfTurn()
	case c.number < 1 || c.number > len(moves):
		return diag.New(diag.Pos{}, diag.Range, "there is no move %d", c.number).
			WithFix("type a number from 1 to %d; :moves lists them", menu.EndNumber())
	default:
		take := func(ctx context.Context) (runtime.Result, error) { return game.Take(ctx, moves[c.number-1]) }
		st.forgetMenu()
		st.queue(st.narrating(take, ""))
		if !c.keepsTurn {
			st.queueEndOfTurn()
		}
	}
	return nil
}

// menuOf returns a menu with no forecasts.
func menuOf(moves []runtime.Move) (menu Menu) {
	for _, move := range moves {
		menu.Moves = append(menu.Moves, MenuMove{Move: move})
	}
	return menu
}
