package bug_test

import (
	"errors"
	"runtime"
	"strings"
	"testing"

	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/runtime/internal/bug"
)

func itemPastTheEnd(items []int) int { return items[len(items)] }

func reportOf(do func()) (report *diag.Diagnostic) {
	defer func() { report = bug.Report(recover(), diag.Pos{}) }()
	do()
	return nil
}

func TestAReportKeepsTheCauseAndTheStack(t *testing.T) {
	first := reportOf(func() { itemPastTheEnd(nil) })
	carried := reportOf(func() { panic(first) })
	for _, report := range []*diag.Diagnostic{first, carried} {
		if _, ok := errors.AsType[runtime.Error](report); !ok || report.Code != diag.Internal {
			t.Errorf("%v has lost its cause or its code", report)
		}
		text := report.Render()
		if !strings.Contains(text, "index out of range") || !strings.Contains(text, "itemPastTheEnd, at bug_test.go:") {
			t.Errorf("this does not say what went wrong, and where:\n%s", text)
		}
	}
}
