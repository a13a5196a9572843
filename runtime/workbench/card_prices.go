package workbench

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime/internal/model"
	"github.com/cowl-lang/cowl/runtime/internal/phrase"
	"github.com/cowl-lang/cowl/runtime/internal/resolve"
	"github.com/cowl-lang/cowl/runtime/internal/state"
	"github.com/cowl-lang/cowl/runtime/internal/trace"
)

// mostLevelRows is how many levels a card lists.
const mostLevelRows = 10

// price tells what a trait costs, and how its numbers grow with its level.
func (w *cardWriter) price(ctx context.Context, trait *model.Trait, listing *Listing) {
	var notes []string
	if len(listing.Levels) > mostLevelRows {
		notes = append(notes, "Its levels go on to "+listing.Levels[len(listing.Levels)-1].String()+".")
	}
	if listing.AnyLevel {
		notes = append(notes, "It has no highest level.")
	}
	switch {
	case slices.ContainsFunc(listing.Costs, value.Value.IsNone):
		notes = append(notes, "The price depends on how it is bought.")
	case w.priceDependsOnSheet(ctx, trait, listing):
		notes = append(notes, "The price depends on the rest of the sheet. This is for "+model.WithArticle(w.blank.Noun)+" with nothing else.")
	case priceReads(trait, func(member *model.Member) bool { return member.Property == model.PropParts }):
		notes = append(notes, "The price depends on what is put inside it. This is with nothing inside.")
	}
	switch {
	case len(listing.Levels) > 1:
		w.add(w.byLevel(ctx, trait, listing))
		w.say("", notes...)
	case listing.Costs[0].IsNone():
		w.say("Price", notes...)
	case !isFree(listing.Costs) || len(notes) > 0:
		w.say("Price", append([]string{listing.Costs[0].String()}, notes...)...)
	case w.isBought(ctx, trait):
		w.say("Price", "Free.")
	}
}

func (c *catalog) priceDependsOnSheet(ctx context.Context, trait *model.Trait, listing *Listing) bool {
	for _, sheet := range evenlySpaced(c.cast, mostSubjects) {
		if !slices.EqualFunc(c.costs(ctx, trait, listing.Levels, sheet), listing.Costs, value.Identical) {
			return true
		}
	}
	return false
}

// byLevel returns a row for each level, with the price and each of the trait's own numbers that changes.
func (c *catalog) byLevel(ctx context.Context, trait *model.Trait, listing *Listing) CardSection {
	const mostColumns = 6
	section := CardSection{Heading: "By level", Columns: []string{"level"}}
	levels := listing.Levels[:min(len(listing.Levels), mostLevelRows)]
	plainest := c.plainest(ctx, trait)
	var entries []entry
	for _, level := range levels {
		section.Rows = append(section.Rows, []string{level.String()})
		entries = append(entries, plainest.at(level))
	}
	addColumn := func(heading string, cells []value.Value) {
		section.Columns = append(section.Columns, heading)
		for i := range section.Rows {
			section.Rows[i] = append(section.Rows[i], priceText(cells[i]))
		}
	}
	if !isFree(listing.Costs) {
		addColumn("price", listing.Costs)
	}

	columns := make([][]value.Value, len(trait.Specs))
	for index := range columns {
		columns[index] = make([]value.Value, len(levels))
	}
	_ = c.inspect(ctx, c.onBlank(entries...), func(row int, r *resolve.Resolver, held *state.Held) {
		for index := model.CommonSpecs; index < len(columns); index++ {
			_ = r.Try(func() { columns[index][row] = r.Stats.FullValue(held, index) }) // one that needs a fight stays none
		}
	})
	for index, cells := range columns {
		spec := trait.Specs[index]
		isPlain := !slices.ContainsFunc(cells, func(v value.Value) bool { return v.Kind() != value.KindNumber && v.Kind() != value.KindText })
		changes := len(slices.CompactFunc(slices.Clone(cells), value.Equal)) > 1
		isTheLevel := slices.EqualFunc(cells, levels, value.Equal) && !isOwn(trait, spec)
		if isPlain && changes && !isTheLevel && !spec.Hidden && len(section.Columns) < mostColumns {
			addColumn(phrase.Words(spec.Name), cells)
		}
	}
	if len(section.Columns) == 1 {
		words := phrase.Choices(levels)
		if listing.AnyLevel {
			words = "It starts at level 1."
		}
		return CardSection{Heading: "Levels", Rows: [][]string{{words}}}
	}
	return section
}

