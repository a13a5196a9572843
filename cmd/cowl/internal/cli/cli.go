// Package cli turns a command line into a call of one command.
package cli

import (
	"context"
	"errors"
	"os"
	"os/signal"
	"runtime/debug"
	"slices"
	"strings"
	"syscall"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/cowl-lang/cowl/cmd/cowl/internal/command"
	"github.com/cowl-lang/cowl/cmd/cowl/internal/repl"
	"github.com/cowl-lang/cowl/cmd/internal/prompt"
	"github.com/cowl-lang/cowl/cmd/internal/report"
	"github.com/cowl-lang/cowl/lang/diag"
)

const (
	exitFault       = 1
	exitUsage       = 2
	exitInterrupted = 130
	exitSignalled   = 128 // and the number of the signal, as shells give it
)

// Main runs a command line, and returns its exit code.
func Main(args []string) int {
	signal.Ignore(syscall.SIGPIPE) // a reader that has seen enough is no failure
	a := &app{session: command.NewSession(printer(os.Stdout), printer(os.Stderr))}
	a.repl = repl.New(a.session)
	defer a.repl.Close()
	root := a.root()
	args = slices.Clone(args)
	if found, _, err := root.Find(args); err == nil && found != root {
		found.InitDefaultHelpFlag()
		escapeCode(args, found.Flags())
	}
	root.SetArgs(append([]string{}, args...))
	called, err := root.ExecuteC()
	if err != nil && !a.ran {
		err = prompt.UsageError(err.Error())
	}
	code := a.finish(called, err)
	a.session.ShowChance(err != nil)
	return code
}

type app struct {
	session *command.Session
	repl    *repl.REPL
	shared  sharedFlags
	start   repl.Start
	ran     bool // the call was understood, so any error is the command's own
}

func printer(file *os.File) report.Printer {
	colour := term.IsTerminal(int(file.Fd())) && os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb"
	return report.NewPrinter(file, colour)
}

func (a *app) root() *cobra.Command {
	root := &cobra.Command{
		Use:   "cowl",
		Short: "Cowl rolls, explains, prices and simulates the rules of tabletop games.",
		Long: `Cowl rolls, explains, prices and simulates the rules of tabletop games.

With no command it opens a prompt, or runs piped input as a script.
The built-in rulesets are ` + strings.Join(prompt.BuiltIn(), ", ") + ".",
		Example: indented(`cowl roll 3d6+2
cowl odds "3d6 >= 13"
cowl list scenes
cowl help Speed
cowl -r examples/brawl`),
		Version:       version(),
		Args:          noCommand,
		RunE:          func(*cobra.Command, []string) error { return a.openPrompt() },
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	cobra.EnableCommandSorting = false
	a.shared.declare(root.Flags(), prompt.GameFlags)
	root.Flags().StringVar(&a.start.Save, "load", "", "go on from the saved game in `FILE`, with the -r and --set that it was saved with")
	root.Flags().BoolVar(&a.start.Force, "force", false, "with --load, "+command.ForceHelp)
	root.SetOut(a.session.Out)
	root.SetErr(a.session.Err)
	for _, c := range a.session.Commands {
		switch {
		case c.Name == "help":
			root.SetHelpCommand(a.helpCommand(root, c))
		case c.In&prompt.CLI != 0:
			root.AddCommand(a.subcommand(c))
		}
	}
	root.InitDefaultHelpCmd()
	completeRules(root)
	return root
}

// promptGCPercent is lower than a command's, since a prompt keeps a history that garbage grows in proportion to.
const promptGCPercent = 150

func (a *app) openPrompt() error {
	if a.start.Force && a.start.Save == "" {
		return prompt.Usagef("--force goes with --load FILE")
	}
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(promptGCPercent)
	}
	return a.run(func() error { return a.repl.Run(a.start) })
}

// noCommand refuses a first word that is no command, with what may have been meant.
func noCommand(root *cobra.Command, words []string) error {
	if len(words) == 0 {
		return nil
	}
	var names []string
	for _, c := range root.Commands() {
		names = append(names, c.Name())
	}
	advice := "to roll it, type cowl roll " + prompt.ShellWord(strings.TrimSpace(strings.Join(words, " ")))
	if nearest := diag.Nearest(words[0], slices.Values(names)); nearest != "" {
		advice = "did you mean " + nearest + "?"
	} else if _, err := os.Stat(words[0]); err == nil || slices.Contains(prompt.BuiltIn(), words[0]) {
		advice = "to load it as rules, type cowl -r " + prompt.ShellWord(words[0])
	}
	return prompt.Usagef("there is no command %q; %s", words[0], advice)
}

func (a *app) subcommand(c prompt.Command) *cobra.Command {
	sub := &cobra.Command{Use: c.Name + " " + c.Args, Aliases: c.Aliases, Short: c.Short, Long: c.Long, Example: indented(c.Example)}
	run := c.Setup(sub.Flags())
	a.shared.declare(sub.Flags(), c.Shared)
	a.completeNames(sub, c)
	sub.RunE = func(_ *cobra.Command, words []string) error {
		args, err := c.Arguments(words)
		if err != nil {
			return err
		}
		return a.run(func() error {
			if err := repl.Interruptibly(func(ctx context.Context) error { return run(ctx, &a.session.Session, args) }); err != nil {
				return err
			}
			return a.repl.Play()
		})
	}
	return sub
}

// helpCommand explains a command as --help does, and leaves any other name to the rules.
func (a *app) helpCommand(root *cobra.Command, c prompt.Command) *cobra.Command {
	c.Aliases = nil // they are for the prompt
	help := a.subcommand(c)
	explainName := help.RunE
	help.RunE = func(_ *cobra.Command, words []string) error {
		found, rest, err := root.Find(words)
		asksOfRules := len(words) > 0 && help.Flags().NFlag() > 0
		if err != nil || found == root && len(rest) > 0 || asksOfRules {
			return explainName(help, words)
		}
		found.InitDefaultHelpFlag()
		found.InitDefaultVersionFlag()
		return found.Help()
	}
	return help
}

func (a *app) run(work func() error) error {
	a.ran = true
	if err := a.shared.apply(a.session); err != nil {
		return err
	}
	return work()
}

func indented(text string) string {
	if text == "" {
		return ""
	}
	return "  " + strings.ReplaceAll(text, "\n", "\n  ")
}

// finish explains any error, and returns the exit code.
func (a *app) finish(called *cobra.Command, err error) int {
	s := a.session
	if failure := s.Out.Failure(); err == nil && failure != nil && !errors.Is(failure, syscall.EPIPE) {
		err = diag.New(diag.Pos{}, diag.File, "the result could not be written: %v", failure)
	}
	var usage prompt.UsageError
	var ended repl.Ended
	switch {
	case err == nil:
		return 0
	case errors.As(err, &ended):
		return exitSignalled + int(ended.Signal)
	case errors.As(err, &usage):
		s.Err.In(report.Red).Line("error: " + strings.TrimSpace(usage.Error()))
		s.Err.Linef("See %s --help.", called.CommandPath())
		return exitUsage
	case prompt.Interrupted(err):
		s.Err.Line("Stopped.")
		return exitInterrupted
	case !errors.Is(err, prompt.ErrReported):
		s.Err.Faults(diag.All(err))
	}
	return exitFault
}

func version() string {
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		return info.Main.Version
	}
	return "(devel)"
}
