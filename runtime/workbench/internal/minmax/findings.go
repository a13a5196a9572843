package minmax

import (
	"context"
	"errors"
	"math"
	"slices"

	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime"
)

// Findings are what a search found.
type Findings struct {
	Finalists []Finalist
	Faults    []Fault
	// Tried counts the legal builds that fought, and Fights every fight.
	Tried, Fights int
	// Free are the nouns that were left out because they cost nothing, and Unlisted the traits that were left out because
	// they need a value which the rules do not list.
	Free, Unlisted []string
}

// A Finalist is one of the best builds, with its record in fresh fights.
type Finalist struct {
	Name, Sheet         string
	Spent               value.Value
	Wins, Draws, Failed runtime.Rate
	ByOpponent          []runtime.Rate
	Purchases           []Purchase
	Pairs               []Pair
}

// A Fault is a fight that the rules could not finish.
type Fault struct {
	Sheet string
	Sides [2]string
	Seed  uint64
	Err   error
}

const (
	mostFinalists = 3
	// hurriedFights is how many fresh fights each finalist has after an interruption.
	hurriedFights = 100
)

// findings chooses the finalists and gives them fresh fights.
func (s *search) findings(ctx context.Context) (Findings, error) {
	s.report("choosing among the best builds", stepsBefore+s.generations)
	chosen := s.chooseFinalists(ctx)
	if len(chosen) == 0 {
		return Findings{}, ctx.Err()
	}
	var names []string
	for range chosen {
		names = append(names, s.unusedName("Minmax"))
	}

	s.report("playing fresh fights", stepsBefore+s.generations+2)
	hurried := context.WithoutCancel(ctx)
	records, err := s.freshRecords(ctx, chosen, s.Trials)
	if ctx.Err() != nil {
		records, err = s.freshRecords(hurried, chosen, min(s.Trials, hurriedFights))
	}
	if err != nil {
		return Findings{}, err
	}

	var found Findings
	for i, c := range records {
		s.report("seeing what carries each build", stepsBefore+s.generations+3+2*i)
		finalist, err := s.finalistOf(hurried, names[i], c)
		if err != nil {
			return Findings{}, err
		}
		finalist.Purchases, finalist.Pairs = s.carriersOf(ctx, c)
		found.Finalists = append(found.Finalists, finalist)
	}
	for _, f := range s.failures {
		found.Faults = append(found.Faults, s.faultOf(hurried, f))
	}
	found.Tried, found.Fights = len(s.seen), s.fights
	for _, w := range s.free {
		found.Free = append(found.Free, w.noun)
	}
	found.Free = slices.Compact(found.Free)
	for _, w := range s.unlisted {
		if w.noun != "facet" && !slices.Contains(found.Free, w.noun) {
			found.Unlisted = append(found.Unlisted, w.name)
		}
	}
	return found, nil
}

// chooseFinalists returns the best few, cleared of clutter. One that has met a fault is chosen only if all have.
func (s *search) chooseFinalists(ctx context.Context) []*contender {
	const shortList = 4
	best := slices.DeleteFunc(slices.Clone(s.best), (*contender).hasFaulted)
	if len(best) == 0 {
		best = s.best
	}
	best = best[:min(len(best), shortList)]
	var tidy []*contender
	for _, c := range best {
		tidy = append(tidy, s.tidied(ctx, c))
	}

	// The last round of choosing plays its fights to the end.
	tidy = afresh(tidy)
	s.fight(ctx, tidy, s.newSeries(s.Opponents, math.MaxInt), s.fresh.evenly(fullRecord))
	if ctx.Err() != nil {
		return unlike(best, mostFinalists)
	}
	return unlike(tidy, mostFinalists)
}

// tidied returns a contender without the purchases that changed none of its fights, unless the rules need them.
func (s *search) tidied(ctx context.Context, c *contender) *contender {
	// A few fights are nearly always enough to tell, and are far quicker.
	fights := min(len(c.results), s.choosing.evenly(fullRecord/2))
	quick := s.simplest(ctx, c, min(heats[0].fights, fights))
	s.fight(ctx, []*contender{quick}, s.choosing, fights)
	if foughtAlike(quick, c, fights) {
		return quick
	}
	return s.simplest(ctx, c, fights)
}

