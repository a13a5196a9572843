package lang

import (
	"strings"
	"testing"

	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/limit"
)

// FuzzParse checks that any text gives a whole tree, and that each fault has a place, a code and plain words.
func FuzzParse(f *testing.F) {
	addSeeds(f)
	f.Fuzz(func(t *testing.T, data []byte) {
		source, err := diag.Decode("fuzz.cowl", data)
		if err != nil {
			return
		}
		Unfinished(source.Text)
		items, faults := Parse(source, limit.Limits{})
		for _, fault := range faults {
			if !fault.Pos.Known() || fault.Pos.Offset > len(source.Text) || fault.Code != diag.Syntax && fault.Code != diag.Limit {
				t.Fatalf("fault %+v", fault)
			}
			if shown := fault.Render(); strings.Contains(shown, "%!") && !strings.Contains(source.Text, "%") {
				t.Fatalf("a message is garbled: %s", shown)
			}
		}
		for _, item := range items {
			Inspect(item, func(node Node) bool {
				if _, isBad := node.(*Bad); isBad && len(faults) == 0 {
					t.Fatalf("%q was not read, and there is no error", node.Source())
				}
				if len(faults) == 0 && (node.Source() == "" || !strings.Contains(item.Source(), node.Source())) {
					t.Fatalf("%q is not a part of its item, %q", node.Source(), item.Source())
				}
				return true
			})
		}
	})
}

func TestUnfinished(t *testing.T) {
	unfinished := []string{
		"power Armor {", "power Armor {\n  cost = 1\n", "f(1,", "[1, [2]", "x =", "1 +", "1 + # more", "a and\n\n", "if a then",
		"if a then b else", "1..", "x = lua {", "lua {\n  return '}'", "table t {\n  | a | } |", "power A { # }", "a −",
		"patch action a {\n  drop b",
	}
	finished := []string{
		"", "\n", "# {", "3d6", "3d6!", "d%", "power Armor { cost = 1 }", "f(1,\n  2)", `"{"`, `"never closed`, `x = "("`,
		"1 + 2)", "}", "lua { return 1 }", "drop modify attack.swing +=", "x = 1,",
	}
	for _, text := range unfinished {
		if !Unfinished(text) {
			t.Errorf("%q is taken to be finished", text)
		}
	}
	for _, text := range finished {
		if Unfinished(text) {
			t.Errorf("%q is taken to be unfinished", text)
		}
	}
}
