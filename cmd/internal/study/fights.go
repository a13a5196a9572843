package study

import (
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/cowl-lang/cowl/cmd/internal/report"
	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime"
	"github.com/cowl-lang/cowl/runtime/present"
	"github.com/cowl-lang/cowl/runtime/workbench"
)

// Fights are the simulations of one scene, at each step of a sweep.
type Fights struct {
	Scene   string
	Sweep   Sweep
	Seed    uint64
	Results []runtime.Simulation
	// Openings say, for each result, how its units stood at the start.
	Openings []*runtime.Status
	// Sides, if it is set, names the sides by their places, since the sweep changes who is on them.
	Sides []string
	// Searched says that some side looked for better tactics. Unsearched, if it is set, is how it goes without them.
	Searched   bool
	Unsearched *runtime.Simulation
	// Replay returns the command that plays the fight of a seed.
	Replay func(seed uint64) string
}

// draws stands beside the sides' names, and is bracketed so as to be none of them.
const draws = "(draw)"

// endings returns the name of each side in any of the results, and then draws.
func endings(results ...runtime.Simulation) (names []string) {
	for _, result := range results {
		for _, side := range result.Sides {
			if !slices.Contains(names, side.Name) {
				names = append(names, side.Name)
			}
		}
	}
	return append(names, draws)
}

// rateOf returns how often a side won, or the fight was drawn.
func rateOf(result runtime.Simulation, ending string) runtime.Rate {
	for _, side := range result.Sides {
		if side.Name == ending {
			return side.Wins
		}
	}
	if ending == draws {
		return result.Draws
	}
	return runtime.Rate{Of: result.Trials}
}

// Print writes one simulation in full, a sweep with a row for each step, or a grid.
func (f Fights) Print(p report.Printer) {
	if len(f.Sweep) > 0 {
		f.bySide().printSweep(p)
		f.printSearch(p)
		return
	}
	result := f.Results[0]
	shortest := slices.IndexFunc(result.Rounds, func(fights int) bool { return fights > 0 })
	p.In(report.Bold).Linef("%s, of %.1f rounds on average (%d to %d)",
		report.Count(result.Trials, "fight"), result.MeanRounds(), shortest, len(result.Rounds)-1)
	sides := report.Table{Align: "lrr", Header: []string{"side", "wins", "95% interval", ""}}
	for _, name := range endings(result) {
		rate := workbench.EstimateRate(rateOf(result, name))
		sides.Add(name, Share(rate.Value), shares(rate), report.Bar(rate.Value, 1))
	}
	sides.Print(p)
	p.Line("")
	headings := []string{"unit", "side", "damage dealt", "taken", "ends out"}
	units := report.Table{Align: "llrrr", Header: headings}
	for _, unit := range result.Units {
		start := startText(f.startOf(0, unit.Name))
		if start != "" {
			units.Header = append(headings, "at the start")
		}
		units.Add(unit.Name, unit.Side, fmt.Sprintf("%.1f", unit.Dealt), fmt.Sprintf("%.1f", unit.Taken), Share(unit.Out.Value()), start)
	}
	units.Print(p)
	f.printSearch(p)
	if len(result.Sides) > 0 {
		f.printSamples(p, result.Sides[0])
	}
}

// startOf returns how a unit stood at the start of the fights of one step. One that was summoned later has no name.
func (f Fights) startOf(step int, name string) runtime.UnitStatus {
	if step < len(f.Openings) {
		for _, unit := range f.Openings[step].Units {
			if unit.Name == name {
				return unit
			}
		}
	}
	return runtime.UnitStatus{}
}

func startText(unit runtime.UnitStatus) string {
	if unit.Waiting {
		return "yet to arrive"
	}
	return present.FieldsText(unit.Values)
}

func (f Fights) printSamples(p report.Printer, side runtime.SideRecord) {
	if side.SampleWin != nil || side.SampleLoss != nil {
		p.Line("")
	}
	if side.SampleWin != nil {
		p.Linef("A win for %s:  %s", side.Name, f.Replay(*side.SampleWin))
	}
	if side.SampleLoss != nil {
		p.Linef("A loss for %s: %s", side.Name, f.Replay(*side.SampleLoss))
	}
}

// bySide returns the fights with the names in Sides, if there are any.
func (f Fights) bySide() Fights {
	f.Results = slices.Clone(f.Results)
	for step := range f.Results {
		sides := slices.Clone(f.Results[step].Sides)
		for i := range min(len(sides), len(f.Sides)) {
			sides[i].Name = f.Sides[i]
		}
		f.Results[step].Sides = sides
	}
	return f
}

func (f Fights) printSweep(p report.Printer) {
	if f.Sweep.isGrid() {
		printHeatMaps(p, []HeatMap{f.heatMap()})
	} else {
		f.sweepTable().Print(p)
	}
	p.Printf("%s each. ", report.Count(f.Results[0].Trials, "fight"))
	if step, isClose := f.fairest(); isClose {
		p.Linef("The closest to even is %s.", f.Sweep.label(step, " = "))
	} else {
		p.Line("None of these is close to an even fight.")
	}
}

