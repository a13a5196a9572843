// Package disk is the one way in which the command writes a whole file.
package disk

import (
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
)

var (
	errNotFile  = errors.New("it is not a file")
	errReadOnly = errors.New("it is read-only")
	errLinkLoop = errors.New("its links lead round in a circle")
)

// WriteFile makes or replaces a file all at once, so that a failure leaves what was there.
//
// It writes through a symbolic link, even if the link's target is not there yet. A file that is replaced keeps its
// permissions, and a new one gets those that the umask allows. It refuses a read-only file, a folder, a pipe or a device.
func WriteFile(path string, data []byte) error {
	path, err := Target(path)
	if err != nil {
		return err
	}
	old, err := os.Stat(path)
	if errors.Is(err, fs.ErrNotExist) {
		return swapIn(path, data, nil)
	}
	if err != nil {
		return err
	}
	if err := checkWritable(path, old); err != nil {
		return err
	}
	return swapIn(path, data, old)
}

// Target returns the path that WriteFile would write to: path itself, or the end of the links that start there.
// Unlike filepath.EvalSymlinks, it does not need a file to be at that end.
func Target(path string) (string, error) {
	const mostLinks = 40 // as in Linux
	for range mostLinks {
		target, isLink := readLink(path)
		if !isLink {
			return path, nil
		}
		if !filepath.IsAbs(target) {
			// Join would cancel a ".." against a folder that may itself be a link.
			folder, _ := filepath.Split(path)
			target = folder + target
		}
		path = target
	}
	return "", errLinkLoop
}

func readLink(path string) (target string, isLink bool) {
	target, err := os.Readlink(path)
	return target, err == nil
}

// checkWritable asks the file's own permission, since a rename asks only the folder's.
func checkWritable(path string, info fs.FileInfo) error {
	if !info.Mode().IsRegular() {
		return errNotFile
	}
	if info.Mode().Perm()&0o222 == 0 {
		return errReadOnly
	}
	file, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	return file.Close()
}

// swapIn writes a temporary file beside path and renames it. Old is the file that it replaces, or nil.
func swapIn(path string, data []byte, old fs.FileInfo) error {
	mode := fs.FileMode(0o666)
	if old != nil {
		mode = old.Mode().Perm()
	}
	folder, _ := filepath.Split(path)
	temporary := folder + ".cowl-" + rand.Text() + ".tmp"
	file, err := os.OpenFile(temporary, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	defer os.Remove(temporary) // it is still there only after a failure

	if old != nil {
		// Give back what the umask took. This fails only on a disk that keeps no permissions.
		_ = file.Chmod(mode)
	}
	_, err = file.Write(data)
	if err == nil {
		err = file.Sync()
	}
	if err := errors.Join(err, file.Close()); err != nil {
		return err
	}
	return os.Rename(temporary, path)
}
