package lsp

import (
	"context"
	"fmt"
	"path"
	"path/filepath"
	"slices"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/cowl-lang/cowl/lang/diag"
)

// A locator turns positions in the rules of one document into places that the editor knows.
type locator struct {
	library *library
	volume  string
	open    []*document
	closed  map[*diag.Source]*text
	edited  map[*diag.Source]bool // whether an open document has changed since it was read as this source
}

func (s *server) locator(d *document, open []*document) locator {
	return locator{s.library, d.volume, open, map[*diag.Source]*text{}, map[*diag.Source]bool{}}
}

// wordIn returns the range of the word at pos, which is in d.
func (l locator) wordIn(d *document, pos diag.Pos) protocol.Range {
	if _, compared := l.edited[pos.Source]; !compared {
		l.edited[pos.Source] = pos.Source.Text != d.plain
	}
	if l.edited[pos.Source] {
		return d.wordSpan(d.find(pos))
	}
	return d.wordSpan(pos.Offset)
}

func (l locator) documentAt(pos diag.Pos) *document {
	for _, d := range l.open {
		if pos.Known() && d.name == pos.Source.Name && d.volume == l.volume && !d.builtIn {
			return d
		}
	}
	return nil
}

func (l locator) locate(pos diag.Pos) (place protocol.Location, ok bool) {
	if !pos.Known() {
		return place, false
	}
	if d := l.documentAt(pos); d != nil {
		return protocol.Location{URI: d.uri, Range: l.wordIn(d, pos)}, true
	}
	file, ok := l.library.copyOf(pos.Source.Name)
	if !l.library.has(pos.Source.Name) {
		file = filepath.Join(l.volume, filepath.FromSlash(pos.Source.Name))
		ok = true
	}
	if l.closed[pos.Source] == nil {
		l.closed[pos.Source] = newText(pos.Source.Text)
	}
	return protocol.Location{URI: uri.File(file), Range: l.closed[pos.Source].wordSpan(pos.Offset)}, ok
}

// findings are each file's diagnostics. A fault that several documents share is there once.
type findings struct {
	byFile map[uri.URI][]protocol.Diagnostic
	seen   map[string]bool
}

func (f findings) add(file uri.URI, found protocol.Diagnostic) {
	key := fmt.Sprint(file, found)
	if !f.seen[key] {
		f.seen[key] = true
		f.byFile[file] = append(f.byFile[file], found)
	}
}

// diagnose returns the faults of each open document under its own rules, and those of the closed files that it is loaded with.
func (s *server) diagnose(ctx context.Context, documents []*document, loads map[*document]*load) findings {
	found := findings{map[uri.URI][]protocol.Diagnostic{}, map[string]bool{}}
	faultsOf := map[*load]diag.List{}
	for _, d := range documents {
		latest := loads[d]
		if latest == nil || d.builtIn {
			continue
		}
		if _, done := faultsOf[latest]; !done {
			faultsOf[latest] = latest.faults(ctx)
		}
		l := s.locator(d, documents)
		for _, fault := range slices.Concat(faultsOf[latest], latest.testFaults(ctx, d)).Sorted() {
			l.place(found, d, fault, loads)
		}
		if len(found.byFile[d.uri]) == 0 && len(latest.errors) > 0 {
			found.add(d.uri, l.notChecked(d, latest.errors[0]))
		}
	}
	return found
}

func (l *load) faults(ctx context.Context) diag.List {
	if l.rules == nil {
		return l.errors
	}
	problems, err := l.rules.Problems(ctx)
	return slices.Concat(l.rules.Warnings(), problems, diag.All(err))
}

// testFaults checks the tests of one file only, since a test with declarations of its own costs a whole load.
func (l *load) testFaults(ctx context.Context, d *document) (faults diag.List) {
	if l.rules == nil {
		return nil
	}
	for _, test := range l.rules.Tests(ctx) {
		if ctx.Err() == nil && test.Pos.Known() && test.Pos.Source.Name == d.name {
			faults = append(faults, diag.All(test.Check(ctx))...)
		}
	}
	return faults
}

// place files a fault that was found in loading d.
func (l locator) place(found findings, d *document, fault *diag.Diagnostic, loads map[*document]*load) {
	if fault.Pos.Known() && !l.library.has(fault.Pos.Source.Name) {
		owner := l.documentAt(fault.Pos)
		place, ok := l.locate(fault.Pos)
		if ok && (loads[owner] == nil || loads[owner] == loads[d]) {
			found.add(place.URI, l.diagnostic(fault, place.Range, fault.Related))
		}
		return
	}
	// It is nowhere, or in built-in rules, so it is shown at the user's own part in it.
	notes := append([]diag.Note{{Pos: fault.Pos, Message: "it shows here"}}, fault.Related...)
	for _, note := range fault.Related {
		if l.documentAt(note.Pos) == d {
			found.add(d.uri, l.diagnostic(fault, l.wordIn(d, note.Pos), notes))
			return
		}
	}
	if !fault.Warning || fault.Code == diag.Problem {
		found.add(d.uri, l.diagnostic(fault, d.wordSpan(0), notes))
	}
}

// notChecked returns a warning for a file that an error elsewhere kept from being checked, so that it does not look sound.
func (l locator) notChecked(d *document, cause *diag.Diagnostic) protocol.Diagnostic {
	message := "this file cannot be checked fully until an error is mended"
	if cause.Pos.Known() {
		message += fmt.Sprintf(" in %s, line %d", path.Base(cause.Pos.Source.Name), cause.Pos.Line())
	}
	notice := &diag.Diagnostic{Code: cause.Code, Warning: true, Message: message}
	return l.diagnostic(notice, d.wordSpan(0), []diag.Note{{Pos: cause.Pos, Message: cause.Message}})
}

func (l locator) diagnostic(fault *diag.Diagnostic, at protocol.Range, notes []diag.Note) protocol.Diagnostic {
	message := fault.Message
	if fault.Fix != "" {
		message += "\n" + fault.Fix
	}
	shown := protocol.Diagnostic{
		Range: at, Severity: protocol.DiagnosticSeverityError, Code: protocol.String(fault.Code),
		Source: protocol.NewOptional("cowl"), Message: protocol.String(message),
	}
	if fault.Warning {
		shown.Severity = protocol.DiagnosticSeverityWarning
	}
	for _, note := range notes {
		place, ok := l.locate(note.Pos)
		if ok {
			shown.RelatedInformation = append(shown.RelatedInformation, protocol.DiagnosticRelatedInformation{Location: place, Message: note.Message})
		}
	}
	return shown
}

// publish sends what was found, and clears what no longer is. The caller holds the mutex.
func (s *server) publish(documents []*document, found findings) {
	updates := map[uri.URI]protocol.Optional[int32]{}
	for file := range s.shown {
		updates[file] = protocol.Optional[int32]{}
	}
	s.shown = map[uri.URI]bool{}
	for file := range found.byFile {
		updates[file] = protocol.Optional[int32]{}
		s.shown[file] = true
	}
	for _, d := range documents {
		updates[d.uri] = protocol.NewOptional(d.version)
	}
	for file, version := range updates {
		// This fails only once the editor has gone, and then Serve returns.
		_ = s.client.PublishDiagnostics(s.lifetime, &protocol.PublishDiagnosticsParams{
			URI: file, Version: version, Diagnostics: append([]protocol.Diagnostic{}, found.byFile[file]...),
		})
	}
}
