package study

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/cowl-lang/cowl/cmd/internal/report"
	"github.com/cowl-lang/cowl/runtime/workbench"
)

// An Appraisal is what appraise finds.
type Appraisal workbench.Appraisal

// mostNamed is how many purchases a list in a sentence names.
const mostNamed = 12

// Print writes the appraisal.
func (a Appraisal) Print(p report.Printer) {
	p.Linef("Tried on %s, each against a twin who lacks it.", strings.Join(a.Characters, ", "))
	table := report.Table{Align: "lrrrrl", Header: []string{"", "cost", "beats twin", "worth", "95% interval", ""}}
	var unused []string
	fewest := math.MaxInt
	for _, purchase := range a.Purchases {
		if purchase.Verdict == "never came into play" {
			unused = append(unused, fmt.Sprintf("%s (cost %s)", purchase.Name, points(purchase.Cost)))
			fewest = min(fewest, purchase.Trials)
		} else {
			table.Add(purchaseCells(purchase, len(a.Characters))...)
		}
	}
	if len(table.Rows) > 0 {
		p.Line("")
		table.Print(p)
		p.Line("")
		a.printUses(p)
		printGoingRate(p, a.GoingRate)
	}
	if len(unused) > 0 {
		p.Line("")
		p.In(report.Yellow).Linef("Never came into play: %s.", report.Some(unused, mostNamed))
		p.Linef("Every fight (%d or more) went just the same with it as without, so its worth is unknown, not zero.", fewest)
		p.Line("It may be for use outside a fight or against other foes, or its move may be no better than what they do already.")
	}
	a.printSkipped(p)
	p.Line("")
	if len(a.Luckless) > 0 {
		p.In(report.Yellow).Linef("Luck plays no part in the duels of %s. An edge decides all of them or none, so these figures are very rough.",
			strings.Join(a.Luckless, ", "))
	}
	p.In(report.Dim).Line(a.Limits)
}

// printUses explains the rows that are not for duels, and tells how the buyers used the last level that needed thought.
func (a Appraisal) printUses(p report.Printer) {
	var notes, tactics []string
	isOneThing := true
	for _, purchase := range a.Purchases {
		note := map[string]string{
			"team": "In a team, the buyer and the twin each have two more copies beside them.",
			"mob":  "Among mobs, the buyer and the twin each lead three of " + a.Mob + ".",
		}[purchase.Fight]
		if note != "" && !slices.Contains(notes, note) {
			notes = append(notes, note)
		}
		isOneThing = isOneThing && withoutLevel(purchase.Name) == withoutLevel(a.Purchases[0].Name)
		if len(purchase.Tactics) > 0 {
			tactics = append([]string{"How a search found to use " + purchase.Name + ":"}, purchase.Tactics...)
		}
	}
	if isOneThing && tactics != nil {
		notes = append(notes, strings.Join(tactics, "\n  "))
	}
	for _, note := range notes {
		for line := range strings.SplitSeq(note, "\n") {
			p.Line(line)
		}
	}
	if notes != nil {
		p.Line("")
	}
}

func withoutLevel(name string) string { return strings.TrimRight(name, " -0123456789") }

func (a Appraisal) printSkipped(p report.Printer) {
	if len(a.Skipped)+a.Untried > 0 {
		p.Line("")
	}
	for _, skip := range a.Skipped[:min(len(a.Skipped), mostNamed)] {
		p.Linef("Not tried: %s (%s).", skip.Name, skip.Why)
	}
	if more := len(a.Skipped) - mostNamed; more > 0 {
		p.Linef("Not tried: %d more, which --json lists.", more)
	}
	if a.Untried > 0 {
		p.Linef("Stopped with %s still to try.", report.Count(a.Untried, "purchase"))
	}
}

// points rounds to one decimal place, or two if it is small.
func points(x float64) string {
	scale := 10.0
	if math.Abs(x) < 1 {
		scale = 100
	}
	return report.Decimal(math.Round(x*scale) / scale)
}

func purchaseCells(purchase workbench.Purchase, characters int) []string {
	var worth, interval string
	if purchase.Worth != nil {
		worth = points(purchase.Worth.Value)
		interval = worthRange(*purchase.Worth, purchase.OffScale)
	}
	verdict := purchase.Verdict
	if where := map[string]string{"team": "in a team", "mob": "among mobs"}[purchase.Fight]; where != "" {
		verdict += fmt.Sprintf(" (%s; %s in duels)", where, Share(purchase.WinRateByFight["duel"].Value))
	}
	if purchase.MostlyDrawn {
		verdict += " (" + Share(purchase.DrawRate) + " draws)"
	}
	if len(purchase.WinRateByCharacter) < characters {
		verdict += fmt.Sprintf(" (tried on %d of %d)", len(purchase.WinRateByCharacter), characters)
	}
	return []string{purchase.Name, points(purchase.Cost), Share(purchase.WinRate.Value), worth, interval, verdict}
}

func worthRange(worth workbench.Estimate, offScale bool) string {
	switch {
	case offScale && worth.Value > 0:
		return points(worth.Low) + " or more"
	case offScale:
		return points(worth.High) + " or less"
	}
	return points(worth.Low) + " to " + points(worth.High)
}

func printGoingRate(p report.Printer, r *workbench.GoingRate) {
	if r == nil {
		p.Line("Nothing else with a price was seen to help in a fight, so wins cannot be turned into points.")
		p.Line("More fights (-n) or other characters (--on) may show something that does.")
		return
	}
	p.Linef("Going rate: 1 point beats a twin %s of the time (the middle half of purchases: %s to %s).",
		Share(r.WinRate), Share(r.LowerQuartile), Share(r.UpperQuartile))
	p.Linef("It is the median of %s.", report.Some(r.From, mostNamed))
	if r.TooFew {
		p.In(report.Yellow).Line("That is too few to lean on.")
	}
	p.Line("Cost and worth are in points. Fair means worth from half to double the cost.")
}
