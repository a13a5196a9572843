package main

import (
	"errors"
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

var update = flag.Bool("update", false, "rewrite the expected output in testdata/script")

const examples = "../../examples"

func TestMain(m *testing.M) { testscript.Main(m, map[string]func(){"cowl": main}) }

// TestScripts runs each file of testdata/script in a folder of its own, which has a copy of examples and of the old saves.
func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir:           "../../testdata/script",
		UpdateScripts: *update,
		Setup: func(env *testscript.Env) error {
			return errors.Join(
				os.CopyFS(filepath.Join(env.WorkDir, "examples"), os.DirFS(examples)),
				os.CopyFS(filepath.Join(env.WorkDir, "saves"), os.DirFS("../../testdata/saves")),
			)
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"exits": exits, "same-after": sameAfter},
	})
}

// exits is "exits CODE PROGRAM ARGS...": it runs a program that must fail with just that code.
func exits(ts *testscript.TestScript, negated bool, args []string) {
	if negated || len(args) < 2 {
		ts.Fatalf("usage: exits CODE PROGRAM ARGS...")
	}
	err := ts.Exec(args[1], args[2:]...)
	if failure, ok := errors.AsType[*exec.ExitError](err); !ok || strconv.Itoa(failure.ExitCode()) != args[0] {
		ts.Fatalf("got %v, want exit status %s", err, args[0])
	}
}

// sameAfter is "same-after MARK FILE FILE": both files must have the mark, and the same text after it.
func sameAfter(ts *testscript.TestScript, negated bool, args []string) {
	if negated || len(args) != 3 {
		ts.Fatalf("usage: same-after MARK FILE FILE")
	}
	_, first, found := strings.Cut(ts.ReadFile(args[1]), args[0])
	if _, second, _ := strings.Cut(ts.ReadFile(args[2]), args[0]); !found || first != second {
		ts.Fatalf("after %s, one has\n%s\nand the other\n%s", args[0], first, second)
	}
}
