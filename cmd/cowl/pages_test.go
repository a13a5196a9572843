//go:build unix

package main

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/cowl-lang/cowl/cmd/cowl/internal/transcript"
)

const repository = "../.."

var hasExamples = regexp.MustCompile("(?m)^(```(console|cowl|go)|cowl .*)$")

// TestPages runs the examples on every Markdown page, in a folder that has a copy of examples and rulesets.
// A page inside examples runs in its own folder there. With -update, the pages are given the real output.
func TestPages(t *testing.T) {
	found := 0
	err := fs.WalkDir(os.DirFS(repository), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && name != "." && strings.HasPrefix(entry.Name(), "."):
			return fs.SkipDir
		case entry.Name() == "node_modules":
			return fs.SkipDir
		case path.Ext(name) != ".md":
			return nil
		}
		page, err := os.ReadFile(filepath.Join(repository, name))
		if hasExamples.Match(page) {
			found++
			t.Run(name, func(t *testing.T) { checkPage(t, name, string(page)) })
		}
		return err
	})
	if err != nil || found == 0 {
		t.Fatalf("found %d pages, and the error %v", found, err)
	}
}

func checkPage(t *testing.T, name, page string) {
	t.Parallel()
	folder := t.TempDir()
	for _, part := range []string{"examples", "rulesets"} {
		if err := os.CopyFS(filepath.Join(folder, part), os.DirFS(filepath.Join(repository, part))); err != nil {
			t.Fatal(err)
		}
	}
	if strings.HasPrefix(name, "examples/") {
		folder = filepath.Join(folder, path.Dir(name))
	}
	result, err := transcript.Run(t.Context(), page, folder, goExamples(t)...)
	switch {
	case err != nil || result.Commands == 0:
		t.Fatalf("ran %d commands, and met the error %v", result.Commands, err)
	case *update && result.Fresh != page:
		if err := os.WriteFile(filepath.Join(repository, name), []byte(result.Fresh), 0o600); err != nil {
			t.Fatal(err)
		}
		return
	}
	for _, m := range result.Mismatches {
		t.Errorf("%s:%d: $ %s\nthe page shows\n%s\nbut it prints\n%s\nTo refresh it: go test ./cmd/cowl -run TestPages -update", name, m.Line, m.Command, m.Shown, m.Got)
	}
}

// goExamples returns the compiled code that a page may quote.
func goExamples(t *testing.T) (sources []string) {
	for _, pattern := range []string{"*/example_test.go", "runtime/*/example_test.go", "examples/*/*.go"} {
		names, _ := filepath.Glob(filepath.Join(repository, pattern)) // the patterns are sound
		for _, name := range names {
			source, err := os.ReadFile(name)
			if err != nil {
				t.Fatal(err)
			}
			sources = append(sources, string(source))
		}
	}
	return sources
}
