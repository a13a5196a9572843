package diag

import (
	"bytes"
	"strings"
)

// sampleBytes is how much of a file is looked at to tell what it is.
const sampleBytes = 4096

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

// isBinary reports whether text has a zero or many control characters.
// A few of those are better reported at their places, by whatever reads the text.
func isBinary(text string) bool {
	sample := text[:min(len(text), sampleBytes)]
	controls := 0
	for i := range len(sample) {
		if b := sample[i]; b < ' ' && (b < '\t' || b > '\r') {
			controls++
		}
	}
	return controls > 2+len(sample)/20 || strings.IndexByte(text, 0) >= 0
}
