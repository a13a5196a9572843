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
func Serve(ctx context.Context, in io.Reader, out io.Writer, library fs.FS) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	conn := jsonrpc2.NewConn(jsonrpc2.NewHeaderStream(pipe{in, out}), jsonrpc2.WithCodec(codec{}))
	s := &server{
		lifetime: ctx, client: protocol.ClientDispatcher(conn), library: newLibrary(library),
		documents: map[uri.URI]*document{}, exit: make(chan error, 1),
	}
	// The library's own server runs handlers side by side, which would let one edit overtake another.
	conn.Go(ctx, s.guard(protocol.ServerHandler(s, jsonrpc2.MethodNotFoundHandler)))
	select {
	case err := <-s.exit:
		return err
	case <-conn.Done():
		if err := conn.Err(); err != nil && !errors.Is(err, io.EOF) {
			return errors.New("what came in is not the Language Server Protocol; this command is for an editor to run")
		}
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

type pipe struct {
	io.Reader
	io.Writer
}

func (pipe) Close() error { return nil }

// codec reads and writes the protocol's union types.
type codec struct{}

func (codec) Marshal(v any) ([]byte, error)      { return protocol.Marshal(v) }
func (codec) Unmarshal(data []byte, v any) error { return protocol.Unmarshal(data, v) }

// A server handles one message at a time, while the latest check runs beside it.
type server struct {
	protocol.UnimplementedServer
	lifetime context.Context
	client   protocol.Client
	library  *library
	exit     chan error

	started, stopping           bool
	watchesFiles, refreshesLens bool // what the editor can do
	documents                   map[uri.URI]*document
	check                       *check

	mutex sync.Mutex
	views map[uri.URI]view // from the last check that got so far
	shown map[uri.URI]bool // the files that have diagnostics
}

// guard refuses what comes out of turn, and keeps a bad message or a bug from ending the conversation.
func (s *server) guard(handle jsonrpc2.Handler) jsonrpc2.Handler {
	return func(_ context.Context, request *jsonrpc2.Request) (result any, err error) {
		defer func() {
			if recover() != nil {
				result, err = nil, jsonrpc2.NewError(jsonrpc2.InternalError, bugMessage)
			}
			if !request.IsCall() {
				err = nil // there is nobody to answer
			}
		}()
		switch method := request.Method(); {
		case method == protocol.MethodExit:
		case s.stopping:
			return nil, jsonrpc2.NewError(jsonrpc2.InvalidRequest, "the server has been shut down")
		case !s.started && method != protocol.MethodInitialize:
			return nil, jsonrpc2.NewError(jsonrpc2.Code(protocol.ErrorCodesServerNotInitialized), "initialize must come first")
		}
		return handle(s.lifetime, request) // the request's own context is recycled, which crashes any made from it
	}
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
		},
	}, nil
}

func isSet(flag *bool) bool { return flag != nil && *flag }

func (s *server) Initialized(context.Context, *protocol.InitializedParams) error {
	if s.watchesFiles {
		// The answer cannot be read until this handler returns. Without a watch, the next edit picks changes up.
		go func() {
			_ = s.client.RegisterCapability(s.lifetime, &protocol.RegistrationParams{Registrations: []protocol.Registration{{
				ID: "rules", Method: protocol.MethodWorkspaceDidChangeWatchedFiles,
				RegisterOptions: protocol.LSPAny(`{"watchers": [{"globPattern": "**/*.{cowl,lua,csv,tsv}"}]}`),
			}}})
		}()
	}
	return nil
}

func (s *server) Shutdown(context.Context) error {
	if s.stopping = true; s.check != nil {
		s.check.cancel()
	}
	return nil
}

func (s *server) Exit(context.Context) error {
	var err error
	if !s.stopping {
		err = errors.New("the editor said to exit without shutting down")
	}
	select {
	case s.exit <- err:
	default:
	}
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
