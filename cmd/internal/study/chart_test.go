package study

import (
	"math"
	"testing"

	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime"
)

func oddsOf(t *testing.T, codes ...string) Odds {
	rules, err := runtime.Loader{}.Load(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	odds := Odds{Codes: codes}
	for _, code := range codes {
		distribution, err := rules.NewGame(runtime.Options{}).Odds(t.Context(), code)
		if err != nil {
			t.Fatal(err)
		}
		odds.Answers = append(odds.Answers, Answer{Distribution: distribution, Code: code})
	}
	return odds
}

// heightAt reads a line as someone who looks at the picture does.
func heightAt(line []Point, x float64) float64 {
	for i := 1; i < len(line); i++ {
		if left, right := line[i-1], line[i]; left.X <= x && x <= right.X {
			return left.Y.Value + (right.Y.Value-left.Y.Value)*(x-left.X)/(right.X-left.X)
		}
	}
	return 0
}

func TestALineShowsTheTrueChanceAtEveryWholeNumber(t *testing.T) {
	for _, codes := range [][]string{{"1d6!"}, {"1d6!", "2d6"}, {"2 * 1d6", "5 * 1d4 - 8"}} {
		odds := oddsOf(t, codes...)
		c := odds.Chart()
		if c.Bars {
			t.Fatalf("%v is not drawn in lines", codes)
		}
		for i, answer := range odds.Answers {
			for x := int64(-5); x <= 30; x++ {
				got, want := heightAt(c.Series[i].Points, float64(x)), answer.outcome(value.Int(x)).P
				if math.Abs(got-want) > 1e-12 {
					t.Errorf("%s at %d: the line shows %v, want %v", answer.Code, x, got, want)
				}
			}
		}
	}
}

func TestFractionsAreNotJoinedByALine(t *testing.T) {
	if !oddsOf(t, "1d6! / 2", "1d8").Chart().Bars {
		t.Error("a line would show a chance for values that cannot happen")
	}
}
