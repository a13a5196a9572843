package prompt

import (
	"context"
	"strconv"

	"github.com/cowl-lang/cowl/cmd/internal/report"
	"github.com/cowl-lang/cowl/cmd/internal/session"
	"github.com/cowl-lang/cowl/cmd/internal/study"
	"github.com/cowl-lang/cowl/runtime/workbench"
)

// hintCommand is the game's own :hint, with its progress shown.
func hintCommand() Command {
	c := fromSession("hint")
	c.Setup = Plain(func(ctx context.Context, s *Session, _ []string) error {
		meter := s.Host.NewMeter()
		return s.step.Hint(ctx, func(done, of int) {
			if done < of {
				meter.Show("playing the fight out", done, of)
			} else {
				meter.Clear()
			}
		})
	})
	return c
}

func printHint(p report.Printer, hint session.Hint) {
	const mostListed = 8
	table := report.Table{Indent: "  ", Align: "rlrr", Header: []string{"", "move", "wins", "95% interval"}}
	for _, move := range hint.Moves[:min(len(hint.Moves), mostListed)] {
		number := ""
		if move.IsOnMenu {
			number = strconv.Itoa(move.Number)
		}
		wins := workbench.EstimateRate(move.Wins)
		table.Add(number, move.Name, study.Share(wins.Value), study.Share(wins.Low)+" to "+study.Share(wins.High))
	}
	if more := len(hint.Moves) - mostListed; more > 0 {
		table.AddLine(report.Count(more, "other move") + " did no better.")
	}
	p.In(report.Bold).Linef("How often %s's side wins after each move, if it plays well from there:", hint.Unit)
	table.Print(p)
}
