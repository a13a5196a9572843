package workbench

import (
	"context"
	"slices"

	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime"
)

// A SheetChange is a sheet whose price, values or problems differ, or a new one that has problems.
type SheetChange struct {
	Name   string        `json:"name"`
	Old    *SheetSummary `json:"old"` // nil for a new sheet
	New    SheetSummary  `json:"new"`
	Values []ValueChange `json:"values"`
}

// A SheetSummary is what a sheet costs, and the rules that it breaks.
type SheetSummary struct {
	Spent    value.Value `json:"spent"`
	Problems []string    `json:"problems"`
}

// A ValueChange is a stat, or the price of an entry, that is different.
type ValueChange struct {
	Name string      `json:"name"` // such as "Body", or "price of Armor"
	Old  value.Value `json:"old"`
	New  value.Value `json:"new"`
}

func sheetChanges(ctx context.Context, before, after *runtime.Ruleset) ([]SheetChange, error) {
	oldSheets, err := allSheets(ctx, before)
	if err != nil {
		return nil, err
	}
	newSheets, err := allSheets(ctx, after)
	if err != nil {
		return nil, err
	}
	changes := []SheetChange{}
	for _, sheet := range newSheets {
		change := SheetChange{Name: sheet.Name, New: summarizeSheet(sheet), Values: []ValueChange{}}
		if i := slices.IndexFunc(oldSheets, func(old runtime.Sheet) bool { return old.Name == sheet.Name }); i >= 0 {
			change.Old = new(summarizeSheet(oldSheets[i]))
			change.Values = valueChanges(oldSheets[i], sheet)
		}
		if change.matters() {
			changes = append(changes, change)
		}
	}
	return changes, nil
}

func (c SheetChange) matters() bool {
	if c.Old == nil {
		return len(c.New.Problems) > 0
	}
	return len(c.Values) > 0 || !printAlike(c.Old.Spent, c.New.Spent) || !slices.Equal(c.Old.Problems, c.New.Problems)
}

// printAlike compares values of two games by their text, since the games share no units or other things.
func printAlike(a, b value.Value) bool { return a.Quoted() == b.Quoted() }

func summarizeSheet(sheet runtime.Sheet) SheetSummary {
	problems := []string{}
	for _, problem := range sheet.Problems {
		problems = append(problems, problem.Message)
	}
	return SheetSummary{Spent: sheet.Spent, Problems: problems}
}

func valueChanges(before, after runtime.Sheet) []ValueChange {
	unmatched := valuesOf(before)
	changes := []ValueChange{}
	for _, is := range valuesOf(after) {
		i := slices.IndexFunc(unmatched, func(was namedValue) bool { return was.name == is.name })
		if i < 0 {
			continue
		}
		if was := unmatched[i]; !printAlike(was.value, is.value) {
			changes = append(changes, ValueChange{Name: is.name, Old: was.value, New: is.value})
		}
		unmatched = slices.Delete(unmatched, i, i+1) // a sheet may list a trait twice
	}
	return changes
}

type namedValue struct {
	name  string
	value value.Value
}

func valuesOf(sheet runtime.Sheet) []namedValue {
	var values []namedValue
	for _, entry := range sheet.Entries {
		values = append(values, namedValue{"price of " + entry.Name, entry.Price})
	}
	for _, stat := range sheet.Stats {
		if !stat.Hidden {
			values = append(values, namedValue{stat.Name, stat.Value})
		}
	}
	return values
}
