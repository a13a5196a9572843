package link

import (
	"strings"

	"github.com/cowl-lang/cowl/lang"
	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/stdlib/table"
)

func (s *Stack) readTable(layer *Layer, decl *lang.Decl, folder Place) {
	var rows *table.Table
	var err error
	at := decl.Name.Pos()
	if decl.From == nil {
		rows, err = markdownTable(decl)
	} else {
		at = decl.From.Pos()
		rows, err = s.fileTable(decl, folder, layer.home)
	}
	if err != nil {
		s.report(err, at)
		s.Incomplete = s.Incomplete || decl.From != nil
		return
	}
	s.Faults = append(s.Faults, rows.Warnings...)
	if decl.From != nil {
		s.keepPlainBraces(rows)
	}
	if layer.tables == nil {
		layer.tables = map[*lang.Decl]*table.Table{}
	}
	layer.tables[decl] = rows
}

var braceEscaper = strings.NewReplacer(`\`, `\\`, "{", `\{`)

// keepPlainBraces makes plain text of each cell whose braces hold no expression. A file that was written for another
// program may use them in its own way.
func (s *Stack) keepPlainBraces(rows *table.Table) {
	for _, row := range rows.Rows {
		for i, cell := range row.Cells {
			if !strings.Contains(cell.Text, "{") {
				continue
			}
			_, fault := lang.ParseText(cell.Text, cell.Pos, s.Limits)
			if fault == nil || fault.Code != diag.Syntax {
				continue
			}
			row.Cells[i].Text = braceEscaper.Replace(cell.Text)
			warning := diag.New(fault.Pos, diag.Table, "this cell is read as it stands, since its braces hold no expression: %s", fault.Message)
			warning.Warning = true
			s.Faults = append(s.Faults, warning.WithFix(`correct the expression, or write \{ for a plain brace`))
		}
	}
}

func markdownTable(decl *lang.Decl) (*table.Table, error) {
	lines := make([]table.Line, len(decl.Body))
	for i, item := range decl.Body {
		if _, isRow := item.(*lang.Row); !isRow {
			return nil, diag.New(item.Pos(), diag.Table, "a table holds only rows").WithFix("start each row with |")
		}
		lines[i] = table.Line{Text: item.Source(), Pos: item.Pos()}
	}
	return table.FromMarkdown(decl.Name.Pos(), lines)
}

func (s *Stack) fileTable(decl *lang.Decl, folder, home Place) (*table.Table, error) {
	if len(decl.Body) > 0 {
		return nil, diag.New(decl.Body[0].Pos(), diag.Table, "a table has rows or a file, not both")
	}
	name, part := cutPart(decl.From.Text)
	file := folder.resolve(name)
	if _, err := file.stat(); err == nil && !file.inside(home) {
		return nil, diag.New(diag.Pos{}, diag.File, "%s is outside the ruleset's folder", name).
			WithFix("copy it in beside the rules")
	}
	source, warning, err := file.readWithWarning(tableExtensions, s.Limits.FileBytes)
	if err != nil {
		return nil, err
	}
	s.warnOnce(file, warning)
	switch file.extension() {
	case ".md":
		return table.FromPage(source, part)
	case ".txt":
		return table.FromText(source, part)
	}
	return table.FromCSV(source)
}

// cutPart divides "page.md#Title" into the file's name and the part of it that is wanted.
func cutPart(target string) (name, part string) {
	for i, r := range target {
		if r != '#' {
			continue
		}
		if extension := (Place{Path: target[:i]}).extension(); extension == ".md" || extension == ".txt" {
			return target[:i], strings.TrimSpace(target[i+1:])
		}
	}
	return target, ""
}