func (f Fights) sweepTable() *report.Table {
	names := endings(f.Results...)
	table := &report.Table{Align: rightAligned(0, len(names)+3)}
	table.Header = slices.Concat([]string{f.Sweep[0].Name, names[0], "95% interval"}, names[1:], []string{"rounds", ""})
	for step, result := range f.Results {
		first := workbench.EstimateRate(rateOf(result, names[0]))
		row := []string{f.Sweep[0].Values[step].String(), Share(first.Value), shares(first)}
		for _, name := range names[1:] {
			row = append(row, Share(rateOf(result, name).Value()))
		}
		table.Add(append(row, fmt.Sprintf("%.1f", result.MeanRounds()), report.Bar(first.Value, 1))...)
	}
	return table
}

// fairest returns the step at which the first side's rate is nearest to that of the likeliest other ending.
func (f Fights) fairest() (fairest int, isClose bool) {
	narrowest := math.Inf(1)
	for step, result := range f.Results {
		names := endings(result)
		best := 0.0
		for _, name := range names[1:] {
			best = max(best, rateOf(result, name).Value())
		}
		if gap := math.Abs(rateOf(result, names[0]).Value() - best); gap < narrowest {
			fairest = step
			narrowest = gap
		}
	}
	const lopsided = 0.5
	return fairest, narrowest <= lopsided && f.Results[fairest].Draws.Value() <= lopsided
}

type simulationJSON struct {
	For        map[string]value.Value `json:"for,omitempty"`
	Trials     int                    `json:"trials"`
	Seed       uint64                 `json:"seed"`
	Sides      map[string]sideJSON    `json:"sides"`
	Draws      int                    `json:"draws"`
	MeanRounds float64                `json:"mean_rounds"`
	Rounds     []int                  `json:"fights_by_rounds"`
	Units      []unitJSON             `json:"units"`
	Search     *searchJSON            `json:"search,omitempty"`
}

type sideJSON struct {
	Wins       int       `json:"wins"`
	Rate       float64   `json:"rate"`
	Interval   []float64 `json:"interval"`
	SampleWin  *uint64   `json:"sample_win"`
	SampleLoss *uint64   `json:"sample_loss"`
}

type unitJSON struct {
	Name  string                 `json:"name"`
	Side  string                 `json:"side"`
	Dealt float64                `json:"dealt"`
	Taken float64                `json:"taken"`
	Out   float64                `json:"out"`
	Start map[string]value.Value `json:"start,omitempty"`
}

// JSON returns the one simulation, or {"results": […]}.
func (f Fights) JSON() any {
	results := make([]simulationJSON, len(f.Results))
	for step, s := range f.Results {
		shape := simulationJSON{f.Sweep.json(step), s.Trials, f.Seed, map[string]sideJSON{}, s.Draws.Count, s.MeanRounds(), s.Rounds, []unitJSON{}, f.searchJSON(s)}
		for _, side := range s.Sides {
			shape.Sides[side.Name] = sideJSON{side.Wins.Count, side.Wins.Value(), workbench.EstimateRate(side.Wins).Interval(), side.SampleWin, side.SampleLoss}
		}
		for _, unit := range s.Units {
			start := map[string]value.Value{}
			for _, field := range f.startOf(step, unit.Name).Values {
				start[field.Name] = field.Value
			}
			shape.Units = append(shape.Units, unitJSON{unit.Name, unit.Side, unit.Dealt, unit.Taken, unit.Out.Value(), start})
		}
		results[step] = shape
	}
	if len(f.Sweep) == 0 {
		return results[0]
	}
	return map[string]any{"results": results}
}

// Rows has a row for each side, and for draws, at each step.
func (f Fights) Rows() [][]string {
	f = f.bySide()
	rows := [][]string{append(f.Sweep.headings(), "side", "wins", "fights", "rate", "low", "high", "mean_rounds")}
	for step, result := range f.Results {
		for _, name := range endings(f.Results...) {
			rate := rateOf(result, name)
			rows = append(rows, slices.Concat(f.Sweep.cells(step), []string{name, strconv.Itoa(rate.Count), strconv.Itoa(rate.Of)},
				numbers(workbench.EstimateRate(rate)), []string{number(result.MeanRounds())}))
		}
	}
	return rows
}

// Chart draws each side's win rate.
func (f Fights) Chart() Chart {
	f = f.bySide()
	if f.Sweep.isGrid() {
		return Chart{HeatMaps: []HeatMap{f.heatMap()}}
	}
	names := endings(f.Results...)
	c := Chart{Title: f.Scene, XLabel: "side", YLabel: "fights won, with 95% interval", Percent: true, Bars: true, Names: names}
	if len(f.Sweep) == 0 {
		c.Series = []Series{{Name: report.Count(f.Results[0].Trials, "fight")}}
		for i, name := range names {
			c.Series[0].Points = append(c.Series[0].Points, Point{X: float64(i), Y: workbench.EstimateRate(rateOf(f.Results[0], name))})
		}
		return c
	}
	places, steps := axis(f.Sweep[0].Values)
	c.XLabel = f.Sweep[0].Name
	c.Names = steps
	c.Bars = steps != nil
	for _, name := range names {
		series := Series{Name: name}
		happened := false
		for step, result := range f.Results {
			rate := rateOf(result, name)
			series.Points = append(series.Points, Point{X: places[step], Y: workbench.EstimateRate(rate)})
			happened = happened || rate.Count > 0
		}
		if happened || name != draws {
			c.Series = append(c.Series, series)
		}
	}
	return c
}
