package stdlib

import (
	"math/bits"
	"slices"
	"unicode/utf8"

	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/limit"
	"github.com/cowl-lang/cowl/lang/value"
)

var listFunctions = []Function{
	{"sum(list)", "Adds up a list.", "sum(1..4) → 10", onList(sum)},
	{"count(list, value?)", "How many items a list has, or how many of them equal a value. For a text, its characters.", "count([6, 2, 6], 6) → 2", count},
	{"any(list)", "Whether at least one item is true.", "any([n > 2 for n in 1..3]) → true", onList(contains(true))},
	{"all(list)", "Whether every item is true.", "all([n > 2 for n in 1..3]) → false", onList(contains(false))},
	{"first(list, count?)", "The first item, or none if there is none. With a count, a list of at most that many.", "first([6, 5, 2], 2) → [6, 5]", onList(end(false))},
	{"last(list, count?)", "The last item, or none if there is none. With a count, a list of at most that many.", "last([6, 5, 2]) → 2", onList(end(true))},
	{"sort(list, by?)", "The list from lowest to highest, or in the order of a second list of scores. Ties keep their order.", `sort(["a", "b"], by = [2, 1]) → ["b", "a"]`, onList(sort)},
	{"highest(list, by?)", "The first item with the highest score, or none if there is none. Scores that are lists are compared item by item.", `highest(["a", "b"], by = [1, 2]) → "b"`, onList(best(1))},
	{"lowest(list, by?)", "The first item with the lowest score, or none if there is none.", `lowest(["a", "b"], by = [1, 2]) → "a"`, onList(best(-1))},
	{"reverse(list)", "The list backwards.", "reverse(1..3) → [3, 2, 1]", onList(reverse)},
	{"unique(list)", "The list with each value once.", "unique([2, 1, 2]) → [2, 1]", onList(unique)},
	{"without(list, value)", "The list less every item that equals the value.", "without([2, 1, 2], 2) → [1]", onList(without)},
	{"position(list, value)", "Where the value first stands, counting from 1, or none.", "position([5, 7], 7) → 2", onList(position)},
	{"flatten(list)", "A list of lists, joined into one.", "flatten([[1], [2, 3]]) → [1, 2, 3]", onList(flatten)},
}

func sum(meter *limit.Meter, items, _ []value.Value) (value.Value, error) {
	total := value.Int(0)
	for _, item := range items {
		var err error
		total, err = value.Add(total, item)
		if err == nil {
			err = meter.Number(total)
		}
		if err != nil {
			return value.Value{}, err
		}
	}
	return total, nil
}

func count(meter *limit.Meter, args []value.Value) (value.Value, error) {
	if text, ok := args[0].AsText(); ok && len(args) == 1 {
		return value.Int(int64(utf8.RuneCountInString(text))), meter.Spend(len(text) / 64)
	}
	if items, ok := args[0].AsList(); ok && len(args) == 1 {
		return value.Int(int64(len(items))), nil
	}
	items, err := listOf(meter, args[0])
	var matches int64
	for _, item := range items {
		if value.Equal(item, args[1]) {
			matches++
		}
	}
	return value.Int(matches), err
}

// contains answers any, for which one true decides, and all, for which one false does.
func contains(decider bool) func(*limit.Meter, []value.Value, []value.Value) (value.Value, error) {
	return func(_ *limit.Meter, items, _ []value.Value) (value.Value, error) {
		answer := !decider
		for _, item := range items {
			truth, ok := item.AsBool()
			if !ok {
				return value.Value{}, item.Mismatch("true or false")
			}
			if truth == decider {
				answer = decider
			}
		}
		return value.Bool(answer), nil
	}
}

