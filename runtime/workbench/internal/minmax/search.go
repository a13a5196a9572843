// Package minmax searches for the legal builds that win most. It knows no game: the rules say what can be bought, and
// they price, check and play every build.
//
// All of its random choices are made by one goroutine, and a fight depends only on its sheets and its seed. So the
// number of workers makes no difference to the result.
package minmax

import (
	"cmp"
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/cowl-lang/cowl/lang"
	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime"
	"github.com/cowl-lang/cowl/runtime/internal/bridge"
	"github.com/cowl-lang/cowl/runtime/internal/model"
)

var engine = bridge.Runtime.(bridge.Funcs[runtime.Ruleset, runtime.Game, runtime.Trace, runtime.Simulation])

// A Plan says what to search for.
type Plan struct {
	Rules *runtime.Ruleset
	Noun  string
	From  string // the sheet to keep, if any
	// Budget is the points to spend. The rules enforce it, unless IsCapped. BudgetStat, if any, is set to it on each sheet.
	Budget     int
	BudgetStat string
	IsCapped   bool
	Without    []string // stats, traits and nouns that may not be bought

	Opponents []string        // each is a side
	Examples  []runtime.Sheet // whose purchases are among the first builds

	Effort   int
	Trials   int // fresh fights for each build that is reported
	Seed     uint64
	Workers  int
	Progress func(label string, done, of int)
	// UsesLevel reports whether an item of a trait reads its level.
	UsesLevel func(lang.Item) bool
}

// A search is the state of one run.
type search struct {
	Plan
	random *rand.Rand
	size
	// choosing is the series of fights by which builds are chosen, and fresh the one by which they are reported.
	choosing, fresh series

	namesakes map[string]int // how many declarations have each folded name
	// sheetsInteract says that a sheet may be affected by others in the same rules, so that each build needs its own.
	sheetsInteract bool
	start          verdict // on the sheet with nothing bought

	wares          []*ware
	free, unlisted []*ware // left out: they cost nothing, or need a value that the rules do not list
	waresMade      int
	traitOf        map[*ware]*model.Trait

	combinations []build
	best         []*contender
	seen         map[string]bool // the keys of the legal builds that have fought
	fights       int
	turns        int // in all of those
	failures     []failure
}

const (
	bestKept = 6
	// mostAlike is the likeness past which only the better of two builds is kept.
	mostAlike = 0.75
	// fullRecord is the number of fights that a build needs to be among the best.
	fullRecord = 120
	// longestRecord is the number of fights past which one of the best builds is taken to be known.
	longestRecord = 300
)

// A heat is a stage of a race. Those who are left bring their records up to some fights, and one in so many goes on.
type heat struct{ fights, oneIn int }

var heats = []heat{{8, 2}, {16, 3}, {40, 3}}

// Search carries out a plan. If ctx is canceled once some builds have fought, it reports the best so far.
func Search(ctx context.Context, plan Plan) (Findings, error) {
	s := &search{
		Plan:      plan,
		random:    rand.New(rand.NewPCG(plan.Seed, 1)),
		namesakes: map[string]int{},
		traitOf:   map[*ware]*model.Trait{},
		seen:      map[string]bool{},
	}
	s.size = sizeFor(plan.Rules)
	s.generations *= plan.Effort
	s.choosing = s.newSeries(s.Opponents, math.MaxInt)
	s.fresh = s.newSeries(s.Opponents, math.MaxInt)
	s.fresh.firstSeed += shortSeeds // past those of every other series
	for _, d := range plan.Rules.Declarations() {
		if d.Noun != "built-in" {
			s.namesakes[value.Fold(d.Name)]++
			s.sheetsInteract = s.sheetsInteract || slices.ContainsFunc(d.Items, listsUnits.MatchString)
		}
	}

	s.report("seeing what there is to buy", 0)
	if err := s.begin(ctx); err != nil {
		return Findings{}, err
	}
	lastTurn := s.turns + s.mostTurns*plan.Effort
	for generation := range s.generations {
		if ctx.Err() != nil || s.turns > lastTurn {
			break
		}
		s.report("improving the best builds", stepsBefore+generation)
		s.breed(ctx)
	}
	return s.findings(ctx)
}

// A size is how much of each kind of work a search does.
type size struct {
	generations int // for each step of effort
	drafts      int // in a generation
	probeFights int
	// effortToLearn is the least at which purchases are tried alone and together, which in large rules is most of a short search.
	effortToLearn int
	// mostTurns, for each step of effort, ends the generations early, as when the best builds fill a fight with allies.
	mostTurns int
	// carriers is how many parts of a finalist are measured, and carrierShare the share of its fights that each plays.
	carriers, carrierShare int
}

