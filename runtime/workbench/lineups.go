package workbench

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/cowl-lang/cowl/lang"
	"github.com/cowl-lang/cowl/runtime"
)

// A lineup is a kind of fight. Its two sides are alike but for the buyer's purchase, and so would each win half.
type lineup string

const (
	duel lineup = "duel"
	team lineup = "team" // each has two more copies of the sample character beside them
	mob  lineup = "mob"  // each leads some weak units
)

const teamMates, mobSize = 2, 3

// sides returns the buyer's side and the twin's. Neither stands first, where simple tactics send every attack.
func (s *subject) sides(kind lineup) (buyers, twins string) {
	side := func(leader string, number int) string {
		switch kind {
		case team:
			return fmt.Sprintf("%s, %s, %s", s.mate(number, 0), leader, s.mate(number, 1))
		case mob:
			return fmt.Sprintf("%s, %s, %s, %s", mobMember(number, 0), leader, mobMember(number, 1), mobMember(number, 2))
		}
		return leader
	}
	return side(s.buyer, 0), side(s.twin, 1)
}

func (s *subject) mate(side, place int) string {
	return fmt.Sprintf("%s Mate No%d", s.twin, side*teamMates+place)
}

func mobMember(side, place int) string { return fmt.Sprintf("Appraisal Mob No%d", side*mobSize+place) }

// declareCompany adds the sheets of everyone's mates and of the mobs. Each has a name, as a named unit is built only once.
func (a *appraiser) declareCompany(ctx context.Context, others []runtime.Sheet) (err error) {
	var sheets []lang.Item
	for _, s := range a.subjects {
		for place := range sideOrders * teamMates {
			sheets = append(sheets, s.copy(s.mate(0, place), nil))
		}
	}
	a.lineups = []lineup{team}
	if weakling := a.findWeakling(ctx, others); weakling != nil {
		a.lineups = append(a.lineups, mob)
		a.weakling = weakling.sheet.Name
		for place := range sideOrders * mobSize {
			sheets = append(sheets, weakling.copy(mobMember(0, place), nil))
		}
	}
	a.base, err = engine.WithLayer(ctx, a.base, sheets)
	if err != nil {
		return err
	}
	return a.makeControl(ctx)
}

// findWeakling returns a unit to make mobs of: one that can beat its like, and mostly loses to a sample character.
// Those of other nouns, such as minions, come first, and then the cheapest. It returns nil if there is none.
func (a *appraiser) findWeakling(ctx context.Context, sheets []runtime.Sheet) *subject {
	const mostTried, fights = 8, 8
	hero := a.subjects[len(a.subjects)-1]
	isHeroic := func(sheet runtime.Sheet) int {
		if sheet.Noun == hero.sheet.Noun {
			return 1
		}
		return 0
	}
	sheets = slices.SortedStableFunc(slices.Values(sheets), func(x, y runtime.Sheet) int {
		return cmp.Or(isHeroic(x)-isHeroic(y), cmp.Compare(spent(x), spent(y)))
	})
	game := a.control.NewGame(runtime.Options{})
	for _, sheet := range sheets[:min(len(sheets), mostTried)] {
		against, err := engine.Spar(ctx, game, []string{hero.twin, sheet.Name}, fights, 0)
		if err != nil || against.Sides[0].Wins.Value() < 0.75 {
			continue
		}
		alike, err := engine.Spar(ctx, game, []string{sheet.Name, sheet.Name}, fights/2, 0)
		if err == nil && alike.Draws.Value() <= 0.5 {
			return &subject{sheet: sheet}
		}
	}
	return nil
}

// A valuation is a candidate's measurement in duels, and in each other lineup that it was tried in.
type valuation struct {
	measurement
	others []measurement
}

// all returns the measurements, with the duels first.
func (v valuation) all() []measurement { return append([]measurement{v.measurement}, v.others...) }

func (v valuation) cameIntoPlay() bool { return slices.ContainsFunc(v.all(), measurement.cameIntoPlay) }

// dilution is about the most of its log-odds that a purchase keeps in company, if it helps only the buyer.
// A mob may be too weak to dilute anything.
var dilution = map[lineup]float64{team: 0.6, mob: 1}

