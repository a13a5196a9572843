package study

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/cowl-lang/cowl/cmd/internal/report"
	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/runtime/workbench"
)

// Builds are what minmax finds.
type Builds struct {
	workbench.BestBuilds
	Interrupted, InREPL bool
	// Replay returns the command that plays a failed fight again.
	Replay func(workbench.BuildFault) string
}

// FaultFile is where the report says to save a sheet whose fight failed.
const FaultFile = "faulty.cowl"

// Print writes each build, and then the faults and what was left out. What is said of a build is in comments, so that
// all of it can be pasted.
func (b Builds) Print(p report.Printer) {
	p.Linef("Tried %s of up to %s, in %s against %s.", report.Count(b.Tried, "legal build"), report.Count(b.Budget, "point"),
		report.Count(b.Fights, "fight"), b.opponents())
	if b.Interrupted {
		p.In(report.Yellow).Line("The search was stopped, so these are the best so far.")
	}
	for _, build := range b.Builds {
		p.Line("")
		b.printBuild(p, build)
	}
	for _, fault := range b.Faults {
		p.Line("")
		b.printFault(p, fault)
	}
	p.Line("")
	b.printSkipped(p)
	p.In(report.Dim).Line("The rules' own tactics play every fight. A longer search, or another seed, may find better builds.")
}

func (b Builds) opponents() string {
	const mostListed = 4
	if len(b.Against) > mostListed {
		return fmt.Sprintf("%d opponents in turn", len(b.Against))
	}
	separator := ", "
	if strings.Contains(strings.Join(b.Against, ""), ",") {
		separator = "; "
	}
	if len(b.Against) > 1 {
		return strings.Join(b.Against, separator) + " in turn"
	}
	return b.Against[0]
}

func (b Builds) printBuild(p report.Printer, build workbench.Build) {
	p.In(report.Bold).Linef("# Wins %s (%s) of %d fresh fights, and spends %s.",
		Share(build.WinRate.Value), shares(build.WinRate), build.Trials, build.Spent)
	if build.DrawRate > 0 {
		p.Linef("# Draws %s.", Share(build.DrawRate))
	}
	if build.FaultRate > 0 {
		p.In(report.Yellow).Linef("# The rules fail in %s, which count as lost.", Share(build.FaultRate))
	}
	hardest := slices.MinFunc(b.Against, func(x, y string) int {
		return cmp.Compare(build.WinRateByOpponent[x], build.WinRateByOpponent[y])
	})
	if rate := build.WinRateByOpponent[hardest]; len(b.Against) > 1 && rate < 1 {
		p.Linef("# Its hardest opponent is %s, with %.0f%% won.", strings.Join(strings.Fields(hardest), " "), math.Floor(100*rate))
	}
	const mostCarriers, mostPairs = 5, 3
	for _, carrier := range build.CarriedBy[:min(len(build.CarriedBy), mostCarriers)] {
		p.Linef("# Without %s, it wins %s.", carrier.Purchases[0], roughShare(carrier.Without))
	}
	for _, pair := range build.Pairs[:min(len(build.Pairs), mostPairs)] {
		p.Linef("# %s add more together than apart. With neither, it wins %s.", strings.Join(pair.Purchases, " and "), roughShare(pair.Without))
	}
	if len(build.CarriedBy) == 0 && !b.Interrupted {
		p.Line("# No one purchase clearly carries it.")
	}
	p.SheetText(build.Sheet)
}

// roughShare is for a rate from a few hundred fights.
func roughShare(e workbench.Estimate) string { return fmt.Sprintf("about %.0f%%", 100*e.Value) }

func (b Builds) printFault(p report.Printer, fault workbench.BuildFault) {
	p.In(report.Yellow).Line("The rules failed in a fight with this legal build:")
	p.Line(fault.Sheet)
	p.Faults(diag.List{fault.Fault})
	if b.InREPL {
		p.Line("To see it again, paste that sheet, and type " + b.Replay(fault))
	} else {
		p.Linef("To see it again, save that sheet as %s, and run: %s", FaultFile, b.Replay(fault))
	}
}

func (b Builds) printSkipped(p report.Printer) {
	var reasons []string
	names := map[string][]string{}
	for _, skip := range b.Skipped {
		if names[skip.Why] == nil {
			reasons = append(reasons, skip.Why)
		}
		names[skip.Why] = append(names[skip.Why], skip.Name)
	}
	for _, why := range reasons {
		p.Linef("Not bought: %s (%s).", report.Some(names[why], mostNamed), why)
	}
}
