package command

import (
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"

	"github.com/cowl-lang/cowl/lang/diag"
)

// encodings are those that diag.Decode reads. Each takes a byte-order mark for an ordinary character.
var encodings = []encoding.Encoding{
	unicode.UTF8,
	unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM),
	unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM),
	utf32.UTF32(utf32.LittleEndian, utf32.IgnoreBOM),
	utf32.UTF32(utf32.BigEndian, utf32.IgnoreBOM),
	charmap.Windows1252,
}

// encodeLike returns text with the encoding, byte-order mark and line endings of a file that was read as old.
// Writing UTF-8 instead would make a wrong guess at an old code page permanent.
func encodeLike(file []byte, old, text string) (encoded []byte, ok bool) {
	for _, candidate := range encodings {
		written, err := candidate.NewDecoder().String(string(file))
		if err != nil || strings.ContainsRune(written, 0) || !readsAs([]byte(written), old) {
			continue
		}
		if again, err := candidate.NewEncoder().String(written); err != nil || again != string(file) {
			continue
		}
		styled := strings.ReplaceAll(text, "\n", lineEnding(written))
		if strings.HasPrefix(written, "\ufeff") {
			styled = "\ufeff" + styled
		}
		encoded, err = candidate.NewEncoder().Bytes([]byte(styled))
		return encoded, err == nil && readsAs(encoded, text)
	}
	return nil, false
}

func readsAs(file []byte, text string) bool {
	source, err := diag.Decode("", file)
	return err == nil && source.Text == text
}

// lineEnding returns the one that most of text's lines have.
func lineEnding(text string) string {
	feeds := strings.Count(text, "\n")
	switch {
	case 2*strings.Count(text, "\r\n") > feeds:
		return "\r\n"
	case feeds == 0 && strings.Contains(text, "\r"):
		return "\r"
	}
	return "\n"
}