// standsOutFrom reports whether a purchase clearly does more in company than its duels would explain.
func (m measurement) standsOutFrom(duels measurement) bool {
	const standardErrors = 2
	if m.err != nil || !m.cameIntoPlay() {
		return false
	}
	score, standardError := m.score()
	alone, _ := duels.score()
	return logOdds(score-standardErrors*standardError) > max(dilution[m.lineup]*logOdds(alone), 0)
}

// value measures a candidate in duels and in some other lineups. Those get a few fights, and more only if the candidate
// may yet stand out in them.
func (a *appraiser) value(ctx context.Context, c candidate, lineups []lineup, enough func(measurement) bool) valuation {
	v := valuation{measurement: a.measure(ctx, trial{candidate: c, lineup: duel, fights: a.options.Trials, searches: true, enough: enough, skipsFree: enough != nil})}
	if v.err != nil || len(v.tallies) == 0 {
		return v
	}
	alone, _ := v.score()
	isDull := func(m measurement) bool {
		score, standardError := m.score()
		if v.helps() { // it has a price already, so only a plain sign of a higher one is worth more fights
			return logOdds(score-standardError) < dilution[m.lineup]*logOdds(alone)
		}
		return !m.cameIntoPlay() || score+standardError < 0.5
	}
	for _, kind := range lineups {
		m := a.measure(ctx, trial{
			candidate: c, lineup: kind, fights: a.options.Trials / 2, searches: true, duels: &v.measurement, skipsFree: enough != nil,
			enough: func(m measurement) bool { return isDull(m) || enough != nil && enough(m) },
		})
		if isTrialError(m.err) {
			v.err = m.err
			return v
		}
		if m.err == nil && len(m.tallies) > 0 {
			v.others = append(v.others, m)
		}
	}
	return v
}

// worthTryingAgain returns the lineups to try a higher level in: those in which this one stood out, or did nothing.
func (v valuation) worthTryingAgain() (lineups []lineup) {
	for _, m := range v.others {
		if m.standsOutFrom(v.measurement) || !v.cameIntoPlay() {
			lineups = append(lineups, m.lineup)
		}
	}
	return lineups
}

// scaleMarket finds what a point does in each lineup that something has stood out in, by trying there the purchases
// that did most in duels.
func (a *appraiser) scaleMarket(ctx context.Context, found market, valued []valuation) market {
	const mostTried = 3
	strongest := slices.SortedStableFunc(slices.Values(found.helpful), func(x, y measurement) int {
		return cmp.Compare(y.mean(tally.score), x.mean(tally.score))
	})
	// Past the end of the scale, an edge in duels is not known.
	if fair := slices.DeleteFunc(slices.Clone(strongest), func(m measurement) bool { return m.mean(tally.score) > 0.95 }); len(fair) > 0 {
		strongest = fair
	}
	found.scales = map[lineup]Estimate{}
	for _, kind := range a.lineups {
		standsOut := func(v valuation) bool {
			return slices.ContainsFunc(v.others, func(m measurement) bool { return m.lineup == kind && m.standsOutFrom(v.measurement) })
		}
		if !slices.ContainsFunc(valued, standsOut) {
			continue
		}
		var inCompany []Estimate
		alone := 0.0
		for i, duels := range strongest[:min(len(strongest), mostTried)] {
			a.options.Progress(fmt.Sprintf("%s in a %s, for the going rate", duels.label, kind), i, mostTried)
			m := a.measure(ctx, trial{candidate: duels.candidate, lineup: kind, fights: a.options.Trials / 4, searches: duels.searches, duels: &duels})
			if m.err == nil && len(m.tallies) > 0 && ctx.Err() == nil {
				rate := m.winRate()
				inCompany = append(inCompany, Estimate{logOdds(rate.Value), logOdds(rate.Low), logOdds(rate.High)})
				alone += logOdds(duels.mean(tally.score))
			}
		}
		if len(inCompany) > 0 {
			mean, each := average(inCompany), alone/float64(len(inCompany))
			found.scales[kind] = Estimate{mean.Value / each, mean.Low / each, mean.High / each}
		}
	}
	return found
}
