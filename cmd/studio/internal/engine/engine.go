// Package engine answers the requests of Cowl Studio's page, with the packages that the command line uses.
// Requests and replies are JSON, and web/src/protocol.ts gives their types for the page.
package engine

import (
	"context"
	"encoding/json"
	"fmt"
	"reflect"
	"sync"

	"github.com/cowl-lang/cowl/cmd/internal/prompt"
	"github.com/cowl-lang/cowl/runtime"
)

// Progress is told how far a long request has come.
type Progress func(doing string, done, of int)

// An Engine holds what lasts between requests: loaded rules, and the game being played. Requests may overlap.
type Engine struct {
	loading  sync.Mutex
	builtIn  map[string]loadOnce
	recent   []loaded
	lastGood map[string]*runtime.Ruleset // by layer, for help in a file that has errors

	playing sync.Mutex
	table   *table
}

type loadOnce func() (*runtime.Ruleset, error)

// New returns an engine that has loaded nothing yet.
func New() *Engine {
	return &Engine{builtIn: map[string]loadOnce{}, lastGood: map[string]*runtime.Ruleset{}}
}

// A call is one request in progress.
type call struct {
	*Engine
	progress Progress
}

type method func(c call, ctx context.Context, request []byte) (any, error)

var methods = map[string]method{
	"overview":  typed(call.overview),
	"run":       typed(call.run),
	"test":      typed(call.test),
	"check":     typed(call.check),
	"complete":  typed(call.complete),
	"hover":     typed(call.hover),
	"format":    typed(call.format),
	"decode":    typed(call.decode),
	"starters":  typed(call.starters),
	"sheets":    typed(call.sheets),
	"catalogue": typed(call.catalogue),
	"prices":    typed(call.prices),
	"edit":      typed(call.edit),
	"explain":   typed(call.explain),
	"opening":   typed(call.opening),
	"handout":   typed(call.handout),
	"play":      typed(call.play),
	"forecast":  typed(call.forecast),
	"unit":      typed(call.unit),
}

func typed[Request, Result any](answer func(call, context.Context, Request) (Result, error)) method {
	return func(c call, ctx context.Context, data []byte) (any, error) {
		var request Request
		if err := json.Unmarshal(data, &request); err != nil {
			return nil, err
		}
		return answer(c, ctx, request)
	}
}

// Call answers one request with {"result": …} or {"error": "…"}.
func (e *Engine) Call(ctx context.Context, name string, request []byte, progress Progress) (reply []byte) {
	defer func() {
		if bug := recover(); bug != nil {
			reply = failure(fmt.Sprintf("Cowl itself went wrong here; please report it, with your file: %v", bug))
		}
	}()
	answer, known := methods[name]
	if !known {
		return failure("there is no request called " + name)
	}
	result, err := answer(call{e, progress}, ctx, request)
	if err != nil {
		return failure(prompt.FaultsOf(err).Error())
	}
	reply, err = json.Marshal(map[string]any{"result": forPage(reflect.ValueOf(result))})
	if err != nil {
		return failure(err.Error())
	}
	return reply
}

func failure(message string) []byte {
	reply, _ := json.Marshal(map[string]string{"error": message}) // a text cannot fail
	return reply
}
