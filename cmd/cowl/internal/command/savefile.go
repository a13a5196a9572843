package command

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"

	"github.com/cowl-lang/cowl/cmd/cowl/internal/disk"
	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/limit"
)

// sitting is what the prompt adds to the runtime's save. It is a stored format.
type sitting struct {
	Played []string `json:"played,omitempty"`
	// Started is nil in a save that a host, or the first release, wrote.
	Started *savedRules `json:"started_with,omitempty"`
	// TypedFrom is the folder that the paths in typed declarations start from, if they have any. It is written like a layer's path.
	TypedFrom string `json:"typed_from,omitempty"`
}

// savedRules are the -r and --set of a save.
type savedRules struct {
	Layers   []savedLayer      `json:"layers"`
	Settings map[string]string `json:"settings,omitempty"`
}

// A savedLayer is a built-in ruleset or a path. A relative path starts from the save's folder, so the two can move together.
type savedLayer struct {
	BuiltIn string `json:"built_in,omitempty"`
	Path    string `json:"path,omitempty"`
}

// A saveSummary is what the prompt reads of a save for itself.
type saveSummary struct {
	sitting
	Game struct {
		Digest   string   `json:"rules"`
		BuiltIn  []string `json:"built_in"`
		Declared []string `json:"declared"`
	} `json:"game"`
}

// summaryOf reads what it can. Whether the game is whole is for the runtime to say.
func summaryOf(data []byte) (summary saveSummary) {
	if text, err := diag.Decode("", data); err == nil {
		_ = json.Unmarshal([]byte(text.Text), &summary)
	}
	return summary
}

func (s saveSummary) hasRulesOf(other saveSummary) bool {
	return s.Game.Digest == other.Game.Digest && slices.Equal(s.Game.BuiltIn, other.Game.BuiltIn)
}

func isSave(data []byte) bool { return bytes.Contains(data, []byte(`"format": "cowl saved game"`)) }

// saveFor returns the game in progress as a file at path would hold it.
func (s *Session) saveFor(ctx context.Context, path string) ([]byte, error) {
	data, err := s.game.Save(ctx)
	if err != nil {
		return nil, err
	}
	added, err := json.Marshal(sitting{Played: s.play.sides, Started: s.Rules.savedAt(path), TypedFrom: typedFrom(s.game.Declared(), path)})
	if err != nil {
		return nil, err
	}
	var fields map[string]json.RawMessage
	if err := errors.Join(json.Unmarshal(data, &fields), json.Unmarshal(added, &fields)); err != nil {
		return nil, err
	}
	if data, err = json.MarshalIndent(fields, "", " "); err != nil {
		return nil, err
	}
	if len(data) >= mostFileBytes {
		return nil, limit.Exceeded(mostFileBytes, "bytes in a saved game")
	}
	return append(data, '\n'), nil
}

// savedAt returns the rules as a save at path names them.
func (r Rules) savedAt(path string) *savedRules {
	saved := &savedRules{Settings: r.Settings}
	for _, layer := range r.Names() {
		if isBuiltIn(layer) {
			saved.Layers = append(saved.Layers, savedLayer{BuiltIn: layer})
			continue
		}
		saved.Layers = append(saved.Layers, savedLayer{Path: relativeToSave(path, inRealFolder(layer))})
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

// rules returns the rules that a save at path names, as they would be typed in the working folder.
func (saved *savedRules) rules(path string) Rules {
	rules := Rules{Settings: saved.Settings}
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
