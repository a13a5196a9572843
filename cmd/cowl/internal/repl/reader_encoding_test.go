package repl

import (
	"bufio"
	"errors"
	"io"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"
)

func TestAScriptIsReadInAnyEncoding(t *testing.T) {
	// In UTF-16, 上 has a newline byte in it.
	for _, want := range [][]string{{"a = 1", "", `"上"`}, {"", "a = 1", "上"}, {"上 = 1", "a"}} {
		for _, saved := range []encoding.Encoding{
			unicode.UTF8,
			unicode.UTF8BOM,
			unicode.UTF16(unicode.LittleEndian, unicode.UseBOM),
			unicode.UTF16(unicode.BigEndian, unicode.UseBOM),
			utf32.UTF32(utf32.LittleEndian, utf32.UseBOM),
			utf32.UTF32(utf32.BigEndian, utf32.UseBOM),
		} {
			script, _ := saved.NewEncoder().String(strings.Join(want, "\r\n") + "\r\n")
			reader := plainReader{source: bufio.NewReader(strings.NewReader(script))}
			var got []string
			var next arrival
			for next.err == nil {
				next = reader.read()
				got = append(got, next.lines...)
			}
			if !errors.Is(next.err, io.EOF) || !slices.Equal(got, want) {
				t.Errorf("%v: got %q and %v, want %q", saved, got, next.err, want)
			}
		}
	}
}

func TestAPipedLineDoesNotWaitForTheNext(t *testing.T) {
	for line, want := range map[string]string{"1\n": "1", "\n": "", "\ufeffé\r\n": "é", "\"caf\xe9\"\n": `"café"`} {
		reader := plainReader{source: bufio.NewReader(strings.NewReader(line + "more\n"))}
		if next := reader.read(); next.err != nil || !slices.Equal(next.lines, []string{want}) {
			t.Errorf("%q gives %q and %v, want only %q", line, next.lines, next.err, want)
		}
	}
}
