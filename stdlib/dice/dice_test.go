package dice_test

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/limit"
	"github.com/cowl-lang/cowl/stdlib/dice"
)

var errNoFace = errors.New("no scripted face fits")

type script []int64

func (s *script) Face(low, high int64) (int64, error) {
	if len(*s) == 0 || (*s)[0] < low || (*s)[0] > high {
		return 0, errNoFace
	}
	face := (*s)[0]
	*s = (*s)[1:]
	return face, nil
}

type seeded struct{ *rand.Rand }

func (s seeded) Face(low, high int64) (int64, error) { return low + s.Int64N(high-low+1), nil }

func newRoller(tb testing.TB, limits limit.Limits) *dice.Roller {
	return &dice.Roller{Source: seeded{rand.New(rand.NewPCG(1, 2))}, Meter: limit.NewMeter(tb.Context(), limits)}
}

func parse(tb testing.TB, notation string) dice.Term {
	tb.Helper()
	term, err := dice.Parse(notation)
	if err != nil {
		tb.Fatalf("%s: %v", notation, err)
	}
	return term
}

func wantError(t *testing.T, what string, err error, code diag.Code, words ...string) {
	t.Helper()
	if d, ok := errors.AsType[*diag.Diagnostic](err); !ok || d.Code != code {
		t.Errorf("%s: got %v, want a %s error", what, err, code)
		return
	}
	for _, word := range words {
		if !strings.Contains(err.Error(), word) {
			t.Errorf("%s: %q does not say %q", what, err, word)
		}
	}
}

func TestRoll(t *testing.T) {
	for _, c := range []struct {
		notation string
		faces    script
		total    int64
		shown    string
	}{
		{"3D6", script{2, 4, 5}, 11, "2, 4, 5"},
		{"0d6", nil, 0, ""},
		{"d%", script{100}, 100, "100"},
		{"3dF", script{-1, -1, 0}, -2, "-1, -1, 0"},
		{"2d66", script{3, 5, 6, 1}, 96, "35, 61"},
		{"d(66)", script{7}, 7, "7"},
		{"d660", script{7}, 7, "7"},
		{"4d6KH3", script{6, 5, 4, 1}, 15, "6, 5, 4, (1)"},
		{"3d6k2", script{3, 3, 3}, 6, "3, 3, (3)"},
		{"2d20kl", script{9, 4}, 4, "(9), 4"},
		{"4d6dldh", script{2, 6, 1, 3}, 5, "2, (6), (1), 3"},
		{"2d6kh5", script{3, 4}, 7, "3, 4"},
		{"2d6dl5", script{3, 4}, 0, "(3), (4)"},
		{"2d6!", script{6, 2, 6, 1}, 15, "6!, 2, 6!, 1"},
		{"d6!5", script{5, 6}, 11, "5!, 6"},
		{"d6!>5", script{5}, 5, "5"},
		{"d6!>=5", script{5, 6, 4}, 15, "5!, 6!, 4"},
		{"d6!1!6", script{6, 1, 6, 2}, 15, "6!, 1!, 6!, 2"},
		{"d66!", script{6, 6, 1, 2}, 78, "66!, 12"},
		{"2d6!!kh1", script{6, 6, 6, 1, 2}, 13, "6!+6!+1, (6!+2)"},
		{"3d6kh1!", script{6, 2, 3, 4}, 10, "6!, (2), (3), 4"},
		{"3d6!kh1", script{6, 2, 3, 4}, 6, "6!, (2), (3), (4)"},
		{"d6ro1!", script{1, 6, 1}, 7, "1→6!, 1"},
		{"d6ro1", script{1, 1}, 1, "1→1"},
		{"2d6ro<2", script{1, 2, 5}, 7, "1→5, 2"},
		{"d6ro1ro2", script{1, 2}, 2, "1→2"},
		{"2d6rr<=2", script{1, 2, 2, 4, 5}, 9, "1→2→4, 2→5"},
		{"d6rr1rr2", script{2, 1, 4}, 4, "2→1→4"},
		{"d6rr1", append(slices.Repeat(script{1}, 20), 3), 3, "1→1→1→1→1→1→1→1→1…→3"},
		{"3d6min3max5", script{1, 3, 6}, 11, "1→3, 3, 6→5"},
		{"5d10cs>=8", script{8, 1, 10, 7, 9}, 3, "8*, 1, 10*, 7, 9*"},
		{"3d6dh1cs=6", script{6, 6, 2}, 1, "6*, (6), 2"},
		{"d6!!cs>7", script{6, 2}, 1, "6!+2*"},
		{"d6cs7", script{6}, 0, "6"},
		{"32d1", slices.Repeat(script{1}, 32), 32, strings.Repeat("1, ", 30) + "… 2 more"},
	} {
		r := newRoller(t, limit.Limits{})
		r.Source = &c.faces
		total, err := r.Roll(parse(t, c.notation))
		if err != nil || total != c.total || r.Faces() != c.shown || len(c.faces) > 0 {
			t.Errorf("%s = %d [%s], %v, leaving %v; want %d [%s]", c.notation, total, r.Faces(), err, c.faces, c.total, c.shown)
		}
	}
}

