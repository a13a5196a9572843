package workbench

import (
	"context"
	"slices"

	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/runtime"
)

// Cast returns the sheets of the rules' main characters: those of the noun that has the most priced sheets or, if none
// is priced, the most sheets. In a game with heroes and their minions, those are the heroes.
func Cast(ctx context.Context, rules *runtime.Ruleset) ([]runtime.Sheet, error) {
	sheets, err := allSheets(ctx, rules)
	if err != nil {
		return nil, err
	}
	return castAmong(sheets), nil
}

func castAmong(sheets []runtime.Sheet) []runtime.Sheet {
	weights := map[string]int{}
	mainNoun := ""
	for _, sheet := range sheets {
		weights[sheet.Noun]++
		if spent(sheet) > 0 {
			weights[sheet.Noun] += len(sheets) // so that one priced sheet outweighs all the others
		}
		if weights[sheet.Noun] > weights[mainNoun] {
			mainNoun = sheet.Noun
		}
	}
	return slices.DeleteFunc(slices.Clone(sheets), func(sheet runtime.Sheet) bool { return sheet.Noun != mainNoun })
}

// allSheets returns the sheet of every named unit, as a new game has it.
// One that cannot be worked out has the reason as its problem.
func allSheets(ctx context.Context, rules *runtime.Ruleset) ([]runtime.Sheet, error) {
	game := rules.NewGame(runtime.Options{})
	var sheets []runtime.Sheet
	for _, d := range declaredAs(rules, "unit") {
		sheet, err := game.Sheet(ctx, d.Name)
		if err != nil {
			sheet = runtime.Sheet{Name: d.Name, Noun: d.Noun, Problems: diag.All(err)}
		}
		sheets = append(sheets, sheet)
	}
	return sheets, ctx.Err()
}

// declaredAs returns all the units or all the traits, whatever their nouns are. keyword is "unit" or "trait".
func declaredAs(rules *runtime.Ruleset, keyword string) []runtime.Declaration {
	all := rules.Declarations()
	nouns := map[string]bool{}
	for _, d := range all {
		if d.Noun == keyword {
			nouns[d.Name] = true
		}
	}
	return slices.DeleteFunc(all, func(d runtime.Declaration) bool { return !nouns[d.Noun] })
}

// spent returns a sheet's price, or 0 if it has none.
func spent(sheet runtime.Sheet) float64 {
	points, _ := sheet.Spent.AsFloat()
	return points
}
