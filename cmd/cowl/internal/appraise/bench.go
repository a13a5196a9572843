package appraise

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/cowl-lang/cowl/cmd/cowl/internal/cast"
	"github.com/cowl-lang/cowl/internal/lazy"
	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime"
)

// mostTesters is how many sample characters are used, unless the user names them.
const mostTesters = 4

// glance shows whether a purchase does anything, before more fights are spent on it.
var glance = batch{fights: 16}

// A bench is the sample characters that purchases are tried on.
type bench struct {
	Options
	rules   *runtime.Ruleset
	testers []*tester
	// chargeable is the rules with chargeDeclaration.
	chargeable *runtime.Ruleset
	// unchanged has the twins, with nothing bought.
	unchanged *runtime.Ruleset
	// refunds is set if spending points is itself a loss in a fight. A buyer then gets them back, or they would count twice.
	refunds bool
}

// A tester is a sample character, who fights their own twin.
type tester struct {
	runtime.Sheet
	buyer, twin string // the names of its two copies
	seed        uint64
	// excused are the problems that do not count against a purchase: the sheet's own, and spending too much.
	excused []string
	// plain is how the twins' fights go when nothing is bought.
	plain map[batch]runtime.Simulation
}

// newBench picks testers from the main cast: those who lack the trait, from the cheapest to the dearest.
func newBench(ctx context.Context, rules *runtime.Ruleset, options Options, trait runtime.Declaration) (b *bench, err error) {
	b = &bench{Options: options, rules: rules}
	sheets, err := b.candidates(ctx, trait)
	if err != nil {
		return nil, err
	}
	// Declared just once, as a layer that has only sheets is far quicker to add.
	if b.chargeable, err = rules.With(ctx, runtime.Text("input", chargeDeclaration)); err != nil {
		return nil, err
	}
	for i, sheet := range sheets {
		b.testers = append(b.testers, &tester{Sheet: sheet, seed: options.Seed + uint64(i)<<32, plain: map[batch]runtime.Simulation{},
			buyer: fmt.Sprintf("Appraisal Buyer No%d", i), twin: fmt.Sprintf("Appraisal Twin No%d", i)})
	}
	if b.unchanged, err = b.stage(ctx, func(*tester) string { return "" }); err != nil {
		return nil, err
	}
	if len(options.On) == 0 {
		if err := b.audition(ctx); err != nil {
			return nil, err
		}
	}
	return b, b.learnBudget(ctx)
}

// audition keeps a few testers, and if it can, only those whose duels mostly have a winner.
func (b *bench) audition(ctx context.Context) error {
	var failure error
	var able, decisive []*tester
	for _, t := range b.testers {
		plain, err := b.baseline(ctx, t, glance)
		if failure = cmp.Or(failure, err); err != nil {
			continue
		}
		if able = append(able, t); plain.Draws.Value() <= 0.5 {
			decisive = append(decisive, t)
		}
	}
	if len(decisive) > 1 {
		able = decisive
	}
	if b.testers = spread(able, mostTesters); len(b.testers) > 0 {
		return ctx.Err()
	}
	return cmp.Or[error](failure, diag.New(diag.Pos{}, diag.Unknown, "these rules have no sample character to try it on").
		WithFix("declare one that lacks it"))
}

// luckless returns the testers whose duels all had the same length and the same ending.
func (b *bench) luckless() (names []string) {
	always := func(side runtime.SideRecord) bool { return side.Wins.Count == glance.fights }
	for _, t := range b.testers {
		plain := t.plain[glance]
		if slices.Contains(plain.Rounds, glance.fights) && (plain.Draws.Count == glance.fights || slices.ContainsFunc(plain.Sides, always)) {
			names = append(names, t.Name)
		}
	}
	return names
}

func (b *bench) candidates(ctx context.Context, trait runtime.Declaration) (sheets []runtime.Sheet, err error) {
	for _, name := range b.On {
		sheet, err := b.rules.NewGame(runtime.Options{}).Sheet(ctx, name)
		if err != nil {
			return nil, err
		}
		sheets = append(sheets, sheet)
	}
	if len(sheets) > 0 {
		return sheets, nil
	}
	sheets, err = cast.Sheets(ctx, b.rules)
	sheets = slices.DeleteFunc(cast.Main(sheets), func(s runtime.Sheet) bool { return holds(s, trait) || s.Spent.IsNone() })
	slices.SortStableFunc(sheets, func(x, y runtime.Sheet) int { return cmp.Compare(cast.Spent(x), cast.Spent(y)) })
	return spread(sheets, 2*mostTesters), err
}

