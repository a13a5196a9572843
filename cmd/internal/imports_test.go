// Package internal_test holds the packages that front ends share to what a browser can run.
package internal_test

import (
	"go/build"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

const module = "github.com/cowl-lang/cowl/"

// allowed are the parts of Cowl that a shared package may import.
var allowed = []string{"lang", "stdlib", "runtime", "rulesets", "cmd/internal"}

// libraries are the others that it may: they read the flags of a typed command, measure text and compare it.
// The rest of the command's are for terminals, pictures and editors.
var libraries = []string{"github.com/spf13/pflag", "github.com/mattn/go-runewidth", "github.com/rogpeppe/go-internal/diff"}

// forbidden are the parts of the standard library that reach a terminal, a disk, a command line or a network.
var forbidden = []string{"bufio", "flag", "io/ioutil", "log", "net", "os", "path/filepath", "syscall"}

func within(path string, roots []string) bool {
	return slices.ContainsFunc(roots, func(root string) bool { return strings.HasPrefix(path+"/", root+"/") })
}

func mayImport(path string) bool {
	if inside, isOurs := strings.CutPrefix(path, module); isOurs {
		return within(inside, allowed)
	}
	domain, _, _ := strings.Cut(path, "/")
	isStandard := !strings.Contains(domain, ".")
	return isStandard && !within(path, forbidden) || slices.Contains(libraries, path)
}

func TestSharedPackagesUseNoTerminalDiskOrCommandLine(t *testing.T) {
	everyPlatform := build.Default
	everyPlatform.UseAllFiles = true
	checked := 0
	err := filepath.WalkDir(".", func(dir string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.IsDir() {
			return err
		}
		pkg, _ := everyPlatform.ImportDir(dir, 0) // a folder with no Go files has no imports
		for _, path := range pkg.Imports {
			checked++
			if !mayImport(path) {
				t.Errorf("%s imports %s", dir, path)
			}
		}
		return nil
	})
	if err != nil || checked == 0 {
		t.Errorf("checked %d imports, with the error %v", checked, err)
	}
}
