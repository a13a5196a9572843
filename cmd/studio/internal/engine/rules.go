package engine

import (
	"context"
	"maps"
	"path"
	"reflect"
	goruntime "runtime"
	"slices"
	"strings"
	"sync"
	"testing/fstest"
	"time"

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

// noRules stands for a layer where there is none. No file can have this name.
const noRules = "."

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
	if wanted.Names()[0] == noRules {
		return runtime.Loader{}.Load(ctx)
	}
	e.loading.Lock()
	defer e.loading.Unlock()
	for _, old := range e.recent {
		if maps.Equal(old.files, files) && reflect.DeepEqual(old.wanted, wanted) {
			return old.rules, old.err
		}
	}
	rules, err := e.read(unstoppable{context.WithoutCancel(ctx), ctx}, files, wanted)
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
	if game := gameUnder(files, layers[0]); game != "" {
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

	// A built-in game is kept, so that each edit is only a layer over it.
	loadGame, isKept := e.builtIn[game]
	if !isKept {
		loadGame = sync.OnceValues(func() (*runtime.Ruleset, error) { return loader.Load(ctx, sources[0]) })
		e.builtIn[game] = loadGame
	}
	if !isKept && len(sources) > 1 {
		// Reading both at once is quicker, so the game alone waits until the page has had its first answers.
		rules, err := loader.Load(ctx, sources...)
		time.AfterFunc(time.Second/4, func() { _, _ = loadGame() })
		return rules, err
	}
	rules, err := loadGame()
	if err != nil || len(sources) == 1 {
		return rules, err
	}
	return rules.With(ctx, sources[1:]...)
}

// unstoppable is for loading rules, which several requests may be waiting for. It still gives the others their turns.
type unstoppable struct {
	context.Context
	request context.Context
}

func (u unstoppable) Err() error {
	_ = u.request.Err() // this is what lets the page's messages in
	goruntime.Gosched()
	return nil
}

func isBuiltIn(layer string) bool { return slices.Contains(prompt.BuiltIn(), layer) }

// gameUnder returns the built-in ruleset that a file's first use line leads to, or "".
func gameUnder(files map[string]string, file string) string {
	for range len(files) { // files may use each other in a ring
		uses := assist.ItemsOf(files[file], "use")
		if len(uses) == 0 {
			break
		}
		name := strings.TrimSpace(strings.TrimPrefix(uses[0], "use"))
		if isBuiltIn(name) {
			return name
		}
		file = path.Join(path.Dir(file), strings.Trim(name, `"`))
	}
	return ""
}
