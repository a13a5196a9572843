package command

import (
	"context"
	"io/fs"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/rulesets"
	"github.com/cowl-lang/cowl/runtime"
)

// defaultRuleset is loaded when nothing else is asked for.
const defaultRuleset = "supers3d6"

// Rules say which rules to load.
type Rules struct {
	Layers   []string // built-in names and paths, lowest first
	Settings map[string]string
	unneeded bool // the command would give the same with no rules, and loading them would be most of its time
}

// With returns the same rules with more layers on top.
func (r Rules) With(layers ...string) Rules {
	return Rules{Layers: slices.Concat(r.Layers, layers), Settings: r.Settings}
}

// Names returns the layers, or the default ruleset if there are none.
func (r Rules) Names() []string {
	if len(r.Layers) == 0 {
		return []string{defaultRuleset}
	}
	return r.Layers
}

// Load reads the rules afresh.
func (r Rules) Load(ctx context.Context) (*runtime.Ruleset, error) {
	var sources []runtime.Source
	if r.unneeded {
		return runtime.Loader{}.Load(ctx)
	}
	for _, layer := range r.Names() {
		sources = append(sources, sourceOf(layer))
	}
	return runtime.Loader{Library: rulesets.Library(), Settings: r.Settings, ReadFiles: true}.Load(ctx, sources...)
}

// flags returns the words that ask for these rules on a command line.
func (r Rules) flags() (words []string) {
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

// isBuiltIn takes a bare word for a built-in's name, unless only a file or folder has that name.
func isBuiltIn(layer string) bool {
	return slices.Contains(BuiltIn(), layer) || !strings.ContainsAny(layer, `./\`) && !exists(layer)
}

func sourceOf(layer string) runtime.Source {
	if isBuiltIn(layer) {
		return runtime.Named(layer)
	}
	return runtime.Path(layer)
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// ownWarnings leaves out the warnings about built-in rules, which a user cannot act on.
func ownWarnings(rules *runtime.Ruleset) diag.List {
	return slices.DeleteFunc(rules.Warnings(), func(w *diag.Diagnostic) bool {
		if !w.Pos.Known() {
			return false
		}
		_, notBuiltIn := fs.Stat(rulesets.Library(), w.Pos.Source.Name)
		return notBuiltIn == nil && !exists(w.Pos.Source.Name)
	})
}
