package command

import (
	"strings"
	"testing"
	"unicode/utf16"
)

func TestTidiedKeepsTheEncoding(t *testing.T) {
	wide := func(text string) string {
		var bytes []byte
		for _, unit := range utf16.Encode([]rune(text)) {
			bytes = append(bytes, byte(unit), byte(unit>>8))
		}
		return string(bytes)
	}
	for name, c := range map[string]struct{ file, want string }{
		"Windows":            {"\ufeffa=\"é\"\r\nb=2", "\ufeffa = \"é\"\r\nb = 2\r\n"},
		"old Mac":            {"a=1\rb=2\r", "a = 1\rb = 2\r"},
		"code page":          {"a=\x93caf\xe9\x94\n", "a = \x93caf\xe9\x94\n"},
		"UTF-16":             {wide("\ufeffa=\"🦊\"\r\n"), wide("\ufeffa = \"🦊\"\r\n")},
		"UTF-16 unmarked":    {wide("a=1\n"), wide("a = 1\n")},
		"mixed, and is tidy": {"a = \"é é \xe9\"\r\nb = 2\n", "a = \"é é \xe9\"\r\nb = 2\n"},
	} {
		if got, err := tidied(name, []byte(c.file)); err != nil || string(got) != c.want {
			t.Errorf("%s: got %q, %v; want %q", name, got, err, c.want)
		}
	}
	if _, err := tidied("mixed", []byte("a=\"é é \xe9\"\n")); err == nil || !strings.Contains(err.Error(), "mixes encodings") {
		t.Errorf("got %v, want a refusal", err)
	}
}
