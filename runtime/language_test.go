package runtime_test

import (
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/runtime"
)

// TestLanguage runs the tests that are written in Cowl.
func TestLanguage(t *testing.T) {
	for _, path := range append(must(filepath.Glob("../testdata/language/*.cowl"))(t), brawl, "../examples/gritty.cowl", "../examples/bank-job.cowl") {
		t.Run(filepath.Base(path), func(t *testing.T) {
			t.Parallel()
			rules := load(t, path)
			if warnings := rules.Warnings(); len(warnings) > 0 || len(rules.Tests(t.Context())) == 0 {
				t.Errorf("%d tests, and these warnings:\n%s", len(rules.Tests(t.Context())), rendered(warnings))
			}
			for _, test := range rules.Tests(t.Context()) {
				if err := test.Run(t.Context(), 1); err != nil {
					t.Errorf("%s:\n%s", test.Name, rendered(err))
				}
			}
		})
	}
}

var expectation = regexp.MustCompile(`(?:#|--) ! ([a-z-]+): (.*)$`)

// TestErrors evaluates each chunk of testdata/errors, over Brawl. Chunks are parted by a line of "#---".
// A line that ends "# ! code: words" must get that error or warning, and no other line may get any.
func TestErrors(t *testing.T) {
	rules := load(t, brawl)
	for _, path := range must(filepath.Glob("../testdata/errors/*.cowl"))(t) {
		firstLine := 1
		for chunk := range strings.SplitSeq(readFile(t, path), "#---\n") {
			t.Run(fmt.Sprintf("%s:%d", filepath.Base(path), firstLine), func(t *testing.T) {
				result, err := rules.NewGame(runtime.Options{Trace: true}).Eval(t.Context(), chunk)
				checkChunk(t, chunk, append(diag.All(err), result.Warnings...))
			})
			firstLine += strings.Count(chunk, "\n") + 1
		}
	}
}

func checkChunk(t *testing.T, chunk string, faults diag.List) {
	expected := 0
	for i, line := range strings.Split(chunk, "\n") {
		want := expectation.FindStringSubmatch(line)
		if want == nil {
			continue
		}
		expected++
		before := len(faults)
		faults = slices.DeleteFunc(faults, func(fault *diag.Diagnostic) bool {
			text := fault.Error()
			places := []diag.Pos{fault.Pos}
			for _, note := range fault.Related {
				text, places = text+" "+note.Pos.FileLine(), append(places, note.Pos)
			}
			return string(fault.Code) == want[1] && strings.Contains(text, want[2]) &&
				slices.ContainsFunc(places, func(pos diag.Pos) bool { return pos.FileLine() == fmt.Sprintf("input:%d", i+1) })
		})
		if len(faults) == before {
			t.Errorf("no such fault on: %s", line)
		}
	}
	if len(faults) > 0 || expected == 0 {
		t.Errorf("%d faults are expected, and these are not:\n%s", expected, rendered(faults))
	}
}
