package workbench

import (
	"context"
	"math"
	"slices"
	"sort"

	"github.com/cowl-lang/cowl/lang"
	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime"
	"github.com/cowl-lang/cowl/runtime/workbench/internal/minmax"
)

// noLimit is more points than any game allows.
const noLimit = 1 << 20

// A budgetProbe learns what a sheet may spend, by charging it until the rules complain.
type budgetProbe struct {
	rules      *runtime.Ruleset // with declareCharge
	noun, from string
}

func (p budgetProbe) sheet(ctx context.Context, body ...lang.Item) (runtime.Sheet, error) {
	const name = "Minmax Budget Probe"
	decl := &lang.Decl{Noun: nameNode(p.noun), Name: nameNode(name), Body: body}
	if p.from != "" {
		decl.Extends = nameNode(p.from)
	}
	rules, err := engine.WithLayer(ctx, p.rules, []lang.Item{decl})
	if err != nil {
		return runtime.Sheet{}, err
	}
	return rules.NewGame(runtime.Options{}).Sheet(ctx, name)
}

// limit returns the most that a sheet with some items may spend, or noLimit.
func (p budgetProbe) limit(ctx context.Context, body ...lang.Item) int {
	spending := func(points int, already runtime.Sheet) runtime.Sheet {
		more, _ := value.Sub(value.Int(int64(points)), already.Spent)
		sheet, _ := p.sheet(ctx, append(body, charge(more))...) // one that cannot be worked out breaks no rule
		return sheet
	}
	plain, _ := p.sheet(ctx, body...)
	unspent := spending(0, plain)
	isNew := func(problem *diag.Diagnostic) bool {
		return !slices.ContainsFunc(unspent.Problems, func(old *diag.Diagnostic) bool { return keyOf(old) == keyOf(problem) })
	}
	return sort.Search(noLimit, func(points int) bool { return slices.ContainsFunc(spending(points+1, plain).Problems, isNew) })
}

// settleBudget gives a plan the budget that is wanted or, for 0, that of the rules.
func settleBudget(ctx context.Context, plan *minmax.Plan, wanted int, cast []runtime.Sheet) error {
	withCharge, err := engine.WithLayer(ctx, plan.Rules, declareCharge())
	if err != nil {
		return err
	}
	probe := budgetProbe{withCharge, plan.Noun, plan.From}
	start, err := probe.sheet(ctx)
	if err != nil {
		return err
	}
	limit := probe.limit(ctx)
	plan.Budget = limit
	switch {
	case wanted > 0 && wanted != limit:
		plan.Budget = wanted
		plan.BudgetStat = probe.statThatSets(ctx, start, limit, wanted)
		plan.IsCapped = plan.BudgetStat == ""
	case limit == noLimit:
		// Rules that set no limit are held to what their dearest character spends.
		plan.Budget = 0
		for _, sheet := range cast {
			plan.Budget = max(plan.Budget, int(math.Ceil(spent(sheet))))
		}
		plan.IsCapped = true
	}

	switch {
	case plan.IsCapped && plan.Budget > limit:
		return diag.New(diag.Pos{}, diag.Range, "these rules let a sheet spend only %d, and no stat raises that to %d", limit, wanted).
			WithFix("change their budget with --set, or with a patch")
	case plan.IsCapped && plan.Budget == 0:
		return diag.New(diag.Pos{}, diag.Unknown, "these rules set no budget, and their characters spend nothing").
			WithFix("give the points to spend with --budget")
	case plan.From != "" && spent(start) > float64(plan.Budget):
		return diag.New(diag.Pos{}, diag.Range, "%s spends %s already, and the budget is %d", plan.From, start.Spent, plan.Budget).
			WithFix("raise it with --budget")
	}
	return nil
}

// statThatSets returns the stat, such as points, that moves a sheet's limit to the one that is wanted; or "" if none does.
func (p budgetProbe) statThatSets(ctx context.Context, start runtime.Sheet, limit, wanted int) string {
	for _, stat := range start.Stats {
		holdsLimit := stat.Kind == "stat" && !stat.Hidden && stat.Cost.IsNone() && stat.Base == value.Int(int64(limit))
		if holdsLimit && p.limit(ctx, assignment(stat.Name, value.Int(int64(wanted)))) == wanted {
			return stat.Name
		}
	}
	return ""
}
