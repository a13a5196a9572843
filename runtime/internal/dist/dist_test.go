package dist

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/big"
	"slices"
	"strings"
	"testing"

	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/limit"
	"github.com/cowl-lang/cowl/stdlib/dice"
)

func newMeter(tb testing.TB) *limit.Meter {
	return limit.NewMeter(tb.Context(), limit.Limits{Steps: limit.Limits{}.OrDefaults().OddsSteps})
}

func parse(tb testing.TB, notation string) dice.Term {
	tb.Helper()
	term, err := dice.Parse(notation)
	if err != nil {
		tb.Fatalf("%s: %v", notation, err)
	}
	return term
}

// of returns a term's distribution, having checked what holds for every one.
func of(t *testing.T, term dice.Term, exact bool) Dist {
	t.Helper()
	d, err := Of(term, exact, newMeter(t))
	if err != nil {
		t.Fatalf("%s: %v", term, err)
	}
	for i, o := range d.Outcomes {
		if o.Weight.IsZero() || o.Weight.isFloat() == exact || !(o.Weight.Float() >= 0) || i > 0 && o.Value <= d.Outcomes[i-1].Value {
			t.Fatalf("%s: bad outcome %d of chance %v", term, o.Value, o.Weight.Float())
		}
	}
	all := total(d.Outcomes).Add(d.LeftOut)
	if exact && all.Rat().Cmp(big.NewRat(1, 1)) != 0 || math.Abs(all.Float()-1) > 1e-12 {
		t.Fatalf("%s: the chances total %v", term, all.Float())
	}
	if left := d.LeftOut.Float(); left >= 1e-14 || left != 0 && !strings.Contains(term.String(), "!") {
		t.Fatalf("%s leaves out %v", term, left)
	}
	return d
}

func chanceOf(outcomes []Outcome, value int64) Weight {
	at, found := slices.BinarySearchFunc(outcomes, value, func(o Outcome, v int64) int { return int(o.Value - v) })
	if !found {
		return Weight{}
	}
	return outcomes[at].Weight
}

func wantClose(t *testing.T, term dice.Term, got, want []Outcome, tolerance float64) {
	t.Helper()
	for _, o := range slices.Concat(got, want) {
		a, b := chanceOf(got, o.Value).Float(), chanceOf(want, o.Value).Float()
		if !(math.Abs(a-b) <= tolerance) {
			t.Fatalf("%s: the chance of %d is %v, want %v", term, o.Value, a, b)
		}
	}
}

func TestKnownFractions(t *testing.T) {
	for _, c := range []struct {
		notation string
		value    int64
		want     string
	}{
		{"0d6", 0, "1"},
		{"3d6", 10, "1/8"},
		{"4dF", 0, "19/81"},
		{"d66", 35, "1/36"},
		{"d66", 37, "0"},
		{"2d10000", 10001, "1/10000"},
		{"4d6kh3", 13, "43/324"},
		{"20d10kh5", 47, "113359105433341411/800000000000000000"},
		{"30d10cs>=8", 9, "3145815579155579258310064683/20000000000000000000000000000"},
		{"25d6", 87, "329399435510805475/7107572007482425344"},
		{"3d6!", 9, "13/144"},
		{"d6rr1rr2", 3, "1/4"},
		{"3d6!kh1", 5, "61/216"},
	} {
		if got := chanceOf(of(t, parse(t, c.notation), true).Outcomes, c.value).Rat().RatString(); got != c.want {
			t.Errorf("%s: the chance of %d is %s, want %s", c.notation, c.value, got, c.want)
		}
	}
}

func TestFloatsAgreeWithFractions(t *testing.T) {
	for _, notation := range []string{
		"500d6", "40d100", "3d5000", "30d100kh10", "60d12dl10dh10", "2000d6kl3", "60d6dl1", "10d10!cs>=8", "20d10!kh10",
		"10d10!!kh5", "8d10kh4!", "12d6!>=5dl2", "20d66", "4d6ro1!dl1", "6d6kh4ro1kl2", "3000d6cs6",
	} {
		term := parse(t, notation)
		got, want := of(t, term, false), of(t, term, true)
		wantClose(t, term, got.Outcomes, want.Outcomes, 1e-14)
		if a, b := got.LeftOut.Float(), want.LeftOut.Float(); math.Abs(a-b) > b/1000 {
			t.Errorf("%s leaves out %v in floats, but %v in fractions", term, a, b)
		}
	}
}

func TestMeansOfLargeTerms(t *testing.T) {
	for notation, want := range map[string]float64{
		"20000d6": 70000, "100d100": 5050, "300d6!": 1260, "100000d6kh3": 18, "1001d6dl500dh500": 3.5, "2d100000kh1": 66667.166665,
		"1000d6!kh2": 12, "100000d2cs2": 50000,
	} {
		var mean float64
		for _, o := range of(t, parse(t, notation), false).Outcomes {
			mean += float64(o.Value) * o.Weight.Float()
		}
		if math.Abs(mean/want-1) > 1e-11 {
			t.Errorf("%s: mean %v, want %v", notation, mean, want)
		}
	}
}

