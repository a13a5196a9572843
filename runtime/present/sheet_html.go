package present

import (
	_ "embed" // for the page's template
	"html/template"
	"strings"

	"github.com/cowl-lang/cowl/runtime"
)

//go:embed sheet.html
var pageTemplate string

// SheetHTML returns a sheet as a printable page that needs no other file. game is the title of its rules,
// such as [runtime.Ruleset.Title] gives. The sheet's texts are escaped.
func SheetHTML(sheet runtime.Sheet, game string) (string, error) {
	return fillTemplate("sheet", pageOf(sheet, game))
}

func fillTemplate(name string, data any) (string, error) {
	layout, err := template.New("page").Parse(pageTemplate)
	if err != nil {
		return "", err
	}
	var text strings.Builder
	err = layout.ExecuteTemplate(&text, name, data)
	return text.String(), err
}
