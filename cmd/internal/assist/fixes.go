package assist

import (
	"regexp"
	"strings"

	"github.com/cowl-lang/cowl/lang"
	"github.com/cowl-lang/cowl/lang/diag"
)

// A Fix replaces the text from Start to End.
type Fix struct {
	Start, End int
	Text       string
}

var (
	suggestion    = regexp.MustCompile(`^did you mean ([\pL\pN_' ,.-]+)\?$`)
	betweenNames  = regexp.MustCompile(`, | or `)
	onlyWordParts = regexp.MustCompile(`^[\pL\pN_ ]+$`)
)

// Fixes returns the edits that a fault suggests, as places in the fault's own source. At most one of them is wanted.
func Fixes(fault *diag.Diagnostic) []Fix {
	edit := fault.Edit
	switch {
	case !fault.Pos.Known():
		return nil
	case edit == nil:
		return respellings(fault)
	case edit.Pos.Source != fault.Pos.Source || !strings.HasPrefix(edit.Pos.Source.Text[edit.Pos.Offset:], edit.Old):
		return nil
	}
	return []Fix{{Start: edit.Pos.Offset, End: edit.Pos.Offset + len(edit.Old), Text: edit.New}}
}

// Title says what a fix does to the text that it was made for.
func (f Fix) Title(text string) string {
	return "Change " + text[f.Start:f.End] + " to " + strings.TrimSpace(f.Text)
}

// respellings returns an edit for each name that a fault suggests in place of a misspelt one.
func respellings(fault *diag.Diagnostic) (fixes []Fix) {
	suggested := suggestion.FindStringSubmatch(fault.Fix)
	if suggested == nil {
		return nil
	}
	name, isInHeader := misspeltName(fault)
	if name == nil {
		return nil
	}
	start := name.Pos().Offset
	for _, meant := range betweenNames.Split(suggested[1], -1) {
		switch {
		case isInHeader:
			meant = AfterNoun(meant)
		case onlyWordParts.MatchString(meant):
			meant = strings.ReplaceAll(meant, " ", "")
		default:
			continue
		}
		fixes = append(fixes, Fix{Start: start, End: start + len(name.Source()), Text: meant})
	}
	return fixes
}

// misspeltName returns the name at a fault's place, provided that the message is about it.
func misspeltName(fault *diag.Diagnostic) (found *lang.Name, isInHeader bool) {
	eachName(parse(fault.Pos.Source.Text), func(name *lang.Name, inHeader bool) {
		if name.Pos().Offset == fault.Pos.Offset && strings.Contains(fault.Message, name.Text) {
			found = name
			isInHeader = inHeader
		}
	})
	return found, isInHeader
}

// eachName visits the names in some items once each. One in a header may be several words.
func eachName(items []lang.Item, visit func(name *lang.Name, inHeader bool)) {
	seen := map[*lang.Name]bool{}
	note := func(name *lang.Name, inHeader bool) {
		if name != nil && name.Pos().Known() && !seen[name] {
			seen[name] = true
			visit(name, inHeader)
		}
	}
	for _, item := range items {
		lang.Inspect(item, func(node lang.Node) bool {
			switch node := node.(type) {
			case *lang.Decl:
				note(node.Noun, false)
				note(node.Name, true)
				note(node.Extends, true)
			case *lang.Use:
				note(node.Target, false)
			case *lang.Value:
				note(node.Name, false)
			case *lang.Field:
				note(node.Name, false)
			case *lang.Hook:
				note(node.Target, false)
			case *lang.Call:
				for _, argument := range node.Named {
					note(argument.Name, false)
				}
			case *lang.Name:
				note(node, false)
			}
			return true
		})
	}
}
