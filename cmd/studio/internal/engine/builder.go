package engine

import (
	"cmp"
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
	Stats    []stat
	Entries  []pricedEntry
	Spent    value.Value
	Problems []string
	Tables   []runtime.SheetTable // to play from
	Page     string               // to print
}

type stat struct {
	Name, Kind, About       string
	Value, Base, Full, Cost value.Value
	IsText                  bool
}

func statsOf(sheet runtime.Sheet) (stats []stat) {
	for _, s := range sheet.Stats {
		if !s.Hidden && s.Kind != "state" {
			stats = append(stats, stat{s.Name, s.Kind, s.About, s.Value, s.Base, s.Full, s.Cost, s.Base.Kind() == value.KindText})
		}
	}
	return stats
}

type pricedEntry struct {
	Written assist.Written
	// IsElsewhere says that another sheet or a patch gives it, so Written has only its noun and name.
	IsElsewhere  bool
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
		d := draft{Written: written, Stats: statsOf(sheet), Entries: priced(p.File, written.Inside, sheet.Entries), Spent: sheet.Spent, Tables: sheet.Tables}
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

// priced pairs each entry that is written in a file with the one that the rules made of it. Those from elsewhere come first.
func priced(file string, written []assist.Written, built []runtime.Entry) (entries []pricedEntry) {
	isMadeOf := func(e runtime.Entry, w assist.Written) bool {
		return e.Pos.Known() && e.Pos.Source.Name == file && e.Pos.Offset == w.Offset
	}
	add := func(e runtime.Entry, w assist.Written, isElsewhere bool) {
		w.Name = cmp.Or(e.Name, w.Name) // as the catalogue spells it
		entries = append(entries, pricedEntry{
			Written: w, IsElsewhere: isElsewhere, Level: e.Level, Price: e.Price, HasLevels: e.HasLevels,
			About: e.About, Label: e.Label, Inside: priced(file, w.Inside, e.Inside),
		})
	}
	for _, e := range built {
		if !e.Granted && !slices.ContainsFunc(written, func(w assist.Written) bool { return isMadeOf(e, w) }) {
			add(e, assist.Written{Noun: e.Noun}, true)
		}
	}
	for _, w := range written {
		var match runtime.Entry
		if i := slices.IndexFunc(built, func(e runtime.Entry) bool { return isMadeOf(e, w) }); i >= 0 {
			match = built[i]
		}
		add(match, w, false)
	}
	return entries
}

type editRequest struct {
	place
	Path       []int
	Do         string
	Noun, Name string
	Value      string
}

// edit returns a text with one change to a sheet.
func (c call) edit(_ context.Context, r editRequest) (string, error) {
	text := r.text()
	switch r.Do {
	case "declare":
		return strings.TrimRight(text, "\n") + "\n\n" + r.Noun + " " + assist.AfterNoun(r.Name) + " {\n}\n", nil
	case "add":
		return assist.AddEntry(text, r.Path, r.Noun, r.Name, r.Value)
	case "remove":
		return assist.RemoveItem(text, r.Path)
	case "level":
		return assist.SetLevel(text, r.Path, r.Value)
	case "value":
		return assist.SetValue(text, r.Path, r.Name, c.recentView(r.project).AsFormula(r.Value))
	case "text":
		if r.Value == "" {
			return assist.SetValue(text, r.Path, r.Name, "")
		}
		return assist.SetValue(text, r.Path, r.Name, value.Text(report.Printable(r.Value)).Quoted())
	}
	return "", fmt.Errorf("there is no edit called %q", r.Do)
}
