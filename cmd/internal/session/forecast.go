package session

import (
	"context"
	"slices"
	"time"

	"github.com/cowl-lang/cowl/runtime"
)

// How long a player is kept waiting for a menu's exact odds, and then for estimates of the rest.
const (
	exactTimeout    = time.Second / 2
	estimateTimeout = 2 * time.Second
)

// estimateTrials puts an estimated chance within about 4 in 100.
const estimateTrials = 600

// unforecast returns moves with no forecasts yet.
func unforecast(moves []runtime.Move) []MenuMove {
	forecasts := make([]MenuMove, len(moves))
	for i, move := range moves {
		forecasts[i].Move = move
	}
	return forecasts
}

// Forecast returns a row of the menu that is on offer, with its forecast. An estimate takes as long as ctx allows.
func (s *Session) Forecast(ctx context.Context, menu Menu, row int) (MenuMove, error) {
	o := s.hand.offered
	if o == nil || s.step != nil || len(menu.Moves) != len(o.rows) || row < 0 || row >= len(o.rows) {
		return MenuMove{}, refusal("that move is not on offer")
	}
	moves, err := s.game.Moves(ctx) // those that were offered are good only until the game changes
	if err != nil {
		return MenuMove{}, err
	}
	if !slices.EqualFunc(moves, o.moves, sameMove) {
		return MenuMove{}, refusal("that move is not on offer")
	}
	all := unforecast(moves)
	place := o.rows[row][0]
	s.estimate(ctx, all, s.workOut(ctx, all, []int{place}))
	move := menu.Moves[row]
	move.Forecast = all[place].Forecast
	move.Accuracy = all[place].Accuracy
	return move, ctx.Err()
}

// forecast works out what the moves in some places are likely to do, unless that has been tried. all is the turn's moves.
func (s *Session) forecast(ctx context.Context, all []MenuMove, places []int) {
	unknown := s.workOut(ctx, all, places)
	ctx, cancel := context.WithTimeout(ctx, estimateTimeout)
	defer cancel()
	s.estimate(ctx, all, unknown)
}

// workOut fills in the exact forecasts in some places, and returns the places that it had no time for.
func (s *Session) workOut(ctx context.Context, all []MenuMove, places []int) (unknown []int) {
	ctx, cancel := context.WithTimeout(ctx, exactTimeout)
	defer cancel()
	for _, place := range places {
		move := &all[place]
		if move.isTried {
			continue
		}
		move.isTried = true
		forecast, err := s.game.Forecast(ctx, move.Move)
		if err != nil {
			unknown = append(unknown, place)
			continue
		}
		move.Forecast, move.Accuracy = forecast, Exact
	}
	return unknown
}

// estimate fills in the forecasts in some places from trials, as far as it has time for.
func (s *Session) estimate(ctx context.Context, all []MenuMove, places []int) {
	if len(places) == 0 {
		return
	}
	game, err := s.copyOfGame(ctx)
	if err != nil {
		return
	}
	moves, err := game.Moves(ctx)
	if err != nil || len(moves) != len(all) {
		return
	}
	for _, place := range places {
		forecast, err := estimate(ctx, game, moves[place])
		if err == nil {
			all[place].Forecast, all[place].Accuracy = forecast, Estimated
		}
	}
}

// copyOfGame returns a game to try moves in. It leaves every choice to the rules, and has no scripted dice.
func (s *Session) copyOfGame(ctx context.Context) (*runtime.Game, error) {
	data, err := s.game.Save(ctx)
	if err != nil {
		return nil, err
	}
	game, changes, err := s.base.Open(ctx, data, runtime.OpenOptions{Options: runtime.Options{Undo: true}})
	if err != nil {
		return nil, err
	}
	if changes.Edited {
		return nil, refusal("a file that the game's declarations use has been edited since")
	}
	game.ClearScript()
	return game, nil
}

// estimate forecasts a move by making it many times, and taking it back each time.
func estimate(ctx context.Context, game *runtime.Game, move runtime.Move) (runtime.Forecast, error) {
	before, err := game.Status(ctx)
	if err != nil {
		return runtime.Forecast{}, err
	}
	t := newTally(before, move.Target)
	for trial := range uint64(estimateTrials) {
		after, err := statusAfter(ctx, game, move, trial)
		if err != nil {
			return runtime.Forecast{}, err
		}
		t.add(after)
	}
	return t.forecast(), nil
}

func statusAfter(ctx context.Context, game *runtime.Game, move runtime.Move, seed uint64) (*runtime.Status, error) {
	if ctx.Err() != nil { // one move may be too short to notice
		return nil, ctx.Err()
	}
	depth := game.UndoDepth()
	defer game.UndoTo(depth)
	game.Seed(seed)
	if _, err := game.Take(ctx, move); err != nil {
		return nil, err
	}
	return game.Status(ctx)
}

// A tally adds up what a move has done to its target and its actor, over some trials.
type tally struct {
	target   string
	tracks   []trackTally
	takenOut int
	trials   int
}

type trackTally struct {
	unit    string
	before  runtime.Track
	changed int     // in how many trials
	sum     float64 // of the changes
}

func newTally(before *runtime.Status, target string) *tally {
	t := &tally{target: target}
	for _, unit := range slices.Compact([]string{target, before.Turn}) {
		for _, track := range unitIn(before, unit).Tracks {
			t.tracks = append(t.tracks, trackTally{unit: unit, before: track})
		}
	}
	return t
}

// unitIn returns the unit of a name, or one with no tracks if the fight has none.
func unitIn(status *runtime.Status, name string) runtime.UnitStatus {
	for _, unit := range status.Units {
		if unit.Name == name {
			return unit
		}
	}
	return runtime.UnitStatus{}
}

func (t *tally) add(after *runtime.Status) {
	t.trials++
	if unitIn(after, t.target).Out {
		t.takenOut++
	}
	for i := range t.tracks {
		counted := &t.tracks[i]
		for _, track := range unitIn(after, counted.unit).Tracks {
			if track.Name == counted.before.Name && track.Left != counted.before.Left {
				counted.changed++
				counted.sum += float64(track.Left - counted.before.Left)
			}
		}
	}
}

func (t *tally) forecast() runtime.Forecast {
	trials := float64(t.trials)
	forecast := runtime.Forecast{TakesOut: float64(t.takenOut) / trials}
	for _, counted := range t.tracks {
		if counted.changed > 0 {
			forecast.Changes = append(forecast.Changes, runtime.TrackChange{
				Unit:   counted.unit,
				Track:  counted.before.Name,
				Chance: float64(counted.changed) / trials,
				Mean:   counted.sum / trials,
			})
		}
	}
	return forecast
}