// sizeFor gives smaller rules a larger search, since their fights are quicker. Timing them would make the result depend
// on the machine.
func sizeFor(rules *runtime.Ruleset) size {
	switch actions := len(engine.Bound(rules).Actions); {
	case actions <= 20:
		return size{generations: 6, drafts: 44, probeFights: 72, mostTurns: 2_000_000, carriers: 6, carrierShare: 2}
	case actions <= 80:
		return size{generations: 4, drafts: 44, probeFights: 36, mostTurns: 500_000, carriers: 5, carrierShare: 4}
	}
	return size{generations: 2, drafts: 36, probeFights: 24, effortToLearn: 2, mostTurns: 15_000, carriers: 4, carrierShare: 9}
}

// shortSeeds keeps a seed short enough to type.
const shortSeeds = 1e12

func (s *search) newSeries(opponents []string, mostRounds int) series {
	return series{s.random.Uint64N(shortSeeds / 2), opponents, mostRounds}
}

// Progress is in generations, with this many allowed for the work before and after them.
const stepsBefore, stepsAfter = 9, 9

func (s *search) report(label string, done int) {
	s.Progress(label, done, stepsBefore+s.generations+stepsAfter)
}

// begin finds the wares and the first builds.
func (s *search) begin(ctx context.Context) error {
	s.start = s.check(ctx, []build{nil})[0]
	if s.From != "" && !s.start.isLegal() && ctx.Err() == nil {
		return diag.New(diag.Pos{}, diag.Problem, "%s cannot be kept, since it has a problem: %s", s.From, s.start.firstProblem).
			WithFix("put that right first")
	}
	s.findWares(ctx)
	s.relateWares()
	least, err := s.leastLegal(ctx)
	switch {
	case ctx.Err() != nil:
		return ctx.Err()
	case len(s.wares) == 0:
		return diag.New(diag.Pos{}, diag.Unknown, "these rules have nothing that %s can buy", model.WithArticle(s.Noun)).
			WithFix("give a stat or a trait a cost")
	}

	var drafts []draft
	for _, sheet := range s.Examples {
		drafts = append(drafts, draft{build: s.purchasesOf(sheet)})
	}
	for len(drafts) < s.drafts {
		drafts = append(drafts, s.changed(least))
	}
	first := s.fit(ctx, drafts)
	if err == nil {
		first = append(first, least)
	}
	if len(first) == 0 {
		return cmp.Or(ctx.Err(), err)
	}
	s.choosing.mostRounds = s.roundsToPlay(ctx, first)
	entrants := s.race(ctx, first)
	if ctx.Err() == nil && s.Effort >= s.effortToLearn {
		s.learn(ctx, least, entrants)
	}
	return nil
}

// learn tries each ware alone and with others, and enters builds that have the combinations which it finds.
func (s *search) learn(ctx context.Context, least build, entrants []*contender) {
	s.report("trying each purchase alone", 1)
	base := s.middling(ctx, entrants)
	probes, faulty := s.probeSingly(ctx, base)
	s.report("trying purchases together", stepsBefore/3)
	s.findCombinations(ctx, base, probes)

	// A purchase that failed on a lent sheet is put on a legal one, so that the fault can be reported.
	var drafts []draft
	for _, l := range faulty {
		drafts = append(drafts, draftOf(least, l), draftOf(base.build, l))
	}
	for _, lines := range s.combinations {
		drafts = append(drafts, draftOf(least, lines...), draftOf(base.build, lines...))
		for _, c := range s.best[:min(len(s.best), 3)] {
			drafts = append(drafts, draftOf(c.build, lines...))
		}
	}
	s.race(ctx, s.fit(ctx, drafts))
}

// roundsToPlay returns when to cut short the fights that choose builds, since stalemates would take most of the time.
func (s *search) roundsToPlay(ctx context.Context, builds []build) int {
	const (
		sampleBuilds, sampleFights = 8, 8
		fewestRounds               = 10
		timesUsual                 = 3
	)
	sample := contendersOf(builds[:min(len(builds), sampleBuilds)]...)
	s.fight(ctx, sample, s.choosing, sampleFights)
	var lengths []int
	for _, c := range sample {
		for _, r := range c.results {
			if !r.drew && r.fault == nil {
				lengths = append(lengths, r.rounds)
			}
		}
	}
	if len(lengths) == 0 {
		return math.MaxInt
	}
	slices.Sort(lengths)
	return max(fewestRounds, timesUsual*lengths[len(lengths)/2])
}

