package command

import (
	"context"
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/cowl-lang/cowl/cmd/cowl/internal/disk"
	"github.com/cowl-lang/cowl/cmd/internal/prompt"
	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime"
)

// A draft is a hidden file or folder beside the one that it is to become, so that it can be tried where its paths work.
type draft struct{ path, final string }

func newDraft(final string) (draft, error) {
	folder := filepath.Dir(filepath.Clean(final))
	if _, err := os.Stat(folder); err != nil {
		return draft{}, fileError("the folder "+folder, "opened", err)
	}
	return draft{filepath.Join(folder, ".draft-"+rand.Text()+".cowl"), final}, nil
}

func (d draft) discard() { _ = os.RemoveAll(d.path) } // nothing more can be done about a failure

// write makes the draft a file or, if inner is given, a folder that holds that file.
func (d draft) write(inner, text string) (err error) {
	if inner != "" {
		err = os.MkdirAll(d.path, 0o777)
	}
	if err == nil {
		err = disk.WriteFile(filepath.Join(d.path, inner), []byte(text))
	}
	return d.failure(err)
}

func (d draft) failure(err error) error {
	if err == nil {
		return nil
	}
	return fileError(d.final, "written", err)
}

func (d draft) rules() prompt.Rules { return prompt.Rules{Layers: []string{d.path}} }

func (d draft) load(ctx context.Context) (*runtime.Ruleset, error) {
	rules, err := loadRules(ctx, d.rules())
	d.rename(diag.All(err))
	return rules, err
}

// rename makes faults name the file that the user asked for, and not the draft.
func (d draft) rename(faults diag.List) {
	rename := func(source *diag.Source) {
		if source != nil {
			source.Name = strings.Replace(source.Name, filepath.ToSlash(d.path), filepath.ToSlash(d.final), 1)
		}
	}
	for _, fault := range faults {
		rename(fault.Pos.Source)
		for _, note := range fault.Related {
			rename(note.Pos.Source)
		}
	}
}

// publish gives the draft its name all at once, unless something has that name.
func (d draft) publish() error {
	err := os.Link(d.path, d.final)
	switch {
	case err == nil:
		return nil
	case errors.Is(err, fs.ErrExist) || exists(d.final):
		return alreadyThere(d.final)
	}
	return d.failure(os.Rename(d.path, d.final)) // a folder, or a disk that has no links
}

func alreadyThere(path string) *diag.Diagnostic {
	return diag.New(diag.Pos{}, diag.File, "%s is there already, and has been left as it was", path).WithFix("choose another name")
}

// rulesFile adds the ending that rules need, if a name lacks it.
func rulesFile(name string) (string, error) {
	path := typedPath(name)
	switch {
	case path == "" || os.IsPathSeparator(path[len(path)-1]):
		return "", prompt.Usagef("%q is not the name of a file; try one like house.cowl", name)
	case filepath.Ext(path) != ".cowl":
		return path + ".cowl", nil
	default:
		return path, nil
	}
}

// usesFor returns the lines with which a file would load these rules.
func usesFor(r prompt.Rules, file string) (lines []string, err error) {
	for _, layer := range r.Names() {
		if !slices.Contains(prompt.BuiltIn(), layer) && holds(layer, file) {
			return nil, prompt.Refusal("%s would be part of %s, which it has to stand on", file, layer).
				WithFix("choose a place outside the rules in use")
		}
		lines = append(lines, useLine(layer, file))
	}
	return lines, nil
}

// holds reports whether path is a layer's own file, or lies in its folder.
func holds(layer, path string) bool {
	if !exists(layer) {
		layer += ".cowl"
	}
	outer, err := os.Stat(layer)
	for path, _ = filepath.Abs(path); err == nil; path = filepath.Dir(path) {
		if inner, err := os.Stat(path); err == nil && os.SameFile(outer, inner) {
			return true
		}
		if path == filepath.Dir(path) {
			break
		}
	}
	return false
}

func useLine(layer, file string) string {
	if isBuiltIn(layer) {
		return "use " + layer
	}
	return "use " + value.Text(pathFrom(file, layer)).Quoted()
}

// pathFrom returns a path as a file would have to write it.
func pathFrom(file, path string) string {
	folder, _ := filepath.Abs(filepath.Dir(file)) // a wrong path shows when the draft is loaded
	path, _ = filepath.Abs(path)
	if relative, err := filepath.Rel(folder, path); err == nil {
		path = filepath.ToSlash(relative)
		if !strings.HasPrefix(path, "../") {
			return "./" + path
		}
	}
	return filepath.ToSlash(path)
}

// pathWord spells a path for a command that we suggest, so that it is taken for no built-in and no flag.
func pathWord(path string) string {
	if slices.Contains(prompt.BuiltIn(), path) || strings.HasPrefix(path, "-") {
		path = "./" + path
	}
	return prompt.ShellWord(filepath.ToSlash(path))
}
