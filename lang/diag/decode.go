package diag

import (
	"bytes"
	"strings"

	"golang.org/x/text/unicode/norm"
)

const (
	byteOrderMark = "\ufeff"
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
	saved := charsetOf(data)
	text, ok := saved.decode(data)
	if !ok {
		return nil, New(Pos{}, File, "%s starts as %s text, but is cut short or damaged", name, saved.name).
			WithFix(saveAsText)
	}
	text = trimEndMark(text)
	if isBinary(text) {
		return nil, New(Pos{}, File, "%s holds binary data, not plain text", name).
			WithFix("check that it is the right file; if so, %s", saveAsText)
	}
	source := &Source{Name: name, Text: norm.NFC.String(plainLines(text))}
	if saved == windows1252 {
		before := plainLines(string(data[:validPrefix(data)]))
		source.guessedLine = 1 + strings.Count(before, "\n")
	}
	return source, nil
}

// EncodingWarning points at the first line that [Decode] read as Windows-1252. It is nil if there was none.
func (s *Source) EncodingWarning() *Diagnostic {
	if s.guessedLine == 0 {
		return nil
	}
	warning := New(s.AtLine(s.guessedLine), Suspect,
		"this file is not UTF-8, so it was read as Windows-1252, and some letters may be wrong")
	warning.Warning = true
	return warning.WithFix(`save it with the encoding UTF-8; a spreadsheet calls that "CSV UTF-8"`)
}

// EncodeLike returns text with the encoding, byte-order mark and line endings of a file that [Decode] can read.
// It fails if that could change a letter: the file mixes encodings, or its encoding cannot hold text.
func EncodeLike(file []byte, text string) (encoded []byte, ok bool) {
	saved := charsetOf(file)
	old, ok := saved.decode(file)
	if !ok {
		return nil, false
	}
	encoder := saved.encoding.NewEncoder()
	if again, err := encoder.Bytes([]byte(old)); err != nil || !bytes.Equal(again, file) {
		return nil, false
	}
	styled := strings.ReplaceAll(text, "\n", lineEnding(old))
	if strings.HasPrefix(old, byteOrderMark) {
		styled = byteOrderMark + styled
	}
	encoded, err := encoder.Bytes([]byte(styled))
	if err != nil {
		return nil, false
	}
	if source, err := Decode("", encoded); err != nil || source.Text != text {
		return nil, false
	}
	return encoded, true
}

// trimEndMark drops the Ctrl-Z with which DOS tools end a file.
func trimEndMark(text string) string {
	if body := strings.TrimRight(text, "\r\n"); strings.HasSuffix(body, "\x1a") {
		return strings.TrimRight(body, "\x1a")
	}
	return text
}

// plainLines ends every line with "\n", and drops byte-order marks, which joined files have in the middle too.
func plainLines(text string) string {
	text = strings.ReplaceAll(text, byteOrderMark, "")
	for _, ending := range []string{"\r\r\n", "\r\n", "\r", "\v", "\f", "\u0085", "\u2028", "\u2029"} {
		text = strings.ReplaceAll(text, ending, "\n")
	}
	return text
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
