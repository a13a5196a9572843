package workbench

import (
	"cmp"
	"context"
	goruntime "runtime"
	"slices"
	"strings"
	"sync"

	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/runtime"
)

// Changes are what a change of rules does.
type Changes struct {
	Declarations []DeclarationChange `json:"declarations"` // by noun, and then by name
	Sheets       []SheetChange       `json:"sheets"`
	Tests        TestChanges         `json:"tests"`
}

// A DeclarationChange is a declaration that differs, after patches and extends.
type DeclarationChange struct {
	Kind  string `json:"change"` // "added", "dropped" or "changed"
	Noun  string `json:"noun"`
	Name  string `json:"name"`
	Owner string `json:"owner,omitempty"` // the trait that a facet or action is declared in
	// Old and New are its signature and items under each of the rules, line by line and with no indentation.
	Old string `json:"old"`
	New string `json:"new"`
}

// TestChanges are how the old rules' tests fare under the new.
type TestChanges struct {
	Passed  int           `json:"passed_before"`
	Failing []TestFailure `json:"failing_now"`       // of those that passed
	Skipped bool          `json:"skipped,omitempty"` // none was run
}

// A TestFailure is a test that fails under the new rules only.
type TestFailure struct {
	Name  string `json:"name"`
	Place string `json:"place"` // its file and line
	Why   string `json:"why"`
}

// DiffOptions say how [Diff] runs the old rules' tests, which is most of its work.
type DiffOptions struct {
	SkipTests bool
	// Progress, if it is set, is told how many runs of a test are done. Its calls do not overlap.
	Progress func(done, of int)
}

// Diff finds what two rulesets declare differently, which sheets change, and which tests of the old rules stop passing.
// To see how play changes, put one question to a game of each, and use [CompareOdds] or [CompareFights].
func Diff(ctx context.Context, before, after *runtime.Ruleset, options DiffOptions) (Changes, error) {
	tests := TestChanges{Skipped: true, Failing: []TestFailure{}}
	if !options.SkipTests {
		tests = testChanges(ctx, before, after, options.Progress)
	}
	// This comes last, since it also reports an interruption that has cut the tests short.
	sheets, err := sheetChanges(ctx, before, after)
	if err != nil {
		return Changes{}, err
	}
	return Changes{Declarations: declarationChanges(before, after), Sheets: sheets, Tests: tests}, nil
}

type declarationKey struct{ noun, name, owner string }

// declarationTexts returns the lines of each declaration.
func declarationTexts(rules *runtime.Ruleset) map[declarationKey]string {
	texts := map[declarationKey]string{}
	for _, d := range rules.Declarations() {
		// A unit's stat has no text of its own, and shows in its noun's. Nor has an event that nothing handles.
		hasNoText := len(d.Items) == 0 && slices.Contains([]string{"stat", "track", "state", "event"}, d.Noun)
		if d.Noun == "built-in" || hasNoText {
			continue
		}
		var text strings.Builder
		for line := range strings.Lines(d.Signature + "\n" + strings.Join(d.Items, "\n")) {
			if trimmed := strings.TrimSpace(line); trimmed != "" {
				text.WriteString(trimmed + "\n")
			}
		}
		texts[declarationKey{d.Noun, d.Name, d.Owner}] += text.String()
	}
	return texts
}

func declarationChanges(before, after *runtime.Ruleset) []DeclarationChange {
	oldTexts := declarationTexts(before)
	newTexts := declarationTexts(after)
	changes := []DeclarationChange{}
	add := func(kind string, key declarationKey) {
		changes = append(changes, DeclarationChange{kind, key.noun, key.name, key.owner, oldTexts[key], newTexts[key]})
	}
	for key, oldText := range oldTexts {
		newText, kept := newTexts[key]
		switch {
		case !kept:
			add("dropped", key)
		case newText != oldText:
			add("changed", key)
		}
	}
	for key := range newTexts {
		if _, known := oldTexts[key]; !known {
			add("added", key)
		}
	}
	slices.SortFunc(changes, func(a, b DeclarationChange) int {
		return cmp.Or(cmp.Compare(a.Noun, b.Noun), cmp.Compare(a.Name, b.Name), cmp.Compare(a.Owner, b.Owner))
	})
	return changes
}

func testChanges(ctx context.Context, before, after *runtime.Ruleset, progress func(done, of int)) TestChanges {
	tests := before.Tests(ctx)
	var counting sync.Mutex
	done := 0
	count := func() {
		counting.Lock()
		defer counting.Unlock()
		done++
		if progress != nil {
			progress(done, 2*len(tests))
		}
	}

	var passed []runtime.Test
	for i, err := range runTests(ctx, tests, count) {
		if err == nil {
			passed = append(passed, tests[i].Against(after))
		}
	}
	changes := TestChanges{Passed: len(passed), Failing: []TestFailure{}}
	for i, err := range runTests(ctx, passed, count) {
		if err != nil {
			failure := TestFailure{Name: passed[i].Name, Place: passed[i].Pos.FileLine(), Why: diag.All(err)[0].Message}
			changes.Failing = append(changes.Failing, failure)
		}
	}
	return changes
}

// runTests runs tests on every core, and returns each one's error.
func runTests(ctx context.Context, tests []runtime.Test, afterEach func()) []error {
	const seed = 1
	queue := make(chan int, len(tests))
	for i := range tests {
		queue <- i
	}
	close(queue)

	errs := make([]error, len(tests))
	var workers sync.WaitGroup
	for range goruntime.GOMAXPROCS(0) {
		workers.Go(func() {
			for i := range queue {
				errs[i] = tests[i].Run(ctx, seed)
				afterEach()
			}
		})
	}
	workers.Wait()
	return errs
}
