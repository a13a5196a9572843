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

// Fixes returns the edits that a fault suggests for a misspelt name, as places in the fault's own source.
func Fixes(fault *diag.Diagnostic) (fixes []Fix) {
	suggested := suggestion.FindStringSubmatch(fault.Fix)
	if suggested == nil || fault.Code != diag.Unknown || !fault.Pos.Known() {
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
