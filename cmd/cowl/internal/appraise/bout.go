package appraise

import (
	"context"
	"errors"
	"slices"
	"strings"
	"sync"

	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime"
)

// A bout is how one tester did with a purchase.
type bout struct {
	name   string
	price  float64
	wins   float64 // a draw counts half
	draws  int
	fights int
	active bool // some fight went otherwise than it does without it
	err    error
}

func (b bout) score() float64 { return b.wins / float64(b.fights) }

var errCannotBuy = errors.New("every sample character has it already")

// A batch is some fights on each side. Its number gives it seeds of its own.
type batch struct{ number, fights int }

// batchesOf splits fights so that there is a chance to stop after a glance, a quarter and a half.
func batchesOf(fights int) []batch {
	done := min(glance.fights, fights)
	batches := []batch{{fights: done}}
	for _, total := range []int{fights / 4, fights / 2, fights} {
		if total > done {
			batches, done = append(batches, batch{len(batches), total - done}), total
		}
	}
	return batches
}

// pay returns what the buyer has spent, which is none if it cannot be worked out, and any rule that their purchase breaks.
func (t *tester) pay(ctx context.Context, rules *runtime.Ruleset, p purchase) (price value.Value, err error) {
	if p.item(t.Sheet) == "" {
		return price, errCannotBuy
	}
	sheet, err := rules.NewGame(runtime.Options{}).Sheet(ctx, t.buyer)
	if err == nil && !sheet.Spent.IsNone() {
		price, err = value.Sub(sheet.Spent, t.Spent)
	}
	for _, problem := range sheet.Problems {
		if !slices.Contains(t.excused, t.gist(problem)) {
			return price, errors.New(strings.ReplaceAll(problem.Message, t.buyer, t.Name))
		}
	}
	return price, err
}

// buy returns rules in which the testers have made a purchase, and a bout, not yet fought, for each that it concerns.
// A hasty buyer passes over what is free.
func (b *bench) buy(ctx context.Context, p purchase, hasty bool) (rules *runtime.Ruleset, bouts map[*tester]*bout, err error) {
	if rules, err = b.stage(ctx, func(t *tester) string { return p.item(t.Sheet) }); err != nil {
		return nil, nil, err
	}
	bouts, refunded := map[*tester]*bout{}, map[*tester]string{}
	for _, t := range b.testers {
		price, err := t.pay(ctx, rules, p)
		points, _ := price.AsFloat()
		if hasty && points == 0 && (err == nil || !price.IsNone()) {
			continue
		}
		bouts[t] = &bout{name: t.Name, price: points, err: err}
		if refund, unpriced := value.Sub(value.Int(0), price); err == nil && unpriced == nil {
			refunded[t] = p.item(t.Sheet) + "\n" + charge(refund)
		}
	}
	if b.refunds && len(refunded) > 0 {
		rules, err = b.stage(ctx, func(t *tester) string { return refunded[t] })
	}
	return rules, bouts, err
}

// duel adds a batch of fights between a buyer and their twin to a bout.
func (b *bench) duel(ctx context.Context, rules *runtime.Ruleset, t *tester, next batch, result *bout) {
	var plain runtime.Simulation
	if !result.active {
		plain, result.err = b.baseline(ctx, t, next)
	}
	game := rules.NewGame(runtime.Options{})
	for seat := 0; seat < seats && result.err == nil; seat++ {
		var s runtime.Simulation
		s, result.err = t.simulate(ctx, game, seat, next)
		if result.wins += float64(s.Draws.Count) / 2; seat < len(s.Sides) {
			result.wins += float64(s.Sides[seat].Wins.Count)
		}
		result.draws += s.Draws.Count
		result.fights += next.fights
		result.active = result.active || !alike(s, plain)
	}
}

// alike reports whether two runs went the same way in all but names.
func alike(a, b runtime.Simulation) bool {
	return slices.Equal(a.Rounds, b.Rounds) &&
		slices.EqualFunc(a.Sides, b.Sides, func(x, y runtime.SideRecord) bool { return x.Wins == y.Wins }) &&
		slices.EqualFunc(a.Units, b.Units, func(x, y runtime.UnitRecord) bool { return x.Dealt == y.Dealt && x.Taken == y.Taken && x.Out == y.Out })
}

// measure tries a purchase on every tester at once, in about so many fights in all.
// Given a test of what is enough, it is hasty: a tester stops if a glance shows no effect, and all do once that test holds.
func (b *bench) measure(ctx context.Context, p purchase, fights int, enough func(measurement) bool) (m measurement) {
	hasty := enough != nil
	rules, bouts, err := b.buy(ctx, p, hasty)
	if err != nil {
		return measurement{purchase: p, err: err}
	}
	for _, next := range batchesOf(1 + (fights-1)/(seats*len(b.testers))) {
		var group sync.WaitGroup
		for t, result := range bouts {
			if result.err == nil && (!hasty || result.active || next.number == 0) {
				group.Go(func() { b.duel(ctx, rules, t, next, result) })
			}
		}
		group.Wait()
		if m = b.gather(p, bouts); m.err != nil || len(m.bouts) == 0 || hasty && next.number > 0 && enough(m) {
			break
		}
	}
	return m
}

func (b *bench) gather(p purchase, bouts map[*tester]*bout) measurement {
	m := measurement{purchase: p}
	for _, t := range b.testers {
		switch result := bouts[t]; {
		case result == nil:
		case result.err == nil:
			m.bouts = append(m.bouts, *result)
		case m.err == nil || errors.Is(m.err, errCannotBuy) || failedInPlay(result.err):
			m.err = result.err
		}
	}
	if someCanBuy := len(m.bouts) > 0 || len(bouts) < len(b.testers); someCanBuy && !failedInPlay(m.err) {
		m.err = nil
	}
	return m
}

func failedInPlay(err error) bool {
	_, failed := errors.AsType[*runtime.TrialError](err)
	return failed
}
