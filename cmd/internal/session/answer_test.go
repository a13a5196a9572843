package session

import (
	"testing"

	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime"
)

func TestOnlyARunOfNumbersIsOfferedAsARange(t *testing.T) {
	for want, numbers := range map[string][]int64{"0 to 3": {0, 1, 2, 3}, "one of 0, 1, 3": {0, 1, 3}, "one of 3, 2, 1": {3, 2, 1}, "one of 1, 2": {1, 2}} {
		var q runtime.Question
		for _, n := range numbers {
			q.Choices = append(q.Choices, value.Int(n))
		}
		if got := expected(q); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
