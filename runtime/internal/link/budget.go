package link

import (
	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/limit"
)

// A Budget bounds the work of linking and binding. A small file can cause a great deal, since each heir has its own copy
// of all that it inherits.
type Budget struct{ *limit.Meter }

type overBudget struct{ fault *diag.Diagnostic }

// Charge counts work, and abandons the load once there has been too much.
func (b Budget) Charge(steps, bytes int, at diag.Pos) {
	err := b.Spend(steps)
	if err == nil {
		err = b.Take(bytes)
	}
	if err != nil {
		panic(overBudget{diag.From(err, at)})
	}
}

// Within runs work that calls Charge, and returns the fault if that abandoned it.
func (Budget) Within(work func()) (fault *diag.Diagnostic) {
	defer func() {
		switch caught := recover().(type) {
		case nil:
		case overBudget:
			fault = caught.fault
		default:
			panic(caught)
		}
	}()
	work()
	return nil
}

// MostSuggestions is how many faults get a "did you mean". Each search compares with every name,
// so a file full of misspellings would otherwise take quadratic time.
const MostSuggestions = 200
