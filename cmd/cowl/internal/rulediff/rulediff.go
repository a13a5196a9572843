// Package rulediff finds what two rulesets say differently, and what that does to their sheets.
package rulediff

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/rogpeppe/go-internal/diff"

	"github.com/cowl-lang/cowl/cmd/cowl/internal/cast"
	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime"
)

// A Change is a declaration that was added, dropped or changed.
type Change struct {
	Kind  string `json:"change"`
	Noun  string `json:"noun"`
	Name  string `json:"name"`
	Owner string `json:"owner,omitempty"`
	// Lines are the items that differ, each after "- " if it is old or "+ " if it is new.
	Lines []string `json:"lines"`
}

// The kinds of change.
const (
	Added   = "added"
	Dropped = "dropped"
	Changed = "changed"
)

type identity struct{ noun, name, owner string }

// texts returns the lines of each declaration. What has no text of its own, such as a unit's stat, shows in its owner's.
func texts(rules *runtime.Ruleset) map[identity]string {
	all := map[identity]string{}
	for _, d := range rules.Declarations() {
		if d.Noun == "built-in" || len(d.Items) == 0 && slices.Contains([]string{"stat", "track", "state", "event"}, d.Noun) {
			continue
		}
		text := ""
		for line := range strings.Lines(d.Signature + "\n" + strings.Join(d.Items, "\n")) {
			if line = strings.TrimSpace(line); line != "" {
				text += line + "\n"
			}
		}
		all[identity{d.Noun, d.Name, d.Owner}] += text
	}
	return all
}

// Declarations returns what is declared differently, by noun and then by name.
func Declarations(before, after *runtime.Ruleset) []Change {
	was, is, changes := texts(before), texts(after), []Change{}
	note := func(kind string, id identity) {
		changes = append(changes, Change{kind, id.noun, id.name, id.owner, changedLines(was[id], is[id])})
	}
	for id, old := range was {
		if text, kept := is[id]; !kept {
			note(Dropped, id)
		} else if text != old {
			note(Changed, id)
		}
	}
	for id := range is {
		if _, known := was[id]; !known {
			note(Added, id)
		}
	}
	slices.SortFunc(changes, func(a, b Change) int {
		return cmp.Or(cmp.Compare(a.Noun, b.Noun), cmp.Compare(a.Name, b.Name), cmp.Compare(a.Owner, b.Owner))
	})
	return changes
}

func changedLines(before, after string) []string {
	_, hunks, _ := strings.Cut(string(diff.Diff("old", []byte(before), "new", []byte(after))), "\n@@")
	lines := []string{}
	for line := range strings.Lines(hunks) {
		if line[0] == '-' || line[0] == '+' {
			lines = append(lines, line[:1]+" "+strings.TrimSpace(line[1:]))
		}
	}
	return lines
}

// A SheetChange is a sheet that comes out differently.
type SheetChange struct {
	Name   string        `json:"name"`
	Old    *Standing     `json:"old"` // nil for a new sheet
	New    Standing      `json:"new"`
	Values []ValueChange `json:"values"`
}

// A Standing is what a sheet costs, and the rules that it breaks.
type Standing struct {
	Spent    value.Value `json:"spent"`
	Problems []string    `json:"problems"`
}

// A ValueChange is a stat, or the price of an entry, that is different.
type ValueChange struct {
	Name string      `json:"name"`
	Old  value.Value `json:"old"`
	New  value.Value `json:"new"`
}

// Sheets returns the sheets whose price, values or problems differ, and any new ones that have problems.
func Sheets(ctx context.Context, before, after *runtime.Ruleset) ([]SheetChange, error) {
	was, err := cast.Sheets(ctx, before)
	if err != nil {
		return nil, err
	}
	is, err := cast.Sheets(ctx, after)
	changes := []SheetChange{}
	for _, sheet := range is {
		change := SheetChange{Name: sheet.Name, New: standingOf(sheet), Values: []ValueChange{}}
		differs := len(sheet.Problems) > 0
		if i := slices.IndexFunc(was, func(old runtime.Sheet) bool { return old.Name == sheet.Name }); i >= 0 {
			change.Old, change.Values = new(standingOf(was[i])), changedValues(was[i], sheet)
			differs = !same(change.Old.Spent, sheet.Spent) || !slices.Equal(change.Old.Problems, change.New.Problems) || len(change.Values) > 0
		}
		if differs {
			changes = append(changes, change)
		}
	}
	return changes, err
}

// same goes by how values print, since the two rulesets share nothing.
func same(a, b value.Value) bool { return a.Quoted() == b.Quoted() }

func standingOf(sheet runtime.Sheet) Standing {
	standing := Standing{sheet.Spent, []string{}}
	for _, problem := range sheet.Problems {
		standing.Problems = append(standing.Problems, problem.Message)
	}
	return standing
}

func changedValues(before, after runtime.Sheet) []ValueChange {
	was, changes := valuesOf(before), []ValueChange{}
	for _, is := range valuesOf(after) {
		if i := slices.IndexFunc(was, func(old figure) bool { return old.Name == is.Name }); i >= 0 {
			if !same(was[i].Value, is.Value) {
				changes = append(changes, ValueChange{is.Name, was[i].Value, is.Value})
			}
			was = slices.Delete(was, i, i+1) // an entry may repeat
		}
	}
	return changes
}

// A figure is one named value on a sheet.
type figure struct {
	Name  string
	Value value.Value
}

func valuesOf(sheet runtime.Sheet) (values []figure) {
	for _, entry := range sheet.Entries {
		values = append(values, figure{"price of " + entry.Name, entry.Price})
	}
	for _, stat := range sheet.Stats {
		if !stat.Hidden {
			values = append(values, figure{stat.Name, stat.Value})
		}
	}
	return values
}
