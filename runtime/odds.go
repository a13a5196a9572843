package runtime

import (
	"context"
	"math"
	"math/big"
	"slices"

	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime/internal/model"
	"github.com/cowl-lang/cowl/runtime/internal/odds"
	"github.com/cowl-lang/cowl/runtime/internal/state"
)

// A Distribution is the values that something can have, and how likely each is.
type Distribution struct {
	// Outcomes are in order of value. None is counted with 0 or false where there are numbers or truths.
	Outcomes []Outcome
	// Texts are those among the outcomes that the rules spell out, in the order in which they name them.
	Texts []string
	// LeftOut is the chance of what was too unlikely to follow, such as a die that explodes twenty times.
	LeftOut float64
	// Warnings are about what is suspect in the code, as in a [Result].
	Warnings diag.List
}

// An Outcome is one value and its chance.
type Outcome struct {
	Value value.Value
	P     float64
	Exact *big.Rat // nil unless fractions were asked for
}

// Moments returns the mean and the standard deviation. ok is false unless every value is a number.
func (d Distribution) Moments() (mean, deviation float64, ok bool) {
	var variance float64
	for _, outcome := range d.Outcomes {
		x, isNumber := outcome.Value.AsFloat()
		if !isNumber || math.IsInf(x, 0) {
			return 0, 0, false
		}
		mean += x * outcome.P
	}
	if exact := d.exactMean(); exact != nil {
		mean, _ = exact.Float64()
	}
	for _, outcome := range d.Outcomes {
		x, _ := outcome.Value.AsFloat()
		variance += (x - mean) * (x - mean) * outcome.P
	}
	return mean, math.Sqrt(variance), len(d.Outcomes) > 0
}

func (d Distribution) exactMean() *big.Rat {
	const mostOutcomes = 200 // adding long fractions is slow, and floats are right to twelve places anyway
	if len(d.Outcomes) == 0 || len(d.Outcomes) > mostOutcomes || d.Outcomes[0].Exact == nil {
		return nil
	}
	mean := new(big.Rat)
	for _, outcome := range d.Outcomes {
		x, _ := outcome.Value.AsRat()
		mean.Add(mean, new(big.Rat).Mul(x, outcome.Exact))
	}
	return mean
}

func distributionOf(spread odds.Spread) Distribution {
	d := Distribution{Outcomes: make([]Outcome, len(spread.Outcomes)), LeftOut: spread.LeftOut.Float()}
	for i, outcome := range spread.Outcomes {
		d.Outcomes[i] = Outcome{outcome.Value, min(outcome.Weight.Float(), 1), outcome.Weight.Rat()}
	}
	return d
}

// Odds works out the chance of each value that code can end with, in floats that are right to 1e-12.
// It never samples, and leaves the game as it was, even if code declares something.
func (g *Game) Odds(ctx context.Context, code string) (Distribution, error) {
	return g.odds(ctx, code, false)
}

// ExactOdds is [Game.Odds] with fractions too.
func (g *Game) ExactOdds(ctx context.Context, code string) (Distribution, error) {
	return g.odds(ctx, code, true)
}

func (g *Game) odds(ctx context.Context, code string, exact bool) (d Distribution, err error) {
	defer g.goBack(g.checkpoint())
	defer contain(&err)
	bound, warnings, err := g.compileQuestion(ctx, code)
	if err != nil {
		return d, err
	}
	err = g.evaluate(ctx, func() {
		d = distributionOf(g.loop.Odds(exact, func() func() value.Value {
			run := g.loop.Prepare(bound, g.values)
			return func() value.Value {
				v, _ := run()
				return v
			}
		}))
	})
	d.Texts = g.rules.textsInOrder(bound, d.Outcomes)
	d.Warnings = append(warnings, g.loop.Warnings.New()...)
	return d, err
}

func (g *Game) compileQuestion(ctx context.Context, code string) (*model.Code, diag.List, error) {
	bound, warnings, err := g.compile(ctx, code)
	if err == nil && !bound.HasValue {
		err = diag.New(diag.Pos{}, diag.Misplaced, "this ends with no value to weigh").WithFix("end it with an expression, like attack(A, B).damage")
	}
	return bound, warnings, err
}

// A Forecast is what a move is likely to do.
type Forecast struct {
	// Changes has each track of the actor or the target that the move may change.
	Changes []TrackChange
	// TakesOut is the chance that the target is out afterwards.
	TakesOut float64
}

// A TrackChange is the chance that a track changes, and the average change, misses included.
type TrackChange struct {
	Unit, Track string
	Chance      float64
	Mean        float64
}

// Forecast works out exactly what a move is likely to do, with every choice left to the rules.
func (g *Game) Forecast(ctx context.Context, move Move) (forecast Forecast, err error) {
	composite, ok := move.move.Thing().(state.Composite)
	if !ok {
		return forecast, diag.New(diag.Pos{}, diag.Type, "this is not one of the game's moves")
	}
	actor, target := state.AsUnit(composite.Parts()[1]), state.AsUnit(composite.Parts()[2])
	var slots []*state.Slot
	for i, u := range []*state.Unit{target, actor} {
		if u == nil || i == 1 && actor == target {
			continue
		}
		for _, stat := range u.Sheet().Of.Stats {
			if spec := u.Sheet().Of.Specs[stat.ID]; spec.Kind == model.Track && !spec.Hidden {
				slots = append(slots, u.Kept(stat))
				forecast.Changes = append(forecast.Changes, TrackChange{Unit: u.Name(), Track: stat.Name()})
			}
		}
	}
	err = g.imagine(ctx, func() {
		spread := g.loop.Odds(false, func() func() value.Value {
			return func() value.Value {
				g.loop.Take(move.move, false)
				after := []value.Value{value.Bool(target != nil && g.loop.Stats.IsOut(target))}
				for _, slot := range slots {
					after = append(after, slot.Value)
				}
				return value.List(after...)
			}
		})
		forecast.weigh(spread, slots)
	})
	return forecast, err
}

func (f *Forecast) weigh(spread odds.Spread, slots []*state.Slot) {
	for _, outcome := range spread.Outcomes {
		after, _ := outcome.Value.AsList()
		p := outcome.Weight.Float()
		if after[0] == value.Bool(true) {
			f.TakesOut += p
		}
		for i, slot := range slots {
			if left, _ := after[1+i].AsInt(); left != slot.Int() {
				f.Changes[i].Chance += p
				f.Changes[i].Mean += p * float64(left-slot.Int())
			}
		}
	}
	f.Changes = slices.DeleteFunc(f.Changes, func(c TrackChange) bool { return c.Chance == 0 })
}
