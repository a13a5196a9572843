package prompt

import (
	"github.com/cowl-lang/cowl/cmd/internal/report"
	"github.com/cowl-lang/cowl/cmd/internal/session"
	"github.com/cowl-lang/cowl/lang/diag"
)

// display is what one step has settled about the printing of its events.
type display struct {
	fightAsJSON bool // print only how the fight ends
	rolledBack  bool
}

// Print writes one of the game's events as text.
func (s *Session) Print(event session.Event) error {
	switch event := event.(type) {
	case session.Notice:
		s.Err.Line(event.Text)
	case session.Warnings:
		s.Warn(event.List)
	case session.Declared:
		s.Err.In(report.Dim).Line("ok: " + event.Header)
	case session.Evaluated:
		report.Result(s.Out, event.Result)
	case session.Explained:
		for happening := range event.Result.Trace.All {
			happening.Pos = s.locate(happening.Pos)
		}
		report.Why(s.Out, event.Result)
	case session.Refused:
		s.Out.Faults(s.Located(diag.List{event.Fault}))
	case session.Overview:
		report.Status(s.Out, event.Status)
	case session.Menu:
		printMenu(s.Out, event)
	case session.Hint:
		printHint(s.Out, event)
	case session.Question:
		printQuestion(s.Out, event)
	case session.Answers:
		printAnswers(s.Out, event)
	case session.RolledBack:
		s.display.rolledBack = true
	case session.Narrated, session.Standings, session.FightOver:
		if s.display.fightAsJSON {
			return s.showFightAsJSON(event)
		}
		printFight(s.Out, event)
	}
	return s.Out.Failure()
}

func printFight(p report.Printer, event session.Event) {
	switch event := event.(type) {
	case session.Narrated:
		report.Narration(p, event.Lines)
	case session.Standings:
		if event.Status.Round == 0 {
			report.Opening(p, event.Status)
		} else {
			report.Standing(p, event.Status)
		}
	case session.FightOver:
		p.Line("")
		report.Standing(p, event.Status)
		report.Narration(p, event.Ending)
	}
}

type fightJSON struct {
	Winner *string `json:"winner"`
	Rounds int     `json:"rounds"`
}

func (s *Session) showFightAsJSON(event session.Event) error {
	over, isOver := event.(session.FightOver)
	if !isOver {
		return nil
	}
	return s.Out.JSON(fightJSON{Winner: nameOrNull(over.Status.Winner), Rounds: over.Status.Round})
}
