package workbench

import (
	"cmp"
	"context"
	"errors"
	"math/rand/v2"
	"slices"

	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/runtime"
)

const (
	defaultTrials = 2000
	// mostLevels is how many of a trait's levels are tried when it is appraised alone.
	mostLevels = 10
	// fewLevels is how many are tried in a ranking, and of a trait that may have any level.
	fewLevels = 3
)

// AppraiseOptions say how to appraise. The zero value is ready to use.
type AppraiseOptions struct {
	Trials int // fights for each purchase; 0 means 2,000
	Seed   uint64
	On     []string // the characters to try it on; if it is empty, a few of the [Cast] of the lowest layers
	// Progress, if it is set, is told what is being tried, and how far that part of the work has come.
	Progress func(label string, done, of int)
}

// Appraise estimates what a trait is worth in points, at each of its levels. Sample characters buy it and fight their own
// twins: alone, in teams and among mobs, and after a search for how to use any move or question that it brings.
// The edge that it gives is turned into points at the going rate: the median edge for a point among the rules'
// other purchases that help in a fight.
//
// entry is a trait's name. To fix its level, options and facets, write it as on a sheet: "Weapon 2 { facet Keen }".
// If ctx is canceled after the trait has been tried, the going rate is that of the purchases that were finished.
// A fault in one of the fights is a [*runtime.TrialError].
func Appraise(ctx context.Context, rules *runtime.Ruleset, entry string, options AppraiseOptions) (Appraisal, error) {
	wanted, err := parseRequest(rules, entry)
	if err != nil {
		return Appraisal{}, err
	}
	a, err := newAppraiser(ctx, rules, options, wanted.trait)
	if err != nil {
		return Appraisal{}, err
	}
	levels, anyLevel := wanted.candidates(ctx, rules, mostLevels)
	if anyLevel {
		levels = a.lowestLevelsInPlay(ctx, levels)
	}
	measured, err := a.measureLevels(ctx, levels)
	if err != nil {
		return Appraisal{}, err
	}
	if !slices.ContainsFunc(measured, valuation.cameIntoPlay) {
		return a.appraisal(measured, market{}), nil
	}
	others := slices.DeleteFunc(a.catalogue(ctx, 1), levels[0].sameThing)
	return a.appraisal(measured, a.scaleMarket(ctx, a.sampleMarket(ctx, others), measured)), nil
}

// lowestLevelsInPlay returns a few levels, from the lowest that is seen to come into play, or else from the first.
// A weak attack, say, is never chosen by someone who has a better one.
func (a *appraiser) lowestLevelsInPlay(ctx context.Context, levels []candidate) []candidate {
	for i, level := range levels {
		a.options.Progress(level.label, 0, len(levels))
		m := a.measure(ctx, trial{candidate: level, lineup: duel, fights: sideOrders * pilot.fights * len(a.subjects), searches: true})
		if m.err != nil {
			break
		}
		if m.cameIntoPlay() {
			return levels[i:min(i+fewLevels, len(levels))]
		}
	}
	return levels[:fewLevels]
}

// measureLevels fails at a fault in the rules, and if nobody can buy the first level.
func (a *appraiser) measureLevels(ctx context.Context, levels []candidate) ([]valuation, error) {
	var measured []valuation
	lineups := a.lineups
	for i, level := range levels {
		a.options.Progress(level.label, i, len(levels))
		m := a.value(ctx, level, lineups, nil)
		lineups = m.worthTryingAgain()
		failure, failedInFight := errors.AsType[*runtime.TrialError](m.err)
		_, refused := errors.AsType[refusal](m.err)
		switch {
		case ctx.Err() != nil:
			return nil, ctx.Err()
		case failedInFight:
			failure.Err = diag.All(failure.Err)[0].WithNote(diag.Pos{}, "while trying %s", m.label)
			return nil, failure
		case refused && i == 0:
			return nil, diag.New(diag.Pos{}, diag.Problem, "no sample character can take %s: %v", m.label, m.err).
				WithFix(`give options as on a sheet, like "%s { name = value }", or name a character with --on`, m.name)
		case m.err != nil && !refused:
			return nil, m.err
		}
		measured = append(measured, m)
	}
	return measured, nil
}

// sampleMarket tries candidates until enough of them have helped to settle the going rate, or it is interrupted.
func (a *appraiser) sampleMarket(ctx context.Context, candidates []candidate) market {
	const enough, fewestFights = 12, 400 // with fewer fights, so little is seen to help that the search for it takes longer
	fights := max(a.options.Trials/3, fewestFights)
	var found market
	for i, c := range candidates {
		if len(found.helpful) >= enough || ctx.Err() != nil {
			found.isSample = true
			break
		}
		// The work ends with the candidates or with enough of them, so progress is whichever is nearer.
		done := max(i*enough, len(found.helpful)*len(candidates))
		a.options.Progress(c.label+" for the going rate", done, enough*len(candidates))
		m := a.measure(ctx, trial{
			candidate: c, lineup: duel, fights: fights, enough: measurement.settledOrUseless, skipsFree: true,
		})
		if m.helps() && ctx.Err() == nil {
			found.helpful = append(found.helpful, m)
		}
	}
	return found
}

// AppraiseAll is [Appraise] for every stat and trait that has a price, with the best value first.
// If ctx is canceled part way, it ranks those that were finished.
func AppraiseAll(ctx context.Context, rules *runtime.Ruleset, options AppraiseOptions) (Appraisal, error) {
	a, err := newAppraiser(ctx, rules, options, runtime.Declaration{})
	if err != nil {
		return Appraisal{}, err
	}
	var measured []valuation
	var lineups []lineup
	var found market
	untried := 0
	candidates := a.catalogue(ctx, fewLevels)
	for i, c := range candidates {
		a.options.Progress(c.label, i, len(candidates))
		isFirstLevel := i == 0 || !c.sameThing(candidates[i-1])
		if isFirstLevel {
			lineups = a.lineups
		}
		m := a.value(ctx, c, lineups, measurement.settled)
		lineups = m.worthTryingAgain()
		if ctx.Err() != nil {
			untried = len(candidates) - i
			found.isSample = true
			break
		}
		if m.err != nil || len(m.tallies) > 0 {
			measured = append(measured, m)
		}
		// Only a trait's first level sets the rate, so that one with many does not outvote the rest.
		if isFirstLevel && m.helps() {
			found.helpful = append(found.helpful, m.measurement)
		}
	}
	result := a.appraisal(measured, a.scaleMarket(ctx, found, measured))
	result.Untried = untried
	slices.SortStableFunc(result.Purchases, func(x, y Purchase) int { return cmp.Compare(y.worthPerPoint(), x.worthPerPoint()) })
	return result, nil
}

// catalogue returns the stats, and then the traits in a fixed shuffle, so that the first few are a fair sample.
func (a *appraiser) catalogue(ctx context.Context, levels int) []candidate {
	traits := standaloneTraits(a.rules)
	rand.New(rand.NewPCG(1, 1)).Shuffle(len(traits), func(i, j int) { traits[i], traits[j] = traits[j], traits[i] })
	candidates := a.statCandidates(ctx)
	for _, trait := range traits {
		atEachLevel, _ := request{trait: trait}.candidates(ctx, a.rules, levels)
		candidates = append(candidates, atEachLevel...)
	}
	return candidates
}
