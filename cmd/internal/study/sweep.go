package study

import (
	"slices"
	"strings"

	"github.com/cowl-lang/cowl/lang/value"
)

// A Sweep is the names that take several values: none, one, or two for a grid.
// Its steps are every combination, with the last name changing fastest.
type Sweep []Swept

// Swept is a variable or setting, and the values that it takes in turn.
type Swept struct {
	Name   string
	Values []value.Value
}

// Steps returns how many times the question is asked.
func (s Sweep) Steps() int {
	steps := 1
	for _, swept := range s {
		steps *= len(swept.Values)
	}
	return steps
}

// At returns the value of each name at a step.
func (s Sweep) At(step int) []value.Value {
	values := make([]value.Value, len(s))
	for i, swept := range slices.Backward(s) {
		values[i] = swept.Values[step%len(swept.Values)]
		step /= len(swept.Values)
	}
	return values
}

func (s Sweep) isGrid() bool { return len(s) == 2 }

// label returns a step as "a=1, b=2", with equals between each name and its value.
func (s Sweep) label(step int, equals string) string {
	var parts []string
	for i, v := range s.At(step) {
		parts = append(parts, s[i].Name+equals+v.String())
	}
	return strings.Join(parts, ", ")
}

func (s Sweep) json(step int) map[string]value.Value {
	values := map[string]value.Value{}
	for i, v := range s.At(step) {
		values[s[i].Name] = v
	}
	return values
}

// headings and cells are the sweep's columns of a spreadsheet.
func (s Sweep) headings() (names []string) {
	for _, swept := range s {
		names = append(names, swept.Name)
	}
	return names
}

func (s Sweep) cells(step int) (cells []string) {
	for _, v := range s.At(step) {
		cells = append(cells, cellOf(v))
	}
	return cells
}
