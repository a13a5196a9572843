package runtime_test

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"testing"

	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime"
)

// atTurnOf starts a fight, and plays on to the start of a unit's turn.
func atTurnOf(t *testing.T, game *runtime.Game, scene, unit string) *runtime.Game {
	t.Helper()
	must(game.Begin(t.Context(), scene))(t)
	for must(game.Status(t.Context()))(t).Next != unit {
		must(game.Advance(t.Context()))(t)
	}
	must(game.StartTurn(t.Context()))(t)
	return game
}

const betting = `
	trait condition { }
	condition Stance { option hand = 0 }
	unit hero { stat pace = 0, track HP = 1, state hand = 0, stat out = self.HP == 0 }
	hero A { pace = 1 }
	hero B { }
	action initiative(actor) { order = actor.pace }
	action turn(actor) { if actor == A { take(moves(actor)[1]) } else { A.HP = 0 } }
	action call(actor, target, guess in 1..3) { move = true, if %s { target.HP = 0 } }
	on round_start { %s }`

// winsByGuess returns how each guess does, as A ranks them when B answers every question alike.
func winsByGuess(t *testing.T, isRight, opening string, answer int64) map[string]runtime.Rate {
	t.Helper()
	ask := func(runtime.Question) (value.Value, error) { return value.Int(answer), nil }
	game := loadText(t, fmt.Sprintf(betting, isRight, opening)).NewGame(runtime.Options{Undo: true, Ask: ask})
	atTurnOf(t, game, "A vs B", "A")
	before := must(game.Save(t.Context()))(t)
	wins := map[string]runtime.Rate{}
	for _, ranked := range must(game.RankMoves(t.Context(), nil))(t) {
		wins[ranked.Move.Choice] = ranked.Wins
	}
	if after := must(game.Save(t.Context()))(t); string(after) != string(before) {
		t.Error("ranking changed the game")
	}
	return wins
}

func TestMovesAreRankedByTheirChanceToWin(t *testing.T) {
	game := atTurnOf(t, loadText(t, fmt.Sprintf(betting, "d4 <= guess", "")).NewGame(runtime.Options{}), "A vs B", "A")
	game.FixDice(1, 1, 1) // with which any guess would win
	ranked := must(game.RankMoves(t.Context(), nil))(t)
	for i, want := range []float64{0.75, 0.5, 0.25} {
		if got := ranked[i]; got.Move.Choice != fmt.Sprint("guess = ", 3-i) || !near(got.Wins, want) {
			t.Errorf("number %d is %s, with %v", i+1, got.Move.Choice, got.Wins)
		}
	}
	must(game.Take(t.Context(), ranked[0].Move))(t)
}

func TestARankingGivesAwayNoSecret(t *testing.T) {
	const secretly = `ask("Which hand?", 1, from = 1..3, who = B, secret = true)`
	for _, c := range [][2]string{
		{"guess == B.hand", "B.hand = " + secretly},
		{"guess == A.hand / 10", "A.hand = 10 * " + secretly},
		{"guess == held(B, Stance).hand", "apply(B, Stance, hand = " + secretly + ")"},
	} {
		wins := winsByGuess(t, c[0], c[1], 2)
		for guess, rate := range wins {
			if !near(rate, 1.0/3) {
				t.Errorf("after %s, %s wins %v", c[1], guess, rate)
			}
		}
		if other := winsByGuess(t, c[0], c[1], 3); len(wins) != 3 || !reflect.DeepEqual(wins, other) {
			t.Errorf("after %s, one answer gives %v and another %v", c[1], wins, other)
		}
	}
	shown := winsByGuess(t, "guess == B.hand", "B.hand = "+secretly+`, say("B shows {B.hand}.")`, 2)["guess = 2"]
	if shown.Of == 0 || shown.Count != shown.Of {
		t.Errorf("once the secret is shown, the right guess wins %v", shown)
	}
}

func TestARankingIsRefusedIfASecretCannotBeGuessed(t *testing.T) {
	rules := loadText(t, fmt.Sprintf(betting, "guess == B.hand", `B.hand = ask("Which hand?", 1, who = B, secret = true)`))
	ask := func(q runtime.Question) (value.Value, error) { return q.Default, nil }
	_, err := atTurnOf(t, rules.NewGame(runtime.Options{Undo: true, Ask: ask}), "A vs B", "A").RankMoves(t.Context(), nil)
	expectFault(t, err, diag.Refused, "secret")
}

func TestARankingValuesAMoveThatPreparesAnother(t *testing.T) {
	game := atTurnOf(t, loadText(t, twoKnacks+"\npatch power Knack { after release { target.HP -= 4 } }").NewGame(runtime.Options{}), "Hero vs Foe", "Hero")
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	reports := 0
	whole := must(game.RankMoves(ctx, func(int, int) { reports++ }))(t)
	if len(whole) != 2 || whole[0].Wins.Value() < 0.95 || whole[0].Move.Action != "gather" {
		t.Errorf("the ranking is %v", whole)
	}

	part, err := game.RankMoves(ctx, func(int, int) {
		reports--
		if reports == 1 {
			interrupt()
		}
	})
	if !errors.Is(err, context.Canceled) || len(part) != 2 || part[0].Wins.Of >= whole[0].Wins.Of {
		t.Errorf("interrupted, it gives %v and %v", part, err)
	}
}
