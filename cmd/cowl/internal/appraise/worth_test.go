package appraise

import (
	"math"
	"testing"

	"github.com/cowl-lang/cowl/cmd/cowl/internal/estimate"
)

func TestOneMispricedPurchaseDoesNotMoveTheRate(t *testing.T) {
	giving := func(logOdds, price float64) measurement {
		return measurement{bouts: []bout{{price: price, score: 1 / (1 + math.Exp(-logOdds)), fights: 10_000}}}
	}
	mk := market{giving(0.25, 1), giving(0.5, 2), giving(1, 4), giving(3, 1)}
	if worth := mk.worth(giving(1.5, 99)); math.Abs(worth.Value-6) > 1e-9 || worth.Low < 5 || worth.Low > 5.9 || worth.High < 6.1 || worth.High > 7 {
		t.Errorf("got %+v, want 6 give or take a little", worth)
	}
}

func TestVerdicts(t *testing.T) {
	for _, c := range []struct {
		price, worth float64
		offScale     bool
		want         string
	}{
		{4, 4, false, Fair}, {4, 10, false, Bargain}, {4, 8.5, false, perhaps + Bargain}, {4, 0.5, false, RipOff},
		{4, 1.5, false, perhaps + RipOff}, {4, 20, true, Bargain}, {100, 20, true, Unclear}, {4, -20, true, RipOff},
		{-4, -4, false, Fair}, {-4, 0, false, Bargain}, {-4, -12, false, RipOff}, {0, 0.2, false, Fair},
	} {
		if got := verdictOn(c.price, estimate.Estimate{Value: c.worth, Low: c.worth - 1, High: c.worth + 1}, c.offScale); got != c.want {
			t.Errorf("%+v: got %s", c, got)
		}
	}
}
