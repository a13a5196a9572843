package workbench_test

import (
	"testing"

	"github.com/cowl-lang/cowl/runtime"
	"github.com/cowl-lang/cowl/runtime/workbench"
)

func TestOverspendingIsExcusedHoweverItIsWorded(t *testing.T) {
	rules, err := runtime.Loader{}.Load(t.Context(), runtime.Text("rules", `
trait power { }
unit hero {
  stat Might = 0 { cost = value }
  track Body = 10
  stat out = self.Body <= 0
  require self.spent <= 1 else "is {if self.spent > 100 then "far" else "a little"} over"
  require not has(self, Cursed) else "is cursed"
}
power Claws { cost = 2, modify turn.damage += 2 }
power Cursed { cost = 2 }
hero Ace { Might = 1 }
action turn(actor) {
  damage = 1d6 + actor.Might
  for foe in foes(actor) { foe.Body -= damage }
}`))
	if err != nil {
		t.Fatal(err)
	}
	options := workbench.AppraiseOptions{Trials: 100}
	if _, err := workbench.Appraise(t.Context(), rules, "Claws", options); err != nil {
		t.Errorf("going a little over the budget was refused: %v", err)
	}
	if _, err := workbench.Appraise(t.Context(), rules, "Cursed", options); err == nil {
		t.Error("breaking another rule was excused")
	}
}
