package prompt

import (
	"io/fs"
	"maps"
	"slices"

	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/rulesets"
	"github.com/cowl-lang/cowl/runtime"
)

// DefaultRuleset is loaded when nothing else is asked for.
const DefaultRuleset = "supers3d6"

// Rules say which rules to load.
type Rules struct {
	Layers   []string // built-in names and paths, lowest first
	Settings map[string]string

	none bool // do without the default ruleset
}

// With returns the same rules with more layers on top.
func (r Rules) With(layers ...string) Rules {
	return Rules{Layers: slices.Concat(r.Layers, layers), Settings: r.Settings}
}

// Names returns the layers, or the default ruleset if there are none.
func (r Rules) Names() []string {
	if len(r.Layers) == 0 && !r.none {
		return []string{DefaultRuleset}
	}
	return r.Layers
}

// Flags returns the words that ask for these rules on a command line.
func (r Rules) Flags() (words []string) {
	for _, layer := range r.Layers {
		words = append(words, "-r", ShellWord(layer))
	}
	for _, name := range slices.Sorted(maps.Keys(r.Settings)) {
		words = append(words, "--set", ShellWord(name+"="+r.Settings[name]))
	}
	return words
}

// BuiltIn returns the names of the rulesets that come with Cowl.
func BuiltIn() (names []string) {
	entries, _ := fs.ReadDir(rulesets.Library(), ".") // embedded, so it cannot fail
	for _, entry := range entries {
		if entry.IsDir() {
			names = append(names, entry.Name())
		}
	}
	return names
}

// ownWarnings leaves out the warnings about built-in rules, which a user cannot act on.
func (s *Session) ownWarnings(rules *runtime.Ruleset) diag.List {
	return slices.DeleteFunc(rules.Warnings(), func(w *diag.Diagnostic) bool {
		if !w.Pos.Known() {
			return false
		}
		_, notBuiltIn := fs.Stat(rulesets.Library(), w.Pos.Source.Name)
		return notBuiltIn == nil && !s.Host.Exists(w.Pos.Source.Name)
	})
}
