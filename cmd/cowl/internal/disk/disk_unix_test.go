//go:build unix

package disk

import (
	"errors"
	"io/fs"
	"os"
	"strings"
	"syscall"
	"testing"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// inEmptyFolder runs the rest of a test in a new folder, under a umask.
func inEmptyFolder(t *testing.T, umask int) {
	t.Chdir(t.TempDir())
	before := syscall.Umask(umask)
	t.Cleanup(func() { syscall.Umask(before) })
}

func wantFile(t *testing.T, path, text string, mode fs.FileMode) {
	t.Helper()
	data, err := os.ReadFile(path)
	must(t, err)
	info, err := os.Lstat(path)
	must(t, err)
	if string(data) != text || info.Mode() != mode {
		t.Errorf("%s holds %q with mode %v, want %q with %v", path, data, info.Mode(), text, mode)
	}
}

func TestNewFileFollowsTheUmask(t *testing.T) {
	for umask, want := range map[int]fs.FileMode{0o002: 0o664, 0o022: 0o644, 0o077: 0o600} {
		inEmptyFolder(t, umask)
		longest := strings.Repeat("n", 255)
		must(t, WriteFile(longest, []byte("new")))
		wantFile(t, longest, "new", want)
	}
}

func TestReplacedFileKeepsItsMode(t *testing.T) {
	inEmptyFolder(t, 0o027)
	for _, mode := range []fs.FileMode{0o600, 0o666, 0o755} {
		must(t, os.WriteFile("file", []byte("old and long"), 0o600))
		must(t, os.Chmod("file", mode))
		must(t, WriteFile("file", []byte("new")))
		wantFile(t, "file", "new", mode)
	}
}

func TestWritesThroughLinks(t *testing.T) {
	inEmptyFolder(t, 0o022)
	must(t, os.MkdirAll("real/inner", 0o777))
	must(t, os.Symlink("real/inner", "shortcut"))
	must(t, os.Symlink("../file", "real/inner/second"))
	must(t, os.Symlink("shortcut/second", "first"))
	for _, text := range []string{"the links dangle", "the file is there"} {
		must(t, WriteFile("first", []byte(text)))
		wantFile(t, "real/file", text, 0o644)
	}
}

func TestRefusalsChangeNothing(t *testing.T) {
	inEmptyFolder(t, 0o022)
	must(t, os.WriteFile("locked", []byte("old"), 0o444))
	must(t, os.Symlink("locked", "link"))
	must(t, os.Symlink("loop", "loop"))
	must(t, os.Mkdir("folder", 0o777))
	must(t, syscall.Mkfifo("pipe", 0o666))
	for path, want := range map[string]error{
		"locked":       errReadOnly,
		"link":         errReadOnly,
		"loop":         errLinkLoop,
		"folder":       errNotFile,
		"pipe":         errNotFile,
		"nowhere/file": fs.ErrNotExist,
	} {
		if err := WriteFile(path, []byte("new")); !errors.Is(err, want) {
			t.Errorf("%s: got %v, want %v", path, err, want)
		}
	}
	wantFile(t, "locked", "old", 0o444)
	if entries, _ := os.ReadDir("."); len(entries) != 5 {
		t.Errorf("the folder holds %v", entries)
	}
}
