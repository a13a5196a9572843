package report

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/cowl-lang/cowl/runtime"
	"github.com/cowl-lang/cowl/runtime/present"
)

// Standing writes each unit in a fight, with its tracks and conditions.
func Standing(p Printer, status *runtime.Status) {
	table := Table{Indent: indent + "| "}
	for _, unit := range status.Units {
		side := unit.Side
		if side == unit.Name {
			side = ""
		}
		table.Add(unit.Name, side, unitState(unit), present.FieldsText(unit.Values))
	}
	table.Print(p.In(Cyan))
	if len(status.Values) > 0 {
		overall := Table{Indent: table.Indent}
		overall.Add(present.FieldsText(status.Values))
		overall.Print(p.In(Cyan))
	}
}

// Opening is Standing as a fight starts, with what each side is there to do.
func Opening(p Printer, status *runtime.Status) {
	Standing(p, status)
	sideTerms(p, status, false)
}

// sideTerms writes what the scene says of each side.
func sideTerms(p Printer, status *runtime.Status, withConditions bool) {
	for _, terms := range status.Terms {
		if text := present.TermsText(terms, withConditions); text != "" {
			p.Linef("%s%s: %s", indent, terms.Side, text)
		}
	}
}

// distances writes how far each unit that is still in is from the one whose turn it is.
func distances(p Printer, status *runtime.Status) {
	var parts []string
	for _, unit := range status.Units {
		if !unit.Distance.IsNone() && !unit.Out {
			parts = append(parts, present.PlainText(unit.Distance)+" to "+unit.Name)
		}
	}
	if len(parts) > 0 {
		p.Linef("%sDistance from %s: %s", indent, cmp.Or(status.Turn, status.Next), strings.Join(parts, ", "))
	}
}

func unitState(unit runtime.UnitStatus) string {
	var parts []string
	switch {
	case unit.Waiting:
		return "yet to arrive"
	case unit.Away:
		return "gone"
	case unit.Out:
		parts = append(parts, "OUT")
	}
	for _, track := range unit.Tracks {
		if track.Left != 0 || track.Full != 0 {
			parts = append(parts, fmt.Sprintf("%s %d/%d", track.Name, track.Left, track.Full))
		}
	}
	return strings.Join(append(parts, counted(unit.Applied)...), ", ")
}

// counted gives a name that repeats once, with how often it does.
func counted(names []string) (once []string) {
	times := map[string]int{}
	for _, name := range names {
		times[name]++
		if times[name] == 1 {
			once = append(once, name)
		}
	}
	for i, name := range once {
		if times[name] > 1 {
			once[i] = fmt.Sprintf("%s ×%d", name, times[name])
		}
	}
	return once
}

// Status writes the round, the order of its turns, and how each unit stands.
func Status(p Printer, status *runtime.Status) {
	if status.Over {
		Standing(p, status)
		Narration(p, new(present.Narrator).Ending(status))
		return
	}
	p.In(Bold).Line(strings.TrimSuffix(fmt.Sprintf("Round %d of %s", status.Round, status.Scene), " of "))
	if order := turnsOf(status); len(order) > 0 {
		p.Line(indent + "Order: " + strings.Join(order, ", "))
	}
	Standing(p, status)
	distances(p, status)
	sideTerms(p, status, false)
}

// turnsOf returns the round's turns, without those of units that take none.
func turnsOf(status *runtime.Status) (order []string) {
	for i, name := range status.Order {
		takesNone := slices.ContainsFunc(status.Units, func(u runtime.UnitStatus) bool {
			return u.Name == name && (u.Out || u.Away || u.Bystander)
		})
		switch {
		case status.Turn != "" && i == status.Taken-1:
			order = append(order, name+" (now)")
		case !takesNone:
			order = append(order, name)
		}
	}
	return order
}

// ForecastKey says how to read what Forecast returns.
const ForecastKey = "average change (chance of any)"

// Forecast returns in a few words what a move is likely to do.
func Forecast(move runtime.Move, forecast runtime.Forecast) string {
	var parts []string
	for _, change := range likeliestChanges(forecast.Changes, move.Target) {
		part := fmt.Sprintf("%s %+.1f", change.Track, change.Mean)
		switch size := math.Abs(change.Mean); {
		case size < 0.005 && change.Chance < 0.005:
			continue
		case size < 0.005:
			part = change.Track + " ±0"
		case size < 0.05:
			part = fmt.Sprintf("%s %+.2f", change.Track, change.Mean)
		}
		if change.Unit != move.Target {
			part = "own " + part
		}
		if chance := roughly(change.Chance); chance != "100%" {
			part += " (" + chance + ")"
		}
		parts = append(parts, part)
	}
	if forecast.TakesOut > 0 {
		parts = append(parts, roughly(forecast.TakesOut)+" to take out")
	}
	return strings.Join(parts, ", ")
}

// likeliestChanges returns as many changes as a line of a menu has room for: two of the target's, and one of the actor's.
// With no target, that is two of the actor's.
func likeliestChanges(changes []runtime.TrackChange, target string) []runtime.TrackChange {
	var targets, own []runtime.TrackChange
	for _, change := range changes {
		if change.Unit == target {
			targets = append(targets, change)
		} else {
			own = append(own, change)
		}
	}
	if len(targets) == 0 {
		return withoutRarest(own, 2)
	}
	return append(withoutRarest(targets, 2), withoutRarest(own, 1)...)
}

func withoutRarest(changes []runtime.TrackChange, most int) []runtime.TrackChange {
	for len(changes) > most {
		rarest := slices.MinFunc(changes, func(a, b runtime.TrackChange) int { return cmp.Compare(a.Chance, b.Chance) })
		changes = slices.DeleteFunc(changes, func(change runtime.TrackChange) bool { return change == rarest })
	}
	return changes
}

func roughly(p float64) string {
	switch {
	case p < 0.005:
		return "<1%"
	case p >= 0.995 && p < 1-1e-9:
		return ">99%"
	}
	return fmt.Sprintf("%.0f%%", 100*p)
}
