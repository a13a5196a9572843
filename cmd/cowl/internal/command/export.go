package command

import (
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/cowl-lang/cowl/cmd/internal/prompt"
	"github.com/cowl-lang/cowl/cmd/internal/report"
	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/rulesets"
)

var export = prompt.Command{
	Name: "export", Args: "NAME DIR", In: prompt.CLI | prompt.REPL,
	Short:   "Copy a built-in ruleset into a new or empty folder, to read or to fork",
	Example: "cowl export " + prompt.DefaultRuleset + " my-rules",
	Setup: func(flags *pflag.FlagSet) prompt.Run {
		options := new(exportOptions)
		prompt.JSONFlag(flags, &options.json)
		return options.run
	},
}

type exportOptions struct{ json bool }

type exportJSON struct {
	Name  string   `json:"name"`
	Path  string   `json:"path"`
	Files []string `json:"files"`
}

func (o *exportOptions) run(_ context.Context, s *prompt.Session, args []string) error {
	name, folder, _ := strings.Cut(args[0], " ")
	folder = typedPath(strings.TrimSpace(folder))
	source, err := fs.Sub(rulesets.Library(), name)
	switch {
	case err != nil || !slices.Contains(prompt.BuiltIn(), name):
		return diag.New(diag.Pos{}, diag.Unknown, "there is no built-in ruleset %s", name).
			WithFix("the built-in ones are %s", strings.Join(prompt.BuiltIn(), ", ")).Suggest(name, slices.Values(prompt.BuiltIn()))
	case folder == "":
		return prompt.Usagef("export needs a folder too, as in export %s my-rules", name)
	}
	folder = filepath.Clean(folder)
	if err := copyOut(source, folder); err != nil {
		return err
	}
	files := filesIn(source)
	if o.json {
		return s.Out.JSON(exportJSON{name, folder, files})
	}
	s.Out.Linef("Copied %s to %s: %s.", name, folder, report.Count(len(files), "file"))
	s.Err.Linef("Play by the copy with cowl -r %s", pathWord(folder))
	return nil
}

func copyOut(source fs.FS, folder string) error {
	if entries, err := os.ReadDir(folder); err == nil && len(entries) == 0 {
		return fillEmpty(source, folder)
	} else if exists(folder) {
		return alreadyThere(folder).WithFix("choose a new or empty folder")
	}
	d, err := newDraft(folder)
	if err != nil {
		return err
	}
	defer d.discard()
	if err := os.CopyFS(d.path, source); err != nil {
		return d.failure(err)
	}
	return d.publish()
}

// fillEmpty keeps the folder itself, which a shell may be standing in.
func fillEmpty(source fs.FS, folder string) error {
	err := os.CopyFS(folder, source)
	if err == nil {
		return nil
	}
	entries, _ := fs.ReadDir(source, ".") // embedded, so it cannot fail
	for _, entry := range entries {
		_ = os.RemoveAll(filepath.Join(folder, entry.Name())) // the first failure is the one to tell
	}
	return fileError(folder, "written", err)
}

func filesIn(source fs.FS) (files []string) {
	_ = fs.WalkDir(source, ".", func(path string, entry fs.DirEntry, err error) error { // embedded, so it cannot fail
		if err == nil && !entry.IsDir() {
			files = append(files, path)
		}
		return err
	})
	return files
}
