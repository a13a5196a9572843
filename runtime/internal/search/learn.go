package search

import (
	"context"
	"maps"
	"slices"

	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/limit"
)

// Options say who is to learn, and how hard to try.
type Options struct {
	Players Players
	// Turns is about how many may be played in all. If it is 0, it depends on how many roles there are.
	Turns int
	// Trait, if it is set, keeps the search to what that trait adds. The one player holds it, and some other unit is
	// just like the player but for that.
	Trait string
	// Progress, if it is set, is told how many of those turns have been played. The search often ends early.
	Progress func(done, of int)
}

// The turns that a search may play, unless it is told otherwise.
const (
	turnsToStart = 100_000
	turnsPerRole = 180_000
	mostTurns    = 720_000
)

// stepsPerTurn is the most work that an ordinary turn takes. A search plays fewer turns if they take more.
const stepsPerTurn = 80

// A learner improves a plan, for one side at a time.
type learner struct {
	ctx     context.Context
	arena   *Arena
	options Options
	plan    *Plan
	side    string

	turnsPerFight int
	lastRound     int64
	roles         map[string]int // how many each side has
	familiar      map[offer]bool // what those who lack Options.Trait are offered, in outline

	warnings diag.List
	isOver   bool
	err      error
}

// Learn returns a plan for the arena's fight. The warnings are about faults in the rules that it met.
// If ctx is canceled, it returns the plan so far with the context's error.
func Learn(ctx context.Context, arena *Arena, options Options) (*Plan, diag.List, error) {
	const mostPasses = 6
	l := &learner{ctx: ctx, arena: arena, options: options, plan: &Plan{players: options.Players}}
	sides := l.prepare()
	// A side is settled once it finds nothing, until another side changes its ways.
	settled := 0
	for pass := 0; pass < mostPasses*len(sides) && settled < len(sides) && l.goesOn(); pass++ {
		l.side = sides[pass%len(sides)]
		settled++
		if l.improve(len(sides)) {
			settled = 0
		}
	}
	for _, l.side = range sides {
		l.prune()
	}
	return l.plan, l.warnings, l.err
}

// prepare sizes up the fight, and returns the sides that have anything to decide.
func (l *learner) prepare() []string {
	const fewestRounds = 20
	l.turnsPerFight = 1
	plan := l.plan
	if l.options.Trait != "" {
		plan = &Plan{players: Players{Everyone}}
	}
	usual := l.bout(plan)
	usual.survey = newSurvey(nil)
	if !l.play(fightsPerJob, usual) {
		return nil
	}
	if usual.fault != nil {
		l.stopAt(usual.fault)
		return nil
	}
	l.turnsPerFight = max(usual.turns/fightsPerJob, 1)
	l.lastRound = max(3*usual.longestWin, fewestRounds)
	if usual.longestWin == 0 {
		l.lastRound = 0 // with nothing but draws, nothing shows how long a win takes
	}

	roles := map[role]bool{}
	l.roles, l.familiar = map[string]int{}, map[offer]bool{}
	for o := range usual.survey.offers {
		if l.options.Trait != "" && o.unit != l.options.Players[0] {
			l.familiar[o.outline()] = true
		}
	}
	for o, notes := range usual.survey.offers {
		if !roles[o.role] && l.mayTry(o, notes) {
			roles[o.role] = true
			l.roles[o.side]++
		}
	}
	if len(roles) == 0 {
		return nil
	}
	if l.options.Turns == 0 {
		l.options.Turns = min(turnsToStart+turnsPerRole*len(roles), mostTurns)
	}
	l.options.Turns = int(float64(l.options.Turns) / l.weighTurns())
	return slices.Sorted(maps.Keys(l.roles))
}

// weighTurns returns how many ordinary turns each of this fight's counts for, by the steps of work that it takes.
// Steps depend on what a game has cached. But so few fights are one job, which the first worker always gets, so the
// count is the same each time.
func (l *learner) weighTurns() float64 {
	b := l.bout(l.plan)
	steps := limit.Count(l.ctx, func(ctx context.Context) { l.err = l.arena.play(ctx, fightsPerJob, b) })
	l.arena.weight = max(float64(steps)/float64(max(b.turns, 1))/stepsPerTurn, 1)
	return l.arena.weight
}

// mayTry is false for what has nothing to do with Options.Trait. A homebrew rule outside the trait may depend on it.
func (l *learner) mayTry(o offer, notes offerNotes) bool {
	if l.options.Trait == "" {
		return true
	}
	isBuyers := o.unit == l.options.Players[0]
	return isBuyers && (notes.trait == l.options.Trait || notes.isHomebrew && !l.familiar[o.outline()])
}

