package repl

import (
	"context"
	"crypto/rand"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/cowl-lang/cowl/cmd/cowl/internal/disk"
	"github.com/cowl-lang/cowl/cmd/internal/prompt"
	"github.com/cowl-lang/cowl/lang/diag"
)

const (
	mostRecoveryFiles = 20
	// A recovery file's name starts with when it was written, so names sort by age.
	recoveryPrefix = "unsaved-"
	recoveryTime   = "20060102-150405.000"
	// mentionedFile holds the name of the newest recovery file that a prompt has mentioned at its start.
	mentionedFile = "mentioned"
)

// errRecoveryOff says that the user wants no recovery files.
var errRecoveryOff = errors.New("recovery is switched off")

func recoveryFolder() (string, error) {
	if folder, chosen := os.LookupEnv("COWL_RECOVERY"); chosen {
		if folder == "" {
			return "", errRecoveryOff
		}
		return folder, nil
	}
	folder := os.Getenv("XDG_STATE_HOME")
	if folder == "" {
		var err error
		folder, err = os.UserConfigDir()
		if err != nil {
			return "", err
		}
	}
	return filepath.Join(folder, "cowl", "recovery"), nil
}

// recoveryFiles returns the names of those in a folder, oldest first.
func recoveryFiles(folder string) (names []string) {
	entries, _ := os.ReadDir(folder) // there is none until the first is written
	for _, entry := range entries {
		if name := entry.Name(); strings.HasPrefix(name, recoveryPrefix) && strings.HasSuffix(name, ".json") {
			names = append(names, name)
		}
	}
	return names
}

// keepUnsaved writes a recovery file, if a person is about to lose some play or declarations.
func (r *REPL) keepUnsaved() error {
	if !r.interactive || !r.session.Unsaved() {
		return nil
	}
	path, err := r.writeRecovery()
	if errors.Is(err, errRecoveryOff) {
		return nil
	}
	if err != nil {
		return diag.New(diag.Pos{}, diag.File, "this game is not saved, and no recovery file could be kept: %s", diag.All(err)[0].Message)
	}
	r.session.Err.Linef("This game was not saved, so it is kept in a recovery file. To go on with it:\n  cowl --load %s", prompt.ShellWord(path))
	return nil
}

func (r *REPL) writeRecovery() (path string, err error) {
	folder, err := recoveryFolder()
	if err != nil {
		return "", err
	}
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return "", err
	}
	const randomLetters = 6 // keep apart two prompts that end together
	name := recoveryPrefix + time.Now().UTC().Format(recoveryTime) + "-" + rand.Text()[:randomLetters] + ".json"
	path = filepath.Join(folder, name)
	if err := r.session.SaveAs(context.Background(), path); err != nil {
		return "", err
	}
	others := slices.DeleteFunc(recoveryFiles(folder), func(other string) bool { return other == name })
	for _, old := range others[:max(0, len(others)+1-mostRecoveryFiles)] {
		_ = os.Remove(filepath.Join(folder, old)) // another prompt may have been first
	}
	return path, nil
}

// mentionRecovery tells of the recovery files that are new since a prompt last did, but for the one that was opened.
func (r *REPL) mentionRecovery(opened string) {
	folder, err := recoveryFolder()
	if err != nil {
		return
	}
	marker := filepath.Join(folder, mentionedFile)
	mentioned, _ := os.ReadFile(marker) // with no marker, all are new
	names := slices.DeleteFunc(recoveryFiles(folder), func(name string) bool { return name <= string(mentioned) })
	for _, name := range names {
		if name != filepath.Base(opened) {
			r.session.Err.Linef("An earlier game was left unsaved. To go on with it:\n  cowl --load %s", prompt.ShellWord(filepath.Join(folder, name)))
		}
	}
	if len(names) > 0 {
		_ = disk.WriteFile(marker, []byte(names[len(names)-1])) // at worst they are mentioned again
	}
}
