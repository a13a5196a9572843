package command

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"

	"github.com/cowl-lang/cowl/cmd/cowl/internal/report"
	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/runtime"
)

// A menu is the moves of one turn, as they were shown.
type menu struct {
	unit        string
	round, turn int
	moves       []string
}

func (m *menu) equal(other *menu) bool {
	return other != nil && m.unit == other.unit && m.round == other.round && m.turn == other.turn && slices.Equal(m.moves, other.moves)
}

// offer shows the moves unless they are the ones last shown, so a number always means what the screen says.
func (s *Session) offer(ctx context.Context, status *runtime.Status) error {
	moves, err := s.game.Moves(ctx)
	if err != nil {
		return err
	}
	next := &menu{unit: status.Turn, round: status.Round, turn: status.Taken}
	for _, move := range moves {
		next.moves = append(next.moves, report.MoveName(move))
	}
	if next.equal(s.play.offered) {
		return nil
	}
	s.play.offered = next
	table := report.Table{Indent: "  ", Align: "r"}
	for i, forecast := range forecasts(ctx, s.game, status, moves) {
		if table.Add(strconv.Itoa(i+1), next.moves[i], cmp.Or(forecast, moves[i].About)); forecast != "" {
			table.Header = []string{"", "move", report.ForecastKey}
		}
	}
	table.Add(strconv.Itoa(len(moves)+1), "let the rules choose")
	table.Add(strconv.Itoa(len(moves)+2), "end the turn")
	s.Out.In(report.Bold).Linef("%s's turn. Type a number (with a + to keep the turn), any code, or :help.", status.Turn)
	table.Print(s.Out)
	return nil
}

// A choice is a number from the menu.
type choice struct {
	number int
	goesOn bool // the turn does not end with it
}

func parseChoice(text string) (c choice, ok bool) {
	text, c.goesOn = strings.CutSuffix(strings.TrimSpace(text), "+")
	number, err := strconv.ParseUint(text, 10, 16)
	c.number = int(number)
	return c, err == nil
}

// IsChoice reports whether text picks from the menu. "2+" does, and so is not the start of a sum.
func (s *Session) IsChoice(text string) bool {
	_, ok := parseChoice(text)
	return ok && s.Playing()
}

func (s *Session) choose(ctx context.Context, c choice) error {
	moves, err := s.game.Moves(ctx)
	switch {
	case err != nil:
		return err
	case c.number == len(moves)+1:
		return s.autoPlay(ctx)
	case c.number == len(moves)+2:
		return s.endTurn(ctx)
	case c.number < 1 || c.number > len(moves):
		return diag.New(diag.Pos{}, diag.Range, "there is no move %d", c.number).WithFix("type a number from 1 to %d; :moves lists them", len(moves)+2)
	}
	s.play.offered = nil
	if err := s.tell(s.game.Take(ctx, moves[c.number-1])); err != nil || c.goesOn {
		return err
	}
	return s.endTurn(ctx)
}
