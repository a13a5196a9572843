package report

import (
	"cmp"
	"strings"

	"github.com/cowl-lang/cowl/runtime"
)

// Declaration writes what something is, where it is declared, and its text as it stands after any patches.
func Declaration(p Printer, d runtime.Declaration) {
	p.In(Bold).Print(d.Noun + " " + cmp.Or(d.Signature, d.Name))
	if d.Owner != "" && d.Pos.Known() {
		p.Print(", of " + d.Owner)
	}
	if d.Pos.Known() {
		p.In(Dim).Print("  " + d.Pos.FileLine())
	}
	p.Line("")
	if d.About != "" {
		p.Line(d.About)
	}
	if d.Example != "" {
		p.Line(indent + d.Example)
	}
	for _, item := range d.Items {
		if d.About == "" || !strings.HasPrefix(item, "about =") {
			p.Line(indent + strings.ReplaceAll(item, "\n", "\n"+indent))
		}
	}
}
