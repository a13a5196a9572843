package command

import (
	"os"
	"path/filepath"
	"slices"

	"github.com/cowl-lang/cowl/cmd/internal/prompt"
	"github.com/cowl-lang/cowl/lang"
	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/limit"
)

// typedPaths returns the relative paths that the uses and tables among some declarations name.
func typedPaths(declared []string) (paths []string) {
	for _, text := range declared {
		items, _ := lang.Parse(&diag.Source{Text: text}, limit.Limits{}) // opening the game reports any fault
		for _, item := range items {
			lang.Inspect(item, func(node lang.Node) bool {
				path := pathIn(node)
				if path != "" && !filepath.IsAbs(path) {
					paths = append(paths, path)
				}
				return true
			})
		}
	}
	return paths
}

// pathIn returns the path that a use or a table names, or "".
func pathIn(node lang.Node) string {
	switch node := node.(type) {
	case *lang.Use:
		if node.Quoted && !slices.Contains(prompt.BuiltIn(), node.Target.Text) {
			return node.Target.Text
		}
	case *lang.Decl:
		if node.From != nil {
			return node.From.Text
		}
	}
	return ""
}

// typedFrom returns the working folder as a save stores it, or "" if none of the declarations depends on it.
func typedFrom(declared []string, save string) string {
	if len(typedPaths(declared)) == 0 {
		return ""
	}
	return relativeToSave(save, workingFolder())
}

// enterTypedFolder moves the process to the folder that a save's typed paths start from, since the runtime reads them
// from the working folder, at every reload too. It stays where it is if that folder has none of them.
func (s *Session) enterTypedFolder(file *gameFile) error {
	if file.TypedFrom == "" {
		return nil
	}
	folder := absoluteFromSave(file.path, file.TypedFrom)
	isThere := func(path string) bool {
		path = filepath.Join(folder, path)
		return exists(path) || exists(path+".cowl")
	}
	if folder == workingFolder() || !slices.ContainsFunc(typedPaths(file.Game.Declared), isThere) {
		return nil
	}

	// What the command line named must still be found from there.
	file.path = inRealFolder(file.path)
	for i, layer := range s.Rules.Layers {
		if !isBuiltIn(layer) {
			s.Rules.Layers[i] = inRealFolder(layer)
		}
	}
	if err := os.Chdir(folder); err != nil {
		return fileError("the folder "+folder, "opened", err)
	}
	s.Err.Linef("Working in %s, where the paths that were typed in this game start.", folder)
	return nil
}
