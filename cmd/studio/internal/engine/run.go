package engine

import (
	"context"
	"slices"
	"strings"

	"github.com/cowl-lang/cowl/cmd/internal/prompt"
	"github.com/cowl-lang/cowl/cmd/internal/report"
	"github.com/cowl-lang/cowl/cmd/internal/session"
	"github.com/cowl-lang/cowl/cmd/internal/study"
	"github.com/cowl-lang/cowl/lang/diag"
)

type runRequest struct {
	project
	Input string // as it would be typed at the prompt
	Seed  string // a text, since a page's numbers cannot hold every seed
}

// An outcome is what came of a command.
type outcome struct {
	Output []block
	Why    []happening // the trace of what Output tells of
	Failed bool

	// These are set by odds and sim.
	Chart       *study.Chart
	Tails       []tail
	Spreadsheet string // as CSV
	Trials      int    // 0 if the result is exact
	// Estimate is the command that estimates what odds found too large.
	Estimate string
}

// A tail is the odds again, as the chance of at least or at most each value.
type tail struct {
	Name   string
	Chart  study.Chart
	Output []block
}

// run runs one command in a game of its own.
func (c call) run(ctx context.Context, r runRequest) (result outcome, err error) {
	seed, err := prompt.ParseSeed(r.Seed)
	if err != nil {
		return result, err
	}
	if prompt.AsksOddsOfPlainDice(r.Input) {
		// So the page's first chart need not wait for the rules, and an error in those does not keep it back.
		r.project = project{Layer: noRules}
	}
	out := &screen{project: r.project, hasCharts: true}
	s := newSession(&host{c, r.Files}, out, r.rules(), seed)
	s.Studied = result.note
	hasResult := false
	s.Show = func(event session.Event) error {
		switch event := event.(type) {
		case session.Narrated:
			hasResult = true
			out.tell(event.Lines)
			return nil
		case session.Evaluated:
			hasResult = true
		}
		return s.Print(event)
	}
	err = s.Enter(ctx, r.Input)
	switch {
	case prompt.Interrupted(err):
		s.Err.In(report.Dim).Line("Stopped before the end.")
	case err != nil:
		result.Failed = true
		result.Estimate = prompt.EstimateFor(err)
		s.Explain(err)
	}
	result.Output = out.take()
	if hasResult && err == nil {
		result.Why = whyOf(ctx, s, out)
	}
	return result, nil
}

func (o *outcome) note(found study.Study) {
	o.Chart = new(found.Chart())
	var csv strings.Builder
	_ = study.WriteCSV(&csv, found.Rows()) // a Builder cannot fail
	o.Spreadsheet = csv.String()
	switch found := found.(type) {
	case study.Odds:
		o.Trials = found.Answers[0].Trials
		for _, t := range found.Tails() {
			out := new(screen)
			t.Print(out.printer())
			o.Tails = append(o.Tails, tail{t.Name(), t.Chart(), out.take()})
		}
	case study.Fights:
		o.Trials = found.Results[0].Trials
	}
}

// test runs the tests of the layer in use, from the seed that cowl test uses.
func (c call) test(ctx context.Context, p project) (outcome, error) {
	const seed = 1
	rules, err := c.load(ctx, p.Files, p.rules())
	if err != nil {
		return outcome{}, err
	}
	out := &screen{project: p}
	printer := out.printer()
	tests := rules.Tests(ctx)
	failed := 0
	for i, test := range tests {
		c.progress(test.Name, i, len(tests))
		warnings, err := test.RunWithWarnings(ctx, seed)
		switch {
		case ctx.Err() != nil:
			return outcome{}, ctx.Err()
		case err != nil:
			failed++
			printer.In(report.Red).Linef("✗ %s (%s)", test.Name, test.Pos.FileLine())
		default:
			printer.In(report.Green).Linef("✓ %s", test.Name)
		}
		printer.Faults(slices.Concat(warnings, diag.All(err)))
	}
	if len(tests) == 0 {
		printer.Line(`There are no tests here. Add one, like test "two and two" { expect 2 + 2 == 4 }`)
	} else {
		printer.In(report.Bold).Linef("%d passed, %d failed", len(tests)-failed, failed)
	}
	return outcome{Output: out.take(), Failed: failed > 0}, nil
}
