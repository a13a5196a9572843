package present_test

import (
	"slices"
	"testing"

	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime"
	"github.com/cowl-lang/cowl/runtime/present"
)

var story = present.Narration{
	{Kind: present.Round, Text: "Round 1"},
	{Kind: present.Action, Text: "lunge(<b>, A_1)"},
	{Kind: present.Roll, Depth: 1, Text: "roll 3 [1]"},
	{Kind: present.Said, Text: "1. Ha!\n# Ho"},
	{Kind: present.Outcome, Text: "Winner: *A*."},
}

func TestMarkdownNestsAndEscapes(t *testing.T) {
	const want = `## Round 1

- lunge(\<b\>, A\_1)
  - roll 3 \[1\]
- 1\. Ha! \# Ho

**Winner: \*A\*.**
`
	if got := story.Markdown(); got != want {
		t.Errorf("got\n%s", got)
	}
}

func TestHTMLNestsAndEscapes(t *testing.T) {
	const want = `<h2 class="round">Round 1</h2>
<ul>
<li class="action">lunge(&lt;b&gt;, A_1)<ul>
<li class="roll">roll 3 [1]</li>
</ul>
</li>
<li class="said">1. Ha!
# Ho</li>
</ul>
<p class="outcome">Winner: *A*.</p>
`
	if got := story.HTML(); got != want {
		t.Errorf("got\n%s", got)
	}
}

func TestAStepThatAsksIsToldOnce(t *testing.T) {
	var narrator present.Narrator
	var before present.Narration
	game := loadDuel().NewGame(runtime.Options{Trace: true, Ask: func(q runtime.Question) (value.Value, error) {
		before = narrator.SoFar(q.SoFar)
		narrator.Asked(q.Text)
		return value.Bool(true), nil
	}})
	result, err := game.Eval(t.Context(), `Ada.Body -= 1, if ask("Press on?", false) { Bram.Body -= 1 }`)
	if err != nil {
		t.Fatal(err)
	}
	after := narrator.Step(result.Trace)
	if before.String() != "  Ada.Body: 2 → 1\n" || after.String() != "  Bram.Body: 2 → 1\n" {
		t.Errorf("got %q, and after the answer %q", before, after)
	}
}

func TestAnEmptyTurn(t *testing.T) {
	var narrator present.Narrator
	if got := narrator.Turn("Ada", nil).String(); got != "  Ada does nothing.\n" {
		t.Errorf("got %q", got)
	}
	if got := narrator.Ending(&runtime.Status{Round: 1}); got != nil {
		t.Errorf("a fight that is not over ends with %q", got)
	}
}

func TestASummaryHasEachRollAndChange(t *testing.T) {
	result, err := loadDuel().NewGame(runtime.Options{Trace: true}).Eval(t.Context(), "fix_dice(1, 3), Ada.Body -= 2d6 - 3")
	if err != nil {
		t.Fatal(err)
	}
	lines := present.Summarize(result.Trace)
	want := present.Narration{{Kind: present.Roll, Text: "2d6 → 4 [1, 3]"}, {Kind: present.Change, Text: "Ada.Body: 2 → 1"}}
	if !slices.Equal(lines, want) {
		t.Errorf("got %q", lines)
	}
}
