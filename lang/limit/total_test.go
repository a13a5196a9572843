package limit

import (
	"errors"
	"testing"
)

func TestATotalBoundsManyEvaluations(t *testing.T) {
	const steps = 1_000_000
	spent := errors.New("spent")
	for _, each := range []int{1, stepsBetweenChecks - 1, 50_000} {
		for _, lent := range []bool{false, true} {
			ctx := WithTotal(t.Context(), steps, spent)
			meter := NewMeter(t.Context(), Limits{})
			evaluate := func() (err error) {
				meter.Start(ctx)
				if lent {
					defer meter.Repay(*meter)
					meter.Lend(each)
				}
				for i := 0; i < each && err == nil; i++ {
					err = meter.Spend(1)
				}
				return err
			}
			finished := 0
			for finished < steps && evaluate() == nil {
				finished++
			}
			cost := each + stepsPerEvaluation
			if lent {
				cost += stepsPerLoan
			}
			if want := steps / cost; finished < want-1 || finished > want+1 || !errors.Is(evaluate(), spent) {
				t.Errorf("%d evaluations of %d steps finished (lent: %v), want %d", finished, each, lent, want)
			}
			meter.Start(t.Context())
			if err := meter.Spend(2 * steps); err != nil {
				t.Errorf("under another context: %v", err)
			}
		}
	}
}
