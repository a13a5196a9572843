package command

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/cowl-lang/cowl/cmd/cowl/internal/chart"
	"github.com/cowl-lang/cowl/cmd/cowl/internal/disk"
	"github.com/cowl-lang/cowl/cmd/internal/prompt"
	"github.com/cowl-lang/cowl/cmd/internal/study"
	"github.com/cowl-lang/cowl/rulesets"
	"github.com/cowl-lang/cowl/runtime"
)

// machine is the [prompt.Host] that has this computer's disk and terminal.
type machine struct{}

func (machine) Load(ctx context.Context, rules prompt.Rules) (*runtime.Ruleset, error) {
	return loadRules(ctx, rules)
}

func (machine) Exists(path string) bool { return exists(path) }

func (machine) Expand(typed string) string { return typedPath(typed) }

func (machine) NewMeter() prompt.Meter { return newProgress() }

func (machine) Paths(typed string) (found []string) {
	folder, _ := filepath.Split(typed)
	entries, _ := os.ReadDir(filepath.Clean(folder)) // a folder that is not there has nothing to offer
	for _, entry := range entries {
		name := folder + entry.Name()
		if entry.IsDir() {
			name += "/"
		}
		found = append(found, name)
	}
	return found
}

func (machine) CheckFolder(file string) error { return checkFolder(file) }

func (machine) WritePage(path, page string) (name string, err error) {
	d, err := newDraft(path)
	if err != nil {
		return "", err
	}
	defer d.discard()
	if err := d.write("", page); err != nil {
		return "", err
	}
	return d.final, d.publish()
}

func (machine) DrawChart(path, format string, c study.Chart) error {
	data, err := chart.Draw(c, format)
	if err == nil {
		err = disk.WriteFile(path, data)
	}
	if err != nil {
		return fileError(path, "written", err)
	}
	return nil
}

// checkFolder returns an error if a file's folder is not there.
func checkFolder(file string) error {
	if _, err := os.Stat(filepath.Dir(file)); err != nil {
		return fileError("the folder "+filepath.Dir(file), "opened", err)
	}
	return nil
}

func loadRules(ctx context.Context, rules prompt.Rules) (*runtime.Ruleset, error) {
	var sources []runtime.Source
	for _, layer := range rules.Names() {
		sources = append(sources, sourceOf(layer))
	}
	return runtime.Loader{Library: rulesets.Library(), Settings: rules.Settings, ReadFiles: true}.Load(ctx, sources...)
}

// isBuiltIn takes a bare word for a built-in's name, unless only a file or folder has that name.
func isBuiltIn(layer string) bool {
	return slices.Contains(prompt.BuiltIn(), layer) || !strings.ContainsAny(layer, `./\`) && !exists(layer)
}

func sourceOf(layer string) runtime.Source {
	if isBuiltIn(layer) {
		return runtime.Named(layer)
	}
	return runtime.Path(layer)
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}
