package value_test

import (
	"math"
	"math/big"
	"testing"

	"github.com/cowl-lang/cowl/lang/value"
)

func TestWholeNumbersAreExactPastTheEdgesOfInt64(t *testing.T) {
	edges := []int64{math.MinInt64, math.MinInt64 + 1, -1 << 62, -1 << 30, -1, 0, 1, 1 << 30, 1 << 62, math.MaxInt64}
	for _, x := range edges {
		for _, y := range edges {
			a, b := value.Int(x), value.Int(y)
			bigX, bigY := big.NewRat(x, 1), big.NewRat(y, 1)
			if got, err := value.Add(a, b); err != nil || !value.Identical(got, value.Rat(new(big.Rat).Add(bigX, bigY))) {
				t.Errorf("%d + %d gives %v, %v", x, y, got, err)
			}
			if got, err := value.Sub(a, b); err != nil || !value.Identical(got, value.Rat(new(big.Rat).Sub(bigX, bigY))) {
				t.Errorf("%d - %d gives %v, %v", x, y, got, err)
			}
			if got, err := value.Compare(a, b); err != nil || got != bigX.Cmp(bigY) {
				t.Errorf("comparing %d with %d gives %v, %v", x, y, got, err)
			}
		}
	}
}

func TestAddingWholeNumbersAllocatesNothing(t *testing.T) {
	total := value.Int(1 << 40)
	allocations := testing.AllocsPerRun(10, func() { total, _ = value.Add(total, value.Int(7)) })
	if allocations > 0 {
		t.Errorf("one sum allocates %v times", allocations)
	}
}

func TestParseNumber(t *testing.T) {
	for text, want := range map[string]string{
		"010": "10", "+7": "7", "-0": "0", "3.": "3", "-0.50": "-1/2", "9223372036854775808": "9223372036854775808",
	} {
		if got, ok := value.ParseNumber(text); !ok || got.String() != want {
			t.Errorf("%q gives %v, want %s", text, got, want)
		}
	}
	for _, text := range []string{"", "-", "1_000", "0x10", "+-1", "1e3"} {
		if got, ok := value.ParseNumber(text); ok {
			t.Errorf("%q is read as %v", text, got)
		}
	}
}
