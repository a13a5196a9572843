package workbench

import (
	"context"
	"slices"

	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime"
	"github.com/cowl-lang/cowl/runtime/internal/model"
	"github.com/cowl-lang/cowl/runtime/internal/resolve"
	"github.com/cowl-lang/cowl/runtime/internal/state"
)

// A Listing is a trait's line in a price list.
type Listing struct {
	Levels []value.Value `json:"levels"`
	// AnyLevel says that the trait has no highest level, so Levels are only the first few.
	AnyLevel bool `json:"any_level,omitempty"`
	// Costs has the price at each level, with no facets, to a main character who has nothing else.
	// A cost is none if it cannot be worked out or, for a facet, if it depends on what the facet is on.
	Costs []value.Value `json:"costs"`
	// Facets are the names of those that fit it: its own and, if traits of its noun have prices, the general ones that the rules allow on it.
	Facets []string `json:"facets"`
}

// PriceList returns a listing for each of some declarations of the rules, or nil for one that is not a trait.
func PriceList(ctx context.Context, rules *runtime.Ruleset, declarations []runtime.Declaration) ([]*Listing, error) {
	listings := make([]*Listing, len(declarations))
	if !slices.ContainsFunc(declarations, func(d runtime.Declaration) bool { return isTraitNoun(rules, d.Noun) }) {
		return listings, nil
	}
	c, err := newCatalog(ctx, rules)
	if err != nil {
		return nil, err
	}
	for i, d := range declarations {
		if trait, isTrait := c.find(d).(*model.Trait); isTrait {
			listings[i] = c.listing(ctx, trait)
		}
	}
	return listings, ctx.Err()
}

// PricesOn is [PriceList] for the sheet of a name, since a price may depend on what else that has. It is quicker too:
// it lists no Facets, and gives a facet only its levels.
func PricesOn(ctx context.Context, rules *runtime.Ruleset, name string, declarations []runtime.Declaration) ([]*Listing, error) {
	sheet, err := rules.NewGame(runtime.Options{}).Sheet(ctx, name)
	if err != nil {
		return nil, err
	}
	c, err := newCatalog(ctx, rules)
	if err != nil {
		return nil, err
	}
	listings := make([]*Listing, len(declarations))
	for i, d := range declarations {
		trait, isTrait := c.find(d).(*model.Trait)
		if !isTrait || ctx.Err() != nil {
			continue
		}
		listing := new(Listing)
		listing.Levels, listing.AnyLevel = c.levels(ctx, trait)
		if !trait.IsFacet {
			listing.Costs = c.costs(ctx, trait, listing.Levels, sheet)
		}
		listings[i] = listing
	}
	return listings, ctx.Err()
}

func isTraitNoun(rules *runtime.Ruleset, noun string) bool {
	return slices.Contains(model.NamesOf(engine.Bound(rules).TraitNouns), noun)
}

func (c *catalog) listing(ctx context.Context, trait *model.Trait) *Listing {
	listing := &Listing{Facets: []string{}}
	listing.Levels, listing.AnyLevel = c.levels(ctx, trait)
	listing.Facets = append(listing.Facets, model.NamesOf(trait.Facets)...)
	if trait.IsFacet {
		listing.Costs = c.facetCosts(ctx, trait, listing.Levels)
		return listing
	}
	listing.Costs = c.costs(ctx, trait, listing.Levels, c.blank)
	if slices.ContainsFunc(c.pricedTraits(ctx), func(e entry) bool { return e.trait == trait }) {
		listing.Facets = append(listing.Facets, model.NamesOf(c.generalFacets(ctx, trait))...)
	}
	return listing
}

func isFree(costs []value.Value) bool {
	return !slices.ContainsFunc(costs, func(cost value.Value) bool { return cost != value.Int(0) })
}

// costs returns what a trait costs on a sheet at each of some levels.
func (c *catalog) costs(ctx context.Context, trait *model.Trait, levels []value.Value, sheet runtime.Sheet) []value.Value {
	plainest := c.plainest(ctx, trait)
	orders := make([]order, len(levels))
	for i, level := range levels {
		orders[i] = order{plainest.at(level), sheet}
	}
	costs, _ := c.prices(ctx, orders) // one that no sheet can list has no price
	return costs
}

// facetCosts returns a facet's own price at each level, where that is the same on all that it was tried on.
func (c *catalog) facetCosts(ctx context.Context, facet *model.Trait, levels []value.Value) []value.Value {
	const mostHosts = 8
	plainest := c.plainest(ctx, facet)
	var entries []entry
	for _, host := range evenlySpaced(c.hosts(ctx, facet), mostHosts) {
		for _, e := range []entry{c.plainest(ctx, host), c.strongest(ctx, host)} {
			for _, level := range levels {
				entries = append(entries, e.withFacet(plainest.at(level)))
			}
		}
	}
	found := make([][]value.Value, len(levels))
	_ = c.inspect(ctx, c.onBlank(entries...), func(i int, r *resolve.Resolver, held *state.Held) {
		level := i % len(levels)
		if plainest.hasPrice() {
			found[level] = append(found[level], r.Stats.Price(r.Stats.PricedFacets(held)[0]))
		}
	})
	costs := make([]value.Value, len(levels))
	for i, prices := range found {
		if prices = slices.CompactFunc(prices, value.Equal); len(prices) == 1 {
			costs[i] = prices[0]
		}
	}
	return costs
}

