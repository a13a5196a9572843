package transcript

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/cowl-lang/cowl/cmd/internal/assist"
	"github.com/cowl-lang/cowl/lang"
	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/limit"
	"github.com/cowl-lang/cowl/rulesets"
	"github.com/cowl-lang/cowl/runtime"
)

const (
	arrow = "# → "
	seed  = 1
)

var loader = runtime.Loader{Library: rulesets.Library()}

func (r *reader) newGame(ctx context.Context, layers []string) error {
	var sources []runtime.Source
	for _, layer := range layers {
		if _, err := fs.Stat(loader.Library, layer); err == nil {
			sources = append(sources, runtime.Named(layer))
		} else {
			sources = append(sources, runtime.Path(filepath.Join(r.folder, layer)))
		}
	}
	rules, err := loader.Load(ctx, sources...)
	if err == nil {
		r.game = rules.NewGame(runtime.Options{Seed: seed})
	}
	return err
}

// rules checks a block of Cowl, and returns it with the real value after each arrow.
func (r *reader) rules(ctx context.Context, b block) (fresh string, err error) {
	r.Commands++
	if len(assist.ItemsOf(b.text(), "use")) > 0 {
		return b.text(), r.loadAlone(ctx, b.text())
	}
	if r.game == nil {
		if err := r.newGame(ctx, nil); err != nil {
			return "", err
		}
	}
	pending := ""
	for i, line := range b.lines {
		code, shown, hasValue := strings.Cut(line, arrow)
		pending += line
		if hasValue || i == len(b.lines)-1 {
			result, err := r.game.Eval(ctx, pending)
			if err := errors.Join(err, asError(result.Warnings)); err != nil {
				return "", err
			}
			pending = ""
			if hasValue {
				line = code + arrow + r.compare(Mismatch{b.first + i, strings.TrimSpace(code), shown, result.Value.Quoted() + "\n"})
			}
		}
		fresh += line
	}
	return fresh, r.runEvaluatedTests(ctx, b.text())
}

func (r *reader) loadAlone(ctx context.Context, text string) error {
	if strings.Contains(text, arrow) {
		return errors.New("a block with a use line is only loaded, so the values that it shows would go unchecked")
	}
	path := filepath.Join(r.folder, "this-block.cowl")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		return err
	}
	defer os.Remove(path)
	rules, err := loader.Load(ctx, runtime.Path(path))
	if err != nil {
		return err
	}
	problems, err := rules.Problems(ctx)
	return errors.Join(err, asError(problems), asError(rules.Warnings()), runTests(ctx, rules))
}

// runEvaluatedTests loads a block's tests as a layer of their own, since a game runs none of those that it is given.
func (r *reader) runEvaluatedTests(ctx context.Context, text string) error {
	items, _ := lang.Parse(&diag.Source{Text: text}, limit.Limits{}.OrDefaults()) // it has been evaluated, so it parses
	tests := ""
	for _, item := range items {
		if declaration, ok := item.(*lang.Decl); ok && declaration.Noun.Text == "test" {
			tests += declaration.Source() + "\n"
		}
	}
	if tests == "" {
		return nil
	}
	rules, err := r.game.Rules().With(ctx, runtime.Text("tests", tests))
	if err != nil {
		return err
	}
	return runTests(ctx, rules)
}

func runTests(ctx context.Context, rules *runtime.Ruleset) (err error) {
	for _, test := range rules.Tests(ctx) {
		err = errors.Join(err, test.Run(ctx, seed))
	}
	return err
}

func asError(faults diag.List) error {
	if len(faults) == 0 {
		return nil
	}
	return faults
}
