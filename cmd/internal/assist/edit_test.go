package assist_test

import (
	"testing"

	"github.com/cowl-lang/cowl/cmd/internal/assist"
	"github.com/cowl-lang/cowl/runtime"
)

func TestAnEditChangesOneThingAndKeepsTheRest(t *testing.T) {
	type edit func(text string) (string, error)
	add := func(name, level string, path ...int) edit {
		return func(text string) (string, error) { return assist.AddEntry(text, path, "power", name, level) }
	}
	remove := func(path ...int) edit {
		return func(text string) (string, error) { return assist.RemoveItem(text, path) }
	}
	level := func(to string) edit {
		return func(text string) (string, error) { return assist.SetLevel(text, []int{0, 0}, to) }
	}
	set := func(formula string) edit {
		return func(text string) (string, error) { return assist.SetValue(text, []int{0}, "Might", formula) }
	}
	const refused = ""
	for _, c := range []struct {
		before string
		edit   edit
		want   string
	}{
		{"hero A {\n  Might = 1 # é }\n}\n", add("Iron Skin", "2", 0), "hero A {\n  Might = 1 # é }\n  power Iron Skin 2\n}\n"},
		{"hero A { }", add("Area 51", "", 0), `hero A { power "Area 51" }`},
		{"hero A { Might = 1 }", add("B", "", 0), "hero A { Might = 1, power B }"},
		{"hero A { power B 2 # why\n}", add("C", "", 0, 0), "hero A { power B 2 { power C } # why\n}"},
		{"hero A {\n  # armour\n  power B\n  power C\n}", remove(0, 0), "hero A {\n  # armour\n  power C\n}"},
		{"hero A {\n  power B # why\n}", remove(0, 0), "hero A {\n  # why\n}"},
		{"hero A { power B, power C }", remove(0, 0), "hero A { power C }"},
		{"hero A { power B, power C }", remove(0, 1), "hero A { power B }"},
		{"hero A { power B }", remove(0, 1), refused},
		{"use game\nhero A { x = 1, power B, y = 2, power C }", remove(0, 1), "use game\nhero A { x = 1, power B, y = 2 }"},
		{"hero A { power B { x = 1 } }", level("3"), "hero A { power B 3 { x = 1 } }"},
		{"hero A { power B -1 }", level("2"), "hero A { power B 2 }"},
		{"hero A { power B { level = 1 } }", level("2"), "hero A { power B { level = 2 } }"},
		{"hero A { power B }", level("NaN"), refused},
		{"hero A { might = +1, x = 2 }", set("+2"), "hero A { might = +2, x = 2 }"},
		{"hero A { Might = +1, x = 2 }", set(""), "hero A { x = 2 }"},
		{"hero A { x = 2 }", set("1 } hero B {"), refused},
		{"hero A { x = 2 }", set("1 # hides the rest"), refused},
	} {
		got, err := c.edit(c.before)
		if got != c.want || (err != nil) != (c.want == refused) {
			t.Errorf("%q became %q (%v), want %q", c.before, got, err, c.want)
		}
	}
}

func TestWordsInAFormBecomeANameOrAText(t *testing.T) {
	rules, err := runtime.Loader{}.Load(t.Context(), runtime.Text("game.cowl", "trait skill { }\nskill Close Combat { }"))
	if err != nil {
		t.Fatal(err)
	}
	for typed, want := range map[string]string{
		"close combat": "CloseCombat", "fire": `"fire"`, "max": `"max"`, "Hand-to-hand": `"Hand-to-hand"`, "Zoë's own": `"Zoë's own"`,
		"3": "3", "d6": "d6", "d6-1": "d6-1", "true": "true", "none": "none", "self.Might + 1": "self.Might + 1", "": "",
	} {
		if got := (assist.View{Rules: rules}).AsFormula(typed); got != want {
			t.Errorf("%s became %s, want %s", typed, got, want)
		}
	}
}
