// Package prompt is Cowl's prompt without a terminal: its commands, their flags and help, and the wording of what
// happens in a game. A front end makes a [Session], gives it a [Host], and passes what is typed to [Session.Enter].
//
// The command line runs the same commands.
package prompt

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/pflag"

	"github.com/cowl-lang/cowl/cmd/internal/session"
)

// Commands returns those that every front end has, in the order that help lists them.
func Commands() []Command {
	return []Command{
		roll,
		odds,
		sheet,
		fight,
		sim,
		diff,
		appraiseCommand,
		minmaxCommand,
		try,
		list,

		fromSession("why"),
		fromSession("play"),
		showStatus,
		fromSession("moves"),
		hintCommand(),
		fromSession("auto"),
		fromSession("end"),
		fromSession("answers"),
		fromSession("dice"),
		fromSession("cards"),
		seed,
		fromSession("undo"),
		swapRules,
		reload,
		reset,
		help,
	}
}

// A Place is where a command is offered.
type Place int

// The places.
const (
	CLI Place = 1 << iota
	REPL
)

// Shared is a set of the command line's flags that shape a Session.
type Shared int

// The shared flags.
const (
	RuleFlags   Shared = 1 << iota // -r and --set
	SeedFlag                       // --seed
	ScriptFlags                    // --dice and --cards
	GameFlags   = RuleFlags | SeedFlag | ScriptFlags
)

// A Command is one thing that can be asked for, as "cowl name" or ":name".
type Command struct {
	Name    string
	Aliases []string
	// Args shows the arguments. One that ends in "..." may repeat. Otherwise the words are joined into a single
	// argument, which may start with a minus. It is required unless it is in brackets.
	Args                 string
	Short, Long, Example string
	In                   Place
	Shared               Shared
	// Setup declares the command's own flags, afresh for each run.
	Setup func(flags *pflag.FlagSet) Run
}

// Run does a command's work. Unless its Args may repeat, args has exactly one item, which is "" if nothing was given.
type Run func(ctx context.Context, s *Session, args []string) error

// ErrReported is a failure that the command has already explained.
var ErrReported = errors.New("failed")

// A UsageError is a wrong call, as opposed to a fault in the rules.
type UsageError = session.UsageError

// Usagef returns a UsageError.
func Usagef(format string, args ...any) error { return UsageError(fmt.Sprintf(format, args...)) }

// JSONFlag declares --json.
func JSONFlag(flags *pflag.FlagSet, to *bool) {
	flags.BoolVar(to, "json", false, "print the result as JSON")
}
