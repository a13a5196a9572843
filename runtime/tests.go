package runtime

import (
	"context"
	"slices"

	"github.com/cowl-lang/cowl/lang"
	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/runtime/internal/link"
	"github.com/cowl-lang/cowl/runtime/internal/model"
)

// A Test is one test block of a ruleset.
type Test struct {
	Name string
	Pos  diag.Pos

	rules  *Ruleset
	test   link.Test
	moved  bool  // to other rules than it was read with
	broken error // why it could not be read
}

// Tests returns the tests of the last source, and not those of the layers below it.
// If they cannot be read, it returns one that fails with the reason.
func (r *Ruleset) Tests(ctx context.Context) []Test {
	var tests []Test
	for _, test := range r.bound.Program.Tests {
		if r.top != nil && r.top.Holds(test.Layer) {
			tests = append(tests, r.testOf(test))
		}
	}
	if r.top == nil || r.top.Tests.Volume == nil {
		return tests
	}
	aside := at(r.top.Tests.Volume, r.top.Tests.Path)
	tested, err := r.With(ctx, aside)
	if err != nil {
		return append(tests, Test{Name: r.top.Tests.Path, broken: err})
	}
	return append(tests, tested.Tests(ctx)...)
}

func (r *Ruleset) testOf(test link.Test) Test {
	return Test{Name: test.Name.Text, Pos: test.Pos(), rules: r, test: test}
}

// Against returns the same test, to be run under other rules.
func (t Test) Against(rules *Ruleset) Test {
	t.rules, t.moved = rules, true
	return t
}

// prepare binds the test, over its own declarations if it has any.
func (t Test) prepare(ctx context.Context) (rules *Ruleset, code *model.Code, warnings diag.List, err error) {
	defer contain(&err)
	if t.broken != nil {
		return nil, nil, nil, t.broken
	}
	declarations, statements := split(t.test.Body)
	if t.moved && t.test.Layer.IsAside {
		// What its folder declares for the tests is no part of the ruleset, so it must come along.
		declarations = slices.Concat(slices.DeleteFunc(slices.Clone(t.test.Layer.Items), link.IsTest), declarations)
	}
	rules = t.rules
	if len(declarations) > 0 {
		stack := rules.stack.Fork()
		stack.AddInside(t.test, declarations)
		rules, err = rules.over(ctx, stack)
		if err != nil {
			return nil, nil, nil, err
		}
	}
	code, faults := rules.bindCode(ctx, statements, nil, true)
	if !slices.ContainsFunc(statements, hasExpect) {
		faults = append(faults, diag.New(t.Pos, diag.Expect, "this test expects nothing, so it could never fail").WithFix("add a line like expect a == b"))
	}
	if faults.Failed() {
		return nil, nil, nil, faults.Sorted()
	}
	return rules, code, t.ownSuspects(slices.Concat(rules.warnings, faults)), nil
}

// ownSuspects keeps the warnings of what is suspect inside the test. Its own rules may well leave a value unread.
func (t Test) ownSuspects(warnings diag.List) diag.List {
	end := t.Pos.Offset + len(t.test.Source())
	return slices.DeleteFunc(warnings, func(w *diag.Diagnostic) bool {
		return w.Code != diag.Suspect || w.Pos.Source != t.Pos.Source || w.Pos.Offset < t.Pos.Offset || w.Pos.Offset >= end
	}).Sorted()
}

func hasExpect(item lang.Item) (found bool) {
	lang.Inspect(item, func(node lang.Node) bool {
		_, isCheck := node.(*lang.Check)
		found = found || isCheck
		return !found
	})
	return found
}

// Check returns the errors that would keep the test from running, without running it.
func (t Test) Check(ctx context.Context) error {
	_, err := t.CheckWithWarnings(ctx)
	return err
}

// CheckWithWarnings is [Test.Check], and also returns what is suspect in the test's own text.
func (t Test) CheckWithWarnings(ctx context.Context) (diag.List, error) {
	_, _, warnings, err := t.prepare(ctx)
	return warnings, err
}

// Run runs the test in a fresh game, and returns why it failed. Dice that it does not script come from the seed.
// Tests may run at the same time.
func (t Test) Run(ctx context.Context, seed uint64) error {
	_, err := t.RunWithWarnings(ctx, seed)
	return err
}

// RunWithWarnings is [Test.Run], and also returns what is suspect in the test's own text, whether it passes or not.
func (t Test) RunWithWarnings(ctx context.Context, seed uint64) (diag.List, error) {
	rules, code, warnings, err := t.prepare(ctx)
	if err != nil {
		return nil, err
	}
	g := rules.NewGame(Options{Seed: seed})
	g.loop.Chance.Strict = true
	// With the trace on, what the rules say is worked out too, and so is tested.
	_, err = g.play(ctx, true, func() { g.loop.Prepare(code, nil)() })
	warnings = t.ownSuspects(append(warnings, g.loop.Warnings.New()...))
	if faces, cards := g.loop.Chance.Waiting(); err == nil && len(faces)+len(cards) > 0 {
		return warnings, diag.New(t.Pos, diag.Scripted, "this test leaves %d scripted faces and %d cards unused", len(faces), len(cards)).
			WithFix("script only what is rolled and drawn")
	}
	return warnings, err
}
