package appraise

import (
	"context"
	"errors"
	"slices"
	"strings"
	"sync"

	"github.com/cowl-lang/cowl/cmd/cowl/internal/cast"
	"github.com/cowl-lang/cowl/runtime"
)

// A bout is how one tester did with a purchase.
type bout struct {
	name   string
	price  float64
	score  float64 // the share of the fights won, counting a draw as half
	fights int
	idle   bool // every fight went just as it does without it
	err    error
}

var errCannotBuy = errors.New("every sample character has it already")

// fight has a buyer fight their twin. A hasty one passes over what is free, and gives up if a glance shows no effect.
func (b *bench) fight(ctx context.Context, game *runtime.Game, t *tester, fightsPerSeat int, hasty bool) bout {
	price, err := t.pay(ctx, game)
	result := bout{name: t.Name, price: price, err: err}
	if err != nil || hasty && price == 0 {
		return result
	}
	if hasty && glance < fightsPerSeat {
		if b.duel(ctx, game, t, glance, &result); result.idle || result.err != nil {
			return result
		}
	}
	b.duel(ctx, game, t, fightsPerSeat, &result)
	return result
}

// pay returns what the buyer has spent, or the rule that their purchase breaks.
func (t *tester) pay(ctx context.Context, game *runtime.Game) (price float64, err error) {
	sheet, err := game.Sheet(ctx, t.buyer)
	for _, problem := range sheet.Problems {
		if !slices.Contains(t.excused, t.gist(problem)) {
			return 0, errors.New(strings.ReplaceAll(problem.Message, t.buyer, t.Name))
		}
	}
	return cast.Spent(sheet) - cast.Spent(t.Sheet), err
}

func (b *bench) duel(ctx context.Context, game *runtime.Game, t *tester, fightsPerSeat int, result *bout) {
	plain, err := b.baseline(ctx, t, fightsPerSeat)
	result.score, result.fights, result.idle, result.err = 0, seats*fightsPerSeat, true, err
	for seat := 0; seat < seats && result.err == nil; seat++ {
		var s runtime.Simulation
		s, result.err = t.simulate(ctx, game, seat, fightsPerSeat)
		wins := float64(s.Draws.Count) / 2
		if seat < len(s.Sides) {
			wins += float64(s.Sides[seat].Wins.Count)
		}
		result.score += wins / float64(result.fights)
		result.idle = result.idle && alike(s, plain)
	}
}

// alike reports whether two runs went the same way in all but names.
func alike(a, b runtime.Simulation) bool {
	return slices.Equal(a.Rounds, b.Rounds) &&
		slices.EqualFunc(a.Sides, b.Sides, func(x, y runtime.SideRecord) bool { return x.Wins == y.Wins }) &&
		slices.EqualFunc(a.Units, b.Units, func(x, y runtime.UnitRecord) bool { return x.Dealt == y.Dealt && x.Taken == y.Taken && x.Out == y.Out })
}

// measure tries a purchase on every tester at once, in about so many fights in all.
func (b *bench) measure(ctx context.Context, p purchase, fights int, hasty bool) measurement {
	rules, err := b.stage(ctx, "", p.item)
	if err != nil {
		return measurement{purchase: p, err: err}
	}
	bouts, fightsPerSeat := make([]bout, len(b.testers)), 1+(fights-1)/(seats*len(b.testers))
	var group sync.WaitGroup
	for i, t := range b.testers {
		if bouts[i].err = errCannotBuy; p.item(t.Sheet) != "" {
			group.Go(func() { bouts[i] = b.fight(ctx, rules.NewGame(runtime.Options{}), t, fightsPerSeat, hasty) })
		}
	}
	group.Wait()
	m := measurement{purchase: p}
	for _, result := range bouts {
		if result.err == nil {
			m.bouts = append(m.bouts, result)
		} else if m.err == nil || errors.Is(m.err, errCannotBuy) || failedInPlay(result.err) {
			m.err = result.err
		}
	}
	if len(m.bouts) > 0 && !failedInPlay(m.err) {
		m.err = nil // it is enough that some can buy it
	}
	return m
}

func failedInPlay(err error) bool {
	_, failed := errors.AsType[*runtime.TrialError](err)
	return failed
}
