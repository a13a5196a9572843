package report

import (
	"fmt"
	"strings"

	"github.com/cowl-lang/cowl/runtime"
)

// Standing writes each unit in a fight, with its tracks and conditions.
func Standing(p Printer, status *runtime.Status) {
	table := Table{Indent: "  | "}
	for _, unit := range status.Units {
		table.Add(unit.Name, unit.Side, unitState(unit))
	}
	table.Print(p.In(Cyan))
}

func unitState(unit runtime.UnitStatus) string {
	var parts []string
	switch {
	case unit.Away:
		return "gone"
	case unit.Out:
		parts = append(parts, "OUT")
	}
	for _, track := range unit.Tracks {
		if track.Left != 0 || track.Full != 0 {
			parts = append(parts, fmt.Sprintf("%s %d/%d", track.Name, track.Left, track.Full))
		}
	}
	return strings.Join(append(parts, unit.Applied...), ", ")
}

// Ending writes how a fight came out.
func Ending(p Printer, status *runtime.Status) {
	if status.Winner == "" {
		p.In(Bold).Linef("A draw, after %s.", Count(status.Round, "round"))
	} else {
		p.In(Bold).Linef("Winner: %s, after %s.", status.Winner, Count(status.Round, "round"))
	}
}
