package engine

import (
	"context"
	"maps"
	"reflect"
	"slices"
	"strings"
	"testing/fstest"

	"github.com/cowl-lang/cowl/cmd/internal/assist"
	"github.com/cowl-lang/cowl/cmd/internal/prompt"
	"github.com/cowl-lang/cowl/rulesets"
	"github.com/cowl-lang/cowl/runtime"
)

// A project is the user's files, and which rules are in use.
type project struct {
	Files map[string]string
	Layer string // a built-in ruleset, or one of the files or folders
}

func (p project) rules() prompt.Rules { return prompt.Rules{Layers: []string{p.Layer}} }

// loaded is what came of one load.
type loaded struct {
	files  map[string]string
	wanted prompt.Rules
	rules  *runtime.Ruleset
	err    error
}

// load returns some rules, and reads them only if they are not among the last few.
func (e *Engine) load(ctx context.Context, files map[string]string, wanted prompt.Rules) (*runtime.Ruleset, error) {
	const mostKept = 3
	e.loading.Lock()
	defer e.loading.Unlock()
	for _, old := range e.recent {
		if maps.Equal(old.files, files) && reflect.DeepEqual(old.wanted, wanted) {
			return old.rules, old.err
		}
	}
	// Several requests wait for the same rules, so one that is stopped still finishes loading them.
	rules, err := e.read(context.WithoutCancel(ctx), files, wanted)
	e.recent = slices.Insert(e.recent, 0, loaded{files, wanted, rules, err})
	e.recent = e.recent[:min(len(e.recent), mostKept)]
	if err == nil && len(wanted.Layers) == 1 {
		e.lastGood[wanted.Layers[0]] = rules
	}
	return rules, err
}

func (e *Engine) read(ctx context.Context, files map[string]string, wanted prompt.Rules) (*runtime.Ruleset, error) {
	folder := fstest.MapFS{}
	for name, text := range files {
		folder[name] = &fstest.MapFile{Data: []byte(text)}
	}
	layers := wanted.Names()
	if game := gameUsedBy(files[layers[0]]); game != "" {
		layers = slices.Concat([]string{game}, layers)
	}
	var sources []runtime.Source
	for _, layer := range layers {
		if isBuiltIn(layer) {
			sources = append(sources, runtime.Named(layer))
		} else {
			sources = append(sources, runtime.FS(&folder, layer))
		}
	}
	loader := runtime.Loader{Library: rulesets.Library(), Settings: wanted.Settings}
	game := layers[0]
	if !isBuiltIn(game) || len(wanted.Settings) > 0 {
		return loader.Load(ctx, sources...)
	}

	// A built-in game is read once, and each edit is a layer over it.
	if e.builtIn[game] == nil {
		rules, err := loader.Load(ctx, sources[0])
		if err != nil {
			return nil, err
		}
		e.builtIn[game] = rules
	}
	if len(sources) == 1 {
		return e.builtIn[game], nil
	}
	return e.builtIn[game].With(ctx, sources[1:]...)
}

func isBuiltIn(layer string) bool { return slices.Contains(prompt.BuiltIn(), layer) }

// gameUsedBy returns the built-in ruleset that a file's first use line names, or "".
func gameUsedBy(text string) string {
	uses := assist.ItemsOf(text, "use")
	if len(uses) == 0 {
		return ""
	}
	name := strings.TrimSpace(strings.TrimPrefix(uses[0], "use"))
	if !isBuiltIn(name) {
		return ""
	}
	return name
}
