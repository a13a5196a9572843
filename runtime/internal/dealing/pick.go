package dealing

import (
	"fmt"
	"slices"

	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime/internal/eval"
	"github.com/cowl-lang/cowl/runtime/internal/model"
	"github.com/cowl-lang/cowl/runtime/internal/trace"
)

func pick(t *eval.Thread, c eval.Call) value.Value {
	const countParam, weightsParam = 1, 2
	pos := *c.At
	items := t.Items(c.Args[0], pos)
	var weights []int64
	if len(c.Args) > weightsParam {
		weights = weightsFor(t, len(items), c.Args[weightsParam], pos)
	}
	var picked value.Value
	var label string
	if len(c.Args) == countParam+1 || !c.Arg(countParam).IsNone() {
		count := t.Whole(c.Args[countParam], pos)
		picked = t.NewList(pickSeveral(t, items, weights, count, pos), pos)
		label = fmt.Sprintf("pick %d", count)
	} else {
		picked = items[pickIndex(t, len(items), weights, pos)]
		label = "pick"
	}
	if t.Trace != nil {
		if weights != nil {
			label = "weighted " + label
		}
		t.Trace.Add(&trace.Node{Kind: trace.Roll, Label: fmt.Sprintf("%s of %d", label, len(items)), Value: picked, Pos: pos})
	}
	return picked
}

// weightsFor checks the weights of a list of count items, and returns whole numbers in the same proportions.
func weightsFor(t *eval.Thread, count int, list value.Value, pos diag.Pos) []int64 {
	given := t.Items(list, pos)
	if len(given) != count {
		t.Failf(pos, diag.Range, "pick needs one weight for each item, but the list has %d and the weights are %d", count, len(given))
	}
	t.Spend(count, pos)
	weights, err := model.WholeWeights(given)
	t.CheckAt(pos, err)
	return weights
}

// pickIndex chooses among count items: evenly, if weights is nil.
func pickIndex(t *eval.Thread, count int, weights []int64, pos diag.Pos) int {
	switch {
	case count == 0:
		t.Failf(pos, diag.Range, "there is nothing to pick from an empty list")
	case weights != nil:
		return eval.WeightedIndex(t, weights, pos)
	case count == 1:
		return 0
	}
	return int(t.Face(1, int64(count), pos) - 1)
}

// pickSeveral returns items in the order in which they are picked, and none of them twice.
func pickSeveral(t *eval.Thread, items []value.Value, weights []int64, count int64, pos diag.Pos) []value.Value {
	if count < 0 || count > int64(len(items)) {
		t.Fail(pos, diag.New(pos, diag.Range, "pick cannot take %d from a list of %d", count, len(items)).
			WithFix("to take as many as there are, give the count as clamp(n, 0, count(list))"))
	}
	items = slices.Clone(items)
	picked := make([]value.Value, count)
	for n := range picked {
		t.Spend(len(items)/eval.ItemsPerStep, pos)
		i := pickIndex(t, len(items), weights, pos)
		picked[n] = items[i]
		items = slices.Delete(items, i, i+1)
		if weights != nil {
			weights = slices.Delete(weights, i, i+1)
		}
	}
	return picked
}
