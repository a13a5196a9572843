// Package transcript runs the console blocks of a Markdown page, so that what a page shows is what Cowl does.
//
// In a block fenced as "console", a line that starts with "$ " is a command, and the lines up to the next are its
// output and messages together. Commands run in one shell each, so quotes, pipes and cat work. A command that fails
// has a last line such as "[exit 1]". A line of just "…" stands for any number of lines.
package transcript

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"regexp"
	"strings"
)

// A Mismatch is a command whose output is not what the page shows.
type Mismatch struct {
	Line                int
	Command, Shown, Got string
}

// A Result is what came of running a page.
type Result struct {
	Commands   int
	Mismatches []Mismatch
	// Fresh is the page with the real output in place of each mismatch.
	Fresh string
}

// Run runs a page's commands in order, in a folder.
func Run(ctx context.Context, page, folder string) (result Result, err error) {
	var fresh strings.Builder
	lines, inBlock := strings.SplitAfter(page, "\n"), false
	for i := 0; i < len(lines); i++ {
		fresh.WriteString(lines[i])
		command, isCommand := strings.CutPrefix(strings.TrimSpace(lines[i]), "$ ")
		if isFence(lines[i]) {
			inBlock = strings.TrimSpace(lines[i]) == "```console"
		}
		if !inBlock || !isCommand {
			continue
		}
		step := Mismatch{Line: i + 1, Command: command}
		for ; i+1 < len(lines) && !isFence(lines[i+1]) && !strings.HasPrefix(lines[i+1], "$ "); i++ {
			step.Shown += lines[i+1]
		}
		if step.Got, err = output(ctx, command, folder); err != nil {
			return result, fmt.Errorf("line %d: %w", step.Line, err)
		}
		if result.Commands++; matches(step.Shown, step.Got) {
			fresh.WriteString(step.Shown)
		} else {
			result.Mismatches = append(result.Mismatches, step)
			fresh.WriteString(step.Got)
		}
	}
	result.Fresh = fresh.String()
	return result, nil
}

func isFence(line string) bool { return strings.HasPrefix(line, "```") }

func output(ctx context.Context, command, folder string) (string, error) {
	shell := exec.CommandContext(ctx, "sh", "-c", command)
	shell.Dir = folder
	printed, err := shell.CombinedOutput()
	text := string(printed)
	if text != "" && !strings.HasSuffix(text, "\n") {
		text += "\n"
	}
	if failure, ok := errors.AsType[*exec.ExitError](err); ok {
		return fmt.Sprintf("%s[exit %d]\n", text, failure.ExitCode()), nil
	}
	return text, err
}

var failed = regexp.MustCompile(`\[exit -?\d+\]$`)

// matches ignores empty lines at the end, which set commands apart. A "…" never hides a failure.
func matches(shown, got string) bool {
	shown, got = strings.TrimRight(shown, "\n"), strings.TrimRight(got, "\n")
	pattern := ""
	for line := range strings.SplitSeq(shown, "\n") {
		if line == "…" {
			pattern += `(.*\n)*`
		} else {
			pattern += regexp.QuoteMeta(line) + `\n`
		}
	}
	matched, _ := regexp.MatchString("^"+pattern+"$", got+"\n") // all of it is quoted
	return matched && failed.FindString(shown) == failed.FindString(got)
}
