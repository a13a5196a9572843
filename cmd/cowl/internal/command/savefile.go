package command

import (
	"context"
	"crypto/sha256"
	"errors"
	"io"
	"os"
	"path/filepath"

	"github.com/cowl-lang/cowl/cmd/cowl/internal/disk"
	"github.com/cowl-lang/cowl/cmd/internal/prompt"
	"github.com/cowl-lang/cowl/cmd/internal/session"
	"github.com/cowl-lang/cowl/lang/limit"
)

// saveFor returns the game in progress as a file at path would hold it.
func (s *Session) saveFor(ctx context.Context, path string) ([]byte, error) {
	return s.Core().Save(ctx, session.Origin{
		Started:   savedAt(s.Rules, path),
		TypedFrom: typedFrom(s.Core().Game().Declared(), path),
	})
}

// SaveAs writes the game in progress to a path, whatever is there.
func (s *Session) SaveAs(ctx context.Context, path string) error {
	data, err := s.saveFor(ctx, path)
	if err != nil {
		return err
	}
	return s.writeSave(path, data)
}

func (s *Session) writeSave(path string, data []byte) error {
	if err := disk.WriteFile(path, data); err != nil {
		return fileError(path, "written", err)
	}
	s.Core().MarkSaved()
	s.noteSave(path, data)
	return nil
}

// noteSave records what a file held when it was read or written, so that :save can tell if it has changed since.
func (s *Session) noteSave(path string, data []byte) {
	if s.saves == nil {
		s.saves = map[string][sha256.Size]byte{}
	}
	s.saves[realFile(path)] = sha256.Sum256(data)
}

// savedAt returns the rules as a save at path names them.
func savedAt(r prompt.Rules, path string) *session.SavedRules {
	saved := &session.SavedRules{Settings: r.Settings}
	for _, layer := range r.Names() {
		if isBuiltIn(layer) {
			saved.Layers = append(saved.Layers, session.SavedLayer{BuiltIn: layer})
			continue
		}
		saved.Layers = append(saved.Layers, session.SavedLayer{Path: relativeToSave(path, inRealFolder(layer))})
	}
	return saved
}

// relativeToSave returns an absolute path as a save stores it.
func relativeToSave(save, path string) string {
	if relative, err := filepath.Rel(filepath.Dir(realFile(save)), path); err == nil {
		path = relative
	}
	return filepath.ToSlash(path)
}

// absoluteFromSave is the reverse of relativeToSave.
func absoluteFromSave(save, stored string) string {
	path := filepath.FromSlash(stored)
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(filepath.Dir(realFile(save)), path)
}

func workingFolder() string { return filepath.Dir(inRealFolder("any")) }

// rulesOfSave returns the rules that a save at path names, as they would be typed in the working folder.
func rulesOfSave(saved *session.SavedRules, path string) prompt.Rules {
	rules := prompt.Rules{Settings: saved.Settings}
	for _, layer := range saved.Layers {
		if layer.Path == "" {
			rules.Layers = append(rules.Layers, layer.BuiltIn)
			continue
		}
		file := absoluteFromSave(path, layer.Path)
		if relative, err := filepath.Rel(workingFolder(), file); err == nil && filepath.IsLocal(relative) {
			file = relative
		}
		if isBuiltIn(file) {
			file = "./" + file
		}
		rules.Layers = append(rules.Layers, file)
	}
	return rules
}

// realFile returns the one name of a file, which need not be there yet.
func realFile(path string) string {
	if target, err := disk.Target(path); err == nil {
		path = target
	}
	return inRealFolder(path)
}

// inRealFolder returns an absolute path with no links among its folders, where ".." would lead somewhere else.
func inRealFolder(path string) string {
	if absolute, err := filepath.Abs(path); err == nil {
		path = absolute
	}
	if folder, err := filepath.EvalSymlinks(filepath.Dir(path)); err == nil {
		return filepath.Join(folder, filepath.Base(path))
	}
	return path
}

var mostFileBytes = limit.Limits{}.OrDefaults().FileBytes

// readSave reads no more than the runtime needs to refuse a file as too large.
func readSave(path string) ([]byte, error) {
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return nil, errors.New("it is not a file")
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	data, err := io.ReadAll(io.LimitReader(file, int64(mostFileBytes)+1))
	return data, errors.Join(err, file.Close())
}
