package engine

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/cowl-lang/cowl/cmd/internal/assist"
	"github.com/cowl-lang/cowl/cmd/internal/report"
	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime"
	"github.com/cowl-lang/cowl/runtime/present"
)

// A draft is a sheet as it is written, with what the rules make of it.
type draft struct {
	Written  assist.Written
	Stats    []runtime.Stat
	Entries  []pricedEntry
	Spent    value.Value
	Problems []string
	Tables   []runtime.SheetTable // to play from
	Page     string               // to print
}

type pricedEntry struct {
	Written      assist.Written
	Level, Price value.Value
	HasLevels    bool
	About, Label string
	Inside       []pricedEntry
}

// sheets returns the sheets that are written in a file.
func (c call) sheets(ctx context.Context, p place) (drafts []draft, _ error) {
	rules, err := c.load(ctx, p.Files, p.rules())
	if err != nil {
		return nil, err
	}
	game := rules.NewGame(runtime.Options{})
	for _, written := range (assist.View{Rules: rules}).Sheets(p.text()) {
		sheet, err := game.Sheet(ctx, written.Name)
		if err != nil {
			sheet = runtime.Sheet{Name: written.Name, Noun: written.Noun, Problems: diag.All(err)}
		}
		d := draft{Written: written, Stats: sheet.Stats, Entries: priced(written.Inside, sheet.Entries), Spent: sheet.Spent, Tables: sheet.Tables}
		for _, problem := range sheet.Problems {
			d.Problems = append(d.Problems, problem.Message)
		}
		d.Page, err = present.SheetHTML(sheet, rules.Title())
		if err != nil {
			return nil, err
		}
		drafts = append(drafts, d)
	}
	return drafts, ctx.Err()
}

// priced pairs each written entry with the one that the rules made of it. Copies of a trait pair off in order.
func priced(written []assist.Written, built []runtime.Entry) (entries []pricedEntry) {
	left := slices.Clone(built)
	for _, w := range written {
		var match runtime.Entry
		i := slices.IndexFunc(left, func(e runtime.Entry) bool {
			return !e.Granted && value.Fold(e.Noun) == value.Fold(w.Noun) && value.Fold(e.Name) == value.Fold(w.Name)
		})
		if i >= 0 {
			match = left[i]
			left = slices.Delete(left, i, i+1)
			w.Name = match.Name // as the catalogue spells it
		}
		entries = append(entries, pricedEntry{
			Written: w, Level: match.Level, Price: match.Price, HasLevels: match.HasLevels,
			About: match.About, Label: match.Label, Inside: priced(w.Inside, match.Inside),
		})
	}
	return entries
}

type editRequest struct {
	Text       string
	Path       []int
	Do         string
	Noun, Name string
	Value      string
}

// edit returns a text with one change to a sheet.
func (call) edit(_ context.Context, r editRequest) (string, error) {
	switch r.Do {
	case "declare":
		return strings.TrimRight(r.Text, "\n") + "\n\n" + r.Noun + " " + assist.AfterNoun(r.Name) + " {\n}\n", nil
	case "add":
		return assist.AddEntry(r.Text, r.Path, r.Noun, r.Name, r.Value)
	case "remove":
		return assist.RemoveItem(r.Text, r.Path)
	case "level":
		return assist.SetLevel(r.Text, r.Path, r.Value)
	case "value":
		return assist.SetValue(r.Text, r.Path, r.Name, r.Value)
	case "text":
		if r.Value == "" {
			return assist.SetValue(r.Text, r.Path, r.Name, "")
		}
		return assist.SetValue(r.Text, r.Path, r.Name, value.Text(report.Printable(r.Value)).Quoted())
	}
	return "", fmt.Errorf("there is no edit called %q", r.Do)
}
