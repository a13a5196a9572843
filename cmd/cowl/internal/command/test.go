package command

import (
	"context"
	goruntime "runtime"
	"strings"

	"github.com/spf13/pflag"

	"github.com/cowl-lang/cowl/cmd/internal/prompt"
	"github.com/cowl-lang/cowl/cmd/internal/report"
	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/runtime"
)

var test = prompt.Command{
	Name: "test", Args: "[PATH...]", In: prompt.CLI, Shared: prompt.RuleFlags,
	Short: "Run the tests in some rules",
	Long: `prompt.Run the tests in each PATH, and not those of the layers below it.
Each PATH is a file, a folder or a built-in ruleset, and is loaded by itself over any -r.`,
	Example: `cowl test examples/brawl
cowl test -v --run armor house.cowl`,
	Setup: func(flags *pflag.FlagSet) prompt.Run {
		options := new(testOptions)
		flags.Uint64Var(&options.seed, "seed", 1, "roll the dice that a test does not script from seed `N`")
		flags.StringVar(&options.only, "run", "", "run only the tests whose name contains `TEXT`")
		flags.BoolVarP(&options.verbose, "verbose", "v", false, "name the tests that pass too")
		return options.run
	},
}

type testOptions struct {
	seed    uint64
	only    string
	verbose bool
}

func (o *testOptions) run(ctx context.Context, s *prompt.Session, paths []string) error {
	tests, complete := o.gather(ctx, s, paths)
	if len(tests) == 0 && !complete {
		return prompt.ErrReported
	}
	failed := 0
	for i, outcome := range runTests(ctx, tests, o.seed) {
		result := <-outcome
		s.Err.Faults(result.warnings)
		err := result.err
		switch {
		case ctx.Err() != nil:
			return ctx.Err()
		case err != nil:
			failed++
			s.Out.In(report.Red).Linef("FAIL  %s (%s)", tests[i].Name, tests[i].Pos.FileLine())
			s.Err.Faults(diag.All(err))
		case o.verbose:
			s.Out.Linef("ok    %s", tests[i].Name)
		}
	}
	s.Out.In(report.Bold).Linef("%d passed, %d failed", len(tests)-failed, failed)
	if failed > 0 || !complete {
		return prompt.ErrReported
	}
	return nil
}

// gather returns the tests to run, and whether the paths all loaded and had any.
func (o *testOptions) gather(ctx context.Context, s *prompt.Session, paths []string) (tests []runtime.Test, complete bool) {
	complete = true
	for _, target := range targets(s.Rules, paths) {
		rules, err := loadRules(ctx, target.rules)
		if err != nil {
			s.Err.Faults(diag.All(err))
			complete = false
			continue
		}
		s.Err.Faults(rules.Warnings())
		for _, test := range rules.Tests(ctx) {
			if strings.Contains(strings.ToLower(test.Name), strings.ToLower(o.only)) {
				tests = append(tests, test)
			}
		}
	}
	if complete && len(tests) == 0 {
		s.Err.Faults(diag.List{o.noTests()})
		s.Out.Line("0 passed, 0 failed")
		return nil, false
	}
	return tests, complete
}

func (o *testOptions) noTests() *diag.Diagnostic {
	if o.only != "" {
		return diag.New(diag.Pos{}, diag.Expect, "there are no tests with %q in their name", o.only)
	}
	return diag.New(diag.Pos{}, diag.Expect, "there are no tests here").WithFix(`add one, like test "two and two" { expect 2 + 2 == 4 }`)
}

type testResult struct {
	warnings diag.List
	err      error
}

// runTests starts the tests on every core, and returns where each one's result will arrive.
func runTests(ctx context.Context, tests []runtime.Test, seed uint64) []chan testResult {
	results := make([]chan testResult, len(tests))
	queue := make(chan int, len(tests))
	for i := range tests {
		results[i] = make(chan testResult, 1)
		queue <- i
	}
	close(queue)
	for range goruntime.GOMAXPROCS(0) {
		go func() {
			for i := range queue {
				warnings, err := tests[i].RunWithWarnings(ctx, seed)
				results[i] <- testResult{warnings, err}
			}
		}()
	}
	return results
}
