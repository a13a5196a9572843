package workbench

import (
	"context"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/cowl-lang/cowl/lang"
	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime"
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
	rules, err := engine.WithLayer(ctx, a.withCharge, copies)
	if err != nil {
		return nil, diag.All(err)[0] // the rest repeat it, for the other subjects
	}
	return rules, nil
}

// copy declares a sheet that extends the subject's.
func (s *subject) copy(name string, body []lang.Item) *lang.Decl {
	return &lang.Decl{Noun: nameNode(s.sheet.Noun), Name: nameNode(name), Extends: nameNode(s.sheet.Name), Body: body}
}

// chargeTrait does nothing but cost some points, or give them back.
const chargeTrait = `trait appraisal_charge { }
appraisal_charge Appraisal Charge { option appraisal_points = 0, cost = appraisal_points }`

// charge returns an entry of chargeTrait.
func charge(points value.Value) lang.Item {
	return &lang.Decl{
		Noun: nameNode("appraisal_charge"),
		Name: nameNode("Appraisal Charge"),
		Body: []lang.Item{assignment("appraisal_points", points)},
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
		// If the sheet cannot be worked out, overspending is not excused.
		overspent, _ := rules.NewGame(runtime.Options{}).Sheet(ctx, s.buyer)
		for _, problem := range slices.Concat(s.sheet.Problems, overspent.Problems) {
			s.excused = append(s.excused, s.problemKey(problem))
		}
		var result tally
		a.duel(ctx, rules, s, pilot, &result)
		sameStats := slices.EqualFunc(overspent.Stats, s.sheet.Stats, func(x, y runtime.Stat) bool { return printAlike(x.Value, y.Value) })
		if result.cameIntoPlay || result.err != nil || !sameStats {
			a.refund = true
		}
	}
	return ctx.Err()
}

var numberPattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`-?\d[\d/.]*`) })

// problemKey is a problem's message without its numbers or its sheet's name, so that it matches on another copy.
func (s *subject) problemKey(problem *diag.Diagnostic) string {
	nameless := strings.NewReplacer(s.buyer, "", s.sheet.Name, "").Replace(problem.Message)
	return numberPattern().ReplaceAllString(nameless, "")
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
	refunded := map[*subject][]lang.Item{}
	for _, s := range a.subjects {
		if bought[s] == nil {
			tallies[s] = &tally{name: s.sheet.Name, err: alreadyHeld}
			continue
		}
		price, err := s.priceIn(ctx, rules)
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
func (s *subject) priceIn(ctx context.Context, rules *runtime.Ruleset) (price value.Value, err error) {
	sheet, err := rules.NewGame(runtime.Options{}).Sheet(ctx, s.buyer)
	if err == nil && !sheet.Spent.IsNone() {
		price, err = value.Sub(sheet.Spent, s.sheet.Spent)
	}
	for _, problem := range sheet.Problems {
		if !slices.Contains(s.excused, s.problemKey(problem)) {
			return price, refusal(strings.ReplaceAll(problem.Message, s.buyer, s.sheet.Name))
		}
	}
	return price, err
}
