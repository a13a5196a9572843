package runtime_test

import (
	"context"
	"errors"
	"math"
	"strings"
	"testing"
	"time"

	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/limit"
	"github.com/cowl-lang/cowl/runtime"
)

// Each of these runs for hours unless the clock stops it.
var endlessCode = []string{
	"for a in 1..10000 { for b in 1..10000 { for c in 1..10000 { d6 } } }",
	"lua { while true do end }",
}

func gameBoundOnlyByTime(t *testing.T, most time.Duration) *runtime.Game {
	const plenty = math.MaxInt / 2
	rules, err := runtime.Loader{Limits: limit.Limits{Time: most, Steps: plenty, Bytes: plenty, LuaSteps: plenty}}.Load(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	return rules.NewGame(runtime.Options{})
}

func soon(t *testing.T) context.Context {
	ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
	t.Cleanup(cancel)
	return ctx
}

// This matters most in WebAssembly, where no timer fires while Go code runs. With Node.js:
//
//	GOOS=js GOARCH=wasm go test -exec "$(go env GOROOT)/lib/wasm/go_js_wasm_exec" -run TheClock ./runtime
func TestTheClockStopsEndlessWork(t *testing.T) {
	for _, code := range endlessCode {
		if _, err := gameBoundOnlyByTime(t, time.Hour).Eval(soon(t), code); !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("%s: got %v, want the context's deadline", code, err)
		}
		_, err := gameBoundOnlyByTime(t, 50*time.Millisecond).Eval(t.Context(), code)
		if err == nil || diag.All(err)[0].Code != diag.Limit || !strings.Contains(err.Error(), "running time") {
			t.Errorf("%s: got %v, want the limit on time", code, err)
		}
	}

	// One trial is too short to look at the clock.
	ctx := soon(t)
	sample, _ := gameBoundOnlyByTime(t, time.Hour).Sample(ctx, "d6", runtime.Trials{Count: math.MaxInt32})
	if ctx.Err() == nil || sample.Trials == math.MaxInt32 {
		t.Errorf("%d trials ran, and the context says %v", sample.Trials, ctx.Err())
	}
}
