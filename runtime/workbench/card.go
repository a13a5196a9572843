package workbench

import (
	"context"
	"regexp"
	"slices"
	"strings"

	"github.com/cowl-lang/cowl/lang"
	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime"
	"github.com/cowl-lang/cowl/runtime/internal/model"
	"github.com/cowl-lang/cowl/runtime/internal/phrase"
)

// A CardSection is one part of a plain account of something that the rules declare. Its wording may change.
type CardSection struct {
	Heading string   // "" for a few opening sentences
	Columns []string // the headings of its columns, if they have any
	// Rows are the rows of a table or, with one cell each, sentences.
	Rows [][]string
}

// Card explains a declaration of the rules to someone who has never programmed. It leaves out the name and the about.
// There are no sections for what is best shown as it is written: a function, a built-in or the ruleset's own heading.
func Card(ctx context.Context, rules *runtime.Ruleset, d runtime.Declaration) ([]CardSection, error) {
	if d.Noun == "built-in" || d.Noun == "function" {
		return nil, nil
	}
	c, err := newCatalog(ctx, rules)
	if err != nil {
		return nil, err
	}
	w := &cardWriter{catalog: c, word: d.Word}
	switch thing := c.find(d).(type) {
	case *model.Trait:
		w.trait(ctx, thing)
	case *model.Action:
		w.action(thing)
	case *model.Stat:
		w.stat(ctx, thing)
	case *model.Table:
		w.table(thing)
	case *model.Global:
		w.global(ctx, thing)
	case *model.Noun:
		w.noun(thing)
	case *model.Sheet:
		w.sheet(ctx, thing)
	case *model.Scene:
		w.scene(thing)
	case *model.Deck:
		w.deck(thing)
	case *model.Event:
		w.event(thing)
	}
	return w.sections, ctx.Err()
}

// A cardWriter gathers the sections of one card.
type cardWriter struct {
	*catalog
	word     string // the name as code spells it
	sections []CardSection
}

// mostNames is how many names a card lists where they are only examples.
const mostNames = 4

// worthStep only steers the tactics, so cards pass over it.
const worthStep = "worth"

// theHolder is what a card calls whoever has a trait.
const theHolder = "the holder"

// add appends a section, unless it is empty.
func (w *cardWriter) add(section CardSection) {
	if len(section.Rows) > 0 {
		w.sections = append(w.sections, section)
	}
}

// say appends a section of sentences, less any that is empty or repeats another.
func (w *cardWriter) say(heading string, sentences ...string) {
	section := CardSection{Heading: heading}
	for i, sentence := range sentences {
		if sentence != "" && !slices.Contains(sentences[:i], sentence) {
			section.Rows = append(section.Rows, []string{sentence})
		}
	}
	w.add(section)
}

// paragraph joins the sentences that are not empty.
func paragraph(sentences ...string) string {
	return strings.Join(slices.DeleteFunc(sentences, func(sentence string) bool { return sentence == "" }), " ")
}

// sentenceOn returns a sentence with some words in it, or "" if there are none.
func sentenceOn(before, words string) string { return phrase.Sentence(sentencePart(before, words)) }

func sentencePart(before, words string) string {
	if words == "" {
		return ""
	}
	return before + words
}

// attributesFirst matches a value's attributes, or their opening brace, at the start of some text.
var attributesFirst = regexp.MustCompile(`^\{([^"#{}]|"[^"]*")*\}?\s*`)

// remarkOn returns the comment that follows some code on its line, as a sentence. Authors explain a value there.
func remarkOn(code lang.Node) string {
	pos := code.Pos()
	if !pos.Known() {
		return ""
	}
	rest, _, _ := strings.Cut(pos.Source.Text[pos.Offset+len(code.Source()):], "\n")
	comment, isComment := strings.CutPrefix(attributesFirst.ReplaceAllString(strings.TrimSpace(rest), ""), "#")
	if !isComment {
		return ""
	}
	return phrase.Sentence(strings.TrimSpace(comment))
}

// aboutOf returns what a value's author says of it.
func aboutOf(spec *model.Spec) string {
	if spec.About != "" || !spec.IsDeclared() {
		return spec.About
	}
	return remarkOn(spec.Syntax)
}

// workedOutFrom names the stats and steps in a formula that is too long to word. action is nil outside one.
func workedOutFrom(formula *model.Node, action *model.Action) string {
	var names []string
	formula.Walk(func(n *model.Node) {
		name := ""
		if stat, isStat := value.As[*model.Stat](n.Value); isStat {
			name = stat.Name()
		} else if member := n.Member(); member != nil && member.Stat != nil {
			name = member.Stat.Name()
		} else if n.Op == model.StepValue && n.Slot > model.TargetSlot && action != nil {
			name = action.Steps[n.Slot].Name
		}
		if name != "" && !slices.Contains(names, name) {
			names = append(names, name)
		}
	})
	if len(names) == 0 {
		return "worked out by the rules"
	}
	return "worked out from " + phrase.Some(names, mostNames)
}

// traitsWith returns the names of the traits that have a rule that keep accepts, not counting those that inherit it.
func (c *catalog) traitsWith(keep func(*model.Rule) bool) []string {
	var names []string
	for _, trait := range c.bound.Traits {
		isOwn := func(rule *model.Rule) bool { return keep(rule) && !hasRule(trait.Of, rule) }
		if isListed(trait) && slices.ContainsFunc(trait.Rules, isOwn) && !slices.Contains(names, trait.Name()) {
			names = append(names, trait.Name())
		}
	}
	return names
}

func hasRule(trait *model.Trait, rule *model.Rule) bool {
	return trait != nil && slices.ContainsFunc(trait.Rules, func(other *model.Rule) bool { return other.Pos == rule.Pos })
}

// ownRules returns a trait's rules, less those that all of its noun have.
func ownRules(trait *model.Trait) []*model.Rule {
	return slices.DeleteFunc(slices.Clone(trait.Rules), func(rule *model.Rule) bool { return hasRule(trait.Of, rule) })
}

// actionsOf returns the actions that a trait lets its holder take, less those that all of its noun do.
func (c *catalog) actionsOf(trait *model.Trait) []*model.Action {
	var actions []*model.Action
	for _, action := range c.bound.Actions {
		holder := action.Holder
		isOfItsNoun := holder != nil && holder.Of == nil && holder != trait
		if holder != nil && !action.Hidden && !isOfItsNoun && trait.Is(holder) && (!trait.IsFacet || isInLine(trait, holder)) {
			actions = append(actions, action)
		}
	}
	return actions
}

// isInLine reports whether a trait is another or extends it. Facets that only share a name do not count.
func isInLine(trait, ancestor *model.Trait) bool {
	return trait != nil && (trait == ancestor || isInLine(trait.Parent, ancestor))
}