func TestRefusals(t *testing.T) {
	for notation, words := range map[string][]string{
		"":              {"3d6"},
		"3d":            {"sides"},
		"d0":            {"1 side"},
		"d00":           {"d%"},
		"d1!":           {"explosion", "explode", "always"},
		"()d1!":         {"always"},
		"d6!>0":         {"always"},
		"d6ro<7":        {"always"},
		"d2rr1rr2":      {"reroll", "always"},
		"d6min6!":       {"always"},
		"4d6!!>=7":      {"explosion", "explode", "never", "space"},
		"d6max5!":       {"never"},
		"d6min2ro1":     {"never"},
		"d6rr1ro1":      {"never"},
		"d6!!ro6":       {"never"},
		"d66rr17":       {"never"},
		"d6ro1ro1":      {"adds nothing"},
		"d6r1":          {"ro1", "rr1"},
		"d6r":           {"ro1", "rr1"},
		"d6r<3":         {"ro<3", "rr<3"},
		"4d6d1":         {"dl1", "dh1"},
		"4d6h3":         {"kh3", "dh3"},
		"2d20L":         {"kl1", "dl1"},
		"3d6x10":        {"* 10"},
		"d6!p":          {"!!"},
		"4d6mi2":        {"min2"},
		"4d6cf<2":       {"cs<2"},
		"d6!=6":         {"!6", "not equal"},
		"d6!!!":         {"two explosions"},
		"3d6!kh1!":      {"two explosions"},
		"d6ro":          {"needs a number"},
		"d6!>=":         {"needs a number"},
		"d6min":         {"needs a number"},
		"5d10cs":        {"cs>="},
		"5d10cs>=8kh1":  {"last"},
		"5d10cs8cs9":    {"last"},
		"3d6 + 1":       {"not dice notation"},
		"4d6kh(-1)":     {"negative"},
		"4d6kh3unknown": {`"unknown"`},
	} {
		_, err := dice.Parse(notation)
		wantError(t, notation, err, diag.Dice, words...)
	}
}

func TestFill(t *testing.T) {
	for _, c := range []struct {
		notation string
		values   []int64
		want     string // the term, or a word of the error
		ok       bool
	}{
		{"()d6", []int64{3}, "3d6", true},
		{"D()", []int64{66}, "d(66)", true},
		{"()d()!>=()kh()", []int64{4, 6, 5, 3}, "4d6!>=5kh3", true},
		{"4dfro()", []int64{-1}, "4dFro(-1)", true},
		{"d6cs>()", []int64{math.MaxInt64}, "d6cs>9223372036854775807", true},
		{"()d6", []int64{-1}, "negative", false},
		{"2d()", []int64{0}, "1 side", false},
		{"2d()!", []int64{1}, "always", false},
		{"2d6!<()", []int64{math.MinInt64}, "never", false},
		{"2d6", []int64{1}, "given 1", false},
	} {
		open := parse(t, c.notation)
		before := open.String()
		term, err := open.Fill(c.values)
		if !c.ok {
			wantError(t, c.notation, err, diag.Dice, c.want)
		} else if err != nil || term.String() != c.want || term.Holes() != 0 || open.Holes() != len(c.values) {
			t.Errorf("%s with %v = %s, %v; want %s", c.notation, c.values, term, err, c.want)
		}
		if open.String() != before {
			t.Errorf("Fill changed %s into %s", before, open)
		}
	}
	_, err := newRoller(t, limit.Limits{}).Roll(parse(t, "()d6"))
	wantError(t, "an unfilled term", err, diag.Dice, "computed")
}

