package prompt

import (
	"context"

	"github.com/spf13/pflag"

	"github.com/cowl-lang/cowl/cmd/internal/report"
	"github.com/cowl-lang/cowl/runtime"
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
}

func (o *listOptions) run(_ context.Context, s *Session, game *runtime.Game, noun string) error {
	items, err := listing(game.Rules(), noun)
	if err != nil {
		return err
	}
	if o.json {
		return s.Out.JSON(items)
	}
	var table report.Table
	for _, item := range items {
		name := item.Name
		if item.Signature != "" {
			name = item.Signature
		}
		table.Add(name, item.Owner, item.About)
	}
	table.Print(s.Out)
	if len(items) == 0 {
		s.Err.Line("These rules declare none.")
	}
	return nil
}

func listing(rules *runtime.Ruleset, noun string) ([]listed, error) {
	if noun == "" {
		return nouns(rules), nil
	}
	declarations, err := rules.List(noun)
	items := make([]listed, len(declarations))
	for i, d := range declarations {
		items[i] = listed{d.Name, d.Owner, d.Signature, d.About}
	}
	return items, err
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
