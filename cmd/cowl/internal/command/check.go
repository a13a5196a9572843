package command

import (
	"context"
	"slices"

	"github.com/spf13/pflag"

	"github.com/cowl-lang/cowl/cmd/internal/prompt"
	"github.com/cowl-lang/cowl/cmd/internal/report"
	"github.com/cowl-lang/cowl/lang/diag"
)

var check = prompt.Command{
	Name: "check", Args: "[PATH...]", In: prompt.CLI, Shared: prompt.RuleFlags,
	Short: "Find the mistakes in rules, without running them",
	Long: `Find the mistakes in rules and their tests, without running them.
Each PATH is a file, a folder or a built-in ruleset, and is loaded by itself over any -r.`,
	Example: `cowl check house.cowl
cowl check --strict examples/brawl`,
	Setup: func(flags *pflag.FlagSet) prompt.Run {
		options := new(checkOptions)
		flags.BoolVar(&options.strict, "strict", false, "fail on warnings and sheet problems too")
		return options.run
	},
}

type checkOptions struct{ strict bool }

// A target is the rules that one PATH stands for.
type target struct {
	name  string
	rules prompt.Rules
}

// targets puts each path over the base. With no paths, the target is the base itself.
func targets(base prompt.Rules, paths []string) (all []target) {
	if len(paths) == 0 {
		names := base.Names()
		return []target{{names[len(names)-1], base}}
	}
	for _, path := range paths {
		all = append(all, target{path, base.With(path)})
	}
	return all
}

func (o *checkOptions) run(ctx context.Context, s *prompt.Session, paths []string) (err error) {
	for _, target := range targets(s.Rules, paths) {
		faults := faultsOf(ctx, target.rules)
		if ctx.Err() != nil {
			return ctx.Err()
		}
		s.Err.Faults(faults)
		s.Out.Linef("%s: %s", target.name, tally(faults))
		if faults.Failed() || o.strict && len(faults) > 0 {
			err = prompt.ErrReported
		}
	}
	return err
}

func faultsOf(ctx context.Context, wanted prompt.Rules) diag.List {
	rules, err := loadRules(ctx, wanted)
	if err != nil {
		return diag.All(err)
	}
	faults := rules.Warnings()
	for _, test := range rules.Tests(ctx) {
		if ctx.Err() == nil {
			warnings, err := test.CheckWithWarnings(ctx)
			faults = slices.Concat(faults, warnings, diag.All(err))
		}
	}
	problems, err := rules.Problems(ctx)
	return append(append(faults.Sorted(), problems...), diag.All(err)...)
}

func tally(faults diag.List) string {
	warnings := 0
	for _, fault := range faults {
		if fault.Warning {
			warnings++
		}
	}
	switch {
	case len(faults) == 0:
		return "ok"
	case warnings == 0:
		return report.Count(len(faults), "error")
	}
	return report.Count(len(faults)-warnings, "error") + ", " + report.Count(warnings, "warning")
}
