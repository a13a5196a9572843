package appraise

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/cowl-lang/cowl/cmd/cowl/internal/cast"
	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/runtime"
)

const (
	// mostTesters is how many sample characters are used, unless the user names them.
	mostTesters = 4
	// glance is how many fights on each side show whether a purchase does anything, before the rest are spent on it.
	glance = 16

	buyer = "Appraisal Buyer"
	twin  = "Appraisal Twin"
)

// A bench is the sample characters that purchases are tried on.
type bench struct {
	Options
	rules   *runtime.Ruleset
	testers []*tester
}

// A tester is a sample character, who fights their own twin.
type tester struct {
	runtime.Sheet
	seed uint64
	// excused are the problems that do not count against a purchase: the sheet's own, and spending too much.
	excused []string
	// plain is how the twins' fights go when nothing is bought, by the number of fights.
	plain map[int]runtime.Simulation
}

// newBench picks testers from the main cast: those who lack the trait and can beat their twin, from the cheapest to the dearest.
func newBench(ctx context.Context, rules *runtime.Ruleset, options Options, trait runtime.Declaration) (*bench, error) {
	b := &bench{Options: options, rules: rules}
	sheets, err := b.candidates(ctx, trait)
	if err != nil {
		return nil, err
	}
	var failure error = diag.New(diag.Pos{}, diag.Unknown, "these rules have no sample character to try it on").
		WithFix("declare one that lacks it, and can win a fight")
	for i, sheet := range sheets {
		t := &tester{Sheet: sheet, seed: options.Seed + uint64(i), plain: map[int]runtime.Simulation{}}
		plain, err := b.baseline(ctx, t, glance)
		switch {
		case ctx.Err() != nil:
			return nil, ctx.Err()
		case err != nil && len(options.On) > 0:
			return nil, err
		case err != nil:
			failure = err
		case plain.Draws.Value() <= 0.5 || len(options.On) > 0:
			b.testers = append(b.testers, t)
		}
	}
	if len(b.testers) == 0 {
		return nil, failure
	}
	if len(options.On) == 0 {
		b.testers = spread(b.testers, mostTesters)
	}
	for _, t := range b.testers {
		t.excused = b.overspending(ctx, t)
	}
	return b, nil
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
	return spread(sheets, 3*mostTesters), err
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

var figures = regexp.MustCompile(`-?\d[\d/.]*`)

// gist is a problem without its figures or its sheet's name, so that it can be known again.
func gist(t *tester, problem *diag.Diagnostic) string {
	return figures.ReplaceAllString(strings.NewReplacer(buyer, "", t.Name, "").Replace(problem.Message), "")
}

// overspending learns how these rules complain of a broken budget, by buying something that nobody can afford.
func (b *bench) overspending(ctx context.Context, t *tester) (gists []string) {
	const fortune = "trait appraisal_probe { }\nappraisal_probe Fortune { cost = 1000000 }\n"
	problems := t.Problems
	if game, err := b.stage(ctx, t, fortune, "appraisal_probe Fortune"); err == nil {
		sheet, _ := game.Sheet(ctx, buyer) // without it, overspending is a problem like any other
		problems = slices.Concat(problems, sheet.Problems)
	}
	for _, problem := range problems {
		gists = append(gists, gist(t, problem))
	}
	return gists
}

// stage starts a game in which there are two of a tester, and one has bought an item.
func (b *bench) stage(ctx context.Context, t *tester, preamble, item string) (*runtime.Game, error) {
	text := fmt.Sprintf("%[1]s%[2]s %[3]s extends %[5]s { }\n%[2]s %[4]s extends %[5]s {\n%[6]s\n}\n", preamble, t.Noun, twin, buyer, quoted(t.Name), item)
	rules, err := b.rules.With(ctx, runtime.Text("appraisal", text))
	if err != nil {
		return nil, err
	}
	return rules.NewGame(runtime.Options{}), nil
}

// seatings are the two orders of the sides. Fighting in both, on the same seeds, cancels any edge of going first.
var seatings = [2]string{buyer + " vs " + twin, twin + " vs " + buyer}

func (b *bench) simulate(ctx context.Context, game *runtime.Game, t *tester, seat, fights int) (runtime.Simulation, error) {
	result, err := game.Simulate(ctx, seatings[seat], runtime.Trials{Count: fights, Seed: t.seed})
	return result, cmp.Or(err, ctx.Err())
}

func (b *bench) baseline(ctx context.Context, t *tester, fights int) (runtime.Simulation, error) {
	if known, ok := t.plain[fights]; ok {
		return known, nil
	}
	game, err := b.stage(ctx, t, "", "")
	if err != nil {
		return runtime.Simulation{}, err
	}
	t.plain[fights], err = b.simulate(ctx, game, t, 0, fights)
	return t.plain[fights], err
}

// A bout is how one tester did with a purchase.
type bout struct {
	name   string
	price  float64
	score  float64 // the share of the fights won, counting a draw as half
	fights int
	idle   bool // every fight went just as it does without it
	err    error
}

var errCannotBuy = errors.New("every sample character has it already")

// fight has a tester make a purchase and fight their twin. A hasty one gives up if a glance shows no effect.
func (b *bench) fight(ctx context.Context, t *tester, p purchase, fightsPerSeat int, hasty bool) bout {
	game, price, err := b.buy(ctx, t, p)
	result := bout{name: t.Name, price: price, err: err}
	if err != nil || hasty && price == 0 {
		return result
	}
	if hasty && glance < fightsPerSeat {
		if b.duel(ctx, game, t, glance, &result); result.idle || result.err != nil {
			return result
		}
	}
	b.duel(ctx, game, t, fightsPerSeat, &result)
	return result
}

func (b *bench) buy(ctx context.Context, t *tester, p purchase) (game *runtime.Game, price float64, err error) {
	item := p.item(t.Sheet)
	if item == "" {
		return nil, 0, errCannotBuy
	}
	if game, err = b.stage(ctx, t, "", item); err != nil {
		return nil, 0, err
	}
	sheet, err := game.Sheet(ctx, buyer)
	for _, problem := range sheet.Problems {
		if !slices.Contains(t.excused, gist(t, problem)) {
			return nil, 0, errors.New(strings.ReplaceAll(problem.Message, buyer, t.Name))
		}
	}
	return game, cast.Spent(sheet) - cast.Spent(t.Sheet), err
}

func (b *bench) duel(ctx context.Context, game *runtime.Game, t *tester, fightsPerSeat int, result *bout) {
	plain, err := b.baseline(ctx, t, fightsPerSeat)
	result.score, result.fights, result.idle, result.err = 0, 2*fightsPerSeat, true, err
	for seat := 0; seat < len(seatings) && result.err == nil; seat++ {
		var s runtime.Simulation
		s, result.err = b.simulate(ctx, game, t, seat, fightsPerSeat)
		wins := float64(s.Draws.Count) / 2
		if seat < len(s.Sides) {
			wins += float64(s.Sides[seat].Wins.Count)
		}
		result.score += wins / float64(result.fights)
		result.idle = result.idle && alike(s, plain)
	}
}

// alike reports whether two runs went the same way in all but names.
func alike(a, b runtime.Simulation) bool {
	return slices.Equal(a.Rounds, b.Rounds) &&
		slices.EqualFunc(a.Sides, b.Sides, func(x, y runtime.SideRecord) bool { return x.Wins == y.Wins }) &&
		slices.EqualFunc(a.Units, b.Units, func(x, y runtime.UnitRecord) bool { return x.Dealt == y.Dealt && x.Taken == y.Taken && x.Out == y.Out })
}

// measure tries a purchase on every tester at once, in about so many fights in all.
func (b *bench) measure(ctx context.Context, p purchase, fights int, hasty bool) measurement {
	bouts := make([]bout, len(b.testers))
	var group sync.WaitGroup
	for i, t := range b.testers {
		group.Go(func() { bouts[i] = b.fight(ctx, t, p, 1+(fights-1)/(2*len(b.testers)), hasty) })
	}
	group.Wait()
	m := measurement{purchase: p}
	for _, result := range bouts {
		if result.err == nil {
			m.bouts = append(m.bouts, result)
		} else if m.err == nil || errors.Is(m.err, errCannotBuy) || failedInPlay(result.err) {
			m.err = result.err
		}
	}
	if len(m.bouts) > 0 && !failedInPlay(m.err) {
		m.err = nil // it is enough that some can buy it
	}
	return m
}

func failedInPlay(err error) bool {
	_, failed := errors.AsType[*runtime.TrialError](err)
	return failed
}
