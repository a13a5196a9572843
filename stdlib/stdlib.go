// Package stdlib holds the built-in functions that need no game: those on numbers, texts and lists.
package stdlib

import (
	"slices"

	"github.com/cowl-lang/cowl/lang/limit"
	"github.com/cowl-lang/cowl/lang/value"
)

// A Function is one built-in.
type Function struct {
	// Signature is how it is called. A parameter that ends in "?" may be left out, and one that ends in "…" repeats.
	Signature string
	About     string
	// Example is a line of code, " → ", and what it gives.
	Example string
	// Call gets the arguments in the order of Signature, up to the last that was given. It must not keep args.
	Call func(meter *limit.Meter, args []value.Value) (value.Value, error)
}

// Functions returns the built-ins, by topic.
func Functions() []Function { return slices.Concat(numberFunctions, listFunctions, textFunctions) }

// listOf returns the items of a list, and counts the work of going through them.
func listOf(meter *limit.Meter, v value.Value) ([]value.Value, error) {
	items, ok := v.AsList()
	if !ok {
		return nil, v.Mismatch("a list")
	}
	const itemsPerStep = 4
	size, _ := v.Extent()
	return items, meter.Spend(size / itemsPerStep)
}

// onList adapts a function whose first argument is a list.
func onList(call func(meter *limit.Meter, items, rest []value.Value) (value.Value, error)) func(*limit.Meter, []value.Value) (value.Value, error) {
	return func(meter *limit.Meter, args []value.Value) (value.Value, error) {
		items, err := listOf(meter, args[0])
		if err != nil {
			return value.Value{}, err
		}
		return call(meter, items, args[1:])
	}
}

func newList(meter *limit.Meter, items []value.Value) (value.Value, error) {
	return value.List(items...), meter.MakeList(len(items))
}

func newText(meter *limit.Meter, text string) (value.Value, error) {
	return value.Text(text), meter.MakeText(len(text))
}

func countOf(v value.Value) (int, error) {
	const most = 1<<31 - 1
	n, ok := v.AsInt()
	if !ok || n < 0 {
		return 0, v.Mismatch("a whole number, 0 or more,")
	}
	return int(min(n, most)), nil
}