func TestPlain(t *testing.T) {
	const not = "0 0 false"
	for notation, want := range map[string]string{
		"3d6": "3 6 true", "d%": "1 100 true", "d(66)": "1 66 true", "d66": not, "dF": not, "4d6kh3": not, "()d6": not,
	} {
		if got := fmt.Sprint(parse(t, notation).Plain()); got != want {
			t.Errorf("%s: got %s, want %s", notation, got, want)
		}
	}
}

func TestLimits(t *testing.T) {
	for _, notation := range []string{
		"99999999999999999999d6", "d1000000000001", "999999999999999999d100", "d6min1000000000001",
		"d6" + strings.Repeat("kh1", 51),
	} {
		_, err := dice.Parse(notation)
		wantError(t, notation, err, diag.Limit, "limit")
	}
	for _, notation := range []string{"1000000000d6", "11d6", "d1000000!>1", "d1000000!!>1", "d1000000rr>1", "10d1000ro>1"} {
		_, err := newRoller(t, limit.Limits{Dice: 10}).Roll(parse(t, notation))
		wantError(t, notation, err, diag.Limit, "limit of 10 dice")
	}
	_, err := newRoller(t, limit.Limits{Steps: 100}).Roll(parse(t, "1000d6"))
	wantError(t, "1000d6", err, diag.Limit, "steps")
	if _, err := newRoller(t, limit.Limits{Dice: 10}).Roll(parse(t, "10d6")); err != nil {
		t.Errorf("a roll at the limit: %v", err)
	}
}

func TestSourceErrorsStopTheRoll(t *testing.T) {
	for _, notation := range []string{"2d6", "d6!", "d6!!", "d6rr6", "d66"} {
		r := newRoller(t, limit.Limits{})
		r.Source = &script{6}
		if _, err := r.Roll(parse(t, notation)); !errors.Is(err, errNoFace) {
			t.Errorf("%s: got %v, want the source's error", notation, err)
		}
	}
}

func TestSteadyRollingDoesNotAllocate(t *testing.T) {
	r := newRoller(t, limit.Limits{})
	for notation, values := range map[string][]int64{"()d6": {3}, "()d()": {3, 6}, "()d6ro1!kh3cs>3": {8}} {
		open := parse(t, notation)
		allocations := testing.AllocsPerRun(200, func() {
			term, err := open.Fill(values)
			if err == nil {
				_, err = r.Roll(term)
			}
			if err != nil {
				t.Fatal(err)
			}
		})
		if allocations > 0 {
			t.Errorf("%s allocates %v times a roll", notation, allocations)
		}
	}
}

func FuzzParseAndRoll(f *testing.F) {
	for _, seed := range []string{"3d6", "4dFkh2", "d66!!>60", "()d()!>=()", "6d6dl1min3kh2", "d%rr<5ro9cs>=8", "d6r1", "d(66)max(-1)"} {
		f.Add(seed, int64(3))
	}
	f.Fuzz(func(t *testing.T, notation string, hole int64) {
		r := newRoller(t, limit.Limits{Dice: 500})
		term, err := dice.Parse(notation)
		if err == nil {
			if again := parse(t, term.String()); again.String() != term.String() {
				t.Fatalf("%s reads back as %s", term, again)
			}
			term, err = term.Fill(slices.Repeat([]int64{hole}, term.Holes()))
		}
		if err == nil {
			_, err = r.Roll(term)
		}
		if err != nil {
			if d, ok := errors.AsType[*diag.Diagnostic](err); !ok || d.Code != diag.Dice && d.Code != diag.Limit {
				t.Fatalf("%q: unexpected error %v", notation, err)
			}
		} else if int64(len(r.Dice())) < term.Count() || (r.Faces() == "") != (term.Count() == 0) {
			t.Fatalf("%s rolled %q", term, r.Faces())
		}
	})
}

func BenchmarkRoll(b *testing.B) {
	for _, notation := range []string{"3d6", "4d6kh3", "10d10!cs>=8"} {
		b.Run(notation, func(b *testing.B) {
			r, term := newRoller(b, limit.Limits{Steps: math.MaxInt32}), parse(b, notation)
			for b.Loop() {
				if _, err := r.Roll(term); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
