package command

import (
	"context"
	"errors"
	"regexp"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/cowl-lang/cowl/cmd/cowl/internal/study"
	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime"
)

// mostSteps keeps a slip such as n=1..100000 from running for days.
const mostSteps = 1000

func sweepFlag(flags *pflag.FlagSet, to *[]string) {
	flags.StringArrayVar(to, "for", nil, "repeat with a variable or setting at each value, as `name=1..10` or name=2,4,8")
}

// A sweep is the flag --for, understood.
type sweep struct {
	study.Sweep
	setting bool
}

// parseSweep reads --for. The subject is the code or scene that a variable must appear in.
func (s *Session) parseSweep(ctx context.Context, given []string, subject string) (sweep, error) {
	if len(given) == 0 {
		return sweep{}, nil
	}
	name, values, _ := strings.Cut(given[0], "=")
	if name = strings.TrimSpace(name); name == "" || strings.TrimSpace(values) == "" || len(given) > 1 {
		return sweep{}, Usagef("--for takes one name and its values, like n=1..10 or n=2,4,8")
	}
	w, err := s.sweepOf(name, subject)
	if err != nil {
		return w, err
	}
	result, err := s.game.Rules().NewGame(runtime.Options{}).Eval(ctx, "flatten(["+values+"])")
	if err != nil {
		return w, err
	}
	if w.Values, _ = result.Value.AsList(); len(w.Values) == 0 || len(w.Values) > mostSteps {
		return w, Usagef("--for takes from 1 to %d values, but %s gives %d", mostSteps, values, len(w.Values))
	}
	return w, nil
}

func (s *Session) sweepOf(name, subject string) (sweep, error) {
	isName := func(other string) bool { return value.Fold(other) == value.Fold(name) }
	settings, _ := s.game.Rules().List("setting") // the language's own noun
	var names []string
	for _, setting := range settings {
		names = append(names, setting.Word)
	}
	for fixed := range s.Rules.Settings {
		if isName(fixed) {
			return sweep{}, Usagef("%s is given by both --set and --for", name)
		}
	}
	if i := slices.IndexFunc(names, isName); i >= 0 {
		return sweep{study.Sweep{Name: names[i]}, true}, nil
	}
	if !slices.Contains(regexp.MustCompile(`[\pL\d_]+`).FindAllString(subject, -1), name) {
		return sweep{}, diag.New(diag.Pos{}, diag.Unknown, "%s is not a setting and is not used in %s, so --for would change nothing", name, subject).
			WithFix("put it where the number goes, like pool(%s, 6)", name).Suggest(name, slices.Values(names))
	}
	return sweep{Sweep: study.Sweep{Name: name}}, nil
}

func (w sweep) steps() int { return max(len(w.Values), 1) }

// each calls work with the game set to each step in turn, until it fails or is interrupted. At the prompt, the game is put back.
func (w sweep) each(ctx context.Context, game *runtime.Game, work func(step int) error) error {
	if w.Name == "" {
		return work(0)
	}
	for step, v := range w.Values {
		binding, depth := w.Name+" = "+v.Quoted(), game.UndoDepth()
		code := binding
		if w.setting {
			code = "patch setting " + binding
		}
		_, err := game.Eval(ctx, code)
		if err == nil {
			err = work(step)
		}
		for game.UndoDepth() > depth {
			game.Undo()
		}
		if err != nil {
			return withNote(err, "this is with "+binding)
		}
	}
	return nil
}

// withNote adds a line to the first of an error's faults.
func withNote(err error, note string) error {
	if errors.Is(err, context.Canceled) {
		return err
	}
	faults := slices.Clone(diag.All(err))
	first := *faults[0]
	first.Related = append(slices.Clip(first.Related), diag.Note{Message: note})
	faults[0] = &first
	return faults
}
