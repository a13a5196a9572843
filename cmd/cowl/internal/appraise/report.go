package appraise

import (
	"fmt"
	"math"
	"strings"

	"github.com/cowl-lang/cowl/cmd/cowl/internal/report"
	"github.com/cowl-lang/cowl/cmd/cowl/internal/study"
)

const limits = `Only duels between twins count, played by the rules' own tactics. Teamwork, cunning and
anything outside a fight are not measured. The intervals allow for luck, and not for the method.`

// mostNamed is how many purchases a list in a sentence names.
const mostNamed = 12

// Print writes the appraisal.
func (a Appraisal) Print(p report.Printer) {
	p.Linef("Tried on %s, each against a twin who lacks it.", strings.Join(a.Characters, ", "))
	table := report.Table{Align: "lrrrrl", Header: []string{"", "cost", "beats twin", "worth", "95% interval", ""}}
	var idle []string
	fewest := math.MaxInt
	for _, f := range a.Findings {
		if f.Verdict == Idle {
			idle, fewest = append(idle, fmt.Sprintf("%s (cost %s)", f.Name, points(f.Cost))), min(fewest, f.Fights)
		} else {
			table.Add(f.cells(len(a.Characters))...)
		}
	}
	if len(table.Rows) > 0 {
		p.Line("")
		table.Print(p)
		p.Line("")
		a.Rate.print(p)
	}
	if len(idle) > 0 {
		p.Line("")
		p.In(report.Yellow).Linef("Never came into play: %s.", report.Some(idle, mostNamed))
		p.Linef("Every fight (%d or more) went just the same with it as without, so its worth is unknown, not zero.", fewest)
		p.Line("It may be for use outside a duel, or need a move that the rules' tactics never choose.")
	}
	a.printSkipped(p)
	if p.Line(""); len(a.Luckless) > 0 {
		p.In(report.Yellow).Linef("Luck plays no part in the duels of %s. An edge decides all of them or none, so these figures are very rough.",
			strings.Join(a.Luckless, ", "))
	}
	p.In(report.Dim).Line(limits)
}

func (a Appraisal) printSkipped(p report.Printer) {
	if len(a.Skipped)+a.Untried > 0 {
		p.Line("")
	}
	for _, skip := range a.Skipped[:min(len(a.Skipped), mostNamed)] {
		p.Linef("Not tried: %s (%s).", skip.Name, skip.Why)
	}
	if more := len(a.Skipped) - mostNamed; more > 0 {
		p.Linef("Not tried: %d more, which --json lists.", more)
	}
	if a.Untried > 0 {
		p.Linef("Stopped with %s still to try.", report.Count(a.Untried, "purchase"))
	}
}

// points rounds to one decimal place, or two if it is small.
func points(x float64) string {
	scale := 10.0
	if math.Abs(x) < 1 {
		scale = 100
	}
	return report.Decimal(math.Round(x*scale) / scale)
}

func (f Finding) cells(characters int) []string {
	worth, interval := "", ""
	switch {
	case f.Worth == nil:
	case f.OffScale && f.Worth.Value > 0:
		worth, interval = points(f.Worth.Value), points(f.Worth.Low)+" or more"
	case f.OffScale:
		worth, interval = points(f.Worth.Value), points(f.Worth.High)+" or less"
	default:
		worth, interval = points(f.Worth.Value), points(f.Worth.Low)+" to "+points(f.Worth.High)
	}
	verdict := f.Verdict
	if f.stalemated() {
		verdict += " (" + study.Share(f.Draws) + " draws)"
	}
	if len(f.WinsOf) < characters {
		verdict += fmt.Sprintf(" (tried on %d of %d)", len(f.WinsOf), characters)
	}
	return []string{f.Name, points(f.Cost), study.Share(f.Wins.Value), worth, interval, verdict}
}

func (r *GoingRate) print(p report.Printer) {
	if r == nil {
		p.Line("Nothing else with a price was seen to help in a fight, so wins cannot be turned into points.")
		p.Line("More fights (-n) or other characters (--on) may show something that does.")
		return
	}
	p.Linef("Going rate: 1 point beats a twin %s of the time (the middle half of purchases: %s to %s).",
		study.Share(r.Wins), study.Share(r.Low), study.Share(r.High))
	p.Linef("It is the median of %s.", report.Some(r.From, mostNamed))
	if len(r.From) < fewestToCompare {
		p.In(report.Yellow).Line("That is too few to lean on.")
	}
	p.Line("Cost and worth are in points. Fair means worth from half to double the cost.")
}
