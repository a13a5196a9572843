package diag

import (
	"iter"
	"strings"
	"unicode/utf8"

	"github.com/agnivade/levenshtein"
)

// Suggest sets d's fix to the candidate that name is most likely a slip for, if there is one, and returns d.
func (d *Diagnostic) Suggest(name string, candidates iter.Seq[string]) *Diagnostic {
	if nearest := Nearest(name, candidates); nearest != "" {
		d.Fix = "did you mean " + nearest + "?"
	}
	return d
}

// Nearest returns the candidate that name is most likely a slip for, or "" if none is close.
func Nearest(name string, candidates iter.Seq[string]) string {
	const longestName = 100
	length := utf8.RuneCountInString(name)
	if length > longestName {
		return ""
	}
	// Two swapped letters count as two edits, which any name of four letters is allowed.
	allowed := min(max(length/2, 1), 2+length/10)
	lower := strings.ToLower(name)
	nearest := ""
	least := allowed + 1
	for candidate := range candidates {
		if gap := utf8.RuneCountInString(candidate) - length; gap > allowed || -gap > allowed || candidate == name {
			continue
		}
		distance := levenshtein.ComputeDistance(lower, strings.ToLower(candidate))
		if distance < length && (distance < least || distance == least && candidate < nearest) {
			nearest, least = candidate, distance
		}
	}
	return nearest
}
