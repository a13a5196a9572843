package workbench

import (
	"testing"

	"github.com/cowl-lang/cowl/lang"
	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime"
)

func TestATraitWithNoPositionsKeepsItsValuesToItself(t *testing.T) {
	rules, err := runtime.Loader{}.Load(t.Context(), runtime.Text("contest", contest+"\nplayer Lad { perk Nudge }"))
	if err != nil {
		t.Fatal(err)
	}
	body := []lang.Item{assignment("cost", value.Int(7)), assignment("active", value.Bool(false))}
	rules, err = engine.WithLayer(t.Context(), rules, []lang.Item{
		&lang.Decl{Noun: nameNode("perk"), Name: nameNode("Built"), Body: body},
	})
	if err != nil {
		t.Fatal(err)
	}
	result, err := rules.NewGame(runtime.Options{}).Eval(t.Context(),
		"apply(Kid, Built); [Built.cost, held(Kid, Built).active, held(Lad, Nudge).level]")
	if err != nil || result.Value.String() != "[7, false, 1]" {
		t.Errorf("got %v, %v", result.Value, err)
	}
}
