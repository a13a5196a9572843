package workbench

import (
	"cmp"
	"context"
	"errors"
	"math"
	goruntime "runtime"
	"slices"

	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime"
	"github.com/cowl-lang/cowl/runtime/workbench/internal/minmax"
)

// MinmaxOptions say what [Minmax] searches for. The zero value is ready to use.
type MinmaxOptions struct {
	// Against are the sides to beat, each written like "A, B(size = 5)". If it is empty, they are each of the [Cast].
	Against []string
	From    string   // a sheet to keep and add to
	Budget  int      // the points to spend; 0 means what the rules allow
	Without []string // stats, traits, facets and nouns of traits that may not be bought

	Effort  int // how long it searches; 0 means 10
	Trials  int // fresh fights for each build that is reported; 0 means 1,000
	Seed    uint64
	Workers int // 0 is one for each core
	// Progress, if it is set, is told what is being done, and how far the whole search has come.
	Progress func(label string, done, of int)
}

// BestBuilds are what [Minmax] found.
type BestBuilds struct {
	Builds  []Build  `json:"builds"` // the most wins first
	Against []string `json:"against"`
	Budget  int      `json:"budget"`
	Seed    uint64   `json:"seed"`
	Tried   int      `json:"tried"` // legal builds
	Fights  int      `json:"fights"`
	// Faults has one fight for each place at which the rules failed.
	Faults []BuildFault `json:"faults"`
	// Skipped are the traits, and nouns of traits, that the search could not or would not buy.
	Skipped []Skipped `json:"skipped"`
}

// A Build is a sheet that has no problems, and how it did in fights that had no part in choosing it.
type Build struct {
	Name   string      `json:"name"`
	Sheet  string      `json:"sheet"`
	Spent  value.Value `json:"spent"`
	Trials int         `json:"trials"`
	// WinRate counts neither a draw nor a fight that failed as a win.
	WinRate           Estimate           `json:"win_rate"`
	WinRateByOpponent map[string]float64 `json:"win_rate_by_opponent"`
	DrawRate          float64            `json:"draw_rate"`
	FaultRate         float64            `json:"fault_rate"`
	// CarriedBy are the purchases that it clearly misses, and Pairs those of them that add more together than apart.
	CarriedBy []Reliance `json:"carried_by"`
	Pairs     []Reliance `json:"pairs"`
}

// A Reliance is one purchase of a build, or two, and how often the build wins with them taken away.
type Reliance struct {
	Purchases []string `json:"purchases"`
	Without   Estimate `json:"win_rate_without"`
}

// A BuildFault is a fight that the rules could not finish. With Sheet added to them, Scene and Seed play it again.
type BuildFault struct {
	Sheet string           `json:"sheet"`
	Scene string           `json:"scene"`
	Seed  uint64           `json:"seed"`
	Fault *diag.Diagnostic `json:"fault"`
}

const (
	defaultEffort      = 10
	defaultFreshFights = 1000
	mostOpponents      = 16
)

// Minmax searches the legal builds for those that win most, over stats, traits, levels, options and facets.
// One seed gives one result, on any number of workers. A fault in a fight is part of the result, and not an error.
//
// If ctx is canceled once some builds have fought, it still gives the best so far about 100 fresh fights each, and
// returns those.
func Minmax(ctx context.Context, rules *runtime.Ruleset, options MinmaxOptions) (BestBuilds, error) {
	plan, err := planMinmax(ctx, rules, options)
	if err != nil {
		return BestBuilds{}, cmp.Or(ctx.Err(), err)
	}
	found, err := minmax.Search(ctx, plan)
	if err != nil {
		return BestBuilds{}, err
	}
	result := BestBuilds{
		Against: plan.Opponents, Budget: plan.Budget, Seed: plan.Seed, Tried: found.Tried, Fights: found.Fights,
		Faults: []BuildFault{}, Skipped: []Skipped{},
	}
	for _, finalist := range found.Finalists {
		result.Builds = append(result.Builds, reportedBuild(finalist, plan.Opponents))
	}
	for _, f := range found.Faults {
		result.Faults = append(result.Faults, BuildFault{f.Sheet, f.Sides[0] + " vs " + f.Sides[1], f.Seed, diag.All(f.Err)[0]})
	}
	for _, noun := range found.Free {
		result.Skipped = append(result.Skipped, Skipped{noun, "free and unlimited, so for the GM to give"})
	}
	for _, name := range found.Unlisted {
		result.Skipped = append(result.Skipped, Skipped{name, "an option must be set, and its values are not listed"})
	}
	return result, nil
}

