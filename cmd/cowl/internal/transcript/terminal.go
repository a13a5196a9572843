package transcript

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"time"

	"github.com/creack/pty"
)

const (
	prompts = `cowl> |  \.\.\. `
	// patience ends a session that waits at some other prompt, which would otherwise hang the test.
	patience = 2 * time.Minute
)

var atPrompt = regexp.MustCompile(`(?m)^(` + prompts + `)\z`)

// A terminal is a prompt that a page is typing at. A script would not do, as it stops at an error and words it differently.
type terminal struct {
	shell  *exec.Cmd
	tty    *os.File
	prompt string // what it is showing; "" once it has ended
}

func openTerminal(ctx context.Context, command, folder string) (t *terminal, greeting string, err error) {
	t = &terminal{shell: exec.CommandContext(ctx, "sh", "-c", command)}
	t.shell.Dir = folder
	t.shell.Env = append(os.Environ(), "TERM=dumb", "COWL_HISTORY=", "COWL_RECOVERY=")
	t.tty, err = pty.StartWithSize(t.shell, &pty.Winsize{Rows: 50, Cols: 120})
	if err != nil {
		return nil, "", err
	}
	return t, t.read(), nil
}

// enter types a line at a prompt, and returns what is printed up to the next.
func (t *terminal) enter(prompt, line string) (string, error) {
	if t == nil || t.prompt == "" {
		return "", errors.New("there is no prompt to type this at")
	}
	if t.prompt != prompt {
		return "", fmt.Errorf("the prompt here is %q", t.prompt)
	}
	if _, err := t.tty.WriteString(line + "\n"); err != nil {
		return "", err
	}
	_, afterEcho, _ := strings.Cut(t.read(), "\n")
	return afterEcho, nil
}

func (t *terminal) read() (printed string) {
	defer time.AfterFunc(patience, t.kill).Stop()
	for buffer := make([]byte, 4096); ; {
		n, err := t.tty.Read(buffer)
		printed += strings.ReplaceAll(string(buffer[:n]), "\r", "")
		t.prompt = atPrompt.FindString(printed)
		if t.prompt != "" || err != nil {
			return strings.TrimSuffix(printed, t.prompt)
		}
	}
}

func (t *terminal) kill() { _ = t.shell.Process.Kill() } // it may have ended already

func (t *terminal) close() {
	if t != nil {
		t.tty.Close()
		t.kill()
		_ = t.shell.Wait()
	}
}
