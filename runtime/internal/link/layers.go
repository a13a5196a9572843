package link

import (
	"context"
	"io/fs"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/cowl-lang/cowl/lang"
	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/limit"
	"github.com/cowl-lang/cowl/stdlib/table"
)

// A Layer is one ruleset, folder, file or typed text. It does not change once it is read.
type Layer struct {
	Name  string
	Items []lang.Item
	Lua   []*diag.Source // its .lua files
	// Typed marks what was given at a prompt: it uses every layer before it, and replaces earlier typed declarations.
	Typed bool
	// Tests is the folder that was set aside from a built-in ruleset, if any was.
	Tests   Place
	IsAside bool // this layer is such a tests folder

	home     Place      // the folder that its tables must stay inside
	test     *lang.Decl // the one that it is inside, if any
	sources  []*diag.Source
	released *diag.Source // a built-in ruleset's ReleasedFile, if it has one
	below    map[*Layer]bool
	tables   map[*lang.Decl]*table.Table
}

// IsBuiltIn reports whether a layer is from the stack's library.
func (s *Stack) IsBuiltIn(layer *Layer) bool {
	return s.Library != nil && layer.home.Volume == s.Library
}

// IsBuiltInSource reports whether a file is from the stack's library.
func (s *Stack) IsBuiltInSource(source *diag.Source) bool {
	return slices.ContainsFunc(s.Layers, func(l *Layer) bool { return s.IsBuiltIn(l) && slices.Contains(l.sources, source) })
}

// Holds reports whether other is l, or a file in l's folder that became a layer because another of its files uses it.
func (l *Layer) Holds(other *Layer) bool {
	return l == other || l.Name == l.home.Path && other.home.Volume == l.home.Volume && l.below[other] && other.home.inside(l.home)
}

func (l *Layer) uses(other *Layer) bool { return l.Typed || l.below[other] }

// A Stack reads layers, each once, and keeps them lowest first.
type Stack struct {
	Library *Volume // holds one folder for each built-in ruleset; may be nil
	Limits  limit.Limits
	Layers  []*Layer
	Faults  diag.List
	// Incomplete is set if a whole layer or file could not be read.
	Incomplete bool

	read    map[Place]*Layer // by real place; a folder's files count as read too
	reading []Place
	warned  map[Place]*diag.Diagnostic // about a file as a whole, by its real place
}

// Fork returns a stack that can grow without changing s.
func (s *Stack) Fork() *Stack {
	return &Stack{
		Library: s.Library,
		Limits:  s.Limits,
		Layers:  slices.Clip(s.Layers),
		Faults:  slices.Collect(maps.Values(s.warned)),
		read:    maps.Clone(s.read),
		warned:  maps.Clone(s.warned),
	}
}

// warnOnce reports a warning about a file, if there is one, however often the file is read.
func (s *Stack) warnOnce(file Place, warning *diag.Diagnostic) {
	if warning == nil || s.warned[file.real()] != nil {
		return
	}
	if s.warned == nil {
		s.warned = map[Place]*diag.Diagnostic{}
	}
	s.warned[file.real()] = warning
	s.Faults = append(s.Faults, warning)
}

func (s *Stack) report(err error, at diag.Pos) {
	for _, fault := range diag.All(err) {
		s.Faults = append(s.Faults, diag.From(fault, at))
	}
}

// BuiltIn lists the names of the library's rulesets.
func (s *Stack) BuiltIn() []string {
	var names []string
	if s.Library != nil {
		entries, _ := fs.ReadDir(s.Library.FS, ".") // an unreadable library has no rulesets
		for _, entry := range entries {
			if entry.IsDir() {
				names = append(names, entry.Name())
			}
		}
	}
	return names
}

// SharedVolume returns the volume of an earlier layer that has the same file system as own, or else own.
// A file that two sources both lead to is then read once.
func (s *Stack) SharedVolume(own *Volume) *Volume {
	if own == Disk || own == s.Library || !reflect.ValueOf(own.FS).Comparable() {
		return own
	}
	for _, layer := range s.Layers {
		if volume := layer.home.Volume; volume != nil && volume != s.Library && volume.FS == own.FS {
			return volume
		}
	}
	return own
}

// AddNamed reads a built-in ruleset. It returns nil after a fault.
func (s *Stack) AddNamed(ctx context.Context, name string, at diag.Pos) *Layer {
	var known Names[string]
	for _, builtIn := range s.BuiltIn() {
		known.Add(builtIn, builtIn)
	}
	if found, ok := known.One(name); ok {
		return s.Add(ctx, Place{s.Library, found}, at)
	}
	fault := diag.New(at, diag.Unknown, "there is no built-in ruleset %s", name)
	if at.Known() { // it is in a use, and not the host's or the command line's
		fault.WithFix(`a file or folder goes in quotes, like use "./%s"`, strings.TrimPrefix(name, "./"))
	} else if names := s.BuiltIn(); len(names) > 0 {
		fault.WithFix("the built-in ones are %s", strings.Join(names, ", "))
	}
	s.report(fault.Suggest(name, known.Spellings(nil)), at)
	return nil
}

