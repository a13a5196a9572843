package study

import (
	"math"
	"slices"
	"strings"

	"github.com/cowl-lang/cowl/cmd/internal/report"
	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime/workbench"
)

// A HeatMap is one figure for each step of a two-way sweep.
type HeatMap struct {
	Title         string
	Rows, Columns Swept
	Cells         []Cell // row by row; an interrupted sweep lacks the last ones

	isRate bool
	// low and high are the figures at the ends of the scale, as they are shown.
	low, high string
}

// A Cell is a figure of a heat map.
type Cell struct {
	Text string
	Heat float64 // its place on the scale, from 0 to 1

	figure workbench.Estimate
}

// Scale says in words what the shading means.
func (h HeatMap) Scale() string { return "Shaded from " + h.low + " to " + h.high + "." }

// scaled gives each cell its heat. Rates run from 0 to 100%, and means from the least in any of the maps to the greatest.
func scaled(maps ...HeatMap) []HeatMap {
	low, high := 0.0, 1.0
	show := Share
	if !maps[0].isRate {
		low, high = math.Inf(1), math.Inf(-1)
		show = report.Decimal
		for _, h := range maps {
			for _, cell := range h.Cells {
				low = min(low, cell.figure.Value)
				high = max(high, cell.figure.Value)
			}
		}
	}
	for i, h := range maps {
		maps[i].low, maps[i].high = show(low), show(high)
		for j, cell := range h.Cells {
			// Equal figures, or infinite ones, have no place on a scale.
			if heat := (cell.figure.Value - low) / (high - low); !math.IsNaN(heat) {
				h.Cells[j].Heat = heat
			}
		}
	}
	return maps
}

// heatMaps returns a map for each piece of code.
func (o Odds) heatMaps(what string, figures []workbench.Estimate) []HeatMap {
	maps := make([]HeatMap, len(o.Codes))
	for i, code := range o.Codes {
		maps[i] = HeatMap{Title: "The " + what + " of " + code, Rows: o.Sweep[0], Columns: o.Sweep[1], isRate: what == byChance}
	}
	for i, a := range o.Answers {
		cell := Cell{Text: report.Decimal(figures[i].Value), figure: figures[i]}
		if what == byChance {
			cell.Text = a.cell([]value.Value{value.Bool(true)})
		}
		h := &maps[i%len(maps)]
		h.Cells = append(h.Cells, cell)
	}
	return scaled(maps...)
}

// heatMap returns how often the first side wins.
func (f Fights) heatMap() HeatMap {
	h := HeatMap{Rows: f.Sweep[0], Columns: f.Sweep[1], isRate: true}
	var names []string
	for _, result := range f.Results {
		name := endings(result)[0]
		rate := workbench.EstimateRate(rateOf(result, name))
		h.Cells = append(h.Cells, Cell{Text: Share(rate.Value), figure: rate})
		names = append(names, name)
	}
	side := names[0]
	if len(slices.Compact(names)) > 1 || f.Sides != nil {
		side = "the first side"
	}
	h.Title = "Wins for " + side + " in " + f.Scene
	return scaled(h)[0]
}

// shades go from cold to hot. They need no colour, so they survive a pipe or a paste.
var shades = []string{"··", "░░", "▒▒", "▓▓", "██"}

func printHeatMaps(p report.Printer, maps []HeatMap) {
	margin := 0.0
	for _, h := range maps {
		if !p.HasCharts() {
			p.In(report.Bold).Line(h.Title)
			h.table().Print(p)
			p.Line("")
		}
		for _, cell := range h.Cells {
			if e := cell.figure; e.Interval() != nil {
				margin = max(margin, e.High-e.Value, e.Value-e.Low)
			}
		}
	}
	if !p.HasCharts() {
		p.In(report.Dim).Line(strings.Join(shades, "") + " " + maps[0].Scale())
	}
	switch {
	case margin > 0 && maps[0].isRate:
		p.Linef("The widest 95%% interval is ±%s.", Share(margin))
	case margin > 0:
		p.Linef("The widest 95%% interval is ±%s.", report.Decimal(margin))
	}
}

func (h HeatMap) table() *report.Table {
	table := &report.Table{Header: []string{""}, Align: rightAligned(1, len(h.Columns.Values))}
	for _, v := range h.Columns.Values {
		table.Header = append(table.Header, h.Columns.Name+"="+v.String())
	}
	for i, cells := range slices.Collect(slices.Chunk(h.Cells, len(h.Columns.Values))) {
		row := []string{h.Rows.Name + "=" + h.Rows.Values[i].String()}
		for _, cell := range cells {
			shade := min(int(cell.Heat*float64(len(shades))), len(shades)-1)
			row = append(row, cell.Text+" "+shades[shade])
		}
		table.Add(row...)
	}
	return table
}
