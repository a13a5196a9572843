package study

import (
	"slices"
	"strings"

	"github.com/cowl-lang/cowl/cmd/internal/report"
	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime/workbench"
)

// Odds are the answers for some pieces of code, at each step of a sweep.
type Odds struct {
	Sweep   Sweep
	Codes   []string
	Answers []Answer // by step, and then by code
	All     bool     // list every outcome
}

func (o Odds) single() bool { return len(o.Sweep) == 0 && len(o.Codes) == 1 }

func (o Odds) label(a Answer) string {
	if len(o.Sweep) == 0 {
		return a.Code
	}
	step := o.Sweep.label(a.Step, "=")
	if len(o.Codes) == 1 {
		return step
	}
	return a.Code + ", " + step
}

// values returns every value that any answer can have, in order.
func (o Odds) values() (all []value.Value) {
	for _, a := range o.Answers {
		for _, outcome := range a.Outcomes {
			all = append(all, outcome.Value)
		}
	}
	slices.SortFunc(all, orderOf(o.Answers...).compare)
	return slices.CompactFunc(all, func(a, b value.Value) bool { return value.Order(a, b) == 0 })
}

// The figures that can sum up an answer.
const (
	byChance = "chance"
	byMean   = "mean"
)

// figures sums up each answer in one figure: the chance of true, or the mean. It gives none if they are not alike.
func (o Odds) figures() (what string, figures []workbench.Estimate) {
	if !slices.ContainsFunc(o.Answers, func(a Answer) bool { return !a.only(value.KindBool) }) {
		for _, a := range o.Answers {
			figures = append(figures, a.chance(value.Bool(true)))
		}
		return byChance, figures
	}
	for _, a := range o.Answers {
		mean, ok := a.mean()
		if !ok {
			return "", nil
		}
		figures = append(figures, mean)
	}
	return byMean, figures
}

// Print writes one answer in full, several side by side, a sweep with a row for each step, or a grid.
func (o Odds) Print(p report.Printer) {
	if o.single() {
		o.Answers[0].print(p, o.All)
		return
	}
	what, figures := o.figures()
	if what == "" || what == byMean && (len(o.Sweep) == 0 || o.All) {
		o.printOutcomes(p, what == byMean)
	}
	switch {
	case what != "" && o.Sweep.isGrid():
		printHeatMaps(p, o.heatMaps(what, figures))
	case what != "":
		o.summary(what, figures).Print(p)
	}
	if trials := o.Answers[0].Trials; trials > 0 {
		p.In(report.Dim).Linef("Estimated from %s each.", report.Count(trials, "trial"))
		if slices.ContainsFunc(figures, func(e workbench.Estimate) bool { return e.Interval() == nil }) {
			explainUnknown(p, trials)
		}
	}
}

func (o Odds) printOutcomes(p report.Printer, numeric bool) {
	table := report.Table{Header: []string{"value"}, Align: rightAligned(1, len(o.Answers))}
	for _, a := range o.Answers {
		table.Header = append(table.Header, o.label(a))
	}
	values := o.values()
	perRow := 1
	if numeric && !o.All {
		perRow = 1 + (len(values)-1)/mostRows
	}
	for band := range slices.Chunk(values, perRow) {
		row := []string{band[0].String()}
		if len(band) > 1 {
			row[0] += ".." + band[len(band)-1].String()
		}
		for _, a := range o.Answers {
			row = append(row, a.cell(band))
		}
		table.Add(row...)
	}
	table.Print(p)
	if numeric {
		p.Line("")
	}
}

// cell returns the chance of any of some values.
func (a Answer) cell(band []value.Value) string {
	total := 0.0
	for _, v := range band {
		total += a.outcome(v).P
	}
	if exact := a.outcome(band[0]).Exact; exact != nil && len(band) == 1 {
		return exact.RatString()
	}
	return a.percent(total)
}

