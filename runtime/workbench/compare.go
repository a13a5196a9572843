package workbench

import (
	"math"
	"slices"

	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime"
)

// A Comparison is one figure of an answer, under old rules and under new.
type Comparison struct {
	Name   string   `json:"name"` // such as "heroes wins", "rounds", an outcome, or "mean"
	Old    float64  `json:"old"`
	New    float64  `json:"new"`
	Change Estimate `json:"change"`
	// BeyondChance says that the change's interval leaves out zero.
	BeyondChance bool `json:"beyond_chance"`
	// IsRate says that the figure is a chance, from 0 to 1, and not a mean.
	IsRate bool `json:"-"`
}

func compareMeans(name string, before, after Estimate) Comparison {
	change := after.minus(before)
	return Comparison{Name: name, Old: before.Value, New: after.Value, Change: change, BeyondChance: change.excludesZero()}
}

func compareRates(name string, before, after Estimate) Comparison {
	comparison := compareMeans(name, before, after)
	comparison.IsRate = true
	return comparison
}

// CompareFights compares two simulations of a scene: each side's wins, the draws if there were any, and the rounds.
func CompareFights(before, after runtime.Simulation) []Comparison {
	var comparisons []Comparison
	compared := map[string]bool{}
	for _, side := range slices.Concat(before.Sides, after.Sides) {
		if !compared[side.Name] {
			compared[side.Name] = true
			comparisons = append(comparisons, compareRates(side.Name+" wins", winsOf(before, side.Name), winsOf(after, side.Name)))
		}
	}
	if before.Draws.Count+after.Draws.Count > 0 {
		comparisons = append(comparisons, compareRates("draws", EstimateRate(before.Draws), EstimateRate(after.Draws)))
	}
	was, is := estimateBoth(summarizeRounds(before), summarizeRounds(after))
	return append(comparisons, compareMeans("rounds", was, is))
}

func winsOf(simulation runtime.Simulation, name string) Estimate {
	for _, side := range simulation.Sides {
		if side.Name == name {
			return EstimateRate(side.Wins)
		}
	}
	return EstimateRate(runtime.Rate{Of: simulation.Trials})
}

// mostSampledNumbers is how many different numbers from trials are compared one by one. More would each be too rare.
const mostSampledNumbers = 60

// CompareOdds compares two distributions that came from so many trials each or, if trials is 0, are exact.
// It gives the chance of each outcome, or just of true for a truth, and for numbers the mean as well.
// A great many sampled numbers are compared by their mean alone.
func CompareOdds(before, after runtime.Distribution, trials int) []Comparison {
	outcomes := outcomesOfEither(before, after)
	if allOfKind(before, value.KindBool) && allOfKind(after, value.KindBool) {
		outcomes = []value.Value{value.Bool(true)}
	}
	old, oldIsNumeric := summarize(before, trials)
	changed, newIsNumeric := summarize(after, trials)
	numeric := oldIsNumeric && newIsNumeric
	if numeric && trials > 0 && len(outcomes) > mostSampledNumbers {
		outcomes = nil
	}

	var comparisons []Comparison
	for _, v := range outcomes {
		comparisons = append(comparisons, compareRates(v.String(), chanceOf(v, before, trials), chanceOf(v, after, trials)))
	}
	if !numeric {
		return comparisons
	}
	if trials == 0 {
		return append(comparisons, compareMeans("mean", exactly(old.mean), exactly(changed.mean)))
	}
	was, is := estimateBoth(old, changed)
	return append(comparisons, compareMeans("mean", was, is))
}

func outcomesOfEither(a, b runtime.Distribution) []value.Value {
	var values []value.Value
	for _, outcome := range slices.Concat(a.Outcomes, b.Outcomes) {
		values = append(values, outcome.Value)
	}
	slices.SortFunc(values, value.Order)
	return slices.CompactFunc(values, func(x, y value.Value) bool { return value.Order(x, y) == 0 })
}

func chanceOf(v value.Value, d runtime.Distribution, trials int) Estimate {
	p := 0.0
	i, found := slices.BinarySearchFunc(d.Outcomes, v, func(o runtime.Outcome, v value.Value) int { return value.Order(o.Value, v) })
	if found {
		p = d.Outcomes[i].P
	}
	if trials == 0 {
		return exactly(p)
	}
	return EstimateRate(runtime.Rate{Count: int(math.Round(p * float64(trials))), Of: trials})
}
