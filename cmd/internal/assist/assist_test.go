package assist_test

import (
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/cowl-lang/cowl/cmd/internal/assist"
	"github.com/cowl-lang/cowl/runtime"
)

const duel = `
unit hero { stat Might = 0, track Body = 6 }
trait power { }
power Force-Field { about = "Turns *every* blow.", levels = 1..3, cost = 2 * level }
action attack(actor, target) { swing = 1d6 + actor.Might, damage = swing - 3 }
table weather {
  | d2 | sky |
  | 1  | fog |
  | 2  | sun |
}
hero Ace { power Force-Field 2 }
`

// viewAfter returns the view of a prompt at which some code has been run.
func viewAfter(t *testing.T, code string) assist.View {
	t.Helper()
	rules, err := runtime.Loader{}.Load(t.Context(), runtime.Text("duel", duel))
	if err != nil {
		t.Fatal(err)
	}
	game := rules.NewGame(runtime.Options{})
	if _, err := game.Eval(t.Context(), code); err != nil {
		t.Fatal(err)
	}
	return assist.View{Rules: game.Rules(), Variables: game.Variables(), Rulesets: []string{"duel"}}
}

func TestComplete(t *testing.T) {
	view := viewAfter(t, "blow = attack(Ace, Ace), champion = Ace")
	for _, c := range []struct {
		input                         assist.Input
		text, typed, offered, refused string
	}{
		{assist.File, "att", "att", "patch", "attack"},
		{assist.Prompt, "att", "att", "attack blow patch hero if", "swing"},
		{assist.Expression, "att", "att", "attack blow", "patch"},
		{assist.Prompt, "blow.da", "da", "damage swing", "Might"},
		{assist.Prompt, "1 + champion.", "", "Might Body spent", "damage"},
		{assist.Prompt, "attack(Ace, Ace, sw", "sw", "swing Ace", "patch"},
		{assist.Prompt, "attack(Ace, [Ace][1]).", "", "damage", "Might"},
		{assist.Prompt, "1..", "", "attack", "damage"},
		{assist.Prompt, "patch power Force-F", "Force-F", "Force-Field", "attack"},
		{assist.Expression, "power For", "For", "ForceField", "Force-Field"},
		{assist.Prompt, "use d", "d", "duel", "attack"},
		{assist.File, "power Dome extends  Force-", "Force-", "Force-Field", "attack"},
		{assist.File, "power B { drop after any at", "at", "attack", "incoming"},
		{assist.File, "test \"t\" { if true { day = weather[1] }\n  expect day.", "", "sky", "damage"},
		{assist.File, "action a() { x = weather[1]; x = attack(Ace, Ace), y = x.", "", "damage", "sky"},
		{assist.File, "action a() { x = attack(Ace, Ace)\n  # x = weather[1]\n  y = x.", "", "damage", "sky"},
	} {
		view.Input = c.input
		completion := view.Complete(c.text+" and more", len(c.text))
		var texts []string
		for _, candidate := range completion.Candidates {
			texts = append(texts, candidate.Text)
		}
		if typed := c.text[completion.Start:]; typed != c.typed {
			t.Errorf("%q: it would replace %q, want %q", c.text, typed, c.typed)
		}
		for _, want := range strings.Fields(c.offered) {
			if !slices.Contains(texts, want) {
				t.Errorf("%q: %s is not among %q", c.text, want, texts)
			}
		}
		if slices.Contains(texts, c.refused) {
			t.Errorf("%q: %s is offered", c.text, c.refused)
		}
	}
}

func TestHoverIsPlainTextUntilMarkdownIsAskedFor(t *testing.T) {
	view := viewAfter(t, "1")
	start := strings.LastIndex(duel, "Force-Field")
	got, _ := view.Hover(t.Context(), duel, start+len("Force-F"))
	want := assist.Hover{
		Start: start, End: start + len("Force-Field"),
		Subjects: []assist.Subject{{Code: "power Force-Field\n  levels = 1..3\n  cost = 2 * level", About: "Turns *every* blow."}},
		Prices:   []string{"Force-Field 2 on Ace: 4 points"},
	}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
	if !strings.Contains(got.Markdown(), `Turns \*every\* blow.`) {
		t.Errorf("the author's stars are read as markup in %q", got.Markdown())
	}
}

func TestTotalsSayHowFreshTheyAre(t *testing.T) {
	view := viewAfter(t, "1")
	offset := strings.Index(duel, "hero Ace")
	for freshness, want := range map[assist.Freshness][]assist.Total{
		assist.Current:  {{Offset: offset, Text: "4 points spent"}},
		assist.LastGood: {{Offset: offset, Text: "4 points spent (before the errors)"}},
		assist.Partial:  nil,
	} {
		view.Freshness = freshness
		if got := view.Totals(t.Context(), duel); !slices.Equal(got, want) {
			t.Errorf("got %v, want %v", got, want)
		}
	}
}

func TestEveryAnswerLiesInTheText(t *testing.T) {
	const text = "\"Ace\" hero “é” { power Force-Field 2 { facet  extends  } }}\n) drop x.(\"{a[1].\\\n| {b} |\n, if a { lua { } } else { this.c"
	for _, view := range []assist.View{{}, viewAfter(t, "x = 1")} {
		for offset := range text {
			if start := view.Complete(text, offset).Start; start < 0 || start > offset {
				t.Errorf("the completion at %d starts at %d", offset, start)
			}
			hover, ok := view.Hover(t.Context(), text, offset)
			if ok && (hover.Start > offset || hover.End < offset || hover.End > len(text)) {
				t.Errorf("the hover at %d is of %d to %d", offset, hover.Start, hover.End)
			}
		}
	}
}
