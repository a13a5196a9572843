package command

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/cowl-lang/cowl/cmd/cowl/internal/disk"
	"github.com/cowl-lang/cowl/cmd/cowl/internal/report"
	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/limit"
	"github.com/cowl-lang/cowl/runtime"
)

var save = Command{
	Name: "save", Args: "FILE", In: REPL,
	Short: "Save the game, in the middle of a fight too",
	Setup: plain(onGame(saveGame)),
}

var load = Command{
	Name: "load", Args: "FILE", In: REPL,
	Short: "Go on from a saved game, under the rules that it was saved with",
	Setup: plain(onGame(loadGame)),
}

// seating is what a save holds beside the game itself.
type seating struct {
	Played []string `json:"played"`
}

func saveGame(ctx context.Context, s *Session, game *runtime.Game, name string) error {
	path := typedPath(name)
	if err := mayReplace(path); err != nil {
		return err
	}
	data, err := game.Save(ctx)
	if err == nil && s.Playing() {
		data, err = withSeating(data, s.play.sides)
	}
	if err != nil {
		return err
	}
	if _, err := os.Stat(filepath.Dir(path)); err != nil {
		return fileError("the folder "+filepath.Dir(path), "opened", err)
	}
	if err := disk.WriteFile(path, data); err != nil {
		return fileError(name, "written", err)
	}
	s.Err.Linef("Saved to %s.", name)
	return nil
}

// mayReplace keeps a slip such as ":save house.cowl" from destroying someone's rules.
func mayReplace(path string) error {
	old, err := readSave(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil
	case err != nil:
		return fileError(path, "replaced", err)
	case len(old) > 0 && !bytes.Contains(old, []byte(`"format": "cowl saved game"`)):
		return diag.New(diag.Pos{}, diag.File, "%s is there already, and is not a saved game", path).WithFix("choose another name")
	}
	return nil
}

func withSeating(saved []byte, sides []string) ([]byte, error) {
	var fields map[string]json.RawMessage
	err := json.Unmarshal(saved, &fields)
	if err == nil {
		fields["played"], err = json.Marshal(sides)
	}
	if err == nil {
		saved, err = json.MarshalIndent(fields, "", " ")
	}
	return append(saved, '\n'), err
}

func loadGame(ctx context.Context, s *Session, game *runtime.Game, name string) error {
	data, err := readSave(typedPath(name))
	if err != nil {
		return fileError(name, "read", err)
	}
	if err := game.Restore(ctx, data); err != nil {
		return err
	}
	var seats seating
	if text, err := diag.Decode(name, data); err == nil {
		_ = json.Unmarshal([]byte(text.Text), &seats) // without them the game is still whole, and :play takes a side
	}
	s.play, s.last, s.resumed = play{sides: seats.Played}, runtime.Result{}, true
	s.Err.Linef("Loaded %s.", name)
	status, err := underWay(ctx, game)
	if status != nil {
		report.Status(s.Out, status)
	}
	return err
}

// readSave reads no more than the runtime needs to refuse a file as too large.
func readSave(path string) ([]byte, error) {
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return nil, errors.New("it is not a file")
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	data, err := io.ReadAll(io.LimitReader(file, int64(limit.Limits{}.OrDefaults().FileBytes)+1))
	return data, errors.Join(err, file.Close())
}

// typedPath does for a path at the prompt what a shell would have done.
func typedPath(name string) string {
	name = unquoted(name)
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
