package prompt

import (
	"context"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/cowl-lang/cowl/cmd/internal/report"
	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime"
	"github.com/cowl-lang/cowl/runtime/workbench"
)

var list = Command{
	Name: "list", Args: "[NOUN]", In: CLI | REPL, Shared: RuleFlags,
	Short: "List what the rules declare",
	Long:  "List what the rules declare. With no NOUN, list the kinds of thing that there are.",
	Example: `cowl list
cowl list powers
cowl list -r examples/brawl --json scene`,
	Setup: func(flags *pflag.FlagSet) Run {
		options := new(listOptions)
		JSONFlag(flags, &options.json)
		return OnGame(options.run)
	},
}

type listOptions struct{ json bool }

type listed struct {
	Name      string `json:"name"`
	Owner     string `json:"owner,omitempty"`
	Signature string `json:"signature,omitempty"`
	About     string `json:"about,omitempty"`
	*workbench.Listing
}

func (o *listOptions) run(ctx context.Context, s *Session, game *runtime.Game, noun string) error {
	items, err := listing(ctx, game.Rules(), noun)
	if err != nil {
		return err
	}
	if o.json {
		return s.Out.JSON(items)
	}
	var table report.Table
	showsPrices := slices.ContainsFunc(items, listed.hasPrice)
	if showsPrices {
		table.Header = []string{"", "", "price, by level"}
	}
	for _, item := range items {
		name := item.Name
		if item.Signature != "" {
			name = item.Signature
		}
		prices := ""
		if showsPrices && item.Listing != nil {
			prices = item.prices()
		}
		table.Add(name, item.Owner, prices, item.About)
	}
	table.Print(s.Out)
	if len(items) == 0 {
		s.Err.Line("These rules declare none.")
	}
	return nil
}

func listing(ctx context.Context, rules *runtime.Ruleset, noun string) ([]listed, error) {
	if noun == "" {
		return nouns(rules), nil
	}
	declarations, err := rules.List(noun)
	if err != nil {
		return nil, err
	}
	prices, err := workbench.PriceList(ctx, rules, declarations)
	if err != nil {
		return nil, err
	}
	items := make([]listed, len(declarations))
	for i, d := range declarations {
		items[i] = listed{d.Name, d.Owner, d.Signature, d.About, prices[i]}
	}
	return items, nil
}

// hasPrice reports whether an item is a trait that is not free.
func (item listed) hasPrice() bool {
	return item.Listing != nil && slices.ContainsFunc(item.Costs, func(cost value.Value) bool { return cost != value.Int(0) })
}

// prices returns a trait's price at each of its first few levels.
func (item listed) prices() string {
	const mostLevels = 6
	if slices.ContainsFunc(item.Costs, value.Value.IsNone) {
		return "varies"
	}
	var prices []string
	for _, cost := range item.Costs[:min(len(item.Costs), mostLevels)] {
		prices = append(prices, cost.String())
	}
	if item.AnyLevel || len(item.Costs) > mostLevels {
		prices = append(prices, "…")
	}
	return strings.Join(prices, ", ")
}

// nouns lists each noun that has anything, with its first few names.
func nouns(rules *runtime.Ruleset) (items []listed) {
	const examples = 4
	names := map[string][]string{}
	for _, d := range rules.Declarations() {
		names[d.Noun] = append(names[d.Noun], d.Name)
	}
	for _, noun := range rules.Nouns() {
		if all := names[noun]; len(all) > 0 {
			items = append(items, listed{Name: noun, About: report.Some(all, examples)})
		}
	}
	return items
}
