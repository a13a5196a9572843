package workbench

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime/internal/model"
	"github.com/cowl-lang/cowl/runtime/internal/phrase"
	"github.com/cowl-lang/cowl/runtime/internal/resolve"
	"github.com/cowl-lang/cowl/runtime/internal/state"
)

var kindsOfValue = map[model.SpecKind]string{
	model.Option: "A stat: a value that a sheet may set and traits may modify.",
	model.Track:  "A track: a number that starts full, and goes down and up in play.",
	model.State:  "A state: a value that changes in play.",
}

// stat has a section for each way in which the nouns declare a stat.
func (w *cardWriter) stat(ctx context.Context, stat *model.Stat) {
	var accounts [][]string
	var nouns [][]string
	for _, noun := range w.bound.Nouns {
		spec := noun.Specs[stat.ID]
		if spec == nil || w.isOnlyExtended(noun) {
			continue
		}
		account := slices.DeleteFunc(w.specSentences(ctx, noun, spec), func(sentence string) bool { return sentence == stat.About })
		same := slices.IndexFunc(accounts, func(other []string) bool { return slices.Equal(other, account) })
		if same < 0 {
			same = len(accounts)
			accounts = append(accounts, account)
			nouns = append(nouns, nil)
		}
		nouns[same] = append(nouns[same], noun.Name())
	}
	for i, account := range accounts {
		w.say("For "+model.WithArticle(phrase.Join(nouns[i], "or")), account...)
	}
	w.say("Modified by", phrase.Some(w.traitsWith(func(rule *model.Rule) bool { return rule.Stat == stat }), 2*mostNames))

	examples := CardSection{Heading: "To change it, write in a trait"}
	spec := w.firstSpec(stat)
	switch {
	case spec.Kind == model.Track:
		examples.Rows = [][]string{{"modify self.full." + w.word + " += 1"}}
	case spec.Kind != model.Option || spec.Default == nil:
	case spec.Default.Body.Known.Sort == model.NumberSort:
		examples.Rows = [][]string{{"modify self." + w.word + " += 1"}}
	case spec.Default.Body.Known.Sort == model.BoolSort:
		examples.Rows = [][]string{{"modify self." + w.word + " = true"}}
	}
	w.add(examples)
}

func (c *catalog) firstSpec(stat *model.Stat) *model.Spec {
	noun := slices.IndexFunc(c.bound.Nouns, func(noun *model.Noun) bool { return noun.Specs[stat.ID] != nil })
	return c.bound.Nouns[noun].Specs[stat.ID]
}

// isOnlyExtended reports whether a noun is just what others have in common, with no sheet of its own.
func (c *catalog) isOnlyExtended(noun *model.Noun) bool {
	return slices.ContainsFunc(c.bound.Nouns, func(other *model.Noun) bool { return other.Parent == noun }) &&
		!slices.ContainsFunc(c.bound.Sheets, func(sheet *model.Sheet) bool { return sheet.Of == noun })
}

func (c *catalog) specSentences(ctx context.Context, noun *model.Noun, spec *model.Spec) []string {
	speaker := phrase.Speaker{Self: "the unit"}
	sentences := []string{aboutOf(spec), kindsOfValue[spec.Kind]}
	if spec.Default != nil {
		opening := map[model.SpecKind]string{
			model.Option: "unless the sheet sets it, it is ",
			model.Track:  "when full, it is ",
			model.State:  "it starts as ",
		}[spec.Kind]
		sentences = append(sentences, sentenceOn(opening, cmp.Or(speaker.Value(spec.Default.Body), workedOutFrom(spec.Default.Body, nil))))
	}
	sentences = append(sentences, bounds(speaker, spec)...)
	if spec.Reset != nil {
		sentences = append(sentences, sentenceOn("it is put back ", phrase.Event(spec.Reset.ID, "the unit")))
	}
	return append(sentences, c.statPrices(ctx, noun, spec)...)
}

func bounds(speaker phrase.Speaker, spec *model.Spec) (sentences []string) {
	if spec.Min != nil {
		sentences = append(sentences, sentenceOn("it is never under ", speaker.Value(spec.Min.Body)))
	}
	if spec.Max != nil {
		sentences = append(sentences, sentenceOn("it is never over ", speaker.Value(spec.Max.Body)))
	}
	if spec.NoMin && spec.Kind == model.Track {
		sentences = append(sentences, "It may go under 0.")
	}
	if spec.NoMax && spec.Kind == model.Track {
		sentences = append(sentences, "It may go over its full value.")
	}
	return sentences
}

// statPrices tells what a sheet may set a stat to, and what that costs, going by one unit of the noun.
func (c *catalog) statPrices(ctx context.Context, noun *model.Noun, spec *model.Spec) []string {
	sample := slices.IndexFunc(c.bound.Sheets, func(sheet *model.Sheet) bool { return sheet.Of == noun })
	if sample < 0 {
		return nil
	}
	sheet := c.bound.Sheets[sample].Name()
	if noun.Name() == c.blank.Noun {
		sheet = blankName
	}
	var allowed []value.Value
	var prices []string
	_ = engine.Look(ctx, c.game, func(r *resolve.Resolver) {
		u := unitNamed(r, sheet)
		allowed, _ = r.Steady(spec.Allowed, u, nil).AsList()
		prices = pricesOf(r, u, spec, allowed)
	})
	opening := "a sheet may set it to "
	if spec.Allowed != nil && readsSelf(spec.Allowed.Body) {
		opening = "what a sheet may set it to depends on the rest of the sheet, and is usually "
	}
	if len(allowed) > 2 && !strings.Contains(phrase.Choices(allowed), " or ") {
		opening = strings.TrimSuffix(opening, " ") + " anything from "
	}
	return []string{sentenceOn(opening, phrase.Choices(allowed)), phrase.Sentence(phrase.Join(prices, "and"))}
}

func pricesOf(r *resolve.Resolver, u *state.Unit, spec *model.Spec, allowed []value.Value) (prices []string) {
	if spec.Cost == nil {
		return nil
	}
	if readsSelf(spec.Cost.Body) {
		return []string{"its price depends on the rest of the sheet"}
	}
	if len(allowed) == 0 {
		allowed = []value.Value{value.Int(1), value.Int(2), value.Int(3)}
	}
	isItsValue := true
	for _, v := range allowed[:min(len(allowed), mostLevelRows+1)] {
		price := r.Steady(spec.Cost, u, nil, v)
		isItsValue = isItsValue && value.Equal(price, v)
		prices = append(prices, v.Quoted()+" costs "+price.String())
	}
	prices[0] = "a value of " + prices[0]
	switch {
	case isItsValue:
		return []string{"its price is the same as its value"}
	case len(prices) < len(allowed) || spec.Allowed == nil:
		return append(prices, "so on")
	}
	return prices
}

func readsSelf(formula *model.Node) (reads bool) {
	formula.Walk(func(n *model.Node) { reads = reads || n.Op == model.Self })
	return reads
}
