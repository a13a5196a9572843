package study

import (
	"fmt"
	"slices"

	"github.com/cowl-lang/cowl/cmd/cowl/internal/estimate"
	"github.com/cowl-lang/cowl/cmd/cowl/internal/report"
	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime"
)

// A Contrast is one question, put to old rules and to new.
type Contrast struct {
	Subject string  `json:"subject"`
	Trials  int     `json:"trials,omitempty"` // under each; 0 if the answers are exact
	Shifts  []Shift `json:"figures"`
}

// A Shift is one figure under each of the rules.
type Shift struct {
	Name   string            `json:"name"`
	Old    float64           `json:"old"`
	New    float64           `json:"new"`
	Change estimate.Estimate `json:"change"`
	Real   bool              `json:"beyond_chance"`
	chance bool
}

func (c *Contrast) add(name string, before, after estimate.Estimate, chance bool) {
	change := after.Minus(before)
	c.Shifts = append(c.Shifts, Shift{name, before.Value, after.Value, change, change.BeyondChance(), chance})
}

// ContrastFights compares win rates and rounds.
func ContrastFights(before, after runtime.Simulation) Contrast {
	c := Contrast{Trials: before.Trials}
	for _, name := range endings(before, after) {
		was, is := rateOf(before, name), rateOf(after, name)
		if name != draws {
			c.add(name+" wins", estimate.OfRate(was), estimate.OfRate(is), true)
		} else if was.Count+is.Count > 0 {
			c.add("draws", estimate.OfRate(was), estimate.OfRate(is), true)
		}
	}
	was, is := estimate.OfMeans(estimate.Rounds(before), estimate.Rounds(after))
	c.add("rounds", was, is, false)
	return c
}

// ContrastAnswers compares the chance of each value, and the mean. Many numbers are summed up by mean and spread alone.
func ContrastAnswers(before, after Answer) Contrast {
	c, both := Contrast{Trials: before.Trials}, Odds{Answers: []Answer{before, after}}
	what, figures := both.figures()
	values := both.values()
	if what == byChance {
		values = []value.Value{value.Bool(true)}
	}
	if what != byMean || before.Trials == 0 || len(values) <= mostRows {
		for _, v := range values {
			c.add(v.String(), before.chance(v), after.chance(v), true)
		}
	}
	if what == byMean {
		was, is := figures[0], figures[1]
		if before.Trials > 0 {
			old, _ := before.sample() // both have a mean, so both have a sample
			changed, _ := after.sample()
			was, is = estimate.OfMeans(old, changed)
		}
		c.add(byMean, was, is, false)
	}
	return c
}

// Print writes the figures side by side.
func (c Contrast) Print(p report.Printer) {
	table := report.Table{Indent: "  ", Align: "lrrrr", Header: []string{"", "old", "new", "change"}}
	if c.Trials == 0 {
		p.In(report.Bold).Linef("Odds of %s", c.Subject)
	} else {
		p.In(report.Bold).Linef("%s, %s under each", c.Subject, report.Count(c.Trials, "trial"))
		table.Header = append(table.Header, "95% interval", "")
	}
	for _, shift := range c.Shifts {
		table.Add(shift.cells(c.Trials == 0)...)
	}
	if extra := len(table.Rows) - mostRows; extra > 1 {
		table.Rows = slices.Replace(table.Rows, mostRows/2, mostRows/2+extra, []string{fmt.Sprintf("(%d more)", extra)})
	}
	table.Print(p)
	switch {
	case c.Trials > 0:
	case slices.ContainsFunc(c.Shifts, func(s Shift) bool { return s.Real }):
		p.Line("  These odds are exact, so the change is real.")
	default:
		p.Line("  These odds are exact, and the same under both.")
	}
}

func (s Shift) cells(exact bool) []string {
	show, scale, signed := twoPlaces, 1.0, "%+.2f"
	switch {
	case s.chance && exact:
		show, scale, signed = report.Percent, 100, "%+.2f%%"
	case s.chance:
		show, scale, signed = Share, 100, "%+.1f%%"
	case exact:
		show, signed = report.Decimal, "%+.4f"
	}
	cells := []string{s.Name, show(s.Old), show(s.New), fmt.Sprintf(signed, scale*s.Change.Value)}
	if exact {
		if !s.Real {
			cells[3] = "none"
		}
		return cells
	}
	verdict := "could be chance"
	if !s.Change.Bounded() {
		return append(cells, unknown, verdict)
	}
	if s.Real {
		verdict = "beyond chance"
	}
	return append(cells, fmt.Sprintf(signed+" to "+signed, scale*s.Change.Low, scale*s.Change.High), verdict)
}
