package prompt

import (
	"context"

	"github.com/spf13/pflag"

	"github.com/cowl-lang/cowl/cmd/internal/report"
	"github.com/cowl-lang/cowl/cmd/internal/session"
	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime"
	"github.com/cowl-lang/cowl/runtime/present"
)

var sheet = Command{
	Name: "sheet", Args: "NAME", In: CLI | REPL, Shared: RuleFlags,
	Short: "Show a character's values, costs and problems",
	Long: `Show a character's values, costs and problems, and its figures for play.
Given a scene, or sides like "A, B vs C", show one handout with its sides and all their sheets.`,
	Example: `cowl sheet -r examples/brawl Dr. Volt
cowl sheet -r examples/brawl --json Ace
cowl sheet -r examples/brawl --html --out ace.html Ace
cowl sheet -r examples/brawl --html --out ambush.html Ambush`,
	Setup: func(flags *pflag.FlagSet) Run {
		options := new(sheetOptions)
		flags.BoolVar(&options.why, "why", false, "show how each value and price comes about")
		JSONFlag(flags, &options.json)
		flags.BoolVar(&options.markdown, "md", false, "print a page of Markdown")
		flags.BoolVar(&options.html, "html", false, "print a web page, ready for a printer")
		flags.StringVarP(&options.out, "out", "o", "", "write that page to a new file at `PATH`")
		return OnGame(options.run)
	},
}

type sheetOptions struct {
	json, markdown, html bool
	why                  bool
	out                  string
}

func (o *sheetOptions) run(ctx context.Context, s *Session, game *runtime.Game, name string) error {
	switch {
	case o.json && o.markdown || o.html && (o.json || o.markdown):
		return Usagef("choose just one of --json, --md and --html")
	case o.out != "" && !o.markdown && !o.html:
		return Usagef("--out goes with --md or --html")
	case o.why && (o.json || o.markdown || o.html):
		return Usagef("--why does not go with --json, --md or --html")
	case o.why:
		return explainSheet(ctx, s, game, session.Unquoted(name))
	}
	found, err := game.Sheet(ctx, session.Unquoted(name))
	if err != nil && game.Rules().IsScene(session.Unquoted(name)) {
		return o.handout(ctx, s, game, session.Unquoted(name))
	}
	if err != nil {
		return err
	}
	s.warnOfMissingTables(found)
	switch {
	case o.json:
		return s.Out.JSON(sheetAsJSON(found))
	case o.markdown:
		return o.deliver(s, present.SheetMarkdown(found, game.Rules().Title()))
	case o.html:
		page, err := present.SheetHTML(found, game.Rules().Title())
		if err != nil {
			return err
		}
		return o.deliver(s, page)
	}
	report.Sheet(s.Out, found)
	return nil
}

func explainSheet(ctx context.Context, s *Session, game *runtime.Game, name string) error {
	trace, err := game.ExplainSheet(ctx, name)
	if err != nil {
		return err
	}
	return s.Print(session.Explained{Result: runtime.Result{Trace: trace}})
}

func (s *Session) warnOfMissingTables(found runtime.Sheet) {
	if found.TablesFault == nil {
		return
	}
	warning := *found.TablesFault
	warning.Warning = true
	warning.Message = "the sheet of " + found.Name + " lacks its figures for play: " + warning.Message
	s.Warn(diag.List{&warning})
}

// deliver prints a page, or writes it to a new file.
func (o *sheetOptions) deliver(s *Session, page string) error {
	if o.out == "" {
		s.Out.Print(page)
		return nil
	}
	name, err := s.Host.WritePage(s.Host.Expand(o.out), report.Printable(page))
	if err == nil {
		s.Err.Linef("Wrote %s.", name)
	}
	return err
}

type sheetJSON struct {
	Name     string                 `json:"name"`
	Noun     string                 `json:"noun"`
	Values   map[string]value.Value `json:"values"`
	Entries  []entryJSON            `json:"entries"`
	Spent    value.Value            `json:"spent"`
	Problems []string               `json:"problems"`
	Note     string                 `json:"note,omitempty"`
	Tables   []tableJSON            `json:"tables,omitempty"`
}

type tableJSON struct {
	Headings []string        `json:"headings"`
	Rows     [][]value.Value `json:"rows"`
}

type entryJSON struct {
	Noun   string      `json:"noun"`
	Name   string      `json:"name"`
	Label  string      `json:"label,omitempty"`
	Level  value.Value `json:"level"`
	Price  value.Value `json:"price"`
	Inside []entryJSON `json:"inside,omitempty"`
}

func sheetAsJSON(found runtime.Sheet) sheetJSON {
	shape := sheetJSON{
		Name: found.Name, Noun: found.Noun, Values: map[string]value.Value{}, Entries: entriesAsJSON(found.Entries),
		Spent: found.Spent, Problems: []string{}, Note: found.Note,
	}
	for _, table := range found.Tables {
		shape.Tables = append(shape.Tables, tableJSON(table))
	}
	for _, stat := range found.Stats {
		shape.Values[stat.Name] = stat.Value
	}
	for _, problem := range found.Problems {
		shape.Problems = append(shape.Problems, problem.Message)
	}
	return shape
}

func entriesAsJSON(entries []runtime.Entry) []entryJSON {
	shapes := make([]entryJSON, len(entries))
	for i, e := range entries {
		shapes[i] = entryJSON{e.Noun, e.Name, e.Label, e.Level, e.Price, entriesAsJSON(e.Inside)}
	}
	return shapes
}
