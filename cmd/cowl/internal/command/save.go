package command

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/cowl-lang/cowl/cmd/cowl/internal/disk"
	"github.com/cowl-lang/cowl/cmd/internal/prompt"
	"github.com/cowl-lang/cowl/cmd/internal/session"
	"github.com/cowl-lang/cowl/lang/diag"
)

func (s *Session) saveCommand() prompt.Command {
	return prompt.Command{
		Name: "save", Args: "FILE", In: prompt.REPL,
		Short: "Save the game, in the middle of a fight too",
		Setup: prompt.Plain(func(ctx context.Context, _ *prompt.Session, args []string) error { return s.save(ctx, args[0]) }),
	}
}

func (s *Session) save(ctx context.Context, name string) error {
	path := typedPath(name)
	old, err := replaceableSave(path)
	if err != nil {
		return err
	}
	if err := checkFolder(path); err != nil {
		return err
	}
	data, err := s.saveFor(ctx, path)
	if err != nil {
		return err
	}
	if reason := s.reasonToKeep(path, old, data); reason != "" {
		if err := backUp(path, old); err != nil {
			return err
		}
		s.Err.Linef("The save that was in %s %s, so it is kept as %s.", path, reason, path+backupEnding)
	}
	if err := s.writeSave(path, data); err != nil {
		return err
	}
	s.Err.Linef("Saved to %s.", name)
	return nil
}

// replaceableSave returns the save at a path, if there is one. It keeps a slip such as ":save house.cowl" from
// destroying someone's rules.
func replaceableSave(path string) ([]byte, error) {
	old, err := readSave(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, nil
	case err != nil:
		return nil, fileError(path, "replaced", err)
	case len(old) > 0 && !session.IsSave(old):
		return nil, diag.New(diag.Pos{}, diag.File, "%s is there already, and is not a saved game", path).WithFix("choose another name")
	}
	return old, nil
}

// reasonToKeep says why the old save at a path may be more than an earlier state of this game, or returns "".
func (s *Session) reasonToKeep(path string, old, next []byte) string {
	known, wasRead := s.saves[realFile(path)]
	switch {
	case len(old) == 0 || bytes.Equal(old, next):
		return ""
	case !session.Summarize(old).HasRulesOf(session.Summarize(next)):
		return "was made under other rules"
	case !wasRead:
		return "had not been loaded here"
	case known != sha256.Sum256(old):
		return "has changed since this prompt last read or wrote it"
	}
	return ""
}

const backupEnding = ".bak"

func backUp(path string, old []byte) error {
	backup := path + backupEnding
	if _, err := replaceableSave(backup); err != nil {
		return err
	}
	if err := disk.WriteFile(backup, old); err != nil {
		return fileError(backup, "written", err)
	}
	if info, err := os.Stat(path); err == nil {
		// A private save has a private copy. This fails only on a disk that keeps no permissions.
		const ownerMayWrite = 0o200
		_ = os.Chmod(backup, info.Mode().Perm()|ownerMayWrite)
	}
	return nil
}

// typedPath does for a path at the prompt what a shell would have done.
func typedPath(name string) string {
	name = session.Unquoted(name)
	if home, err := os.UserHomeDir(); err == nil && strings.HasPrefix(name, "~/") {
		return filepath.Join(home, name[2:])
	}
	return name
}

// fileError gives the system's reason, without the names of its calls and temporary files.
func fileError(name, verb string, err error) error {
	reason := err.Error()
	return diag.New(diag.Pos{}, diag.File, "%s could not be %s: %s", name, verb, strings.TrimSpace(reason[strings.LastIndex(reason, ":")+1:]))
}
