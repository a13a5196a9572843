package luahook

import (
	"unicode/utf8"

	lua "github.com/yuin/gopher-lua"

	"github.com/cowl-lang/cowl/lang/limit"
	"github.com/cowl-lang/cowl/lang/value"
)

// A thing is a part of the game inside Lua.
type thing struct{ value value.Value }

func (t *thing) String() string     { return t.self().Name() }
func (*thing) Type() lua.LValueType { return lua.LTUserData }

func (t *thing) self() value.Thing {
	self, _ := value.As[value.Thing](t.value)
	return self
}

// newThing takes a thing from a buffer that each outermost Run reuses, so most things cost no allocation.
func (s *Sandbox) newThing(v value.Value) *thing {
	const slabSize = 32
	if len(s.things) == cap(s.things) {
		s.things = make([]thing, 0, slabSize)
	}
	s.things = append(s.things, thing{v})
	return &s.things[len(s.things)-1]
}

func (s *Sandbox) toLua(v value.Value) lua.LValue {
	switch v.Kind() {
	case value.KindNone:
		return lua.LNil
	case value.KindBool:
		b, _ := v.AsBool()
		return lua.LBool(b)
	case value.KindNumber:
		f, err := toFloat(v)
		s.scan(v.Bytes())
		s.check(err)
		return number(f)
	case value.KindText:
		text, _ := v.AsText()
		return lua.LString(text)
	case value.KindThing:
		return s.newThing(v)
	}
	t := s.newTable()
	t.origin = v
	t.isLazy = true
	return t
}

// originals returns the items or field values that t came with.
func (t *table) originals() []value.Value {
	if _, values, isRecord := t.origin.AsRecord(); isRecord {
		return values
	}
	items, _ := t.origin.AsList()
	return items
}

// originalItem returns an item of a lazy table. An item that is itself a table is the same table each time.
func (s *Sandbox) originalItem(t *table, i int) lua.LValue {
	if inner, ok := t.inner[i]; ok {
		return inner
	}
	item := s.toLua(t.originals()[i])
	if inner, ok := item.(*table); ok {
		s.allocate(bytesPerEntry)
		if t.inner == nil {
			t.inner = map[int]*table{}
		}
		t.inner[i] = inner
	}
	return item
}

// materialize copies a list or record from the Host into its table.
func (s *Sandbox) materialize(t *table) {
	if !t.isLazy {
		return
	}
	shape, _, isRecord := t.origin.AsRecord()
	count := len(t.originals())
	s.spend(count)
	if isRecord {
		for i, field := range *shape {
			s.addEntry(t, entry{lua.LString(field.String()), s.originalItem(t, i), true})
		}
	} else {
		s.allocate(count * bytesPerItem)
		t.items = make([]lua.LValue, count)
		for i := range t.items {
			t.items[i] = s.originalItem(t, i)
			if t.items[i] == lua.LNil {
				t.items[i] = noneItem{}
			}
		}
	}
	t.isLazy = false
	t.inner = nil
}

func (s *Sandbox) toValue(v lua.LValue) value.Value { return s.toValueAt(v, 0) }

// toValueAt converts a value that is inside depth tables.
func (s *Sandbox) toValueAt(v lua.LValue, depth int) value.Value {
	switch v := v.(type) {
	case lua.LBool:
		return value.Bool(bool(v))
	case lua.LNumber:
		n, slow, err := fromFloat(float64(v))
		s.check(err)
		if slow {
			s.spend(stepsPerDecimal)
			s.allocate(bytesPerDecimal)
		}
		return n
	case lua.LString:
		return s.toText(v)
	case *thing:
		return v.value
	case *table:
		return s.toContainer(v, depth+1)
	case *lua.LFunction:
		s.fail(luaError("a Lua function cannot be handed to the rules").WithFix("call it, and hand over its result"))
	}
	return value.Value{}
}

func (s *Sandbox) toText(text lua.LString) value.Value {
	s.scan(len(text))
	if !utf8.ValidString(string(text)) {
		s.fail(luaError("this text has been cut in the middle of a letter").
			WithFix("Lua counts bytes, and a letter such as é is more than one"))
	}
	if constant, ok := s.chunk.texts[text]; ok {
		return constant
	}
	return value.Text(string(text))
}

