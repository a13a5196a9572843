package workbench

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/limit"
	"github.com/cowl-lang/cowl/runtime"
)

// mostSubjects is how many sample characters are used, unless the user names them.
const mostSubjects = 4

// An appraiser tries purchases on sample characters.
type appraiser struct {
	options  AppraiseOptions
	subjects []*subject

	lineups  []lineup // that there are besides duels
	weakling string   // the sheet that mobs are made of

	rules   *runtime.Ruleset
	base    *runtime.Ruleset // the rules, declareCharge and declareCompany
	control *runtime.Ruleset // base and the subjects' copies, who have bought nothing

	// refund is set if unspent points help in a fight. A buyer then gets the price back, or it would count twice.
	refund bool
}

// A subject is a sample character. Two copies of them fight: a buyer, who makes the purchase, and a twin, who does not.
type subject struct {
	sheet       runtime.Sheet
	buyer, twin string // the names of the copies
	seed        uint64
	work        int64 // the steps that the pilot of their duels takes
	isSlow      bool  // they get half the fights, after the pilot
	// excused has the keys of the problems that do not count against a purchase: the sheet's own, and overspending.
	excused []problemKey
	// controls are how the copies' fights go when nothing is bought.
	controls    map[batch]runtime.Simulation
	controlGame *runtime.Game
}

// newAppraiser prepares the characters that options name, or else a few who lack the trait.
func newAppraiser(ctx context.Context, rules *runtime.Ruleset, options AppraiseOptions, trait runtime.Declaration) (*appraiser, error) {
	if options.Trials < 0 {
		return nil, diag.New(diag.Pos{}, diag.Range, "an appraisal needs at least 1 trial, not %d", options.Trials)
	}
	options.Trials = cmp.Or(options.Trials, defaultTrials)
	if options.Progress == nil {
		options.Progress = func(string, int, int) {}
	}
	a := &appraiser{options: options, rules: rules}

	samples, err := sampleSheets(ctx, rules, trait)
	if err != nil {
		return nil, err
	}
	sheets, err := a.possibleSubjects(ctx, samples, trait)
	if err != nil {
		return nil, err
	}
	for i, sheet := range sheets {
		a.subjects = append(a.subjects, &subject{
			sheet:    sheet,
			buyer:    fmt.Sprintf("Appraisal Buyer No%d", i),
			twin:     fmt.Sprintf("Appraisal Twin No%d", i),
			seed:     options.Seed + uint64(i)<<32,
			controls: map[batch]runtime.Simulation{},
		})
	}

	// The trait is declared just once, since a layer that has only sheets is far quicker to add.
	a.base, err = engine.WithLayer(ctx, rules, declareCharge())
	if err != nil {
		return nil, err
	}
	err = a.makeControl(ctx)
	if err != nil {
		return nil, err
	}
	if len(options.On) == 0 {
		err = a.narrowSubjects(ctx)
		if err != nil {
			return nil, err
		}
	}
	err = a.declareCompany(ctx, samples)
	if err != nil {
		return nil, err
	}
	return a, a.learnBudget(ctx)
}

func (a *appraiser) makeControl(ctx context.Context) (err error) {
	a.control, err = a.withCopies(ctx, nil)
	for _, s := range a.subjects {
		s.controlGame = nil
	}
	return err
}

// sampleSheets returns the sheets that came with the game. Those of higher layers, such as a GM's scratch characters,
// would move the going rate, so a layer is added only while there are too few characters to try the trait on.
func sampleSheets(ctx context.Context, rules *runtime.Ruleset, trait runtime.Declaration) ([]runtime.Sheet, error) {
	const fewest = 2
	all, err := allSheets(ctx, rules)
	layerOf := map[string]int{}
	for _, sheet := range engine.Bound(rules).Sheets {
		layerOf[sheet.Name()] = sheet.Decl.Layer
	}
	for _, top := range slices.Compact(slices.Sorted(maps.Values(layerOf))) {
		sheets := slices.DeleteFunc(slices.Clone(all), func(sheet runtime.Sheet) bool { return layerOf[sheet.Name] > top })
		if len(ableToBuy(castAmong(sheets), trait)) >= fewest {
			return sheets, err
		}
	}
	return all, err
}

