// Package report lays out results for a person: values, odds, sheets and fights.
package report

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"unicode"

	"github.com/cowl-lang/cowl/lang/diag"
)

// A Style is a way to show text on a terminal.
type Style string

// The styles.
const (
	Plain  Style = ""
	Bold   Style = "1"
	Dim    Style = "2"
	Red    Style = "31"
	Green  Style = "32"
	Yellow Style = "33"
	Cyan   Style = "36"
)

// A Printer is an io.Writer that blanks control characters, so that no rule text can send escape codes to a terminal.
// It remembers its first failure, which spares callers a check on every line.
type Printer struct {
	*sink
	style Style
}

type sink struct {
	out    io.Writer
	colour bool
	err    error
}

// NewPrinter returns a printer to out, which shows styles only if colour is true.
func NewPrinter(out io.Writer, colour bool) Printer {
	return Printer{sink: &sink{out: out, colour: colour}}
}

// In returns a printer to the same place, in a style.
func (p Printer) In(style Style) Printer { return Printer{p.sink, style} }

// Held returns a printer that keeps what it is given, and a function that passes all of that on to p.
func (p Printer) Held() (held Printer, release func()) {
	var kept bytes.Buffer
	return NewPrinter(&kept, p.colour), func() {
		if p.err == nil {
			_, p.err = kept.WriteTo(p.out)
		}
	}
}

// Failure returns the first error that writing met.
func (p Printer) Failure() error { return p.err }

func (p Printer) Write(data []byte) (int, error) {
	p.Print(string(data))
	return len(data), p.err
}

// Print writes a text.
func (p Printer) Print(text string) {
	if p.err != nil || text == "" {
		return
	}
	text = Printable(text)
	if p.colour && p.style != Plain {
		body := strings.TrimRight(text, "\n")
		text = "\x1b[" + string(p.style) + "m" + body + "\x1b[0m" + text[len(body):]
	}
	_, p.err = io.WriteString(p.out, text)
}

// Printf writes a formatted text.
func (p Printer) Printf(format string, args ...any) { p.Print(fmt.Sprintf(format, args...)) }

// Line writes a text and ends the line.
func (p Printer) Line(text string) { p.Print(text + "\n") }

// Linef writes a formatted text and ends the line.
func (p Printer) Linef(format string, args ...any) { p.Printf(format+"\n", args...) }

// JSON writes v on one line, with every control character escaped.
func (p Printer) JSON(v any) error {
	var encoded bytes.Buffer
	encoder := json.NewEncoder(&encoded)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(v); err != nil {
		return diag.New(diag.Pos{}, diag.Range, "this result cannot be written as JSON").WithFix("leave out --json")
	}
	var escaped strings.Builder
	for _, r := range encoded.String() {
		if isUnsafe(r) {
			fmt.Fprintf(&escaped, `\u%04x`, r)
		} else {
			escaped.WriteRune(r)
		}
	}
	p.In(Plain).Print(escaped.String())
	return nil
}

// A ChartDrawer is an output that may draw each study's chart, as a web page does.
type ChartDrawer interface{ DrawsCharts() bool }

// HasCharts reports whether a chart is drawn beside what is printed, so that no text need stand in for it.
func (p Printer) HasCharts() bool {
	out, mayDraw := p.out.(ChartDrawer)
	return mayDraw && out.DrawsCharts()
}

// A SheetWriter is an output that offers the text of a sheet for use, as a web page does.
type SheetWriter interface{ WriteSheet(text string) }

// SheetText writes the text of a sheet that is ready to paste.
func (p Printer) SheetText(text string) {
	if out, offers := p.out.(SheetWriter); offers {
		out.WriteSheet(Printable(text))
		return
	}
	p.Line(text)
}

// A FaultWriter is an output that lays faults out itself, as a web page does.
type FaultWriter interface{ WriteFault(*diag.Diagnostic) }

// Faults writes errors and warnings, each with its place, its line and its fix.
func (p Printer) Faults(faults diag.List) {
	for _, fault := range faults {
		if out, laysOut := p.out.(FaultWriter); laysOut {
			out.WriteFault(fault)
			continue
		}
		style := Red
		if fault.Warning {
			style = Yellow
		}
		headline, rest, _ := strings.Cut(render(fault), "\n")
		p.In(style).Line(headline)
		p.Print(rest)
	}
}

// render keeps the line breaks in the fix for a limit, which may be a command to paste.
func render(fault *diag.Diagnostic) string {
	if fault.Code != diag.Limit || !strings.Contains(fault.Fix, "\n") {
		return fault.Render()
	}
	unfixed := *fault
	unfixed.Fix = ""
	return unfixed.Render() + "  fix: " + fault.Fix + "\n"
}

// isUnsafe holds for controls, and for the marks that would turn the rest of a line around, figures and all.
func isUnsafe(r rune) bool {
	return unicode.IsControl(r) && r != '\n' && r != '\t' || r >= '\u202a' && r <= '\u202e' || r >= '\u2066' && r <= '\u2069'
}

// Printable returns text with a space for each control character but a tab or a new line.
func Printable(text string) string {
	return strings.Map(func(r rune) rune {
		if isUnsafe(r) {
			return ' '
		}
		return r
	}, text)
}
