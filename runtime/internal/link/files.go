package link

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/limit"
)

// A Volume is somewhere that rules are read from.
type Volume struct{ FS fs.FS }

// Disk is the machine's own files, which rules see only when their host names a path.
var Disk = &Volume{}

// A Place is a file or folder on a volume, with a path that uses "/". The zero Place can reach no files.
type Place struct {
	Volume *Volume
	Path   string
}

func (p Place) resolve(target string) Place {
	target = strings.ReplaceAll(target, `\`, "/")
	if p.Volume == Disk && filepath.IsAbs(target) {
		return Place{Disk, path.Clean(target)}
	}
	if path.IsAbs(target) {
		return Place{p.Volume, path.Join(".", target)}
	}
	return Place{p.Volume, path.Join(p.Path, target)}
}

func (p Place) folder() Place { return Place{p.Volume, path.Dir(p.Path)} }

func (p Place) extension() string { return strings.ToLower(path.Ext(p.Path)) }

func (p Place) stat() (fs.FileInfo, error) {
	switch p.Volume {
	case nil:
		return nil, fs.ErrPermission
	case Disk:
		return os.Stat(p.Path)
	}
	if !fs.ValidPath(p.Path) {
		return nil, fs.ErrPermission
	}
	return fs.Stat(p.Volume.FS, p.Path)
}

func (p Place) open() (io.ReadCloser, error) {
	if p.Volume == Disk {
		return os.Open(p.Path)
	}
	return p.Volume.FS.Open(p.Path)
}

// real returns the canonical path of p, with symbolic links followed.
func (p Place) real() Place {
	if p.Volume != Disk {
		return p.followLinks()
	}
	resolved, err := filepath.Abs(p.Path)
	if err == nil {
		resolved, err = filepath.EvalSymlinks(resolved)
	}
	if err != nil {
		return p
	}
	return Place{Disk, filepath.ToSlash(resolved)}
}

// followLinks does the work of real on an fs.FS. A link that leaves the volume gives a path that stat refuses.
func (p Place) followLinks() Place {
	const mostLinks = 40
	done := "."
	rest := p.Path
	for links := 0; rest != "" && p.Volume != nil; {
		var part string
		part, rest, _ = strings.Cut(rest, "/")
		target, err := fs.ReadLink(p.Volume.FS, path.Join(done, part))
		if err != nil {
			done = path.Join(done, part)
			continue
		}
		links++
		if links > mostLinks || filepath.IsAbs(target) {
			return Place{p.Volume, ".."}
		}
		rest = path.Join(filepath.ToSlash(target), rest)
	}
	return Place{p.Volume, done}
}

func (p Place) inside(folder Place) bool {
	relative, err := filepath.Rel(folder.real().Path, p.real().Path)
	return err == nil && filepath.IsLocal(relative)
}

// ruleFiles lists the .cowl and .lua files in a folder and its subfolders, leaving out hidden ones.
func (p Place) ruleFiles() ([]Place, error) {
	fsys, root := p.Volume.FS, p.Path
	if p.Volume == Disk {
		fsys, root = os.DirFS(p.Path), "."
	}
	var files []Place
	err := fs.WalkDir(fsys, root, func(name string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		hidden := name != root && strings.HasPrefix(entry.Name(), ".")
		if hidden && entry.IsDir() {
			return fs.SkipDir
		}
		file := Place{p.Volume, name}
		if p.Volume == Disk {
			file = p.resolve(name)
		}
		if !hidden && !entry.IsDir() && slices.Contains(ruleExtensions, file.extension()) {
			files = append(files, file)
		}
		return nil
	})
	return files, err
}

var (
	ruleExtensions  = []string{".cowl", ".lua"}
	tableExtensions = []string{".csv", ".tsv", ".md", ".txt"}
)

// largestHint is the largest buffer that is allocated from a file's stated size, before any of it is read.
const largestHint = 1 << 20

// read returns the text of a file. Its name, and that of any file it links to, must have one of the extensions.
func (p Place) read(extensions []string, maxBytes int) (*diag.Source, error) {
	source, _, err := p.readWithWarning(extensions, maxBytes)
	return source, err
}

// readWithWarning also returns any warning about the file's encoding.
func (p Place) readWithWarning(extensions []string, maxBytes int) (*diag.Source, *diag.Diagnostic, error) {
	data, err := p.readBytes(extensions, maxBytes)
	if err != nil {
		return nil, nil, err
	}
	source, err := diag.Decode(p.Path, data)
	if err != nil {
		return nil, nil, err
	}
	return source, source.EncodingWarning(), nil
}

func (p Place) readBytes(extensions []string, maxBytes int) ([]byte, error) {
	target := p.real()
	info, err := target.stat()
	if err != nil {
		return nil, p.fileError(err)
	}
	isAllowed := slices.Contains(extensions, p.extension()) && slices.Contains(extensions, target.extension())
	if !info.Mode().IsRegular() || !isAllowed {
		return nil, diag.New(diag.Pos{}, diag.File, "%s is not a %s file", p.Path, strings.Join(extensions, " or ")).
			WithFix("save it as plain text, with a name that ends in %s", extensions[0])
	}
	file, err := target.open()
	if err != nil {
		return nil, p.fileError(err)
	}
	// The size is only a hint: a file may grow, and a host's file system may say anything.
	data := bytes.NewBuffer(make([]byte, 0, bytes.MinRead+min(max(info.Size(), 0), int64(maxBytes), largestHint)))
	_, err = data.ReadFrom(io.LimitReader(file, int64(maxBytes)+1))
	err = errors.Join(err, file.Close())
	if err != nil {
		return nil, p.fileError(err)
	}
	if data.Len() > maxBytes {
		return nil, limit.Exceeded(maxBytes, "bytes in a file: "+p.Path)
	}
	return data.Bytes(), nil
}

func (p Place) fileError(err error) *diag.Diagnostic {
	switch {
	case errors.Is(err, fs.ErrNotExist):
		fault := diag.New(diag.Pos{}, diag.File, "there is no file or folder %s", p.Path)
		if _, err := (Place{p.Volume, p.Path + ".txt"}).stat(); err == nil {
			fault.Fix = "it was saved as " + p.Path + ".txt; take the .txt off its name"
		}
		return fault
	case errors.Is(err, fs.ErrPermission):
		return diag.New(diag.Pos{}, diag.File, "%s is not among the files that these rules may read", p.Path)
	}
	return diag.New(diag.Pos{}, diag.File, "%s cannot be read", p.Path)
}
