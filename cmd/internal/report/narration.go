package report

import (
	"github.com/cowl-lang/cowl/runtime/present"
)

const indent = "  "

// Narration writes the lines of a fight, with its rounds and its outcome in bold.
func Narration(p Printer, lines present.Narration) {
	for _, line := range lines {
		switch line.Kind {
		case present.Round:
			p.Line("")
			p.In(Bold).Line(line.String())
		case present.Outcome:
			p.In(Bold).Line(line.String())
		default:
			p.Line(line.String())
		}
	}
}
