package dist

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"math/big"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/cowl-lang/cowl/stdlib/dice"
)

var errTooRare = errors.New("this roll is too rare to follow")

// An odometer is a Source that goes through every sequence of faces, one sequence for each roll.
type odometer struct {
	wheels []wheel
	used   int
	oneIn  int64 // the chance of the faces so far
	rarest int64
}

type wheel struct{ face, high int64 }

func (o *odometer) Face(low, high int64) (int64, error) {
	if o.oneIn*(high-low+1) > o.rarest {
		return 0, errTooRare
	}
	if o.used == len(o.wheels) {
		o.wheels = append(o.wheels, wheel{low, high})
	}
	o.used, o.oneIn = o.used+1, o.oneIn*(high-low+1)
	return o.wheels[o.used-1].face, nil
}

func (o *odometer) advance() bool {
	o.used, o.oneIn = 0, 1
	for last := len(o.wheels) - 1; last >= 0; last-- {
		if w := &o.wheels[last]; w.face < w.high {
			w.face++
			return true
		}
		o.wheels = o.wheels[:last]
	}
	return false
}

// enumerate rolls term in every way that is not too rare.
func enumerate(t *testing.T, term dice.Term) Dist {
	source := &odometer{oneIn: 1, rarest: 200_000}
	roller := dice.Roller{Source: source, Meter: newMeter(t)}
	chances := map[int64]Weight{}
	var leftOut Weight
	for more := true; more; more = source.advance() {
		value, err := roller.Roll(term)
		switch w := Ratio(1, source.oneIn, true); {
		case err == nil:
			chances[value] = chances[value].Add(w)
		case errors.Is(err, errTooRare):
			leftOut = leftOut.Add(w)
		default:
			t.Fatalf("%s: %v", term, err)
		}
	}
	return Dist{sorted(chances), leftOut}
}

func sorted(chances map[int64]Weight) (outcomes []Outcome) {
	for _, value := range slices.Sorted(maps.Keys(chances)) {
		outcomes = append(outcomes, Outcome{value, chances[value]})
	}
	return outcomes
}

func randomTerm(r *rand.Rand, mostDice int) dice.Term {
	pick := func(choices ...string) string { return choices[r.IntN(len(choices))] }
	for {
		notation := fmt.Sprintf("%dd%s", 1+r.IntN(mostDice), pick("2", "3", "4", "4", "5", "F"))
		for range r.IntN(5) {
			test := fmt.Sprintf("%s(%d)", pick("", "", "<", ">", "<=", ">="), r.IntN(7)-1)
			notation += pick(
				fmt.Sprint(pick("kh", "kl"), r.IntN(mostDice+1)), fmt.Sprint(pick("dh", "dl"), r.IntN(3)),
				fmt.Sprint(pick("min", "max"), r.IntN(6)), pick("!", "!!")+pick("", test), pick("ro", "rr")+test,
				pick("kh2", "dl1", "cs"+test))
		}
		if term, err := dice.Parse(notation); err == nil {
			return term
		}
	}
}

func TestOddsMatchEveryRoll(t *testing.T) {
	var terms []dice.Term
	for _, notation := range []string{
		"3d6!kh1", "3d6kh1!", "4d6kh3ro1", "2d10!cs>=8", "6d6dl1min3kh2", "2d66kh1", "d66!>60", "3d4!min2dl1", "3d4ro1!kh2",
		"3d4kh2!kl2", "3d4!!kh2ro1kl1", "2dF!!(-1)kh1", "3d4!1dh1",
	} {
		terms = append(terms, parse(t, notation))
	}
	r := rand.New(rand.NewPCG(1, 1))
	for range 400 {
		terms = append(terms, randomTerm(r, 3))
	}
	for _, term := range terms {
		rolled, exact := enumerate(t, term), of(t, term, true)
		wantClose(t, term, of(t, term, false).Outcomes, exact.Outcomes, 2e-14)
		// The rolls that were followed are a floor under each chance. As the chances total 1, that pins them all.
		for _, o := range rolled.Outcomes {
			got := chanceOf(exact.Outcomes, o.Value)
			if got.Add(exact.LeftOut).Rat().Cmp(o.Weight.Rat()) < 0 {
				t.Fatalf("%s: the chance of %d is %v, but rolling gives at least %v", term, o.Value, got.Rat(), o.Weight.Rat())
			}
		}
	}
}

// Enumeration cannot follow explosions far, so the quick methods are also held to the general one.
func TestQuickMethodsMatchTheGeneralOne(t *testing.T) {
	r := rand.New(rand.NewPCG(2, 2))
	for range 300 {
		term := randomTerm(r, 5)
		if strings.Contains(term.String(), "!!") && term.Count() > 2 {
			continue // too many sets of dice for the general method
		}
		j := newJob(floats{}, term, newMeter(t))
		want := j.general(j.parts)
		if j.err != nil {
			t.Fatalf("%s: %v", term, j.err)
		}
		wantClose(t, term, of(t, term, false).Outcomes, want, 5e-14)
	}
}

func TestWeightsMatchRationals(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 3))
	type both struct {
		w Weight
		r *big.Rat
	}
	for range 200 {
		known := []both{{Weight{}, new(big.Rat)}}
		for _, den := range []int64{1, 6, 20, 1 << 32, math.MaxInt64, 1 + r.Int64N(1e12)} {
			num := den - r.Int64N(den)
			known = append(known, both{Ratio(num, den, true), big.NewRat(num, den)})
		}
		for range 25 {
			a, b := known[r.IntN(len(known))], known[r.IntN(len(known))]
			known = append(known, both{a.w.Add(b.w), new(big.Rat).Add(a.r, b.r)}, both{a.w.Mul(b.w), new(big.Rat).Mul(a.r, b.r)})
		}
		for _, k := range known {
			want, _ := k.r.Float64()
			if k.w.Rat().Cmp(k.r) != 0 || math.Abs(k.w.Float()-want) > want*1e-15 || k.w.IsZero() != (k.r.Sign() == 0) {
				t.Fatalf("got %v (%v), want %v", k.w.Rat(), k.w.Float(), k.r)
			}
		}
	}
}

func TestSortsOfWeight(t *testing.T) {
	half, exactHalf := Ratio(1, 2, false), Ratio(1, 2, true)
	if mixed := half.Mul(exactHalf).Add(exactHalf); mixed.Rat() != nil || mixed.Float() != 0.75 {
		t.Errorf("a mix of sorts gave %v, %v", mixed.Rat(), mixed.Float())
	}
	tiny := Ratio(1, math.MaxInt64, true)
	if half.Cost() != 0 || tiny.Cost() != 0 || tiny.Mul(tiny).Cost() == 0 {
		t.Error("only large fractions should cost extra")
	}
	if n := testing.AllocsPerRun(10, func() { exactHalf.Mul(exactHalf).Add(exactHalf) }); n > 0 {
		t.Errorf("small fractions allocate %v times", n)
	}
}
