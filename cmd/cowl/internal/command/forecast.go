package command

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/cowl-lang/cowl/cmd/cowl/internal/report"
	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime"
)

// How long a player is kept waiting for a menu's exact odds, and then for estimates of the rest.
const (
	exactPatience    = time.Second
	estimatePatience = 2 * time.Second
)

// forecastTrials puts an estimated chance within about 4 in 100.
const forecastTrials = 600

// forecasts gives the odds of each move, or "" if it changes no track. Those that are not exact say so.
func forecasts(ctx context.Context, game *runtime.Game, status *runtime.Status, moves []runtime.Move) []string {
	texts := make([]string, len(moves))
	var inexact []int
	exactly, cancel := context.WithTimeout(ctx, exactPatience)
	defer cancel()
	for i, move := range moves {
		if forecast, err := game.Forecast(exactly, move); err == nil {
			texts[i] = report.Forecast(move, forecast)
		} else {
			inexact = append(inexact, i)
		}
	}
	roughly, cancel := context.WithTimeout(ctx, estimatePatience)
	defer cancel()
	for _, i := range inexact {
		if forecast, ok := estimateMove(roughly, game, status, moves[i], i+1); !ok {
			texts[i] = strings.TrimSpace("(odds not worked out) " + moves[i].About)
		} else if text := report.Forecast(moves[i], forecast); text != "" {
			texts[i] = "about " + text
		}
	}
	return texts
}

// estimateMove forecasts a move by trying it many times. number is its place among the turn's moves.
func estimateMove(ctx context.Context, game *runtime.Game, status *runtime.Status, move runtime.Move, number int) (forecast runtime.Forecast, ok bool) {
	if ctx.Err() != nil || hidesBuiltIn(game.Rules(), "moves") || hidesBuiltIn(game.Rules(), "take") {
		return forecast, false
	}
	var before []int64
	after := []string{"false"} // whether the target is out, and then each track
	for _, name := range slices.Compact([]string{move.Target, status.Turn}) {
		i := slices.IndexFunc(status.Units, func(u runtime.UnitStatus) bool { return u.Name == name })
		if i < 0 {
			continue
		}
		unit := "forecast_move.actor"
		if name == move.Target {
			unit, after[0] = "forecast_move.target", "forecast_move.target.out"
		}
		for _, track := range status.Units[i].Tracks {
			forecast.Changes = append(forecast.Changes, runtime.TrackChange{Unit: name, Track: track.Name})
			before, after = append(before, track.Left), append(after, unit+"["+value.Text(track.Name).Quoted()+"]")
		}
	}
	code := fmt.Sprintf("forecast_move = moves(game.turn)[%d]\ntake(forecast_move)\n[%s]", number, strings.Join(after, ", "))
	sample, err := game.Sample(ctx, code, runtime.Trials{Count: forecastTrials, Seed: 1})
	if err != nil || sample.Trials < forecastTrials {
		return forecast, false
	}
	return weighed(forecast, before, sample), true
}

func weighed(forecast runtime.Forecast, before []int64, sample runtime.Sample) runtime.Forecast {
	for _, outcome := range sample.Values {
		after, _ := outcome.Value.AsList()
		share := outcome.Rate.Value()
		if after[0] == value.Bool(true) {
			forecast.TakesOut += share
		}
		for i, was := range before {
			if left, _ := after[1+i].AsInt(); left != was {
				forecast.Changes[i].Chance += share
				forecast.Changes[i].Mean += share * float64(left-was)
			}
		}
	}
	forecast.Changes = slices.DeleteFunc(forecast.Changes, func(c runtime.TrackChange) bool { return c.Chance == 0 })
	return forecast
}

func hidesBuiltIn(rules *runtime.Ruleset, name string) bool {
	found, _ := rules.Lookup(name) // the built-in itself is always there
	return slices.ContainsFunc(found, func(d runtime.Declaration) bool { return d.Noun == "action" || d.Noun == "function" })
}
