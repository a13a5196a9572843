package workbench

import (
	"cmp"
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

func (w *cardWriter) trait(ctx context.Context, trait *model.Trait) {
	if trait.Of == nil {
		w.traitNoun(ctx, trait)
		return
	}
	listing := w.listing(ctx, trait)
	// An author's own words say it best, so the rules are then told last.
	gifts, rules := w.gifts(trait), workings(trait)
	if trait.About == "" {
		gifts, rules = append(gifts, rules...), nil
	}
	w.say("What it does", gifts...)
	if trait.IsFacet {
		w.facetPrice(ctx, trait, listing)
	} else {
		w.price(ctx, trait, listing)
	}
	w.options(ctx, trait)
	w.facets(ctx, trait, listing)
	w.say("How the rules carry it out", rules...)
	w.details(trait)
	w.usage(ctx, trait, listing)
}

func (w *cardWriter) traitNoun(ctx context.Context, noun *model.Trait) {
	var names []string
	for _, trait := range w.bound.Traits {
		if isListed(trait) && trait.Is(noun) {
			names = append(names, trait.Name())
		}
	}
	w.say("", "A kind of trait: something that a unit may have.", sentenceOn("these rules have ", phrase.Some(names, 2*mostNames)))
	w.say("What each one does", w.doings(noun)...)
	w.options(ctx, noun)
	w.say("To make your own", noun.Name()+` Your Name { about = "What it does." }`)
}

// doings returns a sentence for each thing that a trait does.
func (c *catalog) doings(trait *model.Trait) []string {
	return append(c.gifts(trait), workings(trait)...)
}

// gifts returns a sentence for each trait and action that comes with a trait.
func (c *catalog) gifts(trait *model.Trait) []string {
	speaker := phrase.Speaker{Trait: trait, Self: theHolder}
	var sentences []string
	for _, grant := range trait.Entries {
		sentences = append(sentences, phrase.Sentence("comes with "+titleOfEntry(speaker, grant)))
	}
	for _, action := range c.actionsOf(trait) {
		kind := "action"
		if isMove(action) {
			kind = "move"
		}
		sentences = append(sentences, paragraph("Gives the "+kind+" "+action.Name()+".", summaryOf(action)))
	}
	return sentences
}

// workings returns a sentence for each of a trait's rules.
func workings(trait *model.Trait) []string {
	speaker := phrase.Speaker{Trait: trait, Self: theHolder}
	var sentences []string
	if parent := trait.Parent; parent != nil {
		sentences = append(sentences, phrase.Sentence("counts as "+parent.Name()))
	}
	for _, rule := range ownRules(trait) {
		if rule.Kind != model.ModifyStep || rule.Action.Steps[rule.Slot].Name != worthStep {
			sentences = append(sentences, speaker.Rule(rule))
		}
	}
	return append(sentences, facts(speaker, trait)...)
}

func titleOfEntry(speaker phrase.Speaker, e *model.Entry) string {
	for _, given := range e.Given {
		if given.Index != model.LevelSpec {
			continue
		}
		if level := given.Value.Body; level.Op == model.Const {
			return e.Trait.Name() + " " + level.Value.String()
		}
		return e.Trait.Name() + ", at " + cmp.Or(speaker.Value(given.Value.Body), "a level that varies")
	}
	return e.Trait.Name()
}

// isOwn reports whether a trait gives one of its values itself, and does not just have what all of its noun do.
func isOwn(trait *model.Trait, spec *model.Spec) bool {
	return spec.IsDeclared() && (trait.Of == nil || !slices.ContainsFunc(trait.Of.Specs, func(other *model.Spec) bool { return other.Pos == spec.Pos }))
}

// facts returns sentences on how a trait starts, and on its tracks.
func facts(speaker phrase.Speaker, trait *model.Trait) []string {
	var sentences []string
	if active := trait.Specs[model.ActiveSpec]; isOwn(trait, active) && active.Default != nil && active.Default.Body.Value == value.Bool(false) {
		sentences = append(sentences, "It starts switched off.")
	}
	for _, spec := range trait.Specs[model.CommonSpecs:] {
		if spec.Kind != model.Track || !isOwn(trait, spec) || spec.Hidden || spec.Default == nil {
			continue
		}
		track := "keeps track of its " + phrase.Words(spec.Name) + sentencePart(", starting at ", speaker.Value(spec.Default.Body))
		if spec.Reset != nil {
			track += ", and refilled " + phrase.Event(spec.Reset.ID, theHolder)
		}
		sentences = append(sentences, paragraph(phrase.Sentence(track), aboutOf(spec)))
	}
	return sentences
}

// details lists the fixed values that a trait gives, which the game's own rules may be all that read.
func (w *cardWriter) details(trait *model.Trait) {
	section := CardSection{Heading: "Details"}
	for _, spec := range trait.Specs[model.CommonSpecs:] {
		if !isOwn(trait, spec) || spec.Kind != model.Formula || spec.Default == nil || !isFixed(spec.Default.Body) {
			continue
		}
		about := aboutOf(spec)
		if index := slices.IndexFunc(trait.Of.Specs, func(other *model.Spec) bool { return other.Name == spec.Name }); index >= 0 {
			about = cmp.Or(about, aboutOf(trait.Of.Specs[index]))
		} else if spec.Default.Body.Value.Kind() == value.KindBool || trait.IsFacet && about == "" {
			continue // a switch for its facets, or a term of its price
		}
		section.Rows = append(section.Rows, []string{phrase.Words(spec.Name), yesOrNo(phrase.Speaker{}.Value(spec.Default.Body)), about})
	}
	w.add(section)
}

func yesOrNo(words string) string {
	return cmp.Or(map[string]string{"true": "yes", "false": "no"}[words], words)
}

func isFixed(n *model.Node) bool {
	return n.Op == model.Const || n.Op == model.List && len(n.Kids) > 0 && !slices.ContainsFunc(n.Kids, func(kid *model.Node) bool { return !isFixed(kid) })
}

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

// title returns the trait's name, with its level unless that is 1.
func (e entry) title() string {
	if e.level == value.Int(1) {
		return e.trait.Name()
	}
	return e.trait.Name() + " " + e.level.Quoted()
}

func (w *cardWriter) options(ctx context.Context, trait *model.Trait) {
	speaker := phrase.Speaker{Trait: trait, Self: theHolder}
	section := CardSection{Heading: "Options"}
	for _, option := range optionsOf(trait) {
		if option.Hidden {
			continue
		}
		allowed := w.allowed(ctx, trait, option)
		usual := "It must be given."
		if option.Default != nil {
			usual = defaultOf(speaker, option.Default.Body)
		}
		choices := sentenceOn("may be ", phrase.Choices(allowed))
		section.Rows = append(section.Rows, []string{option.Name, paragraph(aboutOf(option), choices, usual, w.optionPrices(ctx, trait, option, allowed))})
	}
	w.add(section)
}

// defaultOf tells what an option or a parameter is if it is left out.
func defaultOf(speaker phrase.Speaker, formula *model.Node) string {
	words := speaker.Value(formula)
	if words == "" || words == "none" || words == `""` {
		return "It may be left out."
	}
	return "If left out, it is " + words + "."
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

func (w *cardWriter) facets(ctx context.Context, trait *model.Trait, listing *Listing) {
	section := CardSection{Heading: "Its own facets"}
	for _, facet := range trait.Facets {
		about := facet.About
		if doings := w.doings(facet); about == "" {
			about = paragraph(doings[:min(len(doings), 2)]...)
		}
		section.Rows = append(section.Rows, []string{facet.Name(), w.addedPrice(ctx, trait, facet), about})
	}
	w.add(section)
	w.say("General facets that fit", strings.Join(listing.Facets[len(trait.Facets):], ", "))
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

// usage shows how to give someone a trait.
func (w *cardWriter) usage(ctx context.Context, trait *model.Trait, listing *Listing) {
	var options []string
	for _, option := range optionsOf(trait) {
		if option.Default != nil {
			continue
		}
		example := "…"
		if allowed := w.allowed(ctx, trait, option); len(allowed) > 0 {
			example = codeOf(allowed[0])
		}
		options = append(options, option.Name+" = "+example)
	}
	if !trait.IsFacet && !w.isBought(ctx, trait) {
		w.say("To give it in play", "apply("+strings.Join(append([]string{"someone", w.word}, options...), ", ")+")")
		return
	}
	line := trait.Noun + " " + trait.Name()
	if len(listing.Levels) > 1 {
		line += " " + listing.Levels[0].Quoted()
	}
	if len(options) > 0 {
		line += " { " + strings.Join(options, ", ") + " }"
	}
	if trait.IsFacet {
		if hosts := w.hosts(ctx, trait); len(hosts) > 0 {
			line = hosts[0].Noun + " " + hosts[0].Name() + " { " + line + " }"
		}
	}
	w.say("On a sheet", line)
}

func codeOf(v value.Value) string {
	if v.Kind() == value.KindThing {
		return model.Word(v.String())
	}
	return v.Quoted()
}
