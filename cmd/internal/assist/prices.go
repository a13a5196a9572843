package assist

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/cowl-lang/cowl/lang"
	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime"
)

// A Total is what one sheet has spent.
type Total struct {
	Offset int    // where the sheet starts
	Text   string // like "22 points spent, 1 problem"
}

// Totals returns the running total of each sheet in a text. It leaves out those that it has not priced when ctx ends.
func (v View) Totals(ctx context.Context, text string) (totals []Total) {
	top := newScope(cursor{}, v)
	for _, item := range parse(text) {
		sheet := top.sheetIn(item)
		if sheet == nil {
			continue
		}
		if total := v.total(ctx, sheet.Name.Text); total != "" {
			totals = append(totals, Total{Offset: item.Pos().Offset, Text: total})
		}
	}
	return totals
}

// sheet returns a unit's sheet, unless parts of the rules are missing and its numbers might mislead.
func (v View) sheet(ctx context.Context, name string) (sheet runtime.Sheet, ok bool) {
	if v.Freshness == Partial {
		return sheet, false
	}
	sheet, err := v.Rules.NewGame(runtime.Options{}).Sheet(ctx, name)
	return sheet, err == nil
}

// markIfStale adds a caution to a number that may be out of date.
func (v View) markIfStale(text string) string {
	if v.Freshness != Current {
		return text + " (before the errors)"
	}
	return text
}

func count(amount value.Value, noun string) string {
	if !value.Equal(amount, value.Int(1)) {
		noun += "s"
	}
	return amount.String() + " " + noun
}

// total returns a line on what a sheet has spent, or "".
func (v View) total(ctx context.Context, name string) string {
	sheet, ok := v.sheet(ctx, name)
	if !ok {
		return ""
	}
	text := "no total yet"
	if !sheet.Spent.IsNone() {
		text = count(sheet.Spent, "point") + " spent"
	}
	if len(sheet.Problems) > 0 {
		text += ", " + count(value.Int(int64(len(sheet.Problems))), "problem")
	}
	return v.markIfStale(text)
}

// prices returns what an entry costs on the sheet that it is in: a line for each copy, if the sheet has several.
func (m meaning) prices(ctx context.Context) (lines []string) {
	if m.header == nil || len(m.headers) == 0 {
		return nil
	}
	outermost := m.sheetIn(m.headers[0])
	if outermost == nil {
		return nil
	}
	sheet, ok := m.sheet(ctx, outermost.Name.Text)
	if !ok {
		return nil
	}
	entries := []runtime.Entry{{Inside: sheet.Entries}}
	for _, header := range slices.Concat(m.headers[1:], []lang.Item{m.header}) {
		entries = entriesInside(entries, declIn(header))
	}
	for _, entry := range entries {
		line := fmt.Sprintf("%s on %s: %s", entryTitle(entry), sheet.Name, count(entry.Price, "point"))
		lines = append(lines, m.markIfStale(line))
	}
	return lines
}

func entryTitle(entry runtime.Entry) string {
	title := entry.Name
	if entry.HasLevels {
		title += " " + entry.Level.String()
	}
	if entry.Label != "" {
		title += " (" + entry.Label + ")"
	}
	return title
}

// entriesInside returns the priced entries that a header names, among those inside others.
func entriesInside(outer []runtime.Entry, header *lang.Decl) (found []runtime.Entry) {
	if header == nil {
		return nil
	}
	for _, holder := range outer {
		for _, entry := range holder.Inside {
			sameNoun := strings.EqualFold(entry.Noun, header.Noun.Text)
			sameName := value.Fold(entry.Name) == value.Fold(header.Name.Text)
			if sameNoun && sameName && !entry.Price.IsNone() {
				found = append(found, entry)
			}
		}
	}
	return found
}
