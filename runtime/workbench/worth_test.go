package workbench

import (
	"math"
	"testing"
)

func giving(logOdds, price float64) measurement {
	return measurement{tallies: []tally{{price: price, wins: 10_000 / (1 + math.Exp(-logOdds)), fights: 10_000, cameIntoPlay: true}}}
}

func TestOneMispricedPurchaseDoesNotMoveTheRate(t *testing.T) {
	mk := market{helpful: []measurement{giving(0.25, 1), giving(0.5, 2), giving(1, 4), giving(3, 1)}}
	if worth := mk.worth(giving(1.5, 99)); math.Abs(worth.Value-6) > 1e-9 || worth.Low < 5 || worth.Low > 5.9 || worth.High < 6.1 || worth.High > 7 {
		t.Errorf("got %+v, want 6 give or take a little", worth)
	}
}

func TestASampleOfPricesThatDisagreeWidensTheInterval(t *testing.T) {
	mk := market{helpful: []measurement{giving(1, 1), giving(1, 2), giving(1, 4), giving(1, 8), giving(1, 16)}}
	whole := mk.worth(giving(1, 1))
	mk.isSample = true
	sample := mk.worth(giving(1, 1))
	if whole.Value != sample.Value || whole.Low < 3.5 || whole.High > 4.5 || sample.Low > 2.1 || sample.High < 7.9 {
		t.Errorf("got %+v from all the prices, and %+v from a sample", whole, sample)
	}
}

func TestBatchesAddUp(t *testing.T) {
	for _, fights := range []int{1, 13, 16, 17, 64, 250} {
		total := 0
		for i, b := range batchesOf(duel, fights) {
			total += b.fights
			if b.number != i || b.fights < 1 {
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
		{4, 4, false, fair}, {4, 10, false, bargain}, {4, 8.5, false, perhaps + bargain}, {4, 0.5, false, ripOff},
		{4, 1.5, false, perhaps + ripOff}, {4, 20, true, bargain}, {100, 20, true, unclear}, {4, -20, true, ripOff},
		{-4, -4, false, fair}, {-4, 0, false, bargain}, {-4, -12, false, ripOff}, {0, 0.2, false, fair},
	} {
		if got := verdictOn(c.price, Estimate{Value: c.worth, Low: c.worth - 1, High: c.worth + 1}, c.offScale); got != c.want {
			t.Errorf("%+v: got %s", c, got)
		}
	}
}
