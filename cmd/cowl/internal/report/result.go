package report

import (
	"strings"

	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime"
)

// Result writes what an evaluation said, and its value with the dice behind it.
func Result(p Printer, result runtime.Result) {
	var dice []string
	for h := range result.Trace.All {
		switch h.Kind {
		case "say":
			p.Line(h.Label)
		case "roll":
			dice = append(dice, h.String())
		}
	}
	if result.HasValue {
		Value(p, result.Value)
	}
	if len(dice) > 0 {
		p.In(Dim).Line("  " + strings.Join(dice, ", "))
	}
}

// Value writes a value: a record with a line for each field that is set.
func Value(p Printer, v value.Value) {
	shape, values, ok := v.AsRecord()
	if !ok {
		p.In(Bold).Line(v.String())
		return
	}
	var table Table
	for i, name := range shape.Names() {
		if !values[i].IsNone() {
			table.Add(name, values[i].String())
		}
	}
	table.Print(p)
}

// Why writes a whole trace.
func Why(p Printer, trace runtime.Trace) {
	if text := strings.TrimRight(trace.String(), "\n"); text != "" {
		p.Line(text)
	}
}
