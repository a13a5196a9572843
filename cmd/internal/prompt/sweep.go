package prompt

import (
	"context"
	"slices"
	"strings"
	"unicode"

	"github.com/spf13/pflag"

	"github.com/cowl-lang/cowl/cmd/internal/study"
	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime"
	"github.com/cowl-lang/cowl/runtime/workbench"
)

// mostSteps keeps a slip such as n=1..100000 from running for days.
const mostSteps = 1000

func sweepFlag(flags *pflag.FlagSet, to *[]string) {
	flags.StringArrayVar(to, "for", nil, "repeat with a variable or setting at each value, as `name=1..10` or name=2,4,8")
}

// parseSweep reads --for. The subject is the code or scene that a variable must appear in.
func (s *Session) parseSweep(ctx context.Context, given []string, subject string) (study.Sweep, error) {
	if len(given) == 0 {
		return study.Sweep{}, nil
	}
	name, list, _ := strings.Cut(given[0], "=")
	name = strings.TrimSpace(name)
	if name == "" || strings.TrimSpace(list) == "" || len(given) > 1 {
		return study.Sweep{}, Usagef("--for takes one name and its values, like n=1..10 or n=2,4,8")
	}
	name, err := s.sweptName(name, subject)
	if err != nil {
		return study.Sweep{}, err
	}
	values, err := workbench.SweepValues(ctx, s.core.Game().Rules(), list)
	if err != nil {
		return study.Sweep{}, err
	}
	if len(values) == 0 || len(values) > mostSteps {
		return study.Sweep{}, Usagef("--for takes from 1 to %d values, but %s gives %d", mostSteps, list, len(values))
	}
	return study.Sweep{Name: name, Values: values}, nil
}

// sweptName checks that a sweep over a name would change something, and returns the rules' spelling if it is a setting.
func (s *Session) sweptName(name, subject string) (string, error) {
	isName := func(other string) bool { return value.Fold(other) == value.Fold(name) }
	for fixed := range s.Rules.Settings {
		if isName(fixed) {
			return "", Usagef("%s is given by both --set and --for", name)
		}
	}
	settings, _ := s.core.Game().Rules().List("setting") // the language's own noun
	var names []string
	for _, setting := range settings {
		names = append(names, setting.Word)
	}
	if i := slices.IndexFunc(names, isName); i >= 0 {
		return names[i], nil
	}
	words := strings.FieldsFunc(subject, func(r rune) bool { return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	if !slices.Contains(words, name) {
		return "", diag.New(diag.Pos{}, diag.Unknown, "%s is not a setting and is not used in %s, so --for would change nothing", name, subject).
			WithFix("put it where the number goes, like pool(%s, 6)", name).Suggest(name, slices.Values(names))
	}
	return name, nil
}

// runSweep answers a question at each step of a sweep or, if there is no sweep, once in the game itself.
//
// After an error it returns the steps that were finished, since one that was cut short would pass for a whole one
// beside them. If there are none, it returns what the first step gave, which may be the zero value.
func runSweep[Answer any](ctx context.Context, game *runtime.Game, sweep study.Sweep, ask func(*runtime.Game) (Answer, error)) ([]Answer, error) {
	if sweep.Name == "" {
		answer, err := ask(game)
		return []Answer{answer}, err
	}
	var latest Answer
	answers, err := workbench.Sweep(ctx, game, sweep.Name, sweep.Values, func(game *runtime.Game) (_ Answer, err error) {
		latest, err = ask(game)
		return latest, err
	})
	if err == nil {
		return answers, nil
	}
	failed := sweep.Values[len(answers)]
	if len(answers) == 0 {
		answers = []Answer{latest}
	}
	return answers, WithNote(err, "this is with "+sweep.Name+" = "+failed.Quoted())
}
