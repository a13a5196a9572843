package report

import (
	"github.com/cowl-lang/cowl/runtime"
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

// A Teller prints what a [present.Narrator] returns.
type Teller struct {
	Out Printer
	Why bool // give the whole trace

	narrator present.Narrator
}

// SoFar prints the start of a step that is waiting for an answer.
func (t *Teller) SoFar(trace runtime.Trace) {
	t.narrator.Why = t.Why
	Narration(t.Out, t.narrator.SoFar(trace))
}

// Asked notes a question that the user has seen and answered.
func (t *Teller) Asked(question string) { t.narrator.Asked(question) }

// Tell prints a step.
func (t *Teller) Tell(trace runtime.Trace) { t.Turn("", trace) }

// Turn prints a step that is a unit's turn.
func (t *Teller) Turn(unit string, trace runtime.Trace) {
	t.narrator.Why = t.Why
	Narration(t.Out, t.narrator.Turn(unit, trace))
}

// Ending shows the units as they stood when the fight was decided, then what followed, and then who won.
func (t *Teller) Ending(status *runtime.Status) {
	t.Out.Line("")
	Standing(t.Out, status)
	Narration(t.Out, t.narrator.Ending(status))
}
