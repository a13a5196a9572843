package fight

import (
	"testing"

	"github.com/cowl-lang/cowl/runtime/internal/chance"
	"github.com/cowl-lang/cowl/runtime/internal/model"
	"github.com/cowl-lang/cowl/runtime/internal/resolve"
)

// The fight loop is the last to add its built-ins, so a game that has one must have them all.
func TestEveryBuiltInIsCarriedOut(t *testing.T) {
	loop := New(resolve.New(&model.Rules{}, &chance.Source{}, resolve.DefaultTuning))
	for _, builtIn := range model.BuiltIns {
		needsGame := loop.Builtins[builtIn.ID] != nil
		switch {
		case builtIn.Call != nil && needsGame:
			t.Errorf("%s is carried out in two places", builtIn.Name())
		case builtIn.Call == nil && !needsGame && (builtIn.TakesValues() || loop.Forms[builtIn.ID] == nil):
			t.Errorf("nothing carries out %s", builtIn.Name())
		}
	}
}
