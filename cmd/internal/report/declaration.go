package report

import (
	"cmp"
	"strings"

	"github.com/cowl-lang/cowl/runtime"
	"github.com/cowl-lang/cowl/runtime/workbench"
)

// Declaration writes what something is, where it is declared, and its text as it stands after any patches.
func Declaration(p Printer, d runtime.Declaration) {
	heading(p, d)
	if d.Example != "" {
		p.Line(indent + d.Example)
	}
	for _, item := range d.Items {
		if d.About == "" || !strings.HasPrefix(item, "about =") {
			p.Line(indent + strings.ReplaceAll(item, "\n", "\n"+indent))
		}
	}
}

func heading(p Printer, d runtime.Declaration) {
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
}

// Card writes what something is and where it is declared, and then its plain account.
func Card(p Printer, d runtime.Declaration, sections []workbench.CardSection) {
	heading(p, d)
	for _, section := range sections {
		if section.Heading != "" {
			p.Line("")
			p.In(Bold).Line(section.Heading)
		}
		table := Table{Indent: indent, Header: section.Columns, Rows: section.Rows}
		table.Print(p)
	}
}
