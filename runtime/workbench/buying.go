package workbench

import (
	"context"
	"slices"
	"strings"

	"github.com/cowl-lang/cowl/lang"
	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime"
	"github.com/cowl-lang/cowl/runtime/internal/resolve"
)

// A refusal is why a subject cannot make a purchase. Unlike a fault, it shows nothing wrong with the rules.
type refusal string

func (r refusal) Error() string { return string(r) }

const alreadyHeld refusal = "every sample character has it already"

// withCopies returns rules that have a twin and a buyer for each subject. A buyer's sheet gains that subject's items.
func (a *appraiser) withCopies(ctx context.Context, items map[*subject][]lang.Item) (*runtime.Ruleset, error) {
	var copies []lang.Item
	for _, s := range a.subjects {
		copies = append(copies, s.copy(s.twin, nil), s.copy(s.buyer, items[s]))
	}
	rules, err := engine.WithLayer(ctx, a.base, copies)
	if err != nil {
		return nil, diag.All(err)[0] // the rest repeat it, for the other subjects
	}
	return rules, nil
}

// copy declares a sheet that extends the subject's.
func (s *subject) copy(name string, body []lang.Item) *lang.Decl {
	return &lang.Decl{Noun: nameNode(s.sheet.Noun), Name: nameNode(name), Extends: nameNode(s.sheet.Name), Body: body}
}

// The names of a trait that does nothing but cost some points, or give them back.
const (
	chargeNoun   = "appraisal_charge"
	chargeName   = "Appraisal Charge"
	chargeOption = "appraisal_points"
)

// declareCharge returns the declarations of that trait and its noun.
func declareCharge() []lang.Item {
	option := &lang.Value{Keyword: "option", Name: nameNode(chargeOption), Value: expressionOf(value.Int(0))}
	cost := &lang.Value{Name: nameNode("cost"), Value: nameNode(chargeOption)}
	return []lang.Item{
		&lang.Decl{Noun: nameNode("trait"), Name: nameNode(chargeNoun)},
		&lang.Decl{Noun: nameNode(chargeNoun), Name: nameNode(chargeName), Body: []lang.Item{option, cost}},
	}
}

// charge returns a sheet's entry of that trait.
func charge(points value.Value) lang.Item {
	return &lang.Decl{
		Noun: nameNode(chargeNoun),
		Name: nameNode(chargeName),
		Body: []lang.Item{assignment(chargeOption, points)},
	}
}

// learnBudget charges the buyers more than anybody can afford. That shows how these rules complain of overspending,
// and whether unspent points help in a fight.
func (a *appraiser) learnBudget(ctx context.Context) error {
	charges := map[*subject][]lang.Item{}
	for _, s := range a.subjects {
		charges[s] = []lang.Item{charge(value.Int(1_000_000))}
	}
	rules, err := a.withCopies(ctx, charges)
	if err != nil {
		return err
	}
	for _, s := range a.subjects {
		// If a sheet cannot be worked out, its problems are not excused.
		game := rules.NewGame(runtime.Options{})
		unchanged, _ := game.Sheet(ctx, s.twin)
		overspent, _ := game.Sheet(ctx, s.buyer)
		for _, problem := range slices.Concat(unchanged.Problems, overspent.Problems) {
			s.excused = append(s.excused, keyOf(problem))
		}
		result := tally{game: rules.NewGame(runtime.Options{})}
		a.fight(ctx, s, pilot, &result)
		sameStats := slices.EqualFunc(overspent.Stats, s.sheet.Stats, func(x, y runtime.Stat) bool { return printAlike(x.Value, y.Value) })
		if result.cameIntoPlay || result.err != nil || !sameStats {
			a.refund = true
		}
	}
	return ctx.Err()
}

// A problemKey is the same for one problem on any copy of a sheet, whatever figures its message gives.
type problemKey struct {
	// entry is the line of the sheet that is at fault. A copy's own lines, and a copy as a whole, have no place.
	entry place
	rule  place
	// message is set only for a problem that has neither place.
	message string
}

type place struct {
	file   string
	offset int
}

func placeOf(pos diag.Pos) place {
	if !pos.Known() {
		return place{}
	}
	return place{pos.Source.Name, pos.Offset}
}

func keyOf(problem *diag.Diagnostic) problemKey {
	key := problemKey{entry: placeOf(problem.Pos)}
	if len(problem.Related) > 0 {
		key.rule = placeOf(problem.Related[0].Pos)
	}
	if key == (problemKey{}) {
		key.message = problem.Message
	}
	return key
}

// buy returns rules in which the buyers have bought a candidate, and an empty tally for each subject.
// With skipFree, a subject for whom it costs nothing has no tally.
func (a *appraiser) buy(ctx context.Context, c candidate, skipFree bool) (*runtime.Ruleset, map[*subject]*tally, error) {
	bought := map[*subject][]lang.Item{}
	for _, s := range a.subjects {
		if item := c.item(s.sheet); item != nil {
			bought[s] = []lang.Item{item}
		}
	}
	rules, err := a.withCopies(ctx, bought)
	if err != nil {
		return nil, nil, err
	}

	tallies := map[*subject]*tally{}
	game := rules.NewGame(runtime.Options{})
	refunded := map[*subject][]lang.Item{}
	for _, s := range a.subjects {
		if bought[s] == nil {
			tallies[s] = &tally{name: s.sheet.Name, err: alreadyHeld}
			continue
		}
		price, err := s.priceIn(ctx, game)
		points, _ := price.AsFloat()
		// A refusal that leaves the price unknown is worth reporting, since the price may not be zero.
		isFree := points == 0 && (err == nil || !price.IsNone())
		if skipFree && isFree {
			continue
		}
		tallies[s] = &tally{name: s.sheet.Name, price: points, err: err}
		if refund, unpriced := value.Sub(value.Int(0), price); err == nil && unpriced == nil {
			refunded[s] = append(bought[s], charge(refund))
		}
	}
	if a.refund && len(refunded) > 0 {
		rules, err = a.withCopies(ctx, refunded)
	}
	return rules, tallies, err
}

// priceIn returns how much more the buyer has spent than the subject, or none if that cannot be worked out.
// A rule that their purchase breaks is a refusal.
func (s *subject) priceIn(ctx context.Context, game *runtime.Game) (price value.Value, err error) {
	var problems diag.List
	var spent value.Value
	err = engine.Look(ctx, game, func(r *resolve.Resolver) {
		buyer := r.Units.AsUnit(value.Text(s.buyer), diag.Pos{})
		problems = r.Stats.Problems(buyer)
		_ = r.Try(func() { spent = r.Stats.Spent(buyer) }) // such a fault is among the problems
	})
	if err == nil && !spent.IsNone() {
		price, err = value.Sub(spent, s.sheet.Spent)
	}
	for _, problem := range problems {
		if !slices.Contains(s.excused, keyOf(problem)) {
			return price, refusal(strings.ReplaceAll(problem.Message, s.buyer, s.sheet.Name))
		}
	}
	return price, err
}