// simplest makes a build simpler for as long as its first so many fights stay the same.
func (s *search) simplest(ctx context.Context, c *contender, fights int) *contender {
	for i := 0; ctx.Err() == nil; {
		simpler := c.build.simpler()
		if i >= len(simpler) {
			break
		}
		tried := &contender{build: simpler[i], isLegal: s.check(ctx, simpler[i:i+1])[0].isLegal()}
		// Most purchases that matter show it at once.
		for _, first := range []int{min(fightsEach, fights), fights} {
			if tried.isLegal && foughtAlike(tried, c, len(tried.results)) {
				s.fight(ctx, []*contender{tried}, s.choosing, first)
			}
		}
		if foughtAlike(tried, c, fights) {
			c = tried
		} else {
			i++
		}
	}
	return c
}

// simpler returns the build with each line and facet in turn left out, or at its plainest.
func (b build) simpler() []build {
	var all []build
	for i, l := range b {
		replacedBy := func(other line) build { return b.without(i).with(other).normal() }
		all = append(all, b.without(i))
		if !l.ware.isHeld && l.step > 0 {
			lowest := l
			lowest.step = 0
			all = append(all, replacedBy(lowest))
		}
		if plain := plainLine(l.ware, l.step); !slices.Equal(plain.options, l.options) {
			plain.facets = l.facets
			all = append(all, replacedBy(plain))
		}
		for _, facets := range build(l.facets).simpler() {
			fewer := l
			fewer.facets = facets
			all = append(all, replacedBy(fewer))
		}
	}
	return all
}

// freshRecords has some builds play the fresh series as the texts that will be printed. The most wins come first.
func (s *search) freshRecords(ctx context.Context, chosen []*contender, fights int) ([]*contender, error) {
	const name = "Minmax Finalist"
	var records []*contender
	var tasks []task
	for _, c := range chosen {
		rules, err := s.withText(ctx, s.text(name, c.build))
		if err != nil {
			return nil, err
		}
		record := &contender{build: c.build, isLegal: true}
		records = append(records, record)
		tasks = append(tasks, tasksOf(record, declared{rules: rules, name: name}, s.fresh.evenly(fights))...)
	}
	s.playAll(ctx, tasks, s.fresh)
	rankBy(records, func(c *contender) float64 { return c.wins(len(c.results)).Value() })
	return records, ctx.Err()
}

func (s *search) withText(ctx context.Context, sheet string) (*runtime.Ruleset, error) {
	return s.Rules.With(ctx, runtime.Text("minmax", sheet))
}

// wins returns how many of its first so many fights it won.
func (c *contender) wins(fights int) runtime.Rate {
	return rateOf(c.results[:min(fights, len(c.results))], func(r result) bool { return r.won })
}

func rateOf(results []result, counts func(result) bool) runtime.Rate {
	rate := runtime.Rate{Of: len(results)}
	for _, r := range results {
		if counts(r) {
			rate.Count++
		}
	}
	return rate
}

// finalistOf takes the price from the very text that is printed.
func (s *search) finalistOf(ctx context.Context, name string, c *contender) (Finalist, error) {
	f := Finalist{
		Name:       name,
		Sheet:      s.text(name, c.build),
		Wins:       c.wins(len(c.results)),
		Draws:      rateOf(c.results, func(r result) bool { return r.drew }),
		Failed:     rateOf(c.results, func(r result) bool { return r.fault != nil }),
		ByOpponent: s.fresh.winsByOpponent(c),
	}
	rules, err := s.withText(ctx, f.Sheet)
	if err != nil {
		return f, err
	}
	sheet, err := rules.NewGame(runtime.Options{}).Sheet(ctx, name)
	if len(sheet.Problems) > 0 {
		return f, sheet.Problems
	}
	f.Spent = sheet.Spent
	return f, err
}

// faultOf plays a failed fight again with the printed sheet, so that the message has its name.
func (s *search) faultOf(ctx context.Context, f failure) Fault {
	name := s.unusedName("Faulty")
	fault := Fault{Sheet: s.text(name, f.build), Sides: f.in.sides(name, f.number), Seed: f.Seed, Err: f.Err}
	rules, err := s.withText(ctx, fault.Sheet)
	if err == nil {
		_, err = engine.NewFighter(rules)(ctx, fault.Sides, fault.Seed, math.MaxInt)
	}
	if again, failed := errors.AsType[*runtime.TrialError](err); failed {
		fault.Err = again.Err
	}
	return fault
}
