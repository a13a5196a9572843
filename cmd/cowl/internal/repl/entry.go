package repl

import (
	"cmp"
	"errors"
	"io"
	"regexp"
	"strings"
	"sync"

	"github.com/cowl-lang/cowl/cmd/internal/prompt"
	"github.com/cowl-lang/cowl/cmd/internal/report"
	"github.com/cowl-lang/cowl/lang"
)

const morePrompt = "  ... "

// joins matches text whose first line of code carries on the line before it.
var joins = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(\s|#.*\n)*(then|else|when|and|or)([^\pL\pN_]|$)`)
})

func (r *REPL) readLine(label string) (string, error) {
	line, err := r.untilEnded(r.input().Line, label)
	if err == nil {
		r.script.lines++
	}
	return line, err
}

// readEntry reads one command or piece of code, of however many lines.
func (r *REPL) readEntry() (string, error) {
	defer r.entry.Reset()
	firstLine := r.script.lines + 1
	if err := r.readLines(); err != nil {
		return "", err
	}
	text := strings.TrimSuffix(r.entry.String(), "\n")
	if r.Scripted() {
		r.script.add(text, firstLine)
	} else if !r.session.IsChoice(text) {
		r.input().Remember(text)
	}
	return text, nil
}

// readLines adds lines to the entry until it is finished.
func (r *REPL) readLines() error {
	label := oneLine(cmp.Or(r.session.Turn(), "cowl")) + "> "
	inBrackets := false
	for {
		line, err := r.readLine(label)
		if errors.Is(err, io.EOF) && r.entry.Len() > 0 {
			return nil // running it says what is missing
		}
		if err != nil {
			return err
		}
		r.entry.WriteString(line + "\n")
		label = morePrompt

		// A long table would be slow to read if each row made us look at all of the rows before it.
		if inBrackets && !strings.ContainsAny(line, ")]}") {
			continue
		}
		entry := r.entry.String()
		if !r.session.Unfinished(entry) && !r.input().GoesOn() {
			return nil
		}
		// An operand would finish an entry that only ends in an operator.
		inBrackets = !prompt.IsCommand(entry) && lang.Unfinished(entry+"0")
	}
}

// oneLine makes a text from the rules fit to be a prompt.
func oneLine(text string) string { return strings.Join(strings.Fields(report.Printable(text)), " ") }