func wantCode(t *testing.T, what string, err error, code diag.Code) {
	t.Helper()
	if d, ok := errors.AsType[*diag.Diagnostic](err); !ok || d.Code != code {
		t.Errorf("%s: got %v, want a %s error", what, err, code)
	}
}

func TestHopelessTermsAreRefused(t *testing.T) {
	for _, notation := range []string{
		"1000000000d6", "d1000000000000", "100000d1000", "1000d1000kh500", "50000d6dl1", "d100000!>1", "d1000!!>1",
		"100d100kh50ro1kh3", "50d20!1dl1", "20d10kh10ro1kh5", "10d10!ro1dl2", "99999d6!kh3",
	} {
		for _, exact := range []bool{false, true} {
			_, err := Of(parse(t, notation), exact, newMeter(t))
			wantCode(t, notation, err, diag.Limit)
		}
	}
}

// However little is allowed, and wherever that stops the work, the answer is a limit error or the whole answer.
func TestTightLimitsNeverGiveAWrongAnswer(t *testing.T) {
	for _, notation := range []string{"9d6", "3d90", "5d6!kh2", "6d6rr1kh3!!", "3d6!1dl1ro2kh2", "4d66ro11dl1cs>30"} {
		term := parse(t, notation)
		for _, exact := range []bool{false, true} {
			want, refused := of(t, term, exact), 0
			for n := 1; n < 20_000; n += 1 + n/2 {
				for _, limits := range []limit.Limits{{Steps: n}, {OddsOutcomes: n}, {Bytes: n}, {Dice: n}} {
					got, err := Of(term, exact, limit.NewMeter(t.Context(), limits))
					if err == nil {
						wantClose(t, term, got.Outcomes, want.Outcomes, 0)
						continue
					}
					refused++
					wantCode(t, notation, err, diag.Limit)
				}
			}
			if refused < 4 {
				t.Errorf("%s was refused only %d times", term, refused)
			}
		}
	}
}

func TestCancelAndHoles(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, err := Of(parse(t, "100d100"), false, limit.NewMeter(ctx, limit.Limits{}))
	wantCode(t, "canceled", err, diag.Canceled)
	_, err = Of(parse(t, "2d()"), false, newMeter(t))
	wantCode(t, "a hole", err, diag.Dice)
}

func TestPool(t *testing.T) {
	for _, c := range []struct{ count, sides int64 }{{0, 6}, {3, 1}, {1, 20}, {4, 5}, {70, 2}} {
		term, _ := dice.Sum(c.count, c.sides)
		for _, exact := range []bool{false, true} {
			pools, err := Pool(c.count, c.sides, exact, newMeter(t))
			if err != nil || float64(len(pools)) != multisets(float64(c.count), float64(c.sides)) {
				t.Fatalf("%s: %d pools, %v", term, len(pools), err)
			}
			sums := map[int64]Weight{}
			for i, p := range pools {
				falling := slices.IsSortedFunc(p.Faces, func(a, b int64) int { return int(b - a) })
				if !falling || p.Weight.isFloat() == exact || i > 0 && slices.Compare(pools[i-1].Faces, p.Faces) >= 0 {
					t.Fatalf("%s: bad pool %v", term, p.Faces)
				}
				var sum int64
				for _, face := range p.Faces {
					sum += face
				}
				sums[sum] = sums[sum].Add(p.Weight)
			}
			wantClose(t, term, sorted(sums), of(t, term, exact).Outcomes, 1e-15)
		}
	}
	for _, c := range [][2]int64{{400, 100}, {100_000, 2}, {1_000_000, 1}, {1, 1_000_000_000}} {
		_, err := Pool(c[0], c[1], false, newMeter(t))
		wantCode(t, fmt.Sprint(c), err, diag.Limit)
	}
	_, err := Pool(-1, 6, false, newMeter(t))
	wantCode(t, "a negative pool", err, diag.Dice)
}

func BenchmarkOf(b *testing.B) {
	for _, notation := range []string{
		"3d6", "500d6", "100d100", "20d10kh5", "30d100kh10", "60d12dl10dh10", "10d10!cs>=8", "20d10!kh10", "4d6ro1!dl1",
	} {
		for _, mode := range []string{"float", "exact"} {
			b.Run(notation+"/"+mode, func(b *testing.B) {
				term := parse(b, notation)
				for b.Loop() {
					if _, err := Of(term, mode == "exact", newMeter(b)); err != nil {
						b.Fatal(err)
					}
				}
			})
		}
	}
}
