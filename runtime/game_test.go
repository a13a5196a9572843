package runtime_test

import (
	"context"
	"errors"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/limit"
	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime"
)

func TestDeclarationsJoinTheGameInProgress(t *testing.T) {
	g := load(t, brawl).NewGame(runtime.Options{})
	eval(t, g, `begin(Ambush); advance(); Ace.Body = 3; dazed = apply(Brick, Dazed, level = 2); mob = foes(Ace)[2]; mob.Body = 4`)
	eval(t, g, `power Spikes { modify attack.damage += 1 }; patch character Ace { Strength = 4, power Spikes }`)
	eval(t, g, `power Spikes { modify attack.damage += 5 }; patch character Brick { Strength = 0 }`)
	expectValue(t, g, `[Ace.Body, Ace.full.Body, Brick.Body, dazed.level, dazed.holder, mob.Body, game.round]`, `[3, 9, 7, 2, Brick, 4, 1]`)
	expectValue(t, g, `attack(Ace, mob, swing_dice = 8, guard_dice = 10).damage`, "9")
	expectValue(t, g, `advance()`, "Brick")
}

func TestAFailedInputChangesNothing(t *testing.T) {
	rules := load(t, brawl)
	g, untouched := rules.NewGame(runtime.Options{Seed: 5}), rules.NewGame(runtime.Options{Seed: 5})
	eval(t, g, "x = 1")
	for _, code := range []string{
		`x = 2; Ace.Body = 1; 9d20; 1 / 0`,
		`patch character Ace { Fighting = 0 }; x = 2; fix_dice(1); spend(Ace, Luck)`,
		`patch character Ace { Fighting = 0 }; nonsense`,
		`fight(Duel); lua { while true do end }`,
	} {
		if _, err := g.Eval(t.Context(), code); err == nil {
			t.Fatalf("%s did not fail", code)
		}
	}
	expectValue(t, g, `[x, Ace.Body, Ace.Fighting, 9d20]`, eval(t, untouched, `[1, 7, 3, 9d20]`))
}

func TestUndoTakesBackEachKindOfStep(t *testing.T) {
	g := load(t, brawl).NewGame(runtime.Options{Undo: true})
	const look = `[Ace.Body, Brick.Body, Ace.Fighting, game.round, x]`
	eval(t, g, "x = 0")
	var seen []string
	for _, code := range []string{`x = 9d20`, `begin(Duel); advance()`, `patch character Ace { Fighting = 5 }`, `fight()`} {
		seen = append(seen, eval(t, g, look))
		eval(t, g, code)
	}
	for len(seen) > 0 {
		g.Undo()
		expectValue(t, g, look, seen[len(seen)-1])
		seen = seen[:len(seen)-1]
	}
	if !g.Undo() || g.Undo() {
		t.Error("there should be just one step left to undo")
	}
}

func TestReloadKeepsPlayAndWarnsOfWhatIsGone(t *testing.T) {
	g := load(t, brawl, `condition Cold { }`).NewGame(runtime.Options{})
	eval(t, g, `setting mine = 4; Ace.Body = 2; apply(Ace, Cold); Brick.Body`)
	warnings := must(g.Reload(t.Context(), load(t, brawl, `patch unit character { Body = 20 }`)))(t)
	expectFault(t, warnings, diag.Dropped, "Cold")
	expectValue(t, g, `[mine, Ace.Body, Brick.Body, count(traits(Ace))]`, `[4, 2, 20, 2]`)
}

func TestTheHostTakesPart(t *testing.T) {
	loader := runtime.Loader{Functions: []runtime.Function{{
		Signature: "weather(city, day?)",
		Call: func(_ context.Context, args []value.Value) (value.Value, error) {
			if args[0].String() == "Atlantis" {
				return value.Value{}, errors.New("no forecast for Atlantis")
			}
			return value.Int(int64(len(args))), nil
		},
	}}}
	var asked runtime.Question
	g := must(loader.Load(t.Context(), runtime.Path(brawl)))(t).NewGame(runtime.Options{
		Dice: func(_, high int64) (int64, error) { return high, nil },
		Ask: func(q runtime.Question) (value.Value, error) {
			asked = q
			return value.Bool(false), nil
		},
	})
	expectValue(t, g, `[weather("Oslo"), lua { return weather("Oslo", 2) }, 3d6]`, "[1, 2, 18]")
	_, err := g.Eval(t.Context(), `weather("Atlantis")`)
	expectFault(t, err, diag.Host, "input:1:1")

	blow := must(g.Call(t.Context(), "attack", []value.Value{value.Text("Ace"), value.Text("Dr. Volt")}, map[string]value.Value{"guard_dice": value.Int(18)}))(t)
	if damage, _ := blow.Value.Field("damage"); damage != value.Int(2) || asked.Who != "Dr. Volt" || asked.Default != value.Bool(true) {
		t.Errorf("got %s after the question %+v", blow.Value, asked)
	}
	_, err = g.Eval(t.Context(), `ask("Which?", 1, from = [1, 2])`)
	expectFault(t, err, diag.Range, "not one of the choices")
}