// generalFacets returns the facets that are declared by themselves, and that the rules allow on a trait.
func (c *catalog) generalFacets(ctx context.Context, trait *model.Trait) []*model.Trait {
	host := c.strongest(ctx, trait)
	var pairs []entry
	for _, facet := range c.bound.Traits {
		isHiddenByOwn := slices.Contains(model.NamesOf(trait.Facets), facet.Name())
		if facet.IsFacet && facet.Owner == nil && isListed(facet) && !isHiddenByOwn {
			pairs = append(pairs, host.withFacet(c.plainest(ctx, facet)))
		}
	}
	var facets []*model.Trait
	for _, pair := range c.fitting(ctx, pairs) {
		facets = append(facets, pair.facet.trait)
	}
	return facets
}

func isListed(trait *model.Trait) bool { return !trait.Hidden && !trait.Dropped }

// hosts returns the traits that a facet fits. A general facet's are among pricedTraits.
func (c *catalog) hosts(ctx context.Context, facet *model.Trait) []*model.Trait {
	var hosts []*model.Trait
	if facet.Owner != nil {
		for _, trait := range c.bound.Traits {
			if isListed(trait) && !trait.IsFacet && slices.Contains(trait.Facets, facet) {
				hosts = append(hosts, trait)
			}
		}
		return hosts
	}
	plainest := c.plainest(ctx, facet)
	var pairs []entry
	for _, host := range c.pricedTraits(ctx) {
		if !slices.Contains(model.NamesOf(host.trait.Facets), facet.Name()) {
			pairs = append(pairs, host.withFacet(plainest))
		}
	}
	for _, pair := range c.fitting(ctx, pairs) {
		hosts = append(hosts, pair.trait)
	}
	return hosts
}

// pricedTraits returns each trait of the nouns that have prices, at its highest level. In a game with no prices it returns them all.
func (c *catalog) pricedTraits(ctx context.Context) []entry {
	if c.priced != nil {
		return c.priced
	}
	var all []entry
	for _, trait := range c.bound.Traits {
		if isListed(trait) && !trait.IsFacet {
			all = append(all, c.strongest(ctx, trait))
		}
	}
	prices, _ := c.prices(ctx, c.onBlank(all...))
	hasPrices := map[*model.Trait]bool{}
	for i, price := range prices {
		noun := all[i].trait.Of
		hasPrices[noun] = hasPrices[noun] || price != value.Int(0) && !price.IsNone()
	}
	for _, e := range all {
		if hasPrices[e.trait.Of] {
			c.priced = append(c.priced, e)
		}
	}
	if c.priced == nil {
		c.priced = all
	}
	return c.priced
}

// fitting returns the entries whose facet breaks no rule about what it may be on.
func (c *catalog) fitting(ctx context.Context, pairs []entry) []entry {
	var fitting []entry
	_ = c.inspect(ctx, c.onBlank(pairs...), func(i int, r *resolve.Resolver, held *state.Held) {
		facet := r.Stats.PricedFacets(held)[0]
		if obeys(r, facet, model.PropParent) && obeys(r, held, model.PropFacets) {
			fitting = append(fitting, pairs[i])
		}
	})
	return fitting
}

// obeys reports whether a copy meets those of its requires that read a property, such as its parent.
func obeys(r *resolve.Resolver, held *state.Held, about model.Property) bool {
	for _, require := range held.Trait.Requires {
		isAboutIt := false
		require.Cond.Body.Walk(func(n *model.Node) { isAboutIt = isAboutIt || n.Member() != nil && n.Member().Property == about })
		if isAboutIt && !r.Truth(r.Steady(require.Cond, held.Holder, held), require.Pos) {
			return false
		}
	}
	return true
}

// isBought reports whether a trait belongs on a sheet. The others, such as conditions, are given in play.
func (c *catalog) isBought(ctx context.Context, trait *model.Trait) bool {
	levels, _ := c.levels(ctx, trait)
	if !isFree(c.costs(ctx, trait, levels, c.blank)) {
		return true
	}
	// A free trait goes by what these rules do with the others of its noun.
	listed, applied := 0, 0
	isListedOnASheet := map[*model.Trait]bool{}
	for _, sheet := range c.bound.Sheets {
		for _, e := range sheet.Entries {
			isListedOnASheet[e.Trait] = true
		}
	}
	isApplied := c.appliedTraits()
	for _, other := range c.bound.Traits {
		if other.Of == trait.Of && isListedOnASheet[other] {
			listed++
		}
		if other.Of == trait.Of && isApplied[other] {
			applied++
		}
	}
	return isListedOnASheet[trait] || !isApplied[trait] && listed >= applied
}

// appliedTraits returns the traits that some action or rule applies by name.
func (c *catalog) appliedTraits() map[*model.Trait]bool {
	var rules []*model.Rule
	for _, trait := range c.bound.Traits {
		rules = append(rules, trait.Rules...)
	}
	isApplied := map[*model.Trait]bool{}
	for _, trait := range appliedBy(rules, c.bound.Actions) {
		isApplied[trait] = true
	}
	return isApplied
}

// appliedBy returns the traits that some rules and actions name in a call of apply.
func appliedBy(rules []*model.Rule, actions []*model.Action) (applied []*model.Trait) {
	note := func(n *model.Node) {
		if !n.Calls(model.FnApply) {
			return
		}
		for _, argument := range n.Kids {
			if trait, isTrait := value.As[*model.Trait](argument.Value); isTrait {
				applied = append(applied, trait)
			}
		}
	}
	for _, action := range actions {
		action.Body.Body.Walk(note)
	}
	for _, rule := range rules {
		rule.Body.Body.Walk(note)
	}
	return applied
}
