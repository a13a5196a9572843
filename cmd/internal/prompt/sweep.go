package prompt

import (
	"context"
	"fmt"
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
	flags.StringArrayVar(to, "for", nil, "repeat with a variable or setting at each value, as `name=1..10` or name=fire,ice; twice for a grid")
}

// parseSweep reads each --for. The subject is the code or scene that a variable must appear in.
func (s *Session) parseSweep(ctx context.Context, given []string, subject string) (study.Sweep, error) {
	if len(given) > 2 {
		return nil, Usagef("--for may be given once, or twice for a grid, but not %d times", len(given))
	}
	var sweep study.Sweep
	for _, text := range given {
		swept, err := s.parseSwept(ctx, text, subject)
		if err != nil {
			return nil, err
		}
		if len(sweep) > 0 && sweep[0].Name == swept.Name {
			return nil, Usagef("--for gives %s twice; list all its values in one, like %[1]s=2,4,8", swept.Name)
		}
		sweep = append(sweep, swept)
	}
	if sweep.Steps() > mostSteps {
		return nil, Usagef("a grid may have up to %d cells, but this one has %d", mostSteps, sweep.Steps())
	}
	return sweep, nil
}

func (s *Session) parseSwept(ctx context.Context, text, subject string) (study.Swept, error) {
	name, list, _ := strings.Cut(text, "=")
	name = strings.TrimSpace(name)
	if name == "" || strings.TrimSpace(list) == "" {
		return study.Swept{}, Usagef("--for takes one name and its values, like n=1..10 or n=2,4,8")
	}
	name, err := s.sweptName(name, subject)
	if err != nil {
		return study.Swept{}, err
	}
	values, err := workbench.SweepValues(ctx, s.core.Game().Rules(), list)
	if err != nil {
		return study.Swept{}, err
	}
	if len(values) == 0 || len(values) > mostSteps {
		return study.Swept{}, Usagef("--for takes from 1 to %d values, but %s gives %d", mostSteps, list, len(values))
	}
	return study.Swept{Name: name, Values: values}, nil
}

// sweptSides returns the sides of a fight as they were typed, if a swept name stands for a unit on one of them.
func sweptSides(scene string, sweep study.Sweep) []string {
	var typed []string
	isSwept := false
	for _, side := range sides.Split(scene, -1) {
		side = strings.TrimSpace(side)
		if slices.Contains(typed, side) {
			side = fmt.Sprintf("%s %d", side, len(typed)+1)
		}
		typed = append(typed, side)
		for item := range strings.SplitSeq(side, ",") {
			isItem := func(swept study.Swept) bool { return swept.Name == strings.TrimSpace(item) }
			isSwept = isSwept || slices.ContainsFunc(sweep, isItem)
		}
	}
	if !isSwept {
		return nil
	}
	return typed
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
	if len(sweep) == 0 {
		answer, err := ask(game)
		return []Answer{answer}, err
	}
	var answers []Answer
	var latest Answer
	err := atEachStep(ctx, game, sweep, func(game *runtime.Game) (err error) {
		latest, err = ask(game)
		if err == nil {
			answers = append(answers, latest)
		}
		return err
	})
	if err == nil {
		return answers, nil
	}
	var failed []string
	for i, v := range sweep.At(len(answers)) {
		failed = append(failed, sweep[i].Name+" = "+v.Quoted())
	}
	if len(answers) == 0 {
		answers = []Answer{latest}
	}
	return answers, WithNote(err, "this is with "+strings.Join(failed, " and "))
}

// atEachStep gives visit a copy of the game for each step, in order, until one fails.
func atEachStep(ctx context.Context, game *runtime.Game, sweep study.Sweep, visit func(*runtime.Game) error) error {
	if len(sweep) == 0 {
		return visit(game)
	}
	_, err := workbench.Sweep(ctx, game, sweep[0].Name, sweep[0].Values, func(game *runtime.Game) (struct{}, error) {
		return struct{}{}, atEachStep(ctx, game, sweep[1:], visit)
	})
	return err
}
