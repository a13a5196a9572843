package value

import (
	"bytes"
	"encoding/json"
	"math/big"
	"strconv"
	"strings"
)

// String returns v for a person: a text is bare, and a thing is its name.
func (v Value) String() string {
	if v.IsNone() {
		return v.Quoted()
	}
	return v.Filled()
}

// Filled returns v as it is filled into a text, where none counts as empty.
func (v Value) Filled() string {
	if s, ok := v.AsText(); ok {
		return s
	}
	return v.Quoted()
}

var escapes = strings.NewReplacer(`\`, `\\`, `"`, `\"`, `{`, `\{`, "\n", `\n`)

// Quoted is like String, but puts a text in quotes.
func (v Value) Quoted() string {
	switch v.Kind() {
	case KindNone:
		return "none"
	case KindBool:
		return strconv.FormatBool(v.n != 0)
	case KindNumber:
		if n, ok := v.AsInt(); ok {
			return strconv.FormatInt(n, 10)
		}
		r, _ := v.AsRat()
		return r.RatString()
	case KindText:
		s, _ := v.AsText()
		return `"` + escapes.Replace(s) + `"`
	case KindThing:
		thing, _ := As[Thing](v)
		return thing.Name()
	}
	shape, _, isRecord := v.AsRecord()
	parts := make([]string, len(v.box.items))
	for i, item := range v.box.items {
		parts[i] = item.Quoted()
		if isRecord {
			parts[i] = (*shape)[i].String() + " = " + parts[i]
		}
	}
	if isRecord {
		return "{" + strings.Join(parts, ", ") + "}"
	}
	return "[" + strings.Join(parts, ", ") + "]"
}

// Describe returns v for a message, shortened and with its sort: `the text "Ann"`, `Ann, a unit`.
func (v Value) Describe() string {
	const longest = 60
	shown := v.Quoted()
	if runes := []rune(shown); len(runes) > longest {
		shown = string(runes[:longest]) + "…"
	}
	switch v.Kind() {
	case KindNumber:
		return "the number " + shown
	case KindText:
		return "the text " + shown
	case KindList:
		return "the list " + shown
	case KindRecord:
		return "the record " + shown
	case KindThing:
		thing, _ := As[Thing](v)
		return shown + ", " + thing.Sort()
	}
	return shown
}

// MarshalJSON writes a fraction as text ("7/2"), a record as an object, a thing as its name, and none as null.
func (v Value) MarshalJSON() ([]byte, error) {
	kind := v.Kind()
	switch {
	case kind == KindNone:
		return []byte("null"), nil
	case kind == KindBool || v.IsWhole():
		return []byte(v.String()), nil
	case kind == KindList:
		return json.Marshal(append([]Value{}, v.box.items...))
	case kind == KindRecord:
		return v.marshalRecord()
	}
	if own, ok := v.box.ref.(json.Marshaler); ok {
		return own.MarshalJSON()
	}
	return json.Marshal(v.String())
}

// marshalRecord keeps the fields in their order, which a map would lose.
func (v Value) marshalRecord() ([]byte, error) {
	shape, values, _ := v.AsRecord()
	pairs := make([][]byte, len(values))
	for i, field := range *shape {
		name, err := json.Marshal(field.String())
		if err != nil {
			return nil, err
		}
		item, err := values[i].MarshalJSON()
		if err != nil {
			return nil, err
		}
		pairs[i] = append(append(name, ':'), item...)
	}
	return append(append([]byte{'{'}, bytes.Join(pairs, []byte{','})...), '}'), nil
}

// Go returns v as plain Go: nil, bool, int64, *big.Rat (for any other number), string (a thing's name too),
// []any or map[string]any.
func (v Value) Go() any {
	switch v.Kind() {
	case KindNone:
		return nil
	case KindBool:
		return v.n != 0
	case KindNumber:
		if n, ok := v.AsInt(); ok {
			return n
		}
		r, _ := v.AsRat()
		return new(big.Rat).Set(r)
	case KindList:
		items := make([]any, len(v.box.items))
		for i, item := range v.box.items {
			items[i] = item.Go()
		}
		return items
	case KindRecord:
		shape, values, _ := v.AsRecord()
		fields := make(map[string]any, len(values))
		for i, field := range *shape {
			fields[field.String()] = values[i].Go()
		}
		return fields
	}
	return v.String()
}
