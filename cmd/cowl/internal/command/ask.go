package command

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/cowl-lang/cowl/cmd/cowl/internal/report"
	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime"
)

// ask puts the choices of the played sides, and the GM's, to the user. All others are left to the rules.
func (s *Session) ask(q runtime.Question) (value.Value, error) {
	if !s.Playing() || q.Who != "" && !s.play.covers(q.Who, q.Side) {
		return q.Default, nil
	}
	s.teller.SoFar(q.SoFar)
	if !s.Console.Scripted() {
		s.teller.Asked(q.Text)
	}
	s.Out.In(report.Bold).Linef("%s: %s", cmp.Or(q.Who, "GM"), q.Text)
	if !allNumbers(q.Choices) {
		for i, choice := range q.Choices {
			s.Out.Linef("  %d  %s", i+1, choice)
		}
	}
	for {
		typed, err := s.Console.Answer(answerPrompt(q), q.Secret)
		if err != nil {
			return value.Value{}, err
		}
		if answer, ok := parseAnswer(q, strings.TrimSpace(typed)); ok {
			return answer, nil
		}
		fault := diag.New(diag.Pos{}, diag.Range, "that does not answer “%s”", q.Text).WithFix("type %s, or nothing for the default", expected(q))
		if s.Console.Scripted() {
			return value.Value{}, fault
		}
		s.Err.Line("Please " + fault.Fix + ".")
	}
}

func allNumbers(values []value.Value) bool {
	return !slices.ContainsFunc(values, func(v value.Value) bool { return v.Kind() != value.KindNumber })
}

func answerPrompt(q runtime.Question) string {
	if q.Secret {
		return expected(q) + ", in secret? " // the default would give away an empty answer
	}
	fallback := q.Default.String()
	if q.Default.Kind() == value.KindBool {
		fallback = map[string]string{"true": "yes", "false": "no"}[fallback]
	}
	return fmt.Sprintf("%s [%s]? ", expected(q), fallback)
}

func expected(q runtime.Question) string {
	const mostListed = 12
	switch {
	case !allNumbers(q.Choices):
		return fmt.Sprintf("1 to %d", len(q.Choices))
	case len(q.Choices) > 2 && countsUp(q.Choices):
		return fmt.Sprintf("%s to %s", q.Choices[0], q.Choices[len(q.Choices)-1])
	case len(q.Choices) > mostListed:
		return fmt.Sprintf("one of %s, %s … %s", q.Choices[0], q.Choices[1], q.Choices[len(q.Choices)-1])
	case len(q.Choices) > 0:
		return "one of " + strings.Trim(value.List(q.Choices...).String(), "[]")
	case q.Default.Kind() == value.KindBool:
		return "yes or no"
	case q.Default.Kind() == value.KindNumber:
		return "a number"
	}
	return "an answer"
}

func countsUp(numbers []value.Value) bool {
	first, _ := numbers[0].AsInt()
	for i, number := range numbers {
		if number != value.Int(first+int64(i)) {
			return false
		}
	}
	return true
}

var truths = map[string]bool{"y": true, "yes": true, "true": true, "n": false, "no": false, "false": false}

func parseAnswer(q runtime.Question, typed string) (answer value.Value, ok bool) {
	truth, isTruth := truths[strings.ToLower(typed)]
	number, isNumber := value.ParseNumber(typed)
	switch kind := q.Default.Kind(); {
	case typed == "":
		return q.Default, true
	case kind == value.KindBool && isTruth:
		answer = value.Bool(truth)
	case !allNumbers(q.Choices):
		return pickAnswer(q.Choices, typed)
	case len(q.Choices) > 0 || kind == value.KindNumber || kind == value.KindNone && isNumber:
		if answer = number; !isNumber {
			return answer, false
		}
	default:
		return value.Text(unquoted(typed)), kind != value.KindBool && kind != value.KindList && kind != value.KindRecord
	}
	return answer, len(q.Choices) == 0 || slices.ContainsFunc(q.Choices, func(c value.Value) bool { return value.Identical(c, answer) })
}

// pickAnswer finds a choice by its number in the list, or by its name.
func pickAnswer(choices []value.Value, typed string) (value.Value, bool) {
	if n, err := strconv.Atoi(typed); err == nil && n >= 1 && n <= len(choices) {
		return choices[n-1], true
	}
	for _, choice := range choices {
		if name := value.Fold(typed); name != "" && name == value.Fold(choice.String()) {
			return choice, true
		}
	}
	return value.Value{}, false
}
