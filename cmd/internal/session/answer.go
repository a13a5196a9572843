package session

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime"
	"github.com/cowl-lang/cowl/runtime/present"
	"github.com/cowl-lang/cowl/stdlib/card"
)

// describe returns one of the game's questions as it is put to the user.
func describe(q runtime.Question) *Question {
	described := &Question{
		Text: q.Text, Who: q.Who, Side: q.Side, Secret: q.Secret, Several: q.Several, Stands: q.Stands,
		Numbered: isNumbered(q), Expected: expected(q),
	}
	for place := range q.Choices {
		described.Choices = append(described.Choices, shownChoice(q, place))
	}
	switch place := slices.Index(q.Choices, q.Default); {
	case q.Secret:
	case place >= 0:
		described.Default = described.Choices[place]
	default:
		described.Default = answerText(q, q.Default)
	}
	return described
}

// shownChoice names a choice as a sheet or a menu would.
func shownChoice(q runtime.Question, place int) string {
	detail := q.Details[place]
	if detail.Move != nil {
		return moveName(*detail.Move)
	}
	text := choiceText(q.Choices[place])
	if !detail.Level.IsNone() {
		text += " " + detail.Level.String()
	}
	if detail.Label != "" {
		text += " (" + detail.Label + ")"
	}
	return text
}

// answerText writes an answer in words that could be typed.
func answerText(q runtime.Question, answer value.Value) string {
	if items, _ := answer.AsList(); q.Several {
		var texts []string
		for _, item := range items {
			texts = append(texts, choiceText(item))
		}
		return cmp.Or(strings.Join(texts, ", "), noneOfThem)
	}
	return choiceText(answer)
}

// choiceText names a choice as a player would.
func choiceText(choice value.Value) string {
	if choice.Kind() == value.KindBool {
		return present.PlainText(choice)
	}
	return choice.String()
}

// takesAnyText reports whether the answer is in the user's own words.
func takesAnyText(q runtime.Question) bool {
	kind := q.Default.Kind()
	return len(q.Choices) == 0 && kind != value.KindBool && kind != value.KindNumber
}

// isNumbered reports whether a question's choices are picked by their places. Choices that are all numbers are not.
func isNumbered(q runtime.Question) bool {
	return slices.ContainsFunc(q.Choices, func(choice value.Value) bool { return choice.Kind() != value.KindNumber })
}

func expected(q runtime.Question) string {
	const mostListed = 12
	last := len(q.Choices) - 1
	switch {
	case q.Several && len(q.Choices) == 1:
		return "yes or no"
	case q.Several && isNumbered(q):
		return fmt.Sprintf("any of 1 to %d, or %s", len(q.Choices), noneOfThem)
	case q.Several:
		return fmt.Sprintf("any of %s, or %s", present.PlainText(value.List(q.Choices...)), noneOfThem)
	case isNumbered(q):
		return fmt.Sprintf("1 to %d", len(q.Choices))
	case len(q.Choices) > 2 && areConsecutive(q.Choices):
		return fmt.Sprintf("%s to %s", q.Choices[0], q.Choices[last])
	case len(q.Choices) > mostListed:
		return fmt.Sprintf("one of %s, %s … %s", q.Choices[0], q.Choices[1], q.Choices[last])
	case len(q.Choices) > 0:
		return "one of " + strings.Trim(value.List(q.Choices...).String(), "[]")
	case q.Default.Kind() == value.KindBool:
		return "yes or no"
	case q.Default.Kind() == value.KindNumber:
		return "a number"
	}
	return "an answer"
}

func areConsecutive(numbers []value.Value) bool {
	first, _ := numbers[0].AsInt()
	for i, number := range numbers {
		if number != value.Int(first+int64(i)) {
			return false
		}
	}
	return true
}

var truths = map[string]bool{"y": true, "yes": true, "true": true, "n": false, "no": false, "false": false}

