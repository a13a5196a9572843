package prompt

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/cowl-lang/cowl/cmd/internal/report"
	"github.com/cowl-lang/cowl/cmd/internal/session"
	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/runtime"
	"github.com/cowl-lang/cowl/runtime/workbench"
)

var help = Command{
	Name: "help", Aliases: []string{"h", "?"}, Args: "[NAME]", In: CLI | REPL, Shared: RuleFlags,
	Short: "List the commands, or explain a command, built-in, power or action",
	Long: `List the commands, or explain one, or anything that the rules have a name for.
If two things share a name, put the noun first: "action check".`,
	Example: `cowl help Speed
cowl help -r examples/brawl --source attack
:help floor
:help :play`,
	Setup: func(flags *pflag.FlagSet) Run {
		options := new(helpOptions)
		flags.BoolVar(&options.source, "source", false, "show the rules as they are written, after any patches")
		return OnGame(options.run)
	},
}

type helpOptions struct{ source, showedCard bool }

// atPrompt returns the commands of the REPL.
func (s *Session) atPrompt() []Command {
	return slices.DeleteFunc(slices.Clone(s.Commands), func(c Command) bool { return c.In&REPL == 0 })
}

// find returns the REPL's command of a name.
func (s *Session) find(name string) (Command, error) {
	var names []string
	for _, c := range s.Commands {
		called := strings.EqualFold(c.Name, name) || slices.Contains(c.Aliases, name)
		switch {
		case called && c.In&REPL != 0:
			return c, nil
		case called && c.Name == roll.Name:
			return c, Refusal("there is no need for :%s here", name).WithFix("just type the code, like 3d6 + 2")
		case called:
			return c, Refusal("%s is not a command of the prompt", name).WithFix("run cowl %s from your shell", name)
		case c.In&REPL != 0:
			names = append(names, ":"+c.Name)
		}
	}
	return Command{}, diag.New(diag.Pos{}, diag.Unknown, "there is no command :%s", name).
		WithFix(":help lists them").Suggest(":"+name, slices.Values(names))
}

func (o *helpOptions) run(ctx context.Context, s *Session, game *runtime.Game, name string) error {
	if name == "" {
		listCommands(s.Out, s.atPrompt())
		return nil
	}
	found, err := lookUp(game.Rules(), session.Unquoted(name))
	c, notCommand := s.find(strings.TrimPrefix(name, ":"))
	if strings.HasPrefix(name, ":") {
		found = nil
		err = notCommand
	}
	for i, d := range found {
		if i > 0 {
			s.Out.Line("")
		}
		if err := o.explain(ctx, s, game.Rules(), d); err != nil {
			return err
		}
	}
	if o.showedCard {
		s.Out.Line("")
		s.Out.In(report.Dim).Line("Add --source to see the rules as they are written.")
	}
	if notCommand != nil || !s.InREPL && len(found) > 0 {
		return err
	}
	explainCommand(s.Out, c)
	return nil
}

// explain writes the card of a declaration or, if it has none, its source.
func (o *helpOptions) explain(ctx context.Context, s *Session, rules *runtime.Ruleset, d runtime.Declaration) (err error) {
	var card []workbench.CardSection
	if !o.source {
		card, err = workbench.Card(ctx, rules, d)
		if err != nil {
			return err
		}
	}
	d.Pos = s.locate(d.Pos)
	if len(card) == 0 {
		report.Declaration(s.Out, d)
	} else {
		report.Card(s.Out, d, card)
		o.showedCard = true
	}
	return nil
}

// lookUp finds a name, which may follow its noun as in "power Armor" or "power.Armor".
func lookUp(rules *runtime.Ruleset, name string) ([]runtime.Declaration, error) {
	found, err := rules.Lookup(name)
	cut := strings.IndexAny(name, " .")
	if err != nil && cut > 0 && slices.Contains(rules.Nouns(), name[:cut]) {
		found, err = rules.Lookup(name[cut+1:])
		ofNoun := slices.DeleteFunc(slices.Clone(found), func(d runtime.Declaration) bool { return d.Noun != name[:cut] })
		if len(ofNoun) > 0 {
			found = ofNoun
		}
	}
	return found, err
}

func listCommands(p report.Printer, commands []Command) {
	p.Line("Type dice, an expression, a statement, a declaration or a patch. Tab completes names.")
	p.Line("")
	table := report.Table{Indent: "  "}
	for _, c := range commands {
		table.Add(":"+c.Name+" "+c.Args, c.Short)
	}
	table.Print(p)
	p.Line("")
	p.Line(":list shows what these rules have, and :list built-ins the language's own functions.")
}

func explainCommand(p report.Printer, c Command) {
	p.In(report.Bold).Line(strings.TrimSpace(":" + c.Name + " " + c.Args))
	p.Line(cmp.Or(c.Long, c.Short+"."))
	flags := pflag.NewFlagSet(c.Name, pflag.ContinueOnError)
	c.Setup(flags)
	p.Print(flags.FlagUsages())
	for example := range strings.Lines(c.Example) {
		if strings.HasPrefix(example, ":") {
			p.Line("  " + strings.TrimSpace(example))
		}
	}
}