// Add reads a file or folder and all that it uses. It returns nil after a fault.
func (s *Stack) Add(ctx context.Context, place Place, at diag.Pos) *Layer {
	info, err := place.real().stat()
	if err != nil {
		withExtension := Place{place.Volume, place.Path + ".cowl"}
		info, _ = withExtension.stat()
		if info == nil {
			s.report(place.fileError(err), at)
			return nil
		}
		place = withExtension
	}
	if layer := s.read[place.real()]; layer != nil {
		return layer
	}
	entered := s.enter(place, at)
	if !entered {
		return nil
	}
	defer func() { s.reading = s.reading[:len(s.reading)-1] }()
	layer := &Layer{Name: place.Path, home: place.folder()}
	files := []Place{place}
	if info.IsDir() {
		files, err = place.ruleFiles()
		if err != nil {
			s.report(place.fileError(err), at)
		} else if len(files) == 0 {
			s.report(diag.New(at, diag.File, "the folder %s has no .cowl files", place.Path), at)
		}
		layer.home = place
		if place.Volume == s.Library {
			files = layer.setTestsAside(files)
			layer.IsAside = strings.HasSuffix(place.Path, "/tests")
			layer.released = s.readReleased(place, at)
		}
	}
	s.fill(ctx, layer, files, at)
	s.read[place.real()] = layer
	return layer
}

// enter pushes a place on the list of those being read. It reports a cycle or too much nesting, and then returns false.
func (s *Stack) enter(place Place, at diag.Pos) bool {
	if start := slices.IndexFunc(s.reading, func(p Place) bool { return p.real() == place.real() }); start >= 0 {
		cycle := ""
		for _, step := range s.reading[start:] {
			cycle += step.Path + " uses "
		}
		s.report(diag.New(at, diag.Cycle, "these layers go in a circle: %s%s", cycle, place.Path).WithFix("take out one use"), at)
		return false
	}
	if len(s.reading) >= s.Limits.Nesting {
		s.report(limit.Exceeded(s.Limits.Nesting, "layers that use one another"), at)
		return false
	}
	if s.read == nil {
		s.read = map[Place]*Layer{}
	}
	s.reading = append(s.reading, place)
	return true
}

// setTestsAside leaves out a built-in ruleset's tests folder, which would double the time that every command takes to start.
func (l *Layer) setTestsAside(files []Place) []Place {
	tests := l.home.resolve("tests")
	return slices.DeleteFunc(files, func(file Place) bool {
		isTest := strings.HasPrefix(file.Path, tests.Path+"/")
		if isTest {
			l.Tests = tests
		}
		return isTest
	})
}

// fill reads a layer's files. A file that another of them uses has become a layer of its own by the end, and is left out.
func (s *Stack) fill(ctx context.Context, layer *Layer, files []Place, at diag.Pos) {
	parsed := s.parseAll(ctx, files)
	for i, file := range parsed {
		if file.panic != nil {
			panic(file.panic)
		}
		s.report(file.err, at)
		s.warnOnce(files[i], file.warning)
		s.Faults = append(s.Faults, file.faults...)
		s.Incomplete = s.Incomplete || file.err != nil
		s.follow(ctx, layer, file.items, files[i].folder())
	}
	for i, file := range files {
		if lower := s.read[file.real()]; lower != nil {
			layer.addDependency(lower)
			continue
		}
		s.read[file.real()] = layer
		if file.extension() == ".lua" && parsed[i].source != nil {
			layer.Lua = append(layer.Lua, parsed[i].source)
		}
		layer.Items = append(layer.Items, parsed[i].items...)
		layer.sources = append(layer.sources, parsed[i].source)
	}
	s.Layers = append(s.Layers, layer)
}

// AddItems makes a layer of items that are already parsed. Their paths start from folder.
func (s *Stack) AddItems(ctx context.Context, name string, items []lang.Item, folder Place, typed bool) *Layer {
	layer := &Layer{Name: name, Items: items, Typed: typed, home: folder}
	s.follow(ctx, layer, items, folder)
	s.Layers = append(s.Layers, layer)
	return layer
}

// AddInside makes a layer of the declarations inside a test.
func (s *Stack) AddInside(test Test, items []lang.Item) {
	layer := &Layer{Name: test.Layer.Name, Items: items, Typed: true, tables: test.Layer.tables, test: test.Decl}
	s.Layers = append(s.Layers, layer)
}

// follow reads the layers and tables that items name.
func (s *Stack) follow(ctx context.Context, layer *Layer, items []lang.Item, folder Place) {
	for _, item := range items {
		switch item := item.(type) {
		case *lang.Use:
			lower := s.use(ctx, item, folder)
			s.Incomplete = s.Incomplete || lower == nil
			layer.addDependency(lower)
		case *lang.Patch:
			s.follow(ctx, layer, []lang.Item{item.Change}, folder)
		case *lang.Decl:
			switch item.Noun.Text {
			case "table":
				s.readTable(layer, item, folder)
			case "test":
				s.follow(ctx, layer, item.Body, folder)
			}
		}
	}
}

func (s *Stack) use(ctx context.Context, use *lang.Use, folder Place) *Layer {
	target := use.Target
	if !use.Quoted || slices.Contains(s.BuiltIn(), target.Text) {
		return s.AddNamed(ctx, target.Text, target.Pos())
	}
	return s.Add(ctx, folder.resolve(target.Text), target.Pos())
}

// addDependency records that l uses lower, and so all that lower uses.
func (l *Layer) addDependency(lower *Layer) {
	if lower == nil {
		return
	}
	if l.below == nil {
		l.below = map[*Layer]bool{}
	}
	l.below[lower] = true
	maps.Copy(l.below, lower.below)
}
