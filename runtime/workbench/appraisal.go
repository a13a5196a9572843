package workbench

import (
	"math"

	"github.com/cowl-lang/cowl/lang/diag"
)

// An Appraisal is what some purchases are worth. Each was bought by sample characters, who then fought their own twins.
type Appraisal struct {
	Characters []string   `json:"characters"`
	Seed       uint64     `json:"seed"`
	GoingRate  *GoingRate `json:"going_rate"` // nil if nothing else helps in a fight
	Purchases  []Purchase `json:"purchases"`
	Skipped    []Skipped  `json:"skipped"`
	// Mob is the sheet that mobs were made of, or "" if none is weak enough.
	Mob string `json:"mob,omitempty"`
	// Luckless are the characters whose duels always go the same way, which makes the estimates very rough.
	Luckless []string `json:"luckless,omitempty"`
	// Limits says, for a reader, what the method does not measure.
	Limits string `json:"limits"`
	// Untried counts the purchases that an interrupted [AppraiseAll] never came to.
	Untried int `json:"untried,omitempty"`
}

const limitsOfMethod = `Only fights between twins count: alone, in teams and among mobs. Deep cunning and
anything outside a fight are not measured. The intervals allow for luck, and not for the method.`

// A GoingRate is how often one point, spent on something that helps, beats a twin who has not spent it.
type GoingRate struct {
	WinRate       float64  `json:"win_rate"` // the median of the purchases
	LowerQuartile float64  `json:"lower_quartile"`
	UpperQuartile float64  `json:"upper_quartile"`
	From          []string `json:"from"` // the purchases
	// TooFew says that there are too few of them for a firm verdict.
	TooFew bool `json:"-"`
}

// A Purchase is a trait at one level, or one more of a stat, and what it is worth.
type Purchase struct {
	Name   string  `json:"name"` // such as "Armor 2" or "Strength +1"
	Noun   string  `json:"noun"`
	Cost   float64 `json:"cost"` // what it adds to the sheets, on average
	Trials int     `json:"trials"`
	// Fight is the kind that it is priced by: "duel", "team" or "mob". Trials, and the figures below, are for that kind.
	Fight string `json:"fight"`
	// WinRateByFight has each kind that it was tried in. Those in which it did not stand out had few fights.
	WinRateByFight map[string]Estimate `json:"win_rate_by_fight"`
	// Tactics say how the buyers used it, where a search did better than the rules' own tactics.
	Tactics []string `json:"tactics,omitempty"`
	// WinRate is how often a buyer beats their twin. A draw counts half.
	WinRate            Estimate           `json:"win_rate"`
	WinRateByCharacter map[string]float64 `json:"win_rate_by_character"`
	DrawRate           float64            `json:"draw_rate"`
	// MostlyDrawn says that its fights were, which hides any edge that is too small to break the tie.
	MostlyDrawn bool `json:"-"`
	// Worth is in points. It is nil if the purchase never came into play, or there is no going rate.
	Worth *Estimate `json:"worth"`
	// OffScale says that it won or lost nearly every fight, so that its worth may be far greater or less.
	OffScale bool `json:"off_scale"`
	// Verdict is "bargain", "perhaps a bargain", "fair", "perhaps a rip-off", "rip-off", "unclear",
	// "never came into play" or "no going rate". More may be added.
	Verdict string `json:"verdict"`
}

// Skipped is a purchase that could not be tried.
type Skipped struct {
	Name string `json:"name"`
	Why  string `json:"why"`
}

// The verdicts.
const (
	bargain     = "bargain"
	fair        = "fair"
	ripOff      = "rip-off"
	perhaps     = "perhaps a " // goes before bargain or ripOff
	unclear     = "unclear"
	neverUsed   = "never came into play"
	noGoingRate = "no going rate"
)

