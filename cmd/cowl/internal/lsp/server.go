// Package lsp answers an editor's questions about rules, over the Language Server Protocol.
package lsp

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"sync"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"
)

// Serve talks with one editor until it says to exit or hangs up. library holds the built-in rulesets.
// When it returns, none of its work is still running.
func Serve(ctx context.Context, in io.Reader, out io.Writer, library fs.FS) error {
	lifetime, end := context.WithCancel(ctx)
	defer end()
	conn := jsonrpc2.NewConn(newStream(lifetime, in, out), jsonrpc2.WithCodec(codec{}))
	s := &server{
		lifetime: lifetime, end: end, client: protocol.ClientDispatcher(conn), library: newLibrary(library),
		documents: map[uri.URI]*document{},
	}
	// The library's own server runs handlers side by side, which would let one edit overtake another.
	conn.Go(lifetime, s.guard(protocol.ServerHandler(s, jsonrpc2.MethodNotFoundHandler)))
	select {
	case <-conn.Done():
	case <-lifetime.Done():
	}

	end()
	s.handling.Lock()
	defer s.handling.Unlock()
	s.background.Wait()

	switch {
	case s.exited && !s.stopping:
		return errors.New("the editor said to exit without shutting down")
	case s.exited:
		return nil
	case ctx.Err() != nil:
		return ctx.Err()
	case conn.Err() != nil:
		return errors.New("what came in is not the Language Server Protocol; this command is for an editor to run")
	}
	return nil
}

// codec reads and writes the protocol's union types.
type codec struct{}

func (codec) Marshal(v any) ([]byte, error)      { return protocol.Marshal(v) }
func (codec) Unmarshal(data []byte, v any) error { return protocol.Unmarshal(data, v) }

// A server handles one message at a time, while the latest check runs beside it.
type server struct {
	protocol.UnimplementedServer
	lifetime context.Context
	end      context.CancelFunc // ends the lifetime
	client   protocol.Client
	library  *library

	handling   sync.Mutex     // held while a message is handled
	background sync.WaitGroup // what the handlers have left running

	started, stopping, exited   bool
	watchesFiles, refreshesLens bool // what the editor can do
	documents                   map[uri.URI]*document
	check                       *check

	mutex sync.Mutex
	views map[uri.URI]view // from the last check that got so far
	shown map[uri.URI]bool // the files that have diagnostics
}

const bugMessage = "Cowl itself went wrong here; please report it, with the file"

func (s *server) Initialize(_ context.Context, params *protocol.InitializeParams) (*protocol.InitializeResult, error) {
	s.started = true
	if can := params.Capabilities.Workspace; can != nil {
		s.watchesFiles = can.DidChangeWatchedFiles != nil && isSet(can.DidChangeWatchedFiles.DynamicRegistration)
		s.refreshesLens = can.CodeLens != nil && isSet(can.CodeLens.RefreshSupport)
	}
	yes := protocol.Boolean(true)
	return &protocol.InitializeResult{
		ServerInfo: protocol.ServerInfo{Name: "cowl"},
		Capabilities: protocol.ServerCapabilities{
			TextDocumentSync:   &protocol.TextDocumentSyncOptions{OpenClose: new(true), Change: new(protocol.TextDocumentSyncKindFull), Save: yes},
			CompletionProvider: &protocol.CompletionOptions{TriggerCharacters: []string{"."}},
			CodeLensProvider:   &protocol.CodeLensOptions{},
			HoverProvider:      yes, DefinitionProvider: yes, DocumentFormattingProvider: yes,
			CodeActionProvider: yes, DocumentSymbolProvider: yes, ReferencesProvider: yes,
		},
	}, nil
}

func isSet(flag *bool) bool { return flag != nil && *flag }

func (s *server) Initialized(context.Context, *protocol.InitializedParams) error {
	if s.watchesFiles {
		// The answer cannot be read until this handler returns. Without a watch, the next edit picks changes up.
		s.background.Go(func() {
			_ = s.client.RegisterCapability(s.lifetime, &protocol.RegistrationParams{Registrations: []protocol.Registration{{
				ID: "rules", Method: protocol.MethodWorkspaceDidChangeWatchedFiles,
				RegisterOptions: protocol.LSPAny(`{"watchers": [{"globPattern": "**/*.{cowl,lua,csv,tsv,md,txt}"}]}`),
			}}})
		})
	}
	return nil
}

func (s *server) Shutdown(context.Context) error {
	s.stopping = true
	if s.check != nil {
		s.check.cancel()
	}
	return nil
}

func (s *server) Exit(context.Context) error {
	s.exited = true
	s.end()
	return nil
}

func (s *server) DidOpen(_ context.Context, params *protocol.DidOpenTextDocumentParams) error {
	opened := params.TextDocument
	s.documents[opened.URI] = s.newDocument(opened.URI, opened.Version, opened.Text)
	return s.recheck()
}

func (s *server) DidChange(_ context.Context, params *protocol.DidChangeTextDocumentParams) error {
	id := params.TextDocument
	for _, change := range params.ContentChanges {
		if whole, ok := change.(*protocol.TextDocumentContentChangeWholeDocument); ok {
			s.documents[id.URI] = s.newDocument(id.URI, id.Version, whole.Text)
		}
	}
	return s.recheck()
}

func (s *server) DidClose(_ context.Context, params *protocol.DidCloseTextDocumentParams) error {
	delete(s.documents, params.TextDocument.URI)
	return s.recheck()
}

func (s *server) DidSave(context.Context, *protocol.DidSaveTextDocumentParams) error {
	return s.recheck()
}

func (s *server) DidChangeWatchedFiles(context.Context, *protocol.DidChangeWatchedFilesParams) error {
	return s.recheck()
}
