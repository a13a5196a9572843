package runtime

import (
	"maps"
	"slices"
	"strings"
)

// An outline is what a save keeps of its rules, to tell later how they have been edited.
type outline struct {
	Digests  map[string]string `json:"digests,omitempty"`  // of the items that are not built in, by title
	Settings map[string]string `json:"settings,omitempty"` // the formula of each
	Patched  map[string]string `json:"patched,omitempty"`  // digests of what the typed patches replace
	// WithDeclared is the digest of the rules together with the declarations, and all that those use.
	WithDeclared string `json:"with_declared,omitempty"`
}

// compare fills in the declarations that differ between two outlines.
func (c *Changes) compare(old, now *outline) {
	if old == nil {
		return
	}
	// By the thing that the items declare, patch or drop: 1 if it has come, -1 if it has gone, and otherwise 0.
	balance := map[string]int{}
	titles := maps.Clone(now.Digests)
	maps.Copy(titles, old.Digests)
	for title := range titles {
		before, after := old.Digests[title], now.Digests[title]
		if before == after {
			continue
		}
		arrival := 0
		if before == "" {
			arrival = 1
		} else if after == "" {
			arrival = -1
		}
		switch verb, thing, _ := strings.Cut(title, " "); verb {
		case "patch":
			balance[thing] += 0 // adds the key, so that it is listed as changed
		case "drop":
			balance[thing] -= arrival
		default:
			balance[title] += arrival
		}
	}
	for name, after := range now.Settings {
		title := "setting " + name
		before, existed := old.Settings[name]
		switch {
		case existed && before != after:
			delete(balance, title)
			balance[title+" ("+before+" → "+after+")"] = 0
		case existed && old.Digests[title] == now.Digests[title]:
			delete(balance, title) // its patches differ, but come to the same
		}
	}
	for _, thing := range slices.Sorted(maps.Keys(balance)) {
		switch {
		case balance[thing] > 0:
			c.Added = append(c.Added, thing)
		case balance[thing] < 0:
			c.Removed = append(c.Removed, thing)
		default:
			c.Changed = append(c.Changed, thing)
		}
	}
}

// outline describes r, and the rules that declarations have made of it.
func (r *Ruleset) outline(declared []string, withDeclared *Ruleset) *outline {
	o := &outline{Digests: r.stack.Digests(), Settings: r.bound.Program.SettingFormulas()}
	if withDeclared != nil {
		o.Patched = r.bound.Program.Patched(r.parseTyped(declared).items())
		o.WithDeclared = digestOf(withDeclared)
	}
	return o
}