func (s *Sandbox) toContainer(t *table, depth int) value.Value {
	limits := &s.meter.Limits
	if t.isConverting {
		s.fail(luaError("this table holds itself, so it cannot be handed to the rules"))
	}
	v := t.origin
	if depth <= limits.Nesting && (!t.isLazy || t.inner != nil) {
		s.materialize(t)
		s.allocate(bytesPerTable)
		t.isConverting = true
		v = s.listOrRecord(t, depth)
		t.isConverting = false
	}
	items, inside := v.Extent()
	if depth+max(inside-1, 0) > limits.Nesting {
		s.fail(limit.Exceeded(limits.Nesting, "tables inside one another"))
	}
	if items > limits.Items {
		s.fail(limit.Exceeded(limits.Items, "items in a list"))
	}
	return v
}

func (s *Sandbox) listOrRecord(t *table, depth int) value.Value {
	if len(t.items) == 0 {
		hasTextKeys := s.hasOnlyTextKeys(t)
		isEmptyRecord := t.origin.Kind() == value.KindRecord && len(t.entries) == 0
		if hasTextKeys || isEmptyRecord {
			return s.toRecord(t, depth)
		}
	}
	s.spend(len(t.entries))
	for _, e := range t.entries {
		if e.value != lua.LNil {
			s.fail(luaError("this table is neither a list nor a record, because one of its keys is %s", describe(e.key)).
				WithFix("a list has only the keys 1, 2, 3… with no gaps, and a record has only names"))
		}
	}
	count := max(len(t.items), t.written)
	s.spend(count)
	s.allocate(count * bytesPerItem)
	items := make([]value.Value, count)
	for i, item := range t.items {
		items[i] = s.restored(t, i, item, depth)
	}
	return value.List(items...)
}

// restored converts t's ith item or field. A fraction that is still in its place keeps its exact value.
func (s *Sandbox) restored(t *table, i int, v lua.LValue, depth int) value.Value {
	originals := t.originals()
	if n, ok := v.(lua.LNumber); ok && i < len(originals) && originals[i].Kind() == value.KindNumber {
		if f, _ := originals[i].AsFloat(); f == float64(n) {
			return originals[i]
		}
	}
	return s.toValueAt(v, depth)
}

func (e entry) exists() bool { return e.kept || e.value != lua.LNil }

// hasOnlyTextKeys reports whether t has entries, and all are named by texts. It charges for the search.
func (s *Sandbox) hasOnlyTextKeys(t *table) bool {
	s.spend(len(t.entries))
	found := false
	for _, e := range t.entries {
		if e.exists() && e.key.Type() != lua.LTString {
			return false
		}
		found = found || e.exists()
	}
	return found
}

// fieldsOf converts the entries of a table that has only text keys.
func (s *Sandbox) fieldsOf(t *table, depth int) []Argument {
	s.allocate(len(t.entries) * bytesPerItem)
	fields := make([]Argument, 0, len(t.entries))
	for i, e := range t.entries {
		if e.exists() {
			name, _ := s.toValue(e.key).AsText()
			fields = append(fields, Argument{name, s.restored(t, i, e.value, depth)})
		}
	}
	return fields
}

func (s *Sandbox) toRecord(t *table, depth int) value.Value {
	fields := s.fieldsOf(t, depth)
	values := make([]value.Value, len(fields))
	for i, field := range fields {
		values[i] = field.Value
	}
	// A record's fields cannot be removed, so if their number is unchanged, so is its shape.
	if shape, _, isRecord := t.origin.AsRecord(); isRecord && len(*shape) == len(fields) {
		return value.Record(shape, values)
	}
	shape := make(value.Shape, len(fields))
	for i, field := range fields {
		s.spend(len(field.Name))
		s.allocateText(len(field.Name))
		shape[i] = value.FieldOf(field.Name)
	}
	return value.Record(&shape, values)
}
