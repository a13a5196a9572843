package value

import (
	"strings"
	"unicode"
	"unicode/utf8"
	"unique"

	"golang.org/x/text/unicode/norm"
)

// Fold returns a name without case, spaces or punctuation, so that loose spellings of it compare equal.
func Fold(name string) string {
	if isFolded(name) {
		return name
	}
	var buffer [64]byte
	if folded, isASCII := foldASCII(buffer[:0], name); isASCII {
		return string(folded)
	}
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r) {
			return unicode.ToLower(unicode.ToUpper(r))
		}
		if r == '×' {
			return 'x'
		}
		return -1
	}, norm.NFKC.String(name)) // which also undoes a PDF's ligatures
}

// isFolded reports whether name is only lower-case ASCII letters, as most names are.
func isFolded(name string) bool {
	for i := range len(name) {
		if name[i] < 'a' || name[i] > 'z' {
			return false
		}
	}
	return true
}

func foldASCII(folded []byte, name string) (_ []byte, isASCII bool) {
	for _, c := range []byte(name) {
		switch {
		case c >= utf8.RuneSelf:
			return nil, false
		case 'a' <= c|0x20 && c|0x20 <= 'z' || '0' <= c && c <= '9':
			folded = append(folded, c|0x20)
		}
	}
	return folded, true
}

// A Field is a name prepared so that finding it in a Shape compares no text.
type Field struct{ exact, folded unique.Handle[string] }

// FieldOf prepares a name.
func FieldOf(name string) Field { return Field{unique.Make(name), unique.Make(Fold(name))} }

// String returns the name.
func (f Field) String() string { return f.exact.Value() }

// A Shape is the field names that a family of records shares.
type Shape []Field

// ShapeOf returns the shape with these names.
func ShapeOf(names ...string) *Shape {
	shape := make(Shape, len(names))
	for i, name := range names {
		shape[i] = FieldOf(name)
	}
	return &shape
}

// Index returns the place of a field, or -1. Exact spelling wins; otherwise one inexact match will do.
func (s Shape) Index(field Field) int {
	found := -1
	matches := 0
	for i, f := range s {
		if f.exact == field.exact {
			return i
		}
		if f.folded == field.folded {
			found = i
			matches++
		}
	}
	if matches > 1 {
		return -1
	}
	return found
}

// Names returns the field names in order.
func (s Shape) Names() []string {
	names := make([]string, len(s))
	for i, f := range s {
		names[i] = f.String()
	}
	return names
}

// Record returns a record with one value for each field of shape. The caller must not change values afterwards.
func Record(shape *Shape, values []Value) Value { return container(KindRecord, values, shape) }

// AsRecord returns a record's shape and values, which the caller must not change.
func (v Value) AsRecord() (shape *Shape, values []Value, ok bool) {
	if v.Kind() != KindRecord {
		return nil, nil, false
	}
	shape, ok = v.box.ref.(*Shape)
	return shape, v.box.items, ok
}

// Field returns the named field of a record.
func (v Value) Field(name string) (field Value, ok bool) {
	if shape, values, isRecord := v.AsRecord(); isRecord {
		if i := shape.Index(FieldOf(name)); i >= 0 {
			return values[i], true
		}
	}
	return Value{}, false
}
