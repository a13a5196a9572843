package study

import (
	"cmp"
	"slices"

	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime"
)

// A textOrder is the place of each text in a table or a chart. Texts that have none come after the others.
type textOrder map[string]int

// orderOf returns the order in which the rules name the texts of some answers.
func orderOf(answers ...Answer) textOrder {
	// One answer may lack some texts, so each new one goes in just before the next that its answer shares with the others.
	var texts []string
	for _, a := range answers {
		var waiting []string
		for _, text := range a.Texts {
			if place := slices.Index(texts, text); place >= 0 {
				texts = slices.Insert(texts, place, waiting...)
				waiting = nil
			} else {
				waiting = append(waiting, text)
			}
		}
		texts = append(texts, waiting...)
	}
	order := textOrder{}
	for place, text := range texts {
		order[text] = place
	}
	return order
}

func (o textOrder) place(text string) int {
	if place, isPlaced := o[text]; isPlaced {
		return place
	}
	return len(o)
}

// compare is value.Order, but for texts, inside lists and records too.
func (o textOrder) compare(a, b value.Value) int {
	switch {
	case len(o) == 0 || a.Kind() != b.Kind():
		return value.Order(a, b)
	case a.Kind() == value.KindText:
		return cmp.Or(cmp.Compare(o.place(a.Filled()), o.place(b.Filled())), value.Order(a, b))
	}
	return cmp.Or(slices.CompareFunc(partsOf(a), partsOf(b), o.compare), value.Order(a, b))
}

func partsOf(v value.Value) []value.Value {
	if _, fields, isRecord := v.AsRecord(); isRecord {
		return fields
	}
	items, _ := v.AsList()
	return items
}

// asShown returns the answer with its outcomes in the order of a table.
func (a Answer) asShown() runtime.Distribution {
	order := orderOf(a)
	shown := a.Distribution
	shown.Outcomes = slices.SortedStableFunc(slices.Values(a.Outcomes), func(x, y runtime.Outcome) int {
		return order.compare(x.Value, y.Value)
	})
	return shown
}