func TestATurnPlayedByHand(t *testing.T) {
	ctx := t.Context()
	g := load(t, brawl, `patch action attack { move = true }`).NewGame(runtime.Options{})
	must(g.Begin(ctx, "ace, Thugs(size = 2) vs brick"))(t)
	must(g.Advance(ctx))(t)
	must(g.StartTurn(ctx))(t)
	moves := must(g.Moves(ctx))(t)
	if len(moves) != 2 || moves[0].Action != "attack" || moves[0].Target != "Brick" {
		t.Fatalf("the moves are %+v", moves)
	}
	forecast := must(g.Forecast(ctx, moves[0]))(t)
	want, _ := must(g.Eval(ctx, `-mean(min(attack(Ace, Brick).damage, 8))`))(t).Value.AsFloat()
	if change := forecast.Changes[0]; change.Track != "Body" || change.Mean < want-1e-9 || change.Mean > want+1e-9 {
		t.Errorf("the forecast is %+v, want a mean of %v", forecast, want)
	}
	g.FixDice(6, 6, 6, 1, 1, 1)
	must(g.Take(ctx, moves[0]))(t)
	must(g.Advance(ctx))(t)
	if status := must(g.Status(ctx))(t); status.Next != "Brick" || status.Taken != 1 || status.Units[2].Tracks[0].Left != 1 {
		t.Errorf("the status is %+v", status)
	}
}

func TestLimitsCanBeSet(t *testing.T) {
	for code, limits := range map[string]limit.Limits{
		"11d6":                                   {Dice: 10},
		"[n for n in 1..11]":                     {Items: 10},
		"pow(10, 40)":                            {Digits: 20},
		"((((1))))":                              {Nesting: 3},
		"for n in 1..99 { }":                     {Steps: 50},
		`for n in 1..99 { x = [n] + [n] }`:       {Bytes: 2000},
		"lua { for n = 1, 99 do end }":           {LuaSteps: 50},
		"odds(d20)":                              {OddsOutcomes: 10},
		"mean(sum([d6 for n in 1..9]))":          {OddsSteps: 100},
		"define f(n) = n == 0 or f(n - 1); f(5)": {CallDepth: 2},
		"for n in 1..9999999 { }":                {Time: time.Nanosecond},
		"1; 2; 3; 4; 5; 6; 7":                    {Items: 3},
		"state n = 0; for i in 1..99999 { game.n = i; fails(i) }": {Bytes: 1 << 20},
		"1 + 1 + 1": {FileBytes: 5},
	} {
		_, err := must(runtime.Loader{Limits: limits}.Load(t.Context()))(t).NewGame(runtime.Options{}).Eval(t.Context(), code)
		expectFault(t, err, diag.Limit, "limit")
		eval(t, load(t, "").NewGame(runtime.Options{}), code)
	}
}

func TestCancelingStopsAnyLongCall(t *testing.T) {
	var cancel context.CancelFunc
	g := load(t, brawl).NewGame(runtime.Options{Ask: func(q runtime.Question) (value.Value, error) {
		cancel()
		return q.Default, nil
	}})
	for _, code := range []string{"for n in 1..9999999 { }", "lua { while true do end }", `chance(fight(Storm).winner == "volt")`} {
		var ctx context.Context
		ctx, cancel = context.WithCancel(t.Context())
		_, err := g.Eval(ctx, `ask("Stop now?", true); `+code)
		cancel()
		expectFault(t, err, diag.Canceled, "stopped")
	}
}

func TestScriptsMustFitTheTest(t *testing.T) {
	rules := load(t, "", `
		test "left over" { fix_dice(1, 2); expect d6 == 1 }
		test "run out" { fix_dice(1); expect 2d6 > 0 }
		test "expects nothing" { x = 1 }`)
	for i, words := range []string{"unused", "run out", "could never fail"} {
		if err := rules.Tests(t.Context())[i].Run(t.Context(), 1); err == nil || !strings.Contains(err.Error(), words) {
			t.Errorf("%s: got %v, want %q", rules.Tests(t.Context())[i].Name, err, words)
		}
	}
}

// Run with -race, this also shows that games share nothing that changes.
func TestManyGamesShareOneRuleset(t *testing.T) {
	rules := load(t, brawl)
	const code = `[chance(attack(DrVolt, Ace).hit), fight(Ambush), roll(hideout), why(Ace.spent)]`
	want := eval(t, rules.NewGame(runtime.Options{Seed: 3}), code)
	var group sync.WaitGroup
	for range 8 {
		group.Go(func() {
			got, err := rules.NewGame(runtime.Options{Seed: 3, Trace: true}).Eval(t.Context(), "setting unused = 1; "+code)
			if err != nil || got.Value.Quoted() != want {
				t.Errorf("got %s, %v; want %s", got.Value, err, want)
			}
		})
	}
	group.Wait()
}
