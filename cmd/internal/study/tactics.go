package study

import (
	"strings"

	"github.com/cowl-lang/cowl/cmd/internal/report"
	"github.com/cowl-lang/cowl/runtime"
)

// A Tactic is a [runtime.Tactic] as JSON has it.
type Tactic struct {
	Side string `json:"side"`
	Unit string `json:"unit"`
	Text string `json:"text"`
}

// TacticsOf converts tactics, and never returns nil.
func TacticsOf(tactics []runtime.Tactic) []Tactic {
	converted := []Tactic{}
	for _, tactic := range tactics {
		converted = append(converted, Tactic(tactic))
	}
	return converted
}

// PrintTactics writes what a search found.
func PrintTactics(p report.Printer, tactics []runtime.Tactic) {
	if len(tactics) == 0 {
		p.Line("The search found nothing clearly better than the rules' own tactics.")
	}
	printTactics(p, "What the search does differently", TacticsOf(tactics))
}

func printTactics(p report.Printer, heading string, tactics []Tactic) {
	if len(tactics) > 0 {
		p.Line(heading + ":")
	}
	sidesOf := map[string]map[string]bool{}
	for _, tactic := range tactics {
		if sidesOf[tactic.Unit] == nil {
			sidesOf[tactic.Unit] = map[string]bool{}
		}
		sidesOf[tactic.Unit][tactic.Side] = true
	}
	for _, tactic := range tactics {
		if tactic.Unit != "" && len(sidesOf[tactic.Unit]) > 1 {
			p.Linef("  For %s: %s", tactic.Side, tactic.Text)
		} else {
			p.Line("  " + tactic.Text)
		}
	}
}

func (f Fights) printSearch(p report.Printer) {
	if !f.Searched {
		return
	}
	p.Line("")
	hasFound := false
	for step, result := range f.Results {
		if len(f.Sweep) > 0 && len(result.Tactics) > 0 {
			hasFound = true
			printTactics(p, "What the search does differently at "+f.Sweep.label(step, " = "), TacticsOf(result.Tactics))
		}
	}
	if !hasFound {
		PrintTactics(p, f.Results[0].Tactics)
	}
	if f.Unsearched != nil {
		var rates []string
		for _, side := range f.Unsearched.Sides {
			rates = append(rates, Share(side.Wins.Value())+" for "+side.Name)
		}
		p.Linef("By the rules' own tactics, the wins are %s.", strings.Join(rates, " and "))
	}
}

type searchJSON struct {
	Tactics []Tactic `json:"tactics"`
	// Without has each side's rate by the rules' own tactics.
	Without map[string]float64 `json:"rates_without,omitempty"`
}

func (f Fights) searchJSON(result runtime.Simulation) *searchJSON {
	if !f.Searched {
		return nil
	}
	shape := &searchJSON{Tactics: TacticsOf(result.Tactics), Without: map[string]float64{}}
	if f.Unsearched != nil {
		for _, side := range f.Unsearched.Sides {
			shape.Without[side.Name] = side.Wins.Value()
		}
	}
	return shape
}
