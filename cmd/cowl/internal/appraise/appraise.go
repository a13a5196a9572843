// Package appraise estimates what a trait is worth in points, from the fights that it wins.
//
// Sample characters buy it and fight their own twins. The edge that it gives is turned into points at the going rate:
// the median edge for a point among the ruleset's other purchases that help in a fight.
package appraise

import (
	"cmp"
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/cowl-lang/cowl/cmd/cowl/internal/estimate"
	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/runtime"
)

const (
	// levelsOfOne and levelsOfAll are how many levels of a trait are tried, by itself and in a ranking.
	levelsOfOne, levelsOfAll = 10, 3
	// enoughToCompare is how many helpful purchases settle the going rate for one trait.
	enoughToCompare = 12
	// fewestToCompare is how many it takes for a firm verdict.
	fewestToCompare = 3
)

// Options say how to appraise.
type Options struct {
	Fights int // for each purchase
	Seed   uint64
	On     []string // the characters to try it on; chosen from the rules if empty
	// Progress is told what is being tried, and how far that part of the work has come.
	Progress func(label string, done, of int)
}

// An Appraisal is what some purchases are worth.
type Appraisal struct {
	Characters []string   `json:"characters"`
	Seed       uint64     `json:"seed"`
	Rate       *GoingRate `json:"going_rate"` // nil if nothing else helps in a fight
	Findings   []Finding  `json:"purchases"`
	Skipped    []Skip     `json:"skipped"`
	// Luckless are the characters whose duels always go the same way, which makes the estimates very rough.
	Luckless []string `json:"luckless,omitempty"`
	Limits   string   `json:"limits"`
	// Untried counts the purchases that an interrupted ranking never came to.
	Untried int `json:"untried,omitempty"`
}

// A GoingRate is how often one point, spent on something that helps, beats a twin who has not spent it.
type GoingRate struct {
	Wins float64 `json:"win_rate"`
	// Low and High bound the middle half of the purchases.
	Low  float64  `json:"lower_quartile"`
	High float64  `json:"upper_quartile"`
	From []string `json:"from"`
}

// A Finding is what one purchase is worth.
type Finding struct {
	Name   string             `json:"name"`
	Noun   string             `json:"noun"`
	Cost   float64            `json:"cost"`
	Fights int                `json:"trials"`
	Wins   estimate.Estimate  `json:"win_rate"`
	WinsOf map[string]float64 `json:"win_rate_by_character"`
	Draws  float64            `json:"draw_rate"`
	Worth  *estimate.Estimate `json:"worth"` // nil if it never came into play, or there is no going rate
	// OffScale says that it won or lost nearly every fight, so that its worth may be far greater or less.
	OffScale bool   `json:"off_scale"`
	Verdict  string `json:"verdict"`
}

// A Skip is a purchase that could not be tried.
type Skip struct {
	Name string `json:"name"`
	Why  string `json:"why"`
}

// One appraises a trait at each level. It may be written like a sheet's entry, to fix its level, options and facets.
// If ctx is canceled after the trait has been tried, the going rate is that of the purchases that were finished.
func One(ctx context.Context, rules *runtime.Ruleset, text string, options Options) (Appraisal, error) {
	wanted, err := parseOrder(rules, text)
	if err != nil {
		return Appraisal{}, err
	}
	b, err := newBench(ctx, rules, options, wanted.trait)
	if err != nil {
		return Appraisal{}, err
	}
	levels, open := wanted.purchases(ctx, rules, levelsOfOne)
	if open {
		levels = b.levelsInPlay(ctx, levels)
	}
	var measured []measurement
	for i, p := range levels {
		b.Progress(p.label, i, len(levels))
		m := b.measure(ctx, p, b.Fights, nil)
		if err := cmp.Or(ctx.Err(), fatal(m, i == 0)); err != nil {
			return Appraisal{}, err
		}
		measured = append(measured, m)
	}
	if !slices.ContainsFunc(measured, func(m measurement) bool { return !m.idle() }) {
		return b.appraisal(measured, nil, false), nil
	}
	others := slices.DeleteFunc(b.catalogue(ctx, 1), levels[0].sameThing)
	mk, sampled := b.survey(ctx, others)
	return b.appraisal(measured, mk, sampled), nil
}

// levelsInPlay returns a few levels of an open trait, from the lowest that is seen to come into play, or else from the first.
// A weak attack is never chosen by someone who has a better one.
func (b *bench) levelsInPlay(ctx context.Context, levels []purchase) []purchase {
	for i, p := range levels {
		b.Progress(p.label, 0, len(levels))
		m := b.measure(ctx, p, seats*glance.fights*len(b.testers), nil)
		if m.err != nil {
			break
		}
		if !m.idle() {
			return levels[i:min(i+levelsOfAll, len(levels))]
		}
	}
	return levels[:levelsOfAll]
}

// survey tries purchases until enough of them have helped to settle the going rate, or it is interrupted.
// sampled says that some were left untried.
func (b *bench) survey(ctx context.Context, purchases []purchase) (mk market, sampled bool) {
	for i, p := range purchases {
		if len(mk) >= enoughToCompare || ctx.Err() != nil {
			return mk, true
		}
		b.Progress(p.label+" for the going rate", max(i*enoughToCompare, len(mk)*len(purchases)), enoughToCompare*len(purchases))
		if m := b.measure(ctx, p, b.Fights/2, measurement.settledOrUseless); m.helps() && ctx.Err() == nil {
			mk = append(mk, m)
		}
	}
	return mk, false
}