// spread returns at most some of the items, evenly spaced.
func spread[T any](items []T, most int) (some []T) {
	if len(items) <= most {
		return items
	}
	for i := range most {
		some = append(some, items[(2*i+1)*len(items)/(2*most)])
	}
	return some
}

var figures = lazy.Regexp(`-?\d[\d/.]*`)

// gist is a problem without its figures or its sheet's name, so that it can be known again.
func (t *tester) gist(problem *diag.Diagnostic) string {
	return figures().ReplaceAllString(strings.NewReplacer(t.buyer, "", t.Name, "").Replace(problem.Message), "")
}

const chargeDeclaration = `trait appraisal_charge { }
appraisal_charge Appraisal Charge { option appraisal_points = 0, cost = appraisal_points }`

// charge returns an entry that does nothing but cost some points.
func charge(points value.Value) string {
	return fmt.Sprintf("appraisal_charge Appraisal Charge { appraisal_points = %s }", points.Quoted())
}

// learnBudget has the testers buy what nobody can afford. That shows how these rules complain of overspending,
// and whether points that are left unspent help in a fight.
func (b *bench) learnBudget(ctx context.Context) error {
	rules, err := b.stage(ctx, func(*tester) string { return charge(value.Int(1_000_000)) })
	if err != nil {
		return err
	}
	for _, t := range b.testers {
		sheet, _ := rules.NewGame(runtime.Options{}).Sheet(ctx, t.buyer) // failing that, overspending is a problem like any other
		for _, problem := range slices.Concat(t.Problems, sheet.Problems) {
			t.excused = append(t.excused, t.gist(problem))
		}
		var broke bout
		b.duel(ctx, rules, t, glance, &broke)
		b.refunds = b.refunds || broke.active || broke.err != nil ||
			!slices.EqualFunc(sheet.Stats, t.Stats, func(x, y runtime.Stat) bool { return x.Value.Quoted() == y.Value.Quoted() })
	}
	return ctx.Err()
}

// stage returns rules in which there are two more of each tester, and one of those has some items more.
func (b *bench) stage(ctx context.Context, items func(*tester) string) (*runtime.Ruleset, error) {
	text := ""
	for _, t := range b.testers {
		text += fmt.Sprintf("%[1]s %[2]s extends %[4]s { }\n%[1]s %[3]s extends %[4]s {\n%[5]s\n}\n", t.Noun, t.twin, t.buyer, quoted(t.Name), items(t))
	}
	rules, err := b.chargeable.With(ctx, runtime.Text("input", text))
	if err != nil {
		return nil, diag.All(err)[0] // the rest repeat it, for the other testers
	}
	return rules, nil
}

// seats are the two orders of the sides. Fighting in both, on the same seeds, cancels any edge of going first.
const seats = 2

func (t *tester) simulate(ctx context.Context, game *runtime.Game, seat int, some batch) (runtime.Simulation, error) {
	sides := [seats]string{t.twin, t.twin}
	sides[seat] = t.buyer
	result, err := game.Simulate(ctx, sides[0]+" vs "+sides[1], runtime.Trials{Count: some.fights, Seed: t.seed + uint64(some.number)<<48})
	if failure, ok := errors.AsType[*runtime.TrialError](err); ok {
		// Leave out the note that points at code which the user never wrote.
		fault := *diag.All(failure.Err)[0]
		fault.Related = slices.DeleteFunc(slices.Clone(fault.Related), func(n diag.Note) bool { return n.Pos.Known() && strings.Contains(n.Pos.Source.Text, t.twin+`"`) })
		failure.Err = fault.WithNote(diag.Pos{}, "in a fight between two copies of %s", t.Name)
	}
	return result, cmp.Or(err, ctx.Err())
}

func (b *bench) baseline(ctx context.Context, t *tester, some batch) (runtime.Simulation, error) {
	if known, ok := t.plain[some]; ok {
		return known, nil
	}
	plain, err := t.simulate(ctx, b.unchanged.NewGame(runtime.Options{}), 0, some)
	if err == nil {
		t.plain[some] = plain
	}
	return plain, err
}
