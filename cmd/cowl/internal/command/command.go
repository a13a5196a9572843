// Package command adds to the shared prompt what needs a terminal or a disk: the commands for files, and the host
// that the other commands reach them through.
package command

import (
	"context"
	"crypto/sha256"
	"slices"

	"github.com/cowl-lang/cowl/cmd/internal/prompt"
	"github.com/cowl-lang/cowl/cmd/internal/report"
)

// A Session is a prompt's session on this machine.
type Session struct {
	prompt.Session

	saves   map[string][sha256.Size]byte // digests of the saves as they were read or written, by real path
	written []string                     // the texts that :write has saved, and so may replace
}

// NewSession returns a session that has every command.
func NewSession(out, messages report.Printer) *Session {
	s := &Session{Session: prompt.Session{Out: out, Err: messages, Host: machine{}}}
	all := prompt.Commands()
	all = insertAfter(all, "list", newCommand, export, check, test, format, languageServer)
	all = insertAfter(all, "undo", s.saveCommand(), s.loadCommand(), s.writeCommand())
	s.Commands = append(all, quit)
	return s
}

// insertAfter gives some commands their place in the help.
func insertAfter(all []prompt.Command, name string, added ...prompt.Command) []prompt.Command {
	before := slices.IndexFunc(all, func(c prompt.Command) bool { return c.Name == name })
	return slices.Insert(all, before+1, added...)
}

var quit = prompt.Command{
	Name: "quit", Aliases: []string{"q", "exit"}, In: prompt.REPL,
	Short: "Leave; so does Ctrl-D",
	Setup: prompt.Plain(func(context.Context, *prompt.Session, []string) error { return prompt.ErrQuit }),
}
