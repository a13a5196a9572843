package prompt

import (
	"context"
	"errors"
	"slices"
	"strings"
	"unicode"

	"github.com/cowl-lang/cowl/lang"
	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/limit"
	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime"
)

// onCode is OnGame for work whose phrase is code. Loading the default rules would be most of the time that it takes,
// so the code is first run without them. If it names anything of theirs, or misspells it, that fails, and it is run again.
func onCode(work func(ctx context.Context, s *Session, game *runtime.Game, code string) error) Run {
	run := OnGame(work)
	return func(ctx context.Context, s *Session, args []string) error {
		asksForRules := s.InREPL || s.core != nil || len(s.Rules.Layers)+len(s.Rules.Settings) > 0
		if asksForRules || !mayStandAlone(args[0]) {
			return run(ctx, s, args)
		}

		messages := s.Err
		held, release := messages.Held()
		s.Err = held
		s.Rules.none = true
		err := run(ctx, s, args)
		s.Err = messages
		s.Rules.none = false
		if !rulesMayMend(err) {
			release()
			return err
		}
		s.core = nil
		return run(ctx, s, args)
	}
}

// errNeedsRules has work that was run without the default rules run again with them.
var errNeedsRules = errors.New("this needs some rules")

// wordsForTheWholeGame reach a ruleset's units, moves, handlers or facets without naming any of them.
var wordsForTheWholeGame = []string{"game", "units", "traits", "moves", "fight", "begin", "fire", "facet"}

// mayStandAlone reports whether code that runs without the default rules is sure to give the same with them.
func mayStandAlone(code string) bool {
	items, faults := lang.Parse(&diag.Source{Text: code}, limit.Limits{}.OrDefaults())
	if len(items) == 0 || len(faults) > 0 || slices.ContainsFunc(items, readsFiles) {
		return false
	}
	// Lua and the cells of tables have no tree here, so every word of the text counts.
	words := strings.FieldsFunc(code, func(r rune) bool { return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	own := declaredNames(items)
	return !slices.ContainsFunc(words, func(word string) bool {
		// A name of the code's own that is spelled inexactly would give way to an exact one in the rules.
		spelling, isOwn := own[value.Fold(word)]
		return isOwn && word != spelling || slices.Contains(wordsForTheWholeGame, value.Fold(word))
	})
}

// declaredNames returns the names that some items declare, each as one word, by their folded forms.
func declaredNames(items []lang.Item) map[string]string {
	names := map[string]string{}
	note := func(name *lang.Name) { names[value.Fold(name.Text)] = strings.ReplaceAll(name.Text, " ", "") }
	for _, item := range items {
		lang.Inspect(item, func(node lang.Node) bool {
			switch node := node.(type) {
			case *lang.Decl:
				note(node.Name)
			case *lang.Value:
				if node.Keyword != "" {
					note(node.Name)
				}
			}
			return true
		})
	}
	return names
}

func readsFiles(item lang.Item) bool {
	switch item := item.(type) {
	case *lang.Use:
		return true
	case *lang.Decl:
		return item.From != nil
	}
	return false
}

// rulesMayMend reports whether an error might not have come up, or might read otherwise, under some rules.
func rulesMayMend(err error) bool {
	if _, isWrongCall := errors.AsType[UsageError](err); err == nil || isWrongCall || Interrupted(err) {
		return false
	}
	code := diag.All(err)[0].Code
	return code != diag.Limit && code != diag.File
}

// AsksOddsOfPlainDice reports whether an input is :odds of just dice and numbers, which no rules can change.
func AsksOddsOfPlainDice(input string) bool {
	phrase, isOdds := strings.CutPrefix(input, ":odds ")
	return isOdds && !slices.ContainsFunc(codesIn(phrase, nil), func(code string) bool { return !isPlainDice(code) })
}

func isPlainDice(code string) bool {
	items, faults := lang.Parse(&diag.Source{Text: code}, limit.Limits{}.OrDefaults())
	if len(items) != 1 || len(faults) > 0 {
		return false
	}
	isPlain := true
	lang.Inspect(items[0], func(node lang.Node) bool {
		switch node.(type) {
		case nil, *lang.Eval, *lang.Dice, *lang.Literal, *lang.Unary, *lang.Binary:
		default:
			isPlain = false
		}
		return isPlain
	})
	return isPlain
}
