package appraise

import (
	"math"
	"testing"

	"github.com/cowl-lang/cowl/cmd/cowl/internal/estimate"
)

func giving(logOdds, price float64) measurement {
	return measurement{bouts: []bout{{price: price, wins: 10_000 / (1 + math.Exp(-logOdds)), fights: 10_000, active: true}}}
}

func TestOneMispricedPurchaseDoesNotMoveTheRate(t *testing.T) {
	mk := market{giving(0.25, 1), giving(0.5, 2), giving(1, 4), giving(3, 1)}
	if worth := mk.worth(giving(1.5, 99), false); math.Abs(worth.Value-6) > 1e-9 || worth.Low < 5 || worth.Low > 5.9 || worth.High < 6.1 || worth.High > 7 {
		t.Errorf("got %+v, want 6 give or take a little", worth)
	}
}

func TestASampleOfPricesThatDisagreeWidensTheInterval(t *testing.T) {
	mk := market{giving(1, 1), giving(1, 2), giving(1, 4), giving(1, 8), giving(1, 16)}
	whole, sample := mk.worth(giving(1, 1), false), mk.worth(giving(1, 1), true)
	if whole.Value != sample.Value || whole.Low < 3.5 || whole.High > 4.5 || sample.Low > 2.1 || sample.High < 7.9 {
		t.Errorf("got %+v from all the prices, and %+v from a sample", whole, sample)
	}
}

func TestBatchesAddUp(t *testing.T) {
	for _, fights := range []int{1, 13, 16, 17, 64, 250} {
		total := 0
		for i, b := range batchesOf(fights) {
			if total += b.fights; b.number != i || b.fights < 1 {
				t.Errorf("batch %d of %d fights is %+v", i, fights, b)
			}
		}
		if total != fights {
			t.Errorf("%d fights became %d", fights, total)
		}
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
