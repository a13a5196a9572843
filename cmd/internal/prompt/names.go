package prompt

import (
	"context"
	"slices"
	"strings"

	"github.com/cowl-lang/cowl/runtime"
)

// Names returns the names that a command's argument may be, among those that start with what is typed.
// Each is one word, so that a shell needs no quotes for it. There are none if the rules do not load.
func (s *Session) Names(ctx context.Context, c Command, typed string) []string {
	game, err := s.Game(ctx)
	if err != nil {
		return nil
	}
	rules := game.Rules()
	switch {
	case strings.Contains(c.Args, "NOUN"):
		return matching(rules.Nouns(), typed)
	case strings.Contains(c.Args, "POWER") || strings.Contains(c.Args, "TRAIT"):
		return wordsOf(rules, nounsOf(rules, "trait"), typed)
	case strings.Contains(c.Args, "SCENE"):
		return wordsOf(rules, append(nounsOf(rules, "unit"), "scene"), typed)
	case c.Name == sheet.Name:
		return wordsOf(rules, nounsOf(rules, "unit"), typed)
	}
	return wordsOf(rules, rules.Nouns(), typed)
}

// Settings is [Session.Names] for the value of --set.
func (s *Session) Settings(ctx context.Context, typed string) []string {
	game, err := s.Game(ctx)
	if err != nil {
		return nil
	}
	names := wordsOf(game.Rules(), []string{"setting"}, typed)
	for i := range names {
		names[i] += "="
	}
	return names
}

// nounsOf returns the nouns that are declared with "unit" or "trait".
func nounsOf(rules *runtime.Ruleset, keyword string) (nouns []string) {
	declarations, _ := rules.List(keyword) // the language's own noun
	for _, d := range declarations {
		nouns = append(nouns, d.Name)
	}
	return nouns
}

func wordsOf(rules *runtime.Ruleset, nouns []string, typed string) []string {
	var words []string
	for _, d := range rules.Declarations() {
		if slices.Contains(nouns, d.Noun) {
			words = append(words, strings.Trim(d.Word, `"`))
		}
	}
	return matching(words, typed)
}
