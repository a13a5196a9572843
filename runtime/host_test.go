package runtime_test

import (
	"context"
	"encoding/json"
	"errors"
	"testing"

	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime"
)

func TestAThingOfAnotherGameIsRefused(t *testing.T) {
	rules := load(t, brawl, `define same(x) = x; patch action attack { move = true }`)
	for _, code := range []string{"Ace", "[1, [Thugs()]]", "held(Ace, Armor)", "attack(Ace, Brick)", "Fighting", "Ace.full", "begin(Duel); moves(Ace)[1]"} {
		g := rules.NewGame(runtime.Options{})
		own := []value.Value{must(g.Eval(t.Context(), code))(t).Value}
		must(g.Call(t.Context(), "same", own, nil))(t)
		eval(t, g, `patch unit character { stat Agile = 1 }`)
		_, err := g.Call(t.Context(), "same", own, nil)
		expectFault(t, err, diag.Host, "another game")
	}
}

func TestTheHostsFaultsAreItsOwn(t *testing.T) {
	broken := errors.New("no signal")
	loader := runtime.Loader{Functions: []runtime.Function{
		{Signature: "fail()", Call: func(context.Context, []value.Value) (value.Value, error) { return value.Value{}, broken }},
		{Signature: "crash()", Call: func(context.Context, []value.Value) (value.Value, error) { panic("oops") }},
		{Signature: "sky()", Call: func(context.Context, []value.Value) (value.Value, error) {
			return value.Record(value.ShapeOf("rain"), []value.Value{value.Int(3)}), nil
		}},
	}}
	g := must(loader.Load(t.Context(), runtime.Text("empty", "")))(t).NewGame(runtime.Options{
		Dice: func(int64, int64) (int64, error) { return 0, broken },
		Ask:  func(runtime.Question) (value.Value, error) { return value.Value{}, broken },
	})
	expectValue(t, g, "today = sky(); today.rain + sky().rain", "6")
	for _, code := range []string{"fail()", "d6", `ask("Well?", 1)`, "lua { return fail() }"} {
		_, err := g.Eval(t.Context(), code)
		if expectFault(t, err, diag.Host, "no signal"); !errors.Is(err, broken) {
			t.Errorf("%s: %v does not wrap the host's error", code, err)
		}
	}
	_, err := g.Eval(t.Context(), "crash()")
	expectFault(t, err, diag.Host, "oops")

	expired, cancel := context.WithTimeout(t.Context(), 0)
	defer cancel()
	if _, err := g.Eval(expired, "1"); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("%v does not wrap the context's error", err)
	}
}

func TestAFaultyLoaderIsRefused(t *testing.T) {
	_, err := runtime.Loader{Functions: []runtime.Function{{Signature: "f()"}}}.Load(t.Context())
	expectFault(t, err, diag.Host, "needs a Call")
	for _, source := range []runtime.Source{{}, runtime.FS(nil, ".")} {
		_, err = runtime.Loader{}.Load(t.Context(), source)
		expectFault(t, err, diag.Host, "source of rules")
	}
}

func TestAPlaceMarshalsWithoutItsFile(t *testing.T) {
	_, err := load(t, brawl).NewGame(runtime.Options{}).Eval(t.Context(), "1\n  nonsense")
	if got, want := string(must(json.Marshal(diag.All(err)[0].Pos))(t)), `{"file":"input","line":2,"column":3}`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestAnEvaluatedTestIsRun(t *testing.T) {
	g := load(t, brawl).NewGame(runtime.Options{})
	eval(t, g, `Ace.Body = 1; test "in a fresh game" { expect Ace.Body == 7 }`)
	_, err := g.Eval(t.Context(), `test "wrong" { expect 1 == 2 }`)
	expectFault(t, err, diag.Expect, "1 == 2")
}
