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
	"github.com/cowl-lang/cowl/cmd/cowl/internal/report"
	"github.com/cowl-lang/cowl/lang/diag"
)

const (
	exitFault       = 1
	exitUsage       = 2
	exitInterrupted = 130
)

// Main runs a command line, and returns its exit code.
func Main(args []string) int {
	signal.Ignore(syscall.SIGPIPE) // a reader that has seen enough is no failure
	a := &app{session: &command.Session{Out: printer(os.Stdout), Err: printer(os.Stderr)}}
	root := a.root()
	args = slices.Clone(args)
	if found, _, err := root.Find(args); err == nil && found != root {
		found.InitDefaultHelpFlag()
		shieldCode(args, found.Flags())
	}
	root.SetArgs(append([]string{}, args...))
	called, err := root.ExecuteC()
	if err != nil && !a.ran {
		err = command.UsageError(err.Error())
	}
	return a.finish(called, err)
}

type app struct {
	session *command.Session
	shared  sharedFlags
	ran     bool // the call was understood, so any error is the command's own
}

func printer(file *os.File) report.Printer {
	colour := term.IsTerminal(int(file.Fd())) && os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb"
	return report.NewPrinter(file, colour)
}

func (a *app) root() *cobra.Command {
	root := &cobra.Command{
		Use:           "cowl",
		Short:         "Cowl rolls, explains, prices and simulates the rules of tabletop games.",
		Version:       version(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.SetOut(a.session.Out)
	root.SetErr(a.session.Err)
	for _, c := range command.All() {
		if c.In&command.CLI != 0 {
			root.AddCommand(a.subcommand(c))
		}
	}
	return root
}

func (a *app) subcommand(c command.Command) *cobra.Command {
	sub := &cobra.Command{Use: c.Name + " " + c.Args, Aliases: c.Aliases, Short: c.Short, Long: c.Long, Example: indented(c.Example)}
	run := c.Setup(sub.Flags())
	a.shared.declare(sub.Flags(), c.Shared)
	sub.RunE = func(_ *cobra.Command, words []string) error {
		args, err := c.Arguments(words)
		if err != nil {
			return err
		}
		if err := a.shared.apply(a.session); err != nil {
			return err
		}
		a.ran = true
		ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
		defer stop()
		return run(ctx, a.session, args)
	}
	return sub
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
	var usage command.UsageError
	switch {
	case err == nil:
		return 0
	case errors.As(err, &usage):
		s.Err.In(report.Red).Line("error: " + strings.TrimSpace(usage.Error()))
		s.Err.Linef("See %s --help.", called.CommandPath())
		return exitUsage
	case errors.Is(err, context.Canceled) || diag.All(err)[0].Code == diag.Canceled:
		s.Err.Line("Stopped.")
		return exitInterrupted
	case !errors.Is(err, command.ErrReported):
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
