package engine

import (
	"context"
	"strconv"

	"github.com/cowl-lang/cowl/cmd/internal/prompt"
	"github.com/cowl-lang/cowl/cmd/internal/session"
)

// A move is a row of a turn's menu.
type move struct {
	Input, Name, Action, About, Distance string
	Others                               int
	IsListed                             bool
	Odds                                 *odds // nil until it has been asked for
}

// odds are what a move is likely to do.
type odds struct {
	Text      string // "" if it changes no track
	IsUnknown bool   // the move can fail
}

func oddsOf(row session.MenuMove) *odds {
	return &odds{Text: prompt.ForecastText(row), IsUnknown: row.Accuracy == session.Unknown}
}

func movesOf(menu session.Menu) (moves []move) {
	for i, row := range menu.Moves {
		m := move{
			Input: strconv.Itoa(row.Number), Name: row.Name, Action: row.Action, About: row.Move.About,
			Distance: row.Distance.Filled(), Others: row.Others, IsListed: i < menu.Listed,
		}
		if row.Accuracy != session.Unknown {
			m.Odds = oddsOf(row)
		}
		moves = append(moves, m)
	}
	return moves
}

func controlsOf(menu session.Menu) []move {
	switch {
	case menu.Picked == "":
		return []move{
			{Input: strconv.Itoa(menu.AutoNumber()), Name: "Let the rules choose"},
			{Input: strconv.Itoa(menu.EndNumber()), Name: "End the turn"},
		}
	case menu.ByValue:
		return []move{{Input: ":undo", Name: "Go back"}}
	}
	return []move{{Input: strconv.Itoa(menu.BackNumber()), Name: "Go back"}}
}

// forecast works out the odds of one row of the menu. The page asks for each in turn, and stops when a move is made.
func (c call) forecast(ctx context.Context, r struct{ Row int }) (*odds, error) {
	c.playing.Lock()
	defer c.playing.Unlock()
	t := c.table
	if t == nil || t.menu == nil {
		return nil, errNoGame
	}
	row, err := t.session.Core().Forecast(ctx, *t.menu, r.Row)
	return oddsOf(row), err
}
