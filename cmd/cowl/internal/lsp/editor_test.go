package lsp

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"net/textproto"
	"net/url"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"testing"
	"testing/fstest"
	"time"
	"unicode/utf16"
)

type object = map[string]any

type position struct{ Line, Character int }

type span struct{ Start, End position }

type diagnostic struct {
	Range         span
	Severity      int
	Code, Message string
}

type message struct {
	ID     int
	Method string
	Result json.RawMessage
	Error  *struct{ Code int }
	Params struct {
		URI         string
		Version     int
		Diagnostics []diagnostic
	}
}

// An editor talks to a server over the system's pipes, with none of the server's own protocol code.
type editor struct {
	*testing.T
	folder    string
	to        *os.File
	from      *bufio.Reader
	served    chan error
	count     int // of requests and edits
	published map[string]message
}

// connect starts a server, and makes a folder of files for it.
func connect(t *testing.T, files map[string]string) *editor {
	home := t.TempDir()
	for _, name := range []string{"XDG_CACHE_HOME", "HOME", "LocalAppData"} {
		t.Setenv(name, home)
	}
	// The folder is deep, so that the server's search upwards stays among the test's own files.
	e := &editor{T: t, folder: filepath.Join(t.TempDir(), "a", "b", "c", "règles 1"), served: make(chan error, 1), published: map[string]message{}}
	e.must(os.MkdirAll(e.folder, 0o750))
	for name, text := range files {
		e.must(os.MkdirAll(filepath.Dir(filepath.Join(e.folder, name)), 0o750))
		e.must(os.WriteFile(filepath.Join(e.folder, name), []byte(text), 0o600))
	}
	in, to, err := os.Pipe()
	e.must(err)
	from, out, err := os.Pipe()
	e.must(err)
	_ = from.SetReadDeadline(time.Now().Add(time.Minute)) // where pipes have no deadlines, the test's own timeout serves
	e.to, e.from = to, bufio.NewReader(from)
	library := fstest.MapFS{"duel/rules.cowl": {Data: []byte(duel)}}
	var serving sync.WaitGroup
	serving.Go(func() { e.served <- Serve(t.Context(), in, out, library) })
	t.Cleanup(func() {
		serving.Wait() // the test's context has been canceled, and its folders are about to be removed
		for _, end := range []*os.File{to, from, in, out} {
			_ = end.Close()
		}
	})
	return e
}

func start(t *testing.T, files map[string]string) *editor {
	e := connect(t, files)
	e.ask("initialize", object{"capabilities": object{}}, new(any))
	e.send(object{"method": "initialized", "params": object{}})
	return e
}

func (e *editor) must(err error) {
	e.Helper()
	if err != nil {
		e.Fatal(err)
	}
}

func (e *editor) uri(name string) string {
	if strings.Contains(name, ":") {
		return name
	}
	return (&url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(filepath.Join(e.folder, name)), "/")}).String()
}

func (e *editor) send(body object) {
	body["jsonrpc"] = "2.0"
	data, err := json.Marshal(body)
	e.must(err)
	_, err = fmt.Fprintf(e.to, "Content-Length: %d\r\n\r\n%s", len(data), data)
	e.must(err)
}

func (e *editor) receive() (m message) {
	header, err := textproto.NewReader(e.from).ReadMIMEHeader()
	e.must(err)
	size, err := strconv.Atoi(header.Get("Content-Length"))
	e.must(err)
	e.must(json.NewDecoder(io.LimitReader(e.from, int64(size))).Decode(&m))
	if m.Method == "textDocument/publishDiagnostics" {
		e.published[m.Params.URI] = m
	}
	return m
}

func (e *editor) call(method string, params any) message {
	e.count++
	e.send(object{"id": e.count, "method": method, "params": params})
	for {
		if m := e.receive(); m.ID == e.count && m.Method == "" {
			return m
		}
	}
}

func (e *editor) ask(method string, params, result any) {
	e.Helper()
	answer := e.call(method, params)
	if answer.Error != nil {
		e.Fatalf("%s: error %d", method, answer.Error.Code)
	}
	e.must(json.Unmarshal(answer.Result, result))
}

// write opens or changes a document, and returns the parameters of a question about the place marked ‸.
func (e *editor) write(name, text string) object {
	before, after, _ := strings.Cut(text, "‸")
	e.count++
	id := object{"uri": e.uri(name), "version": e.count}
	if e.published[e.uri(name)].Params.Version > 0 {
		e.send(object{"method": "textDocument/didChange", "params": object{"textDocument": id, "contentChanges": []object{{"text": before + after}}}})
	} else {
		id["text"], id["languageId"] = before+after, "cowl"
		e.send(object{"method": "textDocument/didOpen", "params": object{"textDocument": id}})
	}
	lines := strings.Split(before, "\n")
	at := object{"line": len(lines) - 1, "character": len(utf16.Encode([]rune(lines[len(lines)-1])))}
	return object{"textDocument": object{"uri": e.uri(name)}, "position": at}
}

// check writes a document, and returns the diagnostics of just that version.
func (e *editor) check(name, text string) string {
	e.write(name, text)
	for e.published[e.uri(name)].Params.Version != e.count {
		e.receive()
	}
	return e.diagnostics(name)
}

// await reads on until a file's diagnostics are as wanted. If they never are, the pipe's deadline fails the test.
func (e *editor) await(name, want string) {
	for e.diagnostics(name) != want {
		e.receive()
	}
}

func (e *editor) diagnostics(name string) string {
	var lines []string
	for _, d := range e.published[e.uri(name)].Params.Diagnostics {
		severity := map[int]string{1: "error", 2: "warning"}[d.Severity]
		lines = append(lines, fmt.Sprintf("%d:%d-%d %s %s", d.Range.Start.Line, d.Range.Start.Character, d.Range.End.Character, severity, d.Code))
	}
	return strings.Join(lines, "; ")
}

func (e *editor) equal(got, want any) {
	e.Helper()
	if fmt.Sprint(got) != fmt.Sprint(want) {
		e.Errorf("got %v, want %v", got, want)
	}
}
