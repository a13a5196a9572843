package lsp

import (
	"bufio"
	"context"
	"encoding/json"
	"io"
	"net/textproto"
	"strconv"

	"go.lsp.dev/jsonrpc2"
)

// A stream carries messages to and from the editor. It answers a malformed one and reads on, where the library's own
// stream would end the conversation.
type stream struct {
	jsonrpc2.Stream // for writing
	in              *bufio.Reader
}

func newStream(lifetime context.Context, in io.Reader, out io.Writer) stream {
	return stream{jsonrpc2.NewHeaderStream(pipe{in, out, lifetime}), bufio.NewReader(in)}
}

func (s stream) Read(ctx context.Context) (jsonrpc2.Message, int64, error) {
	for {
		body, err := s.readBody()
		if err != nil {
			return nil, 0, err
		}
		message, refusal := decode(body)
		if refusal == nil {
			return message, int64(len(body)), nil
		}
		if _, err := s.Write(ctx, refusal); err != nil {
			return nil, 0, err
		}
	}
}

// readBody returns io.EOF only if the input ends between two messages.
func (s stream) readBody() ([]byte, error) {
	if _, err := s.in.Peek(1); err != nil {
		return nil, err
	}
	header, err := textproto.NewReader(s.in).ReadMIMEHeader()
	if err != nil {
		return nil, jsonrpc2.ErrInvalidHeader
	}
	length, err := strconv.ParseUint(header.Get("Content-Length"), 10, 31)
	if err != nil {
		return nil, jsonrpc2.ErrInvalidHeader
	}
	body, err := io.ReadAll(io.LimitReader(s.in, int64(length)))
	if err == nil && len(body) < int(length) {
		err = io.ErrUnexpectedEOF
	}
	return body, err
}

// decode returns a message, or else the response that refuses it.
func decode(body []byte) (message jsonrpc2.Message, refusal *jsonrpc2.Response) {
	if !json.Valid(body) {
		return nil, jsonrpc2.NewResponse(jsonrpc2.ID{}, nil, jsonrpc2.ErrParse)
	}
	var members map[string]json.RawMessage
	_ = json.Unmarshal(body, &members) // what is not an object has none, and the protocol allows no batches

	message, err := jsonrpc2.DecodeMessage(body)
	// The library takes a request with a null id for a notification, and the editor would wait for ever.
	nullID := members["method"] != nil && string(members["id"]) == "null"
	if err != nil || nullID {
		return nil, jsonrpc2.NewResponse(requestID(members), nil, jsonrpc2.ErrInvalidRequest)
	}
	return message, nil
}

// requestID returns the id to answer a faulty message under, which is null if it has none that can be used.
func requestID(members map[string]json.RawMessage) jsonrpc2.ID {
	if members["result"] != nil || members["error"] != nil {
		return jsonrpc2.ID{} // a response's id is one of ours, and would be taken for one of the editor's
	}
	if number, err := strconv.ParseInt(string(members["id"]), 10, 64); err == nil {
		return jsonrpc2.NewNumberID(number)
	}
	var text *string
	err := json.Unmarshal(members["id"], &text)
	if err == nil && text != nil {
		return jsonrpc2.NewStringID(*text)
	}
	return jsonrpc2.ID{}
}

// A pipe is the server's input and output, which are not its own to close.
type pipe struct {
	io.Reader
	out      io.Writer
	lifetime context.Context
}

func (pipe) Close() error { return nil }

// Write gives up when the server's lifetime ends, so that an editor which has stopped reading cannot keep it running.
func (p pipe) Write(data []byte) (int, error) {
	if err := p.lifetime.Err(); err != nil {
		return 0, err
	}
	written := make(chan error, 1)
	go func() {
		_, err := p.out.Write(data)
		written <- err
	}()
	select {
	case err := <-written:
		return len(data), err
	case <-p.lifetime.Done():
		return 0, p.lifetime.Err()
	}
}
