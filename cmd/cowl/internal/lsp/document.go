package lsp

import (
	"context"
	"net/url"
	"path/filepath"
	"sort"
	"strings"
	"unicode/utf16"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"
	"golang.org/x/text/unicode/norm"

	"github.com/cowl-lang/cowl/cmd/internal/assist"
	"github.com/cowl-lang/cowl/lang"
	"github.com/cowl-lang/cowl/lang/diag"
)

// A document is one version of a text that is open in the editor. It never changes.
type document struct {
	*text
	uri     uri.URI
	version int32
	volume  string // the top of its file system
	name    string // its path from there with "/", or its name in the library
	builtIn bool
	crlf    bool
}

func (s *server) newDocument(id uri.URI, version int32, content string) *document {
	d := &document{text: newText(content), uri: id, version: version, crlf: strings.Contains(content, "\r\n")}
	if !id.IsFile() {
		d.volume = string(filepath.Separator)
		d.name = url.PathEscape(string(id)) + ".cowl"
		return d
	}
	path := id.FsPath()
	d.volume = filepath.VolumeName(path) + string(filepath.Separator)
	d.name, d.builtIn = s.library.nameOf(path)
	if !d.builtIn {
		d.name = filepath.ToSlash(strings.TrimPrefix(path, d.volume))
	}
	return d
}

func (d *document) isRules() bool { return isRuleFile(d.name) }

func isRuleFile(name string) bool { return strings.EqualFold(filepath.Ext(name), ".cowl") }

func (s *server) Formatting(_ context.Context, params *protocol.DocumentFormattingParams) ([]protocol.TextEdit, error) {
	d := s.documents[params.TextDocument.URI]
	if d == nil || d.builtIn || !d.isRules() {
		return nil, nil
	}
	tidy, faults := lang.Format(&diag.Source{Name: d.name, Text: d.plain})
	if faults != nil || tidy == d.plain {
		return nil, nil //nolint:nilerr // the syntax errors are on show already, and must not fail a format on saving
	}
	if d.crlf {
		tidy = strings.ReplaceAll(tidy, "\n", "\r\n")
	}
	return []protocol.TextEdit{{Range: d.span(0, len(d.plain)), NewText: tidy}}, nil
}

// A text converts between the editor's lines and UTF-16 columns, and byte offsets in the text as Cowl reads it.
type text struct {
	plain  string   // as diag.Decode gives it
	lines  []string // as the editor has them
	starts []int    // of those lines, in plain
	pieces []piece  // of those lines, in order
}

// A piece is a short part of a line. Finding a position reads only one, however long the line is.
type piece struct {
	written string // as the editor has it
	at      protocol.Position
	start   int // in plain
}

var (
	editorBreaks = strings.NewReplacer("\r\n", "\n", "\r", "\n")
	// Cowl ends a line at these too, and an editor does not.
	otherBreaks = strings.NewReplacer("\ufeff", "", "\v", "\n", "\f", "\n", "\u0085", "\n", "\u2028", "\n", "\u2029", "\n")
)

func plainOf(line string) string { return norm.NFC.String(otherBreaks.Replace(line)) }

func newText(content string) *text {
	t := &text{lines: strings.Split(editorBreaks.Replace(content), "\n")}
	var plain strings.Builder
	for i, line := range t.lines {
		if i > 0 {
			plain.WriteByte('\n')
		}
		t.starts = append(t.starts, plain.Len())
		at := protocol.Position{Line: uint32(i)}
		for _, written := range cutUp(line) {
			t.pieces = append(t.pieces, piece{written, at, plain.Len()})
			plain.WriteString(plainOf(written))
			at.Character += utf16Length([]rune(written))
		}
	}
	t.plain = plain.String()
	return t
}

// cutUp cuts a line into one or more short parts, and never between a letter and its accent.
func cutUp(line string) (parts []string) {
	const partBytes = 64
	start := 0
	for i, r := range line {
		if i-start >= partBytes && r != '\ufeff' && norm.NFC.PropertiesString(line[i:]).BoundaryBefore() {
			parts = append(parts, line[start:i])
			start = i
		}
	}
	return append(parts, line[start:])
}

func utf16Length(runes []rune) uint32 { return uint32(len(utf16.Encode(runes))) }

func (t *text) offset(at protocol.Position) int {
	if int(at.Line) >= len(t.lines) {
		return len(t.plain)
	}
	units := utf16.Encode([]rune(t.lines[at.Line]))
	before := string(utf16.Decode(units[:min(int(at.Character), len(units))]))
	return min(t.starts[at.Line]+len(plainOf(before)), len(t.plain))
}

func (t *text) position(offset int) protocol.Position {
	after := sort.Search(len(t.pieces), func(i int) bool { return t.pieces[i].start > offset })
	p := t.pieces[after-1]
	runes := []rune(p.written)
	wanted := offset - p.start
	// The longest start of the piece that fits, so that a letter is not parted from its accent.
	size := sort.Search(len(runes), func(i int) bool { return len(plainOf(string(runes[:i+1]))) > wanted })
	return protocol.Position{Line: p.at.Line, Character: p.at.Character + utf16Length(runes[:size])}
}

func (t *text) span(start, end int) protocol.Range {
	return protocol.Range{Start: t.position(start), End: t.position(end)}
}

// wordSpan returns the range of the word at offset, or else of one character.
func (t *text) wordSpan(offset int) protocol.Range {
	offset = min(offset, len(t.plain))
	return t.span(offset, offset+len(assist.FirstToken(t.plain[offset:])))
}

// find returns where pos is in t, which has been edited since pos's source was read.
func (t *text) find(pos diag.Pos) int {
	old := pos.Source.Text
	start := strings.LastIndexByte(old[:pos.Offset], '\n') + 1
	throughWord := old[start:pos.Offset] + assist.FirstToken(old[pos.Offset:])
	wholeLine, _, _ := strings.Cut(old[start:], "\n")
	for _, wanted := range []string{wholeLine + "\n", throughWord} {
		if found := strings.Index("\n"+t.plain+"\n", "\n"+wanted); found >= 0 {
			return found + pos.Offset - start
		}
	}
	return t.starts[min(pos.Line(), len(t.starts))-1]
}
