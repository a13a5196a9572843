package repl

import (
	"cmp"
	"errors"
	"io"
	"strings"

	"github.com/cowl-lang/cowl/cmd/cowl/internal/report"
	"github.com/cowl-lang/cowl/internal/lazy"
	"github.com/cowl-lang/cowl/lang"
)

const morePrompt = "  ... "

// joins matches text whose first line of code carries on the line before it.
var joins = lazy.Regexp(`^(\s|#.*\n)*(then|else|when|and|or)([^\pL\pN_]|$)`)

func isCommand(entry string) bool { return strings.HasPrefix(strings.TrimSpace(entry), ":") }

func (r *REPL) readLine(prompt string) (string, error) {
	line, err := r.untilEnded(r.input().Line, prompt)
	if err == nil {
		r.script.lines++
	}
	return line, err
}

// readEntry reads one command or piece of code, of however many lines.
func (r *REPL) readEntry() (string, error) {
	prompt := strings.Join(strings.Fields(report.Printable(cmp.Or(r.session.Turn(), "cowl"))), " ") + "> "
	var entry strings.Builder
	first, inBrackets := r.script.lines+1, false
	for ; ; prompt = morePrompt {
		line, err := r.readLine(prompt)
		if errors.Is(err, io.EOF) && entry.Len() > 0 {
			break // running it says what is missing
		} else if err != nil {
			return "", err
		}
		entry.WriteString(line + "\n")
		// A long table would be slow to read if each row made us look at all of the rows before it.
		if inBrackets && !strings.ContainsAny(line, ")]}") {
			continue
		}
		if !r.unfinished(entry.String()) && !r.input().GoesOn() {
			break
		}
		inBrackets = !isCommand(entry.String()) && lang.Unfinished(entry.String()+"0")
	}
	text := strings.TrimSuffix(entry.String(), "\n")
	if r.Scripted() {
		r.script.add(text, first)
	} else if !r.session.IsChoice(text) {
		r.input().Remember(text)
	}
	return text, nil
}

func (r *REPL) unfinished(entry string) bool {
	if isCommand(entry) {
		c, rest, err := splitCommand(entry)
		return err == nil && takesCode(c) && lang.Unfinished(rest)
	}
	return !r.session.IsChoice(entry) && lang.Unfinished(entry)
}
