package fight

import (
	"testing"

	"github.com/cowl-lang/cowl/runtime/internal/model"
)

func TestTheLoopCarriesOutItsBuiltIns(t *testing.T) {
	provided := new(Loop).builtins()
	for _, builtIn := range model.BuiltIns {
		if got, want := provided[builtIn.ID] != nil, builtIn.Has(model.RunsFight); got != want {
			t.Errorf("%s: the loop has it is %t, and its flag says %t", builtIn.Name(), got, want)
		}
	}
}
