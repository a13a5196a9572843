package workbench

import (
	"context"
	"slices"
	"strings"

	"github.com/cowl-lang/cowl/lang"
	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime"
	"github.com/cowl-lang/cowl/runtime/internal/link"
	"github.com/cowl-lang/cowl/runtime/internal/model"
	"github.com/cowl-lang/cowl/runtime/internal/phrase"
	"github.com/cowl-lang/cowl/runtime/internal/resolve"
	"github.com/cowl-lang/cowl/runtime/internal/state"
)

// A build is one way to take the trait that is being tried.
type build struct {
	entry
	title string
	// isApplied says that a foe gives it at the start of the fight. Otherwise it is on the sheet.
	isApplied bool
	holders   []runtime.Sheet
}

// How many levels, values of one option, and traits to put a facet on, are tried.
const (
	mostTryLevels = 4
	mostTryValues = 6
	mostTryHosts  = 6
)

// builds returns the ways to take a trait: each differs from the plainest in its level, an option or a facet.
func (c *catalog) builds(ctx context.Context, trait *model.Trait, asked request) ([]*build, error) {
	variants, err := c.variants(ctx, trait, asked)
	if err != nil {
		return nil, err
	}
	if trait.IsFacet {
		return c.facetBuilds(ctx, trait, variants)
	}
	isBought := c.isBought(ctx, trait)
	// The rules do not say what an entry inside an applied trait would be.
	canApply := !slices.ContainsFunc(asked.choices, func(item lang.Item) bool { _, isOption := item.(*lang.Value); return !isOption })
	isApplied := canApply && (!isBought || slices.ContainsFunc(trait.Rules, isOnAppliedOrRemoved))
	var builds []*build
	for _, v := range variants {
		if isBought || !isApplied || v.facet != nil {
			builds = append(builds, &build{entry: v.entry, title: v.String()})
		}
		if isApplied && v.facet == nil {
			builds = append(builds, &build{entry: v.entry, title: v.String() + " (given in play)", isApplied: true})
		}
	}
	return builds, nil
}

func isOnAppliedOrRemoved(rule *model.Rule) bool {
	return rule.Kind == model.On && (rule.Event == model.Applied || rule.Event == model.Removed)
}

// A variant is an entry, and the words for what is inside it.
type variant struct {
	entry
	inside []string
}

func (v variant) String() string {
	if len(v.inside) == 0 {
		return v.title()
	}
	return v.title() + " { " + strings.Join(v.inside, ", ") + " }"
}

func (v variant) and(e entry, words string) variant {
	return variant{e, append(slices.Clip(v.inside), words)}
}

// variants returns a trait at several levels, and with each value of each option and each facet that the request leaves open.
func (c *catalog) variants(ctx context.Context, trait *model.Trait, asked request) ([]variant, error) {
	levels := []value.Value{asked.level}
	if asked.level.IsNone() {
		all, _ := c.levels(ctx, trait)
		levels = withEnds(all, mostTryLevels)
	}
	plainest, err := c.completed(ctx, entry{trait: trait, choices: asked.choices})
	if err != nil {
		return nil, err
	}
	base := variant{entry: plainest}
	for _, choice := range asked.choices {
		base.inside = append(base.inside, link.Text(choice))
	}

	var variants []variant
	for _, level := range levels {
		variants = append(variants, variant{base.at(level), base.inside})
	}
	base.level = levels[len(levels)-1]
	for _, option := range optionsOf(trait) {
		if option.Hidden || valueGivenTo(option.Name, asked.choices) != nil {
			continue
		}
		for _, v := range withEnds(c.allowed(ctx, trait, option), mostTryValues) {
			if isTheDefault := option.Default != nil && option.Default.Body.Value == v; !isTheDefault {
				variants = append(variants, base.and(base.withOption(option.Name, c.expression(v)), option.Name+" = "+codeOf(v)))
			}
		}
	}
	if slices.ContainsFunc(asked.choices, func(item lang.Item) bool { _, isEntry := item.(*lang.Decl); return isEntry }) {
		return variants, nil
	}
	for _, facet := range trait.Facets {
		if e, err := c.completed(ctx, c.strongest(ctx, facet)); err == nil {
			variants = append(variants, base.and(base.withFacet(e), "facet "+e.title()))
		}
	}
	return variants, nil
}

// withEnds is evenlySpaced, but always has the first item and the last.
func withEnds[T any](items []T, most int) []T {
	if len(items) <= most {
		return items
	}
	return slices.Concat(items[:1], evenlySpaced(items[1:len(items)-1], most-2), items[len(items)-1:])
}