func priceText(price value.Value) string {
	if price.IsNone() {
		return "varies"
	}
	return price.String()
}

func (w *cardWriter) facetPrice(ctx context.Context, facet *model.Trait, listing *Listing) {
	hosts := w.hosts(ctx, facet)
	var lines []string
	switch {
	case slices.ContainsFunc(listing.Costs, value.Value.IsNone):
		lines = append(lines, "It depends on what the facet is on.")
	case len(listing.Levels) > 1:
		var prices []string
		for i, cost := range listing.Costs[:min(len(listing.Costs), mostLevelRows)] {
			prices = append(prices, trace.Signed(cost)+" at level "+listing.Levels[i].String())
		}
		if listing.AnyLevel || len(listing.Costs) > mostLevelRows {
			prices = append(prices, "and so on")
		}
		lines = append(lines, strings.Join(prices, ", "))
	case isFree(listing.Costs):
		lines = append(lines, "Free.")
	default:
		lines = append(lines, trace.Signed(listing.Costs[0]))
	}
	if !isFree(listing.Costs) {
		lines = append(lines, w.facetExample(ctx, facet, hosts))
	}
	w.say("Price", lines...)
	w.say("It fits", phrase.Some(model.NamesOf(hosts), 2*mostNames))
}

// facetExample shows what a facet does to the price of a trait that it fits.
func (c *catalog) facetExample(ctx context.Context, facet *model.Trait, hosts []*model.Trait) string {
	for _, host := range hosts[:min(len(hosts), 2*mostNames)] {
		bare := c.strongest(ctx, host)
		prices, _ := c.prices(ctx, c.onBlank(bare, bare.withFacet(c.plainest(ctx, facet))))
		if !slices.ContainsFunc(prices, value.Value.IsNone) && !value.Equal(prices[0], prices[1]) {
			return fmt.Sprintf("For example, %s costs %s without it, and %s with it.", bare.title(), prices[0], prices[1])
		}
	}
	return ""
}

// optionPrices tells how the price goes with an option, if it does.
func (c *catalog) optionPrices(ctx context.Context, trait *model.Trait, option *model.Spec, allowed []value.Value) string {
	if trait.Of == nil || len(allowed) > mostLevelRows {
		return ""
	}
	place := func(e entry) entry { return e }
	priced := c.plainest(ctx, trait)
	if trait.IsFacet {
		hosts := c.hosts(ctx, trait)
		if len(hosts) == 0 {
			return ""
		}
		priced = c.strongest(ctx, hosts[0])
		place = priced.withFacet
	}
	var entries []entry
	for _, v := range allowed {
		entries = append(entries, place(c.plainest(ctx, trait).withOption(option.Name, c.expression(v))))
	}
	prices, _ := c.prices(ctx, c.onBlank(entries...))
	if len(slices.CompactFunc(slices.Clone(prices), value.Equal)) < 2 {
		return ""
	}
	parts := make([]string, len(prices))
	for i, price := range prices {
		parts[i] = priceText(price) + " with " + allowed[i].Quoted()
	}
	return priced.title() + " costs " + phrase.Join(parts, "and") + "."
}

// addedPrice returns the least and the most that a facet adds to a trait's price, from the lowest levels to the highest.
func (c *catalog) addedPrice(ctx context.Context, trait, facet *model.Trait) string {
	if trait.IsFacet {
		return ""
	}
	low, high := c.plainest(ctx, trait), c.strongest(ctx, trait)
	_, anyLevel := c.levels(ctx, facet)
	first, last := c.plainest(ctx, facet), c.strongest(ctx, facet)
	if anyLevel {
		last = first
	}
	pairs := []entry{low, low.withFacet(first), high, high.withFacet(first), high, high.withFacet(last)}
	prices, _ := c.prices(ctx, c.onBlank(pairs...))
	var added []value.Value
	for pair := range slices.Chunk(prices, 2) {
		difference, err := value.Sub(pair[1], pair[0])
		if err != nil || slices.ContainsFunc(pair, value.Value.IsNone) {
			return "varies"
		}
		added = append(added, difference)
	}
	least, most := slices.MinFunc(added, value.Order), slices.MaxFunc(added, value.Order)
	words := trace.Signed(least)
	switch {
	case isFree(added):
		return "free"
	case !value.Equal(least, most):
		words += " to " + trace.Signed(most)
	}
	if anyLevel {
		words += " at level 1"
	}
	return words
}