// improve races all that a side might do otherwise, and takes up the leaders that prove clear gains.
// It reports whether there were any. The effort is shared among so many sides.
func (l *learner) improve(sides int) (hasImproved bool) {
	const surveyFights, fewestSurveyFights = 96, 16
	share := l.options.Turns / sides
	before := l.plan
	seen := l.survey(l.plan, nil, min(max(l.fightsIn(share/50), fewestSurveyFights), surveyFights)).survey
	if l.alwaysWins() {
		return false
	}
	finalists := 2 + l.roles[l.side]
	stopAfter := l.arena.turns + share*3/4
	var tried []offer
	for _, leader := range l.race(l.firstChanges(seen), share/4, finalists) {
		if len(tried) == finalists || l.arena.turns > stopAfter || !l.goesOn() {
			break
		}
		if len(leader.add) == 0 {
			l.adoptIfClear(leader.change, share)
			continue
		}
		if lead := (offer{leader.add[0].decision, leader.add[0].steps[0]}); !slices.Contains(tried, lead) {
			tried = append(tried, lead)
			if l.develop(leader.change, seen, share) && l.alwaysWins() {
				break
			}
		}
	}
	return l.plan != before
}

// alwaysWins reports whether the side loses too seldom for any gain to show.
func (l *learner) alwaysWins() bool {
	b := l.bout(l.plan)
	for _, fights := range []int{16, 128} {
		if !l.play(fights, b) || slices.ContainsFunc(b.outcomes, func(o outcome) bool { return !o.isWon }) {
			return false
		}
	}
	return true
}

// develop tries a change and then its best variant, and goes on from that for as long as it gains.
// It reports whether the plan has changed.
func (l *learner) develop(c change, seen *survey, share int) (hasImproved bool) {
	const mostRefinements = 3
	hasImproved = l.adoptIfClear(c, share)
	for range mostRefinements {
		if !l.goesOn() || hasImproved && l.alwaysWins() {
			break
		}
		ranked := l.race(l.variants(c, seen), share/16, 1)
		if len(ranked) == 0 || ranked[0].score.value() <= 0 || !l.adoptIfClear(ranked[0].change, share) {
			break
		}
		c, hasImproved = ranked[0].change, true
	}
	return hasImproved
}

func (l *learner) adoptIfClear(c change, share int) bool {
	isClear := l.isClearGain(c, share/8)
	if isClear {
		l.plan = l.plan.with(c)
	}
	return isClear
}

// prune drops each of a side's tactics that later ones have made idle, and all of them if the side still never wins.
func (l *learner) prune() {
	const fewestFights, mostFights = 32, 512
	fights := min(max(l.fightsIn(l.options.Turns/100), fewestFights), mostFights)
	own := slices.DeleteFunc(slices.Clone(l.plan.tactics), func(t *tactic) bool { return t.side != l.side })
	for _, t := range own {
		without := l.enter(change{drop: []*tactic{t}})
		l.compare(fights, without)
		switch {
		case l.err != nil || l.isOver:
			return
		case without.bout.fault != nil:
		case !without.hasWon || without.score.squares == 0:
			l.plan = without.bout.plan
		}
	}
}

func (l *learner) bout(plan *Plan) *bout {
	return &bout{plan: plan, side: l.side, lastRound: l.lastRound}
}

func (l *learner) survey(plan *Plan, watched *tactic, fights int) *bout {
	b := l.bout(plan)
	b.survey = newSurvey(watched)
	l.play(fights, b)
	return b
}

// play reports whether the fights were played.
func (l *learner) play(fights int, bouts ...*bout) bool {
	if l.err == nil {
		l.err = l.arena.play(l.ctx, fights, bouts...)
	}
	if l.options.Progress != nil && l.options.Turns > 0 {
		l.options.Progress(min(l.arena.turns, l.options.Turns), l.options.Turns)
	}
	return l.err == nil
}

func (l *learner) goesOn() bool { return l.err == nil && !l.isOver && l.arena.turns < l.options.Turns }

func (l *learner) fightsIn(turns int) int { return turns / l.turnsPerFight }

// stopAt ends the search at a fault that the plan so far runs into.
func (l *learner) stopAt(fault error) {
	l.isOver = true
	l.warn(fault, "the search for better tactics stopped here")
}

func (l *learner) warnOfFault(e *entrant) {
	if e.bout.fault != nil && len(e.add) > 0 {
		l.warn(e.bout.fault, "the search left out what led to this: "+e.add[0].sentence())
	}
}

// warn tells of each faulty line once.
func (l *learner) warn(fault error, note string) {
	warning := *diag.All(fault)[0]
	warning.Warning = true
	warning.Related = slices.Clone(warning.Related)
	if !slices.ContainsFunc(l.warnings, func(old *diag.Diagnostic) bool { return old.Pos == warning.Pos }) {
		l.warnings = append(l.warnings, warning.WithNote(diag.Pos{}, "%s", note))
	}
}
