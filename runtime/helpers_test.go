package runtime_test

import (
	"os"
	"strings"
	"testing"

	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/runtime"
)

const brawl = "../examples/brawl"

func rendered(err error) string {
	var text strings.Builder
	for _, fault := range diag.All(err) {
		text.WriteString(fault.Render())
	}
	return text.String()
}

func must[T any](v T, err error) func(testing.TB) T {
	return func(tb testing.TB) T {
		tb.Helper()
		if err != nil {
			tb.Fatal(rendered(err))
		}
		return v
	}
}

func load(tb testing.TB, path string, more ...string) *runtime.Ruleset {
	tb.Helper()
	var sources []runtime.Source
	if path != "" {
		sources = append(sources, runtime.Path(path))
	}
	for _, text := range more {
		sources = append(sources, runtime.Text("more.cowl", text))
	}
	return must(runtime.Loader{}.Load(tb.Context(), sources...))(tb)
}

// eval returns the value of code as it would be written.
func eval(tb testing.TB, g *runtime.Game, code string) string {
	tb.Helper()
	return must(g.Eval(tb.Context(), code))(tb).Value.Quoted()
}

func expectValue(tb testing.TB, g *runtime.Game, code, want string) {
	tb.Helper()
	if got := eval(tb, g, code); got != want {
		tb.Errorf("%s is %s, want %s", code, got, want)
	}
}

func expectFault(tb testing.TB, err error, code diag.Code, words string) {
	tb.Helper()
	if faults := diag.All(err); len(faults) == 0 || faults[0].Code != code || !strings.Contains(rendered(err), words) {
		tb.Errorf("got %q, want a %s with %q", rendered(err), code, words)
	}
}

func readFile(tb testing.TB, path string) string {
	tb.Helper()
	return string(must(os.ReadFile(path))(tb))
}
