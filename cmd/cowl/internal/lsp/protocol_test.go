package lsp

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/cowl-lang/cowl/lang/diag"
)

const (
	initialize = `{"jsonrpc": "2.0", "id": 0, "method": "initialize", "params": {"capabilities": {}}}`
	shutdown   = `{"jsonrpc": "2.0", "id": 99, "method": "shutdown"}`
	exit       = `{"jsonrpc": "2.0", "method": "exit"}`
)

func framed(bodies ...string) string {
	var input strings.Builder
	for _, body := range bodies {
		fmt.Fprintf(&input, "Content-Length: %d\r\n\r\n%s", len(body), body)
	}
	return input.String()
}

// converse serves some input to its end, and returns each response as "id:code", where a result has the code 0.
func converse(t *testing.T, input string) (responses string, err error) {
	var output strings.Builder
	err = Serve(t.Context(), strings.NewReader(input), &output, fstest.MapFS{})
	var all []string
	for _, frame := range strings.Split(output.String(), "Content-Length: ")[1:] {
		_, body, _ := strings.Cut(frame, "\r\n\r\n")
		var response struct {
			ID    json.RawMessage
			Error struct{ Code int }
		}
		if err := json.Unmarshal([]byte(body), &response); err != nil {
			t.Fatalf("%v in %s", err, body)
		}
		all = append(all, fmt.Sprintf("%s:%d", response.ID, response.Error.Code))
	}
	return strings.Join(all, " "), err
}

func request(method, params string) string {
	return fmt.Sprintf(`{"jsonrpc": "2.0", "id": 1, "method": %q, "params": %s}`, method, params)
}

func TestAFaultyMessageGetsItsCodeAndTheServerGoesOn(t *testing.T) {
	const file = `"textDocument": {"uri": "untitled:a"}`
	for _, c := range []struct{ body, want string }{
		{``, "null:-32700"},
		{`{"jsonrpc": "2.0", "id": 1, "method"`, "null:-32700"},
		{`[{"jsonrpc"`, "null:-32700"},
		{request("shutdown", `{oops}`), "null:-32700"},

		{`7`, "null:-32600"},
		{`null`, "null:-32600"},
		{`{}`, "null:-32600"},
		{`[]`, "null:-32600"},
		{"[" + shutdown + "]", "null:-32600"},
		{`{"jsonrpc": "2.0", "method": 1, "params": "bar"}`, "null:-32600"},
		{`{"jsonrpc": "2.0", "id": 1}`, "1:-32600"},
		{`{"jsonrpc": "1.0", "id": "a", "method": "shutdown"}`, `"a":-32600`},
		{`{"jsonrpc": "2.0", "id": [1], "method": "shutdown"}`, "null:-32600"},
		{`{"jsonrpc": "2.0", "id": null, "method": "shutdown"}`, "null:-32600"},
		{`{"jsonrpc": "2.0", "id": 1, "error": 5}`, "null:-32600"},
		{initialize, "0:-32600"},

		{`{"jsonrpc": "2.0", "id": 1, "method": "nonsense"}`, "1:-32601"},
		{request("textDocument/rename", `5`), "1:-32601"},
		{request("$/nonsense", `{}`), "1:-32601"},
		{request("$/setTrace", `{"value": "off"}`), "1:-32601"},

		{request("textDocument/hover", `null`), "1:-32602"},
		{request("textDocument/hover", `[1]`), "1:-32602"},
		{request("textDocument/hover", `{`+file+`}`), "1:-32602"},
		{request("textDocument/hover", `{`+file+`, "position": {"line": -1, "character": 0}}`), "1:-32602"},
		{request("textDocument/codeLens", `{"textDocument": {"uri": 5}}`), "1:-32602"},

		{`{"jsonrpc": "2.0", "method": "$/nonsense"}`, ""},
		{`{"jsonrpc": "2.0", "method": "$/cancelRequest", "params": {"id": 5}}`, ""},
		{`{"jsonrpc": "2.0", "method": "textDocument/didOpen", "params": 5}`, ""},
		{`{"jsonrpc": "2.0", "id": 5, "result": null}`, ""},
	} {
		got, err := converse(t, framed(initialize, c.body, shutdown, exit))
		if want := strings.Join(strings.Fields("0:0 "+c.want+" 99:0"), " "); got != want || err != nil {
			t.Errorf("%s\n got %s, %v\nwant %s", c.body, got, err, want)
		}
	}
}

func TestTheOrderOfAConversation(t *testing.T) {
	for _, c := range []struct {
		input, want string
		fails       bool
	}{
		{framed(shutdown, request("nonsense", "{}"), initialize), "99:-32002 1:-32002 0:0", false},
		{framed(request("initialize", "5"), initialize), "1:-32602 0:0", false},
		{framed(initialize, shutdown, shutdown, initialize, exit), "0:0 99:0 99:-32600 0:-32600", false},
		{framed(initialize, shutdown, exit) + "no header", "0:0 99:0", false},
		{framed(initialize, exit, shutdown), "0:0", true},
		{framed(exit), "", true},
		{"Content-Length: 50\r\n\r\n{", "", true},
		{"Content-Length: -1\r\n\r\n", "", true},
		{"Content-Le", "", true},
	} {
		for range 20 { // the end of the input must not overtake an exit
			if got, err := converse(t, c.input); got != c.want || (err != nil) != c.fails {
				t.Fatalf("%q\n got %s, %v\nwant %s", c.input, got, err, c.want)
			}
		}
	}
}

func TestAnEditorThatStopsReadingDoesNotHoldTheServer(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	from, out := io.Pipe()
	defer from.Close()
	go func() {
		_, _ = bufio.NewReaderSize(from, 16).ReadByte() // the server is part way through its answer
		cancel()
	}()
	if err := Serve(ctx, strings.NewReader(framed(initialize)), out, fstest.MapFS{}); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestPositionsOnLongLines(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	letters := []string{"a", " ", "é", "e\u0301", "e\ufeff\u0301", "🦊", "\u1100\u1161", "\u2028"}
	var content strings.Builder
	for i := range 2000 {
		content.WriteString(letters[random.IntN(len(letters))])
		if i%700 == 0 {
			content.WriteString("\r\n")
		}
	}
	read := newText(content.String())
	if source, err := diag.Decode("", []byte(content.String())); err != nil || source.Text != read.plain {
		t.Fatalf("the text is not read as a file is (%v)", err)
	}
	for offset := range read.plain {
		if back := read.offset(read.position(offset)); back != offset {
			t.Fatalf("offset %d comes back as %d", offset, back)
		}
	}
}

func BenchmarkManyErrorsOnOneLine(b *testing.B) {
	for _, count := range []int{5_000, 20_000} {
		var line strings.Builder
		for i := range count {
			fmt.Fprintf(&line, "define f%d() = zz%[1]d; ", i)
		}
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			s := &server{library: &library{FS: fstest.MapFS{}}}
			open := []*document{s.newDocument("untitled:a", 1, line.String())}
			for b.Loop() {
				loads := s.loadAll(b.Context(), open)
				s.viewAfter(b.Context(), open[0], loads[open[0]])
				if found := s.diagnose(b.Context(), open, loads); len(found.byFile["untitled:a"]) != count {
					b.Fatalf("got %d diagnostics", len(found.byFile["untitled:a"]))
				}
			}
		})
	}
}