func ableToBuy(cast []runtime.Sheet, trait runtime.Declaration) []runtime.Sheet {
	return slices.DeleteFunc(cast, func(s runtime.Sheet) bool { return holds(s, trait) || s.Spent.IsNone() })
}

// possibleSubjects returns the sheets that the options name, or else some of the cast who lack the trait, cheapest first.
func (a *appraiser) possibleSubjects(ctx context.Context, samples []runtime.Sheet, trait runtime.Declaration) ([]runtime.Sheet, error) {
	var named []runtime.Sheet
	for _, name := range a.options.On {
		sheet, err := a.rules.NewGame(runtime.Options{}).Sheet(ctx, name)
		if err != nil {
			return nil, err
		}
		named = append(named, sheet)
	}
	if len(named) > 0 {
		return named, nil
	}
	cast := ableToBuy(castAmong(samples), trait)
	slices.SortStableFunc(cast, func(x, y runtime.Sheet) int { return cmp.Compare(spent(x), spent(y)) })
	return evenlySpaced(cast, 3*mostSubjects), nil
}

// narrowSubjects keeps a few subjects who can fight, and if it can, only those whose duels mostly have a winner
// and are not far more work than the others'.
func (a *appraiser) narrowSubjects(ctx context.Context) error {
	var firstErr error
	var able, decisive []*subject
	for _, s := range a.subjects {
		var control runtime.Simulation
		var err error
		s.work = limit.Count(ctx, func(ctx context.Context) { control, err = a.controlFights(ctx, s, pilot) })
		if err != nil {
			firstErr = cmp.Or(firstErr, err)
			continue
		}
		able = append(able, s)
		if control.Draws.Value() <= 0.5 {
			decisive = append(decisive, s)
		}
	}
	if len(decisive) > 1 {
		able = decisive
	}
	a.subjects = affordable(able)
	switch {
	case len(a.subjects) > 0:
		return ctx.Err()
	case firstErr != nil:
		return firstErr
	}
	return diag.New(diag.Pos{}, diag.Unknown, "these rules have no sample character to try it on").WithFix("declare one that lacks it")
}

// affordable returns a few subjects, and leaves out those whose duels are far more work than the others'. That would
// favour short fights, and so powers that act at once, but half of the places go to those whose duels last longest.
func affordable(subjects []*subject) []*subject {
	const quickEnough, mostTimesSlower = 20_000, 3 // the first is in steps of a pilot
	if len(subjects) <= mostSubjects {
		return subjects
	}
	byWork := slices.SortedFunc(slices.Values(subjects), func(x, y *subject) int { return cmp.Compare(x.work, y.work) })
	usual := max(byWork[mostSubjects-1].work, quickEnough)
	pool := slices.DeleteFunc(byWork, func(s *subject) bool { return s.work > mostTimesSlower*usual })
	slices.SortStableFunc(pool, func(x, y *subject) int {
		return cmp.Compare(y.controls[pilot].MeanRounds(), x.controls[pilot].MeanRounds())
	})
	longest, rest := pool[:mostSubjects/2], pool[mostSubjects/2:]
	slices.SortStableFunc(rest, func(x, y *subject) int { return cmp.Compare(spent(x.sheet), spent(y.sheet)) })
	chosen := slices.Concat(longest, evenlySpaced(rest, mostSubjects/2))
	for _, s := range chosen {
		s.isSlow = 2*s.work > 3*usual
	}
	return slices.DeleteFunc(subjects, func(s *subject) bool { return !slices.Contains(chosen, s) })
}

// evenlySpaced returns no more than most of the items, from all along the list.
func evenlySpaced[T any](items []T, most int) []T {
	if len(items) <= most {
		return items
	}
	chosen := make([]T, most)
	for i := range chosen {
		chosen[i] = items[(2*i+1)*len(items)/(2*most)]
	}
	return chosen
}

// luckless returns the subjects whose pilot duels all had the same length and the same ending.
func (a *appraiser) luckless() []string {
	alwaysWon := func(side runtime.SideRecord) bool { return side.Wins.Count == pilot.fights }
	var names []string
	for _, s := range a.subjects {
		control := s.controls[pilot]
		sameLength := slices.Contains(control.Rounds, pilot.fights)
		sameEnding := control.Draws.Count == pilot.fights || slices.ContainsFunc(control.Sides, alwaysWon)
		if sameLength && sameEnding {
			names = append(names, s.sheet.Name)
		}
	}
	return names
}