// parseAnswer reads what was typed as the kind of value that the question's choices, or else its default, call for.
func parseAnswer(q runtime.Question, typed string) (answer value.Value, ok bool) {
	typed = strings.TrimSpace(typed)
	truth, isTruth := truths[strings.ToLower(typed)]
	number, isNumber := value.ParseNumber(typed)
	kind := q.Default.Kind()
	switch {
	case typed == "":
		return q.Default, true
	case q.Several:
		return parseSeveral(q, typed)
	case kind == value.KindBool && isTruth:
		return value.Bool(truth), isAllowed(q, value.Bool(truth))
	case isNumbered(q):
		return pickChoice(q, typed)
	case len(q.Choices) > 0, kind == value.KindNumber, kind == value.KindNone && isNumber:
		return number, isNumber && isAllowed(q, number)
	case kind == value.KindBool, kind == value.KindList, kind == value.KindRecord:
		return value.Value{}, false
	}
	return value.Text(Unquoted(typed)), true
}

// noneOfThem is the answer that takes none of several choices.
const noneOfThem = "none"

// parseSeveral reads choices that are set apart by commas or, if each is one word or number, by spaces.
func parseSeveral(q runtime.Question, typed string) (answer value.Value, ok bool) {
	word := strings.ToLower(typed)
	truth, isTruth := truths[word]
	isZero := word == "0" && isNumbered(q)
	switch {
	case word == "all", truth && len(q.Choices) == 1:
		return value.List(q.Choices...), true
	case word == noneOfThem, isZero, isTruth && !truth:
		return value.List(), true
	}
	one := runtime.Question{Choices: q.Choices, Details: q.Details}
	var chosen []value.Value
	for part := range strings.SplitSeq(typed, ",") {
		words := strings.Fields(part)
		if _, isOneChoice := parseAnswer(one, part); isOneChoice && len(words) > 1 {
			words = []string{part}
		}
		for _, word := range words {
			choice, isChoice := parseAnswer(one, word)
			if !isChoice {
				return value.Value{}, false
			}
			chosen = append(chosen, choice)
		}
	}
	return value.List(chosen...), true
}

// offersNoChoice reports whether a question has only one possible answer.
func offersNoChoice(q runtime.Question) bool {
	if q.Several {
		return len(q.Choices) == 0
	}
	return len(q.Choices) == 1 && value.Identical(q.Choices[0], q.Default)
}

func isAllowed(q runtime.Question, answer value.Value) bool {
	isAnswer := func(choice value.Value) bool { return value.Identical(choice, answer) }
	return len(q.Choices) == 0 || slices.ContainsFunc(q.Choices, isAnswer)
}

// pickChoice finds a choice by its place in the list, or by its name.
func pickChoice(q runtime.Question, typed string) (value.Value, bool) {
	choices := q.Choices
	place, err := strconv.Atoi(typed)
	if err == nil && place >= 1 && place <= len(choices) {
		return choices[place-1], true
	}
	names := make([]string, len(choices))
	for i, choice := range choices {
		names[i] = choiceText(choice)
	}
	if drawn, err := card.Parse(typed); err == nil && slices.Contains(names, drawn.Name()) {
		typed = drawn.Name()
	}
	place = placeOfName(names, typed)
	if place < 0 {
		place = placeOfName(describe(q).Choices, typed)
	}
	if place < 0 {
		return value.Value{}, false
	}
	return choices[place], true
}

// placeOfName finds what was typed among some names: as it is spelled, then in any case, and then as the start of a word
// in just one of them. It returns -1 if it is none.
func placeOfName(names []string, typed string) int {
	if place := slices.Index(names, typed); place >= 0 {
		return place
	}
	folded := value.Fold(typed)
	if place := onlyPlace(names, func(name string) bool { return value.Fold(name) == folded }); folded == "" || place >= 0 {
		return place
	}
	if _, isNumber := value.ParseNumber(typed); isNumber {
		return -1
	}
	return onlyPlace(names, func(name string) bool {
		words := strings.Fields(name)
		for i := range words {
			if strings.HasPrefix(value.Fold(strings.Join(words[i:], "")), folded) {
				return true
			}
		}
		return false
	})
}

// onlyPlace returns the place of the first name that matches, or -1 if none does or another name does too.
func onlyPlace(names []string, matches func(string) bool) int {
	first := slices.IndexFunc(names, matches)
	if first < 0 || slices.ContainsFunc(names, func(name string) bool { return name != names[first] && matches(name) }) {
		return -1
	}
	return first
}
