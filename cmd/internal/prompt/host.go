package prompt

import (
	"context"

	"github.com/cowl-lang/cowl/cmd/internal/study"
	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/runtime"
)

// A Host is what the commands need of the machine that they run on. Its errors are shown to the user.
type Host interface {
	// Load reads rules afresh.
	Load(ctx context.Context, rules Rules) (*runtime.Ruleset, error)
	// Exists reports whether the user has a file or folder at a path.
	Exists(path string) bool
	// Expand returns the path that a typed one stands for.
	Expand(typed string) string
	// Paths returns those that an unfinished path may be completed from.
	Paths(typed string) []string
	// CheckFolder returns an error if there is no folder to write a file in.
	CheckFolder(file string) error
	// WritePage writes a new file, and returns the name to show for it.
	WritePage(path, page string) (name string, err error)
	// DrawChart writes a picture in a format: "svg" or "png".
	DrawChart(path, format string, chart study.Chart) error
	// NewMeter returns a meter for a job that is starting.
	NewMeter() Meter
}

// A Meter shows how far a long job has come.
type Meter interface {
	Show(doing string, done, of int)
	// Clear takes it away, until the next Show.
	Clear()
}

// A Console is where a person, or their script, answers.
type Console interface {
	// Answer reads one line, and does not echo a secret one.
	Answer(prompt string, secret bool) (string, error)
	// Scripted reports whether nobody is there to put a wrong answer right.
	Scripted() bool
	// Locate returns pos as a place in the script, if it is in code that came from one.
	Locate(pos diag.Pos) diag.Pos
}