func draftOf(b build, lines ...line) draft {
	d := draft{build: b}
	d.add(lines...)
	return d
}

// middling returns a build that wins a little under half of its fights, so that a gain has room to show.
func (s *search) middling(ctx context.Context, entrants []*contender) *contender {
	const (
		wanted    = 0.3
		shortList = 10
	)
	nearness := func(c *contender) float64 {
		if c.hasFaulted() {
			return math.Inf(-1)
		}
		return -math.Abs(c.mean(len(c.results)) - wanted)
	}
	rankBy(entrants, nearness)
	entrants = afresh(entrants[:min(len(entrants), shortList)])
	s.fight(ctx, entrants, s.choosing, s.probeFights)
	rankBy(entrants, nearness)
	return entrants[0]
}

// anyOfBest returns one of the best builds, and most often the very best.
func (s *search) anyOfBest() *contender {
	luck := s.random.Float64()
	return s.best[int(luck*luck*float64(len(s.best)))]
}

// breed makes one generation from the best builds.
func (s *search) breed(ctx context.Context) {
	var drafts []draft
	for range s.drafts {
		drafts = append(drafts, s.changed(s.anyOfBest().build))
	}
	s.race(ctx, s.fit(ctx, drafts))

	// More fights wear away the luck that helped a build to be chosen.
	for _, c := range []*contender{s.best[0], s.anyOfBest()} {
		s.fight(ctx, []*contender{c}, s.choosing, s.choosing.evenly(min(len(c.results)+fullRecord/2, longestRecord)))
	}
	rankBy(s.best, (*contender).merit)
}

// race gives the builds that are new a few fights, and the better ones more, and keeps the best. It returns the new ones.
func (s *search) race(ctx context.Context, builds []build) []*contender {
	var entrants []*contender
	for _, b := range builds {
		if key := b.key(); !s.seen[key] {
			s.seen[key] = true
			entrants = append(entrants, &contender{build: b, isLegal: true})
		}
	}
	qualifying := s.newSeries(s.hardestFirst(), s.choosing.mostRounds)
	left := slices.Clone(entrants)
	for _, h := range heats {
		s.fight(ctx, left, qualifying, h.fights)
		rankBy(left, (*contender).merit)
		left = left[:(len(left)+h.oneIn-1)/h.oneIn]
	}
	if len(s.best) == 0 {
		left = unlike(entrants, bestKept) // so that the search starts from several kinds of build
	}

	qualifiers := afresh(left)
	s.fight(ctx, qualifiers, s.choosing, s.choosing.evenly(fullRecord))
	rivals := slices.Concat(s.best, qualifiers)
	if ctx.Err() == nil || len(s.best) == 0 {
		s.best = unlike(rivals, bestKept)
	}
	return entrants
}

// afresh returns the same builds with no records.
func afresh(contenders []*contender) (fresh []*contender) {
	for _, c := range contenders {
		fresh = append(fresh, &contender{build: c.build, isLegal: c.isLegal})
	}
	return fresh
}

// hardestFirst returns the opponents in a random order, in which those that beat the best build tend to come early.
// Builds differ most in their fights with those.
func (s *search) hardestFirst() []string {
	const leastWeight = 0.1
	weights := map[string]float64{}
	if len(s.best) > 0 {
		for i, wins := range s.choosing.winsByOpponent(s.best[0]) {
			weights[s.Opponents[i]] = 1 - wins.Value()
		}
	}
	left := slices.Clone(s.Opponents)
	var order []string
	for len(left) > 0 {
		i := weighted(s, left, func(opponent string) float64 { return leastWeight + weights[opponent] })
		order = append(order, left[i])
		left = slices.Delete(left, i, i+1)
	}
	return order
}

// unlike returns the best few contenders, passing over any that is much like a better one.
func unlike(contenders []*contender, most int) []*contender {
	rankBy(contenders, (*contender).merit)
	var kept []*contender
	for _, c := range contenders {
		isAlike := func(other *contender) bool { return likeness(c.build, other.build) > mostAlike }
		if len(kept) < most && !slices.ContainsFunc(kept, isAlike) {
			kept = append(kept, c)
		}
	}
	return kept
}
