package assist

import (
	"slices"

	"github.com/cowl-lang/cowl/lang"
	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/limit"
	"github.com/cowl-lang/cowl/runtime"
)

// Salvage returns what loads of some rules once the declarations with errors are blanked out, or else nil.
// reload loads them with some texts, by the names that errors give them, in place of the files' own.
func Salvage(errors diag.List, reload func(edited map[string]string) (*runtime.Ruleset, diag.List)) *runtime.Ruleset {
	const mostRounds = 6 // each blanks out what depended on the declarations that the last one did
	edited := map[string]string{}
	for range mostRounds {
		faulty := map[*diag.Source][]int{}
		for _, fault := range errors {
			if fault.Pos.Known() {
				faulty[fault.Pos.Source] = append(faulty[fault.Pos.Source], fault.Pos.Offset)
			}
		}
		for source, offsets := range faulty {
			edited[source.Name] = without(source, offsets)
		}
		rules, left := reload(edited)
		if rules != nil || len(faulty) == 0 {
			return rules
		}
		errors = left
	}
	return nil
}

// without returns a file's text with spaces in place of each top-level item that one of the offsets is in or just after.
func without(source *diag.Source, offsets []int) string {
	data := []byte(source.Text)
	items, _ := lang.Parse(source, limit.Limits{})
	slices.Sort(offsets)
	end := len(data) + 1
	for _, item := range slices.Backward(items) {
		start := item.Pos().Offset
		next, _ := slices.BinarySearch(offsets, start)
		if next < len(offsets) && offsets[next] < end {
			for i := start; i < min(end, len(data)); i++ {
				if data[i] != '\n' {
					data[i] = ' '
				}
			}
		}
		end = start
	}
	return string(data)
}

// ItemsOf returns the text of each top-level item that starts with a keyword, such as "use" or "ruleset".
// One with an error counts too, so that a file keeps its place among others while it is being typed.
func ItemsOf(text, keyword string) (found []string) {
	for _, item := range parse(text) {
		if keywordOf(item) == keyword {
			found = append(found, item.Source())
		}
	}
	return found
}

func keywordOf(item lang.Item) string {
	switch item := item.(type) {
	case *lang.Use:
		return "use"
	case *lang.Decl:
		return item.Noun.Text
	case *lang.Bad:
		if len(item.Names) > 0 {
			return item.Names[0]
		}
	}
	return ""
}
