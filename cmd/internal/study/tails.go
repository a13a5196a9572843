package study

import (
	"slices"
	"strings"

	"github.com/cowl-lang/cowl/cmd/internal/report"
	"github.com/cowl-lang/cowl/lang/value"
)

// A Tail shows some odds as the chance of at least, or at most, each value.
type Tail struct {
	Odds   Odds
	AtMost bool
}

// Tails returns the two tails, or nothing unless the odds are of numbers, with no sweep.
func (o Odds) Tails() []Tail {
	hasOtherKinds := slices.ContainsFunc(o.Answers, func(a Answer) bool { return !a.only(value.KindNumber) })
	if hasOtherKinds || len(o.Sweep) > 0 || len(o.values()) == 0 {
		return nil
	}
	return []Tail{{o, false}, {o, true}}
}

// Name is "at least" or "at most".
func (t Tail) Name() string {
	if t.AtMost {
		return "at most"
	}
	return "at least"
}

// chances returns an answer's tail at some values, which it need not be able to give.
func (t Tail) chances(a Answer, values []value.Value) []float64 {
	atLeast, atMost := report.Tails(a.Distribution)
	chances := make([]float64, len(values))
	for i, v := range values {
		next, found := a.search(v)
		switch {
		case t.AtMost && found:
			chances[i] = atMost[next]
		case t.AtMost && next > 0:
			chances[i] = atMost[next-1]
		case !t.AtMost && next < len(atLeast):
			chances[i] = atLeast[next]
		}
	}
	return chances
}

// Print writes the answers side by side. One answer's own table already has both tails.
func (t Tail) Print(p report.Printer) {
	o := t.Odds
	if o.single() {
		o.Print(p)
		return
	}
	all := o.values()
	var values []value.Value
	for band := range slices.Chunk(all, 1+(len(all)-1)/mostRows) {
		values = append(values, band[0])
	}
	table := report.Table{Header: []string{t.Name()}, Align: rightAligned(1, len(o.Answers))}
	for _, v := range values {
		table.Add(v.String())
	}
	for _, a := range o.Answers {
		table.Header = append(table.Header, o.label(a))
		for i, chance := range t.chances(a, values) {
			table.Rows[i] = append(table.Rows[i], a.percent(chance))
		}
	}
	table.Print(p)
	if what, figures := o.figures(); what != "" {
		o.summary(what, figures).Print(p)
	}
}

// Chart draws each answer's tail.
func (t Tail) Chart() Chart {
	o := t.Odds
	values := withGapsFilled(o.values())
	places, names := axis(values)
	c := Chart{
		Title: "Odds of " + strings.Join(o.Codes, " vs "), XLabel: "value", YLabel: "chance of " + t.Name() + " that",
		Percent: true, Names: names, Bars: o.hasBars(values, names),
	}
	for _, a := range o.Answers {
		series := Series{Name: o.label(a)}
		for i, chance := range t.chances(a, values) {
			series.Points = append(series.Points, Point{X: places[i], Y: a.estimate(chance)})
		}
		c.Series = append(c.Series, series)
	}
	return c
}

// withGapsFilled adds the whole numbers between some others, if they are few. A missing bar would look like no chance.
func withGapsFilled(values []value.Value) []value.Value {
	const widest = 500
	low, isLowWhole := values[0].AsInt()
	high, isHighWhole := values[len(values)-1].AsInt()
	if !allWhole(values) || !isLowWhole || !isHighWhole || float64(high)-float64(low) > widest {
		return values
	}
	var filled []value.Value
	for step := range high - low + 1 {
		filled = append(filled, value.Int(low+step))
	}
	return filled
}