func (o Odds) summary(what string, figures []workbench.Estimate) *report.Table {
	table := &report.Table{Align: "lrrrr", Header: []string{"", what, "", "", "", ""}}
	tallest := 0.0
	for _, figure := range figures {
		tallest = max(tallest, figure.Value)
	}
	for i, a := range o.Answers {
		figure := figures[i]
		row := []string{o.label(a), a.cell([]value.Value{value.Bool(true)}), shares(figure), "", "", report.Bar(max(figure.Value, 0), tallest)}
		if what == byMean {
			_, deviation, _ := a.Moments()
			table.Header[3], table.Header[4] = "median", "deviation"
			row[1], row[2] = report.Decimal(figure.Value), meanRange(figure)
			row[3], row[4] = report.Median(a.Distribution).String(), report.Decimal(deviation)
		}
		if a.Trials == 0 {
			row[2] = ""
		} else {
			table.Header[2] = "95% interval"
		}
		table.Add(row...)
	}
	return table
}

// JSON returns the one answer, or {"results": […]}.
func (o Odds) JSON() any {
	if o.single() {
		return o.Answers[0].json()
	}
	results := make([]answerJSON, len(o.Answers))
	for i, a := range o.Answers {
		results[i] = a.json()
		results[i].Code = a.Code
		results[i].For = o.Sweep.json(a.Step)
	}
	return map[string]any{"results": results}
}

// Rows has a row for each outcome of each answer.
func (o Odds) Rows() [][]string {
	headings := slices.Concat([]string{"code"}, o.Sweep.headings(), []string{"value", "chance"})
	if first := o.Answers[0]; first.Trials > 0 {
		headings = append(headings, "low", "high")
	} else if len(first.Outcomes) > 0 && first.Outcomes[0].Exact != nil {
		headings = append(headings, "numerator", "denominator")
	}
	rows := [][]string{headings}
	for _, a := range o.Answers {
		for _, outcome := range a.Outcomes {
			chance := numbers(a.estimate(outcome.P))
			if outcome.Exact != nil {
				chance[1], chance[2] = outcome.Exact.Num().String(), outcome.Exact.Denom().String()
			}
			rows = append(rows, slices.Concat([]string{a.Code}, o.Sweep.cells(a.Step), []string{cellOf(outcome.Value)}, chance)[:len(headings)])
		}
	}
	return rows
}

// Chart draws the distributions or, for a sweep, the figure that sums each one up.
func (o Odds) Chart() Chart {
	title := strings.Join(o.Codes, " vs ")
	what, figures := o.figures()
	if what != "" && o.Sweep.isGrid() {
		return Chart{HeatMaps: o.heatMaps(what, figures)}
	}
	if what != "" && len(o.Sweep) > 0 {
		c := Chart{Title: title, XLabel: o.Sweep[0].Name, YLabel: what, Percent: what == byChance}
		places, names := axis(o.Sweep[0].Values)
		c.Names = names
		c.Bars = names != nil
		c.Series = make([]Series, len(o.Codes))
		for i, a := range o.Answers {
			series := &c.Series[i%len(o.Codes)]
			series.Name = a.Code
			series.Points = append(series.Points, Point{X: places[a.Step], Y: figures[i]})
		}
		return c
	}
	values := o.values()
	places, names := axis(values)
	c := Chart{Title: "Odds of " + title, XLabel: "value", YLabel: "chance", Percent: true, Names: names}
	c.Bars = o.hasBars(values, names)
	for _, a := range o.Answers {
		series := Series{Name: o.label(a)}
		for i, v := range values {
			if !c.Bars && i > 0 {
				series.Points = append(series.Points, zerosBetween(places[i-1], places[i])...)
			}
			if chance := a.chance(v); chance.Value > 0 || !c.Bars {
				series.Points = append(series.Points, Point{X: places[i], Y: chance})
			}
		}
		c.Series = append(c.Series, series)
	}
	return c
}

func (o Odds) hasBars(values []value.Value, names []string) bool {
	// Between fractions there is no next value at which a line could come down to zero.
	return names != nil || !allWhole(values) || len(o.Answers) == 1 && len(values) <= mostRows
}

func allWhole(values []value.Value) bool {
	return !slices.ContainsFunc(values, func(v value.Value) bool { return !v.IsWhole() })
}

// zerosBetween returns the points that hold a line at zero over the whole numbers between two outcomes.
func zerosBetween(left, right float64) []Point {
	switch gap := right - left; {
	case gap > 2:
		return []Point{{X: left + 1}, {X: right - 1}}
	case gap == 2:
		return []Point{{X: left + 1}}
	}
	return nil
}
