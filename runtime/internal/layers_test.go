package internal_test

import (
	"go/build"
	"os"
	"slices"
	"strings"
	"testing"
)

const prefix = "github.com/cowl-lang/cowl/runtime/internal/"

// order lists the packages from the bottom up. Each may import only those before it.
var order = []string{
	"bug", "dist", "habit", "luahook", "link", "model", "analysis", "lint", "bind", "trace", "state", "chance", "odds", "bags", "memo",
	"derived", "lower", "eval", "dealing", "lazy", "specialize", "blame", "stats", "units", "resolve", "fight", "search", "save", "phrase", "bridge",
}

func TestEachPackageImportsOnlyThoseBelowIt(t *testing.T) {
	folders, err := os.ReadDir(".")
	if err != nil {
		t.Fatal(err)
	}
	for _, folder := range folders {
		if !folder.IsDir() {
			continue
		}
		place := slices.Index(order, folder.Name())
		if place < 0 {
			t.Fatalf("%s has no place in the order", folder.Name())
		}
		pkg, err := build.ImportDir(folder.Name(), 0)
		if err != nil {
			t.Fatal(err)
		}
		for _, path := range pkg.Imports {
			imported, isOurs := strings.CutPrefix(path, prefix)
			imported, _, _ = strings.Cut(imported, "/")
			if isOurs && slices.Index(order, imported) > place {
				t.Errorf("%s imports %s, which is above it", folder.Name(), imported)
			}
		}
	}
}
