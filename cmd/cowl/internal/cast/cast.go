// Package cast finds the named units of a ruleset, whatever its nouns are.
package cast

import (
	"context"
	"slices"

	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/runtime"
)

// Declared returns the declarations whose noun is one that was declared with a keyword: "unit" or "trait".
func Declared(rules *runtime.Ruleset, keyword string) []runtime.Declaration {
	all, nouns := rules.Declarations(), map[string]bool{}
	for _, d := range all {
		if d.Noun == keyword {
			nouns[d.Name] = true
		}
	}
	return slices.DeleteFunc(all, func(d runtime.Declaration) bool { return !nouns[d.Noun] })
}

// Sheets returns the sheet of every named unit, as a new game has it. One that cannot be worked out has that as its problem.
func Sheets(ctx context.Context, rules *runtime.Ruleset) (sheets []runtime.Sheet, err error) {
	game := rules.NewGame(runtime.Options{})
	for _, d := range Declared(rules, "unit") {
		sheet, err := game.Sheet(ctx, d.Name)
		if err != nil {
			sheet = runtime.Sheet{Name: d.Name, Noun: d.Noun, Problems: diag.All(err)}
		}
		sheets = append(sheets, sheet)
	}
	return sheets, ctx.Err()
}

// Main returns the sheets of the noun that most of the priced ones have, or that most of all have if none is priced.
// In a game with heroes and their minions, those are the heroes.
func Main(sheets []runtime.Sheet) []runtime.Sheet {
	weights, main := map[string]int{}, ""
	for _, sheet := range sheets {
		if weights[sheet.Noun]++; Spent(sheet) > 0 {
			weights[sheet.Noun] += len(sheets)
		}
		if weights[sheet.Noun] > weights[main] {
			main = sheet.Noun
		}
	}
	return slices.DeleteFunc(slices.Clone(sheets), func(sheet runtime.Sheet) bool { return sheet.Noun != main })
}

// Spent returns a sheet's price, or 0 if it has none.
func Spent(sheet runtime.Sheet) float64 {
	spent, _ := sheet.Spent.AsFloat()
	return spent
}
