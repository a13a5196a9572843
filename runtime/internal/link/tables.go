package link

import (
	"slices"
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
	if layer.tables == nil {
		layer.tables = map[*lang.Decl]*table.Table{}
	}
	layer.tables[decl] = rows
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
	return table.FromFile(source, part)
}

// cutPart divides "page.md#Title" into the file's name and the part of it that is wanted.
func cutPart(target string) (name, part string) {
	for i, r := range target {
		if r != '#' {
			continue
		}
		if IsTableFile(target[:i]) {
			return target[:i], strings.TrimSpace(target[i+1:])
		}
	}
	return target, ""
}

// IsTableFile reports whether a name is that of a file that a table can be read from.
func IsTableFile(name string) bool {
	return slices.Contains(tableExtensions, Place{Path: name}.extension())
}
