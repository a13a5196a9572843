package workbench_test

import (
	"slices"
	"testing"

	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime"
	"github.com/cowl-lang/cowl/runtime/workbench"
)

func evaluator(t *testing.T, code string) func(*runtime.Game) (string, error) {
	return func(game *runtime.Game) (string, error) {
		result, err := game.Eval(t.Context(), code)
		return result.Value.String(), err
	}
}

func TestEachStepStartsFromTheGameAndLeavesItAlone(t *testing.T) {
	game := loadContest().NewGame(runtime.Options{})
	if _, err := evaluator(t, "extra = 100, fix_dice(6)")(game); err != nil {
		t.Fatal(err)
	}
	const code = "total = extra + 10 * Kid.spent + Kid.Body + d6, Kid.Body = 0, total"
	got, err := workbench.Sweep(t.Context(), game, "NudgeCost", []value.Value{value.Int(2), value.Int(3)}, evaluator(t, code))
	if err != nil || !slices.Equal(got, []string{"127", "137"}) {
		t.Errorf("got %v, %v", got, err)
	}
	if after, err := evaluator(t, code)(game); after != "117" {
		t.Errorf("afterwards the game gives %v, %v", after, err)
	}
}

func TestASweepKeepsTheAnswersBeforeAnError(t *testing.T) {
	game := loadContest().NewGame(runtime.Options{})
	values := []value.Value{value.Int(2), value.Int(0), value.Int(3)}
	got, err := workbench.Sweep(t.Context(), game, "n", values, evaluator(t, "6 / n"))
	if err == nil || !slices.Equal(got, []string{"3"}) {
		t.Errorf("got %v, %v", got, err)
	}
}

func TestASweepRefusesANameThatCodeCouldNotRead(t *testing.T) {
	game := loadContest().NewGame(runtime.Options{})
	for _, name := range []string{"d6", "7", "true", "two words", "", "Kid"} {
		if got, err := workbench.Sweep(t.Context(), game, name, []value.Value{value.Int(1)}, evaluator(t, "1")); err == nil {
			t.Errorf("%q gives %v", name, got)
		}
	}
}
