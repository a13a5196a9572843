package repl

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/peterh/liner"

	"github.com/cowl-lang/cowl/cmd/cowl/internal/disk"
	"github.com/cowl-lang/cowl/cmd/internal/report"
)

// A history is the file of past entries: one to a line, quoted. Each is appended as it is entered, so neither a crash
// nor a second Cowl loses any.
type history struct {
	path     string // "" if none is kept
	messages report.Printer
}

func openHistory(messages report.Printer) *history {
	path, chosen := os.LookupEnv("COWL_HISTORY")
	config, _ := os.UserConfigDir() // with no home there is no history
	if folder := cmp.Or(os.Getenv("XDG_STATE_HOME"), config); !chosen && folder != "" {
		path = filepath.Join(folder, "cowl", "history")
	}
	return &history{path, messages}
}

// load returns the entries that can be read, and trims a file that has grown long.
func (h *history) load() (entries []string) {
	data, err := os.ReadFile(h.path)
	if err != nil {
		return nil
	}
	var kept []string
	for line := range strings.Lines(string(data)) {
		if entry, err := strconv.Unquote(strings.TrimSpace(line)); err == nil {
			entries = append(entries, entry)
			kept = append(kept, line)
		}
	}
	if len(kept) > 2*liner.HistoryLimit {
		newest := strings.Join(kept[len(kept)-liner.HistoryLimit:], "")
		h.check(disk.WriteFile(h.path, []byte(newest)))
	}
	return entries
}

func (h *history) add(entry string) {
	if h.path != "" {
		h.check(appendLine(h.path, strconv.Quote(entry)))
	}
}

// check gives up on the file at its first failure, so that the user is told once.
func (h *history) check(err error) {
	if err != nil {
		h.messages.In(report.Dim).Linef("(history cannot be kept in %s)", h.path)
		h.path = ""
	}
}

func appendLine(path, line string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600)
	if err != nil {
		return err
	}
	_, err = file.WriteString(line + "\n")
	return errors.Join(err, file.Close())
}