func end(fromBack bool) func(*limit.Meter, []value.Value, []value.Value) (value.Value, error) {
	return func(meter *limit.Meter, items, rest []value.Value) (value.Value, error) {
		n := 1
		if len(rest) > 0 {
			var err error
			n, err = countOf(rest[0])
			if err != nil {
				return value.Value{}, err
			}
		}
		n = min(n, len(items))
		if fromBack {
			items = items[len(items)-n:]
		}
		switch {
		case len(rest) > 0:
			return newList(meter, items[:n])
		case n == 0:
			return value.Value{}, nil
		}
		return items[0], nil
	}
}

func scoresFor(meter *limit.Meter, items, rest []value.Value) ([]value.Value, error) {
	if len(rest) == 0 {
		return items, nil
	}
	scores, err := listOf(meter, rest[0])
	if err == nil && len(scores) != len(items) {
		err = diag.New(diag.Pos{}, diag.Range, "there are %d items but %d scores", len(items), len(scores)).
			WithFix("give one score for each, like by = [x.Body for x in list]")
	}
	return scores, err
}

func sort(meter *limit.Meter, items, rest []value.Value) (value.Value, error) {
	scores, err := scoresFor(meter, items, rest)
	if err == nil {
		err = meter.Spend(len(items) * bits.Len(uint(len(items))) / 2)
	}
	if err != nil {
		return value.Value{}, err
	}
	order := make([]int, len(items))
	for i := range order {
		order[i] = i
	}
	slices.SortFunc(order, func(a, b int) int {
		result, fault := value.Compare(scores[a], scores[b])
		if fault != nil {
			err = fault
		}
		if result == 0 {
			return a - b
		}
		return result
	})
	if err != nil {
		return value.Value{}, err
	}
	sorted := make([]value.Value, len(items))
	for i, from := range order {
		sorted[i] = items[from]
	}
	return newList(meter, sorted)
}

func best(direction int) func(*limit.Meter, []value.Value, []value.Value) (value.Value, error) {
	return func(meter *limit.Meter, items, rest []value.Value) (value.Value, error) {
		scores, err := scoresFor(meter, items, rest)
		if err != nil || len(items) == 0 {
			return value.Value{}, err
		}
		i, err := indexOfExtreme(scores, direction)
		return items[i], err
	}
}

func reverse(meter *limit.Meter, items, _ []value.Value) (value.Value, error) {
	reversed := slices.Clone(items)
	slices.Reverse(reversed)
	return newList(meter, reversed)
}

func unique(meter *limit.Meter, items, _ []value.Value) (value.Value, error) {
	var kept []value.Value
	if !slices.ContainsFunc(items, func(item value.Value) bool { n, _ := item.AsInt(); return item != value.Int(n) }) {
		seen := map[value.Value]bool{}
		for _, item := range items {
			if !seen[item] {
				seen[item], kept = true, append(kept, item)
			}
		}
		return newList(meter, kept)
	}
	for _, item := range items {
		size, _ := item.Extent()
		if err := meter.Spend(len(kept) * (1 + size) / 8); err != nil {
			return value.Value{}, err
		}
		if !slices.ContainsFunc(kept, func(other value.Value) bool { return value.Equal(item, other) }) {
			kept = append(kept, item)
		}
	}
	return newList(meter, kept)
}

func without(meter *limit.Meter, items, rest []value.Value) (value.Value, error) {
	return newList(meter, slices.DeleteFunc(slices.Clone(items), func(item value.Value) bool { return value.Equal(item, rest[0]) }))
}

func position(_ *limit.Meter, items, rest []value.Value) (value.Value, error) {
	if i := slices.IndexFunc(items, func(item value.Value) bool { return value.Equal(item, rest[0]) }); i >= 0 {
		return value.Int(int64(i + 1)), nil
	}
	return value.Value{}, nil
}

func flatten(meter *limit.Meter, items, _ []value.Value) (value.Value, error) {
	var flat []value.Value
	for _, item := range items {
		if inner, ok := item.AsList(); ok {
			flat = append(flat, inner...)
		} else {
			flat = append(flat, item)
		}
	}
	return newList(meter, flat)
}
