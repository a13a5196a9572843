package diag

import (
	"bytes"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"
)

// This file is the one place that chooses an encoding, and it holds only what Decode promises. No library call does
// that: unicode.BOMOverride takes UTF-32 for UTF-16, and knows neither UTF-16 without a mark nor stray bytes in UTF-8.

// A charset is an encoding that Decode reads. Each passes a byte-order mark through as an ordinary character.
type charset struct {
	name      string
	unitBytes int
	mark      string
	encoding  encoding.Encoding
}

var (
	plainUTF8   = &charset{"UTF-8", 1, "", unicode.UTF8}
	windows1252 = &charset{"Windows-1252", 1, "", charmap.Windows1252}
	utf16LE     = &charset{"UTF-16", 2, "\xff\xfe", unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)}
	utf16BE     = &charset{"UTF-16", 2, "\xfe\xff", unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)}
	utf32LE     = &charset{"UTF-32", 4, "\xff\xfe\x00\x00", utf32.UTF32(utf32.LittleEndian, utf32.IgnoreBOM)}
	utf32BE     = &charset{"UTF-32", 4, "\x00\x00\xfe\xff", utf32.UTF32(utf32.BigEndian, utf32.IgnoreBOM)}
)

func charsetOf(data []byte) *charset {
	for _, marked := range []*charset{utf32LE, utf32BE, utf16LE, utf16BE} { // UTF-32's mark starts with UTF-16's
		if bytes.HasPrefix(data, []byte(marked.mark)) {
			return marked
		}
	}
	if wide := unmarkedUTF16(data); wide != nil {
		return wide
	}
	if utf8.Valid(data) {
		return plainUTF8
	}
	return windows1252
}

// decode fails if data stops in the middle of a character.
func (c *charset) decode(data []byte) (text string, ok bool) {
	switch c {
	case plainUTF8:
		return string(data), true
	case windows1252:
		return decodeMixed(data), true
	}
	decoded, err := c.encoding.NewDecoder().Bytes(data)
	return string(decoded), err == nil && len(data)%c.unitBytes == 0
}

// unmarkedUTF16 knows UTF-16 by the zero byte on one side of each ASCII character. It returns nil for anything else.
func unmarkedUTF16(data []byte) *charset {
	sample := data[:min(len(data), sampleBytes)]
	if bytes.IndexByte(sample, 0) < 0 {
		return nil
	}
	var zeros [2]int // at even and at odd offsets
	for i, b := range sample {
		if b == 0 {
			zeros[i%2]++
		}
	}
	most, least := max(zeros[0], zeros[1]), min(zeros[0], zeros[1])
	switch {
	case most < 2 || most*10 < len(sample) || least*4 > most:
		return nil
	case most == zeros[0]:
		return utf16BE
	}
	return utf16LE
}

// decodeMixed reads Windows-1252, and keeps whatever UTF-8 is mixed with it.
func decodeMixed(data []byte) string {
	isUTF8 := bytes.HasPrefix(data, []byte(byteOrderMark)) || mostlyUTF8(data)
	var text strings.Builder
	text.Grow(len(data))
	for len(data) > 0 {
		r, size := utf8.DecodeRune(data)
		if size == 1 || !isUTF8 && !isCommon(r) {
			r, size = charmap.Windows1252.DecodeByte(data[0]), 1
		}
		text.WriteRune(r)
		data = data[size:]
	}
	return text.String()
}

// mostlyUTF8 reports whether data has more UTF-8 sequences than stray bytes.
func mostlyUTF8(data []byte) bool {
	sequences, strays := 0, 0
	for len(data) > 0 {
		r, size := utf8.DecodeRune(data)
		if size > 1 {
			sequences++
		} else if r == utf8.RuneError {
			strays++
		}
		data = data[size:]
	}
	return sequences > strays
}

// isCommon reports whether r is a Latin letter, an accent, a mark or an emoji. In a Windows-1252 file, the UTF-8
// of any other character is more likely an accident: the two bytes of É” spell ɔ.
func isCommon(r rune) bool {
	return r <= 0x17f || 0x300 <= r && r <= 0x30f || 0x2000 <= r && r <= 0x27bf || 0x1f000 <= r && r <= 0x1faff
}

// validPrefix returns the offset of the first byte that is not UTF-8, or the length of data.
func validPrefix(data []byte) int {
	offset := 0
	for offset < len(data) {
		r, size := utf8.DecodeRune(data[offset:])
		if r == utf8.RuneError && size == 1 {
			break
		}
		offset += size
	}
	return offset
}
