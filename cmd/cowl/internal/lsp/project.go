package lsp

import (
	"context"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing/fstest"

	"github.com/cowl-lang/cowl/lang"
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

// These are found by pattern, so that a file keeps its place while it does not parse.
var (
	useLine     = regexp.MustCompile(`(?im)^[ \t]*use[ \t]+[^\s=][^\n#]*`)
	rulesetLine = regexp.MustCompile(`(?im)^[ \t]*ruleset[ \t]+[^\s=]`)
)

// roots returns the files and folders that d may be loaded as part of, the likeliest first.
func (o overlay) roots(d *document) []string {
	if !d.uri.IsFile() {
		return []string{d.name}
	}
	uses := useLine.MatchString(d.plain)
	if folder, ok := o.nearestWith(rulesetLine, d.name); ok && o.isSmall(folder) {
		if uses || rulesetLine.MatchString(d.plain) {
			return []string{folder, d.name}
		}
		return []string{folder}
	}
	folders := []string{path.Dir(d.name)}
	if folder, ok := o.nearestWith(useLine, d.name); ok && folder != folders[0] {
		folders = append(folders, folder)
	}
	folders = slices.DeleteFunc(folders, func(folder string) bool { return !o.isSmall(folder) })
	if uses {
		return append([]string{d.name}, folders...)
	}
	return append(folders, d.name)
}

// nearestWith returns the nearest folder around file that itself has a file of rules with such a line.
func (o overlay) nearestWith(line *regexp.Regexp, file string) (folder string, ok bool) {
	const mostLevels = 4
	for range mostLevels {
		if isHidden(file) || file == "." {
			break // the folders above would leave it out
		}
		file = path.Dir(file)
		entries, _ := o.ReadDir(file) // an unreadable folder marks nothing
		if slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return line.MatchString(o.rulesIn(path.Join(file, e.Name()))) }) {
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
}

func (l *library) load(ctx context.Context, files overlay, root string, builtIn bool) *load {
	source := runtime.FS(files, root)
	if builtIn {
		source = runtime.Named(root)
	}
	rules, err := runtime.Loader{Library: l.FS}.Load(ctx, source)
	if err != nil {
		return &load{files: files, root: root, errors: diag.All(err)}
	}
	return &load{files: files, root: root, rules: rules}
}

// salvage returns what loads of some broken rules, once the declarations with errors are blanked out, or else nil.
func (l *library) salvage(ctx context.Context, broken *load) *runtime.Ruleset {
	const mostRounds = 6 // each blanks out what depended on the declarations that the last one did
	files := overlay{broken.files.disk, maps.Clone(broken.files.unsaved)}
	for range mostRounds {
		faulty := map[*diag.Source][]int{}
		for _, fault := range broken.errors {
			if fault.Pos.Known() {
				faulty[fault.Pos.Source] = append(faulty[fault.Pos.Source], fault.Pos.Offset)
			}
		}
		for source, offsets := range faulty {
			files.unsaved[source.Name] = &fstest.MapFile{Data: without(source, offsets)}
		}
		broken = l.load(ctx, files, broken.root, false)
		if broken.rules != nil || len(faulty) == 0 {
			break
		}
	}
	return broken.rules
}

// without returns a file's text with spaces in place of each top-level item that one of the offsets is in or just after.
func without(source *diag.Source, offsets []int) []byte {
	data := []byte(source.Text)
	items, _ := lang.Parse(source, limit.Limits{})
	slices.Sort(offsets)
	end := len(data) + 1
	for _, item := range slices.Backward(items) {
		start := item.Pos().Offset
		next, _ := slices.BinarySearch(offsets, start)
		if next < len(offsets) && offsets[next] < end {
			for i := start; i < min(end, len(data)); i++ {
				if data[i] != '\n' {
					data[i] = ' '
				}
			}
		}
		end = start
	}
	return data
}
