package diag_test

import (
	"testing"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"

	"github.com/cowl-lang/cowl/lang/diag"
)

func TestEncodeLikeKeepsTheEncoding(t *testing.T) {
	for _, saved := range []encoding.Encoding{
		unicode.UTF8,
		unicode.UTF8BOM,
		unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM),
		unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM),
		unicode.UTF16(unicode.LittleEndian, unicode.UseBOM),
		unicode.UTF16(unicode.BigEndian, unicode.UseBOM),
		utf32.UTF32(utf32.LittleEndian, utf32.UseBOM),
		utf32.UTF32(utf32.BigEndian, utf32.UseBOM),
		charmap.Windows1252,
	} {
		file, _ := saved.NewEncoder().String("a=“CAFÉ”\r\nb=2\r\n")
		want, _ := saved.NewEncoder().String("a = “CAFÉ”\r\nb = 2\r\n")
		if got, ok := diag.EncodeLike([]byte(file), "a = “CAFÉ”\nb = 2\n"); !ok || string(got) != want {
			t.Errorf("%v: got %q, want %q", saved, got, want)
		}
	}
}

func TestEncodeLikeRefusesToLoseLetters(t *testing.T) {
	for file, text := range map[string]string{
		"é é \xe9":               "é é é", // two encodings
		"caf\xe9":                "龍",
		"\xff\xfea\x00\x00\xd8":  "a", // half of a surrogate pair
		"\xff\xfea\x00b":         "a",
		"\xe9\xe9\xe9 \xc3 \xa9": "ééé Ã©", // the last two bytes would be read back as é
	} {
		if got, ok := diag.EncodeLike([]byte(file), text); ok {
			t.Errorf("%q, like %q, became %q", text, file, got)
		}
	}
}

func TestEncodingWarningFindsTheLine(t *testing.T) {
	for data, want := range map[string]int{
		"é\nb": 0, "\xff\xfe\xe9\x00": 0, "\xe9": 1, "é\r\nb\r\n\xe9\n\xe9": 3, "a\rb\r\xe9": 3,
	} {
		source, err := diag.Decode("a.cowl", []byte(data))
		if err != nil {
			t.Fatal(err)
		}
		got := 0
		if warning := source.EncodingWarning(); warning != nil {
			got = warning.Pos.Line()
		}
		if got != want {
			t.Errorf("%q is warned of at line %d, want %d", data, got, want)
		}
	}
}