func planMinmax(ctx context.Context, rules *runtime.Ruleset, options MinmaxOptions) (minmax.Plan, error) {
	cores := goruntime.GOMAXPROCS(0)
	plan := minmax.Plan{
		Rules:     rules,
		Without:   options.Without,
		Effort:    cmp.Or(options.Effort, defaultEffort),
		Trials:    cmp.Or(options.Trials, defaultFreshFights),
		Seed:      options.Seed,
		Workers:   cmp.Or(options.Workers, cores),
		Progress:  options.Progress,
		UsesLevel: usesLevel,
	}
	if plan.Progress == nil {
		plan.Progress = func(string, int, int) {}
	}
	if min(options.Effort, options.Trials, options.Budget, options.Workers) < 0 {
		return plan, diag.New(diag.Pos{}, diag.Range, "a search's effort, trials, budget and workers cannot be below 0")
	}
	if err := checkBuyable(rules, options.Without); err != nil {
		return plan, err
	}
	cast, err := Cast(ctx, rules)
	if err != nil {
		return plan, err
	}
	cast = slices.DeleteFunc(cast, func(sheet runtime.Sheet) bool { return sheet.Spent.IsNone() })
	if len(cast) == 0 {
		return plan, diag.New(diag.Pos{}, diag.Unknown, "these rules have no characters to build against").WithFix("declare one")
	}

	plan.Noun = cast[0].Noun
	plan.Examples = evenlySpaced(cast, mostOpponents)
	for _, side := range options.Against {
		if !slices.Contains(plan.Opponents, side) {
			plan.Opponents = append(plan.Opponents, side)
		}
	}
	if options.From != "" {
		kept, err := rules.NewGame(runtime.Options{}).Sheet(ctx, options.From)
		if err != nil {
			return plan, err
		}
		plan.Noun, plan.From, plan.Examples = kept.Noun, kept.Name, nil
	}
	if err := settleBudget(ctx, &plan, options.Budget, cast); err != nil {
		return plan, err
	}
	if len(plan.Opponents) == 0 {
		plan.Opponents = nearestInPrice(cast, plan.Budget)
	}
	return plan, checkOpponents(ctx, rules, plan.Opponents)
}

// nearestInPrice returns the names of some of the cast, starting with those who spend about as much as the budget.
func nearestInPrice(cast []runtime.Sheet, budget int) (names []string) {
	gap := func(sheet runtime.Sheet) float64 { return math.Abs(spent(sheet) - float64(budget)) }
	cast = slices.SortedStableFunc(slices.Values(cast), func(x, y runtime.Sheet) int { return cmp.Compare(gap(x), gap(y)) })
	for _, sheet := range cast[:min(len(cast), mostOpponents)] {
		names = append(names, sheet.Name)
	}
	return names
}

// checkBuyable refuses a name that no purchase has, since a slip would leave the search free to buy what was meant.
func checkBuyable(rules *runtime.Ruleset, names []string) error {
	known := map[string]bool{}
	var spellings []string
	stats, _ := rules.List("stat") // the language's own noun
	for _, d := range slices.Concat(declaredAs(rules, "trait"), stats) {
		spellings = append(spellings, d.Name, d.Noun)
		for _, spelling := range []string{d.Name, d.Noun, d.Noun + d.Name} {
			known[value.Fold(spelling)] = true
		}
	}
	for _, name := range names {
		if !known[value.Fold(name)] {
			return diag.New(diag.Pos{}, diag.Unknown, "there is no stat, trait or kind of trait called %s", name).
				Suggest(name, slices.Values(spellings))
		}
	}
	return nil
}

// checkOpponents has each side fight itself. It fails if one cannot be read, or if none of them can finish a fight.
func checkOpponents(ctx context.Context, rules *runtime.Ruleset, sides []string) error {
	fight := engine.NewFighter(rules)
	var failures []error
	for _, side := range sides {
		_, err := fight(ctx, [2]string{side, side}, 0, math.MaxInt)
		if failure, inFight := errors.AsType[*runtime.TrialError](err); inFight {
			failures = append(failures, diag.All(failure.Err)[0].WithNote(diag.Pos{}, "in the fight %s vs %[1]s, with seed 0", side))
		} else if err != nil {
			return err
		}
	}
	if len(failures) == len(sides) {
		return failures[0]
	}
	return nil
}

func reportedBuild(f minmax.Finalist, opponents []string) Build {
	b := Build{
		Name: f.Name, Sheet: f.Sheet, Spent: f.Spent, Trials: f.Wins.Of,
		WinRate: EstimateRate(f.Wins), WinRateByOpponent: map[string]float64{},
		DrawRate: f.Draws.Value(), FaultRate: f.Failed.Value(),
		CarriedBy: []Reliance{}, Pairs: []Reliance{},
	}
	for i, wins := range f.ByOpponent {
		b.WinRateByOpponent[opponents[i]] = wins.Value()
	}
	for _, p := range f.Purchases {
		b.CarriedBy = append(b.CarriedBy, Reliance{[]string{p.Name}, EstimateRate(p.Without)})
	}
	for _, p := range f.Pairs {
		b.Pairs = append(b.Pairs, Reliance{[]string{p.Purchases[0].Name, p.Purchases[1].Name}, EstimateRate(p.Neither)})
	}
	return b
}
