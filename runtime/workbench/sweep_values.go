package workbench

import (
	"context"
	"regexp"
	"slices"
	"strings"

	"github.com/cowl-lang/cowl/lang"
	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime"
)

// SweepValues reads the values for a [Sweep] as a person types them, like "1..3, 10". A range stands for each of its numbers.
// Names may keep their spaces and punctuation, and words that name nothing are texts: "Dr. Volt, Ace" or "fire, ice".
func SweepValues(ctx context.Context, rules *runtime.Ruleset, text string) ([]value.Value, error) {
	values, err := evaluateValues(ctx, rules, text)
	if err == nil || ctx.Err() != nil {
		return values, err
	}
	var items []typedItem
	for _, piece := range listItem.FindAllString(text, -1) {
		item, ok := readItem(ctx, rules, strings.TrimSpace(piece))
		if !ok {
			return nil, err
		}
		items = append(items, item)
	}
	if len(items) == 0 {
		return nil, err
	}
	if err := findSlip(rules, items); err != nil {
		return nil, err
	}
	// Among words, one that happens to be the name of a power is a word too.
	amongWords := slices.ContainsFunc(items, typedItem.isWord)
	for _, item := range items {
		if amongWords && item.values == nil {
			values = append(values, value.Text(item.text))
		} else {
			values = append(values, item.asValues()...)
		}
	}
	return values, nil
}

var (
	listItem   = regexp.MustCompile(`(?:"(?:\\.|[^"\\])*"|[^,])+`)
	plainWords = regexp.MustCompile(`^\pL(?:[\pL\pM\pN_'’ -]|\. )*\.?$`)
)

// A typedItem is what stands between two commas: code, a name, or else a word.
type typedItem struct {
	text   string
	values []value.Value // of code
	thing  value.Value   // that it names
}

func (t typedItem) isWord() bool { return t.values == nil && t.thing.IsNone() }

func (t typedItem) asValues() []value.Value {
	if t.values != nil {
		return t.values
	}
	return []value.Value{t.thing}
}

func readItem(ctx context.Context, rules *runtime.Ruleset, text string) (item typedItem, ok bool) {
	item.text = text
	if !plainWords.MatchString(text) || slices.Contains([]string{"true", "false", "none"}, text) {
		values, err := evaluateValues(ctx, rules, text)
		item.values = values
		return item, err == nil && len(values) > 0
	}
	named, err := engine.Eval(ctx, rules.NewGame(runtime.Options{}), &lang.Eval{Expr: nameNode(text)})
	if err == nil && named.Kind() == value.KindThing {
		item.thing = named
	}
	return item, true
}

// findSlip refuses a word that is listed with names, and is nearly another name of their kind.
func findSlip(rules *runtime.Ruleset, items []typedItem) error {
	var alike []string
	for _, item := range items {
		if item.thing.IsNone() {
			continue
		}
		found, _ := rules.Lookup(item.thing.String())
		for _, named := range found {
			others, _ := rules.List(named.Noun)
			for _, other := range others {
				alike = append(alike, other.Name)
			}
		}
	}
	for _, item := range items {
		if nearest := diag.Nearest(item.text, slices.Values(alike)); item.isWord() && nearest != "" {
			return diag.New(diag.Pos{}, diag.Unknown, "nothing is called %s", item.text).
				WithFix("did you mean %s? If it is just a word, put it in double quotes", nearest)
		}
	}
	return nil
}

// evaluateValues reads a list as code.
func evaluateValues(ctx context.Context, rules *runtime.Ruleset, text string) ([]value.Value, error) {
	list, err := engine.ParseList(rules, text)
	if err != nil {
		return nil, err
	}
	game := rules.NewGame(runtime.Options{})
	result, err := engine.Eval(ctx, game, &lang.Eval{Expr: list})
	if err != nil {
		return nil, err
	}
	items, _ := result.AsList()
	var values []value.Value
	for _, item := range items {
		if inner, isList := item.AsList(); isList && !item.IsNone() {
			values = append(values, inner...)
		} else {
			values = append(values, item)
		}
	}
	for _, v := range values {
		if isCopyOfUnit(ctx, game, v) {
			return nil, diag.New(diag.Pos{}, diag.Type, "a sweep takes a unit only by its name, not a changed copy of %s", v).
				WithFix("make the copy in the code, and sweep over its number, like %s(size = n) with n=1..10", v)
		}
	}
	return values, nil
}

// isCopyOfUnit reports whether v is a unit like Thugs(size = 2), which a sweep would take for the Thugs themselves.
func isCopyOfUnit(ctx context.Context, game *runtime.Game, v value.Value) bool {
	if v.Kind() != value.KindThing {
		return false
	}
	named, err := engine.Eval(ctx, game, &lang.Eval{Expr: expressionOf(v)})
	return err == nil && named.Describe() == v.Describe() && !value.Identical(named, v)
}
