package runtime_test

import (
	"flag"
	"os"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/limit"
	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/rulesets"
	"github.com/cowl-lang/cowl/runtime/internal/link"
)

var listNew = flag.Bool("list-new", false, "add the built-in rulesets' new declarations to their "+link.ReleasedFile)

const releasedHeading = `# The names that each declaration had when it was first released; "+" marks one that came after the ruleset did.
# A user's item replaces only these. Any other is the user's own, unless it says patch. Never change a line.
# To list new declarations: go test ./runtime -run Released -list-new
`

func linked(tb testing.TB, game string) *link.Program {
	tb.Helper()
	stack := &link.Stack{Library: &link.Volume{FS: rulesets.Library()}, Limits: limit.Limits{}.OrDefaults()}
	stack.AddNamed(tb.Context(), game, diag.Pos{})
	program, faults := link.Link(stack, link.Budget{Meter: limit.NewMeter(tb.Context(), stack.Limits)})
	if faults = append(faults, stack.Faults...); faults.Failed() {
		tb.Fatal(rendered(faults))
	}
	return program
}

// itemsByHeader returns each declaration's items. Facets of one name share a line.
func itemsByHeader(program *link.Program) (headers []string, items map[string][]string) {
	items = map[string][]string{}
	for _, decl := range program.Decls {
		header := decl.Noun + " " + decl.Name
		headers = append(headers, header)
		for _, name := range decl.ItemNames() {
			if !slices.Contains(items[header], name) {
				items[header] = append(items[header], name)
			}
		}
	}
	slices.Sort(headers)
	return slices.Compact(headers), items
}

// Without its line, a declaration's later items could not be told from its first ones.
func TestReleasedFilesListEveryDeclaration(t *testing.T) {
	for _, game := range builtInGames {
		file := path.Join("../rulesets", game, link.ReleasedFile)
		text, mark := releasedHeading, ""
		if data, err := os.ReadFile(file); err == nil {
			text, mark = string(data), "+ "
		}
		listed := map[string]bool{}
		for line := range strings.Lines(text) {
			header, _, _ := strings.Cut(line, ":")
			listed[value.Fold(header)] = true
		}
		var missing string
		headers, items := itemsByHeader(linked(t, game))
		for _, header := range headers {
			if !listed[value.Fold(header)] {
				missing += strings.TrimSpace(mark+strings.ReplaceAll(header, ":", "")+": "+strings.Join(items[header], ", ")) + "\n"
			}
		}
		switch {
		case missing == "":
		case *listNew:
			if err := os.WriteFile(file, []byte(text+missing), 0o666); err != nil {
				t.Fatal(err)
			}
		default:
			t.Errorf("%s lacks these lines; add them with go test ./runtime -run Released -list-new\n%s", file, missing)
		}
	}
}