// appraisal turns measurements into a result, at the going rate of a market.
func (a *appraiser) appraisal(measured []valuation, market market) Appraisal {
	result := Appraisal{
		Seed:      a.options.Seed,
		GoingRate: market.goingRate(),
		Purchases: []Purchase{},
		Skipped:   []Skipped{},
		Mob:       a.weakling,
		Luckless:  a.luckless(),
		Limits:    limitsOfMethod,
	}
	for _, s := range a.subjects {
		result.Characters = append(result.Characters, s.sheet.Name)
	}
	for i, m := range measured {
		lowerLevelFailed := i > 0 && measured[i-1].err != nil && m.sameThing(measured[i-1].candidate)
		switch {
		case m.err == nil:
			result.Purchases = append(result.Purchases, bestPurchase(m, market.without(m.candidate)))
		case !lowerLevelFailed:
			result.Skipped = append(result.Skipped, Skipped{Name: m.label, Why: diag.All(m.err)[0].Message})
		}
	}
	return result
}

// bestPurchase prices a purchase by its duels, unless it stands out in another lineup and is worth far more there.
// The going rate is from duels, so a purchase that took the best of three on any small difference would look too cheap.
func bestPurchase(v valuation, market market) Purchase {
	const farMore = 1.5
	best := purchaseOf(v.measurement, market)
	inDuels := best.Worth
	for _, m := range v.others {
		other := purchaseOf(m, market)
		isWorthMore := best.Worth == nil || other.Worth != nil && other.Worth.Value > best.Worth.Value
		beatsDuels := inDuels == nil || other.Worth != nil && other.Worth.Low > farMore*inDuels.Value
		if m.standsOutFrom(v.measurement) && isWorthMore && beatsDuels || best.Verdict == neverUsed && m.cameIntoPlay() {
			best = other
		}
	}
	best.WinRateByFight = map[string]Estimate{}
	for _, m := range v.all() {
		best.WinRateByFight[string(m.lineup)] = m.winRate()
	}
	return best
}

func purchaseOf(m measurement, market market) Purchase {
	p := Purchase{
		Name:               m.label,
		Noun:               m.noun,
		Cost:               m.price(),
		Fight:              string(m.lineup),
		Trials:             m.fights(),
		WinRate:            m.winRate(),
		WinRateByCharacter: map[string]float64{},
		DrawRate:           m.mean(tally.drawRate),
	}
	for _, t := range m.tallies {
		p.WinRateByCharacter[t.name] = t.score()
		p.Tactics = append(p.Tactics, t.tactics...)
	}
	p.MostlyDrawn = p.DrawRate > 0.5
	p.OffScale = p.WinRate.High > lopsided || p.WinRate.Low < 1-lopsided
	switch {
	case !m.cameIntoPlay():
		p.Verdict = neverUsed
	case len(market.helpful) == 0:
		p.Verdict = noGoingRate
	default:
		p.Worth = new(market.worth(m))
		p.Verdict = hedged(verdictOn(p.Cost, *p.Worth, p.OffScale), p.MostlyDrawn, market.tooSmall())
	}
	return p
}

// verdictOn calls a price fair if the worth is from half of it to double,
// and is sure that it is wrong only if the whole interval is outside that.
func verdictOn(price float64, worth Estimate, offScale bool) string {
	least, most := min(price/2, price*2), max(price/2, price*2)
	if price == 0 {
		least, most = -0.5, 0.5
	}
	// Off the scale, the true worth may be any distance further from zero.
	mayReachPrice := worth.Value > 0 && worth.Value <= most || worth.Value < 0 && worth.Value >= least
	switch {
	case offScale && mayReachPrice:
		return unclear
	case worth.Low > most:
		return bargain
	case worth.High < least:
		return ripOff
	case worth.Value > most:
		return perhaps + bargain
	case worth.Value < least:
		return perhaps + ripOff
	}
	return fair
}

// hedged weakens a verdict that rests on drawn fights, or on a going rate from few purchases.
func hedged(verdict string, mostlyDrawn, fewPurchases bool) string {
	switch {
	case mostlyDrawn && verdict != bargain:
		return unclear
	case fewPurchases && (verdict == bargain || verdict == ripOff):
		return perhaps + verdict
	}
	return verdict
}

// worthPerPoint ranks purchases. For one that gives points back, it is 1 when the loss matches the refund.
func (p Purchase) worthPerPoint() float64 {
	if p.Worth == nil {
		return math.Inf(-1)
	}
	return 1 + (p.Worth.Value-p.Cost)/math.Abs(p.Cost)
}
