// Package transcript runs the examples on a Markdown page, so that what a page shows is what Cowl does.
// A block's fence says how it is checked:
//
//	console           A line that starts with "$ " is run in a shell, and the lines up to the next are its output and
//	                  messages together. If it fails, the last is such as "[exit 1]". A line of just "…" stands for any lines.
//	                  A command followed by "cowl> " lines runs on a terminal, and later blocks may go on typing at it.
//	sh                Each line that starts with "cowl " or "go run ./cmd/cowl " must succeed. Questions take their defaults.
//	cowl              It is evaluated in the page's one game, and "code  # → value" must give that value.
//	                  A line "<!-- rules: NAME or PATH -->" starts a new game. A block with a use line is loaded by itself.
//	go                It must be an excerpt of compiled code. A line "// …" stands for any lines.
//	ANY file=NAME     It is written to that file, or with append=NAME added to it.
package transcript

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/cowl-lang/cowl/runtime"
)

// A Mismatch is a command whose output is not what the page shows.
type Mismatch struct {
	Line                int
	Command, Shown, Got string
}

// A Result is what came of running a page.
type Result struct {
	Commands   int // the examples of all kinds that were checked
	Mismatches []Mismatch
	// Fresh is the page with the real output in place of each mismatch.
	Fresh string
}

// A reader follows one page, as its reader would.
type reader struct {
	Result
	folder    string
	goSources []string
	game      *runtime.Game
	terminal  *terminal
}

// A block is the lines inside a fence, with their line endings.
type block struct {
	first int // the number of the first
	lines []string
}

func (b block) text() string { return strings.Join(b.lines, "") }

var rulesComment = regexp.MustCompile(`^<!-- rules: ?(.*?) -->`)

// Run runs a page's examples in order, in a folder. Its Go blocks must come from goSources, the texts of compiled files.
func Run(ctx context.Context, page, folder string, goSources ...string) (Result, error) {
	r := &reader{folder: folder, goSources: goSources}
	defer func() { r.terminal.close() }()
	lines := strings.SplitAfter(page, "\n")
	for i := 0; i < len(lines); i++ {
		var err error
		line := lines[i]
		number := i + 1
		r.Fresh += line
		if named := rulesComment.FindStringSubmatch(line); named != nil {
			err = r.newGame(ctx, strings.Fields(named[1]))
		} else if isFence(line) {
			b := block{first: number + 1}
			for i++; i < len(lines) && !isFence(lines[i]); i++ {
				b.lines = append(b.lines, lines[i])
			}
			if i == len(lines) {
				return r.Result, fmt.Errorf("line %d: this block is never closed", number)
			}
			var fresh string
			fresh, err = r.check(ctx, strings.TrimSpace(line[len("```"):]), b)
			r.Fresh += fresh + lines[i]
		}
		if err != nil {
			return r.Result, fmt.Errorf("line %d: %w", number, err)
		}
	}
	return r.Result, nil
}

func isFence(line string) bool { return strings.HasPrefix(line, "```") }

// check returns the block as it should read.
func (r *reader) check(ctx context.Context, fence string, b block) (string, error) {
	language, attribute, _ := strings.Cut(fence, " ")
	switch {
	case attribute != "":
		return b.text(), r.write(attribute, b.text())
	case language == "console":
		return r.console(ctx, b)
	case language == "cowl":
		return r.rules(ctx, b)
	case language == "sh":
		return b.text(), r.shell(ctx, b)
	case language == "go":
		return b.text(), r.excerpt(b)
	}
	return b.text(), nil
}

func (r *reader) write(attribute, text string) error {
	verb, name, _ := strings.Cut(attribute, "=")
	mode, known := map[string]int{"file": os.O_CREATE | os.O_TRUNC, "append": os.O_APPEND}[verb]
	if !known || !filepath.IsLocal(name) {
		return fmt.Errorf("%q is not file=NAME or append=NAME, with a name inside the page's folder", attribute)
	}
	path := filepath.Join(r.folder, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	file, err := os.OpenFile(path, mode|os.O_WRONLY, 0o600)
	if err != nil {
		return err
	}
	_, err = file.WriteString(text)
	return errors.Join(err, file.Close())
}

var typedLine = regexp.MustCompile(`^(\$ |` + prompts + `)(.*)`)

func (r *reader) console(ctx context.Context, b block) (fresh string, err error) {
	for i := 0; i < len(b.lines); i++ {
		fresh += b.lines[i]
		typed := typedLine.FindStringSubmatch(b.lines[i])
		if typed == nil {
			return "", errors.New(`a console block starts with "$ " or "cowl> "`)
		}
		step := Mismatch{Line: b.first + i, Command: typed[2]}
		for ; i+1 < len(b.lines) && !typedLine.MatchString(b.lines[i+1]); i++ {
			step.Shown += b.lines[i+1]
		}
		switch {
		case typed[1] != "$ ":
			step.Got, err = r.terminal.enter(typed[1], step.Command)
		case i+1 < len(b.lines) && !strings.HasPrefix(b.lines[i+1], "$ "):
			r.terminal.close()
			r.terminal, step.Got, err = openTerminal(ctx, step.Command, r.folder)
		default:
			step.Got, err = output(ctx, step.Command, "", r.folder)
		}
		if err != nil {
			return "", fmt.Errorf("%s: %w", step.Command, err)
		}
		fresh += r.compare(step)
	}
	return fresh, nil
}

// compare returns the output that the page should show.
func (r *reader) compare(step Mismatch) string {
	r.Commands++
	if matches(step.Shown, step.Got) {
		return step.Shown
	}
	r.Mismatches = append(r.Mismatches, step)
	return step.Got
}

// defaultAnswers is input enough for a fight that is played by hand to reach its first turn.
var defaultAnswers = strings.Repeat("\n", 100)

func (r *reader) shell(ctx context.Context, b block) error {
	for _, line := range b.lines {
		command := strings.TrimPrefix(line, "go run ./cmd/")
		if !strings.HasPrefix(command, "cowl ") {
			continue
		}
		r.Commands++
		got, err := output(ctx, command, defaultAnswers, r.folder)
		if err != nil || failed.MatchString(strings.TrimSpace(got)) {
			return errors.Join(err, fmt.Errorf("%s%s", line, got))
		}
	}
	return nil
}

var indentation = regexp.MustCompile(`(?m)^[ \t]+`)

func (r *reader) excerpt(b block) error {
	r.Commands++
	shown := "…\n" + strings.ReplaceAll(indentation.ReplaceAllString(b.text(), ""), "// …\n", "…\n") + "…"
	for _, source := range r.goSources {
		if matches(shown, indentation.ReplaceAllString(source, "")) {
			return nil
		}
	}
	return errors.New("this Go is not an excerpt of any compiled example")
}

func output(ctx context.Context, command, input, folder string) (string, error) {
	shell := exec.CommandContext(ctx, "sh", "-c", command)
	shell.Dir = folder
	shell.Stdin = strings.NewReader(input)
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
