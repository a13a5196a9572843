package lsp

import (
	"context"
	"encoding/json"
	"errors"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
)

// requests are the methods that the server answers, with the parameters that each must have.
var requests = map[string][]string{
	protocol.MethodInitialize:             nil,
	protocol.MethodShutdown:               nil,
	protocol.MethodTextDocumentCodeLens:   {"textDocument"},
	protocol.MethodTextDocumentFormatting: {"textDocument"},
	protocol.MethodTextDocumentCompletion: {"textDocument", "position"},
	protocol.MethodTextDocumentDefinition: {"textDocument", "position"},
	protocol.MethodTextDocumentHover:      {"textDocument", "position"},
	protocol.MethodTextDocumentReferences: {"textDocument", "position"},
	protocol.MethodTextDocumentCodeAction: {"textDocument", "range"},

	protocol.MethodTextDocumentDocumentSymbol: {"textDocument"},
}

// guard refuses what the server cannot take, and keeps a bad message or a bug from ending the conversation.
func (s *server) guard(handle jsonrpc2.Handler) jsonrpc2.Handler {
	return func(_ context.Context, request *jsonrpc2.Request) (result any, err error) {
		s.handling.Lock()
		defer s.handling.Unlock()
		defer func() {
			bug := recover()
			if bug != nil {
				result = nil
				err = jsonrpc2.NewError(jsonrpc2.InternalError, bugMessage)
			}
			if !request.IsCall() {
				err = nil // there is nobody to answer
			}
		}()
		if err := s.refusal(request); err != nil {
			return nil, err
		}
		result, err = handle(s.lifetime, request) // the request's own context is recycled, which crashes any made from it
		if errors.Is(err, jsonrpc2.ErrParse) {
			// This is the library's code for parameters of the wrong shape, but the message itself has been parsed.
			return nil, jsonrpc2.Errorf(jsonrpc2.InvalidParams, "the parameters do not fit %s", request.Method())
		}
		return result, err
	}
}

// refusal returns why a message is not to be handled, or nil.
func (s *server) refusal(request *jsonrpc2.Request) error {
	method := request.Method()
	needed, known := requests[method]
	switch {
	case s.lifetime.Err() != nil:
		return s.lifetime.Err()
	case method == protocol.MethodExit:
		return nil
	case s.stopping:
		return jsonrpc2.NewError(jsonrpc2.InvalidRequest, "the server has been shut down")
	case !s.started && method != protocol.MethodInitialize:
		return jsonrpc2.NewError(jsonrpc2.Code(protocol.ErrorCodesServerNotInitialized), "initialize must come first")
	case s.started && method == protocol.MethodInitialize:
		return jsonrpc2.NewError(jsonrpc2.InvalidRequest, "initialize may be sent only once")
	case request.IsCall() && !known:
		return jsonrpc2.Errorf(jsonrpc2.MethodNotFound, "the server does not answer %s", method)
	}
	return checkParameters(request, needed)
}

// checkParameters finds one that is missing, which the library would fill in with zeros.
func checkParameters(request *jsonrpc2.Request, needed []string) error {
	if len(needed) == 0 {
		return nil
	}
	var given map[string]any
	_ = json.Unmarshal(request.Params(), &given) // what is not an object has none
	for _, name := range needed {
		if members, _ := given[name].(map[string]any); len(members) == 0 {
			return jsonrpc2.Errorf(jsonrpc2.InvalidParams, "%s needs the parameter %s", request.Method(), name)
		}
	}
	return nil
}
