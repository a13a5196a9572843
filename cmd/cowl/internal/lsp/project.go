package lsp

import (
	"context"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path"
	"slices"
	"strings"
	"sync"
	"testing/fstest"

	"github.com/cowl-lang/cowl/cmd/internal/assist"
	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/limit"
	"github.com/cowl-lang/cowl/runtime"
)

// An overlay is the files on disk, with the editor's unsaved texts in their place.
type overlay struct {
	disk    fs.FS
	unsaved fstest.MapFS
}

func newOverlay(volume string, documents []*document) overlay {
	o := overlay{os.DirFS(volume), fstest.MapFS{}}
	for _, d := range documents {
		if d.volume == volume && !d.builtIn {
			o.unsaved[d.name] = &fstest.MapFile{Data: []byte(d.plain)}
		}
	}
	return o
}

func (o overlay) Open(name string) (fs.File, error) {
	if o.unsaved[name] != nil {
		return o.unsaved.Open(name)
	}
	return o.disk.Open(name)
}

// Stat does not open the file, since that would wait for ever on a named pipe.
func (o overlay) Stat(name string) (fs.FileInfo, error) {
	if o.unsaved[name] != nil {
		return o.unsaved.Stat(name)
	}
	return fs.Stat(o.disk, name)
}

func (o overlay) ReadDir(name string) ([]fs.DirEntry, error) {
	entries, err := fs.ReadDir(o.disk, name)
	unsaved, _ := o.unsaved.ReadDir(name) // most folders have none
	for _, entry := range unsaved {
		if !entry.IsDir() && !slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return e.Name() == entry.Name() }) {
			entries = append(entries, entry)
		}
	}
	slices.SortFunc(entries, func(a, b fs.DirEntry) int { return strings.Compare(a.Name(), b.Name()) })
	return entries, err
}

func hasUse(text string) bool { return len(assist.ItemsOf(text, "use")) > 0 }

func hasRuleset(text string) bool { return len(assist.ItemsOf(text, "ruleset")) > 0 }

// roots returns the files and folders that d may be loaded as part of, the likeliest first.
func (o overlay) roots(d *document) []string {
	if !d.uri.IsFile() {
		return []string{d.name}
	}
	uses := hasUse(d.plain)
	if folder, ok := o.nearestWith(hasRuleset, d.name); ok && o.isSmall(folder) {
		if uses || hasRuleset(d.plain) {
			return []string{folder, d.name}
		}
		return []string{folder}
	}
	folders := []string{path.Dir(d.name)}
	if folder, ok := o.nearestWith(hasUse, d.name); ok && folder != folders[0] {
		folders = append(folders, folder)
	}
	folders = slices.DeleteFunc(folders, func(folder string) bool { return !o.isSmall(folder) })
	if uses {
		return append([]string{d.name}, folders...)
	}
	return append(folders, d.name)
}

// nearestWith returns the nearest folder around file that itself has a file of rules with such a line.
func (o overlay) nearestWith(hasLine func(text string) bool, file string) (folder string, ok bool) {
	const mostLevels = 4
	for range mostLevels {
		if isHidden(file) || file == "." {
			break // the folders above would leave it out
		}
		file = path.Dir(file)
		entries, _ := o.ReadDir(file) // an unreadable folder marks nothing
		if slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return hasLine(o.rulesIn(path.Join(file, e.Name()))) }) {
			return file, true
		}
	}
	return "", false
}

func isHidden(name string) bool { return strings.HasPrefix(path.Base(name), ".") }

// rulesIn returns the text of a file of rules, and "" for anything else.
func (o overlay) rulesIn(name string) string {
	if !isRuleFile(name) || isHidden(name) {
		return ""
	}
	info, err := o.Stat(name)
	if err != nil || !info.Mode().IsRegular() || info.Size() > int64(limit.Limits{}.OrDefaults().FileBytes) {
		return ""
	}
	data, _ := fs.ReadFile(o, name) // loading it will say what is wrong
	if source, err := diag.Decode(name, data); err == nil {
		return source.Text
	}
	return ""
}

// isSmall tells a ruleset's folder from one such as a home folder, which must not be searched at every keystroke.
func (o overlay) isSmall(folder string) bool {
	const mostFiles = 5000
	room := mostFiles
	err := fs.WalkDir(o, folder, func(name string, entry fs.DirEntry, err error) error {
		room--
		switch {
		case err != nil:
			return err
		case room < 0:
			return errors.New("too many files")
		case entry.IsDir() && name != folder && isHidden(name):
			return fs.SkipDir
		}
		return nil
	})
	return err == nil
}

// A load is what came of reading one root: its rules, or its errors.
type load struct {
	files  overlay
	root   string
	rules  *runtime.Ruleset
	errors diag.List
	read   []string // the files that the rules came from
}

// A readLog is an overlay that notes which files are opened.
type readLog struct {
	overlay
	mutex sync.Mutex
	names map[string]bool
}

func (r *readLog) Open(name string) (fs.File, error) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.names[name] = true
	return r.overlay.Open(name)
}

func (l *library) load(ctx context.Context, files overlay, root string, builtIn bool) *load {
	logged := &readLog{overlay: files, names: map[string]bool{}}
	source := runtime.FS(logged, root)
	if builtIn {
		source = runtime.Named(root)
	}
	rules, err := runtime.Loader{Library: l.FS}.Load(ctx, source)
	if err != nil {
		return &load{files: files, root: root, errors: diag.All(err)}
	}
	return &load{files: files, root: root, rules: rules, read: slices.Sorted(maps.Keys(logged.names))}
}

// salvage returns what loads of some broken rules, or else nil.
func (l *library) salvage(ctx context.Context, broken *load) *runtime.Ruleset {
	return assist.Salvage(broken.errors, func(edited map[string]string) (*runtime.Ruleset, diag.List) {
		files := overlay{broken.files.disk, maps.Clone(broken.files.unsaved)}
		for name, text := range edited {
			files.unsaved[name] = &fstest.MapFile{Data: []byte(text)}
		}
		again := l.load(ctx, files, broken.root, false)
		return again.rules, again.errors
	})
}
