package stdlib

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/cowl-lang/cowl/lang/limit"
	"github.com/cowl-lang/cowl/lang/value"
)

var textFunctions = []Function{
	{"text(value)", "Any value as a text.", `text(7 / 2) → "7/2"`, onText(func(text string) string { return text })},
	{"upper(text)", "In capitals.", `upper("pow") → "POW"`, onText(strings.ToUpper)},
	{"lower(text)", "In small letters.", `lower("POW") → "pow"`, onText(strings.ToLower)},
	{"capitalize(text)", "With a capital first letter.", `capitalize("the docks") → "The docks"`, onText(capitalize)},
	{"join(list, between?, last?)", "The items as one text, with commas or something else between them, and perhaps something else before the last.",
		`join([1, 2, 3], last = " and ") → "1, 2 and 3"`, onList(join)},
	{"signed(number)", "A number with its sign, as a bonus is printed.", `signed(2) → "+2"`, signed},
	{"decimal(number, places?)", "A number with a decimal point: two places, unless you say.", `decimal(100 * 7 / 27, 1) → "25.9"`, decimal},
	{"plural(count, one, many?)", "A count and the word that goes with it; many is the word with an s, unless you say.", `plural(2, "die", "dice") → "2 dice"`, plural},
}

func onText(change func(string) string) func(*limit.Meter, []value.Value) (value.Value, error) {
	return func(meter *limit.Meter, args []value.Value) (value.Value, error) {
		text := args[0].Filled()
		changed := change(text)
		if changed == text && args[0].Kind() == value.KindText {
			return args[0], meter.Spend(len(text) / 64)
		}
		return newText(meter, changed)
	}
}

func capitalize(text string) string {
	first, size := utf8.DecodeRuneInString(text)
	if size == 0 {
		return ""
	}
	return string(unicode.ToTitle(first)) + text[size:]
}

func join(meter *limit.Meter, items, rest []value.Value) (value.Value, error) {
	between := ", "
	if len(rest) > 0 && !rest[0].IsNone() {
		between = rest[0].Filled()
	}
	var joined strings.Builder
	for i, item := range items {
		if i == len(items)-1 && len(rest) > 1 {
			between = rest[1].Filled()
		}
		if i > 0 {
			joined.WriteString(between)
		}
		joined.WriteString(item.Filled())
		if joined.Len() > meter.Limits.Items {
			break
		}
	}
	return newText(meter, joined.String())
}

func signed(meter *limit.Meter, args []value.Value) (value.Value, error) {
	number, err := value.Add(value.Int(0), args[0])
	if err != nil {
		return value.Value{}, err
	}
	if isNegative(number) {
		return newText(meter, number.String())
	}
	return newText(meter, "+"+number.String())
}

func decimal(meter *limit.Meter, args []value.Value) (value.Value, error) {
	number, ok := args[0].AsRat()
	if !ok {
		return value.Value{}, args[0].Mismatch("a number")
	}
	places := 2
	if len(args) > 1 {
		var err error
		places, err = countOf(args[1])
		if err != nil {
			return value.Value{}, err
		}
	}
	if places > meter.Limits.Digits {
		return value.Value{}, limit.Exceeded(meter.Limits.Digits, "digits in a number")
	}
	return newText(meter, number.FloatString(places))
}

func plural(meter *limit.Meter, args []value.Value) (value.Value, error) {
	number, err := value.Add(value.Int(0), args[0])
	if err != nil {
		return value.Value{}, err
	}
	word := args[1].Filled()
	switch {
	case number == value.Int(1):
	case len(args) > 2:
		word = args[2].Filled()
	default:
		word += "s"
	}
	return newText(meter, number.String()+" "+word)
}
