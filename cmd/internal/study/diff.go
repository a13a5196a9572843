package study

import (
	"fmt"
	"slices"
	"strings"

	"github.com/rogpeppe/go-internal/diff"

	"github.com/cowl-lang/cowl/cmd/internal/report"
	"github.com/cowl-lang/cowl/runtime/workbench"
)

// A Diff is all that a change of rules does.
type Diff struct {
	Declarations []declarationDiff       `json:"declarations"`
	Sheets       []workbench.SheetChange `json:"sheets"`
	Tests        workbench.TestChanges   `json:"tests"`
	Questions    []Contrast              `json:"questions"`
}

// A declarationDiff is a changed declaration, cut down to the lines that differ.
type declarationDiff struct {
	Kind  string   `json:"change"`
	Noun  string   `json:"noun"`
	Name  string   `json:"name"`
	Owner string   `json:"owner,omitempty"`
	Lines []string `json:"lines"` // each after "- " if it is old, or "+ " if it is new
}

// NewDiff lays out some changes, and the questions that were put to both rules.
func NewDiff(changes workbench.Changes, questions []Contrast) Diff {
	declarations := make([]declarationDiff, len(changes.Declarations))
	for i, c := range changes.Declarations {
		declarations[i] = declarationDiff{c.Kind, c.Noun, c.Name, c.Owner, changedLines(c.Old, c.New)}
	}
	return Diff{Declarations: declarations, Sheets: changes.Sheets, Tests: changes.Tests, Questions: questions}
}

func changedLines(before, after string) []string {
	_, hunks, _ := strings.Cut(string(diff.Diff("old", []byte(before), "new", []byte(after))), "\n@@")
	lines := []string{}
	for line := range strings.Lines(hunks) {
		if line[0] == '-' || line[0] == '+' {
			lines = append(lines, line[:1]+" "+strings.TrimSpace(line[1:]))
		}
	}
	return lines
}

// Print writes the report.
func (d Diff) Print(p report.Printer) {
	p.In(report.Bold).Line("Rules")
	printChanges(p, d.Declarations)
	p.In(report.Bold).Line("\nSheets")
	if len(d.Sheets) == 0 {
		p.Line("  No sheet changes its price, its values or its problems.")
	}
	for _, sheet := range d.Sheets {
		printSheetChange(p, sheet)
	}
	if !d.Tests.Skipped {
		p.In(report.Bold).Line("\nTests")
		printTests(p, d.Tests)
	}
	for _, question := range d.Questions {
		p.Line("")
		question.Print(p)
	}
}

func (c declarationDiff) title() string {
	if c.Owner != "" {
		return fmt.Sprintf("%s %s (in %s)", c.Noun, c.Name, c.Owner)
	}
	return c.Noun + " " + c.Name
}

// printChanges shows a change once, however many heirs inherit it.
func printChanges(p report.Printer, changes []declarationDiff) {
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
			if j == i || change.Kind == "changed" && other.Kind == "changed" && slices.Equal(other.Lines, change.Lines) {
				alike = append(alike, other.title())
				shown[j] = true
			}
		}
		const mostTitles = 6
		p.Linef("  %s %s", change.Kind, report.Some(alike, mostTitles))
		for _, line := range change.Lines {
			if line[0] == '+' {
				p.In(report.Green).Line("    " + line)
			} else if change.Kind != "dropped" {
				p.In(report.Red).Line("    " + line)
			}
		}
	}
}

func printSheetChange(p report.Printer, c workbench.SheetChange) {
	var old workbench.SheetSummary
	if c.Old != nil {
		old = *c.Old
	}
	headline := fmt.Sprintf("%s: spends %s", c.Name, c.New.Spent)
	if c.Old != nil && old.Spent.Quoted() != c.New.Spent.Quoted() {
		headline = fmt.Sprintf("%s: spends %s → %s", c.Name, old.Spent, c.New.Spent)
	}
	wasIllegal := len(old.Problems) > 0
	isIllegal := len(c.New.Problems) > 0
	switch {
	case c.Old == nil:
		headline += ", new and illegal"
	case wasIllegal && isIllegal:
		headline += ", still illegal"
	case isIllegal:
		headline += ", now illegal"
	case wasIllegal:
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

func printTests(p report.Printer, t workbench.TestChanges) {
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