// fatal returns the error that ends an appraisal: a fault in the rules, or a first level that nobody can buy.
func fatal(m measurement, first bool) error {
	if failure, ok := errors.AsType[*runtime.TrialError](m.err); ok {
		failure.Err = diag.All(failure.Err)[0].WithNote(diag.Pos{}, "while trying %s", m.label)
	}
	_, isFault := errors.AsType[*diag.Diagnostic](m.err)
	if _, areFaults := errors.AsType[diag.List](m.err); m.err == nil || isFault || areFaults {
		return m.err
	}
	if !first {
		return nil
	}
	return diag.New(diag.Pos{}, diag.Problem, "no sample character can take %s: %v", m.label, m.err).
		WithFix(`give options as on a sheet, like "%s { name = value }", or name a character with --on`, m.name)
}

// All appraises every purchase that has a price, best value first. If ctx is canceled, it ranks those that were finished.
func All(ctx context.Context, rules *runtime.Ruleset, options Options) (Appraisal, error) {
	b, err := newBench(ctx, rules, options, runtime.Declaration{})
	if err != nil {
		return Appraisal{}, err
	}
	var measured []measurement
	var mk market
	purchases, untried := b.catalogue(ctx, levelsOfAll), 0
	for i, p := range purchases {
		b.Progress(p.label, i, len(purchases))
		m := b.measure(ctx, p, b.Fights, measurement.settled)
		if ctx.Err() != nil {
			untried = len(purchases) - i
			break
		}
		if m.err != nil || len(m.bouts) > 0 {
			measured = append(measured, m)
		}
		// Only a trait's first level sets the rate, so that one with many does not outvote the rest.
		if (i == 0 || !p.sameThing(purchases[i-1])) && m.helps() {
			mk = append(mk, m)
		}
	}
	a := b.appraisal(measured, mk, untried > 0)
	a.Untried = untried
	slices.SortStableFunc(a.Findings, func(x, y Finding) int { return cmp.Compare(y.value(), x.value()) })
	return a, nil
}

// value is the worth of each point that it costs. For what gives points back, it is 1 when the loss matches the refund.
func (f Finding) value() float64 {
	if f.Worth == nil {
		return math.Inf(-1)
	}
	return 1 + (f.Worth.Value-f.Cost)/math.Abs(f.Cost)
}

// catalogue returns the stats, and then the traits in a fixed shuffle, so that the first few are a fair sample.
func (b *bench) catalogue(ctx context.Context, levels int) []purchase {
	purchases, all := statPurchases(b.testers[0].Sheet), traits(b.rules)
	rand.New(rand.NewPCG(1, 1)).Shuffle(len(all), func(i, j int) { all[i], all[j] = all[j], all[i] })
	for _, trait := range all {
		some, _ := order{trait: trait}.purchases(ctx, b.rules, levels)
		purchases = append(purchases, some...)
	}
	return purchases
}

func (b *bench) appraisal(measured []measurement, mk market, sampled bool) Appraisal {
	a := Appraisal{Seed: b.Seed, Findings: []Finding{}, Skipped: []Skip{}, Luckless: b.luckless(), Limits: limits}
	for _, t := range b.testers {
		a.Characters = append(a.Characters, t.Name)
	}
	if rates := mk.rates(noNoise); len(mk) > 0 {
		wins := func(q float64) float64 { return 1 / (1 + math.Exp(-quantile(rates, q))) }
		a.Rate = &GoingRate{Wins: wins(0.5), Low: wins(0.25), High: wins(0.75)}
	}
	for _, m := range mk {
		a.Rate.From = append(a.Rate.From, m.label)
	}
	for i, m := range measured {
		switch {
		case m.err == nil:
			a.Findings = append(a.Findings, findingOf(m, mk.without(m.purchase), sampled))
		case i == 0 || measured[i-1].err == nil || !m.sameThing(measured[i-1].purchase): // the next levels go without saying
			a.Skipped = append(a.Skipped, Skip{m.label, diag.All(m.err)[0].Message})
		}
	}
	return a
}

func findingOf(m measurement, mk market, sampled bool) Finding {
	wins := m.winRate()
	f := Finding{Name: m.label, Noun: m.noun, Cost: m.price(), Fights: m.fights(), Wins: wins, WinsOf: map[string]float64{}}
	f.Draws = m.mean(func(b bout) float64 { return float64(b.draws) / float64(b.fights) })
	for _, b := range m.bouts {
		f.WinsOf[b.name] = b.score()
	}
	switch f.OffScale = wins.High > lopsided || wins.Low < 1-lopsided; {
	case m.idle():
		f.Verdict = Idle
	case len(mk) == 0:
		f.Verdict = NoRate
	default:
		f.Worth = new(mk.worth(m, sampled))
		f.Verdict = verdictOn(f.Cost, *f.Worth, f.OffScale)
		f.hedge(len(mk) < fewestToCompare)
	}
	return f
}

// stalemated reports whether it mostly drew. That hides any edge which is too small to break the tie.
func (f Finding) stalemated() bool { return f.Draws > 0.5 }

// hedge weakens a verdict that rests on stalemates, or on a rate from few purchases.
func (f *Finding) hedge(thinRate bool) {
	switch {
	case f.stalemated() && f.Verdict != Bargain:
		f.Verdict = Unclear
	case thinRate && (f.Verdict == Bargain || f.Verdict == RipOff):
		f.Verdict = perhaps + f.Verdict
	}
}
