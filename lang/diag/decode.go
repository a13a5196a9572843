package diag

import (
	"bytes"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"
	"golang.org/x/text/unicode/norm"
)

const (
	byteOrderMark = "\ufeff"
	sampleBytes   = 4096 // how much of a file is looked at to tell what it is
	saveAsText    = "open it in the program that made it, and save a copy as plain text (UTF-8), or as CSV if it is a table"
)

// Decode returns a file as a Source, however an editor or a spreadsheet saved it.
//
// It reads UTF-8, UTF-16, UTF-32 with a byte-order mark, and Windows-1252, also as stray bytes in UTF-8.
// Every kind of line ending becomes "\n", and accents are composed (NFC). Quotes, dashes and spaces stay as they are.
// A file that is not text is an error with the code [File].
func Decode(name string, data []byte) (*Source, error) {
	if format := documentFormat(data); format != "" {
		return nil, New(Pos{}, File, "%s is %s, not plain text", name, format).WithFix(saveAsText)
	}
	if wide, width := wideEncoding(data); wide != nil {
		decoded, err := wide.NewDecoder().Bytes(data)
		if err != nil || len(data)%width != 0 {
			return nil, New(Pos{}, File, "%s starts as UTF-%d text, but is cut short or damaged", name, width*8).WithFix(saveAsText)
		}
		data = decoded
	}
	data = trimEndMark(data)
	if isBinary(data) {
		return nil, New(Pos{}, File, "%s holds binary data, not plain text", name).
			WithFix("check that it is the right file; if so, %s", saveAsText)
	}
	return &Source{Name: name, Text: norm.NFC.String(plainLines(mendUTF8(data)))}, nil
}

// documentFormat names the kind of document that data is, or returns "".
func documentFormat(data []byte) string {
	starts := func(magic string) bool { return bytes.HasPrefix(data, []byte(magic)) }
	switch {
	case starts(`{\rtf`):
		return "a Rich Text (RTF) document"
	case starts("%PDF-"):
		return "a PDF document"
	case starts("\xd0\xcf\x11\xe0"):
		return "an older Word or Excel file (doc or xls)"
	case !starts("PK\x03\x04") && !starts("PK\x05\x06"):
		return ""
	case bytes.Contains(data, []byte("word/document")):
		return "a Word document (docx)"
	case bytes.Contains(data, []byte("xl/workbook")):
		return "an Excel workbook (xlsx)"
	case bytes.Contains(data, []byte("vnd.oasis.opendocument")):
		return "an OpenDocument file (odt or ods)"
	}
	return "a zip archive"
}

// wideEncoding returns the UTF-16 or UTF-32 that data is in, and the bytes in one unit of it, or else nil.
func wideEncoding(data []byte) (encoding.Encoding, int) {
	starts := func(mark string) bool { return bytes.HasPrefix(data, []byte(mark)) }
	switch {
	case starts("\xff\xfe\x00\x00"), starts("\x00\x00\xfe\xff"):
		return utf32.UTF32(utf32.LittleEndian, utf32.ExpectBOM), 4
	case starts("\xff\xfe"), starts("\xfe\xff"):
		return unicode.UTF16(unicode.LittleEndian, unicode.ExpectBOM), 2
	}
	// Without a mark, UTF-16 shows in the zero byte on one side of each ASCII character.
	sample := data[:min(len(data), sampleBytes)]
	var zeros [2]int
	for i, b := range sample {
		if b == 0 {
			zeros[i%2]++
		}
	}
	most, least := max(zeros[0], zeros[1]), min(zeros[0], zeros[1])
	switch {
	case most < 2 || most*10 < len(sample) || least*4 > most:
		return nil, 0
	case most == zeros[0]:
		return unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM), 2
	}
	return unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM), 2
}

// trimEndMark drops the Ctrl-Z with which DOS tools end a file.
func trimEndMark(data []byte) []byte {
	if body := bytes.TrimRight(data, "\r\n"); bytes.HasSuffix(body, []byte{0x1a}) {
		return bytes.TrimRight(body, "\x1a")
	}
	return data
}

func isBinary(data []byte) bool {
	sample := data[:min(len(data), sampleBytes)]
	controls := 0
	for _, b := range sample {
		if b < '\t' || '\r' < b && b < ' ' {
			controls++
		}
	}
	// A stray control character is better reported at its place, by whatever reads the text.
	return controls > 2+len(sample)/20 || bytes.IndexByte(data, 0) >= 0
}

// mendUTF8 reads as Windows-1252 whatever is not UTF-8.
func mendUTF8(data []byte) string {
	if utf8.Valid(data) {
		return string(data)
	}
	trusted := bytes.HasPrefix(data, []byte(byteOrderMark)) || mostlyUTF8(data)
	var text strings.Builder
	text.Grow(len(data))
	for len(data) > 0 {
		r, size := utf8.DecodeRune(data)
		if size == 1 || !trusted && !isEveryday(r) {
			r, size = charmap.Windows1252.DecodeByte(data[0]), 1
		}
		text.WriteRune(r)
		data = data[size:]
	}
	return text.String()
}

func mostlyUTF8(data []byte) bool {
	lead := 0
	for len(data) > 0 {
		r, size := utf8.DecodeRune(data)
		if size > 1 {
			lead++
		} else if r == utf8.RuneError {
			lead--
		}
		data = data[size:]
	}
	return lead > 0
}

// isEveryday tells UTF-8 pasted into a Windows-1252 file (accents, punctuation, symbols, emoji)
// from bytes that are valid UTF-8 by accident, as those of É” are.
func isEveryday(r rune) bool {
	return r <= 0x17f || 0x300 <= r && r <= 0x30f || 0x2000 <= r && r <= 0x27bf || 0x1f000 <= r && r <= 0x1faff
}

// plainLines ends every line with "\n", and drops byte-order marks, which joined files have in the middle too.
func plainLines(text string) string {
	text = strings.ReplaceAll(text, byteOrderMark, "")
	for _, ending := range []string{"\r\r\n", "\r\n", "\r", "\v", "\f", "\u0085", "\u2028", "\u2029"} {
		text = strings.ReplaceAll(text, ending, "\n")
	}
	return text
}
