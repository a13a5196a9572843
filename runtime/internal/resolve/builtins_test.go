package resolve

import (
	"testing"

	"github.com/cowl-lang/cowl/runtime/internal/model"
)

func TestEveryBuiltInIsCarriedOutInOnePlace(t *testing.T) {
	for _, builtIn := range model.BuiltIns {
		isSpecial := specialForms[builtIn.ID] != nil
		places := 0
		for _, isThere := range []bool{builtIn.Call != nil, builtins[builtIn.ID] != nil, isSpecial, builtIn.Has(model.RunsFight)} {
			if isThere {
				places++
			}
		}
		if places != 1 {
			t.Errorf("%s has %d implementations", builtIn.Name(), places)
		}
		if isSpecial != builtIn.Has(model.Imagines|model.ReadsCode) {
			t.Errorf("%s must be a special form just if it needs its argument as written", builtIn.Name())
		}
	}
}
