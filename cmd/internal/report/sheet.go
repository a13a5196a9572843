package report

import (
	"fmt"
	"strings"

	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime"
	"github.com/cowl-lang/cowl/runtime/present"
)

// Sheet writes a unit's values, its costs line by line, and its problems.
func Sheet(p Printer, sheet runtime.Sheet) {
	p.In(Bold).Print(sheet.Name)
	p.Linef(" (%s)", sheet.Noun)
	if sheet.About != "" {
		p.Line(sheet.About)
	}
	table := Table{Indent: "  ", Align: "llr", Header: []string{"", "value", "cost"}}
	for _, stat := range sheet.Stats {
		if !stat.Hidden {
			table.Add(stat.Name, statValue(stat), stat.Cost.Filled())
		}
	}
	if len(sheet.Entries) > 0 {
		table.Add()
	}
	for _, entry := range sheet.Entries {
		addEntry(&table, entry, "")
	}
	table.Add()
	if sheet.Spent.IsNone() {
		table.Add("spent", "", "unknown")
	} else {
		table.Add("spent", "", sheet.Spent.String())
	}
	table.Print(p)
	for _, figures := range sheet.Tables {
		p.Line("")
		printFigures(p, figures)
	}
	if len(sheet.Problems) > 0 || sheet.Note != "" {
		p.Line("")
	}
	if sheet.Note != "" {
		p.Line("note: " + sheet.Note)
	}
	for _, problem := range sheet.Problems {
		p.In(Yellow).Line("problem: " + problem.Error())
	}
}

// Handout writes a scene: how its sides start, and then their sheets.
func Handout(p Printer, handout runtime.Handout) {
	p.In(Bold).Print(handout.Name)
	p.Line(" (scene)")
	for _, text := range []string{handout.About, present.FieldsText(handout.Values)} {
		if text != "" {
			p.Line(text)
		}
	}
	Standing(p, handout.Opening)
	sideTerms(p, handout.Opening, true)
	for _, sheet := range handout.Sheets {
		p.Line("")
		Sheet(p, sheet)
	}
}

func printFigures(p Printer, figures runtime.SheetTable) {
	table := Table{Indent: indent, Header: figures.Headings}
	for _, row := range figures.Rows {
		var cells []string
		for _, cell := range row {
			cells = append(cells, present.PlainText(cell))
		}
		table.Add(cells...)
	}
	table.Print(p)
}

func statValue(stat runtime.Stat) string {
	switch {
	case stat.Kind == "track":
		return fmt.Sprintf("%s/%s", stat.Value, stat.Full)
	case stat.Kind == "stat" && !value.Equal(stat.Value, stat.Base):
		return fmt.Sprintf("%s (base %s)", stat.Value, stat.Base)
	}
	return stat.Value.String()
}

// addEntry gives a trait a row with its price, and what is inside it rows whose costs are already part of that price.
func addEntry(table *Table, entry runtime.Entry, indent string) {
	price := entry.Price.Filled()
	notes := entryNotes(entry)
	if indent != "" && price != "" {
		price = "(" + price + ")"
	}
	if !entry.Cost.IsNone() && !entry.Price.IsNone() && !value.Equal(entry.Cost, entry.Price) {
		notes = append(notes, "base cost "+entry.Cost.String())
	}
	table.Add(indent+EntryName(entry), "", price, strings.Join(notes, ", "))
	for _, inner := range entry.Inside {
		addEntry(table, inner, indent+"  ")
	}
}

// EntryName returns an entry as a sheet lists it: its noun, name, level and label.
func EntryName(entry runtime.Entry) string {
	name := entry.Noun + " " + entry.Name
	if entry.HasLevels {
		name += " " + entry.Level.String()
	}
	if entry.Label != "" {
		name += " (" + entry.Label + ")"
	}
	return name
}

func entryNotes(entry runtime.Entry) (notes []string) {
	for _, option := range entry.Options {
		notes = append(notes, option.Name+" = "+option.Value.String())
	}
	if entry.Granted {
		notes = append(notes, "granted")
	}
	if entry.Applied {
		notes = append(notes, "applied in play")
	}
	if entry.Off {
		notes = append(notes, "off")
	}
	if entry.Note != "" {
		notes = append(notes, entry.Note)
	}
	return notes
}
