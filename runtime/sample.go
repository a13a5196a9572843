package runtime

import (
	"context"
	"maps"
	"slices"

	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/limit"
	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime/internal/eval"
	"github.com/cowl-lang/cowl/runtime/internal/state"
)

// A Sample is the values that some code gave in many trials, in order of value.
type Sample struct {
	Trials int // fewer than were asked for, if it was stopped
	Values []Sampled
	// Warnings has, once each, what was suspect in any trial, and the problems of the sheets that the code names.
	Warnings diag.List
	// Texts is as in a [Distribution].
	Texts []string
}

// Sampled is one value and how often it came up. None is counted as in a [Distribution].
type Sampled struct {
	Value value.Value
	Rate  Rate
}

// Distribution returns the sample as estimated chances.
func (s Sample) Distribution() (d Distribution) {
	d.Texts = s.Texts
	for _, sampled := range s.Values {
		d.Outcomes = append(d.Outcomes, Outcome{Value: sampled.Value, P: sampled.Rate.Value()})
	}
	return d
}

// counts tallies values by how they print, since each worker's units are its own. Plain values skip the printing.
type counts struct {
	plain   map[value.Value]int
	printed map[string]*Sampled
	bytes   int
}

func newCounts() *counts {
	return &counts{plain: map[value.Value]int{}, printed: map[string]*Sampled{}}
}

func (c *counts) add(v value.Value, times int) {
	if _, isInt := v.AsInt(); isInt || v.Kind() == value.KindBool {
		c.plain[v] += times
		return
	}
	text := v.Quoted()
	if c.printed[text] == nil {
		const bytesPerByteOfText = 8
		c.printed[text] = &Sampled{Value: v}
		c.bytes += bytesPerByteOfText * len(text)
	}
	c.printed[text].Rate.Count += times
}

func (c *counts) all() (values []Sampled) {
	for v, times := range c.plain {
		values = append(values, Sampled{v, Rate{Count: times}})
	}
	for sampled := range maps.Values(c.printed) {
		values = append(values, *sampled)
	}
	slices.SortFunc(values, func(a, b Sampled) int { return value.Order(a.Value, b.Value) })
	return values
}

// Sample runs code many times from the game as it stands, for questions too large for [Game.Odds].
// It behaves as [Game.Simulate] does.
func (g *Game) Sample(ctx context.Context, code string, trials Trials) (sample Sample, err error) {
	defer g.goBack(g.checkpoint())
	defer contain(&err)
	bound, warnings, err := g.compileQuestion(ctx, code)
	if err != nil {
		return sample, err
	}
	builds, err := g.buildWarnings(ctx, func(worker *Game) []*state.Unit { return worker.unitsNamed(bound.Body) })
	if err != nil {
		return sample, err
	}
	var tallies []*counts
	err = g.runTrials(ctx, trials, func(worker *Game) func(int) {
		tally := newCounts()
		run := worker.loop.Prepare(bound, worker.values)
		limits := worker.loop.Meter.Limits
		tallies = append(tallies, tally)
		return func(int) {
			v, _ := run()
			tally.add(v, 1)
			if len(tally.plain)+len(tally.printed) > limits.OddsOutcomes || tally.bytes > limits.OddsBytes {
				worker.loop.Check(limit.Exceeded(limits.OddsOutcomes, "different outcomes").WithFix("end the code with one number, such as a sum or a count"))
			}
		}
	})
	if err != nil {
		return sample, err
	}
	sample = sampleOf(tallies)
	sample.Texts = g.rules.textsInOrder(bound, sample.Distribution().Outcomes)
	sample.Warnings = g.trialWarnings(warnings, builds)
	return sample, nil
}

func sampleOf(tallies []*counts) (sample Sample) {
	total := newCounts()
	for _, tally := range tallies {
		for _, sampled := range tally.all() {
			total.add(sampled.Value, sampled.Rate.Count)
			sample.Trials += sampled.Rate.Count
		}
	}
	values := total.all()
	if nones := total.plain[value.Value{}]; nones > 0 {
		blank := eval.Blank(func(kind value.Kind) bool {
			return slices.ContainsFunc(values, func(s Sampled) bool { return s.Value.Kind() == kind })
		})
		delete(total.plain, value.Value{})
		total.add(blank, nones)
	}
	sample.Values = total.all()
	for i := range sample.Values {
		sample.Values[i].Rate.Of = sample.Trials
	}
	return sample
}
