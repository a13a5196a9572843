package main

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/cowl-lang/cowl/runtime"
)

const builtInsPage = "../../docs/built-ins.md"

const builtInsHead = `# Built-in functions

<!-- Generated: go test ./cmd/cowl -run TestPages -update -->

Every ruleset has these, unless it declares a call of the same name. At the prompt, ~:help NAME~ shows one.
~name?~ may be left out, ~name…~ may repeat, and ~name = …~ stands for any named arguments.
`

func builtIns(t *testing.T) (*runtime.Ruleset, []runtime.Declaration) {
	rules, err := runtime.Loader{}.Load(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	all, err := rules.List("built-in")
	if err != nil || len(all) == 0 {
		t.Fatalf("found %d built-ins, and the error %v", len(all), err)
	}
	return rules, all
}

// TestPagesListTheBuiltIns keeps the reference the same as :help.
func TestPagesListTheBuiltIns(t *testing.T) {
	_, all := builtIns(t)
	page, topic := strings.ReplaceAll(builtInsHead, "~", "`"), ""
	cell := strings.NewReplacer("|", `\|`, " → ", "` → `").Replace
	for _, builtIn := range all {
		if builtIn.Owner != topic {
			topic = builtIn.Owner
			page += "\n## " + topic + "\n\n| Call | Does |\n|---|---|\n"
		}
		about := cell(builtIn.About)
		if builtIn.Example != "" {
			about += " `" + cell(builtIn.Example) + "`"
		}
		page += fmt.Sprintf("| `%s` | %s |\n", builtIn.Signature, about)
	}
	if *update {
		if err := os.WriteFile(builtInsPage, []byte(page), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	if have, err := os.ReadFile(builtInsPage); string(have) != page {
		t.Errorf("%s is out of date (%v). To refresh it: go test ./cmd/cowl -run TestPages -update", builtInsPage, err)
	}
}

func TestBuiltInExamples(t *testing.T) {
	rules, all := builtIns(t)
	for _, builtIn := range all {
		code, want, hasValue := strings.Cut(builtIn.Example, " → ")
		result, err := rules.NewGame(runtime.Options{}).Eval(t.Context(), code)
		if err != nil || hasValue && result.Value.Quoted() != want {
			t.Errorf("%s: got %s and the error %v", builtIn.Example, result.Value.Quoted(), err)
		}
	}
}
