package study

import (
	"fmt"
	"slices"

	"github.com/cowl-lang/cowl/cmd/internal/report"
	"github.com/cowl-lang/cowl/runtime/workbench"
)

// A Contrast is one question, put to old rules and to new.
type Contrast struct {
	Subject string                 `json:"subject"`
	Trials  int                    `json:"trials,omitempty"` // under each; 0 if the answers are exact
	Figures []workbench.Comparison `json:"figures"`
	// OldTactics and NewTactics are what a search found under each.
	OldTactics []Tactic `json:"old_tactics,omitempty"`
	NewTactics []Tactic `json:"new_tactics,omitempty"`

	order textOrder
}

// ContrastAnswers compares the odds of some code under two rules.
func ContrastAnswers(before, after Answer) Contrast {
	figures := workbench.CompareOdds(before.Distribution, after.Distribution, before.Trials)
	return Contrast{Trials: before.Trials, Figures: figures, order: orderOf(before, after)}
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
	figures := slices.SortedStableFunc(slices.Values(c.Figures), func(a, b workbench.Comparison) int {
		return c.order.place(a.Name) - c.order.place(b.Name)
	})
	for _, figure := range figures {
		if c.Trials == 0 {
			table.Add(exactCells(figure)...)
		} else {
			table.Add(estimatedCells(figure)...)
		}
	}
	if extra := len(table.Rows) - mostRows; extra > 1 {
		table.Rows = slices.Replace(table.Rows, mostRows/2, mostRows/2+extra, []string{fmt.Sprintf("(%d more)", extra)})
	}
	table.Print(p)
	switch {
	case c.Trials > 0:
		printTactics(p, "What the search does differently under the old rules", c.OldTactics)
		printTactics(p, "What the search does differently under the new rules", c.NewTactics)
	case slices.ContainsFunc(c.Figures, func(f workbench.Comparison) bool { return f.BeyondChance }):
		p.Line("  These odds are exact, so the change is real.")
	default:
		p.Line("  These odds are exact, and the same under both.")
	}
}

func exactCells(c workbench.Comparison) []string {
	show := report.Decimal
	change := fmt.Sprintf("%+.4f", c.Change.Value)
	if c.IsRate {
		show = report.Percent
		change = fmt.Sprintf("%+.2f%%", 100*c.Change.Value)
	}
	if !c.BeyondChance {
		change = "none"
	}
	return []string{c.Name, show(c.Old), show(c.New), change}
}

func estimatedCells(c workbench.Comparison) []string {
	show := twoPlaces
	signed := func(x float64) string { return fmt.Sprintf("%+.2f", x) }
	if c.IsRate {
		show = Share
		signed = func(x float64) string { return fmt.Sprintf("%+.1f%%", 100*x) }
	}
	interval := unknown
	if c.Change.Interval() != nil {
		interval = signed(c.Change.Low) + " to " + signed(c.Change.High)
	}
	verdict := "could be chance"
	if c.BeyondChance {
		verdict = "beyond chance"
	}
	return []string{c.Name, show(c.Old), show(c.New), signed(c.Change.Value), interval, verdict}
}
