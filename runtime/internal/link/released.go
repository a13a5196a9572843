package link

import (
	"strings"

	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/value"
)

// ReleasedFile is where a built-in ruleset lists the names that each declaration had when it was first released.
//
// A patch or an heir replaces an item by giving one of the same name. Nothing in its text says whether it means to, or
// was written before the built-in item existed. So it replaces only the items on this list, unless it says patch.
//
// A line is "noun Name: item, item". It starts with "+" if the declaration came after the ruleset's first release.
const ReleasedFile = "released.txt"

// A history is the released lists of the built-in layers. Its names are folded.
type history struct {
	items    map[string]string // by noun and name, the rest of the line
	original map[string]bool   // by noun and name
	words    map[string]bool   // the bare names of the original declarations and stats
	stats    map[string]bool   // the original ones
}

func (h *history) read(source *diag.Source) {
	if h.items == nil {
		*h = history{map[string]string{}, map[string]bool{}, map[string]bool{}, map[string]bool{}}
	}
	for line := range strings.Lines(source.Text) {
		header, items, _ := strings.Cut(line, ":")
		if strings.HasPrefix(line, "#") || strings.TrimSpace(line) == "" {
			continue
		}
		key := value.Fold(header)
		h.items[key] = items
		if strings.HasPrefix(line, "+") {
			continue
		}
		h.original[key] = true
		noun, name, _ := strings.Cut(header, " ")
		if noun != "define" {
			h.words[value.Fold(name)] = true
		}
		if noun == "unit" {
			for stat := range strings.SplitSeq(items, ",") {
				h.words[value.Fold(stat)] = true
				h.stats[value.Fold(stat)] = true
			}
		}
	}
}

// originOf returns the origin of a built-in declaration. With no list at all, every name counts as original.
func (h *history) originOf(noun, name string) Origin {
	if h.items == nil || h.original[value.Fold(noun+name)] {
		return Original
	}
	return Added
}

// releasedItems are the lines of a built-in declaration, or of those that a user's inherits from.
// With none, nothing is known of when the items came, and all count as released.
type releasedItems []string

func (h *history) itemsOf(noun, name string) releasedItems {
	if items, ok := h.items[value.Fold(noun+name)]; ok {
		return releasedItems{items}
	}
	return nil
}

func (r releasedItems) has(folded string) bool {
	for _, line := range r {
		for item := range strings.SplitSeq(line, ",") {
			if value.Fold(item) == folded {
				return true
			}
		}
	}
	return r == nil
}

// ItemNames returns what ReleasedFile lists for a declaration: its parameters, values, steps, facets and actions.
func (d *Decl) ItemNames() (names []string) {
	if d.IsSheet() || d.Noun == "setting" || d.Noun == "state" || d.Noun == "ruleset" {
		return nil
	}
	seen := map[string]bool{}
	for _, item := range namedItems(d.Params, d.Body) {
		if !seen[item.key] {
			names = append(names, item.words)
			seen[item.key] = true
		}
	}
	return names
}

// readReleased returns the ReleasedFile of a built-in ruleset's folder, or nil.
func (s *Stack) readReleased(folder Place, at diag.Pos) *diag.Source {
	file := folder.resolve(ReleasedFile)
	if _, err := file.stat(); err != nil {
		return nil
	}
	source, err := file.read([]string{file.extension()}, s.Limits.FileBytes)
	s.report(err, at)
	return source
}

// sheetItems returns the released items of any sheet: an empty list. A sheet's values are stats, and history.stats
// says which of those are original.
func (p *Program) sheetItems() releasedItems {
	if p.history.items == nil {
		return nil
	}
	return releasedItems{""}
}
