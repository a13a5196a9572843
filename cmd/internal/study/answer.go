package study

import (
	"math"
	"slices"

	"github.com/cowl-lang/cowl/cmd/internal/report"
	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime"
	"github.com/cowl-lang/cowl/runtime/workbench"
)

// An Answer is the distribution of one piece of code.
type Answer struct {
	runtime.Distribution
	Code   string
	Step   int // of the sweep
	Trials int // 0 if it is exact
}

func (a Answer) only(kind value.Kind) bool {
	return !slices.ContainsFunc(a.Outcomes, func(o runtime.Outcome) bool { return o.Value.Kind() != kind })
}

func (a Answer) estimate(p float64) workbench.Estimate {
	if a.Trials == 0 {
		return workbench.Estimate{Value: p, Low: p, High: p}
	}
	return workbench.EstimateRate(runtime.Rate{Count: int(math.Round(p * float64(a.Trials))), Of: a.Trials})
}

// search returns the place of a value among the outcomes, or else that of the next one above it.
func (a Answer) search(v value.Value) (place int, found bool) {
	return slices.BinarySearchFunc(a.Outcomes, v, func(o runtime.Outcome, v value.Value) int { return value.Order(o.Value, v) })
}

func (a Answer) outcome(v value.Value) runtime.Outcome {
	i, found := a.search(v)
	if !found {
		return runtime.Outcome{Value: v}
	}
	return a.Outcomes[i]
}

// chance returns the chance of one value.
func (a Answer) chance(v value.Value) workbench.Estimate { return a.estimate(a.outcome(v).P) }

func (a Answer) mean() (mean workbench.Estimate, ok bool) {
	return workbench.EstimateMean(a.Distribution, a.Trials)
}

// unknown stands for the interval of a mean when every trial gave the same.
const unknown = "unknown"

func meanRange(mean workbench.Estimate) string {
	if mean.Interval() == nil {
		return unknown
	}
	return report.Decimal(mean.Low) + " to " + report.Decimal(mean.High)
}

// explainUnknown says why a mean has no interval, and what the trials do show.
func explainUnknown(p report.Printer, trials int) {
	if trials == 1 {
		p.Line("A mean has no interval after one trial.")
		return
	}
	p.Linef("A mean has no interval when every trial gives the same. Other results may yet have a chance of up to %s.",
		Share(workbench.EstimateRate(runtime.Rate{Of: trials}).High))
}

// percent shows a chance as finely as it is known.
func (a Answer) percent(p float64) string {
	if a.Trials == 0 {
		return report.Percent(p)
	}
	return Share(p)
}

// mostRows is how many outcomes are listed one by one, unless all are asked for.
const mostRows = 60

func (a Answer) print(p report.Printer, all bool) {
	if a.Trials == 0 {
		report.Odds(p, a.asShown(), all)
		return
	}
	p.Linef("Estimated from %s.", report.Count(a.Trials, "trial"))
	mean, numeric := a.mean()
	if all || len(a.Outcomes) <= mostRows {
		a.sampleTable(numeric).Print(p)
	} else {
		report.Odds(p, a.asShown(), false)
		p.Linef("Each chance is good to ±%s or better.", Share(widestMargin(a.Trials)))
	}
	if numeric {
		p.In(report.Bold).Linef("mean %s (95%% interval %s), median %s", report.Decimal(mean.Value), meanRange(mean), report.Median(a.Distribution))
	}
	if numeric && mean.Interval() == nil {
		explainUnknown(p, a.Trials)
	}
}

func (a Answer) sampleTable(numeric bool) *report.Table {
	table := &report.Table{Align: "lrrr", Header: []string{"value", "chance", "95% interval", "", ""}}
	if numeric {
		table.Align = "rrrr"
		table.Header[3] = "at least"
	}
	tallest := 0.0
	left := a.Trials // the trials that gave this row's value or a higher one
	for _, o := range a.Outcomes {
		tallest = max(tallest, o.P)
	}
	for _, o := range a.asShown().Outcomes {
		cells := []string{o.Value.String(), Share(o.P), shares(a.estimate(o.P)), "", report.Bar(o.P, tallest)}
		if numeric {
			cells[3] = Share(float64(left) / float64(a.Trials))
		}
		left -= int(math.Round(o.P * float64(a.Trials)))
		table.Add(cells...)
	}
	return table
}

type answerJSON struct {
	Code         string                 `json:"code,omitempty"`
	For          map[string]value.Value `json:"for,omitempty"`
	Trials       int                    `json:"trials,omitempty"`
	Outcomes     []outcomeJSON          `json:"outcomes"`
	Mean         *float64               `json:"mean"`
	MeanInterval *[]float64             `json:"mean_interval,omitempty"` // null if the trials give none
	Median       value.Value            `json:"median"`
	Deviation    *float64               `json:"deviation"`
	LeftOut      float64                `json:"left_out"`
}

type outcomeJSON struct {
	Value    value.Value `json:"value"`
	P        float64     `json:"p"`
	Exact    string      `json:"exact,omitempty"`
	Interval []float64   `json:"interval,omitempty"`
}

func (a Answer) json() answerJSON {
	shape := answerJSON{Trials: a.Trials, Outcomes: make([]outcomeJSON, len(a.Outcomes)), LeftOut: a.LeftOut}
	for i, outcome := range a.Outcomes {
		shape.Outcomes[i] = outcomeJSON{Value: outcome.Value, P: outcome.P}
		if outcome.Exact != nil {
			shape.Outcomes[i].Exact = outcome.Exact.RatString()
		}
		if a.Trials > 0 {
			shape.Outcomes[i].Interval = a.estimate(outcome.P).Interval()
		}
	}
	if mean, deviation, ok := a.Moments(); ok {
		shape.Mean = finite(mean)
		shape.Median = report.Median(a.Distribution)
		shape.Deviation = finite(deviation)
	}
	if mean, ok := a.mean(); ok && a.Trials > 0 {
		shape.MeanInterval = new(mean.Interval())
	}
	return shape
}

func finite(x float64) *float64 {
	if math.IsInf(x, 0) || math.IsNaN(x) {
		return nil
	}
	return &x
}
