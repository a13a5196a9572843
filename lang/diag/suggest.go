package diag

import (
	"iter"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/agnivade/levenshtein"
)

// longestName is the longest name that anything is suggested for.
const longestName = 100

// Suggest sets d's fix to the candidates that name most likely stands for, if there are any, and returns d.
// It may be a slip for one, some of the words of one, or the start of one.
func (d *Diagnostic) Suggest(name string, candidates iter.Seq[string]) *Diagnostic {
	const mostShown = 3
	meant := likelyMeant(name, slices.Collect(candidates))
	switch {
	case len(meant) == 1:
		d.Fix = "did you mean " + meant[0] + "?"
	case 1 < len(meant) && len(meant) <= mostShown:
		last := len(meant) - 1
		d.Fix = "did you mean " + strings.Join(meant[:last], ", ") + " or " + meant[last] + "?"
	}
	return d
}

func likelyMeant(name string, candidates []string) []string {
	const shortestPart = 3
	length := utf8.RuneCountInString(name)
	if length > longestName {
		return nil
	}
	var holders, longer []string
	if words := wordsOf(name); length >= shortestPart && words != "" {
		start := strings.TrimSuffix(words, " ")
		for _, candidate := range candidates {
			switch all := wordsOf(candidate); {
			case candidate == name:
			case strings.Contains(all, words):
				holders = append(holders, candidate)
			case strings.HasPrefix(all, start) && startsUpper(name) && startsUpper(candidate):
				longer = append(longer, candidate) // Str for Strength
			}
		}
	}
	// A capital marks a name, so Dusk is more likely Doctor Dusk than the step dusk_falls.
	if alike := slices.DeleteFunc(slices.Clone(holders), func(h string) bool { return startsUpper(h) != startsUpper(name) }); len(alike) > 0 {
		holders = alike
	}
	nearest := Nearest(name, slices.Values(candidates))
	switch {
	case nearest != "" && (len(holders) == 0 || !startsUpper(name) || strings.EqualFold(nearest, name)):
		return []string{nearest}
	case len(holders) > 0:
		return slices.Compact(slices.Sorted(slices.Values(holders)))
	}
	return slices.Compact(slices.Sorted(slices.Values(longer)))
}

func startsUpper(name string) bool {
	first, _ := utf8.DecodeRuneInString(strings.TrimPrefix(name, `"`))
	return unicode.IsUpper(first)
}

// wordsOf returns a name's words in lower case, with a space on each side of each: " doctor dusk " for DoctorDusk.
func wordsOf(name string) string {
	var words strings.Builder
	last := ' '
	for _, r := range name {
		if !unicode.IsLetter(r) && !unicode.IsDigit(r) {
			last = ' '
			continue
		}
		if last == ' ' || unicode.IsLower(last) && unicode.IsUpper(r) {
			words.WriteByte(' ')
		}
		words.WriteRune(unicode.ToLower(r))
		last = r
	}
	if words.Len() == 0 {
		return ""
	}
	return words.String() + " "
}

// Nearest returns the candidate that name is most likely a slip for, or "" if none is close.
func Nearest(name string, candidates iter.Seq[string]) string {
	length := utf8.RuneCountInString(name)
	if length > longestName {
		return ""
	}
	allowed := min(max(length/3, 1), 2+length/10)
	typed := []rune(strings.ToLower(name))
	nearest := ""
	least := allowed + 1
	for candidate := range candidates {
		if gap := utf8.RuneCountInString(candidate) - length; gap > allowed || -gap > allowed || candidate == name {
			continue
		}
		slips, isLikely := slipsBetween(typed, []rune(strings.ToLower(candidate)))
		if isLikely && (slips < least || slips == least && candidate < nearest) {
			nearest, least = candidate, slips
		}
	}
	return nearest
}

// slipsBetween counts the edits between two words, with two swapped letters as one, and says whether a hand would make them.
// Most short words are one letter away from some other, and a first letter is seldom wrong along with another.
func slipsBetween(typed, meant []rune) (slips int, isLikely bool) {
	const shortWord = 4
	slips = levenshtein.ComputeDistance(string(typed), string(meant))
	if slips == 0 {
		return 0, true
	}
	at := 0
	for at < min(len(typed), len(meant)) && typed[at] == meant[at] {
		at++
	}
	isSameLength := len(typed) == len(meant)
	switch {
	case isSameLength && slips == 2 && typed[at] == meant[at+1] && typed[at+1] == meant[at] && slices.Equal(typed[at+2:], meant[at+2:]):
		return 1, true
	case slips >= len(typed):
		return slips, false
	case isSameLength && slips == 1 && len(typed) <= shortWord:
		return 1, areConfused(typed[at], meant[at])
	}
	return slips, slips == 1 || at > 0
}

var (
	keyboard    = []string{"qwertyuiop", "asdfghjkl", "zxcvbnm"}
	soundsAlike = []string{"aeiouy", "ckq", "csz", "gj", "fv", "o0", "il1"}
)

// areConfused reports whether two letters sound or look alike, or their keys touch. Of letters outside ASCII it assumes so.
func areConfused(a, b rune) bool {
	holdsBoth := func(group string) bool { return strings.ContainsRune(group, a) && strings.ContainsRune(group, b) }
	if a >= utf8.RuneSelf || b >= utf8.RuneSelf || slices.ContainsFunc(soundsAlike, holdsBoth) {
		return true
	}
	for row, keys := range keyboard {
		column := strings.IndexRune(keys, a)
		if column < 0 {
			continue
		}
		isNear := func(keys string) bool {
			return strings.ContainsRune(keys[min(max(column-1, 0), len(keys)):min(column+2, len(keys))], b)
		}
		return slices.ContainsFunc(keyboard[max(row-1, 0):min(row+2, len(keyboard))], isNear)
	}
	return false
}
