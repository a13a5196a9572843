package lsp

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/cowl-lang/cowl/cmd/cowl/internal/disk"
)

// A library is the built-in rulesets. An editor can open only real files, so it is shown read-only copies.
type library struct {
	fs.FS
	cache string // "" if the user has no cache folder
}

func newLibrary(rulesets fs.FS) *library {
	l := &library{FS: rulesets}
	if folder, err := os.UserCacheDir(); err == nil {
		l.cache = filepath.Join(folder, "cowl", "rulesets")
	}
	return l
}

func (l *library) has(name string) bool {
	_, err := fs.Stat(l.FS, name)
	return err == nil
}

func (l *library) rulesets() (names []string) {
	entries, _ := fs.ReadDir(l.FS, ".") // an unreadable library has none
	for _, entry := range entries {
		if entry.IsDir() {
			names = append(names, entry.Name())
		}
	}
	return names
}

// copyOf returns the path of a built-in file's copy. It is filed by its content, so that two versions of Cowl never clash.
func (l *library) copyOf(name string) (path string, ok bool) {
	data, err := fs.ReadFile(l.FS, name)
	if err != nil || l.cache == "" {
		return "", false
	}
	path = filepath.Join(l.cache, fmt.Sprintf("%.6x", sha256.Sum256(data)), filepath.FromSlash(name))
	if old, err := os.ReadFile(path); err == nil && bytes.Equal(old, data) {
		return path, true
	}
	return path, writeReadOnly(path, data) == nil
}

func writeReadOnly(path string, data []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o750); err != nil {
		return err
	}
	_ = os.Remove(path) // a copy that has been edited may be there, and be read-only
	if err := disk.WriteFile(path, data); err != nil {
		return err
	}
	return os.Chmod(path, 0o400)
}

// nameOf returns the built-in file that path is a copy of.
func (l *library) nameOf(path string) (name string, ok bool) {
	relative, err := filepath.Rel(l.cache, path)
	if l.cache == "" || err != nil || !filepath.IsLocal(relative) {
		return "", false
	}
	_, name, ok = strings.Cut(filepath.ToSlash(relative), "/")
	return name, ok
}
