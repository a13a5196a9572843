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
	"github.com/cowl-lang/cowl/runtime/workbench"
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

type catalogueRequest struct {
	project
	Noun string
	// Names, if there are any, are the only traits to list. Owner is the trait that they are the facets of.
	Names []string
	Owner string
}

// An offer is a trait that a sheet may take.
type offer struct {
	Noun, Name, Owner, About string
	Listing                  *workbench.Listing
	Options                  []assist.Option
}

func (c call) catalogue(ctx context.Context, r catalogueRequest) (offers []offer, _ error) {
	rules, err := c.load(ctx, r.Files, r.rules())
	if err != nil {
		return nil, err
	}
	declarations, err := rules.List(r.Noun)
	if err != nil {
		return nil, err
	}
	if len(r.Names) > 0 {
		declarations = pickNamed(declarations, r.Names, r.Owner)
	}
	listings, err := workbench.PriceList(ctx, rules, declarations)
	if err != nil {
		return nil, err
	}
	for i, d := range declarations {
		if listings[i] != nil {
			offers = append(offers, offer{d.Noun, d.Name, d.Owner, d.About, listings[i], assist.OptionsOf(d)})
		}
	}
	return offers, nil
}

// pickNamed returns one declaration for each name. Facets may share a name, and the owner's own then comes first.
func pickNamed(all []runtime.Declaration, names []string, owner string) (picked []runtime.Declaration) {
	for _, name := range names {
		same := slices.DeleteFunc(slices.Clone(all), func(d runtime.Declaration) bool { return d.Name != name })
		if len(same) == 0 {
			continue
		}
		i := slices.IndexFunc(same, func(d runtime.Declaration) bool { return d.Owner == owner })
		if i < 0 {
			i = slices.IndexFunc(same, func(d runtime.Declaration) bool { return d.Owner == "" })
		}
		picked = append(picked, same[max(i, 0)])
	}
	return picked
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
	case "sheet":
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
