package workbench

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime/internal/model"
	"github.com/cowl-lang/cowl/runtime/internal/phrase"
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
		sentences = append(sentences, paragraph(phrase.Sentence("comes with "+titleOfEntry(speaker, grant)), grant.Trait.About))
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
