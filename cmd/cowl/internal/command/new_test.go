package command

import (
	"bytes"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/pflag"

	"github.com/cowl-lang/cowl/cmd/internal/prompt"
	"github.com/cowl-lang/cowl/cmd/internal/report"
	"github.com/cowl-lang/cowl/cmd/internal/starter"
	"github.com/cowl-lang/cowl/rulesets"
)

// mustRun runs a command under some layers, and fails with what it said.
func mustRun(t *testing.T, c prompt.Command, layers []string, words ...string) {
	t.Helper()
	var said strings.Builder
	s := &NewSession(report.NewPrinter(&said, false), report.NewPrinter(&said, false)).Session
	s.Rules.Layers = layers
	flags := pflag.NewFlagSet(c.Name, pflag.ContinueOnError)
	run := c.Setup(flags)
	err := flags.Parse(words)
	if err == nil {
		words, err = c.Arguments(flags.Args())
	}
	if err == nil {
		err = run(t.Context(), s, words)
	}
	if err != nil {
		t.Fatalf("%s %q: %v\n%s", c.Name, words, err, said.String())
	}
}

func TestEveryStarterPassesCheckAndTest(t *testing.T) {
	files, _ := fs.Glob(rulesets.Library(), "*/starters/*.starter")
	if len(files) < 2*len(prompt.BuiltIn()) {
		t.Fatalf("there are only these starters: %v", files)
	}
	for i, file := range append(files, prompt.DefaultRuleset+"/"+starter.WholeGame) {
		game, _, _ := strings.Cut(file, "/")
		t.Run(file, func(t *testing.T) {
			t.Parallel()
			name := "Zoë O'Hara 7"
			if i%2 == 0 {
				name = `3-D "Ace" {Man} \ #1`
			}
			mustStart(t, game, strings.TrimSuffix(path.Base(file), ".starter"), name)
		})
	}
}

func TestAStarterMayBeNamedAfterAKeywordOrAScene(t *testing.T) {
	t.Parallel()
	for _, name := range []string{"if", "Showdown"} {
		mustStart(t, "pool25d6", "character", name)
		mustStart(t, "pool25d6", starter.WholeGame, name)
	}
}

func mustStart(t *testing.T, game, kind, name string) {
	t.Helper()
	out := filepath.Join(t.TempDir(), "made.cowl")
	mustRun(t, newCommand, []string{game}, "--out", out, kind, name)
	mustRun(t, check, nil, "--strict", out)
	mustRun(t, test, nil, out)
}

func TestEveryExportIsAWholeCopyThatLoads(t *testing.T) {
	for _, game := range prompt.BuiltIn() {
		t.Run(game, func(t *testing.T) {
			t.Parallel()
			folder := filepath.Join(t.TempDir(), "my copy")
			mustRun(t, export, nil, game, folder)
			mustRun(t, shared("list"), []string{folder}, "scenes")
			source, _ := fs.Sub(rulesets.Library(), game) // it is built in
			for _, file := range filesIn(source) {
				want, _ := fs.ReadFile(source, file)
				if got, err := os.ReadFile(filepath.Join(folder, file)); err != nil || !bytes.Equal(got, want) {
					t.Errorf("%s differs, with the error %v", file, err)
				}
			}
		})
	}
}

func shared(name string) prompt.Command {
	all := prompt.Commands()
	return all[slices.IndexFunc(all, func(c prompt.Command) bool { return c.Name == name })]
}