// completed gives an entry a value for each option that must have one: the first allowed, or else what some sheet gives it.
func (c *catalog) completed(ctx context.Context, e entry) (entry, error) {
	for _, option := range optionsOf(e.trait) {
		if option.Default != nil || valueGivenTo(option.Name, e.choices) != nil {
			continue
		}
		example := c.valueOnASheet(option)
		if allowed := c.allowed(ctx, e.trait, option); len(allowed) > 0 {
			example = c.expression(allowed[0])
		}
		if example == nil {
			return e, diag.New(option.Pos, diag.Arguments, "%s needs a value for %s, and does not list those that it allows", e.trait.Name(), option.Name).
				WithFix("give one, as on a sheet: %s { %s = … }", e.trait.Name(), option.Name)
		}
		e = e.withOption(option.Name, example)
	}
	return e, nil
}

// valueOnASheet returns what some sheet gives an option, for any trait that shares it, or nil.
func (c *catalog) valueOnASheet(option *model.Spec) lang.Expr {
	for _, sheet := range c.bound.Sheets {
		for _, e := range sheet.Entries {
			for _, given := range e.Given {
				written, isWritten := given.Value.Body.Syntax.(lang.Expr)
				if isWritten && e.Trait.Specs[given.Index].Pos == option.Pos {
					return written
				}
			}
		}
	}
	return nil
}

// facetBuilds puts each variant of a facet on traits that it fits, first those that have a move or a rule for it to change.
func (c *catalog) facetBuilds(ctx context.Context, facet *model.Trait, variants []variant) ([]*build, error) {
	var active, others []entry
	var unbuilt error
	for _, host := range c.hosts(ctx, facet) {
		e, err := c.completed(ctx, c.strongest(ctx, host))
		switch {
		case err != nil:
			unbuilt = err
		case c.isHeldByCast(host) || slices.ContainsFunc(c.actionsOf(host), isMove):
			active = append(active, e)
		default:
			others = append(others, e)
		}
	}
	hosts := append(evenlySpaced(c.legal(ctx, active), mostTryHosts), c.legal(ctx, others)...)
	if len(hosts) == 0 {
		hosts = append(active, others...)
	}
	hosts = hosts[:min(len(hosts), mostTryHosts)]
	if len(hosts) == 0 && unbuilt != nil {
		return nil, unbuilt
	}
	if len(hosts) == 0 {
		return nil, diag.New(facet.Pos, diag.Misplaced, "no trait was found that the facet %s fits", facet.Name()).
			WithFix("try a trait with it, as on a sheet: Some Power { facet %s }", facet.Name())
	}
	var builds []*build
	for i := range max(len(hosts), len(variants)) {
		host, v := hosts[i%len(hosts)], variants[i%len(variants)]
		builds = append(builds, &build{entry: host.withFacet(v.entry), title: host.title() + " { facet " + v.String() + " }"})
	}
	return builds, nil
}

// legal returns the entries that a blank sheet may have, budget aside.
func (c *catalog) legal(ctx context.Context, entries []entry) []entry {
	var legal []entry
	_ = c.inspect(ctx, c.onBlank(entries...), func(i int, r *resolve.Resolver, held *state.Held) {
		if len(r.Stats.EntryProblems(held)) == 0 {
			legal = append(legal, entries[i])
		}
	})
	return legal
}

func (c *catalog) isHeldByCast(trait *model.Trait) bool {
	return slices.ContainsFunc(c.cast, func(sheet runtime.Sheet) bool { return holdsTrait(sheet, trait) })
}

func holdsTrait(sheet runtime.Sheet, trait *model.Trait) bool {
	return holds(sheet, runtime.Declaration{Noun: trait.Noun, Name: trait.Name()})
}

// chooseHolders gives each build the candidates who may take it. If none may, all do, and it returns notes on what they break.
func (c *catalog) chooseHolders(ctx context.Context, builds []*build, candidates []runtime.Sheet) (notes []string, err error) {
	var orders []order
	for _, b := range builds {
		for _, sheet := range candidates {
			orders = append(orders, order{b.entry, sheet})
		}
	}
	objections := make([]string, len(orders))
	err = c.inspect(ctx, orders, func(i int, r *resolve.Resolver, held *state.Held) {
		if problems := r.Stats.EntryProblems(held); len(problems) > 0 {
			objections[i] = problems[0].Message
		}
	})
	if err != nil {
		return nil, err
	}
	var objected []string
	broken := map[string][]string{} // the titles of the builds, by objection
	for i, b := range builds {
		theirs := objections[i*len(candidates):][:len(candidates)]
		for j, objection := range theirs {
			if objection == "" || b.isApplied {
				b.holders = append(b.holders, candidates[j])
			}
		}
		if len(b.holders) == 0 {
			b.holders = candidates
			if broken[theirs[0]] == nil {
				objected = append(objected, theirs[0])
			}
			broken[theirs[0]] = append(broken[theirs[0]], b.title)
		}
	}
	for _, objection := range objected {
		notes = append(notes, phrase.Sentence("no sample sheet may have "+phrase.Some(broken[objection], 2)+", but it was tried anyway: "+objection))
	}
	return notes, nil
}
