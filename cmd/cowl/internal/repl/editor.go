package repl

import (
	"context"
	"errors"
	"io"
	"os"
	"strings"

	"github.com/peterh/liner"
	"golang.org/x/term"

	"github.com/cowl-lang/cowl/cmd/internal/report"
)

const (
	// lineBreak stands for a new line in a recalled entry, since liner edits only one.
	lineBreak = "↵"
	// goesOnMark ends a line that the next one carries on.
	goesOnMark = `\`
)

// An editor reads from a terminal, with history and completion.
type editor struct {
	liner    *liner.State
	terminal *terminal
	history  *history
	messages report.Printer
	goesOn   bool
}

func canEdit() bool {
	columns, _, err := term.GetSize(int(os.Stdout.Fd()))
	return err == nil && columns > 0 && isTerminal(os.Stdin) && liner.TerminalSupported()
}

func openEditor(messages report.Printer, complete completer) *editor {
	e := &editor{terminal: newTerminal(), history: openHistory(messages), messages: messages}
	e.liner = newLiner(e.terminal.suspend)
	e.terminal.watch()
	e.liner.SetCtrlCAborts(true)
	e.liner.SetMultiLineMode(true)
	e.liner.SetTabCompletionStyle(liner.TabPrints)
	e.liner.SetWordCompleter(func(line string, cursor int) (string, []string, string) {
		runes := []rune(line)
		head, endings := complete(string(runes[:cursor]))
		return head, endings, string(runes[cursor:])
	})
	for _, entry := range e.history.load() {
		e.recall(entry)
	}
	return e
}

func (e *editor) Line(prompt string) (string, error) {
	line, err := e.read(e.liner.Prompt, prompt)
	line, e.goesOn = strings.CutSuffix(line, goesOnMark)
	return strings.ReplaceAll(line, lineBreak, "\n"), err
}

func (e *editor) Secret(prompt string) (string, error) { return e.read(e.liner.PasswordPrompt, prompt) }

func (e *editor) read(ask func(string) (string, error), prompt string) (string, error) {
	// Liner starts from the mode that it finds, and puts that back afterwards.
	e.terminal.resetMode()
	defer e.terminal.resetMode()

	line, err := ask(prompt)
	if errors.Is(err, liner.ErrInvalidPrompt) { // a unit's name has a character that liner cannot measure
		line, err = ask("> ")
	}
	switch {
	case errors.Is(err, liner.ErrPromptAborted):
		return "", context.Canceled
	case errors.Is(err, io.EOF):
		e.messages.Line("")
	}
	return line, err
}

func (e *editor) GoesOn() bool { return e.goesOn }

func (e *editor) Remember(entry string) {
	if strings.TrimSpace(entry) != "" {
		e.recall(entry)
		e.history.add(entry)
	}
}

func (e *editor) recall(entry string) {
	e.liner.AppendHistory(strings.NewReplacer("\n", lineBreak, "\t", " ").Replace(report.Printable(entry)))
}

func (e *editor) Close() {
	e.terminal.stopWatching()
	_ = e.liner.Close() // it only restores the terminal, and we are leaving
}
