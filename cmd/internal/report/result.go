package report

import (
	"fmt"
	"math/big"
	"regexp"

	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime"
	"github.com/cowl-lang/cowl/runtime/present"
)

// mostDetails is how many rolls, and how many effects, are listed under a value.
const mostDetails = 12

// Result writes what an evaluation said, then its value, then its dice and effects unless the rules have told of them.
func Result(p Printer, result runtime.Result) {
	summary := present.Summarize(result.Trace)
	for _, text := range textsOf(summary, present.Said) {
		p.Line(text)
	}
	if result.HasValue {
		Value(p, result.Value)
	}
	details(p, textsOf(summary, present.Roll), "more roll")
	details(p, textsOf(summary, present.Change), "more change")
}

// Said returns what the rules said.
func Said(trace runtime.Trace) []string { return textsOf(present.Summarize(trace), present.Said) }

func textsOf(lines present.Narration, kind present.Kind) []string {
	var texts []string
	for _, line := range lines {
		if line.Kind == kind {
			texts = append(texts, line.Text)
		}
	}
	return texts
}

func details(p Printer, lines []string, more string) {
	for _, text := range lines[:min(len(lines), mostDetails)] {
		p.In(Dim).Line(indent + text)
	}
	if len(lines) > mostDetails {
		p.In(Dim).Line(indent + "and " + Count(len(lines)-mostDetails, more))
	}
}

// Value writes a value, and a record with a line for each field that is set.
func Value(p Printer, v value.Value) {
	var table Table
	if shape, values, ok := v.AsRecord(); ok {
		for i, name := range shape.Names() {
			if !values[i].IsNone() {
				table.Add(name, readable(values[i]))
			}
		}
	}
	table.Print(p)
	if len(table.Rows) == 0 {
		p.In(Bold).Line(readable(v))
	}
}

// A TraceWriter is an output that lays a trace out itself, as a web page does.
type TraceWriter interface{ WriteTrace(runtime.Trace) }

// Why writes a whole trace, and then the value.
func Why(p Printer, result runtime.Result) {
	if out, laysOut := p.out.(TraceWriter); laysOut {
		out.WriteTrace(result.Trace)
	} else if len(result.Trace) > 0 {
		p.Line(result.Trace.String())
	}
	if result.HasValue {
		p.In(Bold).Line(readable(result.Value))
	}
}

var longFraction = regexp.MustCompile(fmt.Sprintf(`-?\d+/\d{%d,}`, mostDigits+1))

// readable gives a value's text with a decimal for each fraction that is too long to read, such as the chance of winning a fight.
func readable(v value.Value) string {
	return longFraction.ReplaceAllStringFunc(v.String(), func(fraction string) string {
		exact, ok := new(big.Rat).SetString(fraction)
		if !ok {
			return fraction
		}
		return "about " + new(big.Float).SetRat(exact).Text('g', 12)
	})
}
