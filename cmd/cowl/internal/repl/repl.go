// Package repl is Cowl's prompt. It also runs piped input, as a script.
package repl

import (
	"cmp"
	"context"
	"errors"
	"io"
	"os"
	"os/signal"
	"strings"

	"github.com/cowl-lang/cowl/cmd/cowl/internal/command"
	"github.com/cowl-lang/cowl/cmd/internal/prompt"
	"github.com/cowl-lang/cowl/lang/diag"
)

// A REPL reads from standard input, and runs it in a session.
type REPL struct {
	session *command.Session
	opened  reader // nil until something is read
	script  script
	entry   strings.Builder // the finished lines of the entry that is being read

	interactive bool            // a person is at the prompt
	alive       context.Context // until the system asks it to end
	end         context.CancelCauseFunc
}

// New returns a session's REPL, and makes it the session's console. It leaves the terminal alone until it has to read.
func New(session *command.Session) *REPL {
	r := &REPL{session: session}
	r.alive, r.end = context.WithCancelCause(context.Background())
	session.Console = r
	return r
}

// Close gives the terminal back.
func (r *REPL) Close() {
	if r.opened != nil {
		r.opened.Close()
	}
}

func (r *REPL) input() reader {
	if r.opened == nil {
		if !r.Scripted() {
			// A Ctrl-C that falls between a prompt and an evaluation must not end the game.
			signal.Notify(make(chan os.Signal, 1), os.Interrupt)
		}
		r.opened = openReader(r.session.Err, r.complete)
	}
	return r.opened
}

func (r *REPL) complete(line string) (head string, endings []string) {
	return r.session.Complete(context.Background(), r.entry.String(), line)
}

// Interruptibly runs work with a context that Ctrl-C cancels.
func Interruptibly(work func(context.Context) error) error {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	return work(ctx)
}

// A Start says what a prompt begins with. The zero value is a new game.
type Start struct {
	Save  string // the path of a saved game
	Force bool   // open it even if some of it is lost
}

// Run reads and runs entries until the input ends, or a script meets an error.
func (r *REPL) Run(start Start) error {
	s := r.session
	s.InREPL = true
	r.watchForEnd()
	err := r.interruptibly(func(ctx context.Context) error {
		if start.Save != "" {
			return s.Resume(ctx, start.Save, start.Force)
		}
		_, err := s.Game(ctx)
		return err
	})
	if err != nil {
		return err
	}
	if !r.Scripted() {
		s.Err.Linef("Cowl, playing %s. Type :help for help, or :quit to leave.", s.Title())
		r.mentionRecovery(start.Save)
	}
	return r.runWhile(func() bool { return true })
}

// Play is like Run, but lasts only while a fight is being played by hand.
func (r *REPL) Play() error {
	if !r.session.Playing() {
		return nil
	}
	r.watchForEnd()
	err := r.runWhile(r.session.Playing)
	if err == nil && r.session.Playing() {
		r.session.Err.Line("The fight is not over.")
	}
	return err
}

// runWhile runs entries while goOn holds. If the user leaves before that, it keeps what is unsaved in a recovery file.
func (r *REPL) runWhile(goOn func() bool) error {
	var err error
	if !r.session.Waiting() { // otherwise the user has left at a question of the first step
		err = r.loop(goOn)
	}
	if !goOn() {
		return err
	}
	failure := r.keepUnsaved()
	if failure != nil {
		r.session.Err.Faults(diag.All(failure))
		if err == nil && r.alive.Err() == nil {
			r.session.Err.Line("Keep it with :save FILE, or quit again to leave without it.")
			err = r.loop(goOn)
		}
	}
	return cmp.Or(context.Cause(r.alive), err)
}

func (r *REPL) loop(goOn func() bool) error {
	for goOn() && r.alive.Err() == nil && r.session.Out.Failure() == nil {
		entry, err := r.readEntry()
		switch {
		case errors.Is(err, io.EOF):
			return nil
		case prompt.Interrupted(err) && !r.Scripted():
			continue
		case err != nil:
			return err
		}
		err = r.interruptibly(func(ctx context.Context) error { return r.session.Enter(ctx, entry) })
		switch {
		case errors.Is(err, prompt.ErrQuit), err == nil && r.session.Waiting():
			return nil
		case err == nil:
		case r.Scripted():
			return r.inScript(err)
		default:
			r.session.Explain(err)
		}
	}
	return nil
}

// Scripted reports whether the input is piped.
func (r *REPL) Scripted() bool { return !isTerminal(os.Stdin) }

// Answer reads the answer to one of the rules' questions.
func (r *REPL) Answer(label string, secret bool) (string, error) {
	read := r.readLine
	if secret && !r.Scripted() {
		read = func(label string) (string, error) { return r.untilEnded(r.input().Secret, label) }
	}
	answer, err := read(oneLine(label) + " ")
	switch {
	case errors.Is(err, io.EOF) && r.Scripted():
		return "", diag.New(diag.Pos{}, diag.Arguments, "the input ended before this question was answered").
			WithFix("add a line with the answer, or an empty one for the default")
	case errors.Is(err, io.EOF):
		return "", prompt.ErrQuit
	case prompt.Interrupted(err):
		return "", diag.New(diag.Pos{}, diag.Canceled, "the question was not answered")
	case r.Scripted() && !secret:
		r.script.add(answer, r.script.lines)
	}
	return answer, err
}
