package assist_test

import (
	"cmp"
	"slices"
	"testing"

	"github.com/cowl-lang/cowl/cmd/internal/assist"
	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/runtime"
)

func TestSalvageLeavesOutWhatIsBrokenAndWhatNeedsIt(t *testing.T) {
	const text = "define good = 1\ndefine broken = 1 + * 2\ndefine needy = broken + 1\n"
	load := func(edited map[string]string) (*runtime.Ruleset, diag.List) {
		rules, err := runtime.Loader{}.Load(t.Context(), runtime.Text("page", cmp.Or(edited["page"], text)))
		if err != nil {
			return nil, diag.All(err)
		}
		return rules, nil
	}
	_, errors := load(nil)
	rules := assist.Salvage(errors, load)
	if rules == nil {
		t.Fatal("nothing was salvaged")
	}
	if defines, _ := rules.List("define"); len(defines) != 1 || defines[0].Name != "good" {
		t.Errorf("got %v, want only good", defines)
	}
}

func TestItemsOfReadsBrokenFiles(t *testing.T) {
	for _, c := range []struct {
		text, keyword string
		want          []string
	}{
		{"Use murpg # why\nuse = 3\n", "use", []string{"Use murpg"}},
		{"power P {\nuse murpg\n", "use", []string{"use murpg"}},
		{"use \"house\n", "use", []string{"use \"house"}},
		{"lua {\n--[[\nuse this\n]]\n}\n", "use", nil},
		{"Ruleset Mine { about = }\n", "ruleset", []string{"Ruleset Mine { about = }"}},
		{"ruleset Mine extends\n", "ruleset", []string{"ruleset Mine extends"}},
	} {
		if got := assist.ItemsOf(c.text, c.keyword); !slices.Equal(got, c.want) {
			t.Errorf("%q: got %q, want %q", c.text, got, c.want)
		}
	}
}
