package layer

import (
	"maps"
	"slices"

	"github.com/cowl-lang/cowl/lang"
	"github.com/cowl-lang/cowl/runtime"
)

// Difference names something that two sets of rules disagree on, or returns "" if only their layout differs.
func Difference(a, b *runtime.Ruleset) string {
	first, second := meanings(a), meanings(b)
	for _, name := range slices.Concat(slices.Sorted(maps.Keys(first)), slices.Sorted(maps.Keys(second))) {
		if !slices.Equal(first[name], second[name]) {
			return name
		}
	}
	return ""
}

func meanings(rules *runtime.Ruleset) map[string][]string {
	all := map[string][]string{}
	for _, d := range rules.Declarations() {
		name := d.Noun + " " + d.Name
		if d.Owner != "" {
			name += " of " + d.Owner
		}
		all[name] = append(all[name], lang.WithoutSpacing(d.Signature))
		for _, item := range d.Items {
			all[name] = append(all[name], lang.WithoutSpacing(item))
		}
	}
	return all
}
