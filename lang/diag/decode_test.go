package diag_test

import (
	"bytes"
	"strings"
	"testing"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"

	"github.com/cowl-lang/cowl/lang/diag"
)

func wantDecoded(t *testing.T, data, want string) {
	t.Helper()
	source, err := diag.Decode("a.cowl", []byte(data))
	if err != nil {
		t.Fatalf("%q: %v", data, err)
	}
	if source.Text != want || source.Name != "a.cowl" {
		t.Errorf("%q became %q in %s, want %q", data, source.Text, source.Name, want)
	}
}

func TestDecodeEncodings(t *testing.T) {
	const text = "setting año = “3–5\u00a0€”\n"
	for name, saved := range map[string]encoding.Encoding{
		"UTF-8":          unicode.UTF8,
		"UTF-8 BOM":      unicode.UTF8BOM,
		"UTF-16 LE":      unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM),
		"UTF-16 BE":      unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM),
		"UTF-16 LE, BOM": unicode.UTF16(unicode.LittleEndian, unicode.UseBOM),
		"UTF-16 BE, BOM": unicode.UTF16(unicode.BigEndian, unicode.UseBOM),
		"UTF-32 LE, BOM": utf32.UTF32(utf32.LittleEndian, utf32.UseBOM),
		"UTF-32 BE, BOM": utf32.UTF32(utf32.BigEndian, utf32.UseBOM),
		"Windows-1252":   charmap.Windows1252,
	} {
		t.Run(name, func(t *testing.T) {
			data, err := saved.NewEncoder().String(strings.ReplaceAll(text, "\n", "\r\n\x1a"))
			if err != nil {
				t.Fatal(err)
			}
			wantDecoded(t, data, text)
		})
	}
}

func TestDecodeCleansText(t *testing.T) {
	for data, want := range map[string]string{
		"":                             "",
		"a\r\nb\rc\r\r\nd\r\re":        "a\nb\nc\nd\n\ne",
		"a\u2028b\u2029c\u0085d":       "a\nb\nc\nd",
		"a\n\x1a\r\n":                  "a\n",
		"\ufeffa\n\ufeffb":             "a\nb",
		"Cafe\u0301":                   "Café",
		"Señor 龍 Caf\xe9":              "Señor 龍 Café",
		"Café \x93d\xe9j\xe0\x94":      "Café “déjà”",
		"\x93CAF\xc9\x94 wait\x85":     "“CAFÉ” wait…",
		"\xab\xa0\xe9t\xe9\xa0\xbb":    "«\u00a0été\u00a0»",
		"\ufeff龍 \x93\xe9\x94 \ufffd.": "龍 “é” \ufffd.",
	} {
		wantDecoded(t, data, want)
	}
}

func TestDecodeRefusesWhatIsNotText(t *testing.T) {
	for data, cause := range map[string]string{
		"PK\x03\x04 word/document.xml":        "Word",
		"PK\x03\x04 xl/workbook.xml":          "Excel",
		"PK\x03\x04 rules.cowl":               "zip",
		"\xd0\xcf\x11\xe0\xa1\xb1":            "xls",
		`{\rtf1\ansi setting x = 1}`:          "RTF",
		"%PDF-1.7":                            "PDF",
		"\x89PNG\r\n\x1a\n\x00\x00\x00\rIHDR": "binary",
		"\x01\x02\x03\x04\x05\x06":            "binary",
		"setting x = 1\x00":                   "binary",
		"\xff\xfea\x00b":                      "cut short",
	} {
		_, err := diag.Decode("a.cowl", []byte(data))
		if err == nil {
			t.Errorf("%q was read as text", data)
			continue
		}
		d := diag.All(err)[0]
		if d.Code != diag.File || !strings.Contains(d.Message, cause) || !strings.Contains(d.Message, "a.cowl") || d.Fix == "" {
			t.Errorf("%q: got %v, want a file error that says %q and has a fix", data, d, cause)
		}
	}
}

func BenchmarkDecodeASCII(b *testing.B) {
	data := bytes.Repeat([]byte("setting abc = 1\n"), 1<<20)
	b.SetBytes(int64(len(data)))
	for b.Loop() {
		if _, err := diag.Decode("a.cowl", data); err != nil {
			b.Fatal(err)
		}
	}
}
