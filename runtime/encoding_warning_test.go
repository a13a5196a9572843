package runtime_test

import (
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/runtime"
)

func TestAFileReadAsWindows1252IsWarnedOfOnce(t *testing.T) {
	files := fstest.MapFS{}
	for name, text := range map[string]string{
		"a.cowl":    "use \"./b\"\ntable one from \"t.csv\"\ntable two from \"t.csv\"\n# é is UTF-8 here",
		"b.cowl":    "# plain\r\nsetting drink = \"caf\xe9\"\r\n# na\xefve",
		"c.lua":     "-- caf\xe9",
		"t.csv":     "key,name\n1,tea\n2,caf\xe9\n",
		"wide.cowl": "\xff\xfe#\x00\xe9\x00",
	} {
		files["rules/"+name] = &fstest.MapFile{Data: []byte(text)}
	}
	rules, err := runtime.Loader{}.Load(t.Context(), runtime.FS(files, "rules"))
	if err != nil {
		t.Fatal(err)
	}
	layered, err := rules.With(t.Context(), runtime.Text("more", "define f() = 1"))
	if err != nil {
		t.Fatal(err)
	}
	for _, rules := range []*runtime.Ruleset{rules, layered} {
		var places []string
		for _, warning := range rules.Warnings() {
			if warning.Code == diag.Suspect && strings.Contains(warning.Message, "Windows-1252") {
				places = append(places, warning.Pos.FileLine())
			}
		}
		if want := []string{"rules/b.cowl:2", "rules/c.lua:1", "rules/t.csv:3"}; !slices.Equal(places, want) {
			t.Errorf("got warnings at %v, want %v", places, want)
		}
	}
	result, err := rules.NewGame(runtime.Options{}).Eval(t.Context(), "define f() = drink + two[2].name\nf()")
	if err != nil || result.Value.String() != "cafécafé" || len(result.Warnings) > 0 {
		t.Errorf("got %v, with %v and the warnings %v", result.Value, err, result.Warnings)
	}
}
