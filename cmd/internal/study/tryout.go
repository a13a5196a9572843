package study

import (
	"fmt"

	"github.com/cowl-lang/cowl/cmd/internal/report"
	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/runtime/workbench"
)

// A Tryout is what came of trying a trait. The faults are counted here, and told as the command's error.
type Tryout struct {
	workbench.Tryout
	Seed uint64
	// Replay returns the command that tells the fight of a seed.
	Replay func(seed uint64) string
}

// Print writes how the trait was tried, how often each rule applied, and the excerpts.
func (t Tryout) Print(p report.Printer) {
	const mostBuilds = 8
	verdict := "no faults"
	if len(t.Faults) > 0 {
		verdict = report.Count(len(t.Faults), "fault")
	}
	p.In(report.Bold).Linef("%s %s: %s in %s", t.Noun, t.Name, verdict, report.Count(t.Fights, "fight"))
	if len(t.Builds) > 1 || t.Builds[0] != t.Name {
		p.Line("Tried as " + report.Some(t.Builds, mostBuilds) + ".")
	}
	for _, note := range t.Notes {
		p.In(report.Yellow).Line(note)
	}

	p.Line("")
	t.printRules(p)
	for _, excerpt := range t.Examples {
		p.Line("")
		p.In(report.Bold).Line("At work: " + excerpt.Fight)
		for _, line := range excerpt.Lines {
			p.Line("  " + line)
		}
	}
	if len(t.Examples) > 0 {
		p.Line("")
		p.In(report.Dim).Line("The whole of the first: " + t.Replay(t.Examples[0].Seed))
	}
	t.warnOfThinEvidence(p)
	if len(t.Faults) > 0 {
		p.Line("")
	}
}

// warnOfThinEvidence names the rules that applied in too few fights for "no faults" to mean much.
func (t Tryout) warnOfThinEvidence(p report.Printer) {
	const enoughFights, mostNamed = 10, 3
	var seldom []string
	for _, use := range t.Rules {
		if use.Applied > 0 && use.Applied < min(enoughFights, use.Of) {
			seldom = append(seldom, fmt.Sprintf("%s applied in only %s", t.describe(use), report.Count(use.Applied, "fight")))
		}
	}
	if len(seldom) > 0 && len(t.Faults) == 0 {
		p.Line("")
		p.In(report.Yellow).Linef("The evidence is thin: %s. Write a test to be sure.", report.Some(seldom, mostNamed))
	}
}

func (t Tryout) describe(use workbench.RuleUse) string {
	if use.Owner != t.Name {
		return use.Owner + ": " + use.Rule
	}
	return use.Rule
}

func (t Tryout) printRules(p report.Printer) {
	if len(t.Rules) == 0 {
		p.Line("It has no modifiers, hooks or actions of its own to count. The game's rules may still read it.")
		return
	}
	applied := report.Table{Align: "rr", Header: []string{"in fights", "times", "rule"}}
	var never []workbench.RuleUse
	for _, use := range t.Rules {
		if use.Applied == 0 {
			never = append(never, use)
			continue
		}
		times := "in force"
		if use.Times > 0 {
			times = fmt.Sprint(use.Times)
		}
		applied.Add(fmt.Sprintf("%d of %d", use.Applied, use.Of), times, t.describe(use))
	}
	if len(applied.Rows) > 0 {
		applied.Print(p)
	}
	if len(never) > 0 && len(applied.Rows) > 0 {
		p.Line("")
	}
	if len(never) > 0 {
		p.In(report.Yellow).Line("Never applied:")
	}
	for _, use := range never {
		p.Linef("  %s  %s", t.describe(use), use.Pos.FileLine())
		p.Linef("    In %s, %s.", report.Count(use.Of, "fight"), use.Remark)
	}
}

type tryoutJSON struct {
	workbench.Tryout
	Seed   uint64         `json:"seed"`
	Faults []tryFaultJSON `json:"faults"`
}

type tryFaultJSON struct {
	Code    diag.Code `json:"code"`
	Message string    `json:"message"`
	Seed    uint64    `json:"seed"`
	Fight   string    `json:"fight"`
	Fights  int       `json:"fights"`
	Replay  string    `json:"replay"`
}

// JSON returns the tryout with its faults.
func (t Tryout) JSON() any {
	shape := tryoutJSON{Tryout: t.Tryout, Seed: t.Seed, Faults: []tryFaultJSON{}}
	for _, f := range t.Faults {
		shape.Faults = append(shape.Faults, tryFaultJSON{f.Fault.Code, f.Fault.Error(), f.Seed, f.Fight, f.Fights, t.Replay(f.Seed)})
	}
	return shape
}
