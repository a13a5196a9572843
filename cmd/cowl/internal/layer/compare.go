package layer

import (
	"maps"
	"regexp"
	"slices"
	"strings"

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
		all[name] = append(all[name], withoutSpacing(d.Signature))
		for _, item := range d.Items {
			all[name] = append(all[name], withoutSpacing(item))
		}
	}
	return all
}

var textOrSpace = regexp.MustCompile(`"(\\.|[^"\\\n])*"|\s+`)

// withoutSpacing takes out the spacing that is not inside a text.
func withoutSpacing(code string) string {
	return textOrSpace.ReplaceAllStringFunc(code, strings.TrimSpace)
}
