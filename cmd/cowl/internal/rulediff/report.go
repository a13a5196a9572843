package rulediff

import (
	"fmt"
	"slices"

	"github.com/cowl-lang/cowl/cmd/cowl/internal/report"
	"github.com/cowl-lang/cowl/cmd/cowl/internal/study"
)

// A Report is all that a change of rules does.
type Report struct {
	Declarations []Change         `json:"declarations"`
	Sheets       []SheetChange    `json:"sheets"`
	Tests        Tests            `json:"tests"`
	Questions    []study.Contrast `json:"questions"`
}

// Tests are how the old rules' tests fare under the new.
type Tests struct {
	Passed  int       `json:"passed_before"`
	Failing []Failure `json:"failing_now"`
}

// A Failure is a test that used to pass.
type Failure struct {
	Name  string `json:"name"`
	Place string `json:"place"`
	Why   string `json:"why"`
}

// Print writes the report.
func (r Report) Print(p report.Printer) {
	p.In(report.Bold).Line("Rules")
	printChanges(p, r.Declarations)
	p.In(report.Bold).Line("\nSheets")
	if len(r.Sheets) == 0 {
		p.Line("  No sheet changes its price, its values or its problems.")
	}
	for _, sheet := range r.Sheets {
		sheet.print(p)
	}
	p.In(report.Bold).Line("\nTests")
	r.Tests.print(p)
	for _, question := range r.Questions {
		p.Line("")
		question.Print(p)
	}
}

func (c Change) title() string {
	if c.Owner != "" {
		return fmt.Sprintf("%s %s (in %s)", c.Noun, c.Name, c.Owner)
	}
	return c.Noun + " " + c.Name
}

// printChanges shows a change once, however many heirs inherit it.
func printChanges(p report.Printer, changes []Change) {
	if len(changes) == 0 {
		p.Line("  Nothing is declared differently.")
	}
	shown := make([]bool, len(changes))
	for i, change := range changes {
		if shown[i] {
			continue
		}
		var alike []string
		for j, other := range changes {
			if j == i || change.Kind == Changed && other.Kind == Changed && slices.Equal(other.Lines, change.Lines) {
				alike, shown[j] = append(alike, other.title()), true
			}
		}
		const mostNamed = 6
		p.Linef("  %s %s", change.Kind, report.Some(alike, mostNamed))
		for _, line := range change.Lines {
			if line[0] == '+' {
				p.In(report.Green).Line("    " + line)
			} else if change.Kind != Dropped {
				p.In(report.Red).Line("    " + line)
			}
		}
	}
}

func (c SheetChange) print(p report.Printer) {
	var old Standing
	if c.Old != nil {
		old = *c.Old
	}
	headline := fmt.Sprintf("%s: spends %s", c.Name, c.New.Spent)
	if c.Old != nil && !same(old.Spent, c.New.Spent) {
		headline = fmt.Sprintf("%s: spends %s → %s", c.Name, old.Spent, c.New.Spent)
	}
	switch was, is := len(old.Problems) > 0, len(c.New.Problems) > 0; {
	case c.Old == nil:
		headline += ", new and illegal"
	case was && is:
		headline += ", still illegal"
	case is:
		headline += ", now illegal"
	case was:
		headline += ", now legal"
	}
	p.Line("  " + headline)
	for _, v := range c.Values {
		p.Linef("    %s: %s → %s", v.Name, v.Old, v.New)
	}
	for _, problem := range old.Problems {
		if !slices.Contains(c.New.Problems, problem) {
			p.Line("    was: " + problem)
		}
	}
	for _, problem := range c.New.Problems {
		p.In(report.Yellow).Line("    problem: " + problem)
	}
}

func (t Tests) print(p report.Printer) {
	if t.Passed == 0 {
		p.Line("  The old rules have no passing tests to try.")
		return
	}
	p.Linef("  Passed under the old rules: %d. Failing now: %d.", t.Passed, len(t.Failing))
	for _, failure := range t.Failing {
		p.In(report.Red).Linef("  FAIL  %s (%s)", failure.Name, failure.Place)
		p.Line("        " + failure.Why)
	}
}
